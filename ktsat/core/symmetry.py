"""The rotations and reflections that map a board onto itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ktsat.core.board import Array, Board
from ktsat.core.choices import SymmetryKind


class _Recipe(NamedTuple):
    """A motion of a rectangle, as three steps in this order."""

    transposes: bool
    flips_rows: bool
    flips_cols: bool


# Checkpoints name a part of a count by its place in this order.
_KINDS = {
    _Recipe(False, False, False): None,
    _Recipe(False, True, True): SymmetryKind.HALF_TURN,
    _Recipe(True, False, True): SymmetryKind.QUARTER_TURN,
    _Recipe(True, True, False): SymmetryKind.QUARTER_TURN,
    _Recipe(False, False, True): SymmetryKind.MIRROR,
    _Recipe(False, True, False): SymmetryKind.MIRROR,
    _Recipe(True, False, False): SymmetryKind.MIRROR,
    _Recipe(True, True, True): SymmetryKind.MIRROR,
}


@dataclass(frozen=True)
class Motion:
    """A rotation or reflection of the part of a grid that holds the squares."""

    kind: SymmetryKind | None  # None for the identity.
    recipe: _Recipe
    rows: range
    cols: range

    def __call__(self, square: tuple[Any, Any]) -> tuple[Any, Any]:
        """The image of a square, or of arrays of rows and columns."""
        row, col = square[0] - self.rows.start, square[1] - self.cols.start
        if self.recipe.transposes:
            row, col = col, row
        if self.recipe.flips_rows:
            row = len(self.rows) - 1 - row
        if self.recipe.flips_cols:
            col = len(self.cols) - 1 - col
        return self.rows.start + row, self.cols.start + col

    def at_images(self, values: Array) -> Array:
        """A grid in which each cell has the value of its image. Empty margins keep their own."""
        part = slice(self.rows.start, self.rows.stop), slice(self.cols.start, self.cols.stop)
        result = values.copy()
        # Writing through a moved view undoes the motion.
        _moved(result[part], self.recipe)[:] = values[part]
        return result

    def sectors(self, shape: tuple[int, ...]) -> list[Array]:
        """Parts of a grid with straight cuts, each of which has just one of any cell and its images."""
        down = _from_the_middle(shape[0], self.rows)[:, None]
        right = _from_the_middle(shape[1], self.cols)[None, :]
        if self.kind is SymmetryKind.HALF_TURN:
            top = (down < 0) | ((down == 0) & (right <= 0))
            left = (right < 0) | ((right == 0) & (down <= 0))
            return [top, left]
        if self.kind is SymmetryKind.QUARTER_TURN:
            return [((down < 0) & (right <= 0)) | ((down == 0) & (right == 0))]
        if self.recipe.transposes and self.recipe.flips_rows:
            return [down <= -right]
        if self.recipe.transposes:
            return [down <= right]
        if self.recipe.flips_rows:
            return [np.broadcast_to(down <= 0, shape)]
        return [np.broadcast_to(right <= 0, shape)]

    def words(self) -> str:
        """Such as "the half turn"."""
        if self.kind is SymmetryKind.HALF_TURN:
            return "the half turn"
        if self.kind is SymmetryKind.QUARTER_TURN:
            return "the quarter turn"
        if self.recipe.transposes and self.recipe.flips_rows:
            return "the mirror in the rising diagonal"
        if self.recipe.transposes:
            return "the mirror in the falling diagonal"
        if self.recipe.flips_rows:
            return "the mirror between top and bottom"
        return "the mirror between left and right"


def _from_the_middle(count: int, lines: range) -> Array:
    """How far each of so many rows or columns is from the middle of these, in half squares."""
    return 2 * np.arange(count, dtype=np.int32) - (lines[0] + lines[-1])


def motions(board: Board, joins_rows: bool, joins_cols: bool) -> list[Motion]:
    """All that keep the board, the identity first. Empty margins do not count, except across a seam."""
    rows = range(board.rows) if joins_rows else _occupied(board.cells.any(axis=1))
    cols = range(board.cols) if joins_cols else _occupied(board.cells.any(axis=0))
    part = board.cells[rows.start : rows.stop, cols.start : cols.stop]
    found = []
    for recipe, kind in _KINDS.items():
        moves_the_seam = recipe.transposes and joins_rows != joins_cols
        if not moves_the_seam and np.array_equal(_moved(part, recipe), part):
            found.append(Motion(kind, recipe, rows, cols))
    return found


def _occupied(has_a_square: ArrayLike) -> range:
    lines = np.flatnonzero(has_a_square)
    return range(int(lines[0]), int(lines[-1]) + 1)


def _moved(cells: Array, recipe: _Recipe) -> Array:
    if recipe.transposes:
        cells = cells.T
    if recipe.flips_rows:
        cells = np.flipud(cells)
    if recipe.flips_cols:
        cells = np.fliplr(cells)
    return cells
