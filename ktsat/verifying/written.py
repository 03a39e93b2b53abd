"""Judging what is written: a numbered grid, a list of squares, a solver's tour, or several answers in a file."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ktsat.checker import Fault
from ktsat.core.choices import PARTIAL_GOALS, Status
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem
from ktsat.core.words import counted
from ktsat.formats.document import parse_json
from ktsat.formats.masks import is_document
from ktsat.formats.numbered import NumberedGrid, numbered_grid, separate_grids
from ktsat.formats.options import overridden
from ktsat.formats.routes import cells_from
from ktsat.formats.tsplib import is_tour_file, tour_file_cells
from ktsat.verifying.claims import judge_document
from ktsat.verifying.judging import Asked, faulty, on_grid, valid_tour
from ktsat.verifying.verdict import Verdict

# A whole text such as "[[0, 0], [1, 2]]".
_LIST_OF_PAIRS = re.compile(r"\s*\[(\s*\[\s*\d{1,18}\s*,\s*\d{1,18}\s*\]\s*,?)++\s*\]\s*")
# The two numbers of one pair in it.
_PAIR = re.compile(r"(\d+)\s*,\s*(\d+)")


def judge_text(text: str, name: str, spelling: Mapping[str, Any], asked: Asked) -> Verdict:
    """The verdict on a text in any of these forms. `name` is what the user is told was read."""
    if is_document(text):
        return _judge_documents(text, asked)
    if is_tour_file(text, asked.problem):
        return _judge_tour_file(text, asked.problem)
    pairs = _pairs_in(text)
    if pairs and asked.problem is not None and are_squares(pairs, asked.problem):
        return judge_squares(pairs, asked.problem)
    grids = separate_grids(text)
    if len(grids) > 1:
        return _judge_each(
            enumerate(grids, 1),
            lambda each: judge_text(each, name, spelling, asked),
            noun="tour",
            place="tour",
        )
    grid = numbered_grid(text, name, spelling, partial=asked.keywords.get("goal") in PARTIAL_GOALS)
    if grid is None:
        raise InputError(
            "this is no numbered grid or ktsat document: "
            "a list of squares needs --mask, and a mask needs ktsat solve"
        )
    return _judge_grid(grid, asked)


# Lists of squares, and solvers' tours


def _pairs_in(text: str) -> list[list[int]]:
    """Its pairs of numbers, if the text is nothing but a list of them."""
    if not _LIST_OF_PAIRS.fullmatch(text):
        return []
    return [[int(first), int(second)] for first, second in _PAIR.findall(text)]


def are_squares(rows: list[Any], problem: Problem) -> bool:
    """Whether these rows are a list of squares. On a board two wide, they could be its numbered grid."""
    board = problem.board
    if any(len(row) != 2 for row in rows):
        return False
    return board.cols != 2 or all(row < board.rows and col < board.cols for row, col in rows)


def judge_squares(squares: Any, problem: Problem) -> Verdict:
    """The verdict on a list of `[row, col]`."""
    try:
        return valid_tour(problem, cells_from(squares, problem.graph))
    except Fault as fault:
        return faulty(problem, fault)


def _judge_tour_file(text: str, problem: Problem | None) -> Verdict:
    if problem is None:
        raise InputError(
            "a TSPLIB tour names only nodes: give the board with --mask, and the options of the export"
        )
    try:
        return valid_tour(problem, tour_file_cells(text, problem))
    except Fault as fault:
        return faulty(problem, fault)


# Numbered grids


def _judge_grid(grid: NumberedGrid, asked: Asked) -> Verdict:
    drawn = _question_of(grid, asked)
    if grid.fault is not None:
        return faulty(drawn, Fault(grid.fault))
    if asked.problem is not None and not grid.options:
        return _judge_grid_on_mask(grid, drawn, asked.problem.replace(reading=grid.reading))
    try:
        return valid_tour(drawn, grid.cells, asked, grid.first_step)
    except Fault as fault:
        return faulty(drawn, fault)


def _question_of(grid: NumberedGrid, asked: Asked) -> Problem:
    """The question on the board as it is drawn. Without a line of options, the user's keywords stand in."""
    if grid.options:
        keywords = grid.options
    elif asked.problem is None:
        keywords = overridden({}, asked.keywords)
    else:
        keywords = {"piece": asked.problem.piece, "wrap": asked.problem.wrap}
    return Problem(grid.board, reading=grid.reading, **keywords)


def _judge_grid_on_mask(grid: NumberedGrid, drawn: Problem, question: Problem) -> Verdict:
    """Blank holes at the edge of a grid leave no trace, so the mask says how large the board is."""
    try:
        order = on_grid(question.graph, grid.cells, drawn.graph)
        return valid_tour(question, order, first_step=grid.first_step)
    except Fault as fault:
        return faulty(question, fault)


# Several answers in one file


def _judge_documents(text: str, asked: Asked) -> Verdict:
    """One document, or one on each line."""

    def judge(json_text: str) -> Verdict:
        return judge_document(parse_json(json_text), asked)

    if not _has_a_document_a_line(text):
        return judge(text)
    lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
    return _judge_each(lines, judge, noun="document", place="line")


def _has_a_document_a_line(text: str) -> bool:
    first_line, _, rest = text.strip().partition("\n")
    return first_line.rstrip().endswith("}") and rest.lstrip().startswith("{")


def _judge_each(
    parts: Iterable[tuple[int, str]], judge: Callable[[str], Verdict], *, noun: str, place: str
) -> Verdict:
    """The first fault, or else a tally. A part is a `noun`, and its number is that of a `place`."""
    tally = {Status.VALID: 0, Status.EMPTY: 0}
    for number, part in parts:
        try:
            verdict = judge(part)
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
        if verdict.status == Status.FAULTY:
            return replace(verdict, reason=f"{place.capitalize()} {number}: {verdict.reason}")
        tally[verdict.status] += 1
    valid = counted(tally[Status.VALID], noun)
    if tally[Status.EMPTY]:
        reason = f"{valid} hold, and {tally[Status.EMPTY]:,} have nothing to verify."
        return Verdict(problem=verdict.problem, status=Status.EMPTY, reason=reason)
    return Verdict(
        problem=verdict.problem, status=Status.VALID, reason=f"Valid: all {valid} hold.", _passed=True
    )
