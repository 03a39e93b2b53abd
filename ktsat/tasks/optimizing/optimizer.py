"""`optimize`: the best tour for a goal."""

from __future__ import annotations

import contextlib
import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ktsat.core.budget import Budget
from ktsat.core.choices import PARTIAL_GOALS
from ktsat.core.errors import OUT_OF_MEMORY, Undecided
from ktsat.core.geometry import conflicts, directions, goal_value
from ktsat.core.legacy import around, shifted
from ktsat.core.problem import Problem, describe, fixed_steps
from ktsat.core.result import Result, stats_of
from ktsat.core.words import counted
from ktsat.solving.deciding import decide
from ktsat.solving.solver import settle
from ktsat.tasks.optimizing.contest import Contest
from ktsat.tasks.optimizing.polishing import WHOLE_UP_TO, Polisher
from ktsat.tasks.optimizing.uncrossed import Beam
from ktsat.tasks.repairing.repairer import shorten_until_toured, widen

UNITS = {"fewest-turns": "turn", "fewest-crossings": "crossing", "most-crossings": "crossing"}
_BEAM_UP_TO = 2500  # Squares.


@dataclass(frozen=True, kw_only=True, repr=False)
class Optimum(Result):
    """No tour beats `bound`; `optimal` says that `value` meets it. Lengths are in moves."""

    value: int | None = None
    bound: int | None = None
    optimal: bool = False

    @property
    def headline(self) -> str:
        question = describe(self.problem)
        if self.problem.goal in PARTIAL_GOALS and self.status != "found":
            question = question.replace("tour of", "loop on" if self.problem.closed else "path on", 1)
        return self._headline(question)

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "value": self.value, "bound": self.bound, "optimal": self.optimal}


def optimize_tour(problem: Problem, budget: Budget) -> Optimum:
    goal, size = problem.goal or "", len(problem.board)
    sign = 1 if goal.startswith("fewest") else -1
    contest = Contest(problem, budget, sign, partial(goal_value, problem.instance), _easy_bound(problem))
    stopped = None
    try:
        if goal not in PARTIAL_GOALS:
            first = settle(problem, budget)
            if first.tour is None:
                return Optimum(**vars(first))
            contest.offer(first.tour.cells)
            _improve(contest)
        elif goal == "longest":
            _lengthen(contest)
        else:
            _uncross(contest)
    except (Undecided, MemoryError) as stop:
        stopped = str(stop) if isinstance(stop, Undecided) else OUT_OF_MEMORY
    except KeyboardInterrupt:
        if contest.tour is None:
            raise
        stopped = "interrupted"
    stats = stats_of("optimizer", budget) | {"interrupted": stopped == "interrupted"}
    if contest.tour is None:
        if stopped or not contest.settled:
            return Optimum(problem=problem, status="unknown", reason=stopped, stats=stats)
        reason = "CP-SAT finds none, even with any squares left out."
        return Optimum(problem=problem, status="impossible", evidence="solver", reason=reason, stats=stats)
    value, bound = int(sign * contest.value), int(sign * min(contest.bound, contest.value))
    reason = f"It has {counted(value, UNITS.get(goal, 'move'))}{', and no crossing' * (goal == 'longest-uncrossed')}"
    reason += (
        ", which is proved optimal."
        if contest.settled
        else f". That is not proved optimal: the bound is {bound:,}."
    )
    status = "found" if len(contest.tour) == size else "partial"
    answer = {
        "tour": contest.tour,
        "value": value,
        "bound": bound,
        "optimal": contest.settled,
        "reason": reason,
    }
    return Optimum(problem=problem, status=status, evidence="checked", stats=stats, **answer)  # type: ignore[arg-type]


