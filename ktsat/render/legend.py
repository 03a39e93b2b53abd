"""The legend below a board: a small key and a few words for each thing that is drawn on it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Drawing, Labels, Lines, Pixels, Shape

# Places inside one entry, in pixels from its top left. The key is 16 wide.
_SWATCH = (0, 1, 16, 16)
_KEY_CENTRE = (8, 9)
_RAMP_BOX = (0, 2, 16, 14)
_START_RADIUS = 7
_END_BOX = (2, 3, 12, 12)
_STROKE = ((0, 14), (16, 4))
_WORDS_AT = (22, 9)

_ENTRY_HEIGHT = 21
_WIDTH_WITHOUT_WORDS = 36
_LETTER_WIDTH = 6.2
_WORDS_SIZE, _SYMBOL_SIZE = 12, 11
_RAMP_SHADES = 16
_MOST_MARKS = 12
_LONGEST_MEANING = 60  # Characters.


class _Entry(NamedTuple):
    key: list[Shape]
    words: str


def add_legend(drawing: Drawing, figure: Figure, path: Array | None, coarse: bool) -> None:
    """Add it at the foot, in as many rows as it takes. A `coarse` board has a pixel a square."""
    entries = [
        *_path_entries(path, coarse),
        *_colour_entries(figure),
        *_mark_entries(figure, coarse),
        *_move_entries(figure),
    ]
    left = 0.0
    top = drawing.height
    for key, words in entries:
        entry = Drawing(_WIDTH_WITHOUT_WORDS + _LETTER_WIDTH * len(words), _ENTRY_HEIGHT)
        entry.add(*key, Labels([(_WORDS_AT, words)], _WORDS_SIZE, centred=False))
        if left > 0 and left + entry.width > drawing.width:
            left = 0
            top += entry.height
        drawing.place(entry, left, top)
        left += entry.width


def _path_entries(path: Array | None, coarse: bool) -> Iterator[_Entry]:
    if path is None:
        return
    if coarse:
        one_row = d.ramp(np.linspace(0, 1, _RAMP_SHADES))[np.newaxis]
        yield _Entry([Pixels(_RAMP_BOX, one_row)], f"steps 1 to {len(path):,}, from dark to light")
    else:
        yield _Entry([Discs([_KEY_CENTRE], _START_RADIUS, d.BLUE)], "start")
        yield _Entry([Boxes([_END_BOX], d.ALERT)], "end")


def _colour_entries(figure: Figure) -> Iterator[_Entry]:
    if figure.colours:
        yield _Entry([Boxes([_SWATCH], d.LIGHT)], "light")
        yield _Entry([Boxes([_SWATCH], d.DEEP)], "dark")


def _mark_entries(figure: Figure, coarse: bool) -> Iterator[_Entry]:
    coloured = zip(figure.marks, d.mark_colours(figure), strict=True)
    distinct = dict.fromkeys((mark.symbol, mark.meaning, colour) for mark, colour in coloured)
    for symbol, meaning, colour in list(distinct)[:_MOST_MARKS]:
        yield _Entry(_mark_key(symbol, colour, coarse), meaning[:_LONGEST_MEANING])


def _mark_key(symbol: str, colour: str, coarse: bool) -> list[Shape]:
    if coarse:
        # Pixels carry no symbols, and the grey of an x would be lost among them.
        return [Boxes([_SWATCH], d.ALERT if symbol == "x" else colour)]
    glyph = "•" if symbol == "*" else symbol
    label = Labels([(_KEY_CENTRE, glyph)], _SYMBOL_SIZE, d.ink_on(colour), bold=True)
    return [Boxes([_SWATCH], colour), label]


def _move_entries(figure: Figure) -> Iterator[_Entry]:
    if figure.forced:
        yield _Entry([Lines([list(_STROKE)], d.INK, width=2)], f"{figure.moves_are} moves")
    if figure.unused:
        yield _Entry([Lines([list(_STROKE)], d.ALERT, width=2, dashed=True)], "unused moves")
