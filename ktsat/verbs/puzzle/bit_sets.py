"""A puzzle's board for deduction. A set of squares is an integer, with one bit a square in reading order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ktsat.core.graph import Name
from ktsat.core.instance import Instance
from ktsat.solver.symmetry.step_maps import StepMap, step_maps, wanted_symmetries

_REMEMBERED_SETS = 200_000
_CELLS_A_SQUARE = 4  # Up to so many, holes have bits too, so that all moves of one direction are one shift.


def at_most_one(squares: int) -> bool:
    return squares & (squares - 1) == 0


def each_of(squares: int) -> Iterator[int]:
    while squares:
        lowest = squares & -squares
        yield lowest
        squares ^= lowest


class Way(NamedTuple):
    """One way in which the solution may be symmetric."""

    steps: StepMap
    images: dict[int, int]  # Of each square.
    fixed: int  # The squares that are their own images.


class Squares:
    """The squares, and what the question's rules say of them. Steps count from 0 in here."""

    def __init__(self, instance: Instance) -> None:
        graph = instance.graph
        nodes = graph.nodes()
        numbers = list(range(graph.size))
        if graph.span <= _CELLS_A_SQUARE * graph.size:
            numbers = nodes.tolist()
        bits = [1 << number for number in numbers]
        bit_of = dict(zip(nodes.tolist(), bits, strict=True))
        self.size = graph.size
        self.everywhere = sum(bits)
        self.bits: dict[Name, int] = dict(zip(graph.names(nodes), bits, strict=True))
        self.names = {bit: name for name, bit in self.bits.items()}
        self.steps_beside = [
            [other - 1 for other in instance.steps_beside(step + 1)] for step in range(graph.size)
        ]
        self.closed = instance.closed
        self.ways = list(_ways(instance, bits))

        # For a set of squares, those that are a move from it. It begins with the single squares.
        self._reach = {
            bit: sum(bits[other] for other in others)
            for bit, others in zip(bits, graph.adjacency(), strict=True)
        }
        for a, b in instance.avoided_moves.pairs():
            self._reach[bit_of[a]] ^= bit_of[b]
            self._reach[bit_of[b]] ^= bit_of[a]
        self._shifts = _shifts_of(self._reach)

        self.partners: dict[int, list[int]] = {}  # The other ends of the moves that a square must use.
        for a, b in instance.used_moves.pairs():
            self.partners.setdefault(bit_of[a], []).append(bit_of[b])
            self.partners.setdefault(bit_of[b], []).append(bit_of[a])
        self.with_partners = sum(self.partners)

    def spread(self, squares: int) -> int:
        """The squares that are a move from one of these."""
        reach = self._reach.get(squares)
        if reach is not None:
            return reach
        reach = 0
        if squares.bit_count() < len(self._shifts):
            for square in each_of(squares):
                reach |= self._reach[square]
        else:
            for shift, lower_ends in self._shifts:
                reach |= (squares & lower_ends) << shift | (squares >> shift) & lower_ends
        if len(self._reach) < _REMEMBERED_SETS:
            self._reach[squares] = reach
        return reach


def _shifts_of(reach: dict[int, int]) -> list[tuple[int, int]]:
    """Each distance in bits that some moves span, with the lower ends of those moves."""
    lower_ends: dict[int, int] = defaultdict(int)
    for square, others in reach.items():
        for other in each_of(others):
            if other > square:
                lower_ends[other.bit_length() - square.bit_length()] |= square
    return list(lower_ends.items())


def _ways(instance: Instance, bits: list[int]) -> Iterator[Way]:
    known: dict[bytes, tuple[dict[int, int], int]] = {}  # Many ways can share one symmetry.
    for symmetry in wanted_symmetries(instance):
        for steps in step_maps(instance, symmetry):
            key = steps.symmetry.tobytes()
            if key not in known:
                images = {bit: bits[image] for bit, image in zip(bits, steps.symmetry.tolist(), strict=True)}
                known[key] = images, sum(bit for bit in bits if images[bit] == bit)
            yield Way(steps, *known[key])
