"""The JSON document. docs/formats.md describes it, and routes.py has its tours."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ktsat.checker import BadInput, Question, without_doubled_keys
from ktsat.core.board import Board, Name
from ktsat.core.certificate import CostBound
from ktsat.core.choices import Status
from ktsat.core.claims import Claim
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.node_names import TOO_DEEP, as_name
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.rules import RULES
from ktsat.core.tour import Tour
from ktsat.core.words import listed, quoted
from ktsat.formats.routes import route_text, squares_text
from ktsat.runtime.errors import InputError

FORMAT = "ktsat/3"
FORMATS = ("ktsat/1", "ktsat/2", FORMAT)  # Each holds all that the one before does, so one reader serves.
# What the verbs add to a document, beside the "summary", "difficulty" and "steps" that `draw` shows.
_VERB_KEYS = (
    *("unique", "second", "count", "closing", "convention", "symmetries", "starts", "undecided"),
    *("remove", "add", "value", "bound", "optimal", "margins", "step", "squares", "method", "tour_exists"),
    *("survey", "tally", "table", "statement", "by", "index", "bare", "claims", "reading"),
    *("conflict", "weighing"),
)
COMPACT_ABOVE = 2_000_000  # Squares. A longer tour is stored as a route.

_THEOREMS = "ktsat-theorem/"  # The checker says which versions it reads.
_MARK_OF_BYTE = bytes.maketrans(bytes([False, True]), b".#")
_WIDEST_SYMBOL = 2  # Characters.


# Writing


def rows_of(board: Board) -> list[str]:
    """The board as rows of `#` and `.`. Those of a box come layer after layer."""
    text = board.cells.tobytes().translate(_MARK_OF_BYTE).decode()
    return [text[first : first + board.cols] for first in range(0, len(text), board.cols)]


def problem_fields(problem: Problem) -> dict[str, Any]:
    """A document's "problem". Surveys and checkpoints know a question by it, so keys and order must stay."""
    graph = problem.graph
    fields: dict[str, Any] = {
        **_board_fields(problem),
        "closed": problem.closed,
        "start": None if problem.start is None else graph.stored(problem.start),
        "end": None if problem.end is None else graph.stored(problem.end),
        "clues": [],
        "symmetry": None,
        "goal": problem.goal,
        "custom_rules": False,
    }
    for rule in problem.rules:  # Any rule but those above has its key only where it is asked for.
        fields[rule.keyword] = rule.stored(graph)
    if problem.costs is not None:
        fields["costs"] = problem.costs.stored()
    return fields


def _board_fields(problem: Problem) -> dict[str, Any]:
    board = problem.board
    if isinstance(board, GraphBoard):
        nodes = problem.graph.stored_all(board)
        return {"nodes": nodes, "edges": [[nodes[a], nodes[b]] for a, b in board.edges.tolist()]}
    fields: dict[str, Any] = {"rows": rows_of(board)}
    if board.layers is not None:
        fields["layers"] = board.layers
    return fields | {"leaps": [list(leap) for leap in problem.piece.leaps], "wrap": problem.wrap}


def document_text(result: Result, compact: bool = False) -> Iterator[str]:
    """The document on one line. It comes in pieces, as a tour can take gigabytes."""
    if own := result._own_document():
        yield own
        return
    yield "{" + _members(_before_tour(result)) + ',"tour":'
    if result.tour is None:
        yield "null"
    else:
        may_be_a_route = result.certificate is None and (compact or len(result.tour) > COMPACT_ABOVE)
        yield from _tour_text(result.tour, may_be_a_route)
    yield "," + _members(_after_tour(result)) + "}\n"


def _tour_text(tour: Tour, may_be_a_route: bool) -> Iterator[str]:
    route = route_text(tour) if may_be_a_route else None
    if route is None:
        yield from squares_text(tour)
    else:
        yield 'null,"route":'
        yield from route


def _before_tour(result: Result) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "problem": problem_fields(result._stored_problem()),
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
    if result.conflict:
        fields["conflict"] = result.conflict
    if reading := result._stored_problem().reading:
        fields["reading"] = reading
    fields |= result._stored()
    fields["claims"] = [_stored_claim(claim) for claim in result._claims_as_made()]
    if result.figures:
        fields["figures"] = [_with_stored_names(figure, result.problem.graph) for figure in result.figures]
    board = result._stored_problem().board
    if isinstance(board, GraphBoard) and board.positions is not None:
        fields["positions"] = board.positions.tolist()
    fields["stats"] = result.stats
    return fields


def _stored_claim(claim: Claim) -> dict[str, Any]:
    stored = {"kind": claim.kind, "checked": claim.checked}
    return stored if claim.times == 1 else stored | {"times": claim.times}


def _with_stored_names(figure: Figure, graph: MoveGraph) -> Figure:
    def stored(names: Iterable[Any]) -> Any:
        return graph.stored_all(names)

    return replace(
        figure,
        marks=tuple(replace(mark, squares=stored(mark.squares)) for mark in figure.marks),
        forced=tuple(map(stored, figure.forced)),
        unused=tuple(map(stored, figure.unused)),
        numbers=tuple((graph.stored(name), number) for name, number in figure.numbers),
    )


