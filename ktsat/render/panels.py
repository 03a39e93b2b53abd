"""One board with what lies on it: as shapes where the squares are large enough, and else as pixels."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array, Square
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.graph import DARK, LIGHT
from ktsat.core.problem import Problem
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Boxes, Drawing, Labels, Lines, Pixels, Point
from ktsat.render.placement import Placement
from ktsat.render.scene import View
from ktsat.render.tour_shapes import tour_shapes

_SIDES = ((0, 1), (1, 0), (0, -1), (-1, 0))  # The shift across each side of a square.

# In pixels.
_AXIS_SIZE = 10
_COLUMN_NUMBERS_AT = 8.0  # From the top.
_AXIS_DIGIT = 9
_AXIS_GAP = 4
_EVERY_FIFTH_FROM = 7  # The side of a square.
_SYMBOLS_FROM = 12  # Likewise.
_THINNEST_MOVE = 1.2

# How many of each would span a square.
_MOVE_LINES = 20
_NARROW_INSETS = 28
_WIDE_INSETS = 5
_SYMBOLS = 2.4
_SMALL_SYMBOLS = 4.4
_NUMBERS = 2.3

# In sides of a square.
_MOVE_TRIM = 0.22  # A move stops so far short of the centres, where the symbols are.
_SMALL_SYMBOL_DROP = 0.33

_DIGIT_WIDTH = 0.7  # In font sizes.
_MOST_SYMBOLS = 3  # On one square.
_MOST_SMALL_SYMBOLS = 5


class Panel:
    """A view of a board, at `cell` pixels a square. Each method adds a layer to `drawing`."""

    def __init__(self, problem: Problem, view: View, cell: float) -> None:
        self.graph = problem.graph
        self.view = view
        self.cell = cell
        self.placement = Placement(problem.graph, view, cell)
        self.drawing = Drawing(self.placement.width, self.placement.height)

    def board(self, strong_colours: bool) -> None:
        """The squares, and the numbers of their rows and columns."""
        boxes: dict[int, list[Box]] = {LIGHT: [], DARK: []}
        for square in self.placement.squares():
            colour = self.graph.colour(self.graph.node(square))
            boxes[colour].append(self.placement.box(square))
        dark_fill = d.DEEP if strong_colours else d.DARK
        self.drawing.add(Boxes(boxes[LIGHT], d.LIGHT), Boxes(boxes[DARK], dark_fill), self._axes())

    def _axes(self) -> Labels:
        every = self._axis_interval()
        texts: list[tuple[Point, str]] = []
        for col in self.view.cols:
            if col % every == 0:
                x, _ = self.placement.centre((0, col))
                texts.append(((x, _COLUMN_NUMBERS_AT), str(col)))
        for row in self.view.rows:
            if row % every == 0:
                _, y = self.placement.centre((row, 0))
                texts.append(((self.placement.left / 2 - 1, y), str(row)))
        return Labels(texts, _AXIS_SIZE, d.FAINT)

    def _axis_interval(self) -> int:
        """Every so many rows and columns are numbered."""
        if self.cell >= _AXIS_DIGIT * len(str(self.view.cols[-1])) + _AXIS_GAP:
            return 1
        if self.cell >= _EVERY_FIFTH_FROM:
            return 5
        return 10

    def outline(self) -> None:
        """The sides that have no square beyond them. Seams are dashed."""
        edges, seams = [], []
        for row, col in self.placement.squares():
            for down, right in _SIDES:
                beyond = row + down, col + right
                if beyond in self.graph.board:
                    continue
                side = self._side(row, col, down, right)
                if self.graph.wrapped(*beyond) == beyond:
                    edges.append(side)
                else:
                    seams.append(side)
        self.drawing.add(Lines(edges, d.EDGE, 1), Lines(seams, d.FAINT, 1, dashed=True))

    def _side(self, row: int, col: int, down: int, right: int) -> list[Point]:
        """The two corners of the side that this shift crosses."""
        one = row + (down + right) / 2, col + (right + down) / 2
        other = row + (down - right) / 2, col + (right - down) / 2
        return [self.placement.centre(one), self.placement.centre(other)]

    def fills(self, figure: Figure) -> None:
        """The colours of the marks. A square in several marks is striped with them all."""
        fills: dict[Square, list[str]] = defaultdict(list)
        for square, _, colour in self._marked(figure):
            fills[square].append(colour)
        # Where the squares' own colours matter, they must show round the marks.
        inset = self.cell / (_WIDE_INSETS if figure.colours else _NARROW_INSETS)
        side = self.cell - 2 * inset
        stripes: dict[str, list[Box]] = defaultdict(list)
        for square, colours in fills.items():
            left, top, _, _ = self.placement.box(square)
            width = side / len(colours)
            for index, colour in enumerate(colours):
                stripes[colour].append((left + inset + index * width, top + inset, width, side))
        for colour, boxes in stripes.items():
            self.drawing.add(Boxes(boxes, colour))

    def _marked(self, figure: Figure) -> Iterator[tuple[Square, Mark, str]]:
        """Each square in view of each mark, with the mark and its colour."""
        for mark, colour in zip(figure.marks, d.mark_colours(figure), strict=True):
            for square in mark.squares:
                if square in self.view:
                    yield square, mark, colour

    def moves(self, figure: Figure) -> None:
        """The forced moves, and dashed, the unused ones."""
        width = max(_THINNEST_MOVE, self.cell / _MOVE_LINES)
        self.drawing.add(
            Lines(self._runs(figure.forced), d.INK, width),
            Lines(self._runs(figure.unused), d.ALERT, width, dashed=True),
        )

    def _runs(self, moves: tuple[Move, ...]) -> list[list[Point]]:
        shown = [(tail, head) for tail, head in moves if tail in self.view or head in self.view]
        tails = self.graph.nodes_named(tail for tail, _ in shown)
        heads = self.graph.nodes_named(head for _, head in shown)
        return [list(stroke) for move in self.placement.strokes(tails, heads, _MOVE_TRIM) for stroke in move]

    def path(self, cells: Array, closed: bool, plain: bool) -> None:
        """A tour, or a part of one. A `plain` line is all ink; another runs from dark to light."""
        self.drawing.add(*tour_shapes(self.placement, cells, closed, plain))

    def symbols(self, figure: Figure, beside_a_path: Array | None) -> None:
        """The symbols of the marks, and the figure's numbers."""
        inks = {square: d.ink_on(colour) for square, _, colour in self._marked(figure)}
        texts = [*self._symbol_texts(figure, beside_a_path), *self._number_texts(figure)]
        by_style: dict[tuple[float, str], list[tuple[Point, str]]] = defaultdict(list)
        for square, point, text, size in texts:
            by_style[size, inks.get(square, d.INK)].append((point, text))
        for (size, ink), alike in by_style.items():
            self.drawing.add(Labels(alike, size, ink, bold=True))

    def _symbol_texts(self, figure: Figure, path: Array | None) -> Iterator[_Text]:
        if self.cell < _SYMBOLS_FROM:
            return
        symbols: dict[Square, str] = defaultdict(str)
        for square, mark, _ in self._marked(figure):
            symbols[square] += mark.symbol
        visited = set() if path is None else set(self.graph.names(path))
        for square, text in symbols.items():
            x, y = self.placement.centre(square)
            if figure.numbers:  # They take the middle of the squares.
                below = x, y + _SMALL_SYMBOL_DROP * self.cell
                yield _Text(square, below, text[:_MOST_SMALL_SYMBOLS], self.cell / _SMALL_SYMBOLS)
            elif square not in visited:
                shown = "•" if text == "*" else text[:_MOST_SYMBOLS]
                yield _Text(square, (x, y), shown, self.cell / _SYMBOLS)

    def _number_texts(self, figure: Figure) -> Iterator[_Text]:
        for square, number in dict(figure.numbers).items():
            if square in self.view:
                text = str(number)
                size = self.cell / max(_NUMBERS, _DIGIT_WIDTH * len(text))
                yield _Text(square, self.placement.centre(square), text, size)


