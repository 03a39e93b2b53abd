"""Two ways to search among the likely candidates first. Each is either quick or very slow, by luck."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import stop_before_memory_ends
from ktsat.solver.dense_clues.belief_propagation import beliefs
from ktsat.solver.dense_clues.sat_models import QuickModel, ThoroughModel
from ktsat.solver.dense_clues.trellis import Trellis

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


# The solutions of one trellis: short searches among the likely candidates, in turns with one long search.
#
# A short search is either quick or very slow, by luck, so each is given up early for a fresh one.

Search = Assuming | Narrowing | ThoroughModel

# No one of them suits every puzzle. The last figure is the conflicts that it gets.
_GUESSES: list[tuple[type[Assuming | Narrowing], Style, int]] = [
    (Assuming, Style(boldness=0.9, rounds=50, unlikely_below=0.03), 3000),
    (Narrowing, Style(boldness=0.6, rounds=150, unlikely_below=0.01), 16_000),
    (Assuming, Style(boldness=0.8, rounds=50, unlikely_below=0.02), 4000),
    (Narrowing, Style(boldness=0.3, rounds=150, unlikely_below=0.01), 16_000),
]
_THOROUGH_CONFLICTS = 16_000


def solutions_of(trellis: Trellis, budget: Budget, known: list[Array]) -> Iterator[Array | None]:
    """Each solution that is not known, as the square of each step, and None after each search that gave up."""
    found = list(known)
    told_to_thorough = 0
    for search, conflicts in _searches(trellis, budget):
        is_thorough = isinstance(search, ThoroughModel)
        news = found[told_to_thorough:] if is_thorough else found
        for solution in news:
            budget.check()
            search.forbid(solution)
        while verdict := search.solve(conflicts):
            found.append(search.solution())
            yield found[-1]
            search.forbid(found[-1])
        if verdict is False:
            return
        if is_thorough:
            told_to_thorough = len(found)
        yield None


def _searches(trellis: Trellis, budget: Budget) -> Iterator[tuple[Search, int]]:
    """Each search, with the conflicts after which it gives up. The thorough one goes on where it stopped."""
    seeds = itertools.count(budget.seed)
    thorough = None
    for round_number in itertools.count(1):
        for kind, style, conflicts in _GUESSES:
            yield kind(trellis, style, budget.part(seed=next(seeds))), conflicts * round_number
        if thorough is None:
            thorough = ThoroughModel(trellis, budget)
        # Its share grows, since a puzzle that withstands many guesses may well have no solution.
        for _ in range(round_number**2):
            stop_before_memory_ends()
            yield thorough, _THOROUGH_CONFLICTS
