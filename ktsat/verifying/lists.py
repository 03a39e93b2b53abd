"""Judging a list of squares."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Board
from ktsat.core.choices import Goal
from ktsat.core.errors import InputError
from ktsat.core.instance import Instance
from ktsat.core.leaper_graph import NOWHERE
from ktsat.core.problem import Problem
from ktsat.core.words import counted
from ktsat.formats.grids import reading_line
from ktsat.formats.options import overridden
from ktsat.formats.placing import AXES, Placed, SquareList, filled_size, place
from ktsat.verifying.judging import Asked, faulty, valid_listed_tour
from ktsat.verifying.tours import tour_fault
from ktsat.verifying.verdict import Verdict


def judge_list(written: SquareList, name: str, asked: Asked, notes: Sequence[str] = ()) -> Verdict:
    """The verdict on one tour. `name` is what the user is told was read, and `notes` what else to tell."""
    visits = written.visits()
    squares = visits.without_return()
    question = asked.problem or _question_on_the_filled_board(written, asked)
    placed = place(squares, question)

    understood = [f"a list of {placed.words}"]
    if asked.problem is None:
        understood.append("on the board that it fills")
    if visits.returns:
        understood.append("back to its start")
    question = question.replace(
        reading=reading_line(name, question.board, [*understood, *notes]),
        chess_names=question.chess_names or written.is_chess,
    )
    try:
        _refuse_entries_off_the_grid(squares, placed, question)
        verdict = valid_listed_tour(question, placed.cells, visits.returns)
    except Fault as fault:
        verdict = faulty(question, fault)
    if placed.is_usual:
        return verdict
    remark = f"The list gives {placed.words}."
    if not question.chess_names:
        remark += f" Squares are named here by {AXES[written.axes]} from 0."
    return verdict._adding(remark)


def _question_on_the_filled_board(written: SquareList, asked: Asked) -> Problem:
    size = filled_size(written)
    if size is None:
        count = counted(len(written.visits().without_return()), "square")
        shape = "rectangle" if written.axes == 2 else "box"
        raise InputError(
            f"this list of {count} fills no {shape}, so give the board too: "
            "a size or a mask, with --mask or as the second argument in Python"
        )
    return Problem(Board(np.broadcast_to(True, size)), **overridden({}, asked.keywords))


def _refuse_entries_off_the_grid(squares: SquareList, placed: Placed, question: Problem) -> None:
    """Raise `Fault` for the first such entry, or for a fault that comes before it."""
    outside = np.flatnonzero(placed.cells == NOWHERE)
    if len(outside) == 0:
        return
    index = int(outside[0])
    any_path = Instance(question.graph, goal=Goal.LONGEST)
    if index > 0 and (earlier := tour_fault(any_path, placed.cells[:index])):
        raise Fault(earlier)
    raise Fault(f"entry {index + 1} of the tour, {squares.entry(index)}, is not a cell of the board")
