"""A grid that was written as one line, row after row."""

from __future__ import annotations

import math

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.words import listed
from ktsat.formats.grids import Reading
from ktsat.formats.sizes import SizeLike, parse_sides

_SHORTEST = 9  # Cells. A shorter line is hardly a grid.


def folded(reading: Reading, size: SizeLike) -> Reading:
    """The one line, or one column, cut into rows."""
    rows, cols = reading.squares.shape
    if min(rows, cols) > 1:
        raise InputError(f"--size is for a picture or a text of one line, and this text has {rows} rows")
    shape = _shape(size, reading.squares.size)
    return reading.reshaped(shape, f"folded into rows of {shape[1]}")


def _shape(size: SizeLike, cells: int) -> tuple[int, int]:
    sides = parse_sides(size)
    if sides.longer is not None:  # It does not say which side it is, so only a square will do.
        rows = cols = sides.longer
    elif sides.rows is not None:
        rows = sides.rows
        cols = sides.cols or cells // rows
    else:
        assert sides.cols is not None
        rows, cols = cells // sides.cols, sides.cols
    if rows * cols == cells:
        return rows, cols
    fitting = _squarest_shapes(cells) or f"1x{cells}"
    raise InputError(f"the line has {cells:,} cells, which do not fill that --size: they fill {fitting}")


def _squarest_shapes(cells: int) -> str | None:
    """Such as "3x5 or 5x3". None for a prime number."""
    for rows in range(math.isqrt(cells), 1, -1):
        if cells % rows == 0:
            cols = cells // rows
            return listed(dict.fromkeys([f"{rows}x{cols}", f"{cols}x{rows}"]), "or")
    return None


def flattened_advice(squares: Array) -> str | None:
    """What to say beside a "no" on a board that may be such a line."""
    cells = squares.size
    if squares.ndim > 2 or min(squares.shape) > 1 or cells < _SHORTEST:
        return None
    shapes = _squarest_shapes(cells)
    if shapes is None:
        return None
    return (
        f"If the {cells:,} cells are a grid written row after row, give its shape, such as --size {shapes}."
    )
