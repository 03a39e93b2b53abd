"""Running CP-SAT so that it can be stopped."""

from __future__ import annotations

import math
from collections.abc import Callable
from enum import StrEnum
from typing import Any

from ortools.sat.python import cp_model as cp

from ktsat.core.words import quoted
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.runtime.threads import Task
from ktsat.solver.engine import LINEAR_UP_TO

# Presolve, probing and the LP cost far more than they save on a bare circuit.
LEAN: dict[str, Any] = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}
PORTFOLIO = 8  # It needs so many workers to run all its methods on an objective, however few cores there are.


class Ending(StrEnum):
    OPTIMAL = "optimal"  # Without an objective, any solution is.
    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    UNKNOWN = "unknown"

    @property
    def has_solution(self) -> bool:
        return self in (Ending.OPTIMAL, Ending.FEASIBLE)


def circuit_settings(size: int, turn: int) -> dict[str, Any]:
    """For one turn at a bare circuit of so many nodes. Each has three times the conflicts of the last."""
    # No level wins everywhere: 0 finds tours fastest, and 2 refutes by counting.
    level = 2 if turn % 3 == 2 and size <= LINEAR_UP_TO else 0
    return LEAN | {
        "linearization_level": level,
        "max_number_of_conflicts": (200 + 2 * size) * 3 ** min(turn, 25),
    }


def run(
    model: cp.CpModel,
    budget: Budget,
    parameters: dict[str, Any],
    callback: cp.CpSolverSolutionCallback | None = None,
    on_bound: Callable[[float], None] | None = None,
) -> tuple[Ending, cp.CpSolver]:
    """Solve in a thread, while this one listens for Ctrl-C and watches the budget."""
    budget.check()
    solver = cp.CpSolver()
    configure(solver, _defaults(model, solver, budget) | parameters)
    if on_bound:
        solver.best_bound_callback = on_bound
    search = Task(lambda: solver.solve(model, callback), solver.stop_search)
    search.run(budget)
    status = search.result() if search.finished.is_set() else cp.UNKNOWN
    if status == cp.MODEL_INVALID:
        raise InputError(f"CP-SAT rejects the model: {model.validate() or solver.solution_info()}")
    return Ending(status.name.lower()), solver


def configure(solver: cp.CpSolver, parameters: dict[str, Any]) -> None:
    """They may be a user's. One that is a choice may be given by its name. Raises `InputError`."""
    for name, value in parameters.items():
        if not isinstance(name, str) or not hasattr(solver.parameters, name):
            raise InputError(f"CP-SAT has no parameter {quoted(name)}: see its sat_parameters.proto")
        present = getattr(solver.parameters, name)
        try:
            if isinstance(value, list | tuple):
                present.extend(value)
            else:
                is_a_choice = isinstance(value, str) and not isinstance(present, str)
                setattr(solver.parameters, name, getattr(type(present), value) if is_a_choice else value)
        except (AttributeError, TypeError, ValueError):
            raise InputError(f"CP-SAT's parameter {name} cannot be {quoted(value)}") from None
    if solver.parameters.log_search_progress and solver.parameters.log_to_stdout:
        # A notebook shows only Python's output.
        solver.parameters.log_to_stdout, solver.log_callback = False, print


def _defaults(model: cp.CpModel, solver: cp.CpSolver, budget: Budget) -> dict[str, Any]:
    settings: dict[str, Any] = {
        "num_workers": budget.workers or 1,  # Only one worker gives the same answer each time.
        "random_seed": budget.seed % 2**31,
        "catch_sigint_signal": False,  # Its handler would make the next Ctrl-C kill the process.
    }
    if budget.seed and not model.has_objective():
        # Or a search that meets no conflict would give one answer for every seed.
        settings["preferred_variable_order"] = type(solver.parameters).VariableOrder.IN_RANDOM_ORDER
    if math.isfinite(budget.remaining):
        settings["max_time_in_seconds"] = budget.remaining
    return settings
