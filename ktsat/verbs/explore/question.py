"""The state of a live board, and the problem that it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, TypedDict

from ktsat.core.board import Board, Square
from ktsat.core.figure import Move
from ktsat.core.grid_graph import GridGraph, as_grid
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.formats.document import rows_of
from ktsat.runtime.errors import InputError

MAX_SIDE = 100
SQUARE, HOLE = "#", "."

Mode = Literal["edit", "start", "end", "play"]


class LiveQuestion(TypedDict):
    """Plain JSON, which is never changed in place."""

    rows: list[str]  # Of SQUARE and HOLE.
    closed: bool
    piece: str
    start: list[int] | None
    end: list[int] | None
    dropped: list[str]  # The keywords of the rules that were removed, and perhaps "wrap".
    mode: Mode  # What a click does.
    path: list[int]  # The nodes played. Edits leave it alone, so that undoing one brings the game back.
    hint: bool
    solution: bool  # Whether a puzzle shows it.


def first_question(problem: Problem) -> LiveQuestion:
    """Raises `InputError` if no live board can show this problem."""
    grid = problem.graph
    if not isinstance(grid, GridGraph):
        raise InputError(
            "explore shows only a flat board: for a picture of a box or a graph, use ktsat.solve"
        )
    if max(grid.rows, grid.cols) > MAX_SIDE:
        raise InputError(f"a live board is limited to {MAX_SIDE} cells a side: use ktsat.solve for this one")
    return LiveQuestion(
        rows=rows_of(grid.board),
        closed=problem.closed,
        piece=problem.piece.name,
        start=None if problem.start is None else list(problem.start),
        end=None if problem.end is None else list(problem.end),
        dropped=[],
        mode="play" if problem.clues else "edit",
        path=[],
        hint=False,
        solution=False,
    )


def board_of(question: LiveQuestion) -> Board:
    return Board([[mark == SQUARE for mark in row] for row in question["rows"]])


def size_of(question: LiveQuestion) -> tuple[int, int]:
    return len(question["rows"]), len(question["rows"][0])


def grid_of(problem: Problem) -> GridGraph:
    return as_grid(problem.graph, "a live board")


def without_rules(original: Problem, question: LiveQuestion) -> Problem:
    """The board with its seams and ends, which can be drawn even if the rest makes no question."""
    board = board_of(question)
    start, end = _if_on(board, question["start"]), _if_on(board, question["end"])
    wrap = None if "wrap" in question["dropped"] else original.wrap
    return Problem(
        board, start=start, end=None if end == start else end, wrap=wrap, chess_names=original.chess_names
    )


def edited(original: Problem, question: LiveQuestion) -> Problem:
    """The original question with the user's edits. A start, end, clue or move goes when its square does."""
    bare = without_rules(original, question)
    board = grid_of(bare).board
    graph = GridGraph(board, Piece(question["piece"]), bare.wrap)
    kept = {
        "clues": [
            (step, square) for step, square in original.clues if square in board and step <= len(board)
        ],
        "via": [square for square in original.via if square in board],
        "use": _still_moves(original.use, graph),
        "avoid": _still_moves(original.avoid, graph),
    }
    dropped = {rule.keyword: rule.absent for rule in original.rules if rule.keyword in question["dropped"]}
    return original.replace(
        board=board,
        closed=question["closed"],
        piece=question["piece"],
        start=bare.start,
        end=bare.end,
        wrap=bare.wrap,
        reading=None,
        **kept | dropped,
    )


def is_a_puzzle(original: Problem, question: LiveQuestion) -> bool:
    return bool(original.clues) and "clues" not in question["dropped"]


def removable(original: Problem, question: LiveQuestion) -> Iterator[tuple[str, str]]:
    """The keyword of all that the question still asks beside a tour, each with its words."""
    try:
        bare = without_rules(original, question)
    except InputError:  # Python has set rows that make no board.
        return
    for keyword, square in (("start", bare.start), ("end", bare.end)):
        if square is not None:
            yield keyword, f"{keyword} {bare.graph.label(square)}"
    if bare.wrap is not None:
        yield "wrap", bare.wrap.surface
    try:
        rules = edited(original, question).rules
    except InputError:  # One of them may be the cause.
        rules = tuple(rule for rule in original.rules if rule.keyword not in question["dropped"])
    yield from ((rule.keyword, rule.words()) for rule in rules)


def _still_moves(moves: tuple[Move, ...], graph: GridGraph) -> list[Move]:
    """Those that the piece can make on the board as it is."""
    return [(a, b) for a, b in moves if a in graph.board and b in graph.squares_beside(a)]


def _if_on(board: Board, place: list[int] | None) -> Square | None:
    """The square at this place, if the board has one there."""
    if place is None:
        return None
    row, col = place
    return (row, col) if (row, col) in board else None
