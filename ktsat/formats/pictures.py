"""A picture as a board: one pixel a cell, unless it is scaled."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.errors import InputError
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.formats.pixels import MIDDLE, Ink, ink_of
from ktsat.formats.sizes import SizeLike, parse_sides, scaled

_LEAST_EXACT_BLOCK = 3  # Pixels. Smaller blocks come about by chance.
_LEAST_ROUGH_BLOCK = 8  # Pixels. From here on, edges may be off by rounding or by a grid line.
_EDGE_SLACK = 1 / 16  # Of a block.
_LEAST_CHEQUERS = 4  # Squares.


class Drawing(NamedTuple):
    """What was found in a picture."""

    squares: Array
    notes: list[str]
    advice: str | None  # What to say beside a "no".
    ground_is_squares: bool  # Whether the squares surround the shape, as when it is light on dark.
    chequers: Array | None  # The dark cells, if the picture is a screenshot of a chequered board.


def read_picture(data: bytes, size: SizeLike | None, invert: bool) -> Drawing:
    sides = parse_sides(size) if size else None
    ink = ink_of(data)
    pixels = (ink.levels.height, ink.levels.width)
    notes = [_legend(ink, invert)]
    advice = None
    if sides is None:
        is_ink = np.asarray(ink.levels) < MIDDLE
        grid = _enlarged_from(is_ink)
        if grid is not None:
            option = "--size {}x{}".format(*grid)
            notes.append(f"it looks enlarged from {option}")
            advice = f"Each pixel was read as a cell. If each block of pixels is one, give {option}."
    else:
        grid = scaled(sides, *pixels)
        is_ink = _resized(ink, grid)

    chequers = None
    if grid is not None and grid != pixels:
        chequers = _as_chequers(_resized(ink, grid))
    elif _as_chequers(is_ink) is not None:
        advice = "The picture is chequered, and only one of its colours was read: draw all squares in one."
    squares = ~is_ink if invert else is_ink
    return Drawing(squares, notes, advice, _fills_the_rim(squares), chequers)


def _legend(ink: Ink, invert: bool) -> str:
    shape, ground = ("opaque", "transparent") if ink.is_by_opacity else ("dark", "light")
    return f"{ground if invert else shape} pixels are squares"


def _resized(ink: Ink, grid: tuple[int, int]) -> Array:
    from PIL import Image

    return np.asarray(ink.levels.resize(grid[::-1], Image.Resampling.BOX)) < MIDDLE


def _fills_the_rim(squares: Array) -> bool:
    return bool(squares[[0, -1]].all() and squares[:, [0, -1]].all())


# Enlarged drawings


def _enlarged_from(is_ink: Array) -> tuple[int, int] | None:
    """The rows and columns of the coarsest grid of square blocks on which all edges lie."""
    height, width = is_ink.shape
    row_edges = np.flatnonzero((is_ink[1:] != is_ink[:-1]).any(axis=1)) + 1
    col_edges = np.flatnonzero((is_ink[:, 1:] != is_ink[:, :-1]).any(axis=0)) + 1
    if len(row_edges) == 0 or len(col_edges) == 0:
        return None
    for rows in range(2, min(height // _LEAST_ROUGH_BLOCK, math.isqrt(is_ink.size)) + 1):
        cols = round(width * rows / height)
        is_square = abs(width - cols * height / rows) <= cols  # To within a pixel a block.
        if (
            cols > 1
            and is_square
            and _on_grid(row_edges, height / rows)
            and _on_grid(col_edges, width / cols)
        ):
            return rows, cols
    block = math.gcd(height, width, *row_edges.tolist(), *col_edges.tolist())
    if block >= _LEAST_EXACT_BLOCK:
        return height // block, width // block
    return None


def _on_grid(edges: Array, block: float) -> bool:
    offsets = np.abs(edges - np.round(edges / block) * block)
    return bool(offsets.max() <= max(1, block * _EDGE_SLACK))


# Chequered boards


def _as_chequers(is_ink: Array) -> Array | None:
    """The cells, if they touch at corners and never at sides."""
    if (is_ink[1:] & is_ink[:-1]).any() or (is_ink[:, 1:] & is_ink[:, :-1]).any():
        return None
    falling = np.count_nonzero(is_ink[1:, 1:] & is_ink[:-1, :-1])
    rising = np.count_nonzero(is_ink[1:, :-1] & is_ink[:-1, 1:])
    if falling + rising < max(_LEAST_CHEQUERS, int(np.count_nonzero(is_ink)) - 1):
        return None
    return is_ink


def refuse_chequers(piece: Piece, chequers: Array) -> None:
    """The dark squares of a chessboard are a board only for a piece that can move between them."""
    problem = Problem(Board(chequers), piece=piece)
    if not any(problem.neighbours(square) for square in problem.board):
        raise InputError(
            "a chequered picture is no mask, as its light squares look like holes: "
            "draw all squares in one colour, or for a full board give its size, such as 8x8"
        )
