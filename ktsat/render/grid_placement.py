"""A flat board on the paper, with the arrows that say which of its edges are joined."""

from __future__ import annotations

from collections.abc import Iterator

from ktsat.core.board import Array, Square
from ktsat.core.geometry import vectors
from ktsat.core.grid_graph import GridGraph, Shift
from ktsat.render import seams
from ktsat.render.drawing import Point, Shape
from ktsat.render.placement import (
    SMALLEST_CELL_CLOSE_UP,
    Coarse,
    Fine,
    Key,
    Patch,
    Scale,
    Stroke,
)
from ktsat.render.scene import View, view_of
from ktsat.render.squares import THINNEST, Squares, sampled

_CLOSE_UP_ROWS, _CLOSE_UP_COLS = 30, 40
_ZOOM_UP_TO = 1000  # Pixels along the longer side.


def place_grid(graph: GridGraph, scale: Scale, focus: Array | None, frame: View) -> Fine | Coarse:
    """The whole frame; or if that is large, the part round the `focus`."""
    view = frame
    if focus is not None and max(graph.rows, graph.cols) > _CLOSE_UP_COLS:
        view = view_of(graph.names(focus), frame, _CLOSE_UP_ROWS, _CLOSE_UP_COLS)
    rows, cols = len(view.rows), len(view.cols)
    smallest = scale.smallest_cell if focus is None else SMALLEST_CELL_CLOSE_UP
    cell = min(scale.largest_cell, max(smallest, scale.side // max(rows, cols)))
    if rows * cols > scale.cells or max(rows, cols) * cell > scale.longest:
        return CoarseGrid(graph, frame, scale.pixels)
    grid = Grid(graph, view, cell)
    grid.note = view.note(frame)
    return grid


class Grid(Fine):
    """A view of a grid, at `cell` pixels a square."""

    graph: GridGraph

    def __init__(self, graph: GridGraph, view: View, cell: float) -> None:
        self.graph = graph
        self.view = view
        self.cell = cell
        self.note = view.note(View.whole(graph.board))
        self.squares = Squares(graph.board.cells, view, cell, gap=seams.room_for(graph))
        self.width, self.height = self.squares.width, self.squares.height
        self.axes_take = self.squares.axes_take

    def shows(self, nodes: Array) -> Array:
        return self.view.holds(*self.graph.places(nodes))

    def centres(self, nodes: Array) -> list[Point]:
        return [self.squares.centre(square) for square in self.graph.names(nodes)]

    def strokes(self, tails: Array, heads: Array, trim: float = 0) -> list[list[Stroke]]:
        leaps = vectors(self.graph, tails, heads).tolist()
        moves = zip(self.graph.names(tails), self.graph.names(heads), leaps, strict=True)
        return [self._strokes_of(tail, head, leap, trim) for tail, head, leap in moves]

    def _strokes_of(self, tail: Square, head: Square, leap: Shift, trim: float) -> list[Stroke]:
        """A move that wraps has two: it leaves by one edge, and comes in by the other."""
        down, right = leap
        strokes = self.squares.stroke(tail, leap, trim)
        seams_crossed = (tail[1] + right) // self.graph.cols
        if self.graph.twists and seams_crossed % 2 == 1:
            down = -down  # It comes in upside down.
        behind_head = head[0] - down, head[1] - right
        if behind_head != tail:
            strokes += self.squares.stroke(behind_head, (down, right), trim)
        return strokes

    def ground(self, strong_colours: bool) -> Iterator[Shape]:
        yield from self.squares.chequers(strong_colours)
        yield self.squares.axes()

    def blank_ground(self) -> Iterator[Shape]:
        return self.squares.holes()

    def rulings(self) -> Iterator[Shape]:
        yield self.squares.rulings()

    def frame(self) -> Iterator[Shape]:
        yield self.squares.outline()
        yield from seams.arrows(self.graph, self.view, self.squares.bounds)

    def keys(self, has_path: bool) -> Iterator[Key]:
        return seams.keys(self.graph)


class CoarseGrid(Coarse):
    """A pixel for each square. A board past `longest` shows every so many squares."""

    graph: GridGraph

    def __init__(self, graph: GridGraph, view: View, longest: int) -> None:
        self.graph = graph
        self.view = view
        nodes = sampled(view, graph.cols, longest)
        zoom = max(1, min(longest, _ZOOM_UP_TO) // max(nodes.shape))
        height, width = (max(THINNEST, side * zoom) for side in nodes.shape)
        gap = seams.room_for(graph)
        self.patches = [Patch((gap, gap, width, height), nodes)]
        self.width, self.height = width + 2 * gap, height + 2 * gap

    def frame(self) -> Iterator[Shape]:
        return seams.arrows(self.graph, self.view, self.patches[0].box)

    def keys(self, has_path: bool) -> Iterator[Key]:
        return seams.keys(self.graph)
