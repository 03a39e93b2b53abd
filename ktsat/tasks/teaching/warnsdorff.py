"""Warnsdorff's rule: go to a square with the fewest onward moves."""

from __future__ import annotations

import math
import random

from ktsat.core.board import Square
from ktsat.core.budget import Budget
from ktsat.core.choices import Method, TieBreak, choose
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem
from ktsat.core.showing import LessonStep
from ktsat.core.words import counted
from ktsat.tasks.teaching.lesson import Lesson, conclude

MAX_SQUARES = 250_000

_WHY_IT_WINS = {
    TieBreak.OUTWARD: "it is farthest from the centre",
    TieBreak.FIRST: "it comes first in reading order",
    TieBreak.LOOK_AHEAD: "it has the fewest two moves on",
    TieBreak.RANDOM: "it was drawn by lot",
}


def warnsdorff(problem: Problem, budget: Budget, tie_break: TieBreak | str) -> Lesson:
    """Follow the rule until no square is in reach."""
    size = len(problem.board)
    if size > MAX_SQUARES:
        raise InputError(
            f"a lesson of {size:,} squares is past the limit of {MAX_SQUARES:,}: use ktsat solve"
        )
    walker = _Walker(problem, choose(TieBreak, "tie-break", tie_break), budget.seed)
    while in_reach := walker.onward(walker.steps[-1].square):
        budget.report("walking", len(walker.steps), size)
        walker.step_to_one_of(in_reach)
    return conclude(problem, Method.WARNSDORFF, walker.steps, budget)


class _Walker:
    """A path that grows by the rule."""

    def __init__(self, problem: Problem, tie_break: TieBreak, seed: int) -> None:
        board = problem.board
        start = problem.start or next(iter(board))
        self.problem = problem
        self.tie_break = tie_break
        self.chance = random.Random(seed)
        self.centre = ((board.rows - 1) / 2, (board.cols - 1) / 2)
        self.steps = [LessonStep(start, "Begin here.")]
        self.visited = {start}
        self.avoided = set(map(frozenset, problem.avoid))
        self.partners: dict[Square, list[Square]] = {}  # The other ends of each square's moves to use.
        for a, b in problem.use:
            self.partners.setdefault(a, []).append(b)
            self.partners.setdefault(b, []).append(a)

    def onward(self, square: Square) -> list[Square]:
        """The unvisited squares one move away, by the moves that the question leaves open."""
        unvisited = [other for other in self.problem.neighbours(square) if other not in self.visited]
        if not self.partners and not self.avoided:
            return unvisited
        asked_for = [other for other in unvisited if other in self.partners.get(square, ())]
        if asked_for:
            return asked_for
        return [other for other in unvisited if self._is_free(square, other)]

    def _is_free(self, square: Square, other: Square) -> bool:
        """A square with two moves to use can be entered only by one of those."""
        return frozenset((square, other)) not in self.avoided and len(self.partners.get(other, ())) < 2

    def step_to_one_of(self, in_reach: list[Square]) -> None:
        counts = {square: len(self.onward(square)) for square in sorted(in_reach)}
        fewest = min(counts.values())
        tied = [square for square, count in counts.items() if count == fewest]
        if tied[0] in self.partners.get(self.steps[-1].square, ()):
            why = "The question asks for this move."
        elif len(tied) > 1:
            moves = counted(fewest, "onward move")
            why = f"{len(tied)} squares tie with {moves}, and {_WHY_IT_WINS[self.tie_break]}."
        elif len(counts) > 1:
            why = f"It has the fewest onward moves, {fewest}."
        else:
            why = "It is the only square in reach."
        chosen = min(tied, key=self._rank)
        self.steps.append(
            LessonStep(chosen, why, tuple((*square, count) for square, count in counts.items()))
        )
        self.visited.add(chosen)

    def _rank(self, square: Square) -> float:
        """The lowest wins a tie; and among equals, the first in reading order."""
        match self.tie_break:
            case TieBreak.OUTWARD:
                return -math.dist(square, self.centre)
            case TieBreak.FIRST:
                return 0
            case TieBreak.LOOK_AHEAD:
                return sum(len(self.onward(each)) for each in self.onward(square))
            case TieBreak.RANDOM:
                return self.chance.random()
