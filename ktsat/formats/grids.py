"""Reading a grid of text, in three steps: find its lines, split them into cells, and give marks a meaning."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array, Square
from ktsat.core.errors import InputError
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.words import counted, listed, quoted
from ktsat.formats.cells import BLANK, Cells
from ktsat.formats.decoding import tidy
from ktsat.formats.labels import refuse_labels
from ktsat.formats.layers import box_shape, layers_of, refuse_side_by_side, without_separators
from ktsat.formats.lines import Found, find_lines
from ktsat.formats.margins import without_margins
from ktsat.formats.marks import MarkReader, Marks, legend, with_blank_rows
from ktsat.formats.options import overridden
from ktsat.formats.prose import refuse_prose
from ktsat.formats.splitting import split_cells

# The headline of an answer without a tour: "Impossible: there is no ...".
_HEADLINE = re.compile(r"^(Impossible|Unknown): there", re.MULTILINE)
_HEADLINE_WITHIN = 5000  # Characters from the top.


class Reading(NamedTuple):
    """What was found in a file."""

    squares: Array  # True on the squares.
    question: dict[str, Any]  # The keywords that the file itself gives.
    notes: list[str]  # How it was understood, for the user to see.

    def reshaped(self, shape: tuple[int, ...], note: str) -> Reading:
        """The same cells in the same order. What is drawn in them moves along."""

        def moved(square: Any) -> Any:
            if not isinstance(square, tuple):  # It is named on the ktsat: line, and so is on the new board.
                return square
            cell = np.ravel_multi_index(square, self.squares.shape)
            return tuple(map(int, np.unravel_index(cell, shape)))

        question = dict(self.question)
        for role in question.keys() & {"start", "end"}:
            question[role] = moved(question[role])
        question["clues"] = [(step, moved(square)) for step, square in question.get("clues", ())]
        return Reading(self.squares.reshape(shape), question, [*self.notes, note])


def find_cells(text: str, spelling: Mapping[str, Any], in_progress: bool = False) -> tuple[Found, MarkReader]:
    """The steps that a mask and a numbered grid share."""
    square = _named_marks(spelling.get("square"))
    hole = _named_marks(spelling.get("hole"))
    if _HEADLINE.search(text[:_HEADLINE_WITHIN]):
        raise InputError("this is an answer in words, which cannot be read back: save it with -o FILE.json")
    found = find_lines(tidy(text), square + hole, has_layers=spelling.get("layers") is not None)
    cells = without_margins(split_cells(found.lines, found.has_ranks), found, in_progress)
    return found, MarkReader(cells, square, hole)


def _named_marks(marks: str | None) -> str:
    return tidy(marks or "").replace(" ", "")


def read_mask(text: str, spelling: Mapping[str, Any], in_progress: bool) -> Reading:
    """With `in_progress`, numbers from 1 up are the steps so far, and not a finished tour."""
    found, reader = find_cells(text, spelling, in_progress)
    refuse_prose(found, spelling)
    if not found.files and not found.has_axes and found.options is None:
        refuse_labels(reader.cells)
    layers = layers_of(spelling, found.options)
    if layers is not None:
        refuse_side_by_side(found)
    marks = reader.as_mask(in_progress)
    if layers is None or spelling.get("size"):
        cells = with_blank_rows(reader.cells, marks)
    else:
        cells = without_separators(reader.cells, marks, found, layers)
    notes = legend(cells, marks, "clues")
    plain_squares = marks.squares
    if spelling.get("invert"):
        plain_squares = list(marks.holes)
        if BLANK not in marks.squares:
            plain_squares.append(BLANK)
        notes.append("then squares and holes were swapped")
    squares = cells.holding([*plain_squares, *marks.steps, *marks.ends.values()])
    question = overridden(_ends_and_clues(cells, marks), found.options or {})
    return Reading(squares, question, notes + dropped_notes(found))


def in_layers(reading: Reading, spelling: Mapping[str, Any]) -> Reading:
    """As a box, if the user or the file's line of options asks for that."""
    layers = layers_of(spelling, reading.question)
    if layers is None:
        return reading
    question = {key: value for key, value in reading.question.items() if key != "layers"}
    shape = box_shape(reading.squares, layers)
    return reading._replace(question=question).reshaped(shape, f"cut into {counted(layers, 'layer')}")


def _ends_and_clues(cells: Cells, marks: Marks) -> dict[str, Any]:
    """The keywords that are drawn in the grid."""
    square_of = _places(cells, [*marks.steps, *marks.ends.values()])
    question: dict[str, Any] = {role: square_of[code] for role, code in marks.ends.items()}
    clues = {marks.steps[code]: square for code, square in square_of.items() if code in marks.steps}
    if 1 in clues:
        if "start" in question:
            raise InputError("both S and 1 mark a start: keep one")
        question["start"] = clues.pop(1)
    question["clues"] = list(clues.items())
    return question


def _places(cells: Cells, codes: list[int]) -> dict[int, Square]:
    """Where each of these codes stands, in reading order. Each stands in one cell."""
    if not codes:
        return {}
    rows, cols = np.nonzero(cells.holding(codes))
    squares = zip(rows.tolist(), cols.tolist(), strict=True)
    return dict(zip(cells.codes[rows, cols].tolist(), squares, strict=True))


def dropped_notes(found: Found) -> list[str]:
    """What became of the lines that are not the grid's."""
    notes = list(found.notes)
    if found.options:
        notes.append("options from its ktsat: line")
    dropped = [f"line {number} ({quoted(text.strip(), most=24)})" for number, text in found.dropped]
    if found.has_axes:
        dropped.insert(0, "the labels of rows or columns")
    elif found.files:
        dropped.insert(0, "chess labels")
    if dropped:
        notes.append(f"dropped {listed(dropped, most=3)}")
    return notes


def reading_line(name: str, board: AnyBoard, notes: list[str]) -> str:
    """The line that tells the user how a file was understood."""
    if isinstance(board, GraphBoard):
        extent = f"a graph, {board.extent}"
    else:
        extent = f"{board.outline}, {counted(len(board), 'square')}"
    return f"Read {name}: {extent}; {', '.join(notes)}."
