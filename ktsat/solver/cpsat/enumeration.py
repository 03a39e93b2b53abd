"""Every tour of a model, by CP-SAT. It suits rules that leave few of the board's tours.

CP-SAT lists solutions, and one tour may have many: in each direction, in each numbering, and for each value of a
user's own variables. So it lists them in batches, and the tours of each batch are ruled out before the next.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ortools.sat.python.cp_model import CpSolverSolutionCallback

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.model import TourModel
from ktsat.solver.cpsat.own_model import model_of
from ktsat.solver.cpsat.runner import LEAN, Ending, run

_SETTINGS = LEAN | {"enumerate_all_solutions": True, "num_workers": 1, "linearization_level": 1}
_FIRST_WORK = 0.05  # CP-SAT's deterministic seconds for a batch. They double while it finds nothing.
_MOST_REPEATS = 300  # In a row.


class _Batch(CpSolverSolutionCallback):
    def __init__(self, model: TourModel, key: Callable[[Array], bytes], size: int) -> None:
        super().__init__()
        self.model, self.key, self.size = model, key, size
        self.orders: dict[bytes, Array] = {}
        self.repeats = 0

    def on_solution_callback(self) -> None:
        order, known = self.model.order_in(self), len(self.orders)
        self.orders.setdefault(self.key(order), order)
        self.repeats = 0 if len(self.orders) > known else self.repeats + 1
        if len(self.orders) >= self.size or self.repeats >= _MOST_REPEATS:
            self.stop_search()


def enumerated(
    instance: Instance, budget: Budget, key: Callable[[Array], bytes], directed: bool
) -> Iterator[Array | None]:
    """One order for each key, and None after each batch that was empty."""
    model, work, found = model_of(instance, budget), _FIRST_WORK, 0
    while True:
        budget.report(f"listing with CP-SAT, {found:,} found")
        batch = _Batch(model, key, size=max(2, 2 * found))
        settings = _SETTINGS | {"max_deterministic_time": work * (1 + found / 100)}
        ending, _ = run(model.cp_model, budget, settings, batch)
        budget.check()
        yield from batch.orders.values()
        if ending in (Ending.OPTIMAL, Ending.INFEASIBLE):
            return
        for order in batch.orders.values():
            model.forbid(order, directed)
        found += len(batch.orders)
        if not batch.orders:
            work *= 2
            yield None
