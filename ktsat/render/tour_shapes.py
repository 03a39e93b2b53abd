"""A tour as shapes: its line, two arrows, its ends, and the numbers of its steps where they fit."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Labels, Lines, Point, Polygon, Shape
from ktsat.render.placement import Fine, Stroke, cell_for_numbers, signpost_shapes

_BANDS = 32  # The line has so many colours.
_MOST_FAR_MOVES = 100  # More would be a tangle, and are left to their signposts.

# In pixels.
_THINNEST_LINE = 1.1
_FAR_LINE = 0.9
_SMALLEST_ARROW = 4.0
_SMALLEST_END = 3.5
_SMALLEST_SIGNPOST = 9
_TOUCHING = 0.01

# In sides of a square.
_LINES_TO_A_SIDE = 18
_ARROW_SIZE = 0.17
_END_RADIUS = 0.3
_SHORT_NUMBER_RADIUS = 0.27
_LONG_NUMBER_RADIUS = 0.33
_NUMBER_SIZE = 0.28
_SIGNPOST_SIZE = 0.2
_SIGNPOST_AT = 0.33  # Right of the centre, and below it.

_START_SWELL = 1.1  # A disc must be so much wider than a box to look as large.


class TourShapes:
    """The shapes of any run of a path's steps, counted from 0: a picture takes all, and a player one by one.

    Move `i` leaves step `i`. A `plain` line is all ink; another runs from dark to light.
    """

    def __init__(
        self, placement: Fine, order: Array, closed: bool, plain: bool, numbered: bool = True
    ) -> None:
        tails, heads = Instance(placement.graph, closed).moves_along(order)
        self._cell = placement.cell
        self._plain = plain
        self._signpost_size = max(_SMALLEST_SIGNPOST, placement.small_print, _SIGNPOST_SIZE * self._cell)
        self._strokes = placement.strokes(tails, heads)
        self._signposts = placement.signposts(tails, heads)
        self._centres = placement.centres(order)
        self._draws_far_moves = len(tails) - self._signposts.count("") <= _MOST_FAR_MOVES
        self._has_numbers = numbered and self._cell >= cell_for_numbers(len(order))
        self._width = max(_THINNEST_LINE, self._cell / _LINES_TO_A_SIDE)
        self.moves, self.steps = range(len(tails)), range(len(order))

    def whole(self) -> Iterator[Shape]:
        """From the lowest to the uppermost."""
        yield from self.lines(self.moves)
        yield from self._arrows()
        yield from self.stops(self.steps[1:-1])
        yield from self.end(self.steps[-1])
        yield from self.start()
        yield from self.signposts(self.moves)

    def _colour(self, fraction: float) -> str:
        return d.INK if self._plain else d.ramp_colour(fraction * d.LINE_RAMP)

    def lines(self, moves: range) -> Iterator[Lines]:
        """A move that has a signpost is thin and pale, and lies below the others."""
        styles: dict[tuple[float, int], list[Stroke]] = defaultdict(list)
        for move in moves:
            band = 0 if self._plain else move * _BANDS // len(self.moves)
            if not self._signposts[move]:
                _extend(styles[self._width, band], self._strokes[move])
            elif self._draws_far_moves:
                _extend(styles[_FAR_LINE, band], self._strokes[move])
        for (width, band), runs in sorted(styles.items()):
            colour = self._colour(band / _BANDS)
            yield Lines(runs, d.paler(colour) if width == _FAR_LINE else colour, width)

    def stressed(self, moves: range) -> Iterator[Lines]:
        """Those that have a signpost, in the colour of the end, so that the eye can follow them."""
        for move in moves:
            if self._signposts[move]:
                yield Lines(self._strokes[move], d.ALERT, self._width)

    def _arrows(self) -> Iterator[Polygon]:
        """One on the first move, and one on the last."""
        size = max(_SMALLEST_ARROW, self._cell * _ARROW_SIZE)
        for fraction, move in enumerate(sorted({*self.moves[:1], *self.moves[-1:]})):
            if self._strokes[move] and not self._signposts[move]:
                stroke = self._strokes[move][0]
                middle = len(stroke) // 2
                (x, y), (far_x, far_y) = stroke[middle - 1 : middle + 1]
                way = far_x - x, far_y - y
                yield d.arrowhead(((x + far_x) / 2, (y + far_y) / 2), way, size, self._colour(fraction))

    @property
    def _radius(self) -> float:
        if not self._has_numbers:
            return max(_SMALLEST_END, self._cell * _END_RADIUS)
        return self._cell * (_LONG_NUMBER_RADIUS if len(self.steps) >= 100 else _SHORT_NUMBER_RADIUS)

    def stops(self, steps: range) -> Iterator[Shape]:
        """A numbered disc for each, if there is room."""
        if self._has_numbers:
            yield Discs([self._centres[step] for step in steps], self._radius, d.PAPER, d.EDGE)
            yield Labels(self._numbers(steps), self._cell * _NUMBER_SIZE)

    def start(self) -> Iterator[Shape]:
        yield Discs(self._centres[:1], self._radius * _START_SWELL, d.BLUE)
        yield from self._white_number(0)

    def end(self, step: int) -> Iterator[Shape]:
        yield Boxes([d.box_round(self._centres[step], 2 * self._radius)], d.ALERT)
        yield from self._white_number(step)

    def _white_number(self, step: int) -> Iterator[Labels]:
        if self._has_numbers:
            yield Labels(self._numbers(range(step, step + 1)), self._cell * _NUMBER_SIZE, d.PAPER, bold=True)

    def _numbers(self, steps: range) -> list[tuple[Point, str]]:
        return [(self._centres[step], str(step + 1)) for step in steps]

    def signposts(self, moves: range) -> list[Shape]:
        """Each stands at the corner of the square that its move leaves."""
        shift = _SIGNPOST_AT * self._cell
        posts = [(self._centres[move], self._signposts[move]) for move in moves if self._signposts[move]]
        texts = [((x + shift, y + shift), text) for (x, y), text in posts]
        return signpost_shapes(texts, self._signpost_size)


def _extend(runs: list[Stroke], strokes: list[Stroke]) -> None:
    """A stroke goes on from the last run if it can, which keeps the file small."""
    for stroke in strokes:
        if runs and math.dist(runs[-1][-1], stroke[0]) < _TOUCHING:
            runs[-1].extend(stroke[1:])
        else:
            runs.append(list(stroke))
