"""Runs one step of a sweep in slices, within a cap on memory."""

from __future__ import annotations

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, notice_if_slow
from ktsat.runtime.errors import Undecided
from ktsat.runtime.memory import stop_before_memory_ends
from ktsat.verbs.count.frontier import (
    LIMB_BITS,
    SLOTS_A_WORD,
    TRACE_RECORD,
    Expansion,
    Step,
    Table,
)
from ktsat.verbs.count.sweep_plan import Plan

_HEADROOM = 24  # Bits. No state has 2**24 predecessors, so one step cannot overflow the top limb.
_SLICE = 8 * SLICE  # Transitions, or rows to enter in buckets, between two looks at the budget.
_WORTH_A_LOOK = 4_000_000  # Bytes. Less is not worth asking the system what it has left.

_FULLEST = 0.8  # The share of its buckets that a table may fill.
_BUCKETS_A_ROW = 1.4  # At least, when they are made anew.
_MARGIN = 1.15  # On the estimate of a table's final size.
_MOST_BUCKETS = 1 << 31  # Each names a row in 32 bits.
_BYTES_A_WORD = 8
_BYTES_A_BUCKET = 4


@dataclass(frozen=True)
class Layer:
    """The states after `done` steps: a row each, of `words` words and then the count."""

    done: int
    rows: Array
    words: int

    @classmethod
    def first(cls, plan: Plan) -> Layer:
        """Before any step there is one state, with every slot unused, and one way to reach it."""
        words = math.ceil(plan.slots / SLOTS_A_WORD)
        return cls(0, np.array([[0] * words + [1]], dtype=np.int64), words)

    @property
    def limbs(self) -> int:
        return int(self.rows.shape[1]) - self.words

    def count(self, row: int) -> int:
        limbs = self.rows[row, self.words :].tolist()
        return sum(limb << (LIMB_BITS * place) for place, limb in enumerate(limbs))


class Sweeper:
    """Takes steps, and keeps account of the memory that they and their callers hold."""

    def __init__(self, budget: Budget, memory: int) -> None:
        self.budget = budget
        self._memory = memory
        self._held: dict[Hashable, int] = {}
        self._taken_since_look = 0

    def hold(self, holder: Hashable, size: int) -> None:
        """Note how many bytes something holds. Raise `Undecided` if all together are too many."""
        growth = max(0, size - self._held.get(holder, 0))
        self._held[holder] = size
        held = self._held.copy()  # Another thread may be adding to it.
        if sum(held.values()) > self._memory:
            raise self._outgrown()
        self._taken_since_look += growth
        if self._taken_since_look > _WORTH_A_LOOK:
            self._taken_since_look = 0
            stop_before_memory_ends(growth)

    def _check(self, table: Table) -> None:
        """A table takes its pages only as it fills, and by then another process may have taken them."""
        self.budget.check()
        if table.rows.nbytes > _WORTH_A_LOOK:
            stop_before_memory_ends()

    def _outgrown(self) -> Undecided:
        return Undecided(
            f"The states of the sweep outgrow the {self._memory / 1e9:.3g} GB allowed. "
            "Allow more with --memory, or ask about a narrower board; a start and an end help too."
        )

    def advance(self, layer: Layer, step: Step, holder: Hashable, traces: list[Array] | None = None) -> Layer:
        """The next layer. If `traces` is given, arrays with a row for each transition are added to it."""
        source = _with_headroom(layer.rows)
        states, width = source.shape
        choices = 1 + math.comb(len(step.targets) + 1, 2)  # None, one or two of the edges.
        stride = _stride(states, choices)
        most_new = stride * choices  # The most rows that one slice can add.
        trace_room = 0 if traces is None else TRACE_RECORD * most_new
        notice_if_slow(states * choices, self.budget)
        table = Table(np.empty(0, np.int64), np.empty(0, np.int32), layer.words, width - layer.words)
        expansion = Expansion(step, source, np.empty(trace_room, dtype=np.int32), table)
        for first in range(0, states, stride):
            self._check(table)
            size = expansion.size
            if not _has_room(table, size + most_new):
                expected = size * states // first if first else states
                room = max(size, int(_MARGIN * expected)) + most_new
                self.hold(holder, source.nbytes + _bytes_for(room, width))
                table = self._grown(table, expansion, room)
            expansion.expand(first, min(first + stride, states))
            if traces is not None:
                traces.append(np.array(expansion.trace[: expansion.traced]).reshape(-1, TRACE_RECORD))
        rows = table.rows[: expansion.size * width].reshape(expansion.size, width)
        self.hold(holder, rows.nbytes)
        return Layer(layer.done + 1, rows, layer.words)

    def _grown(self, table: Table, expansion: Expansion, room: int) -> Table:
        """The table with room for so many rows, to which the expansion writes from now on."""
        size, buckets = expansion.size, _buckets_for(room)
        if buckets > _MOST_BUCKETS:
            raise self._outgrown()
        length = room * (table.words + table.limbs)
        if size > 0:
            table.rows.resize(length, refcheck=False)  # The system moves the pages without a copy.
        else:
            table = table._replace(rows=np.empty(length, dtype=np.int64))
        has_new_buckets = buckets > len(table.buckets)
        if has_new_buckets:
            table = table._replace(buckets=np.zeros(buckets, dtype=np.int32))
        expansion.write_to(table)
        for first in range(0, size if has_new_buckets else 0, _SLICE):
            self._check(table)
            expansion.fill_buckets(first, min(first + _SLICE, size))
        return table


def _with_headroom(rows: Array) -> Array:
    """The rows, with one more limb if the next step might overflow the top one."""
    if len(rows) > 0 and rows[:, -1].max() >= 1 << (LIMB_BITS - _HEADROOM):
        return np.pad(rows, ((0, 0), (0, 1)))
    return rows


def _stride(states: int, choices: int) -> int:
    """Rows a slice. A large layer takes eight slices at least, so that the first can foretell the table's size."""
    an_eighth = max(1000, states // 8)
    return min(states, _SLICE // choices, an_eighth) + 1


def _has_room(table: Table, rows: int) -> bool:
    return rows * (table.words + table.limbs) <= len(table.rows) and rows <= _FULLEST * len(table.buckets)


def _buckets_for(rows: int) -> int:
    return 1 << int(_BUCKETS_A_ROW * rows).bit_length()


def _bytes_for(rows: int, width: int) -> int:
    return _BYTES_A_WORD * rows * width + _BYTES_A_BUCKET * _buckets_for(rows)