def _easy_bound(problem: Problem) -> int:
    moves = len(problem.board) - (not problem.closed)
    if problem.goal == "most-crossings":
        return moves * int(np.bincount(conflicts(directions(problem.graph))[:, 0], minlength=1).max()) // 2
    if problem.goal == "fewest-turns" and not problem.wrap and len(problem.piece.leaps) == 1:
        # A square must be a turn, or an end, unless it has two moves in one line.
        beside, straight = list(shifted(problem, problem.board.cells)), np.zeros_like(problem.board.cells)
        for ahead, behind in zip(beside, reversed(beside), strict=True):
            straight |= ahead & behind
        return max(0, int(np.count_nonzero(problem.board.cells & ~straight)) - 2 * (not problem.closed))
    return moves if problem.goal in PARTIAL_GOALS else 0


def _take_turns(contest: Contest, heuristic: Callable[[int], None] | None) -> None:
    """The heuristic, with ever more effort, and CP-SAT, with ever more time. Only CP-SAT can prove."""
    problem, budget = contest.problem, contest.budget
    model = objective = None
    for turn in range(40):
        began = budget.elapsed
        if heuristic and not contest.settled:
            heuristic(turn)
        if contest.settled:
            return
        if heuristic and len(problem.board) > WHOLE_UP_TO and contest.tour is not None:
            continue
        from ktsat.solving.cpsat.model import TourModel
        from ktsat.solving.cpsat.objectives import OBJECTIVES

        if model is None:
            model = TourModel(problem.instance, budget)
            objective = OBJECTIVES[problem.goal or ""](model)
        seconds = max(15 * 2**turn, budget.elapsed - began) if heuristic else math.inf
        # The portfolio needs its eight workers, however few cores there are.
        contest.ask_cp_sat(model, objective, budget.part(seconds), {"num_workers": budget.workers or 8})


def _improve(contest: Contest) -> None:
    problem = contest.problem
    if problem.clues or problem.symmetry or len(problem.board) <= 16 or contest.tour is None:
        _take_turns(contest, None)
        return
    polisher, begun_at = Polisher(problem, contest.tour.cells, contest.budget), contest.value

    def polish(turn: int) -> None:
        small = min(8, len(problem.board) // 8) * 6**turn
        for tries in [5000] * small if polisher.whole else [10 * 4**turn]:
            try:
                for _ in polisher.cool(tries):
                    contest.report(begun_at - polisher.gain)
            finally:
                if begun_at - polisher.gain < contest.value:
                    contest.offer(polisher.cells())

    _take_turns(contest, polish)


def _lengthen(contest: Contest) -> None:
    problem, budget = contest.problem, contest.budget
    plain = not (problem.clues or problem.symmetry)
    if plain:
        cells, lost = shorten_until_toured(problem, budget, [square for _, square in fixed_steps(problem)])
        contest.bound += lost
        contest.offer(cells)
    if not contest.settled and len(problem.board) > WHOLE_UP_TO and plain:
        with contextlib.suppress(Undecided):
            whole = decide(problem.replace(goal=None), budget.part(budget.remaining / 4))
            contest.offer(None if whole.tour is None else whole.tour.cells)
            contest.bound = max(contest.bound, (not problem.closed) + bool(whole.proof) - len(problem.board))
    chance = random.Random(budget.seed)
    _take_turns(
        contest,
        (lambda turn: widen(contest, chance, 20 << turn))
        if plain and len(problem.board) > WHOLE_UP_TO
        else None,
    )


def _uncross(contest: Contest) -> None:
    problem, board = contest.problem, contest.problem.board
    if problem.clues or problem.symmetry:
        _take_turns(contest, None)
        return
    given = [row * board.cols + col for _, (row, col) in fixed_steps(problem)] or [int(board.cells.argmax())]
    beam, chance = (
        Beam(problem, around(problem, np.array(given), _BEAM_UP_TO // 2), contest.budget),
        random.Random(contest.budget.seed),
    )

    def search(turn: int) -> None:
        large, widest = len(board) > WHOLE_UP_TO, min(3 * len(board) ** 2, 10**9 // len(board) ** 2) + 1
        widths = (1, 30, widest) if not turn else () if large else (widest << 2 * min(turn, 3),)
        for width in widths:
            contest.report()
            contest.offer(beam.search(width))
        if large:
            widen(contest, chance, 20 << turn)

    _take_turns(contest, search)
