"""Solving a puzzle as a person does. A puzzle's difficulty is the weakest of these sets that solves it.

easy    Only one free square is a move from the steps placed just before and after.
medium  Also: a step can be only where a chain of free squares links it to the steps placed before and
        after it. If that leaves one square for a step, or one step for a square, it goes there.
hard    Also: where a step has two squares left, try one, and rule it out if the rules above get stuck.

A set of squares is an integer, with one bit a square in reading order. Steps count from 0 in here.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ktsat.core.board import Square
from ktsat.core.budget import Budget
from ktsat.core.choices import Difficulty
from ktsat.core.problem import Problem
from ktsat.core.words import listed

MAX_SQUARES = 2500
_REMEMBERED_SETS = 200_000

Placed = dict[int, int]  # The one square of each step that has been placed.
Places = list[int]  # For each step, the squares where it may be.


@dataclass(frozen=True)
class Deduction:
    step: int  # From 1.
    square: Square
    difficulty: Difficulty
    why: str


class _Pass(NamedTuple):
    """What came of applying each medium rule once."""

    changed: bool
    claimed: list[int]  # The steps that were placed because some square had no other.


def _at_most_one(squares: int) -> bool:
    return squares & (squares - 1) == 0


def _each(squares: int) -> Iterator[int]:
    while squares:
        lowest = squares & -squares
        yield lowest
        squares ^= lowest


class Deducer:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.label = problem.graph.label
        graph = problem.graph
        self.budget, self.closed, self.size = budget, problem.closed, graph.size
        self.squares = graph.names(graph.nodes())
        self.bits = {square: 1 << index for index, square in enumerate(self.squares)}
        self.everywhere = (1 << self.size) - 1
        self._beside = [
            [other - 1 for other in problem.instance.steps_beside(step + 1)] for step in range(self.size)
        ]
        # For a set of squares, those that are a move from it. It begins with the single squares.
        self._reach = {
            1 << index: sum(1 << other for other in others) for index, others in enumerate(graph.adjacency())
        }

    def solves(self, clues: Mapping[int, Square], difficulty: str) -> bool:
        """Every deduction is sound, so a puzzle that this solves has no other solution."""
        placed = self._placed(clues)
        for _ in self._easy_steps(placed):
            pass
        if len(placed) == self.size or difficulty == Difficulty.EASY:
            return len(placed) == self.size
        places = self._places(placed)
        is_consistent = self._narrow(places)
        while is_consistent and difficulty == Difficulty.HARD and (failure := self._failed_guess(places)):
            step, wrong = failure
            places[step] ^= wrong
            is_consistent = self._narrow(places)
        return is_consistent and all(map(_at_most_one, places))

    def next_step(self, clues: Mapping[int, Square]) -> Deduction | None:
        """The simplest deduction there is, for clues that have a solution."""
        placed = self._placed(clues)
        places = self._places(placed)
        return (
            self._easy_deduction(placed)
            or self._medium_deduction(placed, places)
            or self._hard_deduction(places)
        )

    def _placed(self, clues: Mapping[int, Square]) -> Placed:
        return {step - 1: self.bits[square] for step, square in clues.items()}

    def _places(self, placed: Placed) -> Places:
        free = self.everywhere - sum(placed.values())
        return [placed.get(step, free) for step in range(self.size)]

    def _square(self, bit: int) -> Square:
        return self.squares[bit.bit_length() - 1]

    # Easy

    def _easy_steps(self, placed: Placed) -> Iterator[tuple[int, int]]:
        """Place every step that has one square, and yield each with its square."""
        free = self.everywhere - sum(placed.values())
        has_progressed = True
        while has_progressed:
            has_progressed = False
            frontier = {other for step in placed for other in self._beside[step]} - placed.keys()
            for step in sorted(frontier):
                options = free
                for other in self._beside[step]:
                    if other in placed:
                        options &= self._reach[placed[other]]
                if options and _at_most_one(options):
                    placed[step] = options
                    free ^= options
                    has_progressed = True
                    yield step, options

    def _easy_deduction(self, placed: Placed) -> Deduction | None:
        for step, square in self._easy_steps(dict(placed)):
            known = [str(other + 1) for other in self._beside[step] if other in placed]
            noun = "step" if len(known) == 1 else "steps"
            why = f"it is the only free square a move from {noun} {listed(known)}"
            return Deduction(step + 1, self._square(square), Difficulty.EASY, why)
        return None

    # Medium

    def _narrow(self, places: Places) -> bool:
        """Apply the medium rules until they change nothing. False if they meet a contradiction."""
        while outcome := self._one_pass(places):
            if not outcome.changed:
                return True
        return False

    def _one_pass(self, places: Places) -> _Pass | None:
        self.budget.check()
        before = places.copy()
        self._keep_chains(places)
        claimed = self._share_out_squares(places)
        return None if claimed is None else _Pass(places != before, claimed)

    def _keep_chains(self, places: Places) -> None:
        """A step must be a move from some place of the step before, and of the step after."""
        first = 0 if self.closed else 1  # On a closed tour, index -1 is the step before step 0.
        for step in range(first, self.size):
            places[step] &= self._spread(places[step - 1])
        for step in reversed(range(first, self.size)):
            places[step - 1] &= self._spread(places[step])

    def _spread(self, squares: int) -> int:
        reach = self._reach.get(squares)
        if reach is None:
            reach = 0
            for square in _each(squares):
                reach |= self._reach[square]
            if len(self._reach) < _REMEMBERED_SETS:
                self._reach[squares] = reach
        return reach

    def _share_out_squares(self, places: Places) -> list[int] | None:
        """Each square has exactly one step. Return the steps that a square claimed; None for a contradiction."""
        taken = wanted = wanted_twice = 0
        for squares in places:
            if _at_most_one(squares):
                if not squares or taken & squares:
                    return None
                taken |= squares
            wanted_twice |= wanted & squares
            wanted |= squares
        if wanted != self.everywhere:
            return None
        wanted_once = wanted & ~wanted_twice
        claimed = []
        for step, squares in enumerate(places):
            if _at_most_one(squares):
                continue
            claimants = squares & wanted_once
            if not claimants:
                places[step] = squares & ~taken
            elif _at_most_one(claimants):
                places[step] = claimants
                claimed.append(step)
            else:
                return None
        return claimed

    def _medium_deduction(self, placed: Placed, places: Places) -> Deduction | None:
        while outcome := self._one_pass(places):
            for step, squares in enumerate(places):
                if _at_most_one(squares) and step not in placed and step not in outcome.claimed:
                    why = "no other free square has a chain of free squares to the steps placed before and after"
                    return Deduction(step + 1, self._square(squares), Difficulty.MEDIUM, why)
            for step in set(outcome.claimed) - set(placed):
                why = "some step must visit that square, and no other step can reach it"
                return Deduction(step + 1, self._square(places[step]), Difficulty.MEDIUM, why)
            if not outcome.changed:
                break
        return None

    # Hard

    def _failed_guess(self, places: Places) -> tuple[int, int] | None:
        """A step with two squares left, and the one of them that fails."""
        for step, squares in enumerate(places):
            if squares.bit_count() != 2:
                continue
            for guess in _each(squares):
                trial = places.copy()
                trial[step] = guess
                if not self._narrow(trial):
                    return step, guess
        return None

    def _hard_deduction(self, places: Places) -> Deduction | None:
        failure = self._failed_guess(places)
        if failure is None:
            return None
        step, wrong = failure
        why = (
            f"its only other place is ({self.label(self._square(wrong))}), "
            "which leaves a step with no square, or a square with no step"
        )
        return Deduction(step + 1, self._square(places[step] ^ wrong), Difficulty.HARD, why)
