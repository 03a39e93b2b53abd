"""A numbered grid of a box. Its layers stand one below another, side by side, or in bands of a few each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.words import counted
from ktsat.formats.cells import BLANK, Cells
from ktsat.formats.decoding import tidy

# "Layer 2:", "z = 2" or "--- level 2 ---".
_HEADING = r"\b(?:layer|level|plane|floor|slice|z)[ \t=:]*+[0-9]{1,9}\b"
_LINE_OF_HEADINGS = re.compile(rf"^(?:[^\w\n]*+{_HEADING})++[^\w\n]*+$", re.IGNORECASE | re.MULTILINE)
_ONE_HEADING = re.compile(_HEADING, re.IGNORECASE)
# A bar between layers has several cells beside it. One between cells has not.
_BAR_BETWEEN_LAYERS = re.compile(r"[0-9.#-] +[0-9.#-]+ *[|│‖]")
_BAR = re.compile("[|│‖]")
_ROW_OF_LAYERS = re.compile(r"(?=.*[0-9.#])[-0-9.#_*?@·SEXxOo \t|│‖]+")
# How an array of three dimensions begins, and what parts its layers.
_THREE_DEEP = re.compile(r"\[\s*\[\s*\[(?!\s*\[)")
_BETWEEN_LAYERS = re.compile(r"\]([\s,]*)\]([\s,]*)\[(\s*)\[")
_LAST_LAYER = re.compile(r"\]([\s,]*)\]([\s,]*)\]")


class Layered(NamedTuple):
    """A text without what parts its layers, on the same lines."""

    text: str
    layers: int | None  # As many as its headings or brackets show.
    across: int | None  # How many stand side by side, if it shows that.


def without_partitions(text: str, is_a_box: bool) -> Layered:
    """The text of a flat board comes back as it is."""
    if _THREE_DEEP.search(text) and _LAST_LAYER.search(text):
        rows, partitions = _BETWEEN_LAYERS.subn(r"]\1 \2 \3[", text)
        rows = _LAST_LAYER.sub(r"]\1 \2]", _THREE_DEEP.sub(lambda found: found[0].replace("[", " ", 1), rows))
        return Layered(rows, partitions + 1, 1)
    plain = tidy(text)
    headings = [len(_ONE_HEADING.findall(line)) for line in _LINE_OF_HEADINGS.findall(plain)]
    if not is_a_box and sum(headings) < 2:
        return Layered(text, None, None)
    plain = _LINE_OF_HEADINGS.sub("", plain)
    across = max(headings, default=None)
    if (across or 0) > 1 or _BAR_BETWEEN_LAYERS.search(plain):
        plain = _without_bars(plain)
    return Layered(plain, sum(headings) or None, across)


def _without_bars(text: str) -> str:
    """Bands may be spaced differently, so where no cell is blank, commas take over from the spacing."""
    lines = text.split("\n")
    rows = {index: line for index, line in enumerate(lines) if _ROW_OF_LAYERS.fullmatch(line)}
    widths = {len(part.split()) for row in rows.values() for part in _BAR.split(row)} - {0}
    for index, row in rows.items():
        lines[index] = _BAR.sub(" ", row)
        if len(widths) == 1:
            lines[index] = ",".join(lines[index].split())
    return "\n".join(lines)


class Arrangement(NamedTuple):
    """One way to take a grid for a box."""

    codes: Array  # By layer, row and column.
    words: str


def arrangements(cells: Cells, layers: int, across: int | None, has_hole_marks: bool) -> list[Arrangement]:
    """Those that fit the grid's size, the usual one first. Raises `InputError` if none does."""
    found = []
    for codes in _with_and_without_spacers(cells, has_hole_marks):
        for count in [across] if across else dict.fromkeys([1, layers, *_fewer_across(layers, codes)]):
            box = _cut(codes, layers, count)
            if box is not None:
                found.append(Arrangement(box, _in_words(layers, count)))
    if not found:
        rows, cols = cells.codes.shape
        raise InputError(
            f"a grid of {counted(rows, 'row')} and {counted(cols, 'column')} cannot be cut into "
            f"{counted(layers, 'layer')} of one size: correct --layers or the board, or draw each hole as a full stop"
        )
    return found


def _fewer_across(layers: int, codes: Array) -> list[int]:
    return [count for count in range(2, min(layers, codes.shape[1] + 1)) if codes.shape[1] % count == 0]


def _with_and_without_spacers(cells: Cells, has_hole_marks: bool) -> Iterator[Array]:
    """An empty row or column parts two layers, or else is one of holes."""
    codes = cells.codes
    filled = codes[codes.any(axis=1)][:, codes.any(axis=0)]
    if not has_hole_marks:
        yield codes
    if has_hole_marks or filled.shape != codes.shape:
        yield filled


def _cut(codes: Array, layers: int, across: int) -> Array | None:
    bands = -(-layers // across)
    height, width = codes.shape
    if height % bands or width % across:
        return None
    rows, cols = height // bands, width // across
    box = codes.reshape(bands, rows, across, cols).swapaxes(1, 2).reshape(-1, rows, cols)
    if (box[layers:] != BLANK).any():  # The last band may be short.
        return None
    return box[:layers]


def _in_words(layers: int, across: int) -> str:
    if across == 1:
        return "layers one below another"
    if across >= layers:
        return "layers side by side"
    return f"layers in bands of {across}"
