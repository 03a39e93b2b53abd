"""A numbered grid: anyone's tour, from 0 or from 1."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.words import square_name
from ktsat.formats.grids import dropped_notes, find_cells, reading_line
from ktsat.formats.marks import chosen, legend, refuse_labels, with_blank_rows


@dataclass
class NumberedGrid:
    board: Board
    options: dict[str, Any]  # From its ktsat: line.
    reading: str
    cells: Array  # In the order of their numbers.
    first_step: int
    fault: str | None  # With the numbers themselves.


def numbered_grid(
    text: str, name: str, spelling: Mapping[str, Any], partial: bool = False
) -> NumberedGrid | None:
    """None if the text is a mask, not a tour. With `partial`, a few numbers are enough."""
    found, reader = find_cells(text, spelling)
    if not reader.is_numbered(found.options, partial):
        return None
    marks = reader.as_tour()
    grid = with_blank_rows(reader.cells, marks)
    table = np.full(len(grid.marks), -1, dtype=np.int64)
    table[list(marks.steps)] = list(marks.steps.values())
    first = int(0 not in marks.steps.values())
    if "start" in marks.ends and 1 not in marks.steps.values():
        table[marks.ends["start"]] = first
    elif "start" in marks.ends:
        table[marks.ends["start"]] = first = 0
    if "end" in marks.ends:
        table[marks.ends["end"]] = table.max() + 1
    steps = table[grid.codes].ravel()
    cells = np.flatnonzero(steps >= 0)
    cells = cells[np.argsort(steps[cells], kind="stable")]
    board = Board((table >= 0)[grid.codes] | chosen(grid, marks.squares))
    notes = legend(grid, marks, f"steps from {first}") + dropped_notes(found)
    fault = _numbering_fault(steps[cells], cells, first, board.cols)
    if fault and found.options is None:
        refuse_labels(grid)
    return NumberedGrid(board, found.options or {}, reading_line(name, board, notes), cells, first, fault)


def separate_grids(text: str) -> list[str]:
    """The tours of a text in which ktsat wrote several, each under its line of options."""
    starts = [each.start() for each in re.finditer(r"^ktsat: --.*\n(?=[ .#\d-])", text, re.MULTILINE)]
    return [text[first:last] for first, last in pairwise([0, *starts[1:], len(text)])]


def _numbering_fault(steps: Array, cells: Array, first: int, cols: int) -> str | None:
    faults = []
    repeats = np.flatnonzero(np.diff(steps) == 0)
    if len(repeats):
        places = (square_name(divmod(int(cell), cols)) for cell in cells[repeats[0] : repeats[0] + 2])
        faults.append(f"the number {steps[repeats[0]]} is repeated, at {' and '.join(places)}")
    missing = np.setdiff1d(np.arange(first, first + len(steps)), steps)
    if len(missing):
        faults.append(f"the number {missing[0]} is missing")
    return ", and ".join(faults) or None
