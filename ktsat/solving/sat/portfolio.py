"""The solutions of one trellis: short searches among the likely candidates, in turns with one long search.

A short search is either quick or very slow, by luck, so each is given up early for a fresh one.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.memory import stop_before_memory_ends
from ktsat.solving.sat.beliefs import beliefs
from ktsat.solving.sat.model import QuickModel, ThoroughModel
from ktsat.solving.sat.trellis import Trellis


class _Style(NamedTuple):
    boldness: float  # See `beliefs`.
    unlikely_below: float


# No one of them suits every puzzle.
_STYLES = [_Style(0.9, 0.03), _Style(0.5, 0.015), _Style(0.95, 0.01), _Style(0.8, 0.02)]
_ROUNDS_OF_BELIEF = 50
_SMALL_UP_TO = 1500  # Candidates. Beliefs would take longer than a search of them all mostly does.
_CONFLICTS_IF_SMALL = 400
_FIRST_CONFLICTS = 6000
_CONFLICTS_MORE_A_ROUND = 2000
_CONFLICTS_A_CALL = 20  # Assuming thousands of literals anew costs as much as so many conflicts.
_READMITTED_ONE_IN = 4


class _Guess:
    """A search that assumes the unlikely candidates to be false, and readmits them only where it must."""

    def __init__(self, trellis: Trellis, style: _Style, budget: Budget) -> None:
        self._model = QuickModel(trellis, budget)
        self._style = style
        self._budget = budget
        self._assumed: dict[int, float] | None = None  # Each literal, with the belief in its candidate.
        self.solution = self._model.solution
        self.forbid = self._model.forbid

    def solve(self, conflicts: int) -> bool | None:
        model = self._model
        if self._assumed is None:
            if len(model.trellis.steps) <= _SMALL_UP_TO:
                verdict = model.solve(_CONFLICTS_IF_SMALL)
                if verdict is not None:
                    return verdict
            self._assumed = self._unlikely()
        limit = model.conflicts + conflicts
        while (verdict := model.solve(limit - model.conflicts, list(self._assumed))) is False:
            blamed = sorted(model.assumptions_to_blame(), key=self._assumed.__getitem__, reverse=True)
            if not blamed:
                return False
            for literal in blamed[: 1 + len(blamed) // _READMITTED_ONE_IN]:
                del self._assumed[literal]
            limit -= _CONFLICTS_A_CALL
        return verdict

    def _unlikely(self) -> dict[int, float]:
        belief = beliefs(self._model.trellis, _ROUNDS_OF_BELIEF, self._style.boldness, self._budget)
        unlikely = np.flatnonzero(belief < self._style.unlikely_below)
        return dict(zip((-1 - unlikely).tolist(), belief[unlikely].tolist(), strict=True))


def solutions_of(trellis: Trellis, budget: Budget, known: list[Array]) -> Iterator[Array | None]:
    """Each solution that is not known, as the square of each step, and None after each search that gave up."""
    found = list(known)
    forbidden_in_thorough = 0
    for search, conflicts in _searches(trellis, budget):
        is_thorough = isinstance(search, ThoroughModel)
        for solution in found[forbidden_in_thorough if is_thorough else 0 :]:
            budget.check()
            search.forbid(solution)
        while verdict := search.solve(conflicts):
            found.append(search.solution())
            yield found[-1]
            search.forbid(found[-1])
        if verdict is False:
            return
        if is_thorough:
            forbidden_in_thorough = len(found)
        yield None


def _searches(trellis: Trellis, budget: Budget) -> Iterator[tuple[_Guess | ThoroughModel, int]]:
    """Each search, with the conflicts after which it gives up. The thorough one goes on where it stopped."""
    seeds = itertools.count(budget.seed)
    thorough = None
    for conflicts in itertools.count(_FIRST_CONFLICTS, _CONFLICTS_MORE_A_ROUND):
        for style in _STYLES:
            yield _Guess(trellis, style, budget.part(seed=next(seeds))), conflicts
        if thorough is None:
            thorough = ThoroughModel(trellis, budget)
        # Its share grows, since a puzzle that withstands many guesses may well have no solution.
        for _ in range(conflicts // _CONFLICTS_MORE_A_ROUND - 2):
            stop_before_memory_ends()
            yield thorough, conflicts
