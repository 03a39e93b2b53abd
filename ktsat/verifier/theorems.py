"""Verifying a theorem for every size, by its stand-alone checker. Nothing else may mark one as checked."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ktsat import theorem_checker
from ktsat.checker import Fault
from ktsat.core import claims
from ktsat.core.board import Board
from ktsat.core.choices import ClaimKind, Status
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.rules import RULES
from ktsat.core.showing import Paragraph, Passage
from ktsat.core.words import quoted
from ktsat.formats.document import theorem_text
from ktsat.formats.written import Asked
from ktsat.runtime.errors import InputError
from ktsat.theorem_checker import Claim, Table
from ktsat.verifier.judging import faulty
from ktsat.verifier.verdict import Verdict


@dataclass(frozen=True, eq=False)
class Derivation:
    """A theorem's file, as a text that nobody can change, and the sizes that its parts settle."""

    text: str
    table: Table
    checked: bool = field(default=False, init=False)  # Only `derived` sets this, and a copy loses it.


def derived(document: Any) -> Derivation:
    """What anyone's file proves, marked as checked. Raises `Fault`, or `InputError` if it is malformed."""
    text = theorem_text(document)
    with checkers_errors():
        derivation = Derivation(text, theorem_checker.check_theorem(json.loads(text)))
    vars(derivation)["checked"] = True
    return derivation


@contextlib.contextmanager
def checkers_errors() -> Iterator[None]:
    """The checker imports nothing, so it has exceptions of its own. Turn them into those of the package."""
    try:
        yield
    except theorem_checker.Fault as fault:
        raise Fault(str(fault)) from None
    except theorem_checker.BadInput as error:
        raise InputError(f"the theorem cannot be checked: {error}") from None


# The question that a theorem answers


def claim_of(document: dict[str, Any]) -> Claim:
    """What a file is about. Raises `InputError`."""
    found = document.get("format")
    if found != theorem_checker.FORMAT:
        raise InputError(
            f"the format {quoted(found)} is not {theorem_checker.FORMAT}: a newer ktsat may read it"
        )
    with checkers_errors():
        return Claim(document)


def statement_of(table: Table) -> tuple[str, ...]:
    return tuple(table.statement(f"{piece_of(table.claim)}'s"))


def piece_of(claim: Claim) -> Piece:
    return Piece([claim.leap])


def ground_of(claim: Claim) -> Problem:
    """A result needs a question, and a theorem has no one board."""
    return Problem(Board.rectangle(1, 1), piece=piece_of(claim), closed=claim.closed)


def subject_of(claim: Claim) -> str:
    """Such as "closed knight's tours"."""
    return _tours(piece_of(claim), claim.closed)


def _tours(piece: Piece, closed: bool) -> str:
    return f"{'closed' if closed else 'open'} {piece}'s tours"


def contradiction(claim: Claim, question: Problem) -> str | None:
    """Why the theorem is about another piece or kind of tour, if it is."""
    if (question.piece, question.closed) == (piece_of(claim), claim.closed):
        return None
    asked = _tours(question.piece, question.closed)
    return f"the theorem is about {subject_of(claim)}, but the question is about {asked}"


def beyond_a_theorem(question: Problem) -> str | None:
    """What the question has that no theorem speaks of, if anything."""
    board = question.board
    if not isinstance(board, Board):
        return "a graph"
    if board.layers is not None:
        return "a box"
    if len(board) < board.cells.size:
        return "a board with holes"
    return _further_option(question.keywords())


def _further_option(keywords: dict[str, Any]) -> str | None:
    flags = {key: f"--{key}" for key in ("wrap", "end", "goal")}
    flags |= {kind.keyword: kind.flag for kind in RULES if kind.is_an_option}
    if not keywords["closed"]:  # A closed tour's start only says where its numbering begins.
        flags["start"] = "--start"
    return next((flag for key, flag in flags.items() if keywords.get(key)), None)


# The verdict


@dataclass(frozen=True, kw_only=True, repr=False)
class TheoremVerdict(Verdict):
    """What `check` says of a theorem that holds. `statement` has the lines that the checker derived."""

    statement: tuple[str, ...]

    def _body(self, verbose: bool) -> Iterator[Passage]:
        return map(Paragraph, self.statement)

    def _stored(self) -> dict[str, Any]:
        return super()._stored() | {"statement": self.statement}

    def __repr__(self) -> str:
        return f"<Verdict: {self.headline}>"


def judge_theorem(document: Any, asked: Asked) -> Verdict:
    """The verdict on a theorem's parsed file."""
    try:
        table = answering(document, asked).table
    except Fault as fault:
        return faulty(Problem(Board.rectangle(1, 1)), fault)
    reason = f"Valid: the theorem on {subject_of(table.claim)} holds, and {extent_of(table)}."
    if asked.cells is not None:
        answer = "a tour" if table.has_tour(asked.cells.rows, asked.cells.cols) else "no tour"
        reason += f" By it, the {asked.cells.outline} board has {answer}."
    verdict = TheoremVerdict(
        problem=ground_of(table.claim), status=Status.VALID, statement=statement_of(table)
    )
    return verdict._finding(reason, [claims.claim(ClaimKind.THEOREM, True)], _theorem=theorem_text(document))


def extent_of(table: Table) -> str:
    """Such as "settles every size"."""
    if not table.is_complete:
        return "leaves some sizes open"
    if table.claim.rows is None:
        return "settles every size"
    return f"settles {table.claim.rows}xN for every N"


def answering(document: Any, asked: Asked) -> Derivation:
    """As `derived`, for a theorem that must also answer the user's question."""
    claim = claim_of(document)
    question = _question_for(claim, asked)
    if fault := contradiction(claim, question):
        raise Fault(fault)
    derivation = derived(document)
    board = asked.cells
    if board is not None and derivation.table.has_tour(board.rows, board.cols) is None:
        raise Fault(f"the theorem does not settle the {board.outline} board")
    return derivation


def _question_for(claim: Claim, asked: Asked) -> Problem:
    """Without a board, it is the theorem's own with the user's keywords."""
    if asked.problem is None:
        keywords = {"piece": piece_of(claim), "closed": claim.closed, **asked.keywords}
        question = Problem(Board.rectangle(1, 1), piece=keywords["piece"], closed=keywords["closed"])
        beyond = _further_option(keywords)
    else:
        question, beyond = asked.problem, beyond_a_theorem(asked.problem)
    if beyond:
        raise Fault(f"a theorem is about plain tours of full rectangles, and the question has {beyond}")
    return question
