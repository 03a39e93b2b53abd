"""The usual extender: one path through a block, which takes the place of the corner hook."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from ktsat.core.budget import Budget
from ktsat.tasks.theorems.checked import checked_extender
from ktsat.tasks.theorems.hooks import Hook, Missing, corner_hook
from ktsat.tasks.theorems.paths import Leap, Square, Stored, landings, stored_path
from ktsat.tasks.theorems.rectangles import questions_with, tour_of_any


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
