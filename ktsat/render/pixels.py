"""A coarse board: each node is coloured by its step, or by its mark."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.figure import Figure
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import AnyBoard
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Drawing, Labels, Pixels, Point, Shape
from ktsat.render.placement import Coarse, Key

_PALETTE_SIZE = 256  # So a cell's colour takes one byte.
_MOST_MARKS = 20
_STEPS_AT_ONCE = 1 << 20  # This bounds the memory that a long tour needs.


def pixel_panel(placement: Coarse, figure: Figure, path: Array | None) -> Drawing:
    palette, codes = _coloured(placement.graph, figure, path)
    drawing = Drawing(placement.width, placement.height, first_square=placement.first_square())
    drawing.add(*(Pixels(box, palette[codes[nodes]]) for box, nodes in placement.patches))
    drawing.add(*placement.frame())
    return drawing


def _coloured(graph: MoveGraph, figure: Figure, path: Array | None) -> tuple[Array, Array]:
    """A palette, and each node's index in it. It holds the hole, the square, the marks and then the steps."""
    colours = [d.PAPER, d.DARK]
    first_mark = len(colours)
    for colour in d.mark_colours(figure)[:_MOST_MARKS]:
        # A single grey pixel would be lost among the dark steps.
        colours.append(d.ALERT if colour == d.SPECIAL["x"] else colour)
    first_shade = len(colours)
    shades = _PALETTE_SIZE - first_shade
    codes = np.append(graph.present, False).view(np.uint8)  # The last is that of NO_NODE.
    if path is not None:
        for first in range(0, len(path), _STEPS_AT_ONCE):
            nodes = path[first : first + _STEPS_AT_ONCE]
            steps = np.arange(first, first + len(nodes))
            codes[nodes] = first_shade + steps * shades // len(path)
    for code, mark in enumerate(figure.marks[:_MOST_MARKS], first_mark):
        codes[graph.nodes_named(mark.squares)] = code
    fixed = np.array([d.rgb(colour) for colour in colours], dtype=np.uint8)
    return np.concatenate([fixed, d.ramp(np.linspace(0, 1, shades))]), codes


# What helps to find one's way on a board of pixels: axes, and the two ends of the tour


# In pixels.
MARGINS = (60, 32)  # What the axes need at the side of the board, and above it.
_AXIS_SIZE = 20
_AXIS_SPACING = 110  # At least, from one number to the next.
_END_RADIUS = 8
_HALO = 3


def axes(placement: Coarse, board: AnyBoard) -> Iterator[Labels]:
    """Round numbers along a flat board. The layers of a box have their headings, and no room for more."""
    if not isinstance(board, Board) or board.layers is not None:
        return
    left, top, width, height = placement.patches[0].box
    texts = [((left + at, -MARGINS[1] / 2), text) for at, text in _ticks(board.cols, width)]
    texts += [((-MARGINS[0] / 2, top + at), text) for at, text in _ticks(board.rows, height)]
    yield Labels(texts, _AXIS_SIZE, d.FAINT)


def _ticks(lines: int, length: float) -> list[tuple[float, str]]:
    intervals = (digit * 10**power for power in itertools.count() for digit in (1, 2, 5))
    every = next(each for each in intervals if each * length / lines >= _AXIS_SPACING)
    return [((line + 0.5) * length / lines, str(line)) for line in range(0, lines, every)]


def ends(placement: Coarse, board: AnyBoard, path: Array) -> Iterator[Shape]:
    start, end = (_point_of(placement, board, int(node)) for node in (path[0], path[-1]))
    yield Boxes([d.box_round(end, 2 * (_END_RADIUS + _HALO))], d.PAPER)
    yield Boxes([d.box_round(end, 2 * _END_RADIUS)], d.ALERT)
    yield Discs([start], _END_RADIUS, d.BLUE, d.PAPER)


def end_keys() -> Iterator[Key]:
    yield Key([Discs([d.KEY_CENTRE], _END_RADIUS - 1, d.BLUE)], "start")
    yield Key([Boxes([d.box_round(d.KEY_CENTRE, 2 * (_END_RADIUS - 2))], d.ALERT)], "end")


def _point_of(placement: Coarse, board: AnyBoard, node: int) -> Point:
    """The pixel that shows a node; or if only every so many are shown, the nearest."""
    found = []
    for (left, top, width, height), nodes in placement.patches:
        distances = _distances(board, nodes, node)
        row, col = divmod(int(distances.argmin()), nodes.shape[1])
        point = left + (col + 0.5) * width / nodes.shape[1], top + (row + 0.5) * height / nodes.shape[0]
        found.append((int(distances[row, col]), point))
    return min(found)[1]


def _distances(board: AnyBoard, nodes: Array, node: int) -> Array:
    if not isinstance(board, Board):
        return np.asarray(np.abs(nodes - node))
    shape = board.cells.shape
    along = zip(np.unravel_index(nodes, shape), np.unravel_index(node, shape), strict=True)
    return np.asarray(sum(np.abs(theirs - own) for theirs, own in along))
