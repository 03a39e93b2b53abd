"""The best tour so far and the bound on any, as several methods work on them."""

from __future__ import annotations

import math
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ktsat.core.board import Array
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.runtime.budget import Budget
from ktsat.verifier.gate import verified_tour

if TYPE_CHECKING:
    from ktsat.solver.cpsat.model import TourModel

MINIMISE, MAXIMISE = 1, -1


class Contest:
    """It always minimises a *cost*, which is the goal's own value times `sign`."""

    def __init__(
        self, problem: Problem, budget: Budget, sign: int, value_of: Callable[[Array], float], bound: int
    ) -> None:
        self.problem, self.budget, self.sign, self.value_of = problem, budget, sign, value_of
        self.least_cost: float = sign * bound  # No tour costs less.
        self.cost: float = math.inf
        self.tour: Tour | None = None
        self.unit = 1  # So many of its costs are one of the user's.
        self._lock = threading.Lock()  # CP-SAT offers tours from its own threads.

    @property
    def settled(self) -> bool:
        """Whether the tour in hand is the best, or it is known that there is none."""
        return self.cost <= self.least_cost

    @property
    def value(self) -> int:
        """The goal's value of the tour in hand."""
        return int(self.sign * self.cost)

    @property
    def bound(self) -> int:
        """No tour has a better value."""
        return int(self.sign * min(self.least_cost, self.cost))

    def raise_bound(self, least_cost: float) -> None:
        self.least_cost = max(self.least_cost, least_cost)

    def offer(self, order: Array | None) -> None:
        """The value is counted afresh, and the tour verified, whatever its source says."""
        if order is None:
            return
        cost = self.sign * self.value_of(order)
        if cost >= self.cost:
            return
        numbered = self.problem.instance.renumbered(order)
        tour = verified_tour(self.problem, order if numbered is None else numbered)
        with self._lock:
            if cost < self.cost:
                self.tour, self.cost = tour, cost

    def report(self, cost_in_sight: float = math.inf) -> None:
        best = min(self.cost, cost_in_sight)
        news = f"best {self._shown(best)}" if best < math.inf else "nothing yet"
        if self.least_cost < math.inf:
            news += f", bound {self._shown(min(best, self.least_cost))}"
        self.budget.show(news)

    def _shown(self, cost: float) -> str:
        return f"{self.sign * cost / self.unit:,.12g}"

    def ask_cp_sat(
        self, model: TourModel, objective: Any, budget: Budget, parameters: dict[str, Any]
    ) -> None:
        """Look for something strictly better, and raise the bound. The model can be asked again."""
        from ortools.sat.python.cp_model import CpSolverSolutionCallback

        from ktsat.solver.cpsat.runner import Ending, run

        contest, to_beat = self, self.cost

        class Recorder(CpSolverSolutionCallback):
            def on_solution_callback(self) -> None:
                contest.offer(model.order_in(self))
                contest.report()

        def note_bound(bound: float) -> None:
            # The model has only the tours that beat ours, so its bound says nothing past that.
            self.raise_bound(min(to_beat, math.ceil(bound - 1e-6)))
            self.report()

        cost = self.sign * objective
        if to_beat < math.inf:
            model.cp_model.add(cost < int(to_beat))
        model.cp_model.add(cost >= int(self.least_cost))
        model.cp_model.minimize(cost)
        self.report()
        ending, _ = run(model.cp_model, budget, parameters, Recorder(), note_bound)
        if ending in (Ending.OPTIMAL, Ending.INFEASIBLE):
            self.least_cost = self.cost
