"""The usual extender: one path through a block, which takes the place of the corner hook."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product

from ktsat.runtime.budget import Budget
from ktsat.verbs.theorem.hooks import (
    Hook,
    Leap,
    Missing,
    Square,
    Stored,
    checked_base,
    checked_extender,
    corner_hook,
    hooks_of,
    landings,
    mirror_images,
    stored_path,
)
from ktsat.verbs.theorem.rectangles import questions_with, tour_of_any


def find_extender(
    leap: Leap, rows: int, cols: int, budget: Budget, *, takes_corner: bool = False, effort: int = 1
) -> Stored | Missing:
    """An extender of rows x cols with the corner hook, for closed and open tours alike.

    With `takes_corner`, its transposed path has that hook too, so that another extender can make it taller.
    """
    hook = corner_hook(leap)
    if rows * cols % 2 == 1:  # A hook's squares differ in colour, and so must the path's ends.
        return Missing.NONE
    kept = [hook.shifted(cols)]
    if takes_corner:
        kept.append(hook.shifted(rows).transposed())
    questions = []
    for first, last in product(*(landings(leap, square, rows, cols) for square in hook.squares)):
        questions += questions_with(leap, False, rows, cols, [Hook(first, None), Hook(last, None), *kept])
    path = tour_of_any(questions, budget, effort)
    if isinstance(path, Missing):
        return path
    if path[0] not in landings(leap, hook.one, rows, cols):  # Cuts give it in either direction.
        path.reverse()
    return extender_of(leap, rows, cols, [hook], [path])


def extender_of(
    leap: Leap, rows: int, cols: int, hooks: Sequence[Hook], paths: Sequence[Sequence[Square]]
) -> Stored:
    extender = {
        "rows": rows,
        "cols": cols,
        "hooks": [hook.stored() for hook in hooks],
        "paths": [stored_path(leap, path) for path in paths],
    }
    return checked_extender(leap, extender)


# Base tours: those that have the hooks of given extenders.


def find_base(
    leap: Leap,
    closed: bool,
    rows: int,
    cols: int,
    budget: Budget,
    *,
    wider: Stored | None = None,
    taller: Stored | None = None,
    effort: int = 1,
) -> Stored | Missing:
    """A part with a tour of rows x cols to which these extenders fit. It does not yet name them."""
    hooks = []
    if wider is not None:
        hooks += [hook.shifted(cols) for hook in hooks_of(wider)]
    if taller is not None:
        hooks += [hook.shifted(rows).transposed() for hook in hooks_of(taller)]
    if len({frozenset(hook) for hook in hooks}) < len(hooks):  # One move cannot be replaced twice.
        return Missing.NONE
    tour = tour_of_any(questions_with(leap, closed, rows, cols, hooks), budget, effort)
    if isinstance(tour, Missing):
        return tour
    part = {"by": "tour", "rows": rows, "cols": cols, "path": stored_path(leap, tour)}
    return checked_base(leap, closed, part, wider, taller)


# The hooks that some tours of one board offer to an extender.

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
