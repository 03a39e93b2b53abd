"""A box that was written as its layers, one below another."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.words import counted, listed, quoted
from ktsat.formats.cells import BLANK, Cells
from ktsat.formats.lines import Found
from ktsat.formats.marks import Marks

_COUNT = re.compile(r"\s*0*[1-9][0-9]{0,17}\s*")
_TWO_HEADINGS = re.compile(r"\W*+layer ?\d++\W++layer ?\d", re.IGNORECASE)


def layers_of(spelling: Mapping[str, Any], options_line: Mapping[str, Any] | None = None) -> int | None:
    """Into how many layers the rows are cut, if at all. The user's word goes before the file's."""
    layers = spelling.get("layers")
    if layers is None:
        layers = (options_line or {}).get("layers")
    if layers is None:
        return None
    if not _COUNT.fullmatch(str(layers)):
        raise InputError(f"--layers takes a whole number from 1 up, not {quoted(layers)}")
    return int(layers)


def refuse_side_by_side(found: Found) -> None:
    """Headings on one line show that the layers stand beside each other, as those of a printed tour do."""
    for number, title in found.dropped:
        if _TWO_HEADINGS.match(title):
            raise InputError(f"line {number} puts layers side by side: in a mask, write one below another")


def without_separators(cells: Cells, marks: Marks, found: Found, layers: int) -> Cells:
    """Only the rows of the layers. Blank lines and rows of empty cells may stand between them."""
    gaps = [number for number, text in found.lines if not text.strip()]
    gaps = [
        number for number in sorted(set(gaps) - set(cells.lines)) if cells.lines[0] < number < cells.lines[-1]
    ]
    places = np.searchsorted(cells.lines, gaps)
    codes = np.insert(cells.codes, places, BLANK, axis=0)
    lines = np.insert(cells.lines, places, gaps)
    is_filled = np.asarray(codes.any(axis=1))
    blanks_are_cells = BLANK in marks.squares or not (marks.holes or codes[is_filled].all())
    kept = rows_of_layers(is_filled, layers, blanks_are_cells, has_blank_lines=bool(gaps))
    codes = codes[kept]
    if not blanks_are_cells:  # A spreadsheet's empty columns at the right.
        codes = codes[:, : np.flatnonzero(codes.any(axis=0))[-1] + 1]
    _refuse_blocks_abreast(codes, layers)
    return replace(cells, codes=codes, lines=lines[kept].tolist(), gaps=[])


def _refuse_blocks_abreast(codes: Array, layers: int) -> None:
    """Empty columns that part as many equal blocks as there are layers are no mere holes."""
    filled = np.flatnonzero(codes.any(axis=0))
    widths = [len(block) for block in np.split(filled, np.flatnonzero(np.diff(filled) > 1) + 1)]
    if len(widths) == layers > 1 and len(set(widths)) == 1 and widths[0] > 1:
        raise InputError(
            f"the mask looks like {layers} layers side by side: write one below another, "
            "or fill the empty columns with full stops if they are holes"
        )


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
    heights = [len(block) for block in np.split(filled, np.flatnonzero(np.diff(filled) > 1) + 1)]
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
