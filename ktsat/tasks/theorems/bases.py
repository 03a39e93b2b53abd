"""Base tours: those that have the hooks of given extenders."""

from __future__ import annotations

from ktsat.core.budget import Budget
from ktsat.tasks.theorems.checked import checked_base
from ktsat.tasks.theorems.hooks import Missing, hooks_of
from ktsat.tasks.theorems.paths import Leap, Stored, stored_path
from ktsat.tasks.theorems.rectangles import questions_with, tour_of_any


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
