"""Counting symmetric circuits on a smaller graph: the quotient, which has one node for each orbit.

An orbit is a node with all its images. A symmetry that maps a circuit onto itself either turns it like a wheel,
or reflects it and so reverses its direction. Either way a part of the circuit gives the whole.

- If all of a group's symmetries turn it, it folds into a circuit of the orbits. One round of that must not close
  it, nor leave part of the graph out, and so must change sheets an odd number of times.
- Otherwise it meets an axis again and again, each time at a fixed node or in a move that is its own image. It
  folds into a path between two such places, which one more node, the axis, closes. In a group with several
  reflections, the path's two ends must belong to two that generate the group, or the circuit would fall apart.

An edge of the quotient stands for all its images. So it is missing if one of them is, and forced if one is.
"""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.tasks.counting.circuits import Circuits, Edge
from ktsat.tasks.step_maps import permutations

Members = frozenset[int]  # Some symmetries, by their numbers in a `Group`.

IDENTITY = 0


class Group:
    """The symmetries of a graph. Checkpoints name a part of a count by their numbers."""

    def __init__(self, graph: MoveGraph) -> None:
        self.symmetries = permutations(graph, graph.symmetries())
        self._numbers = {symmetry.tobytes(): number for number, symmetry in enumerate(self.symmetries)}
        self._products = [[self.number(one[other]) for other in self.symmetries] for one in self.symmetries]

    def number(self, symmetry: Array) -> int:
        return self._numbers[symmetry.tobytes()]

    def generated_by(self, *generators: int) -> Members:
        members = [IDENTITY]
        for member in members:
            members += {self._products[member][each] for each in generators}.difference(members)
        return frozenset(members)

    def conjugates(self, symmetry: int, members: Members) -> Members:
        """What the members make of a reflection: those whose axes they move its axis to."""
        products = self._products
        return frozenset(
            other for other in members for by in members if products[by][symmetry] == products[other][by]
        )

    def overlaps(self, symmetry: int, choices: list[int]) -> dict[Members, int]:
        """How often to count the circuits of each subgroup, to get those with this symmetry and any of the choices.

        That is inclusion and exclusion: a circuit with two mirrors is counted for each, and taken off for both.
        """
        if not choices:
            return {self.generated_by(symmetry): 1}
        times: Counter[Members] = Counter()
        for size in range(1, len(choices) + 1):
            for chosen in itertools.combinations(choices, size):
                times[self.generated_by(symmetry, *chosen)] += (-1) ** (size + 1)
        return {members: each for members, each in times.items() if each != 0}


@dataclass
class Folding:
    """A quotient, with one circuit for each that a group maps onto itself in one particular way."""

    name: str
    reflections: Members  # The symmetries that reverse those circuits.
    circuits: Circuits
    origins: list[list[Edge]] = field(default_factory=list)  # For each edge, those that it stands for.

    def unfolded(self, edges: Iterable[int]) -> list[Edge]:
        return [origin for edge in edges for origin in self.origins[edge]]


def unfolded(circuits: Circuits) -> Folding:
    """What the identity alone makes of a graph."""
    return Folding("tours", frozenset(), circuits, [[edge] for edge in circuits.edges])


def foldings(circuits: Circuits, group: Group, members: Members) -> Iterator[Folding]:
    """Each circuit that this subgroup maps onto itself is in exactly one. It has more members than the identity."""
    orbits = _Orbits(circuits, group, members)
    others = sorted(members - {IDENTITY})
    generators = [each for each in others if group.generated_by(each) == members]
    if generators and (folding := orbits.turned(generators[0])):
        yield folding
    flips = [each for each in others if len(group.generated_by(each)) == 2]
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
        folding.circuits.odd = odd = set()
        sheets = self._sheets(self._images[generator])
        for (a, b), origins in self._edge_orbits():
            if self._of[a] == self._of[b]:
                continue
            if (sheets[a] + sheets[b]) % 2 == 1:
                odd.add(len(folding.origins))
            self._add(folding, (self._of[a], self._of[b]), origins)
        return self._if_it_has_the_forced_edges(folding)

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
            if self._taking(a, a) and self._taking(b, b):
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
            folding.circuits.odd = at_one_end  # So just one of the axis's two edges is of this sort.
        return self._if_it_has_the_forced_edges(folding)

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
        folded = Circuits(len(self._firsts), len(squares), None)
        if self._circuits.places is not None:
            rows, cols = self._circuits.places
            folded.places = rows[squares], cols[squares]
        return folded

    def _edge_orbits(self) -> Iterator[tuple[Edge, list[Edge]]]:
        """The first of each set of edges that map onto each other, and that set, unless some of it is missing."""
        unseen = set(map(_sorted, self._circuits.edges))
        for a, b in self._circuits.edges:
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


def _sorted(edge: Edge) -> Edge:
    return min(edge), max(edge)
