"""A weighing of a strip with a block of columns that repeats: its margins, making it small, writing it down."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.proof import Step

Part = dict[str, Any]
Ends = tuple[slice, slice]


@dataclass(frozen=True)
class Strip:
    """The boards of so many rows, for one leap and one kind of tour."""

    leap: tuple[int, int]
    closed: bool
    rows: int

    @property
    def reach(self) -> int:
        return max(self.leap)

    @property
    def has_moves(self) -> bool:
        return self.rows > min(self.leap)

    def has_unequal_colours(self, cols: int) -> bool:
        """Whether counting the colours rules out this length, so that it needs no part of its own."""
        return self.closed and sum(self.leap) % 2 == 1 and self.rows * cols % 2 == 1

    def moves(self, cols: int) -> Iterator[tuple[Ends, Ends]]:
        """Every move once: for each direction, the slices of a board at which it begins and ends."""
        a, b = self.leap
        for down, right in sorted({(a, b), (a, -b), (b, a), (b, -a)}):
            if (down, right) > (0, 0) and down < self.rows and abs(right) < cols:
                tails = slice(self.rows - down), slice(max(0, -right), cols - max(0, right))
                heads = slice(down, None), slice(max(0, right), cols - max(0, -right))
                yield tails, heads


@dataclass(frozen=True, eq=False)
class PeriodicWeighing:
    """The weights of the template, and its regions as masks. The block is `period` columns after `left`."""

    strip: Strip
    weights: Array
    hub: int
    regions: tuple[tuple[int, Array], ...]
    left: int = 0
    period: int = 1

    @classmethod
    def blank(cls, strip: Strip, left: int, period: int, right: int) -> PeriodicWeighing:
        return cls(strip, np.zeros((strip.rows, left + period + right), dtype=np.int64), 0, (), left, period)

    @classmethod
    def of_step(cls, strip: Strip, cols: int, step: Step) -> PeriodicWeighing:
        """An ordinary weighing, whose block is yet to be chosen."""
        is_odd = np.add.outer(np.arange(strip.rows), np.arange(cols)) % 2 == 1
        weights = np.where(is_odd, int(step.get("odd", 0)), int(step.get("even", 0)))
        for row, col, weight in step.get("squares", []):
            weights[row, col] += weight
        regions = []
        for region in step.get("regions", []):
            mask = np.zeros(weights.shape, dtype=bool)
            mask[tuple(np.transpose(region["squares"]))] = True
            regions.append((region["weight"], mask))
        return cls(strip, weights, step.get("hub", 0), tuple(regions))

    @property
    def cols(self) -> int:
        return int(self.weights.shape[1])

    @property
    def block(self) -> slice:
        return slice(self.left, self.left + self.period)

    @property
    def right(self) -> int:
        return self.cols - self.left - self.period

    @property
    def shortest(self) -> int:
        """The columns of the board without the block."""
        return self.cols - self.period

    @property
    def steady_from(self) -> int:
        """From so many repeats no move reaches across them, so each further one adds the same to the margin."""
        return -(-self.strip.reach // self.period)

    def is_in_step(self, cols: int) -> bool:
        """Whether this length differs from its own by whole periods."""
        return (cols - self.shortest) % self.period == 0

    def includes(self, other: PeriodicWeighing) -> bool:
        """Whether it covers every length that the other does."""
        is_as_dense = other.period % self.period == 0 and self.is_in_step(other.shortest)
        return is_as_dense and self.shortest <= other.shortest

    def columns(self, repeats: int) -> Array:
        """For each column of the board with so many repeats, the template's column that it copies."""
        left, block, right = np.split(np.arange(self.cols), [self.left, self.left + self.period])
        return np.concatenate([left, np.tile(block, repeats), right])

    def with_columns(self, columns: Array, left: int) -> PeriodicWeighing:
        """The template that is made of these columns."""
        regions = tuple((weight, mask[:, columns]) for weight, mask in self.regions if mask[:, columns].any())
        return replace(self, weights=self.weights[:, columns], regions=regions, left=left)

    def margin(self, repeats: int) -> int:
        """Required less available, on the board with so many repeats."""
        board = self.with_columns(self.columns(repeats), self.left)
        weights = board.weights
        margin = 2 * (weights.sum() + self.hub + sum(weight for weight, _ in board.regions))
        for tails, heads in self.strip.moves(board.cols):
            crossings = sum(weight * (mask[tails] != mask[heads]) for weight, mask in board.regions)
            margin -= np.maximum(weights[tails] + weights[heads] + crossings, 0).sum()
        if not self.strip.closed:
            crossings = sum(weight * mask for weight, mask in board.regions)
            margin -= np.maximum(weights + self.hub + crossings, 0).sum()
        return int(margin)

    def holds_when_long(self) -> bool:
        steady = self.margin(self.steady_from)
        return steady > 0 and self.margin(self.steady_from + 1) >= steady

    def holds(self) -> bool:
        """Whether it is a proof for every number of repeats."""
        return (
            self._is_well_formed()
            and self.holds_when_long()
            and all(self.margin(repeats) > 0 for repeats in range(self.steady_from))
        )

    def _is_well_formed(self) -> bool:
        """The shortest board must not be a single square's open tour, and each region needs a border."""
        if self.shortest == 0 or (not self.strip.closed and self.strip.rows * self.shortest == 1):
            return False
        masks = [mask[:, self.columns(0)] for _, mask in self.regions]
        return all(mask.any() and not (self.strip.closed and mask.all()) for mask in masks)

    def from_its_shortest(self) -> PeriodicWeighing | None:
        """A weighing that holds when long, on the shortest template found on which it always does."""
        repeats = self.steady_from
        best = self.with_columns(self.columns(repeats + 1), self.left + repeats * self.period)
        if not best.holds():
            return None
        while shorter := next((cut for cut in best._cuts() if cut.holds()), None):
            best = shorter
        return best

    def _cuts(self) -> Iterator[PeriodicWeighing]:
        """Without some columns beside the block, the most first. Whole periods go, to keep it in step."""
        columns = np.arange(self.cols)
        after = self.left + self.period
        for width in reversed(range(self.period, self.cols, self.period)):
            for before in range(max(0, width - self.right), min(width, self.left) + 1):
                if before in (0, width) or width == self.period:
                    gone = np.r_[self.left - before : self.left, after : after + width - before]
                    yield self.with_columns(np.delete(columns, gone), self.left - before)

    def bulk(self) -> tuple[float, int]:
        """How much there is to read: in each column that repeats, and then in all."""
        return self._bulk_of(self.block) / self.period, self._bulk_of(slice(None))

    def _bulk_of(self, columns: slice) -> int:
        return int(
            np.abs(self.weights[:, columns]).sum() + sum(mask[:, columns].sum() for _, mask in self.regions)
        )

    def part(self) -> Part:
        """As a theorem's file holds it."""
        step: Step = {}
        if self.hub != 0:
            step["hub"] = self.hub
        if self.weights.any():
            listed = self.weights != 0
            step["squares"] = np.column_stack([np.argwhere(listed), self.weights[listed]]).tolist()
        if self.regions:
            step["regions"] = [
                {"weight": weight, "squares": np.argwhere(mask).tolist()} for weight, mask in self.regions
            ]
        sizes = {"rows": self.strip.rows, "left": self.left, "period": self.period, "right": self.right}
        return {"by": "periodic", **sizes, "proof": [step]}
