"""CaDiCaL, run in slices of conflicts, between which the time limit and Ctrl-C are seen."""

from __future__ import annotations

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from ktsat.core.budget import Budget

Clause = list[int]

_CONFLICTS_A_SLICE = 1000


class Cadical:
    def __init__(self, clauses: Iterable[Clause], budget: Budget) -> None:
        from pysat.solvers import Cadical195

        self._solver = Cadical195(bootstrap_with=clauses)
        self._budget = budget

    def add(self, clause: Clause) -> None:
        self._solver.add_clause(clause)

    def solve(self, conflicts: int) -> bool | None:
        """Whether the clauses can be met, or None if so many conflicts do not tell."""
        # On the main thread, python-sat answers Ctrl-C by jumping out of the solver, which leaves it broken.
        with ThreadPoolExecutor(1) as thread:
            for _ in range(0, conflicts, _CONFLICTS_A_SLICE):
                self._budget.report("solving with CaDiCaL")
                self._solver.conf_budget(min(conflicts, _CONFLICTS_A_SLICE))
                verdict: bool | None = thread.submit(self._solver.solve_limited).result()
                if verdict is not None:
                    return verdict
        return None

    def true_variables(self) -> set[int]:
        return {literal for literal in self._solver.get_model() if literal > 0}
