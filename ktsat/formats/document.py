"""The JSON document, formats ktsat/1 and ktsat/2. docs/formats.md describes it, and routes.py has its tours."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import numpy as np

from ktsat.checker import BadInput, Question
from ktsat.core.board import Board, Square
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.rules import RULES
from ktsat.core.tour import Tour
from ktsat.core.words import quoted
from ktsat.formats.routes import route_text, squares_text

FORMAT = "ktsat/1"
FORMATS = (FORMAT, "ktsat/2")
_RULES_OF_FORMAT_1 = {"clues", "symmetry", "custom_rules"}
COMPACT_ABOVE = 2_000_000  # Squares. A longer tour is stored as a route.

_MARK_OF_BYTE = bytes.maketrans(bytes([False, True]), b".#")
_WIDEST_SYMBOL = 2  # Characters.


# Writing


def rows_of(board: Board) -> list[str]:
    """The board as rows of `#` and `.`."""
    text = board.cells.tobytes().translate(_MARK_OF_BYTE).decode()
    return [text[first : first + board.cols] for first in range(0, len(text), board.cols)]


def problem_fields(problem: Problem) -> dict[str, Any]:
    """A document's "problem". Surveys and checkpoints know a question by it, so keys and order must stay."""
    fields: dict[str, Any] = {
        "rows": rows_of(problem.board),
        "leaps": [list(leap) for leap in problem.piece.leaps],
        "wrap": problem.wrap,
        "closed": problem.closed,
        "start": None if problem.start is None else list(problem.start),
        "end": None if problem.end is None else list(problem.end),
        "clues": [],
        "symmetry": None,
        "goal": problem.goal,
        "custom_rules": False,
    }
    for rule in problem.rules:  # Any rule but those above has its key only where it is asked for.
        fields[rule.keyword] = rule.stored()
    return fields


def document_text(result: Result, compact: bool = False) -> Iterator[str]:
    """The document on one line. It comes in pieces, as a tour can take gigabytes."""
    yield "{" + _members(_before_tour(result)) + ',"tour":'
    if result.tour is None:
        yield "null"
    elif result.certificate is None and (compact or len(result.tour) > COMPACT_ABOVE):
        yield 'null,"route":'
        yield from route_text(result.tour)
    else:
        yield from squares_text(result.tour)
    yield "," + _members(_after_tour(result)) + "}\n"


def _format_of(result: Result) -> str:
    """The oldest that can hold it, so that older checkers read all that they can."""
    has_newer_rules = any(rule.keyword not in _RULES_OF_FORMAT_1 for rule in result.problem.rules)
    if has_newer_rules or result.certificate is not None:
        return FORMATS[1]
    return FORMAT


def _before_tour(result: Result) -> dict[str, Any]:
    return {
        "format": _format_of(result),
        "problem": problem_fields(result.problem),
        "status": result.status,
        "evidence": result.evidence,
    }


def _after_tour(result: Result) -> dict[str, Any]:
    fields: dict[str, Any] = {"proof": None, "reason": result.reason}
    if result.proof is not None:
        fields["proof"] = result.proof.steps
        fields["argument"] = result.proof.argument
    if result.certificate is not None:
        fields["certificate"] = result.certificate.data
    fields |= result._stored()
    if result.figures:
        fields["figures"] = result.figures
    fields["stats"] = result.stats
    return fields


def _members(fields: dict[str, Any]) -> str:
    """The JSON of an object, without its braces."""
    return _dumps(fields)[1:-1]


def _dumps(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=_as_list_or_dict)


def _as_list_or_dict(value: Any) -> Any:
    if isinstance(value, Tour):
        return list(value)
    return vars(value)  # A figure, or another small dataclass.


def as_stored(value: Any) -> Any:
    """A value as it reads back from a document: tuples and tours have become lists."""
    return json.loads(_dumps(value))


# Reading


