"""One board with what lies on it, as shapes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.graph import Name
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Boxes, Discs, Drawing, Labels, Lines, Point, Shape
from ktsat.render.placement import Fine, Key, Placement, Stroke
from ktsat.render.styles import STEPS, Look
from ktsat.render.tour_shapes import TourShapes

_MOST_MARKS_UNDER_COLOURS = 2  # Over more marks, a path is drawn in plain ink.

# In pixels.
_SYMBOLS_FROM = 12  # The side of a square.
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
_PLATE_RADIUS = 0.22

_DIGIT_WIDTH = 0.7  # In font sizes.


class Panel:
    """A figure on its board, and perhaps a path over that."""

    def __init__(self, placement: Fine, figure: Figure, look: Look = STEPS) -> None:
        self._look = look
        self._placement = placement
        self._figure = figure
        self._graph = placement.graph
        self._cell = placement.cell

    def drawing(self, path: Array | None = None, closed: bool = False) -> Drawing:
        drawing = Drawing(
            self._placement.width, self._placement.height, first_square=self._placement.first_square()
        )
        drawing.add(*self.below_the_path())
        if path is not None and self._look.joins_steps:
            drawing.add(*self.tour(path, closed).whole())
        elif path is not None:
            drawing.add(self._steps_not_given(path))
        drawing.add(*self._placement.name_plates(), *self.symbols(path))
        return drawing

    def below_the_path(self) -> Iterator[Shape]:
        yield from self._ground()
        yield from self._fills()
        if self._look.ruled:
            yield from self._placement.rulings()
        yield from self._placement.frame()
        width = max(_THINNEST_MOVE, self._cell / _MOVE_LINES)
        yield Lines(self._runs(self._figure.forced), d.INK, width)
        unused = self._runs(self._figure.unused)
        if unused and self._figure.marks:  # No one colour stands out on every mark.
            yield Lines(unused, d.PAPER, 2 * width)
        yield Lines(unused, d.UNUSED, width, dashed=True)

    def tour(self, path: Array, closed: bool) -> TourShapes:
        plain = len(self._figure.marks) > _MOST_MARKS_UNDER_COLOURS
        return TourShapes(self._placement, path, closed, plain, self._look.numbered_discs)

    def _ground(self) -> Iterator[Shape]:
        if self._look.chequered:
            yield from self._placement.ground(self._figure.colours)
            return
        yield from self._placement.blank_ground()
        given = self._in_view(dict(self._figure.numbers))
        yield self._placement.shaded([spot.centre for spot in given], d.DARK)

    def _steps_not_given(self, path: Array) -> Labels:
        """The number of each step that the figure does not number already."""
        given = {step for _, step in self._figure.numbers}
        centres = enumerate(self._placement.centres(path), 1)
        texts = [(centre, str(step)) for step, centre in centres if step not in given]
        return Labels(texts, number_size(self._placement, len(path)))

    def _in_view(self, names: Iterable[Name]) -> Iterator[_Spot]:
        nodes = self._graph.nodes_named(names)
        nodes = nodes[self._placement.shows(nodes)]
        return map(_Spot, nodes.tolist(), self._placement.centres(nodes))

    def _marked(self) -> Iterator[tuple[_Spot, Mark, str]]:
        """Each square in view of each mark, with the mark and its colour."""
        for mark, colour in zip(self._figure.marks, d.mark_colours(self._figure), strict=True):
            for spot in self._in_view(mark.squares):
                yield spot, mark, colour

    def _stripes(self) -> dict[_Spot, list[_Stripe]]:
        """A square is shared among its marks: each has a stripe of it, from left to right."""
        marks: dict[_Spot, list[tuple[str, str]]] = defaultdict(list)
        for spot, mark, colour in self._marked():
            marks[spot].append((mark.symbol, colour))
        tile = self._cell * self._placement.tile
        # Where the squares' own colours matter, they must show round the marks.
        inset = tile / (_WIDE_INSETS if self._figure.colours else _NARROW_INSETS)
        side = tile - 2 * inset
        stripes: dict[_Spot, list[_Stripe]] = defaultdict(list)
        for spot, its_marks in marks.items():
            left, top, _, _ = d.box_round(spot.centre, side)
            width = side / len(its_marks)
            for index, (symbol, colour) in enumerate(its_marks):
                stripes[spot].append(_Stripe((left + index * width, top, width, side), symbol, colour))
        return stripes

    def _fills(self) -> Iterator[Boxes]:
        by_colour: dict[str, list[Box]] = defaultdict(list)
        for stripes in self._stripes().values():
            for stripe in stripes:
                by_colour[stripe.colour].append(stripe.box)
        for colour, boxes in by_colour.items():
            yield Boxes(boxes, colour)

    def _runs(self, moves: tuple[Move, ...]) -> list[Stroke]:
        ends = self._graph.moves_named(moves)
        shown = ends.where(self._placement.shows(ends.tails) | self._placement.shows(ends.heads))
        return [stroke for move in self._placement.strokes(*shown, _MOVE_TRIM) for stroke in move]

    def symbols(self, beside_a_path: Array | None) -> Iterator[Shape]:
        """The symbols of the marks, and the figure's numbers."""
        stripes = self._stripes()
        numbered = self._in_view(dict(self._figure.numbers))
        striped = [spot.centre for spot in numbered if len(stripes.get(spot, ())) > 1]
        if striped:  # No one ink can be read across stripes.
            yield Discs(striped, _PLATE_RADIUS * self._cell * self._placement.tile, d.PAPER)
        by_style: dict[tuple[float, str], list[tuple[Point, str]]] = defaultdict(list)
        texts = *self._symbol_texts(stripes, beside_a_path), *self._number_texts(stripes)
        for point, text, size, ink in texts:
            by_style[size, ink].append((point, text))
        for (size, ink), alike in by_style.items():
            yield Labels(alike, size, ink, bold=True)

    def _symbol_texts(self, stripes: dict[_Spot, list[_Stripe]], path: Array | None) -> Iterator[_Text]:
        """Each symbol stands on its own stripe."""
        if self._cell < _SYMBOLS_FROM:
            return
        visited = set() if path is None else set(path.tolist())
        for (node, (_, y)), its_stripes in stripes.items():
            size = self._cell / _SYMBOLS
            if self._figure.numbers:  # They take the middle of the squares.
                y += _SMALL_SYMBOL_DROP * self._cell * self._placement.tile
                size = self._cell / _SMALL_SYMBOLS
            elif node in visited:
                continue
            for (left, _, width, _), symbol, colour in its_stripes:
                text = "•" if symbol == "*" else symbol
                fitting = size if len(its_stripes) == 1 else min(size, width / (_DIGIT_WIDTH * len(text)))
                yield _Text((left + width / 2, y), text, fitting, d.ink_on(colour))

    def _number_texts(self, stripes: dict[_Spot, list[_Stripe]]) -> Iterator[_Text]:
        texts = {self._graph.node(square): str(number) for square, number in self._figure.numbers}
        tile = self._cell * self._placement.tile
        for spot in self._in_view(dict(self._figure.numbers)):
            text, below = texts[spot.node], stripes.get(spot, [])
            ink = d.ink_on(below[0].colour) if len(below) == 1 else d.INK
            yield _Text(spot.centre, text, tile / max(_NUMBERS, _DIGIT_WIDTH * len(text)), ink)


def number_size(placement: Fine, largest: int) -> float:
    """The size of type in which the numbers up to this one fit a square."""
    return placement.cell * placement.tile / max(_NUMBERS, _DIGIT_WIDTH * len(str(largest)))


class Exhibited(NamedTuple):
    """A board as shapes, with its caption and legend."""

    board: Drawing
    figure: Figure
    placement: Placement
    keys: list[Key]


class _Spot(NamedTuple):
    """A node in view."""

    node: int
    centre: Point


class _Text(NamedTuple):
    """What is written on a square."""

    point: Point
    text: str
    size: float
    ink: str


class _Stripe(NamedTuple):
    """One mark's part of a square."""

    box: Box
    symbol: str
    colour: str
