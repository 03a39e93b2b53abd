"""Solving a puzzle as a person does. A puzzle's difficulty is the weakest of these sets that solves it.

easy    Only one free square is a move from the steps placed just before and after.
medium  Also: a step can be only where a chain of free squares links it to the steps placed before and
        after it. If that leaves one square for a step, or one step for a square, it goes there.
hard    Also: where a step has two squares left, try one, and rule it out if the rules above get stuck.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ktsat.core.board import Square, squares_of
from ktsat.core.budget import Budget
from ktsat.core.legacy import adjacency
from ktsat.core.problem import Problem
from ktsat.core.words import square_names

MAX_SQUARES = 2500
Places = list[int]  # For each step from 0, the squares where it may be, as bits.


@dataclass(frozen=True)
class Deduction:
    step: int  # From 1.
    square: Square
    difficulty: str
    why: str


def _single(bits: int) -> bool:
    return bits & (bits - 1) == 0


class Deducer:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        cells, neighbours = adjacency(problem)
        self.budget, self.closed, self.size = budget, problem.closed, len(cells)
        self.squares = squares_of(cells, problem.board.cols)
        self.bits = {square: 1 << index for index, square in enumerate(self.squares)}
        self.everywhere = (1 << self.size) - 1
        self._reach = {
            1 << index: sum(1 << other for other in others) for index, others in enumerate(neighbours)
        }

    def solves(self, clues: Mapping[int, Square], difficulty: str) -> bool:
        """Every deduction is sound, so a puzzle that this solves has no other solution."""
        placed = {step - 1: self.bits[square] for step, square in clues.items()}
        for _ in self._easy(placed):
            pass
        if len(placed) == self.size or difficulty == "easy":
            return len(placed) == self.size
        places = self._narrowed(self._places(placed))
        while places and difficulty == "hard" and (trial := self._trial(places)):
            places[trial[0]] ^= trial[1]
            places = self._narrowed(places)
        return places is not None and all(map(_single, places))

    def next_step(self, clues: Mapping[int, Square]) -> Deduction | None:
        """The simplest deduction there is, for clues that have a solution."""
        placed = {step - 1: self.bits[square] for step, square in clues.items()}
        for index in self._easy(dict(placed)):
            steps = [str(other + 1) for other in self._beside(index[0]) if other in placed]
            why = f"it is the only free square a move from step{'s' * (len(steps) > 1)} {' and '.join(steps)}"
            return Deduction(index[0] + 1, self._square(index[1]), "easy", why)
        places = self._places(placed)
        while (outcome := self._pass(places)) is not None:
            changed, lonely = outcome
            for step, bits in enumerate(places):
                if _single(bits) and step not in placed and step not in lonely:
                    why = "no other free square has a chain of free squares to the steps placed before and after"
                    return Deduction(step + 1, self._square(bits), "medium", why)
            for step in set(lonely) - set(placed):
                why = "some step must visit that square, and no other step can reach it"
                return Deduction(step + 1, self._square(places[step]), "medium", why)
            if not changed:
                break
        if trial := self._trial(places):
            step, wrong = trial
            why = f"its only other place is {square_names([self._square(wrong)])}, "
            why += "which leaves a step with no square, or a square with no step"
            return Deduction(step + 1, self._square(places[step] ^ wrong), "hard", why)
        return None

    def _square(self, bit: int) -> Square:
        return self.squares[bit.bit_length() - 1]

    def _beside(self, step: int) -> list[int]:
        return [other % self.size for other in (step - 1, step + 1) if self.closed or 0 <= other < self.size]

    def _easy(self, placed: dict[int, int]) -> Iterator[tuple[int, int]]:
        free, progress = self.everywhere - sum(placed.values()), True
        while progress:
            progress = False
            for step in sorted({other for each in placed for other in self._beside(each)} - placed.keys()):
                options = free
                for other in self._beside(step):
                    options &= self._reach[placed[other]] if other in placed else free
                if options and _single(options):
                    placed[step], free, progress = options, free ^ options, True
                    yield step, options

    def _places(self, placed: dict[int, int]) -> Places:
        free = self.everywhere - sum(placed.values())
        return [placed.get(step, free) for step in range(self.size)]

    def _spread(self, bits: int) -> int:
        if (reach := self._reach.get(bits)) is None:
            reach, rest = 0, bits
            while rest:
                reach |= self._reach[rest & -rest]
                rest &= rest - 1
            if len(self._reach) < 200_000:
                self._reach[bits] = reach
        return reach

    def _pass(self, places: Places) -> tuple[bool, list[int]] | None:
        """Apply each medium rule once. Say whether that changed anything, and which steps a square claimed."""
        self.budget.check()
        before, size = places.copy(), self.size
        for step in range(not self.closed, size):
            places[step] &= self._spread(places[step - 1])
        for step in range(size - 2, -1 - self.closed, -1):
            places[step] &= self._spread(places[step + 1])
        taken = once = twice = 0
        for bits in places:
            if _single(bits):
                if not bits or taken & bits:
                    return None
                taken |= bits
            twice |= once & bits
            once |= bits
        if once != self.everywhere:
            return None
        lonely, unique = [], once & ~twice
        for step, bits in enumerate(places):
            if not _single(bits):
                if claimed := bits & unique:
                    if not _single(claimed):
                        return None
                    lonely.append(step)
                places[step] = claimed or bits & ~taken
        return places != before, lonely

    def _narrowed(self, places: Places) -> Places | None:
        while (outcome := self._pass(places)) is not None:
            if not outcome[0]:
                return places
        return None

    def _trial(self, places: Places) -> tuple[int, int] | None:
        """A step with two squares left, and the one of them that fails."""
        for step, bits in enumerate(places):
            for guess in (bits & -bits, bits & (bits - 1)) if bits.bit_count() == 2 else ():
                if self._narrowed([*places[:step], guess, *places[step + 1 :]]) is None:
                    return step, guess
        return None
