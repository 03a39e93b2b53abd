"""The hooks that some tours of one board offer to an extender."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from ktsat.core.budget import Budget
from ktsat.tasks.theorems.hooks import Hook, Missing
from ktsat.tasks.theorems.paths import Leap, Square
from ktsat.tasks.theorems.rectangles import questions_with, tour_of_any

_SAMPLES = 4


def offers_of(leap: Leap, closed: bool, rows: int, cols: int, budget: Budget, effort: int) -> list[set[Hook]]:
    """For each of a few tours and their mirror images, its hooks. It is empty if no tour is found."""
    questions = questions_with(leap, closed, rows, cols, [])
    offers = []
    for sample in range(_SAMPLES):
        tour = tour_of_any(questions, budget.part(seed=budget.seed + 1000 * sample), effort)
        if isinstance(tour, Missing):
            break
        offers += [_hooks_along(image, leap, closed) for image in _images(tour, rows, cols)]
    return offers


def _images(tour: list[Square], rows: int, cols: int) -> Iterator[list[Square]]:
    """In the coordinates of a block at the right edge."""
    for upright in (tour, [(rows - 1 - row, col) for row, col in tour]):
        yield [(row, col - cols) for row, col in upright]
        yield [(row, -1 - col) for row, col in upright]


def _hooks_along(tour: list[Square], leap: Leap, closed: bool) -> set[Hook]:
    hooks = {Hook(*sorted(move)) for move in pairwise([*tour, tour[0]] if closed else tour)}
    if not closed:
        hooks |= {Hook(tour[0], None), Hook(tour[-1], None)}
    return {hook for hook in hooks if all(col >= -leap[1] for _, col in hook.squares)}
