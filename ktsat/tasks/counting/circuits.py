"""Tours as the Hamiltonian circuits of a multigraph, which is all that a sweep knows of them.

Nodes are renumbered by their index in `graph.nodes()`. Checkpoints rest on the order of the edges.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import DARK, LIGHT
from ktsat.core.instance import Instance, order_along

Edge = tuple[int, int]


@dataclass
class Circuits:
    """The first `squares` nodes are the graph's own. Any further ones, such as the hub, are dummies."""

    nodes: int
    squares: int
    places: tuple[Array, Array] | None  # The rows and columns of the squares, if they stand anywhere.
    edges: list[Edge] = field(default_factory=list)
    forced: set[int] = field(default_factory=set)  # Indices of edges that every circuit uses.
    odd: set[int] | None = None  # If given, a circuit must use an odd number of these edges.

    @property
    def parity(self) -> int:
        """How many of the `odd` edges a circuit must use, modulo 2."""
        return 0 if self.odd is None else 1

    def is_odd(self, edge: int) -> bool:
        return self.odd is not None and edge in self.odd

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


def circuits_of(instance: Instance) -> Circuits:
    """One circuit for each tour, clues aside."""
    graph = instance.graph
    nodes = graph.nodes()
    circuits = Circuits(graph.size, graph.size, graph.places(nodes))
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
    """The tour that a circuit stands for."""
    order = order_along(instance.graph.nodes(), edges)
    fitted = instance.renumbered(order)
    return order if fitted is None else fitted


# A symmetry that maps a circuit onto itself either turns it like a wheel, or reflects it and so reverses its
# direction. Either way a part of the circuit gives the whole, and can be counted on a smaller graph: the
# quotient, which has one node for each orbit (a node with all its images).


def turned(circuits: Circuits, symmetry: Array) -> Circuits | None:
    """One circuit for each that the symmetry turns. None if it can turn none.

    Such a circuit folds into a circuit of the orbits. One round of that must not close it, nor leave part of
    the graph out, and so must change sheets an odd number of times.
    """
    orbits = _Orbits(circuits, symmetry)
    if orbits.fixed:
        return None
    folded = orbits.quotient()
    folded.odd = set()
    for a, b in orbits.one_edge_of_each():
        if orbits.of[a] == orbits.of[b]:
            continue
        if (orbits.sheet[a] + orbits.sheet[b]) % 2 == 1:
            folded.odd.add(len(folded.edges))
        folded.edges.append((orbits.of[a], orbits.of[b]))
    return folded


def reflected(circuits: Circuits, symmetry: Array) -> Circuits | None:
    """One circuit for each that the symmetry reflects. None if it can reflect none.

    Such a circuit meets its axis twice, each time at a fixed node or in a move that is its own image. It folds
    into a path between those two places, which one more node, the axis, closes.
    """
    orbits = _Orbits(circuits, symmetry)
    if max(orbits.sheet) > 1 or len(orbits.fixed) > 2:
        return None
    folded = orbits.quotient()
    axis = folded.nodes
    folded.nodes += 1
    for a, b in orbits.one_edge_of_each():
        if a in orbits.fixed and b in orbits.fixed:
            continue
        if orbits.of[a] != orbits.of[b]:
            folded.edges.append((orbits.of[a], orbits.of[b]))
        elif len(orbits.fixed) < 2:
            folded.edges.append((orbits.of[a], axis))
    for node in orbits.fixed:
        folded.add_forced((orbits.of[node], axis))
    return folded


class _Orbits:
    """The orbits of a symmetry of order 2 or 4, numbered in the order of their first nodes."""

    def __init__(self, circuits: Circuits, symmetry: Array) -> None:
        self._circuits = circuits
        self._image: list[int] = [*symmetry.tolist(), *range(circuits.squares, circuits.nodes)]
        self._firsts: list[int] = []
        self.of: dict[int, int] = {}  # Each node's orbit.
        self.sheet = [0] * circuits.nodes  # How often the symmetry is applied to reach it from the first.
        for node in range(circuits.nodes):
            if node not in self.of:
                self._add_orbit(node)
        self.fixed = [node for node in self._firsts if self._image[node] == node]

    def _add_orbit(self, first: int) -> None:
        node = first
        sheet = 0
        while node not in self.of:
            self.of[node] = len(self._firsts)
            self.sheet[node] = sheet
            node = self._image[node]
            sheet += 1
        self._firsts.append(first)

    def quotient(self) -> Circuits:
        """A node for each orbit, at the place of its first, and as yet no edges."""
        squares = [node for node in self._firsts if node < self._circuits.squares]
        folded = Circuits(len(self._firsts), len(squares), None)
        if self._circuits.places is not None:
            rows, cols = self._circuits.places
            folded.places = rows[squares], cols[squares]
        return folded

    def one_edge_of_each(self) -> Iterator[Edge]:
        """The first of each set of edges that the symmetry maps onto each other."""
        seen: set[frozenset[int]] = set()
        for edge in self._circuits.edges:
            if frozenset(edge) not in seen:
                yield edge
            a, b = edge
            while frozenset((a, b)) not in seen:
                seen.add(frozenset((a, b)))
                a, b = self._image[a], self._image[b]
