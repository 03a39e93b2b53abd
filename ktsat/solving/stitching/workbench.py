"""The arrays that stitching works on, and how kernels are run on them: in slices, and compiled where that pays."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.solving.jit import Forecast, Runner, plain_share, random_state, runner_by_loop
from ktsat.solving.stitching import bulk
from ktsat.solving.stitching.alternating import Search, new_search
from ktsat.solving.stitching.cover import cover_greedily
from ktsat.solving.stitching.kernel_graph import HUB, NONE, slot_of
from ktsat.solving.stitching.laying_out import kernel_graph, slot_count
from ktsat.solving.stitching.links import link
from ktsat.solving.thresholds import COMPILE_FROM, SECONDS_TO_LOAD

Kernel = Callable[..., Any]

CURE = "Try a smaller board, or a machine with more memory."

_BYTES_PER_SLOT = 18
_COMPILE_FROM_SLOTS = 100 * COMPILE_FROM  # A few squares in a wide frame still have every slot scanned.
_COMPILED_SLICE, PLAIN_SLICE = 1 << 21, 1 << 14  # Steps between two looks at the budget.
_PACE_OF_A_STEP = 4e-6  # Seconds, of a search in plain Python.
# Seconds for each square, uncompiled: where the rows of the greedy cover repeat, on a full board, and otherwise.
_PACE_REPEATING, PACE_FULL, _PACE = 0.5e-6, 1e-6, 10e-6
_PACE_OF_HOLES = 0.5e-6
PACE_OF_NUMPY = 0.1e-6  # Seconds for each slot, of one pass of bulk.py.


class Workbench:
    """The links on a graph, from none to two at every node. The used moves must not clash (proving/asked.py)."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.slots = slot_count(instance.graph)
        need_memory(_BYTES_PER_SLOT * self.slots, "Touring this board", CURE)
        self.instance = instance
        self.budget = budget
        self.size = instance.size
        self.graph = kernel_graph(instance)
        self.run = Runner(budget, compiled=False)
        self.slice = (
            PLAIN_SLICE  # It bears on the tour, so it must not hang on whether the loops are compiled.
        )
        self.in_bulk = False  # Whether NumPy may stand in for kernels that are not compiled.
        if self.size >= COMPILE_FROM or self.slots > _COMPILE_FROM_SLOTS:
            self._begin_large_job()
        self.links = np.zeros(2 * self.slots, dtype=np.int32)
        self.flags = np.zeros(self.slots, dtype=np.uint8)
        self.random = random_state(budget.seed)
        self.has_hub = not instance.closed or instance.end is not None
        self.free_ends = 2 - len(instance.binding_ends) if self.has_hub else 0
        for end in instance.binding_ends:
            link(self.links, HUB, slot_of(self.graph, end))
        used = instance.inner_used_moves()
        for a, b in slot_of(self.graph, np.column_stack(used)).tolist():
            link(self.links, a, b)
        self.trouble = np.empty(0, dtype=np.int64)  # The nodes at which the last step failed.

    def _begin_large_job(self) -> None:
        self.slice = _COMPILED_SLICE
        self.in_bulk = True
        pace = _PACE
        if bulk.suits(self.graph) and self._is_full:
            pace = _PACE_REPEATING if self.budget.seed == 0 else PACE_FULL
        seconds = pace * self.size + _PACE_OF_HOLES * (self.slots - self.size)
        self.run = runner_by_loop(cover_greedily, seconds, self.budget)

    @property
    def _is_full(self) -> bool:
        return self.size == self.graph.rows * self.graph.cols

    @property
    def is_large_job(self) -> bool:
        return self.slice == _COMPILED_SLICE

    def expect(self, kernel: Kernel, steps: int) -> None:
        """The kernel may take so many steps before it can be timed. Compile it if they would take longer."""
        if self.is_large_job:
            self.run.foresee(kernel, _PACE_OF_A_STEP * steps)

    def leaves_to_numpy(self, kernel: Kernel, pace: float = PACE_OF_NUMPY) -> bool:
        """Whether bulk.py is to make the kernel's pass. If so, that counts towards compiling the kernel."""
        if not self.in_bulk:
            return False
        self.run.foresee(kernel, pace * self.slots)
        if self.run.compiles(kernel):
            return False
        self.run.charge(kernel, pace * self.slots)
        return True

    @property
    def pause_after(self) -> int:
        """The steps between two looks at the budget, for work that comes out the same however it is sliced."""
        return self.slice if self.run.compiled else PLAIN_SLICE

    def steps_a_call(self, kernel: Kernel) -> int:
        """Likewise, for one kernel, which may be compiled while others are not."""
        return self.slice if self.run.compiles(kernel) else PLAIN_SLICE

    def begin_in_python(self) -> None:
        """For a job whose size does not tell how long it will take: load numba only once that would have paid."""
        patience = max(SECONDS_TO_LOAD, plain_share(self.budget))
        self.run = Runner(self.budget, compiled=False, patience=patience)
        self.slice = PLAIN_SLICE

    def wanted(self, gaps: Array) -> int:
        """How many more links the cover needs."""
        return (int(self.lacking(gaps).sum()) - self.free_ends) // 2

    def lacking(self, slots: Array) -> Array:
        """How many links each lacks."""
        both = self.links.reshape(-1, 2).take(slots, axis=0)  # Many times as fast as indexing by rows.
        lacking = np.where(both[:, 1] == NONE, 1, 0)
        lacking[both[:, 0] == NONE] = 2
        return lacking

    def new_search(self, limit: int) -> Search:
        return new_search(self.flags, self.random, limit, self.instance.graph.most_moves)

    def slices(self, stage: str, total: int) -> Iterator[tuple[int, int]]:
        """The bounds of each slice of `range(total)`, with a look at the budget before it."""
        length = self.pause_after
        for first in range(0, total, length):
            self.budget.report(stage, first, total)
            yield first, min(first + length, total)

    def sweep(
        self, kernel: Kernel, stage: str, total: int, budget: Budget | None = None
    ) -> Iterator[tuple[int, int]]:
        """The slices of one kernel's pass. It is compiled on the way, if what is left pays for that."""
        budget = budget or self.budget
        forecast = Forecast(self.run, kernel, total)
        first = 0
        while first < total:
            budget.report(stage, first, total)
            forecast.reach(first)
            last = min(first + self.steps_a_call(kernel), total)
            yield first, last
            first = last
