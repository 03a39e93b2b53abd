"""Runs the join of two half sweeps in slices and threads. pairings.py teaches the method."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.compiled import SLICE, int64s
from ktsat.tasks.counting.frontier import States
from ktsat.tasks.counting.layers import Layer, Sweeper
from ktsat.tasks.counting.pairings import PAIRING_BITS, Half, Joining, Keys, no_contractions
from ktsat.tasks.counting.plan import Plan
from ktsat.tasks.counting.threads import THREADS_ABOVE, run_all

NEAR, FAR = 0, 1  # The two sides of the cut.

_KEY_SLICE = 2 * SLICE  # States.
_JOIN_SLICE = SLICE
_SLICES_A_ROUND = 32  # For each thread, between two offers to the checkpoint.
_ARRAYS_TO_SORT = 4  # The keys, their order, and the sorted keys and counts.
_SAFE_TOTAL = 2.0**62


class Joined(NamedTuple):
    """How far a join has come."""

    rows: int = 0  # Of the near half, in sorted order.
    circuits: int = 0


class _Patterns(NamedTuple):
    """A summary of one half."""

    patterns: Array  # Each once, in rising order.
    totals: Array  # The sum of the counts of each, roughly.
    longest: int  # The most states that one has.


class Join:
    """Making one sorts both halves. Their counts must have one limb."""

    def __init__(self, sweeper: Sweeper, plans: list[Plan], layers: list[Layer], parity: int) -> None:
        self._sweeper = sweeper
        self._budget = sweeper.budget
        self._states = len(layers[NEAR].rows)
        self._shared = len(plans[NEAR].shared)
        self._budget.report("sorting the two halves")
        sorting = [partial(self._sorted, side, plans[side], layers[side], parity) for side in (NEAR, FAR)]
        self._near, self._far = run_all(sorting, self._budget, self._states)
        summing = [partial(_patterns_of, half) for half in (self._near, self._far)]
        near, far = run_all(summing, self._budget, self._states)
        self.may_overflow = _most_circuits(near, far) > _SAFE_TOTAL
        parts = self._near, self._far, self._shared, far.longest, no_contractions(self._shared)
        self._joinings = [Joining(*parts) for _ in range(self._threads())]

    def _sorted(self, side: int, plan: Plan, layer: Layer, parity: int) -> Half:
        slots = [plan.shared[node] for node in sorted(plan.shared)]
        reading = Keys(slots, layer.rows.shape[1], side == FAR, parity)
        keys = np.empty(len(layer.rows), dtype=np.int64)
        self._sweeper.hold(side, layer.rows.nbytes + _ARRAYS_TO_SORT * keys.nbytes)
        for first in range(0, len(keys), _KEY_SLICE):
            self._budget.check()
            some = slice(first, first + _KEY_SLICE)
            reading.make(States(layer.rows[some]), int64s(keys[some]))
        order = np.argsort(keys)
        return Half(keys[order], layer.rows[order, -1])

    def _threads(self) -> int:
        if self._states <= THREADS_ABOVE:
            return 1
        from loky import cpu_count

        return self._budget.workers or int(cpu_count())

    def is_finished(self, joined: Joined) -> bool:
        return joined.rows >= self._states

    def go_on(self, joined: Joined) -> Joined:
        """One round, in which the threads take the next slices in turn."""
        self._budget.report("joining the two halves", joined.rows, self._states)
        threads = len(self._joinings)
        last = min(joined.rows + _SLICES_A_ROUND * threads * _JOIN_SLICE, self._states)
        firsts = range(joined.rows, last, _JOIN_SLICE)
        tasks = [partial(self._join_slices, thread, firsts[thread::threads]) for thread in range(threads)]
        return Joined(last, joined.circuits + sum(run_all(tasks, self._budget, self._states)))

    def _join_slices(self, thread: int, firsts: range) -> int:
        total = 0
        for first in firsts:
            self._budget.check()
            last = min(first + _JOIN_SLICE, self._states)
            lowest, highest = self._near.keys[[first, last - 1]] >> PAIRING_BITS
            far_rows = np.searchsorted(
                self._far.keys, [lowest << PAIRING_BITS, (highest + 1) << PAIRING_BITS]
            )
            total += self._joinings[thread].circuits(first, last, *far_rows.tolist())
        return total


def _patterns_of(half: Half) -> _Patterns:
    starts = np.flatnonzero(np.diff(half.keys >> PAIRING_BITS, prepend=-1))
    totals = np.add.reduceat(half.counts, starts, dtype=float)
    lengths = np.diff(starts, append=len(half.keys))
    return _Patterns(half.keys[starts] >> PAIRING_BITS, totals, int(lengths.max()))


def _most_circuits(near: _Patterns, far: _Patterns) -> float:
    """How many there would be if all states with equal patterns fitted."""
    partners = np.searchsorted(far.patterns, near.patterns).clip(max=len(far.patterns) - 1)
    matched = far.patterns[partners] == near.patterns
    return float((near.totals * far.totals[partners])[matched].sum())
