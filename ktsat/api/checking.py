"""`check`: judging an answer from anywhere."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

import numpy as np

from ktsat.checker import Fault, need
from ktsat.core.board import Array, Board, Square, squares_of
from ktsat.core.choices import PARTIAL_GOALS
from ktsat.core.errors import InputError
from ktsat.core.geometry import goal_value
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Proof
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.core.words import counted, square_name
from ktsat.formats import files
from ktsat.formats.document import cells_from, document_text, parse_json, problem_from, tour_cells
from ktsat.formats.masks import (
    ReadOptions,
    Source,
    Spelling,
    as_problem,
    is_document,
    load_content,
    naming,
    overridden,
    with_question,
)
from ktsat.formats.numbered import NumberedGrid, numbered_grid, separate_grids
from ktsat.formats.tsplib import is_tour_file, tour_file_cells
from ktsat.render.scene import as_result
from ktsat.verifying.gate import checked_proof, checked_tour
from ktsat.verifying.proofs import proof_fault
from ktsat.verifying.tours import tour_fault
from ktsat.verifying.verdict import Verdict

Answer = files.PathLike | Result | Tour | Proof | dict[str, Any] | Iterable[Square]


def check(
    answer: Answer, board: Source | None = None, *, goal: str | None = None, **options: Unpack[ReadOptions]
) -> Verdict:
    r"""Verify a tour or a proof: a file, a text of several lines, a result, a document, or a list of squares.

    With a board or options, also verify that it answers that question. A path that misses squares
    answers it only if `goal` allows that.

    >>> check("1 4 7 10\n12 9 2 5\n3 6 11 8").status
    'valid'
    """
    spelling = {key: value for key, value in options.items() if key in Spelling.__annotations__}
    question = {key: value for key, value in options.items() if key not in spelling}
    problem = None if board is None else as_problem(board, question)
    if goal:
        problem, question = problem and problem.replace(goal=goal), question | {"goal": goal}
    asked = _Asked(problem, question)
    if isinstance(answer, np.ndarray) and answer.ndim == 2 and not _are_squares(answer.tolist(), problem):
        answer = f"{answer.tolist()}\n"
    if isinstance(answer, str) and "\n" in answer:
        return _check_text(answer, "the text", spelling, asked)
    if isinstance(answer, str | os.PathLike):
        with naming(answer):
            return _check_text(load_content(answer), files.label(answer), spelling, asked)
    if isinstance(answer, Result | Tour | Proof):
        answer = parse_json("".join(document_text(as_result(answer), compact=True)))
    if isinstance(answer, dict):
        return _check_document(answer, asked)
    if asked.problem is None:
        raise InputError("to check a list of squares, give the board too")
    try:
        squares = np.asarray(list(answer)).tolist()
    except (TypeError, ValueError):
        raise InputError(
            "an answer is a path, a text, a result, a document or a list of (row, col)"
        ) from None
    try:
        return _tour_verdict(asked.problem, cells_from(squares, asked.problem.board), _Asked(None, {}))
    except Fault as fault:
        return _faulty(asked.problem, fault)


class _Asked:
    """The question that an answer is held against, beside its own."""

    def __init__(self, problem: Problem | None, question: Mapping[str, Any]) -> None:
        self.problem, self.question = problem, question

    def beside(self, own: Problem) -> Problem | None:
        if self.problem is not None:
            return self.problem
        return with_question(own, self.question) if self.question else None


def _check_text(text: str | bytes, name: str, spelling: Mapping[str, Any], asked: _Asked) -> Verdict:
    if isinstance(text, bytes):
        raise InputError("the file is binary: check reads a ktsat document or a numbered grid")
    if is_document(text):
        return _check_documents(text, asked)
    if is_tour_file(text, asked.problem):
        if asked.problem is None:
            raise InputError(
                "a TSPLIB tour names only nodes: give the board with --mask, and the options of the export"
            )
        try:
            return _tour_verdict(asked.problem, tour_file_cells(text, asked.problem), _Asked(None, {}))
        except Fault as fault:
            return _faulty(asked.problem, fault)
    pairs = re.fullmatch(r"\s*\[(\s*\[\s*\d{1,18}\s*,\s*\d{1,18}\s*\]\s*,?)++\s*\]\s*", text)
    rows = [(int(a), int(b)) for a, b in re.findall(r"(\d+)\s*,\s*(\d+)", text)] if pairs else []
    if rows and _are_squares(rows, asked.problem):
        return check(rows, asked.problem)
    if len(grids := separate_grids(text)) > 1:
        return _check_each(
            enumerate(grids, 1), lambda each: _check_text(each, name, spelling, asked), "tour", "tour"
        )
    grid = numbered_grid(text, name, spelling, asked.question.get("goal") in PARTIAL_GOALS)
    if grid is None:
        raise InputError(
            "this is no numbered grid or ktsat document: a list of squares needs --mask, and a mask needs ktsat solve"
        )
    return _check_grid(grid, asked)


def _are_squares(rows: list[Any], problem: Problem | None) -> bool:
    """Whether these rows are a list of squares. On a board two wide, they could be its numbered grid."""
    if problem is None or any(len(row) != 2 for row in rows):
        return False
    return problem.board.cols != 2 or all(row < problem.board.rows and col < 2 for row, col in rows)


def _check_grid(grid: NumberedGrid, asked: _Asked) -> Verdict:
    if asked.problem is None or grid.options:
        own = Problem(
            grid.board,
            reading=grid.reading,
            **overridden(grid.options, {} if grid.options else asked.question),
        )
    else:
        own = Problem(grid.board, reading=grid.reading, piece=asked.problem.piece, wrap=asked.problem.wrap)
    try:
        need(grid.fault is None, grid.fault or "")
        if asked.problem is not None and not grid.options:
            # Blank holes at the edge of a grid leave no trace, so the mask says how large the board is.
            own = asked.problem.replace(reading=grid.reading)
            return _tour_verdict(
                own, _moved(grid.cells, grid.board, own.board), _Asked(None, {}), grid.first_step
            )
        return _tour_verdict(own, grid.cells, asked, grid.first_step)
    except Fault as fault:
        return _faulty(own, fault)


def _check_documents(text: str, asked: _Asked) -> Verdict:
    """One document, or one on each line."""
    first, _, rest = text.strip().partition("\n")
    if not (first.rstrip().endswith("}") and rest.lstrip().startswith("{")):
        return _check_document(parse_json(text), asked)
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    return _check_each(lines, lambda line: _check_document(parse_json(line), asked), "document", "line")


def _check_each(
    parts: Iterable[tuple[int, str]], judge: Callable[[str], Verdict], noun: str, place: str
) -> Verdict:
    tally = {"valid": 0, "empty": 0}
    for number, part in parts:
        try:
            verdict = judge(part)
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
        if verdict.status == "faulty":
            return replace(verdict, reason=f"{place.capitalize()} {number}: {verdict.reason}")
        tally[verdict.status] += 1
    reason = f"Valid: all {counted(tally['valid'], noun)} hold."
    if tally["empty"]:
        reason = f"{counted(tally['valid'], noun)} hold, and {tally['empty']:,} have nothing to verify."
    status, evidence = ("empty", None) if tally["empty"] else ("valid", "checked")
    return Verdict(problem=verdict.problem, status=status, evidence=evidence, reason=reason)


def _check_document(document: Any, asked: _Asked) -> Verdict:
    if (
        type(document) is dict
        and "survey" in document
        and (document.get("problem"), document.get("status")) == (None, "unknown")
    ):
        return Verdict(
            problem=Problem(Board.rectangle(1, 1)),
            status="empty",
            reason="Nothing to verify: this case of a survey failed.",
        )
    problem, status = problem_from(document), document.get("status")
    try:
        cells, steps = tour_cells(document, problem), document.get("proof")
        need(cells is None or steps is None, "the document holds both a tour and a proof")
        if steps is not None:
            need(status == "impossible", "the document holds a proof, but its status is not impossible")
            return _proof_verdict(problem, document, asked)
        if cells is not None:
            return _check_claims(problem, cells, document, asked)
        need(
            document.get("evidence") != "checked",
            "the document claims to be checked, but holds no tour or proof",
        )
    except Fault as fault:
        return _faulty(problem, fault)
    return Verdict(
        problem=problem, status="empty", reason="Nothing to verify: the document holds no tour and no proof."
    )


def _check_claims(problem: Problem, cells: Array, document: dict[str, Any], asked: _Asked) -> Verdict:
    """The tour, and what the document says about it."""
    status, value = document.get("status"), None
    need(
        status in ("found", "partial", "repaired"), "the document holds a tour, but its status says otherwise"
    )
    if status == "repaired":
        other = asked.beside(problem)
        if other and other.board == problem.board:
            asked = _Asked(_repaired(other, document), {})
        original, problem = problem, _repaired(problem, document)
        value = int(np.count_nonzero(original.board.cells != problem.board.cells))
    verdict = _tour_verdict(problem, cells, asked)
    need(
        status == "partial" or len(cells) == len(problem.board),
        "the tour misses squares, but is not called partial",
    )
    if document.get("second") is not None:
        second = cells_from(document["second"], problem.board, "the second tour")
        need(not np.array_equal(second, cells), "the second tour is the first again")
        _tour_verdict(problem, second, asked)
    if problem.goal and value is None:
        value = goal_value(problem.instance, cells)
    if status == "repaired":
        opening = f"Valid as a repair of {counted(value or 0, 'square')}: the changed board has"
        verdict = replace(verdict, reason=(verdict.reason or "").replace("Valid:", opening))
    if document.get("unique"):
        verdict = replace(verdict, reason=f"{verdict.reason} That it is the only one was not checked.")
    if value is None or document.get("value") is None:
        return verdict
    bound = value if document.get("bound") is None else document["bound"]
    lowest = status == "repaired" or (problem.goal or "").startswith("fewest")
    need(
        type(bound) is int and (bound <= value if lowest else bound >= value), "the tour beats its own bound"
    )
    need(bound == value or not document.get("optimal"), "it is called optimal, but does not meet its bound")
    need(
        type(document["value"]) is int and document["value"] == value,
        f"its value is {value:,}, and not what the document says",
    )
    return replace(
        verdict, reason=f"{verdict.reason} Its value is {value:,}; whether that is the best was not checked."
    )


def _repaired(problem: Problem, document: dict[str, Any]) -> Problem:
    cells = problem.board.cells.copy()
    for key, was in (("remove", True), ("add", False)):
        changed = cells_from(document.get(key, []), problem.board, f"the squares to {key}")
        need(
            (problem.board.cells.flat[changed] == was).all(),
            f"a square to {key} is {'a hole' if was else 'there already'}",
        )
        cells.flat[changed] = not was
    try:
        return problem.replace(board=Board(cells))
    except InputError as error:
        raise Fault(f"after the repair, {error}") from None


def _faulty(problem: Problem, fault: Fault) -> Verdict:
    return Verdict(problem=problem, status="faulty", reason=f"Fault: {fault}.")


def _moved(cells: Array, source: Board, target: Board) -> Array:
    rows, cols = np.divmod(cells, source.cols)
    outside = (rows >= target.rows) | (cols >= target.cols)
    if outside.any():
        square = square_name(squares_of(cells[outside][:1], source.cols)[0])
        raise Fault(
            f"the tour visits {square}, which is off the {target.rows}x{target.cols} board that was asked about"
        )
    return np.asarray(rows * target.cols + cols)


def _tour_verdict(problem: Problem, cells: Array, asked: _Asked, first_step: int = 1) -> Verdict:
    if fault := tour_fault(problem.instance, cells, first_step):
        raise Fault(fault)
    other = asked.beside(problem)
    if other and (fault := tour_fault(other.instance, _moved(cells, problem.board, other.board), first_step)):
        cure = f" (it is for --goal {problem.goal})" if problem.goal and not other.goal else ""
        raise Fault(f"this is no answer to the question asked: {fault}{cure}")
    tour = checked_tour(problem, cells)
    # A goal counts the last move only if it was asked for.
    closed = problem.closed if problem.goal else tour.closed
    reason = f"Valid: {'a closed' if closed else 'an open'} {problem.piece}'s "
    reason += (
        f"tour of {counted(len(tour), 'square')}"
        if len(tour) == len(problem.board)
        else f"path over {len(tour):,} of {len(problem.board):,} squares"
    )
    reason += f", from {square_name(tour[0])} to {square_name(tour[-1])}."
    if problem.custom_rules:
        reason += " Its custom rules are not in the document, and were not checked."
    return Verdict(problem=problem, status="valid", evidence="checked", tour=tour, reason=reason)


def _proof_verdict(problem: Problem, document: dict[str, Any], asked: _Asked) -> Verdict:
    steps, other = document["proof"], asked.beside(problem)
    goal = (other or problem).goal
    need(goal not in PARTIAL_GOALS, f"a proof rules out only full tours, and the goal {goal} needs none")
    if fault := proof_fault(problem, steps):
        raise Fault(fault)
    if other and proof_fault(other, steps):
        differs = " on another board" if describe(other) == describe(problem) else ""
        raise Fault(
            f"the proof rules out any {describe(problem)}, but the question is about any {describe(other)}{differs}"
        )
    reason = f"Valid: the proof shows that there is no {describe(other or problem)}."
    return Verdict(
        problem=problem,
        status="valid",
        evidence="checked",
        proof=checked_proof(Proof(problem, steps)),
        reason=reason,
    )
