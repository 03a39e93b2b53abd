"""The solutions of one trellis: short searches among the likely candidates, in turns with one long search.

A short search is either quick or very slow, by luck, so each is given up early for a fresh one.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.memory import stop_before_memory_ends
from ktsat.solving.sat.guessing import Assuming, Narrowing, Style
from ktsat.solving.sat.model import ThoroughModel
from ktsat.solving.sat.trellis import Trellis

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
