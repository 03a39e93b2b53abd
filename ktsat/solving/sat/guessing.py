"""Two ways to search among the likely candidates first. Each is either quick or very slow, by luck."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.solving.sat.beliefs import beliefs
from ktsat.solving.sat.model import QuickModel, ThoroughModel
from ktsat.solving.sat.trellis import Trellis

_SMALL_UP_TO = 1500  # Candidates. Beliefs would take longer than a search of them all mostly does.
_CONFLICTS_IF_SMALL = 400
_CONFLICTS_A_CALL = 20  # Assuming thousands of literals anew costs as much as so many conflicts.
_READMITTED_ONE_IN = 4
_MOST_WIDENINGS = 4


class Style(NamedTuple):
    boldness: float  # See `beliefs`.
    rounds: int
    unlikely_below: float


class Assuming:
    """It assumes the unlikely candidates to be false, and readmits them only where it must."""

    def __init__(self, trellis: Trellis, style: Style, budget: Budget) -> None:
        self._model = QuickModel(trellis, budget)
        self._style = style
        self._budget = budget
        self._assumed: dict[int, float] | None = None  # Each literal, with the belief in its candidate.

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

    def solution(self) -> Array:
        return self._model.solution()

    def forbid(self, solution: Array) -> None:
        self._model.forbid(solution)

    def _unlikely(self) -> dict[int, float]:
        belief = beliefs(self._model.trellis, self._style.rounds, self._style.boldness, self._budget)
        unlikely = np.flatnonzero(belief < self._style.unlikely_below)
        return dict(zip((-1 - unlikely).tolist(), belief[unlikely].tolist(), strict=True))


class Narrowing:
    """It leaves the unlikely candidates out, and takes more in if that leaves no solution. It never says no.

    Its conflicts are cheaper, and teach it more, than those under thousands of assumptions.
    """

    def __init__(self, trellis: Trellis, style: Style, budget: Budget) -> None:
        belief = beliefs(trellis, style.rounds, style.boldness, budget)
        wider_and_wider = (
            trellis.keeping(belief >= style.unlikely_below / 2**times) for times in range(_MOST_WIDENINGS + 1)
        )
        self._models = (ThoroughModel(each, budget) for each in wider_and_wider if each.has_room())
        self._model = next(self._models, None)
        self._forbidden: list[Array] = []

    def solve(self, conflicts: int) -> bool | None:
        while self._model is not None:
            verdict = self._model.solve(conflicts)
            if verdict is not False:
                return verdict
            self._widen()
        return None

    def solution(self) -> Array:
        assert self._model is not None
        return self._model.solution()

    def forbid(self, solution: Array) -> None:
        self._forbidden.append(solution)
        if self._model is not None:
            self._model.forbid(solution)

    def _widen(self) -> None:
        self._model = next(self._models, None)
        if self._model is not None:
            for solution in self._forbidden:
                self._model.forbid(solution)
