"""A numbered grid: anyone's tour, from 0 or from 1."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.problem import Problem
from ktsat.formats.grids import dropped_notes, find_cells, reading_line
from ktsat.formats.labels import refuse_labels
from ktsat.formats.marks import Marks, legend, with_blank_rows

_NO_STEP = -1


@dataclass
class NumberedGrid:
    """A tour as it is written, and not yet verified."""

    board: Board
    options: dict[str, Any]  # From its ktsat: line.
    reading: str
    cells: Array  # In the order of their numbers.
    first_step: int
    fault: str | None  # With the numbers themselves.


def numbered_grid(
    text: str, name: str, spelling: Mapping[str, Any], partial: bool = False, chess_names: bool = False
) -> NumberedGrid | None:
    """None if the text is a mask, not a tour. With `partial`, a few numbers are enough."""
    found, reader = find_cells(text, spelling)
    if not reader.is_numbered(found.options, partial):
        return None
    marks = reader.as_tour()
    grid = with_blank_rows(reader.cells, marks)
    first_step = _first_step(marks)
    steps = _step_of_code(marks, first_step, len(grid.marks))[grid.codes]
    board = Board((steps != _NO_STEP) | grid.holding(marks.squares))
    visited = np.flatnonzero(steps != _NO_STEP)
    order = visited[np.argsort(steps.flat[visited], kind="stable")]
    fault = _numbering_fault(steps.flat[order], order, first_step, board, chess_names)
    if fault is not None and found.options is None:
        refuse_labels(grid)
    notes = legend(grid, marks, f"steps from {first_step}") + dropped_notes(found)
    return NumberedGrid(
        board, found.options or {}, reading_line(name, board, notes), order, first_step, fault
    )


def _first_step(marks: Marks) -> int:
    """It is 0 if there is a 0, or if an S comes before the 1."""
    numbers = marks.steps.values()
    if 0 in numbers or ("start" in marks.ends and 1 in numbers):
        return 0
    return 1


def _step_of_code(marks: Marks, first_step: int, codes: int) -> Array:
    steps = np.full(codes, _NO_STEP, dtype=np.int64)
    steps[list(marks.steps)] = list(marks.steps.values())
    if "start" in marks.ends:
        steps[marks.ends["start"]] = first_step
    if "end" in marks.ends:
        steps[marks.ends["end"]] = steps.max() + 1
    return steps


def _numbering_fault(
    steps: Array, order: Array, first_step: int, board: Board, chess_names: bool
) -> str | None:
    """The first number that is repeated, and the first that is missing. `steps` are sorted."""
    faults = []
    repeats = np.flatnonzero(np.diff(steps) == 0)
    if len(repeats):
        index = repeats[0]
        graph = Problem(board, chess_names=chess_names).graph
        one, other = map(graph.label, graph.names(order[index : index + 2]))
        faults.append(f"the number {steps[index]} is repeated, at {one} and {other}")
    missing = np.setdiff1d(np.arange(first_step, first_step + len(steps)), steps)
    if len(missing):
        faults.append(f"the number {missing[0]} is missing")
    return ", and ".join(faults) or None
