"""A picture as a list of simple shapes, which every format of picture knows how to draw."""

from __future__ import annotations

import colorsys
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure
from ktsat.core.words import printable
from ktsat.runtime.errors import InputError

Point = tuple[float, float]  # Pixels to the right, and down.
Box = tuple[float, float, float, float]  # Left, top, width and height.
Run = list[Point] | Array  # A long one is an array, with a row for each point.

# Colours

PAPER = "#ffffff"  # A picture brings its own, so it reads the same on light and dark pages.
INK = "#1f2328"
BLACK = "#000000"
FAINT = "#6b7280"
LIGHT = "#f6f2ea"
DARK = "#e3dccd"
DEEP = "#9b917c"  # The dark squares, where a reason is about their colour.
EDGE = "#a39b89"
# From Okabe and Ito's palette for colour-blind readers. Marks carry a symbol as well.
TINTS = ("#8ecbee", "#f3c262", "#7fd0b6", "#e3b0cc", "#f4ec85", "#b9b4e3")
_GOLDEN_TURN = 0.381966
ALERT = "#d55e00"
BLUE = "#0072b2"
UNUSED = "#7b1fa2"  # Moves. No mark has a colour like it.
SPECIAL = {"x": "#4b5563", "!": ALERT, "?": "#d1d5db"}  # Symbols that always have the same colour.

# Steps run from dark to light through viridis.
_RAMP = np.array([(68, 1, 84), (65, 68, 135), (42, 120, 142), (34, 168, 132), (122, 209, 81), (253, 231, 37)])
LINE_RAMP = 0.72  # Lines stop short of its yellow, which paper swallows.
_DARK_BELOW = 400  # The sum of red, green and blue.


def ramp(fractions: Array) -> Array:
    """Red, green and blue for each fraction of the way through a tour."""
    stops = np.linspace(0, 1, len(_RAMP))
    channels = [np.interp(fractions, stops, channel) for channel in _RAMP.T]
    return np.stack(channels, axis=-1).astype(np.uint8)


@lru_cache
def ramp_colour(fraction: float) -> str:
    return "#" + ramp(np.array(fraction)).tobytes().hex()


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def paler(colour: str) -> str:
    """Halfway to the paper."""
    return "#" + bytes((part + 255) // 2 for part in rgb(colour)).hex()


def ink_on(colour: str) -> str:
    """The colour of text that can be read on this one."""
    return PAPER if sum(rgb(colour)) < _DARK_BELOW else INK


def mark_colours(figure: Figure) -> list[str]:
    """The colour of each mark. Marks that share a symbol share a colour."""
    colours = dict(SPECIAL)
    for mark in figure.marks:
        if mark.symbol not in colours:
            colours[mark.symbol] = _tint(len(colours) - len(SPECIAL))
    return [colours[mark.symbol] for mark in figure.marks]


def _tint(number: int) -> str:
    """Past the chosen ones, hues go round by the golden angle, so that none comes twice."""
    if number < len(TINTS):
        return TINTS[number]
    shares = colorsys.hls_to_rgb(number * _GOLDEN_TURN % 1, (0.62, 0.72, 0.82)[number % 3], 0.7)
    return "#" + bytes(round(255 * share) for share in shares).hex()


# Shapes

RIM_WIDTH = 0.7  # Pixels, for the outline of a disc.
BASELINE = 0.35  # How far below the middle of a text it lies, in font sizes.
KEY_CENTRE = (8, 9)  # Of a key in the legend.
_ARROW_BARB = 0.6  # How far back and aside a barb lies, if the tip lies 1 ahead.


@dataclass(frozen=True)
class Boxes:
    """Filled rectangles."""

    boxes: list[Box]
    fill: str


@dataclass(frozen=True)
class Lines:
    """Each run is a chain of straight lines through its points."""

    runs: Sequence[Run]
    colour: str
    width: float
    dashed: bool = False

    @property
    def dash_length(self) -> float:
        return 2 * self.width + 1


@dataclass(frozen=True)
class Discs:
    """Filled circles of one size."""

    centres: list[Point]
    radius: float
    fill: str
    outline: str | None = None


@dataclass(frozen=True)
class Polygon:
    """One filled outline."""

    points: list[Point]
    fill: str


@dataclass(frozen=True)
class Labels:
    """Each text is centred on its point, or begins there."""

    texts: list[tuple[Point, str]]
    size: float
    colour: str = INK
    centred: bool = True
    bold: bool = False


@dataclass(frozen=True)
class Pixels:
    """Rows of red, green and blue, stretched to fill a box."""

    box: Box
    colours: Array


Shape = Boxes | Lines | Discs | Polygon | Labels | Pixels


def box_round(centre: Point, side: float) -> Box:
    return centre[0] - side / 2, centre[1] - side / 2, side, side


def corners_of(box: Box) -> list[Point]:
    """Once round, from the top left corner and back to it."""
    left, top, width, height = box
    right, bottom = left + width, top + height
    return [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)]


