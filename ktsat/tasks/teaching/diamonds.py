"""Diamonds and squares, on 8x8. Each 4x4 block holds one loop of four moves from each of four systems."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from ktsat.core.board import Board, Square
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.figure import Figure, Mark
from ktsat.core.legacy import tour_through
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.showing import LessonStep
from ktsat.tasks.teaching.lesson import Lesson, conclude
from ktsat.verifying.tours import tour_fault

_BLOCK = ("ABDC", "DCAB", "BACD", "CDBA")
_SYSTEMS = {"A": "diamond", "C": "diamond", "B": "square", "D": "square"}
_PLACES = {(0, 0): "top left", (0, 1): "top right", (1, 0): "bottom left", (1, 1): "bottom right"}


def _system(square: Square) -> str:
    return _BLOCK[square[0] % 4][square[1] % 4]


def _block(square: Square) -> tuple[int, int]:
    return square[0] // 4, square[1] // 4


def diamonds(problem: Problem, budget: Budget) -> Lesson:
    if problem.board != Board.rectangle(8, 8) or problem.piece != Piece() or problem.wrap:
        raise InputError(
            "diamonds and squares is a method for the knight on the plain 8x8 board: try warnsdorff"
        )
    neighbours = {square: problem.neighbours(square) for square in problem.board}
    tours = _walks([problem.start or (0, 0)], neighbours, budget)
    path = next(tours)
    if problem.closed or problem.end or problem.clues or problem.symmetry:
        fitting = (
            each
            for each in chain([path], tours)
            if not tour_fault(problem.instance, tour_through(problem, each).cells)
        )
        path = next(fitting, path)
    marks = tuple(
        Mark(
            name, f"the {kind}s {name}", tuple(square for square in problem.board if _system(square) == name)
        )
        for name, kind in _SYSTEMS.items()
    )
    steps = [LessonStep(square, _why(index, square)) for index, square in enumerate(path)]
    return conclude(problem, "diamonds", steps, budget, (Figure(marks),))


def _walks(
    path: list[Square], neighbours: dict[Square, list[Square]], budget: Budget
) -> Iterator[list[Square]]:
    """Every way to follow the method. A person finds one by looking one loop ahead."""
    if len(path) == 64:
        budget.check()
        yield path
    last = path[-1]
    for square in neighbours[last]:
        if len(path) % 16 == 0:
            allowed = _SYSTEMS[_system(square)] != _SYSTEMS[_system(last)]
        else:
            allowed = _system(square) == _system(last) and (
                len(path) % 4 == 0 or _block(square) == _block(last)
            )
        if allowed and square not in path:
            yield from _walks([*path, square], neighbours, budget)


def _why(index: int, square: Square) -> str:
    name, place = _system(square), _PLACES[_block(square)]
    kind = _SYSTEMS[name]
    if index == 0:
        return f"Begin on {kind} {name} of the {place} block. All four {kind}s {name} come first."
    if index % 16 == 0:
        return f"Diamonds and squares take turns, so go on with {kind} {name}, in the {place} block."
    if index % 4 == 0:
        return f"That {kind} is done. Cross to {kind} {name} of the {place} block."
    if index % 4 == 1 and index < 60:
        return f"Go round the {kind} in a direction that ends one move from the next loop."
    return f"Go on round the {kind}."
