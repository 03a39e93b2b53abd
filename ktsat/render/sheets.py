"""Answers as CSV. No cell is a formula, though a node's name may look like one."""

from __future__ import annotations

from collections.abc import Iterator

from ktsat.core.board import Board
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.showing import Mask, Sheet, SizeTable, StatusAndBoard, StepGrid
from ktsat.core.tour import Tour
from ktsat.formats.document import rows_of
from ktsat.formats.options import options_line
from ktsat.formats.spreadsheets import csv_cell
from ktsat.render.diagrams import names_in_full
from ktsat.render.sizes import size_csv
from ktsat.render.text import numbered_rows


def as_csv(sheet: Sheet) -> Iterator[str]:
    """The layers of a box stand one below another."""
    match sheet:
        case StepGrid():
            yield from _tour_csv(sheet.tour)
        case Mask():
            yield from _question_csv(sheet.problem)
        case StatusAndBoard():
            yield sheet.status + "\n"
            yield from _board_csv(sheet.board)
        case SizeTable():
            yield from size_csv(sheet)


def _tour_csv(tour: Tour) -> Iterator[str]:
    problem = tour.problem
    if not _numbers_say_all(problem):
        yield _options_cell(problem)
    if isinstance(problem.board, Board):
        yield from numbered_rows(tour, ",")
        return
    cells = _name_cells(problem.board)
    yield "step,node\n"
    yield from (f"{step},{cells[node]}\n" for step, node in enumerate(tour.cells.tolist(), 1))


def _numbers_say_all(problem: Problem) -> bool:
    """Whether a tour's numbers alone would read back as that tour and its question."""
    if not isinstance(problem.board, Board) or problem.board.layers is not None:
        return False
    is_unusual = problem.piece != Piece() or problem.wrap or problem.instance.may_miss_nodes
    return not (is_unusual or problem.use or problem.avoid or problem.via)


def _question_csv(problem: Problem) -> Iterator[str]:
    board = problem.board
    if isinstance(board, GraphBoard):
        yield _options_cell(problem)
        yield from _board_csv(board)
        return
    yield _options_cell(problem.replace(clues=()))
    steps = {problem.graph.node(square): str(step) for step, square in fixed_steps(problem)}
    for row, marks in enumerate(rows_of(board)):
        yield ",".join(steps.get(cell, mark) for cell, mark in enumerate(marks, row * board.cols)) + "\n"


def _board_csv(board: AnyBoard) -> Iterator[str]:
    """A grid's rows; or a graph's edges, and then each node that has none."""
    if isinstance(board, Board):
        if board.layers is not None:
            yield f'"ktsat: --layers {board.layers}"\n'  # Its rows alone would read back as a flat board.
        yield from (",".join(row) + "\n" for row in rows_of(board))
        return
    cells = _name_cells(board)
    yield "node,neighbour\n"
    yield from (f"{cells[one]},{cells[other]}\n" for one, other in board.edges.tolist())
    is_alone = board.graph.neighbour_counts(board.graph.present) == 0
    yield from (f"{cells[node]},\n" for node in board.graph.nodes()[is_alone].tolist())


def _name_cells(board: GraphBoard) -> list[str]:
    return [csv_cell(name) for name in names_in_full(board.graph, quotes=False)]


def _options_cell(problem: Problem) -> str:
    return csv_cell(options_line(problem)) + "\n"
