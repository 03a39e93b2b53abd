"""Where the nodes and moves of a board lie on the paper. Lengths are in pixels.

There are two cases: a grid of one layer or more, and a network. All that is drawn on a board asks its
placement, and so is written once. Each case is `Fine`, or `Coarse` where the board is too large for shapes.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.core.graph import MoveGraph
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Boxes, Labels, Point, Shape

Stroke = list[Point]  # A chain of straight lines.

NO_NODE = -1  # In a patch, where the paper shows.

SMALLEST_CELL = 9
SMALLEST_CELL_CLOSE_UP = 18
_TWO_DIGITS_FROM = 24  # The side of a square that has room for them.
_FURTHER_DIGIT = 5
_LONGEST_TRIM = 0.4  # Of a line's length, at either end.

# In font sizes.
_SIGNPOST_HEIGHT = 1.15
_SIGNPOST_DIGIT = 0.56
_SIGNPOST_PADDING = 0.4


@dataclass(frozen=True)
class Scale:
    """How much a picture may hold."""

    side: int  # Pixels that a board aims for.
    longest: int  # Pixels that it may take.
    cells: int  # Above this, pixels take the place of shapes.
    pixels: int  # The longest side of those.
    largest_cell: int
    smallest_cell: int = SMALLEST_CELL
    small_print: int = 0  # The least size of axes, headings and signposts, where the picture may be shrunk.


class Key(NamedTuple):
    """An entry of the legend. Its shapes fit in a square of 16."""

    shapes: list[Shape]
    words: str


class Patch(NamedTuple):
    """A box of pixels, and the node that each of them shows."""

    box: Box
    nodes: Array


class Placement:
    graph: MoveGraph
    width: float
    height: float
    note: str = ""  # What to tell the reader, as that this is not the whole board.

    def first_square(self) -> Box | None:
        """Where square 0,0 of a flat board lies, be it in view or not."""
        return None

    def frame(self) -> Iterator[Shape]:
        """What goes over the board and its marks: outlines, seams and headings."""
        return iter(())

    def keys(self, has_path: bool) -> Iterator[Key]:
        """What the legend must explain of this placement."""
        return iter(())

    def disc_keys(self) -> Iterator[Key]:
        """What it must explain of a tour's numbered discs."""
        return iter(())


class Coarse(Placement):
    """A node is a pixel or two, if it shows at all, and no move is drawn."""

    patches: list[Patch]


class Fine(Placement, ABC):
    """Each node in view has a place of its own."""

    cell: float  # The room that it has.
    tile: float = 1  # The side of a mark on it, in cells.
    axes_take: Point = (0, 0)  # To the left of everything else, and above it.
    small_print: float = 0

    @abstractmethod
    def ground(self, strong_colours: bool) -> Iterator[Shape]:
        """The bare board, on which all else is drawn."""

    def blank_ground(self) -> Iterator[Shape]:
        """What must be drawn of it when it has neither colours nor axes."""
        return iter(())

    def shaded(self, centres: list[Point], fill: str) -> Shape:
        """Some nodes of the blank ground, filled."""
        return Boxes([d.box_round(centre, self.cell) for centre in centres], fill)

    def rulings(self) -> Iterator[Shape]:
        """The lines between its squares."""
        return iter(())

    @abstractmethod
    def shows(self, nodes: Array) -> Array:
        """For each node, whether it is in view."""

    @abstractmethod
    def centres(self, nodes: Array) -> list[Point]:
        """Where each of these nodes lies. They must be in view."""

    @abstractmethod
    def strokes(self, tails: Array, heads: Array, trim: float = 0) -> list[list[Stroke]]:
        """For each move, what shows of it when `trim` cells are cut off either end."""

    def name_plates(self) -> Iterator[Shape]:
        """The names of the nodes, where no axes tell them. They go over all lines."""
        return iter(())

    def signposts(self, tails: Array, heads: Array) -> list[str]:
        """For each move, a short text that says where it leads, if that is too far for the eye."""
        return [""] * len(tails)


def cell_for_numbers(largest: int) -> int:
    """The least cell that has room for the numbers of so many steps."""
    return _TWO_DIGITS_FROM + _FURTHER_DIGIT * max(0, len(str(largest)) - 2)


def shortened(beginning: Point, end: Point, by: float) -> Stroke:
    """The line between two points, less so much at either end."""
    (x, y), (far_x, far_y) = beginning, end
    part = min(_LONGEST_TRIM, by / max(1, math.dist(beginning, end)))
    dx, dy = part * (far_x - x), part * (far_y - y)
    return [(x + dx, y + dy), (far_x - dx, far_y - dy)]


def signpost_shapes(texts: list[tuple[Point, str]], size: float) -> list[Shape]:
    """Each text on a small dark plate."""
    plates = []
    for (x, y), text in texts:
        width, height = size * (_SIGNPOST_PADDING + _SIGNPOST_DIGIT * len(text)), size * _SIGNPOST_HEIGHT
        plates.append((x - width / 2, y - height / 2, width, height))
    return [Boxes(plates, d.FAINT), Labels(texts, size, d.PAPER, bold=True)]
