"""Runs either backtracking search in slices."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.solving.jit import Runner
from ktsat.tasks.counting.branching import EXHAUSTED, FOUND, Branching, branch, branching_of
from ktsat.tasks.counting.checkpoint import SEARCH, Checkpoint
from ktsat.tasks.counting.circuits import Circuits
from ktsat.tasks.counting.stepping import Stepping, step_on, stepping_of
from ktsat.tasks.step_maps import StepMap

State = TypeVar("State", Branching, Stepping)

# Effort decides when to compile. It is counted, not timed, so that a seed always lists the same tours.
_FULL_SLICE = 10
_SLICE_CUT_SHORT = 1  # By a tour that is to be listed.
_COMPILE_AFTER = 40 * _FULL_SLICE

# A slice is so much work, of which a turn of a kernel's loop takes a unit for each node and some more.
_PLAIN_WORK = 20_000
_COMPILED_WORK = 20_000_000
_WORK_A_TURN = 50
_FINDS_A_REPORT = 200  # Where each find is weighed.


class Search(Generic[State]):
    """A kernel, and the state on which it works."""

    def __init__(
        self, kernel: Callable[[State, int, bool], tuple[int, int]], state: State, budget: Budget
    ) -> None:
        self._kernel: Callable[[State, int, bool], tuple[int, int]] = kernel
        self._state: State = state
        self._budget = budget
        self._run = Runner(budget, compiled=False)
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
        self._run.compiled = self._effort >= _COMPILE_AFTER
        work = _COMPILED_WORK if self._run.compiled else _PLAIN_WORK
        turns = 1 + work // (len(self._state.starts) + _WORK_A_TURN)
        outcome, found = self._run(self._kernel, self._state, turns, pause_at_each)
        self._found += found
        self._effort += _SLICE_CUT_SHORT if outcome == FOUND else _FULL_SLICE
        return outcome

    def _report(self) -> None:
        self._budget.report(f"searching, {self._found:,} found")


def search_by_edges(circuits: Circuits, budget: Budget) -> Search[Branching]:
    return Search(branch, branching_of(circuits), budget)


def search_by_steps(instance: Instance, budget: Budget, step_map: StepMap | None = None) -> Search[Stepping]:
    """The question must have clues. With a map of the steps, it finds only the tours that are symmetric in that way."""
    return Search(step_on, stepping_of(instance, step_map), budget)
