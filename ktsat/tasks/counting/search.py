"""Runs either backtracking search in slices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.solving.jit import runner_by_loop
from ktsat.solving.pacing import pieces
from ktsat.tasks.counting.branching import EXHAUSTED, FOUND, PAUSED, Branching, branch, branching_of
from ktsat.tasks.counting.checkpoint import SEARCH, Checkpoint
from ktsat.tasks.counting.circuits import Circuits
from ktsat.tasks.counting.stepping import Stepping, step_on, stepping_of
from ktsat.tasks.step_maps import StepMap

State = TypeVar("State", Branching, Stepping)

# Effort decides when slices get long. It is counted, not timed, so that a seed always lists the same tours.
_FULL_SLICE = 10
_SLICE_CUT_SHORT = 1  # By a tour that is to be listed.
_LONG_AFTER = 40 * _FULL_SLICE

# A slice is so much work, of which a turn of a kernel's loop takes a unit for each node and some more.
_SHORT_WORK = 20_000
_LONG_WORK = 20_000_000
_WORK_A_TURN = 50
_FINDS_A_REPORT = 200  # Where each find is weighed.

_PLAIN_PACE = 0.2e-6  # Seconds for a unit of work, in plain Python.
# A search that has run through so many whole slices is likely to take so many seconds more.
_LIKELY_LONG_AFTER, _LIKELY_SECONDS = 40, 1.0


class Search(Generic[State]):
    """A kernel, and the state on which it works."""

    def __init__(
        self, kernel: Callable[[State, int, bool], tuple[int, int]], state: State, budget: Budget
    ) -> None:
        self._kernel: Callable[[State, int, bool], tuple[int, int]] = kernel
        self._state: State = state
        self._budget = budget
        self._run = runner_by_loop(kernel, 0, budget)
        self._whole_slices = 0
        self._found = 0
        self._effort = 0

    def count(self, checkpoint: Checkpoint, weigh: Callable[[State], int] | None = None) -> int:
        """How many finds there are, or else the sum of their weights."""
        saved, arrays = checkpoint.resume()
        if saved:
            self._state = self._state._replace(**{name: array.copy() for name, array in arrays.items()})
            self._found = saved["found"]
        while self._go_on(weigh) != EXHAUSTED:
            if checkpoint.path is not None:
                copies = {name: array.copy() for name, array in self._state._asdict().items()}
                checkpoint.offer({"method": SEARCH, "found": self._found}, copies)
            self._report()
        return self._found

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
        turns = 1 + work // work_a_turn
        for first, last in pieces(self._run, self._kernel, turns, _PLAIN_PACE * work_a_turn):
            outcome, found = self._run(self._kernel, self._state, last - first, pause_at_each)
            self._found += found
            if outcome != PAUSED:
                break
        else:
            self._whole_slices += 1
            if self._whole_slices == _LIKELY_LONG_AFTER:
                self._run = runner_by_loop(self._kernel, _LIKELY_SECONDS, self._budget)
        self._effort += _SLICE_CUT_SHORT if outcome == FOUND else _FULL_SLICE
        return outcome

    def _report(self) -> None:
        self._budget.report(f"searching, {self._found:,} found")


def search_by_edges(circuits: Circuits, budget: Budget) -> Search[Branching]:
    return Search(branch, branching_of(circuits), budget)


def search_by_steps(instance: Instance, budget: Budget, step_map: StepMap | None = None) -> Search[Stepping]:
    """The question must have clues. With a map of the steps, it finds only the tours that are symmetric in that way."""
    return Search(step_on, stepping_of(instance, step_map), budget)