def parse_json(text: str | bytes) -> Any:
    """Any JSON. Raises `InputError`."""
    if isinstance(text, str):
        text = text.lstrip("\ufeff")
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(_syntax_complaint(error)) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply to be a ktsat document") from None
    except ValueError as error:
        cause, _, _advice_for_programmers = str(error).partition(";")
        raise InputError(f"the JSON cannot be read: {cause}") from None


def _syntax_complaint(error: json.JSONDecodeError) -> str:
    if error.msg == "Extra data" and error.colno == 1:
        return f"line {error.lineno} begins a second document: put one in a file of its own"
    return f"the JSON breaks off at line {error.lineno}, column {error.colno}: {error.msg}"


def problem_from(document: Any) -> Problem:
    """The question of a document from anywhere. Raises `InputError`."""
    _check_format(document)
    fields = document.get("problem")
    _check_fields(fields)
    return Problem(
        _board_from(fields["rows"]),
        piece=fields["leaps"],
        wrap=fields.get("wrap"),
        closed=fields["closed"],
        start=fields.get("start"),
        end=fields.get("end"),
        goal=fields.get("goal"),
        **_rule_keywords(fields),
    )


def _check_format(document: Any) -> None:
    found = document.get("format") if isinstance(document, dict) else None
    if found in FORMATS:
        return
    if isinstance(found, str) and found.startswith("ktsat/"):
        raise InputError(
            f"the format {quoted(found)} is not {' or '.join(FORMATS)}: a newer ktsat may read it"
        )
    raise InputError(f'this JSON is no ktsat document: it lacks "format": "{FORMAT}"')


def _check_fields(fields: Any) -> None:
    """The stand-alone checker says what is well formed, so that the two never disagree."""
    try:
        Question(fields)
    except BadInput as error:
        raise _malformed(str(error)) from None
    if not isinstance(fields.get("custom_rules", False), bool):
        raise _malformed("custom_rules must be true or false")


def _malformed(cause: str) -> InputError:
    return InputError(f"the document's problem is malformed: {cause}")


def _board_from(rows: list[str]) -> Board:
    marks = np.frombuffer("".join(rows).encode(), np.uint8)
    return Board(marks.reshape(len(rows), -1) == ord("#"))


def _rule_keywords(fields: dict[str, Any]) -> dict[str, Any]:
    keywords = {}
    for kind in RULES:
        if kind.keyword not in fields:
            continue
        try:
            keywords[kind.keyword] = kind.from_stored(fields[kind.keyword])
        except (TypeError, ValueError, LookupError):
            raise _malformed(f"{kind.keyword} cannot be {quoted(fields[kind.keyword])}") from None
    return keywords


def figures_from(document: dict[str, Any], problem: Problem) -> tuple[Figure, ...]:
    """The figures of a document from anywhere. Raises `InputError`."""
    try:
        return tuple(_figure_from(stored, problem) for stored in document.get("figures") or ())
    except (TypeError, ValueError, KeyError, OverflowError):
        raise InputError("the document's figures are malformed: solve its question again") from None


def _figure_from(stored: Any, problem: Problem) -> Figure:
    return Figure(
        marks=tuple(_mark_from(mark, problem) for mark in stored["marks"]),
        forced=tuple(_move_from(ends, problem) for ends in stored["forced"]),
        unused=tuple(_move_from(ends, problem) for ends in stored["unused"]),
        numbers=tuple((_square_from(square, problem), int(number)) for square, number in stored["numbers"]),
        colours=bool(stored["colours"]),
        caption=str(stored["caption"]),
        moves_are=str(stored.get("moves_are", "forced")),
    )


def _mark_from(stored: Any, problem: Problem) -> Mark:
    squares = tuple(_square_from(square, problem) for square in stored["squares"])
    return Mark(str(stored["symbol"])[:_WIDEST_SYMBOL], str(stored["meaning"]), squares)


def _move_from(ends: Any, problem: Problem) -> Move:
    tail, head = (_square_from(end, problem) for end in ends)
    if head not in problem.neighbours(tail):
        raise ValueError("the piece has no such move")
    return tail, head


def _square_from(stored: Any, problem: Problem) -> Square:
    return problem.board.locate(tuple(stored))
