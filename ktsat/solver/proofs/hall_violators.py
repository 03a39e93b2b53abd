"""Squares with too few neighbours, which is to say a Hall violator, found by a maximum flow.

Each node stands twice in a network: as a *sender* of two units, and as a *taker* of two. An edge can carry
one unit from each of its ends to the other. A tour, walked both ways, sends every unit. So if a maximum
flow leaves a sender short, there is no tour, and the minimum cut says why (Ford and Fulkerson): the senders
that it can reach in the residual network are *needy*, and compete for the takers that it can reach, which *serve*.

Weigh the first +1 and the second -1. A move between the two kinds is then worth nothing, and few others are left.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ktsat.core.board import Array
from ktsat.core.traversal import NO_NODE, DepthFirst, adjacency_of, grouped_by
from ktsat.runtime.compiled import slices
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.weighing import Weighing
from ktsat.solver.two_factor.push_relabel import PushRelabel
from ktsat.solver.two_factor.slot_graph import HUB, Links, node_in, slot_of
from ktsat.solver.two_factor.slot_layout import slots_of_edges
from ktsat.solver.two_factor.two_factor import link_greedily

_GROUPS_TRIED = 8
_SENDERS_TRIED = 8


class Flow:
    """A maximum flow. Node `n` of the window is sender `n`, and taker `n + window.bound`."""

    def __init__(self, window: CircuitGraph) -> None:
        self.window, count = window, window.bound
        leaves = window.heads == window.outside
        room = 2 - window.degrees(window.given)[:count]
        # The outside is not in the network: it takes a unit along every edge that leads there.
        supply = room - window.degrees(leaves & ~window.given)[:count]
        self.edges = np.flatnonzero(~leaves & ~window.given)
        low, high = window.tails[self.edges], window.heads[self.edges]
        senders, takers = np.append(low, high), np.append(high, low) + count
        # The senders with units left, and for each arc whether it carries one.
        self.short, self.carries = self._fill(senders, takers, np.append(supply, room))
        self.tails, self.heads = (
            np.where(self.carries, takers, senders),
            np.where(self.carries, senders, takers),
        )
        self._residual = adjacency_of(2 * count, self.tails, self.heads, window.budget)

    def _fill(self, senders: Array, takers: Array, capacities: Array) -> tuple[Array, Array]:
        """A unit is a link, as in a 2-factor. One that a node may not have is a link to the hub, which stays."""
        budget, count = self.window.budget, len(capacities)
        graph = slots_of_edges(count, senders, takers, budget)
        links = Links(graph)
        for side in range(2):
            links.pairs[slot_of(graph, np.flatnonzero(capacities < 2 - side)), side] = HUB
        gaps = link_greedily(links, budget)
        is_sender = node_in(graph, gaps) < self.window.bound
        flow = PushRelabel(links, gaps[is_sender], gaps[~is_sender], count)
        flow.run(count, budget)
        short = node_in(graph, np.unique(flow.stranded))
        return short, links.are_linked(slot_of(graph, senders), slot_of(graph, takers))

    def reach(self, start: int) -> tuple[Array, Array]:
        """The senders and the takers that the residual network leads to, as nodes of the window."""
        tree = DepthFirst(*self._residual, self.window.budget, np.array([start]))
        senders, takers = np.split(np.asarray(tree.ranks) != NO_NODE, 2)
        return np.flatnonzero(senders), np.flatnonzero(takers)

    @cached_property
    def groups(self) -> Array:
        """For each sender and taker, its strong component in the residual network."""
        return np.asarray(DepthFirst(*self._residual, self.window.budget).groups)

    def tight_sets(self) -> Iterator[Array]:
        """Sets of nodes whose moves are all claimed by their neighbours, from the largest groups."""
        sizes = np.bincount(self.groups)
        for group in np.argsort(-sizes, kind="stable")[:_GROUPS_TRIED]:
            if sizes[group] > 1:
                senders, takers = self.reach(int(np.argmax(self.groups == group)))
                yield np.setdiff1d(takers, senders, assume_unique=True)


def too_few_neighbours(flow: Flow) -> Weighing | None:
    """The smallest of a few proofs, if the flow leaves some senders short."""
    weighings = [
        competing(flow.window, *flow.reach(sender)) for sender in flow.short[:_SENDERS_TRIED].tolist()
    ]
    smallest = min(weighings, key=lambda each: np.count_nonzero(each.weights), default=None)
    if smallest is not None:
        smallest.shrink()
    return smallest


def competing(window: CircuitGraph, needy: Array, serving: Array) -> Weighing:
    """A node that is both needy and serving weighs 0."""
    weighing = Weighing.blank(window)
    weighing.weights[needy] += 1
    weighing.weights[serving] -= 1
    return weighing


def sealed_region(flow: Flow) -> Weighing | None:
    """A proof for boards too large for the LP, if the edges that 2-factors can use leave the whole board in pieces.

    Many edges lie in no 2-factor at all: the flow leaves them empty, and could be rerouted through them only along
    a cycle of its residual network, but their ends lie in different strong components (Dulmage and Mendelsohn).

    The weighing takes one piece as a region. The components form no cycle, so they can be put on levels that
    never fall along an arc, and rise where it crosses the region's border. Weigh a node by the level of its
    sender less that of its taker. That cancels what the edges across the border gain from the region.
    """
    window = flow.window
    if not window.whole or len(flow.short):
        return None
    inside = _smallest_piece(flow)
    if inside.all() or (region := window.region_for(np.flatnonzero(inside))) is None:
        return None
    of_senders, of_takers = np.split(_levels(flow, inside)[flow.groups], 2)
    weighing = Weighing.blank(window)
    weighing.weights[: window.bound] = of_senders - of_takers
    weighing.regions = [(1, region)]
    if not weighing.is_proof():
        return None
    weighing.shrink()
    return weighing


def _smallest_piece(flow: Flow) -> Array:
    """A mask of the smallest piece that the usable edges leave."""
    window = flow.window
    is_idle = ~flow.carries & (flow.groups[flow.tails] != flow.groups[flow.heads])
    is_usable = np.ones(len(window.tails), dtype=bool)
    is_usable[flow.edges] = ~is_idle[: len(flow.edges)]
    labels = window.components(is_usable)[: window.bound]
    return np.asarray(labels == np.bincount(labels).argmin())


def _levels(flow: Flow, inside: Array) -> Array:
    """For each group, the most crossings of the border on any way that leads to it."""
    is_inside = np.append(inside, inside)  # For the senders, and then the takers.
    crosses = is_inside[flow.tails] != is_inside[flow.heads]
    tails, heads = flow.groups[flow.tails], flow.groups[flow.heads]
    levels = [0] * (int(flow.groups.max()) + 1)
    between = np.flatnonzero(tails != heads)
    # Each leads to a lower group.
    arcs = between[grouped_by(tails[between], len(levels), flow.window.budget)[1]][::-1]
    for first, last in slices(len(arcs), flow.window.budget):
        some = arcs[first:last]
        for tail, head, rise in zip(
            tails[some].tolist(), heads[some].tolist(), crosses[some].tolist(), strict=True
        ):
            levels[head] = max(levels[head], levels[tail] + rise)
    return np.array(levels)
