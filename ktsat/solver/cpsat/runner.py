"""Running CP-SAT so that it can be stopped."""

from __future__ import annotations

import atexit
import math
import threading
import time
from collections.abc import Callable
from enum import StrEnum
from typing import Any

from ortools.sat.python import cp_model as cp

from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.solver.engine import LINEAR_UP_TO

# Presolve, probing and the LP cost far more than they save on a bare circuit.
LEAN: dict[str, Any] = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}
PORTFOLIO = 8  # It needs so many workers to run all its methods on an objective, however few cores there are.
_GRACE = 0.4  # Seconds. CP-SAT does not listen while it loads a large model, and is then left to end alone.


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
    for name, value in (_defaults(model, solver, budget) | parameters).items():
        setattr(solver.parameters, name, value)
    if on_bound:
        solver.best_bound_callback = on_bound
    search = _Search(solver, model, callback)
    try:
        search.start()
        while budget.remaining and not search.finished.wait(0.05):
            pass
    finally:
        search.stop()
    return search.ending(), solver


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


class _Search:
    """One call of the solver, as two threads see it."""

    def __init__(
        self, solver: cp.CpSolver, model: cp.CpModel, callback: cp.CpSolverSolutionCallback | None
    ) -> None:
        self.solver, self.model, self.callback = solver, model, callback
        self.finished = threading.Event()
        self.status = cp.UNKNOWN
        self.error: BaseException | None = None

    def start(self) -> None:
        _in_the_background(self, self._solve)

    def _solve(self) -> None:
        try:
            self.status = self.solver.solve(self.model, self.callback)
        except BaseException as error:
            self.error = error
        self.finished.set()

    def stop(self) -> None:
        self._insist(until=time.monotonic() + _GRACE)
        if not self.finished.is_set() and not _exiting.is_set():
            _in_the_background(self, lambda: self._insist(until=math.inf))

    def _insist(self, until: float) -> None:
        """A stop that comes before the search has begun is lost, so it is repeated."""
        while not self.finished.is_set() and time.monotonic() < until:
            self.solver.stop_search()
            self.finished.wait(0.01)

    def ending(self) -> Ending:
        if self.error:
            raise self.error
        if self.status == cp.MODEL_INVALID:
            raise InputError(
                f"CP-SAT rejects the model: {self.model.validate() or self.solver.solution_info()}"
            )
        return Ending(self.status.name.lower())


# A thread that is still inside CP-SAT when Python shuts down aborts the process. So each is noted, and ended first.
_running: dict[threading.Thread, _Search] = {}
_noting = threading.Lock()
_exiting = threading.Event()


def _in_the_background(search: _Search, work: Callable[[], None]) -> None:
    def work_and_sign_off() -> None:
        work()
        with _noting:
            del _running[thread]

    thread = threading.Thread(target=work_and_sign_off, name="ktsat CP-SAT", daemon=True)
    with _noting:
        if _exiting.is_set():
            raise Undecided("The program is ending.")
        _running[thread] = search
        thread.start()


@atexit.register
def _end_every_search() -> None:
    with _noting:
        _exiting.set()
        running = dict(_running)
    for thread, search in running.items():
        while thread.is_alive():
            search.solver.stop_search()
            thread.join(0.01)
