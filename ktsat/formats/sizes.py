"""Sizes as people write them: all sides of a board, or for --size, one side alone; and a length on paper."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from ktsat.core.board import Board, check_grid_size
from ktsat.core.words import listed, quoted
from ktsat.runtime.errors import InputError

SizeLike = str | int | tuple[int, int]

# Rows and columns: "8x8", "8 × 8" or "8*8". A minus sign matches too, so as to be refused as a size.
SIZE = re.compile(r"\s*(-?\d{1,30})\s*[xX×*]\s*(-?\d{1,30})\s*")
# The size of a board, which for a box has its layers first: "8x8" or "4x4x4".
BOARD_SIZE = re.compile(r"\s*-?\d{1,30}(\s*[xX×*]\s*-?\d{1,30})+\s*")
# One side: "40x", "x40" or "40".
_ONE_SIDE = re.compile(r"(?P<rows>\d{1,30})\s*[xX×*]|[xX×*]\s*(?P<cols>\d{1,30})|(?P<longer>\d{1,30})")

_SCREEN_DPI, _PRINT_DPI = 96, 300
_TO_AN_INCH = {"mm": 25.4, "cm": 2.54, "in": 1, "pt": 72, "px": _SCREEN_DPI}
_LENGTH = re.compile(r"(\d+\.?\d*|\.\d+) *([a-z]+)", re.ASCII)
_NARROWEST, _WIDEST = 0.1, 200  # Inches. No page of a PDF is wider.


class Sides(NamedTuple):
    """What --size gave: rows, columns or both; or else the longer side."""

    rows: int | None = None
    cols: int | None = None
    longer: int | None = None


def board_of_size(size: str) -> Board:
    """The full board of a text that matches `BOARD_SIZE`."""
    return full_board([int(side) for side in re.findall(r"-?\d+", size)])


def full_board(sides: Sequence[int]) -> Board:
    """A rectangle or a box."""
    if len(sides) == 2:
        return Board.rectangle(*sides)
    if len(sides) == 3:
        return Board.box(*sides)
    raise InputError(f"a board has two or three sides, not {len(sides)}: write ROWSxCOLS or LAYERSxROWSxCOLS")


def parse_size(size: SizeLike) -> tuple[int, int]:
    """Rows and columns that are within the limit on cells."""
    rows, cols = parse_any_size(size)
    check_grid_size(rows, cols)
    return rows, cols


def parse_any_size(size: SizeLike) -> tuple[int, int]:
    """Rows and columns of a board that need never be built."""
    found = SIZE.fullmatch(_as_text(size))
    if not found:
        raise InputError(f"{quoted(size)} is not a size: write ROWSxCOLS, such as 8x8")
    rows, cols = map(int, found.groups())
    return rows, cols


def parse_sides(size: SizeLike) -> Sides:
    found = _ONE_SIDE.fullmatch(_as_text(size).strip())
    if not found:
        return Sides(*parse_size(size))
    given = {name: int(digits) for name, digits in found.groupdict().items() if digits}
    if 0 in given.values():
        raise InputError(f"--size {quoted(size)} leaves no cells: a side is at least 1")
    return Sides(**given)


def _as_text(size: SizeLike) -> str:
    if isinstance(size, tuple | list):
        return "x".join(map(str, size))
    return str(size)


def scaled(sides: Sides, height: int, width: int) -> tuple[int, int]:
    """Rows and columns for a picture. A side that was not given keeps its proportions."""
    rows, cols = sides.rows, sides.cols
    if sides.longer is not None:
        if height >= width:
            rows = sides.longer
        else:
            cols = sides.longer
    if rows is None:
        assert cols is not None
        rows = max(1, round(height * cols / width))
    if cols is None:
        cols = max(1, round(width * rows / height))
    check_grid_size(rows, cols)
    return rows, cols


class Width(NamedTuple):
    inches: float
    dpi: int  # Of a bitmap. A width in px is that many pixels.


def width_of(width: object) -> Width:
    """The width that a text such as "180mm" gives."""
    found = _LENGTH.fullmatch(width.strip().lower()) if isinstance(width, str) else None
    if found is None or found[2] not in _TO_AN_INCH:
        units = listed(_TO_AN_INCH, "or")
        raise InputError(f"a width is a number and a unit ({units}), such as 180mm, not {quoted(width)}")
    inches = float(found[1]) / _TO_AN_INCH[found[2]]
    if not _NARROWEST <= inches <= _WIDEST:
        raise InputError(f"a width must be from 0.1in to 200in (2.54mm to 5080mm), not {quoted(width)}")
    return Width(inches, _SCREEN_DPI if found[2] == "px" else _PRINT_DPI)
