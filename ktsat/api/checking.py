"""`check`: telling what form an answer has. `verifying/` judges it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np

from ktsat.core.board import Array, Square
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.formats import files
from ktsat.formats.content import opened
from ktsat.formats.masks import ReadOptions, Source, as_problem
from ktsat.formats.options import SPELLING_KEYS, question_in, question_keys, refuse_unknown_keywords
from ktsat.verifying.claims import judge_document, judge_value
from ktsat.verifying.judging import Asked
from ktsat.verifying.verdict import Verdict
from ktsat.verifying.written import are_squares, judge_squares, judge_text

Answer = files.PathLike | Result | Tour | Proof | dict[str, Any] | Iterable[Square]


def check(
    answer: Answer, board: Source | None = None, *, goal: str | None = None, **options: Unpack[ReadOptions]
) -> Verdict:
    r"""Verify a tour or a proof from anywhere.

    With a board or keywords of the question, also verify that it answers that question.

    Args:
        answer: A path, a text of several lines, a `Result`, `Tour` or `Proof`, a document as a dictionary, an
            array of steps, or a list of `(row, col)`. A file or text holds ktsat documents, numbered grids, a
            list of squares, or a TSPLIB tour.
        board: The board that it must be about. A list of squares and a TSPLIB tour need one.
        goal: The goal that was asked for. A path that misses squares is an answer only if this allows it.
        **options: The keywords of the question, and those for reading a file.

    Returns:
        A result whose status is `"valid"`, `"faulty"`, or `"empty"` if there is no tour or proof to verify.
        Its `reason` names the first fault. If one answer is valid, it holds that `tour` or `proof`.

    Raises:
        InputError: The answer cannot be read as any of these, or the question is at fault.
        TypeError: A keyword is unknown.

    >>> check("1 4 7 10\n12 9 2 5\n3 6 11 8").status
    'valid'
    """
    refuse_unknown_keywords(options, (*question_keys(), *SPELLING_KEYS))
    asked = _asked(board, goal, question_in(options))
    if isinstance(answer, np.ndarray) and _is_a_grid(answer, asked.problem):
        return judge_text(f"{answer.tolist()}\n", "the text", options, asked)
    if isinstance(answer, str) and "\n" in answer:
        return judge_text(answer, "the text", options, asked)
    if isinstance(answer, str | os.PathLike):
        return _check_file(answer, options, asked)
    if isinstance(answer, Result | Tour | Proof):
        return judge_value(answer, asked)
    if isinstance(answer, dict):
        return judge_document(answer, asked)
    return _check_squares(answer, asked.problem)


def _asked(board: Source | None, goal: str | None, question: dict[str, Any]) -> Asked:
    problem = None if board is None else as_problem(board, question)
    if not goal:
        return Asked(problem, question)
    if problem is not None:
        problem = problem.replace(goal=goal)
    return Asked(problem, question | {"goal": goal})


def _is_a_grid(array: Array, problem: Problem | None) -> bool:
    """Whether the array holds each square's step, and not each step's square."""
    if array.ndim != 2:
        return False
    return problem is None or not are_squares(array.tolist(), problem)


def _check_file(path: files.PathLike, spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    with opened(path, spelling.get("encoding")) as (content, name):
        if isinstance(content, bytes):
            raise InputError("the file is binary: check reads a ktsat document or a numbered grid")
        return judge_text(content, name, spelling, asked)


def _check_squares(answer: Iterable[Square], problem: Problem | None) -> Verdict:
    if problem is None:
        raise InputError("to check a list of squares, give the board too")
    try:
        squares = np.asarray(list(answer)).tolist()
    except (TypeError, ValueError):
        raise InputError(
            "an answer is a path, a text, a result, a document or a list of (row, col)"
        ) from None
    return judge_squares(squares, problem)
