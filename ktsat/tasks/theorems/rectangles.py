"""A tour of a rectangle with given moves and ends, sought for a counted amount of work.

The scheduler would go on until it had an answer, and would prove each "no". A theorem asks thousands of
questions, can mostly turn to another if one is hard, and has no use for these proofs.
"""

from __future__ import annotations

from collections.abc import Sequence

from ktsat.core.board import Array, Board
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.solving import thresholds
from ktsat.solving.proving.obvious import obvious_refutation
from ktsat.solving.stitching.stitcher import FIRST_EFFORT, Stitcher
from ktsat.tasks.theorems.hooks import Hook, Missing
from ktsat.tasks.theorems.paths import Leap, Square

_STITCHINGS = 2  # Fresh starts, at effort 1.
_MENDING = 16 * FIRST_EFFORT
_CONFLICTS = 2000  # Of CP-SAT, at effort 1.


def work_of(effort: int) -> int:
    """How many times the work of effort 1."""
    return int(3 ** (effort - 1))


def questions_with(leap: Leap, closed: bool, rows: int, cols: int, hooks: Sequence[Hook]) -> list[Instance]:
    """The question of a tour with these hooks, which are in the board's coordinates, if they fit it."""
    squares = [square for hook in hooks for square in hook.squares]
    ends = [hook.one for hook in hooks if hook.other is None]
    if not all(0 <= row < rows and 0 <= col < cols for row, col in squares):
        return []
    if len(ends) > (0 if closed else 2) or len(set(ends)) < len(ends):
        return []
    moves = [(hook.one, hook.other) for hook in hooks if hook.other is not None]
    start, end = [*ends, None, None][:2]
    board = Board.rectangle(rows, cols)
    return [Problem(board, closed=closed, start=start, end=end, use=moves, piece=leap).instance]


def tour_of_any(questions: Sequence[Instance], budget: Budget, effort: int) -> list[Square] | Missing:
    """A tour that answers one of these questions. Stitching has its turns at all of them before CP-SAT has."""
    left = [question for question in questions if not obvious_refutation(question)]
    for turn in range(_STITCHINGS * work_of(effort)):
        for question in list(left):
            found = _stitched(question, budget.part(seed=budget.seed + turn, quiet=True))
            if found is Missing.NONE:
                left.remove(question)
            elif not isinstance(found, Missing):
                return list(question.graph.names(found))
    for question in list(left):
        found = _modelled(question, budget.part(quiet=True), effort)
        if found is Missing.NONE:
            left.remove(question)
        elif not isinstance(found, Missing):
            return list(question.graph.names(found))
    return Missing.NOT_FOUND if left else Missing.NONE


def _stitched(question: Instance, budget: Budget) -> Array | Missing:
    if question.size < thresholds.STITCH_FROM:
        return Missing.NOT_FOUND
    stitcher = Stitcher(question, budget)
    if not stitcher.cover():
        return Missing.NONE
    stitcher.merge()
    for _ in stitcher.stalls(_MENDING):
        pass
    return stitcher.order() if stitcher.cycles == 1 else Missing.NOT_FOUND


def _modelled(question: Instance, budget: Budget, effort: int) -> Array | Missing:
    from ktsat.solving.cpsat.model import TourModel
    from ktsat.solving.cpsat.run import LEAN, Ending, run

    model = TourModel(question, budget)
    settings = LEAN | {"max_number_of_conflicts": _CONFLICTS * work_of(effort), "num_workers": 1}
    ending, solver = run(model.cp_model, budget, settings)
    if ending.has_solution:
        return model.order_in(solver)
    budget.check()
    return Missing.NONE if ending is Ending.INFEASIBLE else Missing.NOT_FOUND
