"""`starts`: from which squares can a tour begin, or with a start, where can it end?"""

from __future__ import annotations

import contextlib
import math
import random
from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.core.board import Array, Square, squares_of
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError, Undecided
from ktsat.core.figure import Figure, Mark
from ktsat.core.legacy import changes_colour, colour_counts, landings, symmetries
from ktsat.core.problem import Problem, describe, fixed_steps
from ktsat.core.proof import Proof
from ktsat.core.result import Result, stats_of
from ktsat.core.tour import Tour
from ktsat.core.words import counted
from ktsat.solving.deciding import decide
from ktsat.solving.engines.by_stitching import quick_order
from ktsat.solving.solver import settle
from ktsat.verifying.gate import verified_tour
from ktsat.verifying.proofs import proof_fault

_OPEN, _YES, _NO = 0, 1, 2


@dataclass(frozen=True, kw_only=True, repr=False)
class StartMap(Result):
    """`starts` are the squares where a tour can begin; or end, if the question has a start."""

    starts: tuple[Square, ...]
    undecided: tuple[Square, ...]

    @property
    def headline(self) -> str:
        if self.status == "impossible":
            return super().headline
        verb = "end on" if self.problem.start else "begin on"
        words = f"{'A' if self.problem.closed else 'An'} {describe(self.problem)} can {verb} "
        words += f"{'at least ' * bool(self.undecided)}{len(self.starts):,} "
        words += f"of {counted(len(self.problem.board), 'square')}"
        return words + (f"; {len(self.undecided):,} are undecided." if self.undecided else ".")

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "starts": self.starts, "undecided": self.undecided}


def map_starts(problem: Problem, budget: Budget) -> StartMap:
    if problem.start and problem.end:
        raise InputError("with both a start and an end there is nothing to map: drop one, or use ktsat solve")
    whole = settle(problem, budget)
    if whole.status == "impossible":
        return StartMap(**vars(whole), starts=(), undecided=())
    mapper = _Mapper(problem, budget)
    with contextlib.suppress(Undecided):
        if whole.tour is not None:
            mapper.fill(whole.tour)
    cols, squares = problem.board.cols, problem.board.cells.ravel()
    starts, undecided = (
        squares_of(np.flatnonzero(squares & (mapper.known == each)), cols) for each in (_YES, _OPEN)
    )
    marks = (
        Mark("E" if problem.start else "S", f"a tour can {'end' if problem.start else 'begin'} here", starts),
        Mark("?", "undecided", undecided),
    )
    return StartMap(
        problem=problem,
        status="unknown" if undecided else "found",
        starts=starts,
        undecided=undecided,
        reason="The time limit ran out first." if undecided else None,
        figures=(Figure(tuple(mark for mark in marks if mark.squares)),),
        stats=stats_of("starts", budget),
    )


class _Mapper:
    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.known = np.where(problem.board.cells.ravel(), _OPEN, _NO).astype(np.uint8)
        given = [square for _, square in fixed_steps(problem)]
        self.group = [
            each
            for each in symmetries(problem.board, problem.wrap)
            if all(each(square) == square for square in given)
        ]
        self.proofs: list[Proof] = []
        self.chance = random.Random(budget.seed)

    def fill(self, first: Tour) -> None:
        problem = self.problem
        self._rule_out_by_colour()
        if not (fixed_steps(problem) or problem.symmetry or first.closed):
            loop = quick_order(problem.replace(closed=True).instance, self.budget)
            first = first if loop is None else Tour(problem, loop)
        self._learn(verified_tour(problem, first.cells))
        # Under a time limit, no hard square may use up the time of the easy ones.
        seconds = math.inf if self.budget.time_limit is None else 0.5
        while len(pending := np.flatnonzero(self.known == _OPEN)):
            for done, cell in enumerate(pending.tolist()):
                if self.known[cell] == _OPEN:
                    self.budget.report("mapping", done, len(pending))
                    self._decide(cell, self.budget.part(seconds, quiet=True))
            seconds *= 4

    def _set(self, cells: Array, verdict: int) -> None:
        for symmetry in self.group:
            self.known[symmetry.of_cells(cells, self.problem.board.cols)] = verdict

    def _rule_out_by_colour(self) -> None:
        problem = self.problem
        even, odd = colour_counts(problem)
        given = problem.start or problem.end
        if changes_colour(problem) and (even != odd or given):
            wrong = int(even > odd) if even != odd else sum(given or ()) % 2
            self.known[np.indices(problem.board.cells.shape).sum(axis=0).ravel() % 2 == wrong] = _NO

    def _decide(self, cell: int, budget: Budget) -> None:
        try:
            asked = self.problem.replace(
                **{"end" if self.problem.start else "start": divmod(cell, self.problem.board.cols)}
            )
        except InputError:  # The square is the other end, or a clue, or no move from the start of a loop.
            self.known[cell] = _NO
            return
        if any(proof_fault(asked, proof.steps) is None for proof in self.proofs[-3:]):
            self._set(np.array([cell]), _NO)
        elif (
            not (asked.clues or asked.symmetry)
            and (order := quick_order(asked.instance, self.budget.part(quiet=True))) is not None
        ):
            self._learn(verified_tour(asked, order))
        elif (result := decide(asked, budget)).tour is not None:
            self._learn(result.tour)
        elif result.status == "impossible":
            self.proofs += [result.proof] if result.proof else []
            self._set(np.array([cell]), _NO)

    def _learn(self, tour: Tour) -> None:
        """Note this tour's free end, and those of the tours that it turns into (Posa's rotations)."""
        problem = self.problem
        cells = tour.cells[::-1].copy() if problem.start else tour.cells.copy()
        free = not fixed_steps(problem)
        self._set(
            cells
            if free and (problem.closed or (tour.closed and not problem.symmetry))
            else cells[[0, -1]]
            if free
            else cells[:1],
            _YES,
        )
        idle = 0
        while (
            not (problem.closed or problem.clues or problem.symmetry) and idle < 100 and _OPEN in self.known
        ):
            self.budget.check()
            if free and self.chance.random() < 0.1:
                cells = cells[::-1].copy()
            pivots = np.flatnonzero(np.isin(cells, landings(problem, cells[:1])))
            fresh = pivots[self.known[cells[pivots - 1]] == _OPEN]
            pivot = self.chance.choice((fresh if len(fresh) else pivots).tolist())
            cells[:pivot] = cells[:pivot][::-1].copy()
            idle = 0 if len(fresh) else idle + 1
            if len(fresh):
                verified_tour(problem, cells[::-1].copy() if problem.start else cells.copy())
                self._set(cells[:1], _YES)
