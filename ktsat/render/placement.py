"""Where the squares and moves of a board lie on the paper."""

from __future__ import annotations

import math

from ktsat.core.board import Array, Square
from ktsat.core.geometry import vectors
from ktsat.core.grid_graph import GridGraph, Shift
from ktsat.render.drawing import Box, Point
from ktsat.render.scene import View

Place = tuple[float, float]  # A row and a column. Whole numbers are the centres of cells.
Stroke = tuple[Point, Point]

# Room for the numbers of the rows and columns, in pixels.
_TOP_MARGIN = 18
_LEFT_MARGIN = 10
_DIGIT_WIDTH = 6.5


class Placement:
    """A view of a grid, at `cell` pixels a square."""

    def __init__(self, graph: GridGraph, view: View, cell: float) -> None:
        self.graph = graph
        self.view = view
        self.cell = cell
        self.left = _LEFT_MARGIN + _DIGIT_WIDTH * len(str(view.rows[-1]))
        self.top = _TOP_MARGIN
        # One pixel more leaves room for the outline.
        self.width = self.left + cell * len(view.cols) + 1
        self.height = self.top + cell * len(view.rows) + 1

    def squares(self) -> list[Square]:
        """Those in view, in reading order."""
        return [
            (row, col) for row in self.view.rows for col in self.view.cols if (row, col) in self.graph.board
        ]

    def centre(self, place: Place) -> Point:
        row = place[0] - self.view.rows[0]
        col = place[1] - self.view.cols[0]
        return self.left + (col + 0.5) * self.cell, self.top + (row + 0.5) * self.cell

    def box(self, square: Square) -> Box:
        x, y = self.centre(square)
        return x - self.cell / 2, y - self.cell / 2, self.cell, self.cell

    def strokes(self, tails: Array, heads: Array, trim: float = 0) -> list[list[Stroke]]:
        """For each move, what shows of it when `trim` squares are cut off either end."""
        leaps = vectors(self.graph, tails, heads).tolist()
        moves = zip(self.graph.names(tails), self.graph.names(heads), leaps, strict=True)
        return [self._strokes_of(tail, head, leap, trim) for tail, head, leap in moves]

    def _strokes_of(self, tail: Square, head: Square, leap: Shift, trim: float) -> list[Stroke]:
        """A move that wraps has two: it leaves by one edge, and comes in by the other."""
        down, right = leap
        origins = [tail]
        behind_head = head[0] - down, head[1] - right
        if behind_head != tail:
            origins.append(behind_head)
        trimmed = trim / math.hypot(down, right)
        strokes = []
        for row, col in origins:
            enters_rows, leaves_rows = _within(self.view.rows, row, down)
            enters_cols, leaves_cols = _within(self.view.cols, col, right)
            first = max(trimmed, enters_rows, enters_cols)
            last = min(1 - trimmed, leaves_rows, leaves_cols)
            if first < last:
                beginning = self.centre((row + first * down, col + first * right))
                end = self.centre((row + last * down, col + last * right))
                strokes.append((beginning, end))
        return strokes


def _within(span: range, origin: int, leap: int) -> tuple[float, float]:
    """Between which fractions of its length a leap along one axis is in these rows, or columns."""
    if leap == 0:
        return (0, 1) if origin in span else (0, 0)
    near = (span[0] - 0.5 - origin) / leap
    far = (span[-1] + 0.5 - origin) / leap
    return min(near, far), max(near, far)
