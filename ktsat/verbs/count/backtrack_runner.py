"""Runs either backtracking search in slices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import int64s, notice_if_slow
from ktsat.solver.symmetry.step_maps import StepMap
from ktsat.verbs.count.checkpoint import SEARCH, Checkpoint
from ktsat.verbs.count.circuits import Circuits
from ktsat.verbs.count.edge_backtracker import EXHAUSTED, FOUND, PAUSED, Branching
from ktsat.verbs.count.forecast import out_of_time_says, search_forecast
from ktsat.verbs.count.step_backtracker import Stepping

State = TypeVar("State", Branching, Stepping)

# Effort decides when slices get long. It is counted, not timed, so that a seed always lists the same tours.
_FULL_SLICE = 10
_SLICE_CUT_SHORT = 1  # By a tour that is to be listed.
_LONG_AFTER = 40 * _FULL_SLICE

# A slice is so much work, of which a turn of a search's loop takes a unit for each node and some more.
_SHORT_WORK = 20_000
_LONG_WORK = 20_000_000
_WORK_A_TURN = 50
_FINDS_A_REPORT = 200  # Where each find is weighed.
_WORK_A_CALL = 1_000_000  # Between two looks at the budget.

# The arrays of each search that a checkpoint holds.
_SAVED = {
    Branching: "ends starts incident odd status spare lacking mates trail choices registers",
    Stepping: "starts neighbours given reserved deadlines tables distances partners images sources "
    "earliest exits visited path cursors depth",
}


class Search(Generic[State]):
    """A search, and what it has found so far."""

    def __init__(self, state: State, budget: Budget) -> None:
        self._state: State = state
        self._budget = budget
        self._found = 0
        self._effort = 0

    def count(self, checkpoint: Checkpoint, weigh: Callable[[State], int] | None = None) -> int:
        """How many finds there are, or else the sum of their weights."""
        saved, arrays = checkpoint.resume()
        if saved:
            for name, array in arrays.items():
                setattr(self._state, name, int64s(array.copy()))
            self._found = saved["found"]
        with out_of_time_says(lambda: search_forecast(self._found)):
            while self._go_on(weigh) != EXHAUSTED:
                if checkpoint.path is not None:
                    checkpoint.offer({"method": SEARCH, "found": self._found}, self._copies())
                self._report()
        return self._found

    def _copies(self) -> dict[str, Array]:
        return {name: np.array(getattr(self._state, name)) for name in _SAVED[type(self._state)].split()}

    def _go_on(self, weigh: Callable[[State], int] | None) -> int:
        if weigh is None:
            return self._slice(pause_at_each=False)
        for _ in range(_FINDS_A_REPORT):
            outcome = self._slice(pause_at_each=True)
            if outcome != FOUND:
                break
            self._found += weigh(self._state) - 1  # The slice has counted it as one.
            self._budget.check()
        return outcome

    def count_within(self, slices: int, weigh: Callable[[State], int] | None = None) -> int | None:
        """None if so many slices are not enough."""
        for _ in range(slices):
            if self._go_on(weigh) == EXHAUSTED:
                return self._found
            self._report()
        return None

    def each(self, read: Callable[[State], list[Array]]) -> Iterator[list[Array]]:
        """What `read` makes of the state at each find, and nothing after each slice without one."""
        while (outcome := self._slice(pause_at_each=True)) != EXHAUSTED:
            self._budget.check()
            yield read(self._state) if outcome == FOUND else []

    def _slice(self, pause_at_each: bool) -> int:
        work = _LONG_WORK if self._effort >= _LONG_AFTER else _SHORT_WORK
        work_a_turn = len(self._state.starts) + _WORK_A_TURN
        turns, turns_a_call = 1 + work // work_a_turn, 1 + _WORK_A_CALL // work_a_turn
        notice_if_slow(work, self._budget)
        for done in range(0, turns, turns_a_call):
            outcome, found = self._state.go_on(min(turns_a_call, turns - done), pause_at_each)
            self._found += found
            if outcome != PAUSED or not self._budget.remaining:
                break
        self._effort += _SLICE_CUT_SHORT if outcome == FOUND else _FULL_SLICE
        return outcome

    def _report(self) -> None:
        self._budget.report(f"searching, {self._found:,} found")


def search_by_edges(circuits: Circuits, budget: Budget) -> Search[Branching]:
    return Search(Branching(circuits), budget)


def search_by_steps(instance: Instance, budget: Budget, step_map: StepMap | None = None) -> Search[Stepping]:
    """The question must have clues. With a map of the steps, it finds only the tours that are symmetric in that way."""
    return Search(Stepping(instance, step_map), budget)
