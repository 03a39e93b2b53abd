"""Diamonds and squares, on 8x8.

The board is four blocks of 4x4. In each, the knight's moves form four loops of four squares: two look like
diamonds, and two like squares. The loops that lie alike in all four blocks make up a *system*. The method goes
round one loop, then round the other three of its system, and then on to a system of the other kind.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from ktsat.core.board import Board, Square
from ktsat.core.choices import Method
from ktsat.core.figure import Figure, Mark
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.showing import LessonStep
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.teach.lesson import Lesson, conclude
from ktsat.verifier.tours import tour_fault

# The system of each square of a block.
_BLOCK = (
    "ABDC",
    "DCAB",
    "BACD",
    "CDBA",
)
_KINDS = {"A": "diamond", "C": "diamond", "B": "square", "D": "square"}
_BLOCK_NAMES = (("top left", "top right"), ("bottom left", "bottom right"))
_BOARD = Board.rectangle(8, 8)
_SIDE = len(_BLOCK)
_IN_A_LOOP, _IN_A_SYSTEM, _IN_ALL = 4, 16, 64  # Squares.


def diamonds(problem: Problem, budget: Budget) -> Lesson:
    """Follow the method, in a way that answers the question if there is one."""
    if problem.board != _BOARD or problem.piece != Piece() or problem.wrap:
        raise InputError(
            "diamonds and squares is a method for the knight on the plain 8x8 board: try warnsdorff"
        )
    steps = [LessonStep(square, _why(walked, square)) for walked, square in enumerate(_path(problem, budget))]
    return conclude(problem, Method.DIAMONDS, steps, budget, (_figure_of_systems(),))


def _system(square: Square) -> str:
    row, col = square
    return _BLOCK[row % _SIDE][col % _SIDE]


def _block(square: Square) -> str:
    row, col = square
    return _BLOCK_NAMES[row // _SIDE][col // _SIDE]


def _path(problem: Problem, budget: Budget) -> list[Square]:
    """The first way that answers the question; or failing that, the first of all."""
    neighbours = {square: problem.neighbours(square) for square in problem.board}
    walks = _walks([problem.start or (0, 0)], neighbours, budget)
    first = next(walks)
    for walk in chain([first], walks):
        if tour_fault(problem.instance, problem.graph.nodes_named(walk)) is None:
            return walk
    return first


def _walks(
    path: list[Square], neighbours: dict[Square, list[Square]], budget: Budget
) -> Iterator[list[Square]]:
    """Every way to follow the method. A person finds one by looking one loop ahead."""
    if len(path) == _IN_ALL:
        budget.check()
        yield path
    for square in neighbours[path[-1]]:
        if _may_follow(path, square) and square not in path:
            yield from _walks([*path, square], neighbours, budget)


def _may_follow(path: list[Square], square: Square) -> bool:
    last = path[-1]
    if len(path) % _IN_A_SYSTEM == 0:
        return _KINDS[_system(square)] != _KINDS[_system(last)]
    if len(path) % _IN_A_LOOP == 0:
        return _system(square) == _system(last)
    return _system(square) == _system(last) and _block(square) == _block(last)


def _why(walked: int, square: Square) -> str:
    """The note on the step that follows so many others."""
    name, block = _system(square), _block(square)
    kind = _KINDS[name]
    if walked == 0:
        return f"Begin on {kind} {name} of the {block} block. All four {kind}s {name} come first."
    if walked % _IN_A_SYSTEM == 0:
        return f"Diamonds and squares take turns, so go on with {kind} {name}, in the {block} block."
    if walked % _IN_A_LOOP == 0:
        return f"That {kind} is done. Cross to {kind} {name} of the {block} block."
    in_the_last_loop = walked >= _IN_ALL - _IN_A_LOOP
    if walked % _IN_A_LOOP == 1 and not in_the_last_loop:
        return f"Go round the {kind} in a direction that ends one move from the next loop."
    return f"Go on round the {kind}."


def _figure_of_systems() -> Figure:
    marks = []
    for name, kind in _KINDS.items():
        squares = tuple(square for square in _BOARD if _system(square) == name)
        marks.append(Mark(name, f"the {kind}s {name}", squares))
    return Figure(tuple(marks))
