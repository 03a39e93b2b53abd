"""The rotations and reflections that map a board onto itself."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board

# Swap rows with columns, then flip the rows, then flip the columns.
_MOTIONS = {
    (False, False, False): "identity",
    (False, True, True): "half-turn",
    (True, False, True): "quarter-turn",
    (True, True, False): "quarter-turn",
    (False, False, True): "mirror",
    (False, True, False): "mirror",
    (True, False, False): "mirror",
    (True, True, True): "mirror",
}


@dataclass(frozen=True)
class Symmetry:
    kind: str
    motion: tuple[bool, bool, bool]
    box: tuple[int, int, int, int]  # top, left, height, width

    def __call__(self, square: tuple[Any, Any]) -> tuple[Any, Any]:
        """The image of a square, or of arrays of rows and columns."""
        top, left, height, width = self.box
        swap, flip_rows, flip_cols = self.motion
        row, col = square[0] - top, square[1] - left
        if swap:
            row, col = col, row
        return top + (height - 1 - row if flip_rows else row), left + (width - 1 - col if flip_cols else col)

    def of_cells(self, cells: Array, cols: int) -> Array:
        row, col = self(np.divmod(cells, cols))
        return np.asarray(row * cols + col)


def symmetries(board: Board, wrap: str | None = None) -> list[Symmetry]:
    """All of them, the identity first. Empty margins do not count, except across a seam."""
    rows = np.flatnonzero(board.cells.any(axis=1)) if wrap != "torus" else [0, board.rows - 1]
    cols = np.flatnonzero(board.cells.any(axis=0)) if wrap is None else [0, board.cols - 1]
    top, left = int(rows[0]), int(cols[0])
    core = board.cells[top : rows[-1] + 1, left : cols[-1] + 1]
    found = []
    for motion, kind in _MOTIONS.items():
        swap, flip_rows, flip_cols = motion
        image = (core.T if swap else core)[:: -1 if flip_rows else 1, :: -1 if flip_cols else 1]
        if not (swap and wrap == "cylinder") and np.array_equal(image, core):
            found.append(Symmetry(kind, motion, (top, left, core.shape[0], core.shape[1])))
    return found
