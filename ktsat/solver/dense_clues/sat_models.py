"""A trellis in a SAT solver, which runs in slices so that the time limit and Ctrl-C are seen.

Candidate `i` is variable `i + 1`. Each step has exactly one true candidate, and so has each square. A true
candidate has a true one at the end of a link from it, and at the start of a link to it.
"""

from __future__ import annotations

import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.threads import off_the_main_thread
from ktsat.solver.dense_clues.trellis import Trellis

_CONFLICTS_A_SLICE = 2000
_CLAUSES_A_SLICE = 20_000
_PAIRWISE_UP_TO = 6
_SPLIT_OFF = 3  # From a longer group, so many at a time are replaced by one new variable.


class Model(ABC):
    def __init__(self, solver: Any, trellis: Trellis, budget: Budget) -> None:
        self.trellis = trellis
        self._solver = solver
        self._budget = budget
        variables = np.arange(1, len(trellis.steps) + 1)
        for owners in (trellis.steps, trellis.squares):
            for group in grouped(owners, variables):
                budget.check()
                solver.add_clause(group)
                self._at_most_one(group)
        clauses = _link_clauses(trellis)
        while batch := list(itertools.islice(clauses, _CLAUSES_A_SLICE)):
            budget.report("building the step-by-square model")
            solver.append_formula(batch)

    @abstractmethod
    def _at_most_one(self, group: list[int]) -> None: ...

    def solve(self, conflicts: int, assumptions: Sequence[int] = ()) -> bool | None:
        """Whether there is a solution, or None if so many conflicts do not tell."""
        for done in range(0, conflicts, _CONFLICTS_A_SLICE):
            self._budget.report("solving the step-by-square model")
            self._solver.conf_budget(min(conflicts - done, _CONFLICTS_A_SLICE))
            verdict: bool | None = off_the_main_thread(self._solver.solve_limited, assumptions)
            if verdict is not None:
                return verdict
        return None

    def solution(self) -> Array:
        """The square of each step, once `solve` has said True."""
        is_true = np.array(self._solver.get_model()[: len(self.trellis.steps)]) > 0
        return np.asarray(self.trellis.squares[is_true])

    def forbid(self, solution: Array) -> None:
        chosen = np.flatnonzero(solution[self.trellis.steps] == self.trellis.squares)
        if len(chosen) == len(solution):  # Or else it needs a candidate that this trellis lacks.
            self._solver.add_clause((-1 - chosen).tolist())


class ThoroughModel(Model):
    """In CaDiCaL, which is the better in a long search."""

    def __init__(self, trellis: Trellis, budget: Budget) -> None:
        from pysat.solvers import Cadical195

        self._new_variables = itertools.count(len(trellis.steps) + 1)
        super().__init__(Cadical195(), trellis, budget)

    def _at_most_one(self, group: list[int]) -> None:
        negated = [-variable for variable in group]
        while len(negated) > _PAIRWISE_UP_TO:
            any_of_these = next(self._new_variables)
            self._solver.append_formula(itertools.combinations([*negated[:_SPLIT_OFF], any_of_these], 2))
            negated = [*negated[_SPLIT_OFF:], -any_of_these]
        self._solver.append_formula(itertools.combinations(negated, 2))


class QuickModel(Model):
    """In MiniCard, which takes "at most one" as it is, and so is built and restarted several times sooner."""

    def __init__(self, trellis: Trellis, budget: Budget) -> None:
        from pysat.solvers import Minicard

        super().__init__(Minicard(), trellis, budget)

    def _at_most_one(self, group: list[int]) -> None:
        self._solver.add_atmost(group, 1)

    @property
    def conflicts(self) -> int:
        """How many it has met so far."""
        return int(self._solver.accum_stats()["conflicts"])

    def assumptions_to_blame(self) -> list[int]:
        """Some that cannot all hold, once `solve` has said False."""
        return list(self._solver.get_core() or [])


def _link_clauses(trellis: Trellis) -> Iterator[list[int]]:
    """A candidate is false, or one that it is linked to is true: at the next step, and at the one before."""
    for here, there, is_end in (
        (trellis.tails, trellis.heads, trellis.is_last),
        (trellis.heads, trellis.tails, trellis.is_first),
    ):
        owners = np.flatnonzero(~is_end)
        yield from grouped(np.concatenate((owners, here)), np.concatenate((-1 - owners, there + 1)))


def grouped(owners: Array, values: Array) -> Iterator[list[int]]:
    """For each owner that has any, its values."""
    in_order = values[np.argsort(owners, kind="stable")].tolist()
    counts = np.bincount(owners)
    bounds = [0, *np.cumsum(counts[counts > 0]).tolist()]
    return (in_order[start:stop] for start, stop in itertools.pairwise(bounds))
