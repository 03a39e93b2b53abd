"""`solve` on a model with the user's own objective: the best tour that CP-SAT reaches, and its bound."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any

from ortools.sat.python.cp_model import CpSolverSolutionCallback

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice, Evidence, Status
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import OUT_OF_TIME, Undecided, why_undecided
from ktsat.solver.answers import decide, denial_of
from ktsat.solver.cpsat.model import TourModel
from ktsat.solver.cpsat.runner import PORTFOLIO, Ending, run
from ktsat.verifier.gate import checked_proof, verified_tour


@dataclass(frozen=True, kw_only=True, repr=False)
class BestFound(Result):
    """`value` is the objective's. No tour beats `bound`, and `optimal` says that CP-SAT finds none better."""

    value: float | None = None
    bound: float | None = None
    optimal: bool = False

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "value": self.value, "bound": self.bound, "optimal": self.optimal}


@dataclass(frozen=True)
class _Solution:
    order: Array
    value: float


class _Recorder(CpSolverSolutionCallback):
    """It keeps each tour as it comes, since a solver that is stopped may not answer in time."""

    def __init__(self, model: TourModel, budget: Budget) -> None:
        super().__init__()
        self.model, self.budget = model, budget
        self.best: _Solution | None = None
        self.bound: float | None = None

    def on_solution_callback(self) -> None:
        self.note_bound(self.best_objective_bound)
        self.best = _Solution(self.model.order_in(self), _tidy(self.objective_value))
        self.budget.show(f"best {self.best.value:,}")

    def note_bound(self, bound: float) -> None:
        if math.isfinite(bound):
            self.bound = _tidy(bound)


def _tidy(number: float) -> float:
    """CP-SAT gives every value as a float."""
    return int(number) if number.is_integer() else number


def best_by_model(problem: Problem, model: TourModel, budget: Budget, choice: EngineChoice) -> BestFound:
    # The plain question first, so that it gets its proof if it has no tour.
    kept = problem.instance.plain().rules
    dropped = {rule.keyword: rule.absent for rule in problem.rules if rule not in kept}
    bare = decide(problem.replace(**dropped), budget, choice)
    if bare.proof is not None:
        proof = checked_proof(replace(bare.proof, problem=problem))
        return BestFound._extending(bare, problem=problem, proof=proof)
    recorder = _Recorder(model, budget)
    try:
        ending, _ = run(model.cp_model, budget, _settings(budget), recorder, recorder.note_bound)
        if recorder.best is None and ending is not Ending.INFEASIBLE:
            raise Undecided(OUT_OF_TIME)
    except (Undecided, MemoryError) as stop:
        stats = stats_of("cpsat", budget)
        return BestFound(problem=problem, status=Status.UNKNOWN, reason=why_undecided(stop), stats=stats)
    best, stats = recorder.best, stats_of("cpsat", budget)
    if best is None:
        reason = denial_of("rules", problem.graph)
        return BestFound(
            problem=problem, status=Status.IMPOSSIBLE, evidence=Evidence.SOLVER, reason=reason, stats=stats
        )
    optimal = ending is Ending.OPTIMAL
    bound = best.value if optimal else recorder.bound
    return BestFound(
        problem=problem,
        status=Status.FOUND,
        tour=verified_tour(problem, best.order),  # The time may be up, and that must not lose the tour.
        reason=_reason(best.value, bound, optimal),
        value=best.value,
        bound=bound,
        optimal=optimal,
        stats=stats,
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
