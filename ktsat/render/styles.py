"""What each style makes of a board: one small value, which the layout and the panel consult."""

from __future__ import annotations

from dataclasses import dataclass, replace

from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Drawing, Labels, Lines, Pixels, Polygon, Shape

_PALE_FROM = 600  # The sum of red, green and blue.


@dataclass(frozen=True)
class Look:
    """How a panel draws its board, and a tour on it."""

    chequered: bool = True  # With axes. Else the squares are blank, and given steps are shaded.
    ruled: bool = False  # A line round every square.
    joins_steps: bool = True  # Else each square has its number, and no more.
    numbered_discs: bool = True


STEPS = Look()
PUZZLE = Look(ruled=True)
PATH = Look(numbered_discs=False)
NUMBERS = Look(chequered=False, ruled=True, joins_steps=False)


def in_black_and_white(drawing: Drawing) -> Drawing:
    return replace(drawing, shapes=[(offset, _uncoloured(shape)) for offset, shape in drawing.shapes])


def _uncoloured(shape: Shape) -> Shape:
    match shape:
        case Boxes() | Polygon():
            return replace(shape, fill=_black_or_grey(shape.fill))
        case Lines() | Labels():
            return replace(shape, colour=_black_or_grey(shape.colour))
        case Discs():
            return replace(shape, fill=_black_or_grey(shape.fill), outline=shape.outline and d.BLACK)
        case Pixels():
            return shape


def _black_or_grey(colour: str) -> str:
    """A grey stays. A pale colour becomes as pale a grey, so that black can still be read on it."""
    brightness = sum(d.rgb(colour))
    is_grey = len(set(d.rgb(colour))) == 1
    if brightness < _PALE_FROM and not is_grey:
        return d.BLACK
    return "#" + bytes([brightness // 3] * 3).hex()
