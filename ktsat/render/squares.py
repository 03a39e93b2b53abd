"""Rows and columns of squares on the paper: all of a flat board, or one layer of a box."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array, Square
from ktsat.core.grid_graph import Shift
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Boxes, Labels, Lines, Point, Shape
from ktsat.render.placement import Stroke
from ktsat.render.scene import View

Place = tuple[float, float]  # A row and a column. Whole numbers are the centres of cells.

_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))  # The shift across each side of a square.
_HOLE_COLOUR = "#808080"

# In pixels.
THINNEST = 24  # Across a coarse strip.
_TOP_MARGIN = 18  # Room for the numbers of the columns,
_LEFT_MARGIN = 10  # and of the rows.
_DIGIT_WIDTH = 6.5
_AXIS_SIZE = 10
_COLUMN_NUMBERS_AT = 8.0  # From the top.
_AXIS_DIGIT = 9
_AXIS_GAP = 4
_RULING_WIDTH = 0.6
_EVERY_FIFTH_FROM = 7  # The side of a square.


class Squares:
    """A view of these cells and its axes, from `corner` on, with `gap` pixels left free round the squares."""

    def __init__(
        self,
        cells: Array,
        view: View,
        cell: float,
        axes: tuple[list[str], list[str]],
        corner: Point,
        gap: float,
    ) -> None:
        self._cells = cells
        self._view = view
        self._cell = cell
        self._corner = corner
        self._row_names, self._col_names = axes
        self._axis_width = _LEFT_MARGIN + _DIGIT_WIDTH * max(map(len, self._row_names))
        self.axes_take: Point = self._axis_width - 1, _TOP_MARGIN - 1
        left, top = self._axis_width + gap, _TOP_MARGIN + gap
        across, down = cell * len(view.cols), cell * len(view.rows)
        self.bounds: Box = corner[0] + left, corner[1] + top, across, down
        # One pixel more leaves room for the outline.
        self.width = left + across + gap + 1
        self.height = top + down + gap + 1

    def centre(self, place: Place) -> Point:
        left, top, _, _ = self.bounds
        row = place[0] - self._view.rows[0]
        col = place[1] - self._view.cols[0]
        return left + (col + 0.5) * self._cell, top + (row + 0.5) * self._cell

    def box(self, square: Square) -> Box:
        return d.box_round(self.centre(square), self._cell)

    def box_of(self, rows: range, cols: range) -> Box:
        """What is in view of a rectangle of squares, which must reach into the view."""
        view = self._view
        left, top, _, _ = self.box((max(rows[0], view.rows[0]), max(cols[0], view.cols[0])))
        x, y, _, _ = self.box((min(rows[-1], view.rows[-1]), min(cols[-1], view.cols[-1])))
        return left, top, x + self._cell - left, y + self._cell - top

    def stroke(self, origin: Square, leap: Shift, trim: float) -> list[Stroke]:
        """What is in view of a leap, if anything, when `trim` squares are cut off either end."""
        (row, col), (down, right) = origin, leap
        trimmed = trim / math.hypot(down, right)
        enters_rows, leaves_rows = _within(self._view.rows, row, down)
        enters_cols, leaves_cols = _within(self._view.cols, col, right)
        first = max(trimmed, enters_rows, enters_cols)
        last = min(1 - trimmed, leaves_rows, leaves_cols)
        if first >= last:
            return []
        return [[self.centre((row + part * down, col + part * right)) for part in (first, last)]]

    def chequers(self, strong_colours: bool, layer: int = 0) -> Iterator[Boxes]:
        """The light squares, and the dark ones."""
        dark = d.DEEP if strong_colours else d.DARK
        squares = self._in_view()
        for parity, fill in enumerate((d.LIGHT, dark)):
            yield Boxes([self.box(each) for each in squares if (layer + sum(each)) % 2 == parity], fill)

    def holes(self) -> Iterator[Shape]:
        """Among blank squares a hole would look like one more. Each is filled and framed, so leaps can be counted."""
        view = self._view
        boxes = [self.box((row, col)) for row in view.rows for col in view.cols if not self._cells[row, col]]
        yield Boxes(boxes, _HOLE_COLOUR)
        yield Lines([d.corners_of(box) for box in boxes], d.PAPER, _RULING_WIDTH)

    def _in_view(self) -> list[Square]:
        return [(row, col) for row in self._view.rows for col in self._view.cols if self._cells[row, col]]

    def axes(self, least_size: float) -> Labels:
        """The names of the columns and the rows."""
        left, top = self._corner
        every = self._axis_interval(least_size)
        texts: list[tuple[Point, str]] = []
        for col, name in zip(self._view.cols, self._col_names, strict=True):
            if col % every == 0:
                x, _ = self.centre((0, col))
                texts.append(((x, top + _COLUMN_NUMBERS_AT), name))
        for row, name in zip(self._view.rows, self._row_names, strict=True):
            if row % every == 0:
                _, y = self.centre((row, 0))
                texts.append(((left + self._axis_width / 2 - 1, y), name))
        return Labels(texts, max(_AXIS_SIZE, least_size), d.FAINT)

    def _axis_interval(self, least_size: float) -> int:
        """Every so many rows and columns are numbered."""
        if self._cell >= max(least_size, _AXIS_DIGIT * len(self._col_names[-1]) + _AXIS_GAP):
            return 1
        if self._cell >= _EVERY_FIFTH_FROM:
            return 5
        return 10

    def outline(self) -> Lines:
        """The sides that have no square beyond them."""
        sides = [
            self._side(row, col, down, right)
            for row, col in self._in_view()
            for down, right in _SIDES
            if not self._is_square(row + down, col + right)
        ]
        return Lines(sides, d.EDGE, 1)

    def rulings(self) -> Lines:
        """The sides that two squares share. Those in one row, or column, are joined up."""
        view = self._view
        cells = self._cells[view.rows.start : view.rows.stop, view.cols.start : view.cols.stop]
        left, top, _, _ = self.bounds
        runs: list[Stroke] = []
        for row, first, last in _stretches(cells[:-1] & cells[1:]):
            runs.append([(left + col * self._cell, top + (row + 1) * self._cell) for col in (first, last)])
        for col, first, last in _stretches(cells.T[:-1] & cells.T[1:]):
            runs.append([(left + (col + 1) * self._cell, top + row * self._cell) for row in (first, last)])
        return Lines(runs, d.EDGE, _RULING_WIDTH)

    def _is_square(self, row: int, col: int) -> bool:
        rows, cols = self._cells.shape
        return 0 <= row < rows and 0 <= col < cols and bool(self._cells[row, col])

    def _side(self, row: int, col: int, down: int, right: int) -> Stroke:
        """The two corners of the side that this shift crosses."""
        one = row + (down + right) / 2, col + (right + down) / 2
        other = row + (down - right) / 2, col + (right - down) / 2
        return [self.centre(one), self.centre(other)]


def _stretches(flags: Array) -> Iterator[tuple[int, int, int]]:
    """For each stretch of true flags, its row, its first column and the column after its last."""
    rows, cols = np.nonzero(np.diff(flags, axis=1, prepend=False, append=False))
    return zip(rows[::2].tolist(), cols[::2].tolist(), cols[1::2].tolist(), strict=True)


def _within(span: range, origin: int, leap: int) -> tuple[float, float]:
    """Between which fractions of its length a leap along one axis is in these rows, or columns."""
    if leap == 0:
        return (0, 1) if origin in span else (0, 0)
    near = (span[0] - 0.5 - origin) / leap
    far = (span[-1] + 0.5 - origin) / leap
    return min(near, far), max(near, far)


def sampled(view: View, board_cols: int, longest: int) -> Array:
    """The numbers of the cells in every so many rows and columns, so that neither side passes `longest`."""
    rows, cols = len(view.rows), len(view.cols)
    row_stride, col_stride = math.ceil(rows / longest), math.ceil(cols / longest)
    stride = max(row_stride, col_stride)
    if min(rows, cols) > THINNEST * stride:  # Only a thin strip is drawn out of proportion.
        row_stride = col_stride = stride
    firsts = np.arange(view.rows.start, view.rows.stop, row_stride, dtype=np.int32) * board_cols
    return np.add.outer(firsts, np.arange(view.cols.start, view.cols.stop, col_stride, dtype=np.int32))
