"""A question as a search for one circuit, on a graph that lists its edges. The ends and the asked moves are worked in.

An open tour gets its dummy node here: the *hub*, which is joined to every square, so that the tour's two ends are
its neighbours on a circuit. The graph may be only a *window* of the board. One more node then stands for the rest.
The CP-SAT model has a hub of its own in NetworkX, and a `SlotGraph` has one that needs no edges.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ktsat.core.board import Array
from ktsat.core.figure import Move
from ktsat.core.graph import Name
from ktsat.core.instance import Instance, order_along
from ktsat.core.traversal import components, grouped_by
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import slices

Edges = Array | slice  # Some edges: their numbers, a mask, or a range.

_EDGES_A_CHECK = 1 << 21
_SCAN_FROM_SHARE = 50  # For a region of over one square in so many, one scan of all edges is quickest.


class CircuitGraph:
    """Some squares, numbered afresh from 0. Then come the hub, and one node for all squares outside.

    Edge `e` joins `tails[e]` to the higher node `heads[e]`. The moves come first, and then the hub's edges.
    A move that the question asks to avoid is no edge.
    """

    def __init__(self, instance: Instance, budget: Budget, members: Array | None = None) -> None:
        """A window's `members` are nodes of the board, in rising order. The given ends join them."""
        if members is None:
            members = instance.graph.nodes()
        given_ends = np.array(instance.binding_ends, dtype=np.int64)
        if len(given_ends):
            missing = np.array(
                sorted({end for end in instance.binding_ends if end not in members}), dtype=np.int64
            )
            members = np.insert(members.astype(np.int64), np.searchsorted(members, missing), missing)
        self.instance = instance
        self.budget = budget  # Each long pass over the window looks at it.
        self.graph = instance.graph
        self.closed = instance.closed
        self.members = members
        self.size = len(members)
        self.whole = self.size == instance.size
        self.hub = self.size
        self.outside = self.size + 1
        self.span = self.size + 2
        self.bound = self.hub if self.closed else self.hub + 1  # Each node below this has exactly two edges.
        self.ends = self.numbers_of(given_ends)
        self.tails, self.heads, used = self._moves()
        self.move_count = len(self.tails)
        self.moves = slice(self.move_count)
        if not self.closed:
            self._add_dummy_node()
        self.given = self._edges_of_the_ends()  # A mask of the edges that the question puts into every tour.
        self.given[self.moves] |= used

    def _moves(self) -> tuple[Array, Array, Array]:
        """Each move that has an end in the window, once, and whether the question asks to use it."""
        # Numbers are stored less `outside`, so that the rest of a huge board stays zeros, which cost no memory.
        offsets = np.zeros(self.graph.span, dtype=np.int32)
        offsets[self.members] = np.arange(self.size) - self.outside
        parts = []
        for first, last in slices(max(1, self.size), self.budget):
            moves = self.instance.allowed(self.graph.moves_from(self.members[first:last]))
            tails = offsets[moves.tails] + self.outside
            heads = offsets[moves.heads] + self.outside
            forward = tails < heads
            parts.append((tails[forward], heads[forward], self.instance.is_used(moves)[forward]))
        tails, heads, used = map(np.concatenate, zip(*parts, strict=True))
        return tails, heads, used

    def _add_dummy_node(self) -> None:
        to_outside = 0 if self.whole else 2  # Both ends may lie there.
        self.tails = np.concatenate(
            [self.tails, np.arange(self.size), np.full(to_outside, self.hub)], dtype=np.int32
        )
        self.heads = np.concatenate(
            [self.heads, np.full(self.size, self.hub), np.full(to_outside, self.outside)], dtype=np.int32
        )

    def _edges_of_the_ends(self) -> Array:
        """A mask of the edges that the given ends put into every tour."""
        given = np.zeros(len(self.tails), dtype=bool)
        if not self.closed:
            given[self.move_count + self.ends] = True
        elif len(self.ends):
            given[(self.tails == self.ends.min()) & (self.heads == self.ends.max())] = True
        return given

    # Edges

    def may_be_used(self) -> Array:
        """A mask of the edges, without those at a node that has its two given already."""
        is_full = self.degrees(self.given) >= 2
        return np.asarray(self.given | ~(is_full[self.tails] | is_full[self.heads]))

    def degrees(self, edges: Edges) -> Array:
        """How many of these edges meet at each node."""
        tails, heads = self.tails[edges], self.heads[edges]
        degrees = np.zeros(self.span, dtype=np.int64)
        for first, last in slices(len(tails), self.budget, length=_EDGES_A_CHECK):
            degrees += np.bincount(np.append(tails[first:last], heads[first:last]), minlength=self.span)
        return degrees

    def components(self, edges: Edges) -> Array:
        """A label for each node, shared by those that these edges connect."""
        return components(self.span, self.tails[edges], self.heads[edges], self.budget)

    @cached_property
    def _incidence(self) -> tuple[Array, Array]:
        """Where each node's run of edges starts, and those runs one after another."""
        starts, places = grouped_by(np.append(self.tails, self.heads), self.span, self.budget)
        return starts, places % max(1, len(self.tails))

    def edges_at(self, node: int) -> Array:
        starts, edges = self._incidence
        return edges[starts[node] : starts[node + 1]]

    def neighbours(self, node: int) -> Array:
        edges = self.edges_at(node)
        return np.where(self.tails[edges] == node, self.heads[edges], self.tails[edges])

    def ends_of(self, edge: int) -> tuple[int, int]:
        return int(self.tails[edge]), int(self.heads[edge])

    # Regions

    def border(self, region: Array) -> Array:
        """The edges with one end in the region."""
        inside = np.zeros(self.span, dtype=bool)
        inside[region] = True
        if _SCAN_FROM_SHARE * len(region) > self.size:
            return np.flatnonzero(inside[self.tails] != inside[self.heads])
        edges = np.concatenate([self.edges_at(node) for node in region.tolist()])
        return np.asarray(edges[inside[self.tails[edges]] != inside[self.heads[edges]]])

    def region_for(self, nodes: Array) -> Array | None:
        """A region with the same border as these nodes, and the smaller one if there are two.

        A region lists squares of the window. So it is the side that holds neither the hub nor the outside.
        """
        chosen = np.zeros(self.span, dtype=bool)
        chosen[nodes] = True
        if self.closed and self.whole:
            take_the_rest = 2 * chosen[: self.size].sum() > self.size
        elif self.closed:
            take_the_rest = chosen[self.outside]
        elif self.whole or chosen[self.hub] == chosen[self.outside]:
            take_the_rest = chosen[self.hub]
        else:
            return None
        if take_the_rest:
            chosen = ~chosen
        region = np.flatnonzero(chosen[: self.size])
        return region if len(region) else None

    # To and from the graph

    def numbers_of(self, graph_nodes: Array) -> Array:
        """The window's numbers for some of its members."""
        return np.searchsorted(self.members, graph_nodes)

    def edge_between(self, a: int, b: int) -> int:
        """The number of a move between two nodes of the board, of which one may be its hub."""
        low, high = (
            self.hub if end == self.graph.hub else self.numbers_of(np.array(end)) for end in sorted((a, b))
        )
        edges = self.edges_at(int(low))
        return int(edges[self.heads[edges] == high][0])

    def edges_along(self, order: Array) -> Array:
        """A mask of the edges of a tour of the whole board."""
        ring = self.numbers_of(order) if self.closed else np.append(self.numbers_of(order), self.hub)
        following = np.empty(self.span, dtype=np.int64)
        following[ring] = np.roll(ring, -1)
        return np.asarray((following[self.tails] == self.heads) | (following[self.heads] == self.tails))

    def tour_along(self, edges: Array) -> Array | None:
        """The tour that a circuit of the whole board stands for. It has a row of two nodes for each edge."""
        return self.instance.renumbered(order_along(self.members, edges.tolist()))

    def in_graph(self, nodes: ArrayLike) -> Array:
        """The graph's numbers for these nodes, leaving out the hub and the outside."""
        numbers = np.asarray(nodes, dtype=np.int64)
        return np.asarray(self.members[numbers[numbers < self.size]])

    def names(self, nodes: ArrayLike) -> tuple[Name, ...]:
        """The squares among these nodes, as a figure holds them."""
        return self.graph.names(self.in_graph(nodes))

    def drawn(self, edges: ArrayLike) -> tuple[Move, ...]:
        """Those of the edges that join two squares of the window, as a figure holds them."""
        numbers = np.asarray(edges, dtype=np.int64)
        inner = numbers[self.heads[numbers] < self.size]
        return tuple(zip(self.names(self.tails[inner]), self.names(self.heads[inner]), strict=True))
