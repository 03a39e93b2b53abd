"""A numbered grid: anyone's tour, from 0 or from 1."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.problem import Problem
from ktsat.formats.decoding import tidy
from ktsat.formats.grids import dropped_notes, find_cells, reading_line
from ktsat.formats.labels import refuse_labels
from ktsat.formats.layered import Arrangement, arrangements, without_partitions
from ktsat.formats.layers import layers_of
from ktsat.formats.marks import Marks, legend, with_blank_rows
from ktsat.formats.square_lists import options_in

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
    text: str,
    name: str,
    spelling: Mapping[str, Any],
    partial: bool = False,
    chess_names: bool = False,
    question: Problem | None = None,
) -> NumberedGrid | None:
    """None if the text is a mask, not a tour. With `partial`, a few numbers are enough.

    The user's `question` tells how the layers of a box lie, where the text does not.
    """
    given = None if question is None or not isinstance(question.board, Board) else question.board
    layers = layers_of(spelling, options_in(tidy(text)))
    layered = without_partitions(text, is_a_box=bool(layers or (given and given.layers)))
    layers = layers or layered.layers or (given and given.layers) or None
    found, reader = find_cells(layered.text, {**spelling, "layers": layers})
    if not reader.is_numbered(found.options, partial):
        return None
    options = {key: value for key, value in (found.options or {}).items() if key != "layers"}
    marks = reader.as_tour()
    first_step = _first_step(marks)
    step_of_code = _step_of_code(marks, first_step, len(reader.cells.marks))
    if layers is None:
        grid, lie = with_blank_rows(reader.cells, marks), []
    else:
        ways = arrangements(reader.cells, layers, layered.across, has_hole_marks=bool(marks.holes))
        piece = spelling.get("piece", Piece()) if question is None else question.piece
        best = _likeliest(ways, step_of_code, options.get("piece", piece), given)
        grid, lie = replace(reader.cells, codes=best.codes), [best.words]
    steps = step_of_code[grid.codes]
    board = Board((steps != _NO_STEP) | grid.holding(marks.squares))
    order = _in_order(steps)
    fault = _numbering_fault(steps.flat[order], order, first_step, board, chess_names)
    if fault is not None and found.options is None:
        refuse_labels(reader.cells if lie else grid)
    notes = legend(grid, marks, f"steps from {first_step}") + lie + dropped_notes(found)
    return NumberedGrid(board, options, reading_line(name, board, notes), order, first_step, fault)


def _in_order(steps: Array) -> Array:
    """The cells that have a step."""
    visited = np.flatnonzero(steps != _NO_STEP)
    return visited[np.argsort(steps.flat[visited], kind="stable")]


def _likeliest(
    ways: list[Arrangement], step_of_code: Array, piece: PieceLike, board: Board | None
) -> Arrangement:
    """The one that has the board's shape, or else the one in which most steps are moves."""
    if board is not None:
        ways = [way for way in ways if way.codes.shape == board.cells.shape] or ways
    if len(ways) == 1:
        return ways[0]

    def moves(way: Arrangement) -> int:
        graph = Problem(Board.box(*way.codes.shape), piece=piece).graph
        return int(np.count_nonzero(graph.are_moves(_in_order(step_of_code[way.codes]))))

    return max(ways, key=moves)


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
