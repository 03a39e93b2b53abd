"""Warnsdorff's rule: go to a square with the fewest onward moves."""

from __future__ import annotations

import math
import random
from collections.abc import Callable

from ktsat.core.board import Square
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem
from ktsat.core.showing import LessonStep
from ktsat.core.words import counted
from ktsat.tasks.teaching.lesson import Lesson, conclude

MAX_SQUARES = 250_000


def warnsdorff(problem: Problem, budget: Budget, tie_break: str) -> Lesson:
    board, chance = problem.board, random.Random(budget.seed)
    if len(board) > MAX_SQUARES:
        raise InputError(
            f"a lesson of {len(board):,} squares is past the limit of {MAX_SQUARES:,}: use ktsat solve"
        )
    steps = [LessonStep(problem.start or next(iter(board)), "Begin here.")]
    visited, centre = {steps[0].square}, ((board.rows - 1) / 2, (board.cols - 1) / 2)

    def onward(square: Square) -> list[Square]:
        return [other for other in problem.neighbours(square) if other not in visited]

    rules: dict[str, tuple[Callable[[Square], float], str]] = {
        "outward": (lambda square: -math.dist(square, centre), "it is farthest from the centre"),
        "first": (lambda square: 0, "it comes first in reading order"),
        "look-ahead": (
            lambda square: sum(len(onward(each)) for each in onward(square)),
            "it has the fewest two moves on",
        ),
        "random": (lambda square: chance.random(), "it was drawn by lot"),
    }
    rank, words = rules[tie_break]
    while counts := {square: len(onward(square)) for square in sorted(onward(steps[-1].square))}:
        budget.report("walking", len(steps), len(board))
        fewest = min(counts.values())
        tied = [square for square in counts if counts[square] == fewest]
        why = (
            f"It has the fewest onward moves, {fewest}."
            if len(counts) > 1
            else "It is the only square in reach."
        )
        if len(tied) > 1:
            why = f"{len(tied)} squares tie with {counted(fewest, 'onward move')}, and {words}."
        steps.append(
            LessonStep(min(tied, key=rank), why, tuple((*square, count) for square, count in counts.items()))
        )
        visited.add(steps[-1].square)
    return conclude(problem, "warnsdorff", steps, budget)
