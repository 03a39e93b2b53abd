"""`optimize`: the best tour for a goal, and how it is reported."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import partial
from typing import Any, Unpack

from ktsat.core.board import Board
from ktsat.core.certificate import CostBound
from ktsat.core.choices import Evidence, Goal, Status, choose
from ktsat.core.claims import is_an_evident_bound
from ktsat.core.costs import Costs, as_number
from ktsat.core.geometry import refuse_unsuited_goal
from ktsat.core.goal_values import goal_value
from ktsat.core.graph_board import is_network
from ktsat.core.problem import Problem, describe
from ktsat.core.result import Result, stats_of, status_of
from ktsat.core.tour import Tour
from ktsat.core.words import counted
from ktsat.formats.costs import read_costs
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided, why_undecided
from ktsat.solver.answers import settle
from ktsat.solver.certifier import with_certificate
from ktsat.solver.explain.reasons import explain
from ktsat.solver.proofs.obvious import crowded_square
from ktsat.verbs.arguments import Options, prepare
from ktsat.verbs.optimize.bounds import easy_bound
from ktsat.verbs.optimize.cheapest import CheapestContest
from ktsat.verbs.optimize.contest import MAXIMISE, MINIMISE, Contest
from ktsat.verbs.optimize.strategies import improve, lengthen, uncross
from ktsat.verbs.other_readings import with_other_readings

SECONDS_TO_OPTIMIZE = 60.0


def optimize(board: Source, goal: str, *, cost: Any = None, **options: Unpack[Options]) -> Optimum:
    """Find the best tour for a goal.

    The search ends at the time limit, or on an interrupt, with the best tour so far.

    Args:
        board: A size such as `"8x8"`, a path, the text of a mask, a `Board`, a NetworkX graph or a `Problem`.
        goal: `"fewest-turns"`, `"fewest-crossings"`, `"most-crossings"`, `"cheapest"`, `"longest"` or
            `"longest-uncrossed"`. The last two count moves, and allow a path that misses squares. A box has
            no crossings, and a graph neither turns nor crossings.
        cost: For `"cheapest"`, what each move costs, either way: a function of its two squares, a mapping from
            pairs of squares, or the path of a CSV file. For a graph it defaults to the `weight` of each edge.
        **options: The question and the effort. Here `time_limit` is 60 seconds unless it is given.

    Returns:
        A `Result` whose status is `"found"`, `"partial"` if its `tour` misses squares, `"impossible"` or
        `"unknown"`. It adds:

        - `value`: The tour's turns, crossings, cost or moves, or None without a tour.
        - `bound`: A value that no tour beats. The cheapest tour's has a certificate, which `check` verifies.
        - `optimal`: Whether the value meets that bound.

    Raises:
        InputError: The board cannot be read or does not suit the goal, or an argument is invalid. Or a cost is
            missing, is no finite number, or differs by direction.

    >>> best = optimize("4x4", "longest")
    >>> best.value, best.optimal
    (14, True)
    >>> optimize("6x6", "cheapest", cost=lambda a, b: abs(a[0] - b[0]), closed=True).optimal
    True
    """

    chosen = choose(Goal, "goal", goal)
    options.setdefault("time_limit", SECONDS_TO_OPTIMIZE)
    problem, budget = prepare(board, options)
    if cost is not None and chosen is not Goal.CHEAPEST:
        raise InputError(f"costs are for the goal {Goal.CHEAPEST}, and not for {chosen}")
    try:
        costs = _costs_of(board, cost, problem, budget) if chosen is Goal.CHEAPEST else None
    except Undecided as stop:
        return Optimum(
            problem=problem, status=Status.UNKNOWN, reason=str(stop), stats=stats_of("optimizer", budget)
        )
    return with_other_readings(optimize_tour(problem.replace(goal=chosen, costs=costs), budget), budget)


def _costs_of(board: Source, cost: Any, problem: Problem, budget: Budget) -> Costs:
    if isinstance(cost, str | os.PathLike):
        return read_costs(cost, problem.instance)
    if cost is None and is_network(board):
        weighted = [
            (a, b, weight) for a, b, weight in board.edges(data="weight") if weight is not None and a != b
        ]
        cost = _on_the_board(weighted, problem) or None
    if cost is None and isinstance(board, Problem):
        cost = board.costs
    if cost is None and problem._origin and problem._origin.weights:
        cost = _on_the_board(problem._origin.weights(), problem)
    if cost is None:
        raise InputError("the cheapest tour needs costs: give --costs, or a graph whose edges have a weight")
    return Costs.read(cost, problem.graph, problem.instance.avoided_moves, budget)


def _on_the_board(weights: Any, problem: Problem) -> Any:
    """A graph's own weights, less those of the nodes that the question takes off it."""
    if isinstance(problem.board, Board):
        return weights
    return [(a, b, weight) for a, b, weight in weights if a in problem.board and b in problem.board]


_UNITS = {  # The other goals count moves.
    Goal.FEWEST_TURNS: "turn",
    Goal.FEWEST_CROSSINGS: "crossing",
    Goal.MOST_CROSSINGS: "crossing",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Optimum(Result):
    """No tour beats `bound`; `optimal` says that `value` meets it. Lengths are in moves."""

    value: float | None = None
    bound: float | None = None
    optimal: bool = False
    weighing: CostBound | None = None  # What shows the bound of the cheapest tour.

    @property
    def headline(self) -> str:
        question = describe(self.problem)
        if self.problem.instance.may_miss_nodes and self.status != Status.FOUND:
            question = question.replace("tour of", "loop on" if self.problem.closed else "path on", 1)
        return self._headline(question)

    def _stored(self) -> dict[str, Any]:
        stored = {"summary": self.headline, "value": self.value, "bound": self.bound, "optimal": self.optimal}
        return stored if self.weighing is None else stored | {"weighing": self.weighing}


def optimize_tour(problem: Problem, budget: Budget, turns: int | None = None) -> Optimum:
    """`turns` limits the search for the cheapest tour."""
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
    if goal is Goal.CHEAPEST:
        contest: Contest = CheapestContest(problem, budget)
    else:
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
            if isinstance(contest, CheapestContest):
                contest.cheapen(turns)
            else:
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
    if contest.tour is not None and isinstance(contest, CheapestContest):
        return _cheapest(contest, contest.tour, stats)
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


def _cheapest(contest: CheapestContest, tour: Tour, stats: dict[str, Any]) -> Optimum:
    """Its figures are exact, though the search may have rounded the costs."""
    costs, weighing = contest.costs, contest.weighing
    cost = costs.total(contest.problem.instance.moves_along(tour.cells))
    shown = None if weighing is None else weighing.least
    is_optimal = shown == cost or (contest.settled and costs.is_exactly_whole)
    bound = cost if is_optimal else shown
    reason = f"It costs {as_number(cost):,}"
    if shown == cost:
        reason += ", and its weighing proves that no tour costs less."
    elif is_optimal:
        reason += ", which the solver finds to be optimal."
    else:
        reason += ". A cheaper one may exist."
    if shown is not None and shown < cost:
        reason += f" Its weighing proves that no tour costs less than {as_number(shown):,}."
    return Optimum(
        problem=contest.problem,
        status=Status.FOUND,
        tour=tour,
        value=as_number(cost),
        bound=None if bound is None else as_number(bound),
        optimal=is_optimal,
        weighing=weighing,
        reason=reason,
        stats=stats,
    )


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
