"""Judging a Python list or array: squares, chess names, a numbered grid, or several of these."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Board, is_chess_name
from ktsat.core.errors import InputError
from ktsat.formats.placing import SquareList, are_rows_of_a_grid, filled_size
from ktsat.formats.routes import cells_from
from ktsat.verifying.judging import Asked, faulty, valid_tour
from ktsat.verifying.lists import judge_list
from ktsat.verifying.verdict import Verdict
from ktsat.verifying.written import judge_text, judge_tours

_NAME = "the list"
_DEEPEST = 3  # Tours, their rows or squares, and the numbers in those.
_FORMS = "an answer is a path, a text, a result, a document, a numbered grid or a list of squares"


def judge_sequence(answer: Iterable[Any], spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    items = _as_lists(answer, _DEEPEST)
    if not isinstance(items, list):
        raise InputError(_FORMS)
    if items and all(map(_is_a_whole_tour, items)):
        return judge_tours(items, lambda tour: _judge_one(tour, spelling, asked))
    return _judge_one(items, spelling, asked)


def _as_lists(value: Any, depth: int) -> Any:
    """Tuples, arrays and NumPy's numbers as plain Python, and whole numbers as integers."""
    if isinstance(value, np.ndarray | np.generic):
        return _as_lists(value.tolist(), depth)
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if depth == 0 or isinstance(value, int | str | bytes | Mapping) or not isinstance(value, Iterable):
        return value
    return [_as_lists(item, depth - 1) for item in value]


def _is_a_whole_tour(item: Any) -> bool:
    """Whether it holds rows or squares, where a row or a square would hold numbers."""
    if not isinstance(item, list) or not item:
        return False
    return isinstance(item[0], list) or (len(item) > 2 and all(map(is_chess_name, item)))


def _judge_one(items: list[Any], spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    if items and all(isinstance(item, str) for item in items):
        return judge_text("\n".join(items), _NAME, spelling, asked)
    if items and all(isinstance(item, list) for item in items):
        if all(len(item) == 2 and all(map(is_chess_name, item)) for item in items):  # Moves.
            return judge_text("\n".join(map("-".join, items)), _NAME, spelling, asked)
        squares = _as_squares(items)
        board = None if asked.problem is None else asked.problem.board
        if squares is not None and not _are_rows(squares, board):
            return judge_list(squares, _NAME, asked)
        if squares is not None or not _are_mostly_pairs(items, board):
            return judge_text(_grid_text(items), _NAME, spelling, asked)
    return _judge_odd_entries(items, asked)


def _as_squares(rows: list[list[Any]]) -> SquareList | None:
    """None unless each row is two integers."""
    if any(len(row) != 2 or type(row[0]) is not int or type(row[1]) is not int for row in rows):
        return None
    try:
        return SquareList(np.array(rows, dtype=np.int32).astype(np.int64))
    except OverflowError:
        return None


def _are_rows(squares: SquareList, board: Board | None) -> bool:
    """A value is never a mask, so squares that fill a board are squares."""
    return filled_size(squares) is None and are_rows_of_a_grid(squares, board)


def _are_mostly_pairs(rows: list[list[Any]], board: Board | None) -> bool:
    """Whether these are squares, of which some are malformed."""
    if board is None or (board.cols == 2 and len(rows) <= board.rows):
        return False
    return 2 * sum(len(row) == 2 for row in rows) > len(rows)


def _grid_text(rows: list[list[Any]]) -> str:
    return "".join(" ".join(map(_cell_text, row)) + "\n" for row in rows)


def _cell_text(cell: Any) -> str:
    """None, NaN and an empty string are holes."""
    if cell is None or cell == "" or (isinstance(cell, float) and math.isnan(cell)):
        return "."
    return str(cell)


def _judge_odd_entries(items: list[Any], asked: Asked) -> Verdict:
    """The fault names the first entry that is no square."""
    if asked.problem is None:
        raise InputError(_FORMS)
    try:
        squares = [_located(item, asked.problem.board) for item in items]
        return valid_tour(asked.problem, cells_from(squares, asked.problem.graph))
    except Fault as fault:
        return faulty(asked.problem, fault)


def _located(item: Any, board: Board) -> Any:
    """A name among pairs is a square too."""
    if isinstance(item, str):
        with contextlib.suppress(InputError):
            return list(board.locate(item))
    return item
