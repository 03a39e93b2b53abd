"""Running CP-SAT so that it can be stopped."""

from __future__ import annotations

import math
import threading
import time
from collections.abc import Callable
from typing import Any

from ortools.sat.python import cp_model as cp

from ktsat.core.budget import Budget
from ktsat.core.errors import InputError

# Presolve, probing and the LP cost far more than they save on a bare circuit.
LEAN: dict[str, Any] = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}
_GRACE = 0.4  # Seconds. CP-SAT does not listen while it loads a large model, and is then left to end alone.


def run(
    model: cp.CpModel,
    budget: Budget,
    parameters: dict[str, Any],
    callback: cp.CpSolverSolutionCallback | None = None,
    on_bound: Callable[[float], None] | None = None,
) -> tuple[str, cp.CpSolver]:
    """Return "optimal", "feasible", "infeasible" or "unknown", and the solver."""
    budget.check()
    solver = cp.CpSolver()
    settings: dict[str, Any] = {
        "num_workers": budget.workers or 1,  # Only one worker gives the same answer each time.
        "random_seed": budget.seed % 2**31,
        "catch_sigint_signal": False,  # Its handler would make the next Ctrl-C kill the process.
    }
    if (
        budget.seed and not model.has_objective()
    ):  # Or a search that meets no conflict would give one answer for every seed.
        settings["preferred_variable_order"] = type(solver.parameters).VariableOrder.IN_RANDOM_ORDER
    if math.isfinite(budget.remaining):
        settings["max_time_in_seconds"] = budget.remaining
    for name, value in (settings | parameters).items():
        setattr(solver.parameters, name, value)
    if on_bound:
        solver.best_bound_callback = on_bound
    outcome: list[Any] = []
    finished = threading.Event()

    def solve() -> None:
        try:
            outcome.append(solver.solve(model, callback))
        except BaseException as error:
            outcome.append(error)
        finished.set()

    try:
        threading.Thread(target=solve, daemon=True).start()
        while budget.remaining and not finished.wait(0.05):
            pass
    finally:
        # A stop that comes before the search has begun is lost, so it is repeated.
        give_up = time.monotonic() + _GRACE
        while not finished.is_set() and time.monotonic() < give_up:
            solver.stop_search()
            finished.wait(0.01)
        if not finished.is_set():
            threading.Thread(target=_stop_eventually, args=(solver, finished), daemon=True).start()
    if not outcome:
        return "unknown", solver
    if isinstance(outcome[0], BaseException):
        raise outcome[0]
    if outcome[0] == cp.MODEL_INVALID:
        raise InputError(f"CP-SAT rejects the model: {model.validate() or solver.solution_info()}")
    return solver.status_name(outcome[0]).lower(), solver


def _stop_eventually(solver: cp.CpSolver, finished: threading.Event) -> None:
    while not finished.wait(0.1):
        solver.stop_search()