def arrowhead(middle: Point, way: Point, size: float, colour: str) -> Polygon:
    """Its tip lies `size` from its middle, in the direction `way`."""
    x, y = middle
    scale = size / (math.hypot(*way) or 1)
    dx, dy = way[0] * scale, way[1] * scale
    one_barb = x - _ARROW_BARB * (dx + dy), y + _ARROW_BARB * (dx - dy)
    other_barb = x + _ARROW_BARB * (dy - dx), y - _ARROW_BARB * (dx + dy)
    return Polygon([(x + dx, y + dy), one_barb, other_barb], colour)


# Drawings

# No font is at hand to measure text with, so these are estimates, in font sizes.
_GLYPH_WIDTH = 0.52
_BOLD_GLYPH_WIDTH = 0.58
_LINE_HEIGHT = 1.4
# Glyphs from here on are often almost twice as wide.
_FIRST_WIDE_GLYPH = "\u2000"
_WIDENING = 1.9
_SHORTEST_LINE = 8  # Characters.
_MOST_LINES = 30


@dataclass
class Drawing:
    """It grows downwards. Each shape is kept with the offset that it is drawn at."""

    width: float
    height: float = 0
    shapes: list[tuple[Point, Shape]] = field(default_factory=list)
    title: str = ""
    inches: float | None = None  # Its width on paper, if one was asked for.
    dpi: int = 300  # Of a bitmap of that width.
    has_paper: bool = True  # Line art has none, as a plotter would trace the edge.
    prose: tuple[str, ...] = ()  # Paragraphs that go with it, for a format that sets them as text.
    first_square: Box | None = None  # Where square 0,0 of its first flat board lies, or would.

    def add(self, *shapes: Shape) -> None:
        """Draw these over what is there."""
        self.shapes += [((0, 0), shape) for shape in shapes]

    def place(self, other: Drawing, left: float, top: float) -> None:
        """Copy another drawing into this one."""
        self.shapes += [((x + left, y + top), shape) for (x, y), shape in other.shapes]
        self.height = max(self.height, top + other.height)
        if self.first_square is None and other.first_square is not None:
            x, y, across, down = other.first_square
            self.first_square = x + left, y + top, across, down

    def write(self, text: str, size: float, colour: str = INK, bold: bool = False, left: float = 0) -> None:
        """Add a paragraph at the foot, wrapped to the width."""
        text = printable(text)
        columns = max(_SHORTEST_LINE, int((self.width - left) / _glyph_width(text, size, bold)))
        lines = textwrap.wrap(text, columns, max_lines=_MOST_LINES, break_on_hyphens=False)
        line_height = _LINE_HEIGHT * size
        texts = [
            ((left, self.height + line_height * (index + 0.5)), line) for index, line in enumerate(lines)
        ]
        self.add(Labels(texts, size, colour, centred=False, bold=bold))
        self.height += line_height * len(lines)


def text_width(text: str, size: float) -> float:
    return len(text) * _glyph_width(text, size, bold=True)  # The wider estimate, as names may be capitals.


def _glyph_width(text: str, size: float, bold: bool) -> float:
    width = size * (_BOLD_GLYPH_WIDTH if bold else _GLYPH_WIDTH)
    if any(each >= _FIRST_WIDE_GLYPH for each in text):
        return width * _WIDENING
    return width


# What PDF and TeX share: a picture's size on paper, in points


POINTS_AN_INCH = 72
POINTS_A_PIXEL = 0.75  # As in a browser, which has 96 pixels to the inch.
_LONGEST_PAGE = 14_400  # Points. It is the limit of PDF's readers, and TeX's is not much more.
_METRES_A_POINT = 0.0254 / POINTS_AN_INCH


def points_a_pixel(drawing: Drawing) -> float:
    """The scale that gives a drawing its real width; or if it has none, its usual size, as far as that fits."""
    longest = max(drawing.width, drawing.height)
    if drawing.inches is None:
        return min(POINTS_A_PIXEL, _LONGEST_PAGE / longest)
    scale = drawing.inches * POINTS_AN_INCH / drawing.width
    if round(longest * scale) > _LONGEST_PAGE:
        raise InputError(
            f"at this width the picture is {longest * scale * _METRES_A_POINT:.2f} m long, and a page of PDF or "
            f"TeX ends at {_LONGEST_PAGE * _METRES_A_POINT:.2f} m. Give a smaller width, or save it as .svg"
        )
    return scale
