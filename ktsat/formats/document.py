"""The JSON document, format ktsat/1. docs/formats.md describes it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ktsat import checker
from ktsat.core.board import Array, Board
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.legacy import offset_indices
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.tour import CHUNK, Tour
from ktsat.core.words import quoted
from ktsat.formats.digits import digits, joined

FORMAT = "ktsat/1"
COMPACT_ABOVE = 2_000_000
_DIGITS = np.frombuffer(checker.DIGITS.encode(), np.uint8)


def rows_of(board: Board) -> list[str]:
    text = (
        (np.uint8(ord(".")) - board.cells.view(np.uint8) * np.uint8(ord(".") - ord("#"))).tobytes().decode()
    )
    return [text[first : first + board.cols] for first in range(0, len(text), board.cols)]


def problem_fields(problem: Problem) -> dict[str, Any]:
    return {
        "rows": rows_of(problem.board),
        "leaps": [list(leap) for leap in problem.piece.leaps],
        "wrap": problem.wrap,
        "closed": problem.closed,
        "start": problem.start and list(problem.start),
        "end": problem.end and list(problem.end),
        "clues": [[step, *square] for step, square in problem.clues],
        "symmetry": problem.symmetry,
        "goal": problem.goal,
        "custom_rules": problem.custom_rules,
    }


def document_text(result: Result, compact: bool = False) -> Iterator[str]:
    """The document on one line, in pieces."""
    tour = result.tour
    compact = tour is not None and (compact or len(tour) > COMPACT_ABOVE)
    head = {
        "format": FORMAT,
        "problem": problem_fields(result.problem),
        "status": result.status,
        "evidence": result.evidence,
    }
    yield _dumps(head)[:-1] + ',"tour":'
    if tour is None or compact:
        yield "null"
    else:
        yield from _pairs(tour)
    if tour is not None and compact:
        yield ',"route":' + _dumps({"from": tour[0], "offsets": tour.problem.offsets})[:-1] + ',"moves":"'
        for first in range(0, len(tour), CHUNK):
            yield (
                _DIGITS[offset_indices(tour.problem, tour.cells[first : first + CHUNK + 1])]
                .tobytes()
                .decode()
            )
        yield '"}'
    tail: dict[str, Any] = {"proof": result.proof and result.proof.steps, "reason": result.reason}
    if result.proof:
        tail["argument"] = result.proof.argument
    tail |= result._stored()
    if result.figures:
        tail["figures"] = result.figures
    yield "," + _dumps(tail | {"stats": result.stats})[1:] + "\n"


def _dumps(value: Any) -> str:
    def plain(item: Any) -> Any:
        return list(item) if isinstance(item, Tour) else vars(item)

    return json.dumps(value, separators=(",", ":"), default=plain)


def _pairs(tour: Tour) -> Iterator[str]:
    board = tour.problem.board
    for first in range(0, len(tour), CHUNK):
        rows, cols = np.divmod(tour.cells[first : first + CHUNK], board.cols)
        text = joined(",[", digits(rows, len(str(board.rows))), ",", digits(cols, len(str(board.cols))), "]")
        yield text if first else "[" + text[1:]
    yield "]"


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text.lstrip("\ufeff") if isinstance(text, str) else text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and error.colno == 1:
            raise InputError(
                f"line {error.lineno} begins a second document: put one in a file of its own"
            ) from None
        raise InputError(
            f"the JSON breaks off at line {error.lineno}, column {error.colno}: {error.msg}"
        ) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a ktsat document") from None
    except ValueError as error:
        raise InputError(f"the JSON cannot be read: {str(error).partition(';')[0]}") from None


def problem_from(document: Any) -> Problem:
    found = document.get("format") if isinstance(document, dict) else None
    if found != FORMAT:
        newer = isinstance(found, str) and found.startswith("ktsat/")
        raise InputError(
            f"the format {quoted(found)} is not {FORMAT}: a newer ktsat may read it"
            if newer
            else f'this JSON is no ktsat document: it lacks "format": "{FORMAT}"'
        )
    fields = document.get("problem")
    try:
        question = checker.Question(fields)
    except checker.BadInput as error:
        raise InputError(f"the document's problem is malformed: {error}") from None
    if type(fields.get("custom_rules", False)) is not bool:
        raise InputError("the document's problem is malformed: custom_rules must be true or false")
    cells = np.frombuffer("".join(question.rows).encode(), np.uint8).reshape(question.height, -1) == ord("#")
    names = ("wrap", "closed", "start", "end", "symmetry", "goal", "custom_rules")
    return Problem(
        Board(cells),
        piece=question.leaps,
        clues=question.clues,
        **{k: fields[k] for k in names if k in fields},
    )


def cells_from(squares: Any, board: Board, what: str = "the tour") -> Array:
    """The cells of a list of `[row, col]`. Raises `checker.Fault`."""
    checker.need(type(squares) is list, f"{what} must be a list of [row, col]")
    rows, cols = board.rows, board.cols
    cells: list[int] = []
    for square in squares:
        row, col = square if type(square) is list and len(square) == 2 else (None, None)
        if type(row) is not int or type(col) is not int or not (0 <= row < rows and 0 <= col < cols):
            raise checker.Fault(
                f"entry {len(cells) + 1} of {what}, {quoted(square)}, is not a cell of the board"
            )
        cells.append(row * cols + col)
    return np.array(cells, dtype=np.int32)


def tour_cells(document: dict[str, Any], problem: Problem) -> Array | None:
    """The document's tour or route, not yet verified. Raises `checker.Fault`."""
    board, route = problem.board, document.get("route")
    if document.get("tour") is not None:
        checker.need(route is None, "the document holds both a tour and a route")
        return cells_from(document["tour"], board)
    if route is None:
        return None
    checker.need(type(route) is dict and type(route.get("moves")) is str, "a route needs its moves as text")
    offsets, moves = route.get("offsets"), route["moves"]
    sound = type(offsets) is list and all(
        checker.integers(o, 2) and max(map(abs, o)) < 2**31 for o in offsets
    )
    checker.need(sound, "a route's offsets must be pairs of integers")
    shifts, known = np.zeros((2, 256), dtype=np.int64), np.zeros(256, dtype=bool)
    for digit, offset in zip(_DIGITS, offsets, strict=False):
        shifts[:, digit], known[digit] = offset, True
    cells = np.empty(len(moves) + 1, dtype=np.int32)
    cells[0] = cells_from([route.get("from")], board, "the route's start")[0]
    for first in range(0, len(moves), CHUNK):
        codes = np.frombuffer(moves[first : first + CHUNK].encode("ascii", "replace"), np.uint8)
        checker.need(known[codes].all(), "a move of the route names no offset")
        rows, cols = (
            np.cumsum(shifts[axis][codes]) + at
            for axis, at in enumerate(divmod(int(cells[first]), board.cols))
        )
        rows, cols = (
            rows % board.rows if problem.wrap == "torus" else rows,
            cols % board.cols if problem.wrap else cols,
        )
        outside = (rows < 0) | (rows >= board.rows) | (cols < 0) | (cols >= board.cols)
        checker.need(not outside.any(), f"step {first + 2 + outside.argmax()} of the route leaves the board")
        cells[first + 1 : first + 1 + len(codes)] = rows * board.cols + cols
    return cells


def figures_from(document: dict[str, Any], problem: Problem) -> tuple[Figure, ...]:
    def cell(square: Any) -> tuple[int, int]:
        return problem.board.locate(tuple(square))

    def move(ends: Any) -> Move:
        a, b = map(cell, ends)
        if b not in problem.neighbours(a):
            raise ValueError
        return a, b

    try:
        return tuple(
            Figure(
                tuple(
                    Mark(str(m["symbol"])[:2], str(m["meaning"]), tuple(map(cell, m["squares"])))
                    for m in each["marks"]
                ),
                tuple(map(move, each["forced"])),
                tuple(map(move, each["unused"])),
                tuple((cell(square), int(number)) for square, number in each["numbers"]),
                bool(each["colours"]),
                str(each["caption"]),
                str(each.get("moves_are", "forced")),
            )
            for each in document.get("figures") or ()
        )
    except (TypeError, ValueError, KeyError, OverflowError):
        raise InputError("the document's figures are malformed: solve its question again") from None
