"""`solve` and `prove` with `by`: the answer for one board, built from a theorem.

Only the part that settles the board is checked, and what is built from it passes the ordinary gate. So the answer
stands by itself, and rests on nothing else in the theorem.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from typing import Any

from ktsat.core.board import Board
from ktsat.core.choices import EngineChoice, choose
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.words import quoted
from ktsat.formats.content import opened
from ktsat.formats.document import is_theorem, parse_json
from ktsat.formats.files import PathLike, label
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.theorem.builder import Builder
from ktsat.verbs.theorem.statement import Theorem
from ktsat.verifier.theorems import piece_of


def answer_by(by: PathLike | Theorem, problem: Problem, budget: Budget, given: Collection[str]) -> Result:
    """The theorem supplies the piece and the kind of tour, unless they are among the keywords `given`."""
    builder = _builder_of(by)
    # A question with an end or a rule is refused as it stands, and a graph takes no piece.
    is_plain = isinstance(problem.board, Board) and problem.end is None and not problem.rules
    if is_plain and not (problem._origin and problem._origin.states_its_question):
        supplied = {"piece": piece_of(builder.claim), "closed": builder.claim.closed}
        problem = problem.replace(**{key: value for key, value in supplied.items() if key not in given})
    return builder.answer(problem, budget)


def refuse_a_search(engine: str, unique: bool, question: Mapping[str, Any]) -> None:
    """Moves are refused before the question is read, as that would hold them against the knight's."""
    for keyword in ("use", "avoid"):
        if question.get(keyword):
            raise InputError(f"--by builds one tour, and cannot choose its moves: drop --{keyword}")
    if unique:
        raise InputError("--by builds one tour, and cannot tell whether it is the only one: drop --unique")
    if choose(EngineChoice, "engine", engine) != EngineChoice.AUTO:
        raise InputError(f"--by builds the answer with no search: drop --engine {engine}")


def _builder_of(by: PathLike | Theorem) -> Builder:
    if isinstance(by, Theorem):
        return by._builder
    if not isinstance(by, str | os.PathLike):
        raise InputError(f"by takes a Theorem or the path of its file, not {quoted(by)}")
    if by != "-" and not os.path.exists(by):
        raise InputError(f"there is no file {label(by)}: --by takes a .json file that ktsat theorem wrote")
    with opened(by, None) as content:
        document = parse_json(content.text or "") if (content.text or "").lstrip().startswith("{") else None
        if not is_theorem(document):
            raise InputError("this is no theorem: --by takes a .json file that ktsat theorem wrote")
        assert isinstance(document, dict)
        return Builder(document)
