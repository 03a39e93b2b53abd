"""From a size, a mask, a picture or a document to a problem, and from a problem to a mask."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, TypedDict, Unpack

import numpy as np

from ktsat.core.board import Array, Board, Square
from ktsat.core.doubts import Doubts
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem, Question
from ktsat.core.words import quoted
from ktsat.formats import files
from ktsat.formats.content import opened
from ktsat.formats.document import parse_json, problem_from, rows_of
from ktsat.formats.flattened import flattened_advice, folded
from ktsat.formats.grids import Reading, read_mask, reading_line
from ktsat.formats.options import (
    SPELLING_KEYS,
    options_line,
    overridden,
    question_in,
    question_keys,
    refuse_unknown_keywords,
)
from ktsat.formats.pictures import read_picture, refuse_chequers
from ktsat.formats.sizes import SIZE as SIZE
from ktsat.formats.sizes import parse_size

Source = str | os.PathLike[str] | Board | Problem

# How a JSON object begins: a brace, and then a key or the closing brace.
_OBJECT_OPENING = re.compile(r"[\s\ufeff]*\{\s*[\"}]")

_SWAP_UP_TO = 1_000_000  # Characters. A longer text is not kept to be read a second way.
_DRAW_CLUES_UP_TO = 10_000  # Squares. On a larger board, clues go on the line of options.


class Spelling(TypedDict, total=False):
    """The keyword arguments that say how a mask is to be read.

    Attributes:
        square (str): The marks that are squares, for a mask whose marks do not speak for themselves.
            Defaults to "".
        hole (str): The marks that are holes, likewise. Defaults to "".
        invert (bool): Whether to swap squares and holes. Defaults to False.
        size (str, int, pair or None): The rows and columns to scale a picture to, or to fold a text of one
            line into, such as `"20x30"`. With `"20x"` or `"x30"` the other side follows, and a lone number is
            a picture's longer side. Defaults to None.
        encoding (str or None): The encoding of a text file, such as `"cp437"`. Defaults to None, which tells
            UTF-8, UTF-16, UTF-32, cp1252 and Shift-JIS apart.
    """

    square: str
    hole: str
    invert: bool
    size: str | int | tuple[int, int] | None
    encoding: str | None


class ReadOptions(Question, Spelling, total=False):
    """The keyword arguments of a function that reads a file."""


def read(path: files.PathLike, **options: Unpack[ReadOptions]) -> Problem:
    """Read a question from a file.

    Args:
        path: A mask, an .xlsx workbook, a picture or a ktsat document. `"-"` is standard input.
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
        text: A mask or a ktsat document.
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
    """What every verb does with its first argument. A string is a size, a mask of several lines, or a path."""
    refuse_unknown_keywords(question, question_keys())
    if isinstance(source, Problem):
        return with_question(source, question)
    if isinstance(source, Board):
        return Problem(source, **question)
    if isinstance(source, str) and SIZE.fullmatch(source):
        return Problem(Board.rectangle(*parse_size(source)), **question)
    if isinstance(source, str) and "\n" in source:
        return problem_in(source, "the text", question, in_progress)
    if isinstance(source, str | os.PathLike):
        return read_file(source, {**question, "encoding": encoding}, in_progress)
    raise InputError(
        f"{quoted(source)} is no board: give a size such as '8x8', a path, a Problem, or Board.from_array(...)"
    )


def with_question(problem: Problem, question: Mapping[str, Any]) -> Problem:
    """The problem, with these keywords in place of its own."""
    if not question:
        return problem
    return Problem(**overridden(problem.keywords(), question))._doubting(problem._doubts)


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
        return _posed(_read_document(content, options), name, options)
    return _problem_in_mask(content, name, options, in_progress)


def _posed(reading: Reading, name: str, options: Mapping[str, Any]) -> Problem:
    if not reading.squares.any():
        notes = ", ".join(reading.notes)
        raise InputError(f"the board has no squares, as read ({notes}): try --invert, or --square")
    board = Board(reading.squares)
    question = overridden(reading.question, question_in(options))
    return Problem(board, reading=reading_line(name, board, reading.notes), **question)


def _read_document(text: str, spelling: Mapping[str, Any]) -> Reading:
    if spelling.get("size"):
        raise InputError("--size is for a picture or a text of one line, and this is a ktsat document")
    problem = problem_from(parse_json(text))
    return Reading(problem.board.cells, question_in(problem.keywords()), ["the question of a ktsat document"])


def _problem_in_mask(text: str, name: str, options: Mapping[str, Any], in_progress: bool) -> Problem:
    problem = _posed(_read_text(text, options, in_progress), name, options)
    advice = flattened_advice(problem.board)
    if options.get("square") or options.get("hole") or len(text) > _SWAP_UP_TO:
        return problem._doubting(Doubts(advice))
    spelling = {key: options[key] for key in SPELLING_KEYS if key in options}
    swapped = partial(_swapped_squares, text, spelling, in_progress)
    return problem._doubting(Doubts(advice, swapped, was_inverted=bool(options.get("invert"))))


def _read_text(text: str, spelling: Mapping[str, Any], in_progress: bool) -> Reading:
    reading = read_mask(text, spelling, in_progress)
    if spelling.get("size"):
        return folded(reading, spelling["size"])
    return reading


def _swapped_squares(text: str, spelling: Mapping[str, Any], in_progress: bool) -> Array:
    return _read_text(text, {**spelling, "invert": not spelling.get("invert")}, in_progress).squares


def _problem_in_picture(data: bytes, name: str, options: Mapping[str, Any]) -> Problem:
    is_inverted = bool(options.get("invert"))
    drawing = read_picture(data, options.get("size"), is_inverted)
    problem = _posed(Reading(drawing.squares, {}, drawing.notes), name, options)
    if drawing.chequers is not None:
        refuse_chequers(problem.piece, drawing.chequers)
    swapped = partial(np.logical_not, problem.board.cells)
    return problem._doubting(Doubts(drawing.advice, swapped, is_inverted, drawing.ground_is_squares))


# From a problem to a mask


def mask_text(problem: Problem) -> Iterator[str]:
    """The lines of a mask that reads back as the same question."""
    if _clues_can_be_drawn(problem):
        yield from _mask_with_clues(problem)
        return
    yield options_line(problem) + "\n"
    for row in rows_of(problem.board):
        yield row + "\n"


def _clues_can_be_drawn(problem: Problem) -> bool:
    """Numbers in one column, or with no plain square left among them, would read back as something else."""
    board = problem.board
    if not problem.clues or board.cols == 1:
        return False
    return len(problem.clues) + 1 < len(board) <= _DRAW_CLUES_UP_TO


def _mask_with_clues(problem: Problem) -> Iterator[str]:
    undrawn = problem.replace(clues=())
    if problem.end is None:  # An end may need its start beside it on the line.
        undrawn = undrawn.replace(start=None)
    yield options_line(undrawn) + "\n"
    numbers: dict[Square, str] = {square: str(step) for step, square in problem.clues}
    if problem.start is not None:
        numbers[problem.start] = "1"
    width = max(map(len, numbers.values()))
    for row, marks in enumerate(rows_of(problem.board)):
        cells = [numbers.get((row, col), mark).rjust(width) for col, mark in enumerate(marks)]
        yield " ".join(cells) + "\n"
