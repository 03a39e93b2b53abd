"""A mask: from a grid, a chess position or a picture to a board with its question, and back to text."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array, Board, Square
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.origin import Origin
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.words import counted, listed, quoted
from ktsat.formats.document import rows_of
from ktsat.formats.edge_lists import GraphReading, loop_notes
from ktsat.formats.edges import refuse_labels
from ktsat.formats.graphs import graph_text
from ktsat.formats.grids import Grid, find_grid, named_marks
from ktsat.formats.layers import box_shape, layers_of, rows_of_layers, without_separators
from ktsat.formats.marks import MarkReader, Marks, legend, refuse_obstacles, with_blank_rows
from ktsat.formats.options import (
    SPELLING_KEYS,
    asked_on,
    options_line,
    overridden,
    question_in,
    without_options,
)
from ktsat.formats.pictures import read_picture, refuse_chequers
from ktsat.formats.sizes import SizeLike, parse_sides
from ktsat.formats.table import BLANK, Table, from_characters
from ktsat.formats.text import is_title, tidy
from ktsat.runtime.dialect import as_typed
from ktsat.runtime.errors import InputError

_RANK = r"(?:[1-9][0-9]?+|[pnbrqkPNBRQK])++"
# The ranks of a position in FEN, perhaps in a PGN tag, and then perhaps whose move it is and the other fields.
_POSITION = re.compile(
    rf'^ *(?P<tag>\[?FEN:? *)?"?(?P<ranks>{_RANK}(?:/{_RANK}){{2,}})(?: +[wb]\b[-\w ]*)?"?\]?[ \t]*$',
    re.MULTILINE,
)
_PGN_TAG = re.compile(r'\s*\[(?:Event|Site|Date|White|Black|Result|SetUp) +"')
# What is left of prose without its words: a rule, a table's rule, or closing brackets.
_PUNCTUATION = re.compile(r"([-_=~^])(?: *\1){2,}|(?=.*\|)(?=.*(?:--|:-|-:))[-|: ]+|[)\]}][)\]};, \n]*")

_LONGEST_POSITION = 10_000  # Characters in its file.
_SHORTEST_FLATTENED = 9  # Cells. A shorter line is hardly a grid.
_SWAP_UP_TO = 1_000_000  # Characters. A longer text is not kept to be read a second way.
_DRAW_CLUES_UP_TO = 10_000  # Squares. On a larger board, clues go on the line of options.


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
        question["via"] = list(map(moved, question.get("via", ())))
        return Reading(self.squares.reshape(shape), question, [*self.notes, note])


def posed(
    board: AnyBoard, own: Mapping[str, Any], notes: list[str], name: str, options: Mapping[str, Any]
) -> Problem:
    """The file's `own` question, with the user's keywords in place of any of those."""
    question = overridden(own, question_in(options))
    return Problem(board, reading=reading_line(name, board, notes), **question)


def reading_line(name: str, board: AnyBoard, notes: list[str]) -> str:
    """The line that tells the user how a file was understood."""
    if isinstance(board, GraphBoard):
        extent = f"a graph, {board.extent}"
    else:
        extent = f"{board.outline}, {counted(len(board), 'square')}"
    return f"Read {name}: {extent}; {as_typed(', '.join(notes))}."


def _board_of(reading: Reading) -> Board:
    if not reading.squares.any():
        notes = ", ".join(reading.notes)
        raise InputError(f"the board has no squares, as read ({notes}): try --invert, or --square")
    return Board(reading.squares)


# From a text


def read_mask(text: str, name: str, options: Mapping[str, Any], in_progress: bool) -> Problem:
    """With `in_progress`, numbers from 1 up are the steps so far, and not a finished tour."""
    grid, notes = _grid_of(text, options, in_progress)
    reading = _reading_of(grid, notes, options, in_progress)
    problem = posed(_board_of(reading), reading.question, reading.notes, name, options)
    if grid.options is None and not in_progress:
        _refuse_numbers_that_are_no_walk(reading.question, problem)
    swapped = None
    if not any(named_marks(options)) and len(text) <= _SWAP_UP_TO:
        spelling = {key: options[key] for key in SPELLING_KEYS if key in options}
        swapped = partial(_swapped_squares, grid, spelling, in_progress)
    advice = _flattened_advice(reading.squares)
    return problem._read_from(Origin(bool(grid.options), advice, swapped, bool(options.get("invert"))))


def _grid_of(text: str, spelling: Mapping[str, Any], in_progress: bool) -> tuple[Grid, list[str]]:
    if position := _position_in(text):
        return position, ["drawn from FEN with the knight as the start and any other piece as a hole"]
    if _PGN_TAG.match(text):
        raise InputError(
            "this is a game in PGN, and has no FEN tag to give its board: for a full one, give 8x8"
        )
    grid = find_grid(text, spelling, in_progress)
    if grid.options is None and not grid.labels:
        _refuse_prose(grid, text, spelling)
        refuse_labels(grid.table)
    return grid, []


def _swapped_squares(grid: Grid, spelling: Mapping[str, Any], in_progress: bool) -> Array:
    return _reading_of(grid, [], {**spelling, "invert": not spelling.get("invert")}, in_progress).squares


def _reading_of(grid: Grid, notes: list[str], spelling: Mapping[str, Any], in_progress: bool) -> Reading:
    line = grid.options or {}
    in_order = bool(spelling.get("in_order") or line.get("in_order"))
    marks = MarkReader(grid.table, *named_marks(spelling)).as_mask(in_progress, in_order)
    table = _without_spacing(grid, marks, is_folded=bool(spelling.get("size")))
    if not (any(named_marks(spelling)) or spelling.get("invert")):
        _refuse_an_adjacency_matrix(grid)
        refuse_obstacles(table, marks)
    notes = legend(table, marks, "the order to pass them in" if in_order else "clues") + notes
    plain_squares = marks.squares
    if spelling.get("invert"):
        plain_squares = marks.holes if BLANK in marks.squares else [*marks.holes, BLANK]
        notes.append("then squares and holes were swapped")
    squares = table.holding([*plain_squares, *marks.steps, *marks.ends.values()])
    drawn = _ends_and_order(table, marks, {**line, **spelling}) if in_order else _ends_and_clues(table, marks)
    reading = Reading(squares, overridden(drawn, asked_on(line)), notes + grid.notes())
    if spelling.get("size"):
        reading = _folded(reading, spelling["size"])
    return _in_layers(reading, grid.layers)


def _without_spacing(grid: Grid, marks: Marks, is_folded: bool) -> Table:
    if (grid.across or 1) > 1:
        raise InputError("the headings put layers side by side: in a mask, write one below another")
    if grid.layers is None or is_folded:
        return with_blank_rows(grid.table, marks)
    return without_separators(grid.table, grid.layers, bool(marks.holes), BLANK in marks.squares)


def _in_layers(reading: Reading, layers: int | None) -> Reading:
    if layers is None:
        return reading
    return reading.reshaped(box_shape(reading.squares, layers), f"cut into {counted(layers, 'layer')}")


def _ends_and_clues(table: Table, marks: Marks) -> dict[str, Any]:
    """The keywords that are drawn in the grid."""
    square_of = _places(table, [*marks.steps, *marks.ends.values()])
    question: dict[str, Any] = {role: square_of[code] for role, code in marks.ends.items()}
    clues = {marks.steps[code]: square for code, square in square_of.items() if code in marks.steps}
    if 1 in clues:
        if "start" in question:
            raise InputError("both S and 1 mark a start: keep one")
        question["start"] = clues.pop(1)
    question["clues"] = list(clues.items())
    return question


def _ends_and_order(table: Table, marks: Marks, asked: Mapping[str, Any]) -> dict[str, Any]:
    """The same, where numbers give only an order. A closed tour has no end to give, and no number is ever lost."""
    if not marks.steps:
        raise InputError("--in-order reads the mask's numbers, and it has none")
    if asked.get("via"):
        raise InputError(
            "--in-order takes the order from the mask's numbers, and --via gives another: keep one"
        )
    square_of = _places(table, [*marks.steps, *marks.ends.values()])
    question: dict[str, Any] = {role: square_of[code] for role, code in marks.ends.items()}
    via = [square_of[code] for code in sorted(marks.steps, key=marks.steps.__getitem__)]
    if "start" not in question and "start" not in asked:
        question["start"] = via.pop(0)
    if "end" not in question and "end" not in asked and via and not asked.get("closed"):
        question["end"] = via.pop()
    return question | {"via": via}


def _refuse_numbers_that_are_no_walk(drawn: Mapping[str, Any], problem: Problem) -> None:
    """As clues, 1, 2, 3 would have to be a move apart. If they are not, they may well give only an order."""
    square_of = dict(drawn.get("clues", ()))
    if 2 in square_of and "start" in drawn:
        square_of[1] = drawn["start"]
    steps = sorted(square_of)
    if (
        len(steps) < 2
        or steps[-1] - steps[0] >= len(steps)
        or not square_of.items() <= set(fixed_steps(problem))
    ):
        return
    are_moves = problem.graph.are_moves(problem.graph.nodes_named(square_of[step] for step in steps))
    if not are_moves.all():
        step = steps[int(are_moves.argmin())]
        raise InputError(
            f"the numbers run on from {steps[0]} to {steps[-1]}, but from {step} to {step + 1} is not "
            f"{problem.graph.a_move}. If they give only an order, add --in-order. If they are steps, give the right "
            "--piece, or put the line 'ktsat: --open' or 'ktsat: --closed' above the grid"
        )


def _places(table: Table, codes: list[int]) -> dict[int, Square]:
    """Where each of these codes stands, in reading order. Each stands in one cell."""
    if not codes:
        return {}
    rows, cols = np.nonzero(table.holding(codes))
    squares = zip(rows.tolist(), cols.tolist(), strict=True)
    return dict(zip(table.codes[rows, cols].tolist(), squares, strict=True))


def _refuse_prose(grid: Grid, text: str, spelling: Mapping[str, Any]) -> None:
    """Refuse what is left among words, if it cannot be meant as a board. In doubt, it is a board."""
    table = grid.table
    if not grid.titles or grid.has_a_size or grid.layers or len(text) > _SWAP_UP_TO:
        return
    lines = tidy(text).split("\n")
    left = "\n".join(lines[number - 1].strip() for number in table.lines)
    is_a_lone_mark = len(left) == 1 and left != "#"
    if (is_a_lone_mark or _PUNCTUATION.fullmatch(left)) and set(left).isdisjoint(
        "".join(named_marks(spelling))
    ):
        first = left.partition("\n")[0]
        raise InputError(
            f"this is prose, and no mask: all that could be a board is {quoted(first)} on line {table.lines[0]}. "
            "If it is one, name its marks with --square, or delete the words around it"
        )


# A chess position


def _position_in(text: str) -> Grid | None:
    """None unless the text's only grid is a position. What follows a game's tags is no grid."""
    if len(text) > _LONGEST_POSITION:
        return None
    text, options = without_options(tidy(text))
    position = _POSITION.search(text)
    if position is None:
        return None
    rest = text[: position.start()] + text[position.end() :]
    if not position["tag"] and not all(is_title(line) for line in rest.split("\n") if line.strip("` \t")):
        return None
    if _POSITION.search(rest):
        raise InputError("the file holds several positions in FEN: keep one")
    ranks = re.sub("[0-9]+", lambda count: "#" * int(count[0]), position["ranks"])
    if len(set(map(len, ranks.split("/")))) > 1:
        raise InputError("the ranks of this position in FEN differ in length: each must cover every file")
    knight = "N" if "N" in ranks else "n"
    if ranks.count(knight) > 1:
        raise InputError("this position in FEN has several knights: keep the one that starts the tour")
    rows = ["".join({knight: "S", "#": "#"}.get(mark, ".") for mark in rank) for rank in ranks.split("/")]
    return Grid(from_characters(list(range(1, len(rows) + 1)), rows, 1, 1), options)


# An adjacency matrix


def _as_adjacency(table: Table) -> Array | None:
    """Where it has a 1, if it is a square of 0 and 1."""
    if set(table.marks) - {"", "0", "1"} or "1" not in table.marks or table.width != len(table.lines):
        return None
    return table.holding([table.marks.index("1")])


def _refuse_an_adjacency_matrix(grid: Grid) -> None:
    ones = _as_adjacency(grid.table)
    if ones is not None and len(ones) > 2 and not ones.diagonal().any() and (ones == ones.T).all():
        raise InputError(
            "this is symmetric, with 0 all along its diagonal, and could be a graph's adjacency matrix or a mask: "
            "give --adjacency for the graph, or --square 1 for the mask"
        )


def read_adjacency(text: str) -> GraphReading:
    grid = find_grid(text, {})
    ones = _as_adjacency(grid.table)
    if ones is None:
        raise InputError(
            "an adjacency matrix has only 0 and 1, and as many rows as columns: drop --adjacency"
        )
    if (ones != ones.T).any():
        row, col = np.argwhere(ones != ones.T)[0].tolist()
        raise InputError(
            f"the matrix differs at {row},{col} and {col},{row}, and ktsat takes only undirected graphs"
        )
    edges = np.argwhere(np.triu(ones))
    notes = ["an adjacency matrix", "nodes count from 0", *loop_notes(edges), *grid.notes()]
    return GraphReading(GraphBoard(range(len(ones)), edges), grid.options or {}, notes)


# A grid that was written as one line, row after row


def _folded(reading: Reading, size: SizeLike) -> Reading:
    """The one line, or one column, cut into rows."""
    rows, cols = reading.squares.shape
    if min(rows, cols) > 1:
        raise InputError(f"--size is for a picture or a text of one line, and this text has {rows} rows")
    shape = _shape(size, reading.squares.size)
    return reading.reshaped(shape, f"folded into rows of {shape[1]}")


def _shape(size: SizeLike, cells: int) -> tuple[int, int]:
    sides = parse_sides(size)
    if sides.longer is not None:  # It does not say which side it is, so only a square will do.
        rows = cols = sides.longer
    elif sides.rows is not None:
        rows = sides.rows
        cols = sides.cols or cells // rows
    else:
        assert sides.cols is not None
        rows, cols = cells // sides.cols, sides.cols
    if rows * cols == cells:
        return rows, cols
    fitting = _squarest_shapes(cells) or f"1x{cells}"
    raise InputError(f"the line has {cells:,} cells, which do not fill that --size: they fill {fitting}")


def _squarest_shapes(cells: int) -> str | None:
    """Such as "3x5 or 5x3". None for a prime number."""
    for rows in range(math.isqrt(cells), 1, -1):
        if cells % rows == 0:
            cols = cells // rows
            return listed(dict.fromkeys([f"{rows}x{cols}", f"{cols}x{rows}"]), "or")
    return None


def _flattened_advice(squares: Array) -> str | None:
    """What to say beside a "no" on a board that may be such a line."""
    cells = squares.size
    if squares.ndim > 2 or min(squares.shape) > 1 or cells < _SHORTEST_FLATTENED:
        return None
    shapes = _squarest_shapes(cells)
    if shapes is None:
        return None
    return (
        f"If the {cells:,} cells are a grid written row after row, give its shape, such as --size {shapes}."
    )


# From a picture


def read_drawn_mask(data: bytes, name: str, options: Mapping[str, Any]) -> Problem:
    is_inverted = bool(options.get("invert"))
    drawing = read_picture(data, options.get("size"), is_inverted)
    squares, layers = drawing.squares, layers_of(options)
    if layers is not None and squares.any():
        squares = squares[rows_of_layers(np.asarray(squares.any(axis=1)), layers, blanks_are_cells=True)]
    reading = _in_layers(Reading(squares, {}, drawing.notes), layers)
    problem = posed(_board_of(reading), reading.question, reading.notes, name, options)
    if drawing.chequers is not None:
        refuse_chequers(problem.piece, drawing.chequers)
    swapped = partial(np.logical_not, reading.squares)
    return problem._read_from(Origin(False, drawing.advice, swapped, is_inverted, drawing.ground_is_squares))


# From a problem to a mask


def mask_text(problem: Problem) -> Iterator[str]:
    """The text of a mask, or of a graph file, that reads back as the same question."""
    board = problem.board
    if isinstance(board, GraphBoard):
        yield from graph_text(problem, board)
        return
    if _clues_can_be_drawn(problem, board):
        yield options_line(_without_what_is_drawn(problem)) + "\n"
        rows = _rows_with_clues(problem, board)
    else:
        yield options_line(problem) + "\n"
        rows = rows_of(board)
    for number, row in enumerate(rows):
        if number > 0 and number % board.rows == 0:
            yield "\n"  # Between the layers of a box.
        yield row + "\n"


def draws_its_clues(problem: Problem) -> bool:
    """Whether its mask has any clues in the grid, and not on the line of options."""
    return not problem.clues or (
        isinstance(problem.board, Board) and _clues_can_be_drawn(problem, problem.board)
    )


def _clues_can_be_drawn(problem: Problem, board: Board) -> bool:
    """Numbers in one column, or with no plain square left among them, would read back as something else."""
    if not problem.clues or board.cols == 1:
        return False
    return len(problem.clues) + 1 < len(board) <= _DRAW_CLUES_UP_TO


def _without_what_is_drawn(problem: Problem) -> Problem:
    undrawn = problem.replace(clues=())
    if problem.end is None:  # An end may need its start beside it on the line.
        return undrawn.replace(start=None)
    return undrawn


def _rows_with_clues(problem: Problem, board: Board) -> list[str]:
    numbers = {square: str(step) for step, square in problem.clues}
    if problem.start is not None:
        numbers[problem.start] = "1"
    width = max(map(len, numbers.values()))
    cells = np.where(board.cells, "#", ".").astype(f"U{width}")
    for square, number in numbers.items():
        cells[square] = number
    return [" ".join(cell.rjust(width) for cell in row) for row in cells.reshape(-1, board.cols).tolist()]
