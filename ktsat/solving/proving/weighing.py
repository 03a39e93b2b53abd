"""Weighings on a window: their two sums, making them small, and writing them down."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ktsat.core.board import Array
from ktsat.core.proof import Step
from ktsat.solving.proving.window import Window

_SHRINK_UP_TO = 300  # Weighted nodes. Past this, a proof is not for reading anyway.


@dataclass
class Weighing:
    window: Window
    weights: Array
    regions: list[tuple[int, Array]] = field(default_factory=list)

    @classmethod
    def blank(cls, window: Window) -> Weighing:
        return cls(window, np.zeros(window.nodes, dtype=np.int64))

    @property
    def required(self) -> int:
        return 2 * (int(self.weights.sum()) + sum(weight for weight, _ in self.regions))

    def worths(self) -> Array:
        window = self.window
        worths: Array = self.weights[window.tails] + self.weights[window.heads]
        for weight, region in self.regions:
            worths[border(window, region)] += weight
        return worths

    def margin(self, used: Array | None = None, unused: Array | None = None) -> int:
        """Required less available: above 0 in a proof."""
        used = self.window.given if used is None else used
        return self.required - available(self.worths(), used, unused)

    def shrink(self, used: Array, unused: Array | None = None) -> None:
        """Bring each weight as near to 0 as the proof allows."""
        window, weights, worths = self.window, self.weights, self.worths()
        unused = np.zeros_like(used) if unused is None else unused
        margin = self.required - available(worths, used, unused)

        def lessened(weight: int, edges: Array) -> int:
            nonlocal margin
            before = available(worths[edges], used[edges], unused[edges])
            for smaller in dict.fromkeys((0, 1 if weight > 0 else -1, int(weight / 2))):
                change = smaller - weight
                gain = 2 * change + before - available(worths[edges] + change, used[edges], unused[edges])
                if change and margin + gain > 0:
                    margin += gain
                    worths[edges] += change
                    return smaller
            return weight

        for _ in range(8 if np.count_nonzero(weights) <= _SHRINK_UP_TO else 0):
            bulk = np.abs(weights).sum() + sum(weight for weight, _ in self.regions)
            regions = sorted(self.regions, key=lambda each: -len(each[1]))
            regions = [(lessened(weight, border(window, region)), region) for weight, region in regions]
            self.regions = [each for each in regions if each[0]]
            for node in np.flatnonzero(weights).tolist():
                weights[node] = lessened(int(weights[node]), window.edges_at(node))
            if bulk == np.abs(weights).sum() + sum(weight for weight, _ in self.regions):
                break
        divisor = int(np.gcd.reduce([*weights[weights != 0], *(weight for weight, _ in self.regions)]))
        self.weights = weights // divisor
        self.regions = [(weight // divisor, region) for weight, region in self.regions]

    def step(self) -> Step:
        window = self.window
        row, col = np.divmod(window.cells, window.problem.board.cols)
        weights, step = self.weights[: window.size].copy(), {}
        for name, colour in (("even", 0), ("odd", 1)) if window.whole else ():
            # One number stands for a weight that most squares of a colour share.
            chosen = (row + col) % 2 == colour
            values, counts = np.unique(weights[chosen], return_counts=True)
            if len(values) and counts.max() > counts[values == 0].sum() + 4:
                step[name] = int(values[counts.argmax()])
                weights[chosen] -= step[name]
        listed: Step = {
            "squares": np.stack([row, col, weights], axis=1)[weights != 0].tolist(),
            "hub": int(self.weights[window.hub]),
            "regions": [
                {"weight": weight, "squares": np.stack([row[region], col[region]], axis=1).tolist()}
                for weight, region in self.regions
            ],
        }
        return step | {key: value for key, value in listed.items() if value}


def border(window: Window, region: Array) -> Array:
    """The edges with one end in the region."""
    inside = np.zeros(window.nodes, dtype=bool)
    inside[region] = True
    if 50 * len(region) > window.size:
        return np.flatnonzero(inside[window.tails] != inside[window.heads])
    edges = np.concatenate([window.edges_at(node) for node in region.tolist()])
    return np.asarray(edges[inside[window.tails[edges]] != inside[window.heads[edges]]])


def available(worths: Array, used: Array, unused: Array | None = None) -> int:
    counted = used | (worths > 0 if unused is None else (worths > 0) & ~unused)
    return int(worths[counted].sum())
