"""The cells that a board's symmetries take to each other, and that must change together to keep its look."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ktsat.core.board import Array
from ktsat.core.symmetry import Motion

OFF_THE_GRID = -1


class Orbits:
    """Without motions, each cell is an orbit by itself."""

    def __init__(self, motions: Sequence[Motion] = ()) -> None:
        self._motions = motions  # The identity is among them.

    def __bool__(self) -> bool:
        """Whether any cells change together."""
        return len(self._motions) > 1

    @property
    def largest(self) -> int:
        return max(1, len(self._motions))

    def images(self, cells: Array) -> Array:
        """A row for each motion. Where the margins of a frame differ, the image of a hole may lie outside it."""
        if not self:
            return cells[np.newaxis]
        shape = self._motions[0].shape
        places, rows = np.unravel_index(cells, shape), []
        for motion in self._motions:
            image = motion(places)
            is_inside = np.all(
                [(axis >= 0) & (axis < side) for axis, side in zip(image, shape, strict=True)], axis=0
            )
            rows.append(np.where(is_inside, np.ravel_multi_index(image, shape, mode="clip"), OFF_THE_GRID))
        return np.array(rows)

    def of(self, cells: Array) -> Array:
        """All the cells in the orbits of these."""
        return np.setdiff1d(self.images(cells), [OFF_THE_GRID]) if self else cells

    def sizes(self, cells: Array) -> Array:
        return np.asarray(1 + np.count_nonzero(np.diff(np.sort(self.images(cells), axis=0), axis=0), axis=0))

    def cut_by_the_frame(self, cells: Array) -> Array:
        return np.asarray(cells[(self.images(cells) == OFF_THE_GRID).any(axis=0)])

    def are_whole(self, cells: Array) -> bool:
        return not self or bool(np.isin(self.images(cells), cells).all())


SINGLE_CELLS = Orbits()
