"""Weighings on a window: their two sums, making them small, and writing them down."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import DARK, LIGHT, MoveGraph
from ktsat.core.proof import Step
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, slices
from ktsat.solver.circuit_graph import CircuitGraph, Edges

Decisions = dict[int, bool]  # For each edge that was split on, in that order, whether it is used.

_SHRINK_UP_TO = 300  # Weighted nodes. Past this, a proof is not for reading anyway.
_SHRINKING_ROUNDS = 8
_ENTRIES_WORTH_A_KEY = 4  # A colour gets a weight of its own if that saves more entries than this.
_COLOUR_KEYS = {LIGHT: "even", DARK: "odd"}


@dataclass
class Weighing:
    """A weight for each node of the window, and regions with theirs, for the case that `decisions` name."""

    window: CircuitGraph
    weights: Array
    regions: list[tuple[int, Array]] = field(default_factory=list)
    decisions: Decisions = field(default_factory=dict)

    @classmethod
    def blank(cls, window: CircuitGraph) -> Weighing:
        return cls(window, np.zeros(window.span, dtype=np.int64))

    def worths(self) -> Array:
        """For each edge, the weights of its two ends and of the regions whose border it crosses."""
        window = self.window
        worths: Array = self.weights[window.tails] + self.weights[window.heads]
        for weight, region in self.regions:
            window.budget.check()
            worths[window.border(region)] += weight
        return worths

    def required(self) -> int:
        """What the edges of a tour are worth at least."""
        return 2 * (int(self.weights.sum()) + sum(weight for weight, _ in self.regions))

    def available(self) -> int:
        """What they are worth at most."""
        return _Ledger(self).available(slice(None))

    def is_proof(self) -> bool:
        return self.available() < self.required()

    def squares_named(self) -> int:
        """How many a reader must look at."""
        regions = (region for _, region in self.regions)
        return len(np.unique(np.concatenate([np.flatnonzero(self.weights[: self.window.size]), *regions])))

    def shrink(self) -> None:
        """Bring each weight as near to 0 as the proof allows."""
        if np.count_nonzero(self.weights) <= _SHRINK_UP_TO:
            self._lessen_each_weight()
        region_weights = [weight for weight, _ in self.regions]
        divisor = math.gcd(int(np.gcd.reduce(self.weights)), *region_weights)
        self.weights = self.weights // divisor
        self.regions = [(weight // divisor, region) for weight, region in self.regions]

    def _lessen_each_weight(self) -> None:
        window = self.window
        ledger = _Ledger(self)
        margin = self.required() - ledger.available(slice(None))
        for _ in range(_SHRINKING_ROUNDS):
            bulk_before = self._bulk()
            largest_first = sorted(self.regions, key=lambda each: -len(each[1]))
            self.regions = []
            for weight, region in largest_first:
                smaller, margin = ledger.lessen(weight, window.border(region), margin)
                if smaller != 0:
                    self.regions.append((smaller, region))
            for node in np.flatnonzero(self.weights).tolist():
                smaller, margin = ledger.lessen(int(self.weights[node]), window.edges_at(node), margin)
                self.weights[node] = smaller
            if self._bulk() == bulk_before:
                return

    def _bulk(self) -> int:
        return int(np.abs(self.weights).sum()) + sum(weight for weight, _ in self.regions)

    def step(self) -> Step:
        """The weighing as a proof holds it."""
        window = self.window
        step: Step = {}
        window.budget.check()
        extras = self.weights[: window.size].copy()
        if window.whole and window.graph.is_chequered:
            colours = window.graph.colour(window.members)
            for colour, key in _COLOUR_KEYS.items():
                if shared := _shared_weight(extras[colours == colour]):
                    step[key] = shared
                    extras[colours == colour] -= shared
        listed = np.flatnonzero(extras)
        if len(listed):
            step["squares"] = self._entries(listed, extras[listed])
        if self.weights[window.hub] != 0:
            step["hub"] = int(self.weights[window.hub])
        if self.regions:
            step["regions"] = [
                {"weight": weight, "squares": self._entries(region)} for weight, region in self.regions
            ]
        return step

    def _entries(self, squares: Array, weights: Array | None = None) -> list[list[Any]]:
        window = self.window
        return entries_of(window.graph, window.members[squares], window.budget, weights)


def entries_of(
    graph: MoveGraph, nodes: Array, budget: Budget, weights: Array | int | None = None
) -> list[list[Any]]:
    """Nodes as a step of a proof lists them: those of a region, or else with their weights. There may be millions."""
    entries: list[list[Any]] = []
    for first, last in slices(len(nodes), budget, "writing the proof" if len(nodes) > SLICE else ""):
        table = graph.coordinates(nodes[first:last])
        if weights is not None:
            table = np.column_stack([table, np.broadcast_to(weights, len(nodes))[first:last]])
        entries += table.tolist()
    return entries


def _shared_weight(weights: Array) -> int:
    """The commonest of these weights, if writing it once makes the step shorter. Otherwise 0."""
    values, counts = np.unique(weights, return_counts=True)
    entries_saved = counts.max(initial=0) - counts[values == 0].sum()
    if entries_saved > _ENTRIES_WORTH_A_KEY:
        return int(values[counts.argmax()])
    return 0


class _Ledger:
    """Each edge's worth, kept up to date as weights change, and whether it is known to be used or unused."""

    def __init__(self, weighing: Weighing) -> None:
        self.worths = weighing.worths()
        self.used = weighing.window.given.copy()
        self.unused = np.zeros_like(self.used)
        for edge, is_used in weighing.decisions.items():
            if is_used:
                self.used[edge] = True
            else:
                self.unused[edge] = True

    def available(self, edges: Edges, change: int = 0) -> int:
        """What these edges give to the available sum, if each worth changes by so much."""
        worths = self.worths[edges] + change
        counted = self.used[edges] | ((worths > 0) & ~self.unused[edges])
        return int(worths[counted].sum())

    def lessen(self, weight: int, edges: Array, margin: int) -> tuple[int, int]:
        """Try 0, then 1 or -1, then half, for a weight that these edges bear.

        The margin is required less available, and must stay above 0. Returns the new weight and margin.
        """
        before = self.available(edges)
        sign = 1 if weight > 0 else -1
        for smaller in (0, sign, sign * (abs(weight) // 2)):
            change = smaller - weight
            new_margin = margin + 2 * change + before - self.available(edges, change)
            if change != 0 and new_margin > 0:
                self.worths[edges] += change
                return smaller, new_margin
        return weight, margin
