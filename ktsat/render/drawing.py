"""A picture as a list of simple shapes, which SVG and PNG both know how to draw."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, width, height

# A picture brings its own paper, so it reads the same on light and dark pages.
PAPER, INK, FAINT = "#ffffff", "#1f2328", "#6b7280"
LIGHT, DARK, EDGE, DEEP = "#f6f2ea", "#e3dccd", "#a39b89", "#9b917c"
# From Okabe and Ito's palette for colour-blind readers. Marks carry a symbol as well.
TINTS = ("#8ecbee", "#f3c262", "#7fd0b6", "#e3b0cc", "#f4ec85", "#b9b4e3")
ALERT, BLUE = "#d55e00", "#0072b2"
SPECIAL = {"x": "#4b5563", "!": ALERT, "?": "#d1d5db"}
# Steps run from dark to light through viridis; lines stop short of its yellow, which paper swallows.
_RAMP = np.array([(68, 1, 84), (65, 68, 135), (42, 120, 142), (34, 168, 132), (122, 209, 81), (253, 231, 37)])
LINE_RAMP = 0.72


def ramp(fractions: Array) -> Array:
    stops = np.linspace(0, 1, len(_RAMP))
    return np.stack([np.interp(fractions, stops, channel) for channel in _RAMP.T], axis=-1).astype(np.uint8)


def ramp_colour(fraction: float) -> str:
    return "#" + ramp(np.array(fraction)).tobytes().hex()


def mark_colours(figure: Figure) -> list[str]:
    symbols = [mark.symbol for mark in figure.marks]
    plain = list(dict.fromkeys(symbol for symbol in symbols if symbol not in SPECIAL))
    return [SPECIAL.get(symbol) or TINTS[plain.index(symbol) % len(TINTS)] for symbol in symbols]


def ink_on(colour: str) -> str:
    return PAPER if sum(bytes.fromhex(colour[1:])) < 400 else INK


@dataclass(frozen=True)
class Boxes:
    boxes: list[Box]
    fill: str


@dataclass(frozen=True)
class Lines:
    runs: list[list[Point]]
    colour: str
    width: float
    dashed: bool = False


@dataclass(frozen=True)
class Discs:
    centres: list[Point]
    radius: float
    fill: str
    outline: str | None = None


@dataclass(frozen=True)
class Polygon:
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
    box: Box
    colours: Array


Shape = Boxes | Lines | Discs | Polygon | Labels | Pixels


@dataclass
class Drawing:
    """It grows downwards. Each shape is kept with the offset that it is drawn at."""

    width: float
    height: float = 0
    shapes: list[tuple[Point, Shape]] = field(default_factory=list)
    title: str = ""

    def add(self, *shapes: Shape) -> None:
        self.shapes += [((0, 0), shape) for shape in shapes]

    def place(self, other: Drawing, left: float, top: float) -> None:
        self.shapes += [((x + left, y + top), shape) for (x, y), shape in other.shapes]
        self.height = max(self.height, top + other.height)

    def write(self, text: str, size: float, colour: str = INK, bold: bool = False, left: float = 0) -> None:
        printable = "".join(each if each.isprintable() else " " for each in text)
        # Glyphs outside Latin are often twice as wide.
        advance = size * (0.58 if bold else 0.52) * (1 if max(printable, default=" ") < "\u2000" else 1.9)
        lines = textwrap.wrap(
            printable, max(8, int((self.width - left) / advance)), max_lines=30, break_on_hyphens=False
        )
        texts = [((left, self.height + 1.4 * size * (index + 0.5)), line) for index, line in enumerate(lines)]
        self.add(Labels(texts, size, colour, centred=False, bold=bold))
        self.height += 1.4 * size * len(lines)
