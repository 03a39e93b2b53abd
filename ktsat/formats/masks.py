"""From a size, a mask, a picture, a graph or a document to a problem, and from a problem to a mask."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, Unpack

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.doubts import Doubts
from ktsat.core.errors import InputError
from ktsat.core.graph_board import GraphBoard, is_network
from ktsat.core.problem import Problem, Question
from ktsat.core.words import quoted
from ktsat.formats import files
from ktsat.formats.content import opened
from ktsat.formats.dimacs import refuse_bare_edges
from ktsat.formats.document import parse_json, problem_from, rows_of
from ktsat.formats.edge_lists import GraphReading
from ktsat.formats.flattened import flattened_advice, folded
from ktsat.formats.graph_files import graph_text, is_graph_file, read_graph
from ktsat.formats.graphml import is_graphml
from ktsat.formats.grids import Reading, in_layers, read_mask, reading_line
from ktsat.formats.layers import layers_of, rows_of_layers
from ktsat.formats.options import (
    SPELLING_KEYS,
    options_line,
    overridden,
    question_in,
    question_keys,
    refuse_unknown_keywords,
)
from ktsat.formats.pictures import read_picture, refuse_chequers
from ktsat.formats.sizes import BOARD_SIZE, board_of_size

if TYPE_CHECKING:
    import networkx as nx

    Source: TypeAlias = str | os.PathLike[str] | Board | GraphBoard | nx.Graph | Problem
else:
    Source = str | os.PathLike[str] | Board | GraphBoard | Problem  # NetworkX loads only where it is used.

# How a JSON object begins: a brace, and then a key or the closing brace.
_OBJECT_OPENING = re.compile(r"[\s\ufeff]*\{\s*[\"}]")

# The keywords of reading that make no sense for a graph, and what each is for.
_FOR_GRIDS = {
    "size": "a picture or a text of one line",
    "layers": "a mask or a picture",
    "invert": "a mask or a picture",
    "square": "a mask",
    "hole": "a mask",
}

# How GML, DOT, and lists of edges or of neighbours begin.
_OTHER_GRAPH_FILE = re.compile(r"(?:\s*+#.*+\n)*+\s*+(?:(?:strict )?graph\b|(?:\w++[ \t,]++\w++.*+\n){2})")

_SWAP_UP_TO = 1_000_000  # Characters. A longer text is not kept to be read a second way.
_DRAW_CLUES_UP_TO = 10_000  # Squares. On a larger board, clues go on the line of options.


class FlatSpelling(TypedDict, total=False):
    """`Spelling` without `layers`, which a survey takes in a wider sense."""

    square: str
    hole: str
    invert: bool
    size: str | int | tuple[int, int] | None
    encoding: str | None


class Spelling(FlatSpelling, total=False):
    """The keyword arguments that say how a mask is to be read.

    Attributes:
        square (str): The marks that are squares, for a mask whose marks do not speak for themselves.
            Defaults to "".
        hole (str): The marks that are holes, likewise. Defaults to "".
        invert (bool): Whether to swap squares and holes. Defaults to False.
        size (str, int, pair or None): The rows and columns to scale a picture to, or to fold a text of one
            line into, such as `"20x30"`. With `"20x"` or `"x30"` the other side follows, and a lone number is
            a picture's longer side. Defaults to None.
        encoding (str or None): The encoding of a text file, such as `"cp437"`. With None, ktsat tells
            UTF-8, UTF-16, UTF-32, cp1252 and Shift-JIS apart. Defaults to None.
        layers (int or None): Into how many layers of one height to cut the rows, for a box. Defaults to None.
    """

    layers: int | None


class ReadOptions(Question, Spelling, total=False):
    """The keyword arguments of a function that reads a file."""


def read(path: files.PathLike, **options: Unpack[ReadOptions]) -> Problem:
    """Read a question from a file.

    Args:
        path: A mask, an .xlsx workbook, a picture, a graph file (TSPLIB, DIMACS or GraphML) or a ktsat
            document. `"-"` is standard input.
        **options: The keywords of the question, and those for reading a file. They override the file's own.

    Returns:
        The question. Its `reading` says how the file was understood.

    Raises:
        InputError: The file cannot be read, holds no board, or could mean two boards; or the question does
            not fit the board.
        TypeError: A keyword is unknown.
    """
    return read_file(path, options)


def parse(text: str, **options: Unpack[ReadOptions]) -> Problem:
    r"""Read a question from text.

    Args:
        text: A mask, a graph in one of the formats that `read` takes, or a ktsat document.
        **options: The keywords of the question, and those for reading a file. They override the text's own.

    Returns:
        The question. Its `reading` says how the text was understood.

    Raises:
        InputError: The text holds no board, or could mean two boards; or the question does not fit the board.
        TypeError: A keyword is unknown.

    >>> parse("S###\n####\n###.").start
    (0, 0)
    """
    return problem_in(text, "the text", options)


def as_problem(
    source: Source, question: Mapping[str, Any], in_progress: bool = False, encoding: str | None = None
) -> Problem:
    """What every verb does with its first argument. A string is a size, the text of a file, or a path."""
    refuse_unknown_keywords(question, question_keys())
    if isinstance(source, Problem):
        return with_question(source, question)
    if isinstance(source, Board | GraphBoard) or is_network(source):
        return Problem(source, **question)
    if isinstance(source, str) and BOARD_SIZE.fullmatch(source):
        return Problem(board_of_size(source), **question)
    if isinstance(source, str) and ("\n" in source or is_graphml(source)):
        return problem_in(source, "the text", question, in_progress)
    if isinstance(source, str | os.PathLike):
        return read_file(source, {**question, "encoding": encoding}, in_progress)
    raise InputError(
        f"{quoted(source)} is no board: give a size such as '8x8', a path, a NetworkX graph, a Problem, "
        "or Board.from_array(...)"
    )


def with_question(problem: Problem, question: Mapping[str, Any]) -> Problem:
    """The problem, with these keywords in place of its own."""
    if not question:
        return problem
    return Problem(**overridden(problem.keywords(), question))._doubting(problem._doubts)


def states_its_question(problem: Problem) -> bool:
    """Whether it was read from a file that says what is asked, and not just from a board."""
    notes = ("options from its ktsat: line", "the question of a ktsat document")
    return any(note in (problem.reading or "") for note in notes)


# From a file to its content


def read_file(path: files.PathLike, options: Mapping[str, Any], in_progress: bool = False) -> Problem:
    with opened(path, options.get("encoding")) as (content, name):
        return problem_in(content, name, options, in_progress)


def is_document(text: str) -> bool:
    return _OBJECT_OPENING.match(text) is not None


# From content to a problem


def problem_in(
    content: str | bytes, name: str, options: Mapping[str, Any], in_progress: bool = False
) -> Problem:
    """The question in what `opened` gave. `name` is what the user is told was read."""
    refuse_unknown_keywords(options, (*question_keys(), *SPELLING_KEYS))
    if isinstance(content, bytes):
        return _problem_in_picture(content, name, options)
    if is_document(content):
        return _problem_in_document(content, name, options)
    if is_graph_file(content):
        _refuse_spelling(options, _FOR_GRIDS, "a graph file")
        return _posed_graph(read_graph(content), name, options)
    try:
        return _problem_in_mask(content, name, options, in_progress)
    except InputError:
        refuse_bare_edges(content)
        raise


def _refuse_spelling(options: Mapping[str, Any], keys: Iterable[str], what: str) -> None:
    for key in keys:
        if options.get(key):
            raise InputError(f"--{key} is for {_FOR_GRIDS[key]}, and this is {what}")


def _posed(reading: Reading, name: str, options: Mapping[str, Any]) -> Problem:
    if not reading.squares.any():
        notes = ", ".join(reading.notes)
        raise InputError(f"the board has no squares, as read ({notes}): try --invert, or --square")
    board = Board(reading.squares)
    question = overridden(reading.question, question_in(options))
    return Problem(board, reading=reading_line(name, board, reading.notes), **question)


def _posed_graph(reading: GraphReading, name: str, options: Mapping[str, Any]) -> Problem:
    board = reading.board
    _refuse_spelling(reading.question, ["layers"], "a graph file")
    question = overridden(reading.question, question_in(options))
    return Problem(board, reading=reading_line(name, board, reading.notes), **question)


def _problem_in_document(text: str, name: str, options: Mapping[str, Any]) -> Problem:
    _refuse_spelling(options, ["size", "layers"], "a ktsat document")
    problem = problem_from(parse_json(text))
    question, notes = question_in(problem.keywords()), ["the question of a ktsat document"]
    if isinstance(problem.board, GraphBoard):
        _refuse_spelling(options, _FOR_GRIDS, "the document of a graph")
        return _posed_graph(GraphReading(problem.board, question, notes), name, options)
    return _posed(Reading(problem.board.cells, question, notes), name, options)


def _problem_in_mask(text: str, name: str, options: Mapping[str, Any], in_progress: bool) -> Problem:
    try:
        reading = _read_text(text, options, in_progress)
    except InputError as error:
        if _OTHER_GRAPH_FILE.match(text):
            raise InputError(f"{error}. If it is a graph, save it as GraphML, DIMACS or TSPLIB") from None
        raise
    problem = _posed(reading, name, options)
    advice = flattened_advice(reading.squares)
    if options.get("square") or options.get("hole") or len(text) > _SWAP_UP_TO:
        return problem._doubting(Doubts(advice))
    spelling = {key: options[key] for key in SPELLING_KEYS if key in options}
    swapped = partial(_swapped_squares, text, spelling, in_progress)
    return problem._doubting(Doubts(advice, swapped, was_inverted=bool(options.get("invert"))))


def _read_text(text: str, spelling: Mapping[str, Any], in_progress: bool) -> Reading:
    reading = read_mask(text, spelling, in_progress)
    if spelling.get("size"):
        reading = folded(reading, spelling["size"])
    return in_layers(reading, spelling)


def _swapped_squares(text: str, spelling: Mapping[str, Any], in_progress: bool) -> Array:
    return _read_text(text, {**spelling, "invert": not spelling.get("invert")}, in_progress).squares


def _problem_in_picture(data: bytes, name: str, options: Mapping[str, Any]) -> Problem:
    is_inverted = bool(options.get("invert"))
    drawing = read_picture(data, options.get("size"), is_inverted)
    squares = drawing.squares
    if (layers := layers_of(options)) is not None and squares.any():
        is_filled = np.asarray(squares.any(axis=1))
        squares = squares[rows_of_layers(is_filled, layers, blanks_are_cells=True)]
    reading = in_layers(Reading(squares, {}, drawing.notes), options)
    problem = _posed(reading, name, options)
    if drawing.chequers is not None:
        refuse_chequers(problem.piece, drawing.chequers)
    swapped = partial(np.logical_not, reading.squares)
    return problem._doubting(Doubts(drawing.advice, swapped, is_inverted, drawing.ground_is_squares))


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