def _members(fields: dict[str, Any]) -> str:
    """The JSON of an object, without its braces."""
    return _dumps(fields)[1:-1]


def _dumps(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), default=_as_list_or_dict)


def _as_list_or_dict(value: Any) -> Any:
    if isinstance(value, Tour):
        return value.problem.graph.stored_all(value)
    if isinstance(value, CostBound):
        return value.weighing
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
        return json.loads(text, object_pairs_hook=without_doubled_keys)
    except BadInput as error:
        raise InputError(f"the JSON is ambiguous: {error}") from None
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
    board = _board_from(fields, document.get("positions"))
    bare = Problem(board, piece=fields.get("leaps", "knight"), wrap=fields.get("wrap"))
    ends = {
        key: bare.graph.from_stored(fields[key]) for key in ("start", "end") if fields.get(key) is not None
    }
    rules = _rule_keywords(fields, bare.graph)
    return bare.replace(
        closed=fields["closed"],
        goal=fields.get("goal"),
        costs=_costs_from(fields, bare.graph),
        **ends,
        **rules,
    )


def _check_format(document: Any) -> None:
    found = document.get("format") if isinstance(document, dict) else None
    if found in FORMATS:
        return
    if is_theorem(document):
        raise InputError(
            "this is a theorem about every size, and holds no one board: give a size, and this file with --by"
        )
    if isinstance(found, str) and found.startswith("ktsat/"):
        raise InputError(
            f"the format {quoted(found)} is not {listed(FORMATS, 'or')}: a newer ktsat may read it"
        )
    raise InputError(f'this JSON is no ktsat document: it lacks "format": "{FORMAT}"')


def _check_fields(fields: Any) -> None:
    """The stand-alone checker says what is well formed, so that the two never disagree."""
    try:
        Question(fields)
    except BadInput as error:
        raise _malformed(str(error)) from None
    except RecursionError:
        raise _malformed(TOO_DEEP) from None
    if not isinstance(fields.get("custom_rules", False), bool):
        raise _malformed("custom_rules must be true or false")


def _malformed(cause: str) -> InputError:
    return InputError(f"the document's problem is malformed: {cause}")


def _board_from(fields: dict[str, Any], positions: Any) -> AnyBoard:
    if "nodes" in fields:
        return _graph_from(fields["nodes"], fields["edges"], positions)
    rows = fields["rows"]
    cells = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1) == ord("#")
    if "layers" in fields:
        cells = cells.reshape(fields["layers"], -1, cells.shape[1])
    return Board(cells)


def _graph_from(nodes: list[Any], edges: list[list[Any]], positions: Any) -> GraphBoard:
    try:
        number_of = {as_name(stored): number for number, stored in enumerate(nodes)}
    except TypeError as error:
        raise _malformed(str(error)) from None
    ends = [number_of[as_name(end)] for edge in edges for end in edge]
    return GraphBoard(tuple(number_of), ends, positions)


def _costs_from(fields: dict[str, Any], graph: MoveGraph) -> list[tuple[Name, Name, Any]] | None:
    if "costs" not in fields:
        return None
    try:
        return [(graph.from_stored(a), graph.from_stored(b), cost) for a, b, cost in fields["costs"]]
    except (TypeError, ValueError):
        raise _malformed("each of the costs is two squares and a number") from None


def _rule_keywords(fields: dict[str, Any], graph: MoveGraph) -> dict[str, Any]:
    keywords = {}
    for kind in RULES:
        if kind.keyword not in fields:
            continue
        try:
            keywords[kind.keyword] = kind.from_stored(fields[kind.keyword], graph)
        except (TypeError, ValueError, LookupError):
            raise _malformed(f"{kind.keyword} cannot be {quoted(fields[kind.keyword])}") from None
    return keywords


def verb_keys_from(document: dict[str, Any]) -> dict[str, Any]:
    """A copy of what its verb added to a document, unverified. Raises `InputError`."""
    try:
        keys: dict[str, Any] = as_stored({key: document[key] for key in _VERB_KEYS if key in document})
    except (TypeError, ValueError, RecursionError):
        raise InputError("a document may hold only lists, dictionaries, numbers and text") from None
    return keys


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


def _square_from(stored: Any, problem: Problem) -> Name:
    return problem.graph.from_stored(stored)


# The file of a theorem. theorem_checker.py says what it must hold.


def is_theorem(document: Any) -> bool:
    """Whether parsed JSON calls itself a theorem."""
    found = document.get("format") if isinstance(document, dict) else None
    return isinstance(found, str) and found.startswith(_THEOREMS)


def theorem_in(document: Any) -> Any:
    """The theorem that parsed JSON is, or that it holds as a saved verdict on one. Else None."""
    if is_theorem(document):
        return document
    if not isinstance(document, dict) or document.get("status") != Status.VALID:
        return None
    holds_more = any(document.get(key) is not None for key in ("tour", "route", "proof", "certificate"))
    if holds_more or not is_theorem(document.get("theorem")):
        return None
    return document["theorem"]


def theorem_text(document: Any) -> str:
    """The file, on one line."""
    try:
        return json.dumps(document, separators=(",", ":")) + "\n"
    except (TypeError, ValueError, RecursionError):
        raise InputError("a theorem may hold only lists, dictionaries, numbers and text") from None
