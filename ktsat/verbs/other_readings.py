"""Beside a "no" about a file: the option that gives another likely reading of it."""

from __future__ import annotations

from ktsat.core.board import Board
from ktsat.core.choices import Status
from ktsat.core.origin import Origin
from ktsat.core.problem import Problem
from ktsat.core.result import AnyResult, with_advice
from ktsat.core.words import counted
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.solver.answers import SUGGEST_UP_TO, decide

_EFFORT = 2  # For the swapped board, which delays a "no".
_FEW_SQUARES = 7  # So few holes can form a tour by chance.


def with_other_readings(result: AnyResult, budget: Budget, found_none: bool = False) -> AnyResult:
    """End the reason of "impossible", or of a count or repair that `found_none`, with those options."""
    origin = result.problem._origin
    if origin is None or not (found_none or result.status is Status.IMPOSSIBLE):
        return result
    return with_advice(result, origin.advice, _swap_advice(result.problem, origin, budget))


def _swap_advice(problem: Problem, origin: Origin, budget: Budget) -> str | None:
    swapped = _swapped(problem, origin)
    if swapped is None:
        return None
    has_more = len(swapped.board) > len(problem.board)
    if len(swapped.board) <= _FEW_SQUARES and not has_more:
        return None
    status = Status.UNKNOWN
    if len(swapped.board) <= SUGGEST_UP_TO:
        status = decide(swapped, budget.part(seed=0, quiet=True), effort=_EFFORT).status
    option = "Without --invert" if origin.was_inverted else "With --invert"
    sentence = (
        f"{option}, which swaps squares and holes, the board has {counted(len(swapped.board), 'square')}"
    )
    if status is Status.FOUND:
        return f"{sentence} and a tour."
    if origin.swap_is_likely or (has_more and status is Status.UNKNOWN):
        return f"{sentence}."
    return None


def _swapped(problem: Problem, origin: Origin) -> Problem | None:
    """The same question on the swapped board, if it can be asked there."""
    if origin.swapped is None or problem.custom_rules:
        return None
    try:
        return problem.replace(board=Board(origin.swapped()), goal=None)
    except InputError:
        return None
