"""`puzzle`: numbered clues with exactly one solution."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.core.board import Board, Square
from ktsat.core.budget import Budget
from ktsat.core.choices import DIFFICULTIES
from ktsat.core.errors import InputError, Undecided
from ktsat.core.geometry import directions
from ktsat.core.legacy import tour_through
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem, describe, fixed_steps
from ktsat.core.result import Result, stats_of
from ktsat.core.words import counted
from ktsat.solving.solver import settle
from ktsat.tasks.puzzles.deducing import MAX_SQUARES, Deducer
from ktsat.verifying.gate import verified_tour

MAX_SHAPE = 100
_TRIES = 60


@dataclass(frozen=True, kw_only=True, repr=False)
class Puzzle(Result):
    """`problem` is the puzzle, and `tour` its one solution."""

    difficulty: str | None = None

    @property
    def headline(self) -> str:
        if self.tour is None:
            return super().headline if self.status == "impossible" else "Unknown: no puzzle was made."
        question = describe(self.problem.replace(start=None, end=None, clues=()))
        clues = counted(len(fixed_steps(self.problem)), "given step")
        return f"Puzzle, {self.difficulty}: find the one {question} that fits {clues}."

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "difficulty": self.difficulty}


def make_puzzle(problem: Problem, budget: Budget, difficulty: str | None) -> Puzzle:
    """Without a difficulty, medium; or easy, where the board is too small for that."""
    if len(problem.board) > MAX_SQUARES:
        raise InputError(f"a puzzle of {len(problem.board):,} squares is past the limit of {MAX_SQUARES:,}")
    if problem.symmetry:
        raise InputError("a puzzle's clues must settle it alone: drop --symmetry")
    chance, deducer, given = random.Random(budget.seed), Deducer(problem, budget), dict(fixed_steps(problem))
    try:
        for attempt in range(_TRIES):
            solved = settle(problem, budget.part(seed=chance.randrange(1, 1 << 30), quiet=True))
            if solved.tour is None:
                return Puzzle(**vars(solved))
            clues = dict(enumerate(solved.tour, 1))
            # The start is the last clue to go, as solvers like to have it.
            order = sorted(chance.sample(list(clues), len(clues)), key=lambda step: step == 1)
            levels = DIFFICULTIES[: DIFFICULTIES.index(difficulty or "medium") + 1]
            for level in levels[1:] or levels:
                for done, step in enumerate(order):
                    budget.report(f"dropping clues, {len(clues):,} left", done, len(order))
                    if step in clues and step not in given:
                        square = clues.pop(step)
                        if not deducer.solves(clues, level):
                            clues[step] = square
            rating = _rating(deducer, clues)
            if rating == (difficulty or "medium") or (difficulty is None and attempt >= 5):
                drawn = {
                    step: square for step, square in clues.items() if not (step == len(order) and problem.end)
                }
                return _puzzle(problem.replace(clues=drawn), list(solved.tour), rating, budget)
    except Undecided as stop:
        return Puzzle(problem=problem, status="unknown", reason=str(stop), stats=stats_of("puzzle", budget))
    reason = (
        f"In {_TRIES} tries no puzzle came out {difficulty}. Try a larger board, or another --difficulty."
    )
    return Puzzle(problem=problem, status="unknown", reason=reason, stats=stats_of("puzzle", budget))


def invent_shape(squares: int, piece: Piece, budget: Budget, difficulty: str | None) -> Puzzle:
    """Grow a path, close to its centre, by squares that leave its tour the only one from the start."""
    chance = random.Random(budget.seed)
    leaps = directions(Problem(Board.rectangle(1, 1), piece=piece, wrap="torus").graph)
    reach = max(long for _, long in piece.leaps)
    if reach > 20:
        raise InputError("shapes are invented for leaps up to the limit of 20 cells")
    problem, rating = _shape_of([(0, 0)], piece)[0], None
    try:
        for _ in range(_TRIES):
            centre = [chance.uniform(-reach, reach) for _ in range(2)]
            trail = [[[(0, 0)]]]  # At each length, the paths that are still to be tried.
            for _ in range(40 * squares):
                budget.report("growing a shape", len(trail), squares)
                while trail and not trail[-1]:
                    trail.pop()
                if not trail:
                    break
                path = trail[-1].pop()
                problem, tour = _shape_of(path, piece)
                deducer = Deducer(problem, budget)
                if not deducer.solves({1: tour[0]}, difficulty or "hard"):
                    continue
                if len(path) == squares:
                    if (rating := _rating(deducer, {1: tour[0]})) == (difficulty or rating):
                        return _puzzle(problem, tour, rating, budget)
                    break
                row, col = path[-1]
                onward = {(row + sign * r, col + sign * c) for r, c in leaps for sign in (1, -1)} - set(path)
                ranked = sorted(sorted(onward), key=lambda each: -math.dist(each, centre) - chance.random())
                trail.append([[*path, each] for each in ranked])
    except Undecided as stop:
        return Puzzle(problem=problem, status="unknown", reason=str(stop), stats=stats_of("puzzle", budget))
    reason = f"In {_TRIES} tries no shape came out {difficulty}. Try more squares, or another --difficulty."
    return Puzzle(problem=problem, status="unknown", reason=reason, stats=stats_of("puzzle", budget))


def _shape_of(path: list[Square], piece: Piece) -> tuple[Problem, list[Square]]:
    squares = np.array(path) - np.min(path, axis=0)
    cells = np.zeros(squares.max(axis=0) + 1, dtype=bool)
    cells[tuple(squares.T)] = True
    tour = [(row, col) for row, col in squares.tolist()]
    return Problem(Board(cells), piece=piece, start=tour[0]), tour


def _rating(deducer: Deducer, clues: dict[int, Square]) -> str:
    return next(level for level in DIFFICULTIES if deducer.solves(clues, level))


def _puzzle(problem: Problem, solution: list[Square], difficulty: str, budget: Budget) -> Puzzle:
    tour = verified_tour(problem, tour_through(problem, solution).cells)
    return Puzzle(
        problem=problem,
        status="found",
        evidence="checked",
        tour=tour,
        difficulty=difficulty,
        stats=stats_of("puzzle", budget),
    )
