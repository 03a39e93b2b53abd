"""A whole sweep, from both ends where they can meet. frontier.py teaches the method.

On a board that is not much longer than it is wide, the states are still growing in number at the middle. So two
halves that stop there, and are joined, need less memory than one sweep that goes on.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, int64s
from ktsat.runtime.threads import side_by_side
from ktsat.verbs.count.checkpoint import SWEEP, Checkpoint
from ktsat.verbs.count.circuits import Circuits
from ktsat.verbs.count.forecast import ROUNDS_COMPARED, Round, out_of_time_says, sweep_forecast
from ktsat.verbs.count.frontier import States
from ktsat.verbs.count.layers import Layer, Sweeper
from ktsat.verbs.count.pairings import PAIRING_BITS, Half, Joining, Keys, no_contractions
from ktsat.verbs.count.sweep_plan import Plan, plan_halves

T = TypeVar("T")

_FRONTIERS_TO_LEVEL = 2  # The states multiply until the sweep has passed about so many frontiers of squares.
_THREADS_ABOVE = 30_000  # States. Fewer do not pay for starting threads.


def count_by_sweep(circuits: Circuits, order: list[int], sweeper: Sweeper, checkpoint: Checkpoint) -> int:
    """The number of circuits. A sweep that the checkpoint has begun keeps its own order."""
    sweep = _Sweep(circuits, order, sweeper, checkpoint)
    with out_of_time_says(sweep.forecast):
        return sweep.count()


class _Sweep:
    """It has a plan and a layer for the NEAR side, and for as long as there is one, for the FAR side."""

    def __init__(
        self, circuits: Circuits, order: list[int], sweeper: Sweeper, checkpoint: Checkpoint
    ) -> None:
        saved, arrays = checkpoint.resume()
        self._sweeper = sweeper
        self._checkpoint = checkpoint
        self._circuits = circuits
        self._order = arrays["order"] if saved else np.array(order)
        self._plans = plan_halves(circuits, self._order.tolist(), sweeper.budget)
        self._layers = [Layer.first(plan) for plan in self._plans]
        self._joined = Joined(*saved.get("joined", ()))
        self._rounds: deque[Round] = deque(maxlen=ROUNDS_COMPARED)
        if saved:
            self._layers = [
                Layer(done, arrays[f"layer{side}"], self._layers[side].words)
                for side, done in enumerate(saved["steps"])
            ]

    def count(self) -> int:
        while all(len(layer.rows) > 0 for layer in self._layers):
            self._report()
            if self._has_two_sides() and any(layer.limbs > 1 for layer in self._layers):
                # The join multiplies in 64 bits. Counts this large come from long boards, where it gains nothing.
                self._drop_the_far_side()
            elif not all(self._has_arrived(side) for side in self._sides()):
                self._step()
            elif not self._has_two_sides():
                return self._closed_circuits()
            elif (total := self._join()) is not None:
                return total
            else:
                self._drop_the_far_side()
        return 0

    def forecast(self) -> str:
        rounds_left = max(map(self._steps_left, self._sides()))
        if rounds_left <= 0:
            share = self._joined.rows / max(1, len(self._layers[NEAR].rows))
            return f"It had counted the two halves of the board, and done {share:.0%} of joining them."
        done = sum(layer.done for layer in self._layers)
        plan = self._plans[NEAR]
        growing_for = max(0, min(rounds_left, _FRONTIERS_TO_LEVEL * plan.slots - self._layers[NEAR].done))
        needs = sweep_forecast(list(self._rounds), rounds_left, growing_for)
        return f"It had done {done:,} of its {len(plan.steps):,} stages. {needs}"

    def _sides(self) -> range:
        return range(len(self._layers))

    def _has_two_sides(self) -> bool:
        return len(self._layers) == 2

    def _has_arrived(self, side: int) -> bool:
        return self._steps_left(side) <= 0

    def _steps_left(self, side: int) -> int:
        plan = self._plans[side]
        goal = plan.cut if self._has_two_sides() else len(plan.steps)
        return goal - self._layers[side].done

    def _drop_the_far_side(self) -> None:
        """The near side goes on to the end."""
        del self._layers[FAR]
        self._sweeper.hold(FAR, 0)

    def _states(self) -> int:
        return sum(len(layer.rows) for layer in self._layers)

    def _report(self) -> None:
        done = sum(layer.done for layer in self._layers)
        self._sweeper.budget.report(
            f"sweeping, {self._states():,} states", done, len(self._plans[NEAR].steps)
        )

    def _step(self) -> None:
        budget = self._sweeper.budget
        began, tasks = budget.elapsed, [partial(self._next_layer, side) for side in self._sides()]
        self._layers = _run_all(tasks, budget, self._states())
        self._rounds.append(
            Round(budget.elapsed - began, self._states(), sum(layer.rows.nbytes for layer in self._layers))
        )
        self._offer()

    def _next_layer(self, side: int) -> Layer:
        layer = self._layers[side]
        if self._has_arrived(side):
            return layer
        return self._sweeper.advance(layer, self._plans[side].steps[layer.done], side)

    def _closed_circuits(self) -> int:
        """After the last step every slot is free, and a state is nothing but what it has climbed."""
        layer = self._layers[NEAR]
        climbs = enumerate(layer.rows[:, 0].tolist())
        return sum(layer.count(row) for row, climb in climbs if self._circuits.may_climb(climb))

    def _join(self) -> int | None:
        """None if the products might not fit 64 bits."""
        join = Join(self._sweeper, self._plans, self._layers, self._circuits.parity)
        if join.may_overflow:
            return None
        while not join.is_finished(self._joined):
            self._joined = join.go_on(self._joined)
            self._offer()
        return self._joined.circuits

    def _offer(self) -> None:
        state: dict[str, Any] = {"method": SWEEP, "steps": [layer.done for layer in self._layers]}
        if self._joined.rows > 0:
            state["joined"] = list(self._joined)
        arrays = {f"layer{side}": layer.rows for side, layer in enumerate(self._layers)}
        self._checkpoint.offer(state, arrays | {"order": self._order})


# Runs the join of two half sweeps in slices and threads. pairings.py teaches the method.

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
        self._near, self._far = _run_all(sorting, self._budget, self._states)
        summing = [partial(_patterns_of, half) for half in (self._near, self._far)]
        near, far = _run_all(summing, self._budget, self._states)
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
        if self._states <= _THREADS_ABOVE:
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
        return Joined(last, joined.circuits + sum(_run_all(tasks, self._budget, self._states)))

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


def _run_all(tasks: Sequence[Callable[[], T]], budget: Budget, states: int) -> list[T]:
    """The results of tasks that work on so many states."""
    return side_by_side(tasks, budget) if states > _THREADS_ABOVE else [task() for task in tasks]
