"""The hooks that some tours of one board offer to an extender."""

from __future__ import annotations

from itertools import pairwise

from ktsat.core.budget import Budget
from ktsat.tasks.theorems.hooks import Hook, Missing
from ktsat.tasks.theorems.paths import Leap, Square, mirror_images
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
        offers += [_hooks_along(image, leap, closed, cols) for image in mirror_images(tour, rows, cols)]
    return offers


def _hooks_along(tour: list[Square], leap: Leap, closed: bool, cols: int) -> set[Hook]:
    hooks = {Hook(*sorted(move)) for move in pairwise([*tour, tour[0]] if closed else tour)}
    if not closed:
        hooks |= {Hook(tour[0], None), Hook(tour[-1], None)}
    return {hook.shifted(-cols) for hook in hooks if all(col >= cols - leap[1] for _, col in hook.squares)}
