"""`solve` on a model with the user's own objective.

If that is a sum over the moves, it asks for the cheapest tour. Otherwise CP-SAT goes on from the best tour in hand.
"""

from __future__ import annotations

import contextlib
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from ortools.sat.python.cp_model import CpSolverSolutionCallback

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice, Goal, Status
from ktsat.core.costs import MAX_COST, Costs
from ktsat.core.graph import Moves
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.answers import settle
from ktsat.solver.cpsat.own_model import OwnModel
from ktsat.solver.cpsat.runner import PORTFOLIO, Ending, run
from ktsat.verbs.optimize.optimize import SECONDS_TO_OPTIMIZE, Optimum, optimize_tour
from ktsat.verifier.gate import verified_tour


@dataclass(frozen=True, kw_only=True, repr=False)
class BestFound(Result):
    """`value` is the objective's. No tour beats `bound`, and `optimal` says that CP-SAT finds none better."""

    value: float | None = None
    bound: float | None = None
    optimal: bool = False

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "value": self.value, "bound": self.bound, "optimal": self.optimal}


class _Recorder(CpSolverSolutionCallback):
    """It keeps each better tour as it comes, since a solver that is stopped may not answer in time."""

    def __init__(self, own: OwnModel, first: Array, budget: Budget) -> None:
        super().__init__()
        self.own, self.budget = own, budget
        _, _, self.sign = own.objective()
        self.best = first, _tidy(own.value_at(first, Budget()))
        self.bound: float | None = None

    def on_solution_callback(self) -> None:
        self.note_bound(self.best_objective_bound)
        if self.sign * self.objective_value <= self.sign * self.best[1]:
            self.best = self.own.model.order_in(self), _tidy(self.objective_value)
            self.own.note(self.best[0], self)
            self.budget.show(f"best {self.best[1]:,}")

    def note_bound(self, bound: float) -> None:
        if math.isfinite(bound):
            self.bound = _tidy(bound)


def _tidy(number: float) -> float:
    """CP-SAT gives every value as a float."""
    return int(number) if number.is_integer() else number


def best_by_model(problem: Problem, budget: Budget, choice: EngineChoice) -> Result:
    own: OwnModel = problem.instance.own_model
    first = None
    if choice is EngineChoice.AUTO and (costed := _with_costs(problem, own)):
        if not own.groups():
            has_no_limit = math.isinf(budget.remaining)
            return _in_its_terms(
                optimize_tour(costed, budget.part(SECONDS_TO_OPTIMIZE) if has_no_limit else budget), own
            )
        first = _if_it_keeps_the_rules(
            optimize_tour(costed, budget.part(budget.remaining / 3), turns=1), problem, budget
        )
    first = first or settle(problem, budget, choice)
    if first.tour is None:
        return BestFound._extending(first)

    recorder, ending, was_interrupted = _Recorder(own, first.tour.cells, budget), Ending.UNKNOWN, False
    try:
        model = own.hinted(first.tour.cells, budget)
        ending, _ = run(
            model.cp_model, budget, _settings(budget) | own.parameters, recorder, recorder.note_bound
        )
    except (Undecided, MemoryError):
        pass
    except KeyboardInterrupt:
        was_interrupted = True
    (order, value), optimal = recorder.best, ending is Ending.OPTIMAL
    bound = value if optimal else recorder.bound
    return BestFound(
        problem=problem,
        status=Status.FOUND,
        tour=verified_tour(problem, order),  # The time may be up, and that must not lose the tour.
        reason=_reason(value, bound, optimal),
        value=value,
        bound=bound,
        optimal=optimal,
        stats=stats_of("cpsat", budget) | {"interrupted": was_interrupted},
    )


def _with_costs(problem: Problem, own: OwnModel) -> Problem | None:
    """The question of the cheapest tour, without the user's constraints, if the objective is such."""
    arcs = own.costs_of_arcs()
    if not arcs or max(map(abs, arcs.values())) > MAX_COST:
        return None
    costs = Costs(problem.graph, Moves(*np.array(list(arcs)).T), list(arcs.values()))
    return problem.replace(custom_rules=False, goal=Goal.CHEAPEST, costs=costs)


def _if_it_keeps_the_rules(cheapest: Optimum, problem: Problem, budget: Budget) -> Result | None:
    with contextlib.suppress(Undecided):
        if cheapest.tour is not None and problem.instance.own_model.confirms(
            cheapest.tour.cells, problem.instance, budget
        ):
            return cheapest
    return None


def _in_its_terms(cheapest: Optimum, own: OwnModel) -> Result:
    """An objective with a constant, or one to maximise, is no longer the cost that a document could check."""
    _, constant, sign = own.objective()
    if cheapest.value is None or (constant == 0 and sign == 1):
        return cheapest
    value = _tidy(constant + sign * cheapest.value)
    bound = None if cheapest.bound is None else _tidy(constant + sign * cheapest.bound)
    problem = cheapest.problem.replace(goal=None, costs=None)
    assert cheapest.tour is not None
    return BestFound._extending(
        cheapest,
        problem=problem,
        tour=verified_tour(problem, cheapest.tour.cells),
        reason=_reason(value, bound, cheapest.optimal),
        value=value,
        bound=bound,
        optimal=cheapest.optimal,
    )


def _settings(budget: Budget) -> dict[str, Any]:
    # Several workers are better at an objective, but which of its best tours they return is chance, even if
    # they take turns. So they are the default only where a clock may decide the answer anyway.
    workers = PORTFOLIO if math.isfinite(budget.remaining) else 1
    return {"num_workers": budget.workers or workers}


def _reason(value: float, bound: float | None, optimal: bool) -> str:
    if optimal:
        return f"Its objective is {value:,}, which the solver finds to be optimal."
    known = "no bound is known" if bound is None else f"the solver's bound is {bound:,}"
    return f"Its objective is {value:,}. A better one may exist: {known}."
