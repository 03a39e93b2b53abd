"""What every peer is given, and what it returns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Circuit = list[int] | None
Edge = Sequence[int]


class Task(NamedTuple):
    """A move graph that is ready made. Its nodes are numbered from 0, squares in reading order."""

    neighbours: list[list[int]]
    seed: int = 0
    hub: int | None = None  # An open tour is a circuit through this last node.
    ends: Sequence[int] = ()  # The given start, and then the given end.
    used: Sequence[Edge] = ()
    clues: Sequence[tuple[int, int]] = ()  # Each is a step and its node. A puzzle has no hub.
    images: Sequence[int] = ()  # Of each node, under the symmetry that the tour must have.
    remoteness: Sequence[float] = ()  # Of each square, from the board's centre.

    @property
    def edges(self) -> list[tuple[int, int]]:
        return [(a, b) for a, others in enumerate(self.neighbours) for b in others if a < b]

    @property
    def fixed(self) -> list[Edge]:
        """The edges that the circuit must have."""
        if self.hub is None:
            return list(self.used)
        return [*self.used, *((end, self.hub) for end in self.ends)]


def cycles_of(edges: Iterable[Edge]) -> list[list[int]]:
    """The cycles of a set of edges that has two at every node."""
    beside: dict[int, list[int]] = {}
    for a, b in edges:
        beside.setdefault(a, []).append(b)
        beside.setdefault(b, []).append(a)
    cycles = []
    while beside:
        first, (second, _) = beside.popitem()
        cycle = [first, second]
        while (following := sum(beside.pop(cycle[-1])) - cycle[-2]) != first:
            cycle.append(following)
        cycles.append(cycle)
    return cycles
