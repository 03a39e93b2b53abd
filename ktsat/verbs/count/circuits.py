"""Tours as the Hamiltonian circuits of a multigraph, which is all that a sweep knows of them.

Nodes are renumbered by their index in `graph.nodes()`. Checkpoints rest on the order of the edges.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import DARK, LIGHT, MoveGraph, Moves
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance, order_along

Edge = tuple[int, int]


@dataclass
class Circuits:
    """The first `squares` nodes are the graph's own. Any further ones, such as the hub, are dummies."""

    nodes: int
    squares: int
    places: tuple[Array, ...]  # Where the squares stand along each axis, if they stand anywhere.
    edges: list[Edge] = field(default_factory=list)
    forced: set[int] = field(default_factory=set)  # Indices of edges that every circuit uses.
    # The climbs of a circuit's edges must add up to a number that has no factor in common with the modulus.
    climbs: dict[int, int] = field(default_factory=dict)
    modulus: int = 1
    test: Callable[[list[int]], bool] | None = (
        None  # One more condition on its edges, which no sweep can keep.
    )

    @property
    def parity(self) -> int:
        """What a circuit must climb, modulo 2, where the modulus is 1 or 2."""
        return 1 if self.modulus == 2 else 0

    @property
    def needs_only_parity(self) -> bool:
        return self.modulus <= 2 and self.test is None

    @property
    def noun(self) -> str:
        return "square" if self.places else "node"

    @property
    def whole(self) -> str:
        return "board" if self.places else "graph"

    def climb(self, edge: int) -> int:
        return self.climbs.get(edge, 0)

    def is_odd(self, edge: int) -> bool:
        return self.modulus == 2 and self.climb(edge) == 1

    def may_climb(self, total: int) -> bool:
        return math.gcd(total, self.modulus) == 1

    def admits(self, edges: list[int]) -> bool:
        """Whether a circuit with these edges counts."""
        return self.may_climb(sum(map(self.climb, edges))) and (self.test is None or self.test(edges))

    def on_nodes(self, squares: list[int], dummies: int) -> Circuits:
        """A graph without edges, whose squares stand where these do."""
        return Circuits(len(squares) + dummies, len(squares), tuple(axis[squares] for axis in self.places))

    def add_forced(self, edge: Edge) -> None:
        self.forced.add(len(self.edges))
        self.edges.append(edge)

    def moves(self) -> list[Edge]:
        """The edges that join two squares."""
        return [edge for edge in self.edges if max(edge) < self.squares]

    def ends(self) -> Array:
        """Both ends of the first edge, then of the second, and so on."""
        return np.array(self.edges, dtype=np.int64).ravel()

    def degrees(self) -> Array:
        return np.bincount(self.ends(), minlength=self.nodes)

    def has_a_dead_end(self) -> bool:
        """Whether some node has too few edges for any circuit."""
        return bool(self.degrees().min() < 2)

    def restricted(self, *, forced: Iterable[Edge] = (), missing: Iterable[Edge] = ()) -> Circuits:
        """Those of its circuits that use some edges and not others. It has no climbs or doubled edges."""
        needed = {self.edges[edge] for edge in self.forced}.union(forced)
        unwanted = set(missing)
        fewer = Circuits(self.nodes, self.squares, self.places)
        if needed.isdisjoint(unwanted):
            fewer.edges = [edge for edge in self.edges if edge not in unwanted]
            fewer.forced = {index for index, edge in enumerate(fewer.edges) if edge in needed}
        return fewer


def circuits_of(instance: Instance) -> Circuits:
    """One circuit for each tour that keeps to the ends, and to the moves to use and to avoid."""
    used = edges_of(instance.used_moves, instance)
    avoided = edges_of(instance.avoided_moves, instance)
    return _circuits_with_the_ends(instance).restricted(forced=used, missing=avoided)


def edges_of(moves: Moves, instance: Instance) -> list[Edge]:
    nodes = instance.graph.nodes()
    return list(Moves(np.searchsorted(nodes, moves.tails), np.searchsorted(nodes, moves.heads)).pairs())


def _circuits_with_the_ends(instance: Instance) -> Circuits:
    graph = instance.graph
    nodes = graph.nodes()
    circuits = Circuits(graph.size, graph.size, _places(graph))
    circuits.edges = [(a, b) for a, beside in enumerate(graph.adjacency()) for b in beside if a < b]
    ends = np.searchsorted(nodes, sorted(set(instance.binding_ends))).tolist()
    if instance.closed:
        if ends:
            circuits.forced.add(circuits.edges.index((ends[0], ends[1])))
        return circuits
    hub = circuits.nodes
    circuits.nodes += 1
    for end in ends:
        circuits.add_forced((end, hub))
    may_end = np.isin(graph.colour(nodes), _colours_of_free_ends(instance))
    circuits.edges += [(node, hub) for node in np.flatnonzero(may_end).tolist() if node not in ends]
    return circuits


def _places(graph: MoveGraph) -> tuple[Array, ...]:
    nodes = graph.nodes()
    if graph.places(nodes) is None:
        return ()
    axes = tuple(graph.coordinates(nodes).T)
    if isinstance(graph, GridGraph) and graph.twists:
        # The seam joins rows that are equally far from the middle, so a sweep must take those together.
        return np.abs(2 * axes[0] - (graph.rows - 1)), *axes
    return axes


def _colours_of_free_ends(instance: Instance) -> list[int]:
    """The colours on which an open tour can end, beside its given ends."""
    graph = instance.graph
    if len(instance.binding_ends) == 2:
        return []
    if not graph.changes_colour:
        return [LIGHT, DARK]
    if (commoner := graph.commoner_colour()) is not None:
        return [commoner]
    taken = [graph.colour(end) for end in instance.binding_ends]
    return [colour for colour in (LIGHT, DARK) if colour not in taken]


def order_of(instance: Instance, edges: Iterable[Edge]) -> Array:
    """The tour that a circuit stands for. It fits the ends, even if no numbering fits the rules too."""
    order = order_along(instance.graph.nodes(), edges)
    fitted = instance.renumbered(order)
    if fitted is None:
        fitted = instance.plain().renumbered(order)
    return order if fitted is None else fitted