class _Text(NamedTuple):
    """What is written on a square."""

    square: Square
    point: Point
    text: str
    size: float


# Boards as pixels

_PALETTE_SIZE = 256  # So a cell's colour takes one byte.
_MOST_MARKS = 20
_STEPS_AT_ONCE = 1 << 20  # This bounds the memory that a long tour needs.
_THINNEST = 24  # Pixels across a strip.
_ZOOM_UP_TO = 1000  # Pixels along the longer side.


def pixel_panel(problem: Problem, figure: Figure, cells: Array | None, longest: int) -> Drawing:
    """Each square is coloured by its step. A board past `longest` shows every so many squares."""
    palette, codes = _coloured(problem, figure, cells)
    codes = _thinned(codes, longest)
    zoom = max(1, min(longest, _ZOOM_UP_TO) // max(codes.shape))
    height, width = (max(_THINNEST, side * zoom) for side in codes.shape)
    drawing = Drawing(width, height)
    drawing.add(Pixels((0, 0, width, height), palette[codes]))
    return drawing


def _coloured(problem: Problem, figure: Figure, path: Array | None) -> tuple[Array, Array]:
    """A palette, and each cell's index in it. It holds the hole, the square, the marks and then the steps."""
    colours = [d.PAPER, d.DARK]
    first_mark = len(colours)
    for colour in d.mark_colours(figure)[:_MOST_MARKS]:
        # A single grey pixel would be lost among the dark steps.
        colours.append(d.ALERT if colour == d.SPECIAL["x"] else colour)
    first_shade = len(colours)
    shades = _PALETTE_SIZE - first_shade
    codes = problem.board.cells.astype(np.uint8)
    if path is not None:
        for first in range(0, len(path), _STEPS_AT_ONCE):
            nodes = path[first : first + _STEPS_AT_ONCE]
            steps = np.arange(first, first + len(nodes))
            codes.flat[nodes] = first_shade + steps * shades // len(path)
    for code, mark in enumerate(figure.marks[:_MOST_MARKS], first_mark):
        if mark.squares:
            rows, cols = np.array(mark.squares).T
            codes[rows, cols] = code
    fixed = np.array([d.rgb(colour) for colour in colours], dtype=np.uint8)
    return np.concatenate([fixed, d.ramp(np.linspace(0, 1, shades))]), codes


def _thinned(codes: Array, longest: int) -> Array:
    """Every so many rows and columns, so that neither side passes `longest`."""
    row_stride, col_stride = (math.ceil(side / longest) for side in codes.shape)
    stride = max(row_stride, col_stride)
    if min(codes.shape) > _THINNEST * stride:
        return codes[::stride, ::stride]
    return codes[::row_stride, ::col_stride]  # Only a thin strip is drawn out of proportion.
