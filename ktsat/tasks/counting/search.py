"""Runs either backtracking search in slices."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.legacy import cells_along, renumbered
from ktsat.core.problem import Problem
from ktsat.solving.jit import Runner
from ktsat.tasks.counting.branching import EXHAUSTED, FOUND, USED, branch, branching_of
from ktsat.tasks.counting.checkpoint import Checkpoint
from ktsat.tasks.counting.circuits import Circuits, circuits_of
from ktsat.tasks.counting.stepping import step_on, stepping_of

_COMPILE_AFTER = 40  # Slices.


class Search:
    def __init__(self, subject: Problem | Circuits, budget: Budget) -> None:
        """A problem must have clues. Anything else is searched as circuits."""
        self.budget, self.run = budget, Runner(budget, compiled=False)
        self.kernel: Any = step_on if isinstance(subject, Problem) else branch
        self.state: Any
        self.state, self.first = (
            stepping_of(subject) if isinstance(subject, Problem) else (branching_of(subject), 0)
        )
        self.found, self._slices = 0, 0

    def slice(self, pause_at_each: bool) -> int:
        self._slices += 1
        self.run.compiled = self._slices > _COMPILE_AFTER * (10 if pause_at_each else 1)
        work = 1 + (20_000_000 if self.run.compiled else 20_000) // (len(self.state.starts) + 50)
        outcome, found = self.run(self.kernel, self.state, work, pause_at_each)
        self.found += found
        self._slices += 9 * (pause_at_each and not found)
        return int(outcome)

    def count(self, checkpoint: Checkpoint, slices: float = np.inf) -> int | None:
        """None if so many slices were not enough."""
        saved, arrays = checkpoint.resume()
        if saved:
            self.state, self.found = (
                type(self.state)(**{name: each.copy() for name, each in arrays.items()}),
                saved["found"],
            )
        while self.slice(False) != EXHAUSTED:
            if self._slices > slices:
                return None
            if checkpoint.path and slices == np.inf:
                copies = {name: each.copy() for name, each in self.state._asdict().items()}
                checkpoint.offer({"method": "search", "found": self.found}, copies)
            self.budget.report(f"searching, {self.found:,} found")
        return self.found


def every_tour(problem: Problem, budget: Budget) -> Iterator[Array | None]:
    """The cells of each tour once, and None after each slice of work that found none."""
    cells = np.flatnonzero(problem.board.cells)
    if len(cells) == 1:
        yield from [cells] * (not problem.closed)
        return
    search = Search(problem if problem.clues else circuits_of(problem), budget)
    while (outcome := search.slice(True)) != EXHAUSTED:
        budget.check()
        if outcome != FOUND:
            yield None
        elif problem.clues:
            yield cells[np.roll(search.state.path, search.first)[: len(cells)]]
        else:
            yield tour_of_edges(
                problem, cells, search.state.ends.reshape(-1, 2)[search.state.status == USED].tolist()
            )


def tour_of_edges(problem: Problem, cells: Array, edges: list[Any]) -> Array:
    order = cells_along(cells, edges)
    tour = renumbered(problem, order)
    return order if tour is None else tour.cells
