"""A box that was written as its layers: one below another, side by side, or in bands of a few each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.words import counted, listed, quoted
from ktsat.formats.table import BLANK, Table
from ktsat.runtime.errors import InputError

# "Layer 2:", "z = 2" or "--- level 2 ---".
_HEADING = re.compile(
    r"[\W_]*+\b(?:layer|level|plane|floor|slice|z)[ \t=:]*+[0-9]{1,9}\b[\W_]*", re.IGNORECASE
)
_LONGEST_HEADINGS = 2000  # Characters on a line.


def layers_of(spelling: Mapping[str, Any], options_line: Mapping[str, Any] | None = None) -> int | None:
    """Into how many layers the rows are cut, if at all. The user's word goes before the file's."""
    layers = spelling.get("layers")
    if layers is None:
        layers = (options_line or {}).get("layers")
    if layers is None:
        return None
    digits = str(layers).strip()
    if not (digits.isascii() and digits.isdigit() and len(digits) < 20 and int(digits) > 0):
        raise InputError(f"--layers takes a whole number from 1 up, not {quoted(layers)}")
    return int(digits)


def headings_in(line: str) -> int:
    """How many layers the line names, if it holds nothing else."""
    if len(line) > _LONGEST_HEADINGS or not _HEADING.match(line):
        return 0
    rest, count = _HEADING.subn("", line)
    return 0 if rest else count


# A mask, whose layers stand one below another


def without_separators(table: Table, layers: int, has_hole_marks: bool, blanks_are_squares: bool) -> Table:
    """Only the rows of the layers. Blank lines and rows of empty cells may stand between them."""
    whole = table.with_gaps_as_rows()
    is_filled = np.asarray(whole.codes.any(axis=1))
    blanks_are_cells = blanks_are_squares or not (has_hole_marks or whole.codes[is_filled].all())
    kept = rows_of_layers(is_filled, layers, blanks_are_cells, has_blank_lines=bool(table.gaps))
    # Otherwise, empty columns at the right are a spreadsheet's.
    table = whole.part(kept, None if blanks_are_cells else whole.filled_columns()[-1] + 1)
    widths = _runs(table.filled_columns())
    if len(widths) == layers > 1 and len(set(widths)) == 1 and widths[0] > 1:
        raise InputError(
            f"the mask looks like {layers} layers side by side: write one below another, "
            "or fill the empty columns with full stops if they are holes"
        )
    return table


def _runs(indices: Array) -> list[int]:
    """The lengths of the runs of rising numbers."""
    return [len(run) for run in np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)]


def rows_of_layers(
    is_filled: Array, layers: int, blanks_are_cells: bool, has_blank_lines: bool = False
) -> Array:
    """Which rows belong to a layer. With `blanks_are_cells`, an empty row may be one of them."""
    rows = np.arange(len(is_filled))
    if blanks_are_cells:
        period, rest = divmod(len(rows) + 1, layers)
        if rest == 0 and period > 1 and not is_filled[period - 1 :: period].any():
            return rows[(rows + 1) % period > 0]
        if len(rows) % layers == 0 and not has_blank_lines:
            return rows
    filled = rows[is_filled]
    heights = _runs(filled)
    is_parted = len(heights) > 1 and max(heights) > 1  # A blank line after every row is only spacing.
    if is_parted and (len(heights) != layers or len(set(heights)) > 1):
        raise InputError(
            f"empty rows part the grid into blocks of {listed(map(str, heights), most=6)} rows, which are not "
            f"{counted(layers, 'layer')} of one height: correct --layers, or fill rows of holes with full stops"
        )
    _check_divides(len(filled), layers)
    return filled


def _check_divides(rows: int, layers: int) -> None:
    if rows % layers:
        raise InputError(
            f"{counted(rows, 'row')} cannot be cut into {layers:,} layers of one height: "
            "correct --layers, or add rows of holes"
        )


def box_shape(squares: Array, layers: int) -> tuple[int, int, int]:
    rows, cols = squares.shape
    _check_divides(rows, layers)
    return layers, rows // layers, cols


# A numbered tour, whose layers may lie in any way


class Arrangement(NamedTuple):
    """One way to take a grid for a box."""

    codes: Array  # By layer, row and column.
    words: str


def arrangements(table: Table, layers: int, across: int | None, has_hole_marks: bool) -> list[Arrangement]:
    """Those that fit the grid's size, the usual one first. Raises `InputError` if none does."""
    found = []
    for codes in _with_and_without_spacers(table, has_hole_marks):
        for count in [across] if across else dict.fromkeys([1, layers, *_fewer_across(layers, codes)]):
            box = _cut(codes, layers, count)
            if box is not None:
                found.append(Arrangement(box, _in_words(layers, count)))
    if not found:
        rows, cols = table.codes.shape
        raise InputError(
            f"a grid of {counted(rows, 'row')} and {counted(cols, 'column')} cannot be cut into "
            f"{counted(layers, 'layer')} of one size: correct --layers or the board, or draw each hole as a full stop"
        )
    return found


def _fewer_across(layers: int, codes: Array) -> list[int]:
    return [count for count in range(2, min(layers, codes.shape[1] + 1)) if codes.shape[1] % count == 0]


def _with_and_without_spacers(table: Table, has_hole_marks: bool) -> Iterator[Array]:
    """An empty row or column parts two layers, or else is one of holes."""
    codes = table.codes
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
