"""`check`: `formats/` reads the answer, and `verifier/` judges it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Unpack

from ktsat.core.proof import Proof
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.formats import files
from ktsat.formats.content import Content, opened
from ktsat.formats.lists import AXES
from ktsat.formats.options import SPELLING_KEYS, question_in, question_keys, refuse_unknown_keywords
from ktsat.formats.reading import Documents, ReadOptions, Source, Wanted, as_problem, understand
from ktsat.formats.square_lists import notation_of
from ktsat.formats.tours import tours_of_value
from ktsat.formats.written import Asked
from ktsat.verifier.documents import judge_document, judge_documents, judge_value
from ktsat.verifier.judging import judge_written
from ktsat.verifier.verdict import Verdict

Answer = files.PathLike | Result | Tour | Proof | dict[str, Any] | Iterable[Any]

# A suffix or a folder, or one word such as "tour1" or "run_a1".
_FILE_NAME = re.compile(r"\.[A-Za-z]+$|[A-Za-z.][/\\]|^/|^\w+$")
_BETWEEN_NODES = re.compile(r"\S[\s,;>→-]+\S")


def check(
    answer: Answer, board: Source | None = None, *, goal: str | None = None, **options: Unpack[ReadOptions]
) -> Verdict:
    r"""Verify a tour, a proof, a certificate or a theorem from anywhere.

    With a board or keywords of the question, also verify that it answers that question.

    Args:
        answer: A path, a text, a `Result`, `Tour` or `Proof`, a document as a dictionary, a numbered grid as
            an array or nested list, a list of squares, of chess names or of a graph's nodes, or a list of such
            tours. A file or text holds ktsat documents, numbered grids, lists of squares or nodes, or TSPLIB
            tours. A box's grid has three dimensions, or its layers side by side or one below another.
        board: The board or graph that it must be about. A TSPLIB tour needs one, and so do a list of nodes
            and a list of squares that fills no rectangle or box.
        goal: A goal of `optimize`, for which the verdict gives the tour's value. A path that misses squares is
            an answer only if this allows it.
        **options: The keywords of the question, and those for reading a file.

    Returns:
        A result whose status is `"valid"`, `"faulty"`, or `"empty"` if there is nothing to verify. Its
        `reason` names the first fault, and its `claims` say what was checked and what was not. If one answer
        is valid, it holds that `tour`, `proof` or `certificate`. For a valid theorem, it adds the `statement`
        that the checker derived.

    Raises:
        InputError: The answer cannot be read as any of these, or the question is at fault.
        TypeError: A keyword is unknown.

    >>> check("1 4 7 10\n12 9 2 5\n3 6 11 8").status
    'valid'
    >>> check("a3 c2 a1 b3 d2 b1 c3 d1 b2 d3 c1 a2").reason
    "Valid: an open knight's tour of 12 squares, from a3 to a2."
    """
    asked = what_is_asked(board, goal, options)
    if isinstance(answer, str | os.PathLike):
        with content_of(answer, options, asked) as content:
            found = understand(content, options, Wanted.ANSWER, asked)
            if isinstance(found, Documents):
                return judge_documents(found, asked)
            assert isinstance(found, list)
            return judge_written(found)
    if isinstance(answer, Result | Tour | Proof):
        return judge_value(answer, asked)
    if isinstance(answer, dict):
        return judge_document(answer, asked)
    return judge_written(tours_of_value(answer, options, asked))


def content_of(answer: files.PathLike, options: ReadOptions, asked: Asked) -> AbstractContextManager[Content]:
    """That of a file, or of a string that holds the answer itself."""
    if _is_written_out(answer, asked):
        return nullcontext(Content.of_text(str(answer)))
    return opened(answer, options.get("encoding"))


def _is_written_out(answer: object, asked: Asked) -> bool:
    """Whether this is a string that holds the answer itself, and not the name of a file."""
    if not isinstance(answer, str):
        return False
    if "\n" in answer:
        return True
    if os.path.exists(answer):
        return False
    if answer.lstrip().startswith("[") and answer.rstrip().endswith("]"):
        return True
    if _FILE_NAME.search(answer):
        return False
    if answer.lstrip().startswith(("[", "{")):
        return True
    if asked.about_a_graph is not None:
        return _BETWEEN_NODES.search(answer) is not None
    return any(notation_of(answer, axes) is not None for axes in AXES)


def what_is_asked(board: Source | None, goal: str | None, options: ReadOptions) -> Asked:
    refuse_unknown_keywords(options, (*question_keys(), *SPELLING_KEYS))
    question = question_in(options)
    with_goal = {"goal": goal} if goal else {}
    if board is None:
        return Asked(None, question | with_goal)
    problem = as_problem(board, question, encoding=options.get("encoding"))
    question.pop("without", None)  # Those squares are gone from its board.
    return Asked(problem.replace(goal=goal) if goal else problem, question | with_goal)
