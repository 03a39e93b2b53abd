"""Empty cells around a spreadsheet's grid that are no part of the board."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ktsat.core.errors import InputError
from ktsat.formats.cells import Cells, Line
from ktsat.formats.lines import Found

_SEPARATORS = ",;\t"


def without_margins(cells: Cells, found: Found, in_progress: bool) -> Cells:
    """Without the spacer rows beside a title, which are added to `found.dropped`, and trailing separators."""
    if not cells.has_blanks() or not cells.codes.any() or found.is_measured:
        return cells
    # A drawn table or a matrix has only the cells that were meant.
    if any("|" in text or "[" in text for _, text in found.lines):
        return cells
    spacers = _spacers(cells, found)
    if found.size:
        cells = _as_wide_as_stated(cells, found.size)
        if len(cells.lines) in found.size:
            spacers = []
    elif _is_puzzle(cells, in_progress):
        spacers = _spacers_of_puzzle(cells, spacers, found)
    elif found.options is None:  # Under its own line of options, ktsat writes every column.
        cells = _without_last_columns(cells)
    found.dropped = sorted(found.dropped + spacers)
    kept = np.flatnonzero(~np.isin(cells.lines, [number for number, _ in spacers]))
    return replace(cells, codes=cells.codes[kept], lines=[cells.lines[row] for row in kept])


def _spacers(cells: Cells, found: Found) -> list[Line]:
    """The rows of empty cells between the grid and a title above it, or a remark below it."""
    filled = np.flatnonzero(cells.codes.any(axis=1))
    spacers = []
    if any(number < cells.lines[0] for number, _ in found.dropped):
        spacers += cells.lines[: filled[0]]
    if any(number > cells.lines[-1] for number, _ in found.dropped):
        spacers += cells.lines[filled[-1] + 1 :]
    text_of = dict(found.lines)
    return [(number, text_of[number]) for number in spacers if number in text_of]


def _is_puzzle(cells: Cells, in_progress: bool) -> bool:
    """Whether its empty cells are squares: it holds only the steps so far, or too few clues for a board."""
    marks = [mark for mark in cells.marks if mark]
    numbers = [int(mark) for mark in marks if mark.isdecimal() and len(mark) < len(str(cells.codes.size)) + 2]
    ends = [mark for mark in marks if mark in ("S", "s", "E", "e")]
    if "0" in marks or len(numbers) + len(ends) < len(marks):
        return False
    return in_progress or max(numbers, default=0) > int(np.count_nonzero(cells.codes))


def _spacers_of_puzzle(cells: Cells, empty: list[Line], found: Found) -> list[Line]:
    """An empty row of a puzzle looks like a spacer. Only a board that comes out square settles it."""
    is_from_a_sheet = any(text.endswith(tuple(_SEPARATORS)) for _, text in found.dropped)
    rows, cols = cells.codes.shape
    if not empty or not is_from_a_sheet or rows == cols:
        return []
    numbers = [number for number, _ in empty]
    spare = rows - cols
    if 0 < spare <= len(empty):
        if spare == len(empty) or numbers == cells.lines[: len(empty)]:
            return empty[:spare]
        if numbers == cells.lines[-len(empty) :]:
            return empty[-spare:]
    raise InputError(
        f"line {numbers[0]} could be a spacer or an empty row of the puzzle: "
        "remove the title or remark, and any spacer with it"
    )


def _as_wide_as_stated(cells: Cells, size: list[int]) -> Cells:
    """Without the empty columns beyond the size."""
    width = size[0] if size[-1] == len(cells.lines) else size[-1]
    if cells.codes[:, width:].any():
        return _without_last_columns(cells)
    return replace(cells, codes=cells.codes[:, :width])


def _without_last_columns(cells: Cells) -> Cells:
    """Empty columns at the right come of trailing separators, unless the left has such a margin too."""
    filled = np.flatnonzero(cells.codes.any(axis=0))
    if filled[0] > 0:
        return cells
    return replace(cells, codes=cells.codes[:, : filled[-1] + 1])
