"""`optimize`: the best tour for a goal, and how it is reported."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from ktsat.core.choices import Evidence, Goal, Status, choose
from ktsat.core.claims import is_an_evident_bound
from ktsat.core.geometry import refuse_unsuited_goal
from ktsat.core.goal_values import goal_value
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of, status_of
from ktsat.core.words import counted
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided, why_undecided
from ktsat.solver.answers import settle
from ktsat.solver.certifier import with_certificate
from ktsat.solver.explain.reasons import explain
from ktsat.solver.proofs.obvious import crowded_square
from ktsat.verbs.arguments import Options, prepare
from ktsat.verbs.optimize.bounds import easy_bound
from ktsat.verbs.optimize.contest import MAXIMISE, MINIMISE, Contest
from ktsat.verbs.optimize.strategies import improve, lengthen, uncross
from ktsat.verbs.other_readings import with_other_readings

_SECONDS_TO_OPTIMIZE = 60.0


def optimize(board: Source, goal: str, **options: Unpack[Options]) -> Optimum:
    """Find the best tour for a goal.

    The search ends at the time limit, or on an interrupt, with the best tour so far.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        goal: `"fewest-turns"`, `"fewest-crossings"`, `"most-crossings"`, `"longest"` or
            `"longest-uncrossed"`. The last two count moves, and allow a path that misses squares. A box has
            no crossings, and a graph neither turns nor crossings.
        **options: The question and the effort. Here `time_limit` is 60 seconds unless it is given.

    Returns:
        A `Result` whose status is `"found"`, `"partial"` if its `tour` misses squares, `"impossible"` or
        `"unknown"`. It adds:

        - `value`: The tour's turns, crossings or moves, or None without a tour.
        - `bound`: A value that no tour beats.
        - `optimal`: Whether the value meets that bound.

    Raises:
        InputError: The board cannot be read or does not suit the goal, or an argument is invalid.

    >>> best = optimize("4x4", "longest")
    >>> best.value, best.optimal
    (14, True)
    """

    chosen = choose(Goal, "goal", goal)
    options.setdefault("time_limit", _SECONDS_TO_OPTIMIZE)
    problem, budget = prepare(board, options)
    return with_other_readings(optimize_tour(problem.replace(goal=chosen), budget), budget)


_UNITS = {  # The other goals count moves.
    Goal.FEWEST_TURNS: "turn",
    Goal.FEWEST_CROSSINGS: "crossing",
    Goal.MOST_CROSSINGS: "crossing",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Optimum(Result):
    """No tour beats `bound`; `optimal` says that `value` meets it. Lengths are in moves."""

    value: int | None = None
    bound: int | None = None
    optimal: bool = False

    @property
    def headline(self) -> str:
        question = describe(self.problem)
        if self.problem.instance.may_miss_nodes and self.status != Status.FOUND:
            question = question.replace("tour of", "loop on" if self.problem.closed else "path on", 1)
        return self._headline(question)

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "value": self.value, "bound": self.bound, "optimal": self.optimal}


def optimize_tour(problem: Problem, budget: Budget) -> Optimum:
    goal = problem.goal
    assert goal is not None
    refuse_unsuited_goal(problem.graph, goal)
    if problem.instance.may_miss_nodes and (crowded := crowded_square(problem.instance, budget)):
        # A proof speaks only of full tours, but its words hold for any path.
        reason = explain(problem.instance, [crowded], budget)
        return Optimum(
            problem=problem,
            status=Status.IMPOSSIBLE,
            evidence=Evidence.SOLVER,
            reason=reason.words,
            figures=reason.figures,
            stats=stats_of("optimizer", budget),
        )
    sign = MINIMISE if goal.is_minimised else MAXIMISE
    contest = Contest(problem, budget, sign, partial(goal_value, problem.instance), easy_bound(problem))
    why_stopped, was_interrupted = None, False
    try:
        if goal is Goal.LONGEST:
            lengthen(contest)
        elif goal is Goal.LONGEST_UNCROSSED:
            uncross(contest)
        else:
            first = settle(problem, budget)
            if first.tour is None:
                return Optimum._extending(first)
            contest.offer(first.tour.cells)
            improve(contest)
    except (Undecided, MemoryError) as stop:
        why_stopped = why_undecided(stop)
    except KeyboardInterrupt:
        if contest.tour is None:
            raise
        was_interrupted = True
    return _outcome(
        contest, goal, why_stopped, stats_of("optimizer", budget) | {"interrupted": was_interrupted}
    )


def _outcome(contest: Contest, goal: Goal, why_stopped: str | None, stats: dict[str, Any]) -> Optimum:
    problem = contest.problem
    if contest.tour is not None:
        return Optimum(
            problem=problem,
            status=status_of(contest.tour),
            tour=contest.tour,
            value=contest.value,
            bound=contest.bound,
            optimal=contest.settled,
            reason=_reason(contest, goal),
            stats=stats,
        )
    if why_stopped or not contest.settled:
        return Optimum(problem=problem, status=Status.UNKNOWN, reason=why_stopped, stats=stats)
    reason = f"CP-SAT finds none, even with any {problem.graph.noun}s left out."
    none = Optimum(
        problem=problem, status=Status.IMPOSSIBLE, evidence=Evidence.SOLVER, reason=reason, stats=stats
    )
    return Optimum._extending(with_certificate(none, contest.budget))


def _reason(contest: Contest, goal: Goal) -> str:
    unit = _UNITS.get(goal, contest.problem.graph.move_noun)
    value = f"It has {counted(contest.value, unit)}"
    if goal is Goal.LONGEST_UNCROSSED:
        value += ", and no crossing"
    if not contest.settled:
        return f"{value}. A better one may exist: the solver's bound is {contest.bound:,}."
    if is_an_evident_bound(contest.value, contest.problem, goal.is_minimised):
        return f"{value}, which nothing can beat."
    return f"{value}, which the solver finds to be optimal."
