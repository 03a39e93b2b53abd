"""A tour as shapes: its line, two arrows, its ends, and the numbers of its steps where they fit."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Labels, Lines, Point, Polygon, Shape
from ktsat.render.placement import Placement, Stroke

_BANDS = 32  # The line has so many colours.

# In pixels.
_TWO_DIGITS_FROM = 24  # The side of a square that has room for them.
_FURTHER_DIGIT = 5
_THINNEST_LINE = 1.1
_SMALLEST_ARROW = 4.0
_SMALLEST_END = 3.5
_TOUCHING = 0.01

# In sides of a square.
_LINES_TO_A_SIDE = 18
_ARROW_SIZE = 0.17
_END_RADIUS = 0.3
_SHORT_NUMBER_RADIUS = 0.27
_LONG_NUMBER_RADIUS = 0.33
_NUMBER_SIZE = 0.28

_ARROW_BARB = 0.6  # How far back and aside a barb lies, if the tip lies 1 ahead.
_START_SWELL = 1.1  # A disc must be so much wider than a box to look as large.


def tour_shapes(placement: Placement, order: Array, closed: bool, plain: bool) -> Iterator[Shape]:
    """From the lowest to the uppermost. A `plain` line is all ink; another runs from dark to light."""
    tails, heads = Instance(placement.graph, closed).moves_along(order)
    moves = placement.strokes(tails, heads)
    yield from _line(moves, placement.cell, plain)
    yield from _arrows(moves, placement.cell, plain)
    centres = [placement.centre(square) for square in placement.graph.names(order)]
    yield from _steps(centres, placement.cell)


def _colour(fraction: float, plain: bool) -> str:
    return d.INK if plain else d.ramp_colour(fraction * d.LINE_RAMP)


def _line(moves: list[list[Stroke]], cell: float, plain: bool) -> Iterator[Lines]:
    bands: dict[int, list[list[Point]]] = defaultdict(list)
    for index, strokes in enumerate(moves):
        band = 0 if plain else index * _BANDS // len(moves)
        _extend(bands[band], strokes)
    width = max(_THINNEST_LINE, cell / _LINES_TO_A_SIDE)
    for band, runs in bands.items():
        yield Lines(runs, _colour(band / _BANDS, plain), width)


def _extend(runs: list[list[Point]], strokes: list[Stroke]) -> None:
    """A stroke goes on from the last run if it can, which keeps the file small."""
    for beginning, end in strokes:
        if runs and math.dist(runs[-1][-1], beginning) < _TOUCHING:
            runs[-1].append(end)
        else:
            runs.append([beginning, end])


def _arrows(moves: list[list[Stroke]], cell: float, plain: bool) -> Iterator[Polygon]:
    """One on the first move, and one on the last."""
    size = max(_SMALLEST_ARROW, cell * _ARROW_SIZE)
    if moves and moves[0]:
        yield _arrow(moves[0][0], size, _colour(0, plain))
    if len(moves) > 1 and moves[-1]:
        yield _arrow(moves[-1][0], size, _colour(1, plain))


def _arrow(stroke: Stroke, size: float, colour: str) -> Polygon:
    """An arrowhead at the middle of a stroke."""
    (tail_x, tail_y), (head_x, head_y) = stroke
    scale = size / math.dist(*stroke)
    dx, dy = (head_x - tail_x) * scale, (head_y - tail_y) * scale
    x, y = (tail_x + head_x) / 2, (tail_y + head_y) / 2
    tip = x + dx, y + dy
    one_barb = x - _ARROW_BARB * (dx + dy), y + _ARROW_BARB * (dx - dy)
    other_barb = x + _ARROW_BARB * (dy - dx), y - _ARROW_BARB * (dx + dy)
    return Polygon([tip, one_barb, other_barb], colour)


def _steps(centres: list[Point], cell: float) -> Iterator[Shape]:
    further_digits = max(0, len(str(len(centres))) - 2)
    if cell < _TWO_DIGITS_FROM + _FURTHER_DIGIT * further_digits:
        yield from _ends(centres, max(_SMALLEST_END, cell * _END_RADIUS))
        return
    radius = cell * (_LONG_NUMBER_RADIUS if further_digits else _SHORT_NUMBER_RADIUS)
    yield Discs(centres[1:-1], radius, d.PAPER, d.EDGE)
    yield from _ends(centres, radius)
    numbers = [(centre, str(step)) for step, centre in enumerate(centres, 1)]
    yield Labels(numbers[1:-1], cell * _NUMBER_SIZE)
    yield Labels([numbers[0], numbers[-1]], cell * _NUMBER_SIZE, d.PAPER, bold=True)


def _ends(centres: list[Point], radius: float) -> Iterator[Shape]:
    """A box on the last square, and a disc on the first."""
    x, y = centres[-1]
    yield Boxes([(x - radius, y - radius, 2 * radius, 2 * radius)], d.ALERT)
    yield Discs([centres[0]], radius * _START_SWELL, d.BLUE)
