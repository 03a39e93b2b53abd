"""A whole sweep, from both ends where they can meet. frontier.py teaches the method.

On a board that is not much longer than it is wide, the states are still growing in number at the middle. So two
halves that stop there, and are joined, need less memory than one sweep that goes on.
"""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ktsat.tasks.counting.checkpoint import SWEEP, Checkpoint
from ktsat.tasks.counting.circuits import Circuits
from ktsat.tasks.counting.joining import FAR, NEAR, Join, Joined
from ktsat.tasks.counting.layers import Layer, Sweeper
from ktsat.tasks.counting.plan import plan_halves
from ktsat.tasks.counting.threads import run_all


def count_by_sweep(circuits: Circuits, order: list[int], sweeper: Sweeper, checkpoint: Checkpoint) -> int:
    """The number of circuits. A sweep that the checkpoint has begun keeps its own order."""
    return _Sweep(circuits, order, sweeper, checkpoint).count()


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
        self._plans = plan_halves(circuits, self._order.tolist())
        self._layers = [Layer.first(plan) for plan in self._plans]
        self._joined = Joined(*saved.get("joined", ()))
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
        tasks = [partial(self._next_layer, side) for side in self._sides()]
        self._layers = run_all(tasks, self._sweeper.budget, self._states())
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
