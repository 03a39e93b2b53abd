"""The legend below a board: a small key and a few words for each thing that is drawn on it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Drawing, Labels, Lines, Pixels, Shape
from ktsat.render.placement import Coarse, Key, Placement
from ktsat.render.styles import STEPS, Look

# Places inside one entry, in pixels from its top left. The key is 16 wide.
_SWATCH = (0, 1, 16, 16)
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


def keys_of(
    figure: Figure, path: Array | None, placement: Placement, more: Iterable[Key] = (), look: Look = STEPS
) -> list[Key]:
    coarse = isinstance(placement, Coarse)
    line = path if look.joins_steps else None
    return [
        *_path_entries(line, coarse),
        *_colour_entries(figure),
        *_mark_entries(figure, coarse),
        *_move_entries(figure, placement),
        *placement.keys(has_path=line is not None),
        *(placement.disc_keys() if path is not None and look.numbered_discs else ()),
        *more,
    ]


def add_legend(drawing: Drawing, keys: Iterable[Key]) -> None:
    """Add it at the foot, in as many rows as it takes."""
    left = 0.0
    top = drawing.height
    for key, words in keys:
        entry = Drawing(_WIDTH_WITHOUT_WORDS + _LETTER_WIDTH * len(words), _ENTRY_HEIGHT)
        entry.add(*key, Labels([(_WORDS_AT, words)], _WORDS_SIZE, centred=False))
        if left > 0 and left + entry.width > drawing.width:
            left = 0
            top += entry.height
        drawing.place(entry, left, top)
        left += entry.width


def _path_entries(path: Array | None, coarse: bool) -> Iterator[Key]:
    if path is None:
        return
    if coarse:
        one_row = d.ramp(np.linspace(0, 1, _RAMP_SHADES))[np.newaxis]
        yield Key([Pixels(_RAMP_BOX, one_row)], f"steps 1 to {len(path):,}, from dark to light")
    else:
        yield Key([Discs([d.KEY_CENTRE], _START_RADIUS, d.BLUE)], "start")
        yield Key([Boxes([_END_BOX], d.ALERT)], "end")


def _colour_entries(figure: Figure) -> Iterator[Key]:
    if figure.colours:
        yield Key([Boxes([_SWATCH], d.LIGHT)], "light")
        yield Key([Boxes([_SWATCH], d.DEEP)], "dark")


def _mark_entries(figure: Figure, coarse: bool) -> Iterator[Key]:
    colours = d.mark_colours(figure)
    entries = [(figure.marks[place], last, colours[place]) for place, last in figure.legend().items()]
    distinct = dict.fromkeys(
        (mark.symbol, mark.meaning if last == mark.symbol else f"to {last}: each {mark.meaning}", colour)
        for mark, last, colour in entries
    )
    for symbol, meaning, colour in list(distinct)[: None if figure.is_a_list else _MOST_MARKS]:
        yield Key(_mark_key(symbol, colour, coarse), meaning[:_LONGEST_MEANING])


def _mark_key(symbol: str, colour: str, coarse: bool) -> list[Shape]:
    if coarse:
        # Pixels carry no symbols, and the grey of an x would be lost among them.
        return [Boxes([_SWATCH], d.ALERT if symbol == "x" else colour)]
    glyph = "•" if symbol == "*" else symbol
    label = Labels([(d.KEY_CENTRE, glyph)], _SYMBOL_SIZE, d.ink_on(colour), bold=True)
    return [Boxes([_SWATCH], colour), label]


def _move_entries(figure: Figure, placement: Placement) -> Iterator[Key]:
    if figure.forced:
        yield line_key(f"{figure.moves_are} {placement.graph.move_noun}s", d.INK)
    if figure.unused:
        yield line_key(f"unused {placement.graph.move_noun}s", d.UNUSED, dashed=True)


def line_key(words: str, colour: str, width: float = 2, dashed: bool = False) -> Key:
    return Key([Lines([list(_STROKE)], colour, width, dashed)], words)


def frame_key(words: str, colour: str, dashed: bool = False) -> Key:
    return Key([Lines([d.corners_of(_END_BOX)], colour, 2, dashed)], words)
