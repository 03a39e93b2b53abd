"""Counting symmetric circuits on a smaller graph: the quotient, which has one node for each orbit.

An orbit is a node with all its images. A symmetry that maps a circuit onto itself either turns it like a wheel,
or reflects it and so reverses its direction. Either way a part of the circuit gives the whole.

- If all of a group's symmetries turn it, it folds into a circuit of the orbits. Number the nodes of each orbit by
  *sheets*. One round of the folded circuit climbs some sheets, and further rounds must reach all the others. So
  the climb must have no factor in common with their number. With 2, 4 or 8 sheets, that only asks for it to be odd.
- Otherwise it meets an axis again and again, each time at a fixed node or in a move that is its own image. It
  folds into a path between two such places, which one more node, the axis, closes. In a group with several
  reflections, the path's two ends must belong to two that generate the group, or the circuit would fall apart.
  If the group's size is a power of two, any two do that are not conjugate. In another, each path is tried.

No other group keeps a circuit, so one that fixes too many nodes, as a turn of a box may, has no folding.

An edge of the quotient stands for all its images. So it is missing if one of them is, and forced if one is.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ktsat.verbs.count.circuits import Circuits, Edge
from ktsat.verbs.count.groups import IDENTITY, Group, Members


@dataclass
class Folding:
    """A quotient, with one circuit for each that a group maps onto itself in one particular way."""

    name: str
    reflections: Members  # The symmetries that reverse those circuits.
    circuits: Circuits
    origins: list[list[Edge]] = field(default_factory=list)  # For each edge, those that it stands for.
    copies: int = 1  # How many of its circuits stand for one.

    def unfolded(self, edges: Iterable[int]) -> list[Edge]:
        return [origin for edge in edges for origin in self.origins[edge]]


def unfolded(circuits: Circuits) -> Folding:
    """What the identity alone makes of a graph."""
    return Folding("tours", frozenset(), circuits, [[edge] for edge in circuits.edges])


def foldings(circuits: Circuits, group: Group, members: Members) -> Iterator[Folding]:
    """Each circuit that this subgroup maps onto itself is in exactly one. It has more members than the identity."""
    orbits = _Orbits(circuits, group, members)
    others = sorted(members - {IDENTITY})
    generator = next((each for each in others if group.generated_by(each) == members), None)
    if generator is not None and (folding := orbits.turned(generator)):
        yield folding
    flips = [each for each in others if group.product(each, each) == IDENTITY]
    seen = set()
    for one, other in itertools.combinations_with_replacement(flips, 2):
        ends = group.conjugates(one, members), group.conjugates(other, members)
        if group.generated_by(one, other) == members and frozenset(ends) not in seen:
            seen.add(frozenset(ends))
            if folding := orbits.reflected(*ends):
                yield folding


class _Orbits:
    """The orbits of a subgroup, numbered in the order of their first nodes. Dummies stay where they are."""

    def __init__(self, circuits: Circuits, group: Group, members: Members) -> None:
        self._circuits = circuits
        dummies = range(circuits.squares, circuits.nodes)
        self._images = {each: [*group.symmetries[each].tolist(), *dummies] for each in sorted(members)}
        self._firsts: list[int] = []
        self._of: dict[int, int] = {}  # Each node's orbit.
        for node in range(circuits.nodes):
            if node not in self._of:
                self._of.update((image[node], len(self._firsts)) for image in self._images.values())
                self._firsts.append(node)
        self._fixed = [node for node in self._firsts if self._taking(node, node)]
        self._forced = {_sorted(circuits.edges[edge]) for edge in circuits.forced}

    def turned(self, generator: int) -> Folding | None:
        if self._fixed:
            return None
        folding = Folding(f"turned {generator}", frozenset(), self._quotient())
        sheets = self._sheets(self._images[generator])
        modulus = without_repeated_factors(len(self._images))
        climbs = []
        for (a, b), origins in self._edge_orbits():
            if self._of[a] != self._of[b] or len(self._firsts) == 1:
                is_forced = not self._forced.isdisjoint(origins)
                climbs.append(Climb(self._of[a], self._of[b], (sheets[b] - sheets[a]) % modulus, is_forced))
                self._add(folding, (self._of[a], self._of[b]), origins)
        if self._if_it_has_the_forced_edges(folding) is None:
            return None
        if modulus > 2 or len(self._firsts) == 1:  # These are only ever counted, so they need no origins.
            return Folding(
                folding.name, frozenset(), with_directions(folding.circuits, climbs, modulus), copies=2
            )
        folding.circuits.climbs = {edge: climb.sheets for edge, climb in enumerate(climbs)}
        folding.circuits.modulus = modulus
        return folding

    def reflected(self, one_end: Members, other_end: Members) -> Folding | None:
        """The path runs from the axis of one of the first reflections to that of one of the second."""
        reflections = one_end | other_end
        fixers = [self._taking(node, node) for node in self._fixed]
        if len(fixers) > 2 or not all(len(each) == 1 and each <= reflections for each in fixers):
            return None
        name = " and ".join(map(str, sorted(reflections)))
        folding = Folding(f"reflected {name}", reflections, self._quotient())
        axis = folding.circuits.nodes
        folding.circuits.nodes += 1
        at_one_end = set()
        for (a, b), origins in self._edge_orbits():
            if self._taking(a, a) and self._taking(b, b) and not self._are_all_the_orbits(a, b):
                continue
            if self._of[a] != self._of[b]:
                self._add(folding, (self._of[a], self._of[b]), origins)
            elif len(self._fixed) < 2 and self._taking(a, b) <= reflections:
                if self._taking(a, b) <= one_end:
                    at_one_end.add(len(folding.origins))
                self._add(folding, (self._of[a], axis), origins)
        for node in self._fixed:
            if self._taking(node, node) <= one_end:
                at_one_end.add(len(folding.origins))
            folding.circuits.add_forced((self._of[node], axis))
            folding.origins.append([])
        if one_end != other_end:
            folding.circuits.modulus = 2  # So just one of the axis's two edges is of this sort.
            folding.circuits.climbs = dict.fromkeys(at_one_end, 1)
        if without_repeated_factors(len(self._images)) > 2:
            folding.circuits.test = lambda edges: _is_one_circuit(folding.unfolded(edges))
        return self._if_it_has_the_forced_edges(folding)

    def _are_all_the_orbits(self, a: int, b: int) -> bool:
        return len(self._firsts) == 2 and self._of[a] != self._of[b]

    def _taking(self, node: int, target: int) -> Members:
        """The symmetries, other than the identity, that take a node to the target."""
        return frozenset(each for each, image in self._images.items() if image[node] == target) - {IDENTITY}

    def _sheets(self, image: list[int]) -> dict[int, int]:
        """How often a symmetry is applied to reach each node from the first of its orbit."""
        sheets = {}
        for node in self._firsts:
            for sheet in range(len(self._images)):
                sheets[node] = sheet
                node = image[node]
        return sheets

    def _quotient(self) -> Circuits:
        """A node for each orbit, at the place of its first, and as yet no edges."""
        squares = [node for node in self._firsts if node < self._circuits.squares]
        return self._circuits.on_nodes(squares, dummies=len(self._firsts) - len(squares))

    def _edge_orbits(self) -> Iterator[tuple[Edge, list[Edge]]]:
        """The first of each set of edges that map onto each other, and that set, unless some of it is missing."""
        unseen = set(map(_sorted, self._circuits.edges))
        for a, b in self._circuits.edges:
            if _sorted((a, b)) not in unseen:
                continue
            orbit = {_sorted((image[a], image[b])) for image in self._images.values()}
            if orbit <= unseen:
                unseen -= orbit
                yield (a, b), sorted(orbit)

    def _add(self, folding: Folding, edge: Edge, origins: list[Edge]) -> None:
        if self._forced.isdisjoint(origins):
            folding.circuits.edges.append(edge)
        else:
            folding.circuits.add_forced(edge)
        folding.origins.append(origins)

    def _if_it_has_the_forced_edges(self, folding: Folding) -> Folding | None:
        if self._forced.issubset(folding.unfolded(folding.circuits.forced)):
            return folding
        return None


def _is_one_circuit(edges: list[Edge]) -> bool:
    """Whether these edges, of which each node has two, hang together."""
    import networkx as nx

    return bool(nx.is_connected(nx.from_edgelist(edges)))


def _sorted(edge: Edge) -> Edge:
    return min(edge), max(edge)


# Circuits of a quotient that wind round a given number of sheets, where the direction of each edge matters.
#
# An edge climbs so many sheets one way, and descends as many the other way. A sweep knows no directions, so each
# node is split into an entrance and an exit, joined by a forced edge. Every other edge leads from an exit to an
# entrance. A circuit of that graph is a circuit with a direction, and each of its edges has one climb.


class Climb(NamedTuple):
    """An edge of a quotient."""

    tail: int
    head: int
    sheets: int  # From the tail to the head.
    is_forced: bool


def with_directions(quotient: Circuits, climbs: list[Climb], sheets: int) -> Circuits:
    """Two circuits for each that these edges have, and whose climb has no factor in common with the sheets."""
    homes = list(range(quotient.nodes))  # The node of the quotient at whose place each stands.
    arcs = []
    for tail, head, climb, is_forced in climbs:
        if is_forced:  # Either direction will do, so it gets a node in its middle.
            arcs += [(tail, len(homes), climb), (len(homes), head, 0)]
            homes.append(tail)
        else:
            arcs.append((tail, head, climb))
    twice = [home for home in homes for _ in range(2)]
    circuits = quotient.on_nodes(twice, dummies=0)
    circuits.modulus = sheets
    for node in range(len(homes)):
        circuits.add_forced((2 * node, 2 * node + 1))
    for tail, head, climb in arcs:
        for leaves, enters, gain in ((tail, head, climb), (head, tail, -climb)):
            circuits.climbs[len(circuits.edges)] = gain % sheets
            circuits.edges.append((2 * leaves + 1, 2 * enters))
    return circuits


def without_repeated_factors(number: int) -> int:
    """The product of its primes, each once. Just the same numbers have a factor in common with it."""
    product = 1
    for factor in range(2, number + 1):
        if number % factor == 0:
            product *= factor
            while number % factor == 0:
                number //= factor
    return product
