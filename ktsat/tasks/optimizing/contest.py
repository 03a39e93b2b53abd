"""The best tour so far and the bound on any, as several methods work on them."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.legacy import renumbered
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.verifying.gate import verified_tour

if TYPE_CHECKING:
    from ktsat.solving.cpsat.model import TourModel


class Contest:
    """Every value here is one to minimise: `sign` turns it back into the goal's own."""

    def __init__(
        self, problem: Problem, budget: Budget, sign: int, value_of: Callable[[Array], int], bound: int
    ) -> None:
        self.problem, self.budget, self.sign, self.value_of = problem, budget, sign, value_of
        self.bound: float = sign * bound
        self.value: float = math.inf
        self.tour: Tour | None = None
        self._lock = threading.Lock()

    @property
    def settled(self) -> bool:
        return self.value <= self.bound

    def offer(self, cells: Array | None) -> None:
        """The value is counted afresh, and the tour verified, whatever its source says."""
        if cells is not None and (value := self.sign * self.value_of(cells)) < self.value:
            numbered = renumbered(self.problem, cells)
            tour = verified_tour(self.problem, cells if numbered is None else numbered.cells)
            with self._lock:
                if value < self.value:
                    self.tour, self.value = tour, value

    def report(self, value: float | None = None) -> None:
        best = min(self.value, math.inf if value is None else value)
        shown = f"best {int(self.sign * best):,}" if best < math.inf else "nothing yet"
        self.budget.show(
            f"{shown}, bound {int(self.sign * min(best, self.bound)):,}" if self.bound < math.inf else shown
        )

    def ask_cp_sat(
        self, model: TourModel, objective: Any, budget: Budget, parameters: dict[str, Any]
    ) -> None:
        """Look for something strictly better, and raise the bound. The model can be asked again."""
        from ortools.sat.python.cp_model import CpSolverSolutionCallback

        from ktsat.solving.cpsat.run import run

        contest, beaten = self, self.value

        class Recorder(CpSolverSolutionCallback):
            def on_solution_callback(self) -> None:
                contest.offer(model.order_in(self))
                contest.report()

        def raise_bound(bound: float) -> None:
            self.bound = max(self.bound, min(beaten, math.ceil(bound - 1e-6)))
            self.report()

        if beaten < math.inf:
            model.cp_model.add(self.sign * objective < int(beaten))
        model.cp_model.add(self.sign * objective >= int(self.bound))
        model.cp_model.minimize(self.sign * objective)
        self.report()
        status, _ = run(model.cp_model, budget, parameters, Recorder(), raise_bound)
        if status in ("optimal", "infeasible"):
            self.bound = self.value
