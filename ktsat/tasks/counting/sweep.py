"""Counting circuits by frontier dynamic programming, from both ends where that is smaller."""

from __future__ import annotations

import os
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.tasks.counting import pairings
from ktsat.tasks.counting.checkpoint import Checkpoint
from ktsat.tasks.counting.circuits import Circuits
from ktsat.tasks.counting.layers import Layer, Sweeper
from ktsat.tasks.counting.plan import Sweep, sweeps

_THREADS_FROM = 30_000  # States.
_JOIN_SLICE = 1 << 17


class _Half(NamedTuple):
    """The states at the cut, sorted for the join."""

    keys: Array
    counts: Array


def count_by_sweep(circuits: Circuits, order: list[int], sweeper: Sweeper, checkpoint: Checkpoint) -> int:
    saved, arrays = checkpoint.resume()
    order = arrays["order"].tolist() if saved else order
    plans = [plan for plan in sweeps(circuits, order, halves=True) if plan]
    layers = [Layer.first(plan) for plan in plans]
    if saved:
        layers = [
            Layer(done, arrays[f"layer{side}"], layers[side].words)
            for side, done in enumerate(saved["steps"])
        ]
    parity, order_array = int(circuits.odd is not None), np.array(order)

    def offer(**more: Any) -> None:
        kept = {f"layer{side}": layer.rows for side, layer in enumerate(layers)} | {"order": order_array}
        checkpoint.offer({"method": "sweep", "steps": [layer.done for layer in layers], **more}, kept)

    def step(side: int) -> Layer:
        layer, plan = layers[side], plans[side]
        last = plan.cut if len(layers) == 2 else len(plan.steps)
        return sweeper.advance(layer, plan.steps[layer.done], side) if layer.done < last else layer

    while all(len(layer.rows) for layer in layers):
        states = sum(len(layer.rows) for layer in layers)
        sweeper.budget.report(
            f"sweeping, {states:,} states", sum(each.done for each in layers), len(plans[0].steps)
        )
        if len(layers) == 2 and max(layer.limbs for layer in layers) > 1:
            # The join multiplies in 64 bits. Counts this large come from long boards, where it gains nothing.
            del layers[1]
            sweeper.hold(1, 0)
        elif len(layers) == 2 and all(
            layer.done == plan.cut for layer, plan in zip(layers, plans, strict=True)
        ):
            if (
                total := _join(sweeper, plans, layers, parity, saved.get("joined", [0, 0]), offer)
            ) is not None:
                return total
            del layers[1]
        elif len(layers) == 1 and layers[0].done == len(plans[0].steps):
            return sum(
                layers[0].count(row) for row in np.flatnonzero(layers[0].rows[:, 0] == parity).tolist()
            )
        else:
            layers = sweeper.in_parallel(
                [partial(step, side) for side in range(len(layers))], states > _THREADS_FROM
            )
            offer()
    return 0


def _sorted_half(sweeper: Sweeper, plan: Sweep, layer: Layer, flip: int, parity: int) -> _Half:
    slots = np.array([plan.shared[node] for node in sorted(plan.shared)], dtype=np.int64)
    mates, keys = np.zeros(128, dtype=np.int64), np.empty(len(layer.rows), dtype=np.int64)
    mates[64 + slots] = np.arange(len(slots))
    sweeper.hold(flip, layer.rows.nbytes + 4 * keys.nbytes)
    for first in range(0, len(keys), 1 << 19):
        sweeper.budget.check()
        rows, part = layer.rows[first : first + (1 << 19)], keys[first : first + (1 << 19)]
        sweeper.run(pairings.sort_keys, rows.ravel(), rows.shape[1], slots, flip, parity * flip, mates, part)
    order = np.argsort(keys)
    return _Half(keys[order], layer.rows[order, -1])


def _totals(half: _Half) -> tuple[Array, Array, int]:
    """Each pattern, the sum of its counts, and the most states that one has."""
    starts = np.flatnonzero(np.diff(half.keys >> pairings.PAIRING_BITS, prepend=-1))
    sums = np.add.reduceat(half.counts, starts, dtype=float)
    return half.keys[starts] >> pairings.PAIRING_BITS, sums, int(np.diff(starts, append=len(half.keys)).max())


def _join(
    sweeper: Sweeper, plans: list[Sweep], layers: list[Layer], parity: int, joined: list[int], offer: Any
) -> int | None:
    """None if the products might not fit 64 bits."""
    large = len(layers[0].rows) > _THREADS_FROM
    sweeper.budget.report("sorting the two halves")
    sweeper.run.compiled |= len(layers[0].rows) > 1000
    sorting = [partial(_sorted_half, sweeper, plans[side], layers[side], side, parity) for side in (0, 1)]
    near, far = sweeper.in_parallel(sorting, large)
    (patterns, sums, _), (far_patterns, far_sums, longest) = sweeper.in_parallel(
        [partial(_totals, near), partial(_totals, far)], large
    )
    places = np.searchsorted(far_patterns, patterns) % len(far_patterns)
    if (sums * far_sums[places])[far_patterns[places] == patterns].sum() > 2.0**62:
        return None
    slots, workers = len(plans[0].shared), (sweeper.budget.workers or os.cpu_count() or 1) if large else 1
    pairs = slots // 2
    contractions = np.zeros(pairings.OFFSETS[min(pairs, pairings.REMEMBERED) + 1], dtype=np.int32)
    sizes = (64, 64, longest * (pairs + 1), longest * (pairs + 1), pairings.WAYS[max(0, pairs - 1)])
    scratches = [
        pairings.Scratch(
            pairings.WAYS, pairings.OFFSETS, contractions, *(np.zeros(size, dtype=np.int64) for size in sizes)
        )
        for _ in range(workers)
    ]

    def join_slices(first: int, last: int, worker: int) -> int:
        total = 0
        for start in range(first + worker * _JOIN_SLICE, last, workers * _JOIN_SLICE):
            sweeper.budget.check()
            keys, counts = (each[start : start + _JOIN_SLICE] for each in near)
            bounds = ((keys[[0, -1]] >> pairings.PAIRING_BITS) + np.array([0, 1])) << pairings.PAIRING_BITS
            part = slice(*np.searchsorted(far.keys, bounds))
            total += sweeper.run(
                pairings.join_rows, scratches[worker], keys, counts, far.keys[part], far.counts[part], slots
            )
        return total

    done, total = joined
    while done < len(near.keys):
        sweeper.budget.report("joining the two halves", done, len(near.keys))
        last = min(done + 8 * workers * _JOIN_SLICE, len(near.keys))
        total += sum(
            sweeper.in_parallel([partial(join_slices, done, last, each) for each in range(workers)], large)
        )
        done = last
        offer(joined=[done, total])
    return total
