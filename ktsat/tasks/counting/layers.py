"""Runs the steps of a sweep in slices, within a cap on memory."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.solving.jit import Runner
from ktsat.tasks.counting.frontier import LIMB_BITS, SLOTS_A_WORD, Table, expand, fill_buckets
from ktsat.tasks.counting.plan import Step, Sweep

T = TypeVar("T")

_HEADROOM = 24  # Bits. No state has 2**24 predecessors, so one step cannot overflow the top limb.
_COMPILE_AFTER = 20_000  # States.


@dataclass(frozen=True)
class Layer:
    """The states after so many steps: a row each, of `words` words and then the count."""

    done: int
    rows: Array
    words: int

    @classmethod
    def first(cls, sweep: Sweep) -> Layer:
        words = -(-sweep.slots // SLOTS_A_WORD)
        return cls(0, np.array([[0] * words + [1]], dtype=np.int64), words)

    @property
    def limbs(self) -> int:
        return int(self.rows.shape[1]) - self.words

    def count(self, row: int) -> int:
        return sum(
            limb << LIMB_BITS * place for place, limb in enumerate(self.rows[row, self.words :].tolist())
        )


class Sweeper:
    _states = 0  # In this process: many small counts earn the compiled loops as one large count does.

    def __init__(self, budget: Budget, memory: int) -> None:
        self.budget, self.memory = budget, memory
        self.run = Runner(budget, compiled=False)
        self.held: dict[Any, int] = {}  # Bytes, by what holds them.

    def hold(self, holder: Any, size: int) -> None:
        self.held[holder] = size
        if sum(self.held.copy().values()) > self.memory:
            raise Undecided(
                f"The states of the sweep outgrow the {self.memory / 1e9:.3g} GB allowed. "
                "Allow more with --memory, or ask about a narrower board; a start and an end help too."
            )

    def advance(self, layer: Layer, step: Step, holder: Any, traces: list[Array] | None = None) -> Layer:
        source, words = layer.rows, layer.words
        Sweeper._states += len(source) + 20
        self.run.compiled = Sweeper._states > _COMPILE_AFTER
        if len(source) and source[:, -1].max() >> LIMB_BITS - _HEADROOM:
            source = np.pad(source, ((0, 0), (0, 1)))
        width, edges = source.shape[1], len(step.targets)
        choices = 1 + edges * (edges + 1) // 2
        stride = min(len(source), (1 << 20) // choices, max(1000, len(source) // 8)) + 1
        table = Table(np.empty(0, dtype=np.int64), np.empty(0, dtype=np.int32), words, width - words)
        key = np.zeros(words + 16, dtype=np.int64)  # Padded, so that two threads share no cache line.
        trace = np.empty(0 if traces is None else 4 * choices * stride, dtype=np.int32)
        size = 0
        for first in range(0, len(source), stride):
            self.budget.check()
            most = size + stride * choices
            if most * width > len(table.rows) or most > 0.8 * len(table.buckets):
                expected = size * len(source) // first if first else len(source)
                table = self._grown(
                    table, size, max(most, int(1.15 * expected) + stride * choices), holder, source.nbytes
                )
            last = min(first + stride, len(source))
            size, traced = self.run(expand, step, source.ravel(), first, last, table, size, key, trace)
            if traces is not None:
                traces.append(trace[:traced].reshape(-1, 4).copy())
        self.hold(holder, 8 * size * width)
        return Layer(layer.done + 1, table.rows[: size * width].reshape(size, width), words)

    def _grown(self, table: Table, size: int, room: int, holder: Any, beside: int) -> Table:
        width, bits = table.words + table.limbs, int(1.4 * room).bit_length()
        self.hold(holder, beside + 8 * room * width + (4 << bits) + (self.memory if bits > 31 else 0))
        if size:
            table.rows.resize(room * width, refcheck=False)  # The system moves the pages without a copy.
        else:
            table = table._replace(rows=np.empty(room * width, dtype=np.int64))
        if 1 << bits > len(table.buckets):
            table = table._replace(buckets=np.zeros(1 << bits, dtype=np.int32))
            for first in range(0, size, 1 << 20):
                self.budget.check()
                self.run(fill_buckets, table, first, min(first + (1 << 20), size))
        return table

    def in_parallel(self, tasks: Sequence[Callable[[], T]], worthwhile: bool = True) -> list[T]:
        """Run the tasks in threads. This one only waits, so that it hears Ctrl-C and the deadline at once."""
        if not worthwhile:
            return [task() for task in tasks]
        outcomes: dict[int, Any] = {}
        turn, finished = threading.Semaphore(self.budget.workers or len(tasks)), threading.Semaphore(0)

        def work(index: int) -> None:
            try:
                with turn:
                    outcomes[index] = tasks[index]()
            except BaseException as error:
                outcomes[index] = error
            finished.release()

        try:
            for index in range(len(tasks)):
                threading.Thread(target=work, args=(index,), daemon=True).start()
            for _ in tasks:
                while not finished.acquire(timeout=0.05):
                    self.budget.check()
                for outcome in outcomes.copy().values():
                    if isinstance(outcome, BaseException):
                        raise outcome
        except BaseException:
            self.budget.cancelled.set()
            raise
        return [outcomes[index] for index in range(len(tasks))]
