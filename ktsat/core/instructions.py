"""The rules of a question, for a reader who has only the page."""

from __future__ import annotations

from collections.abc import Iterator

from ktsat.core.board import Board
from ktsat.core.choices import SymmetryKind, Wrap
from ktsat.core.lines import all_lines
from ktsat.core.piece import Leap
from ktsat.core.problem import Problem
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.magic import Magic
from ktsat.core.rules.moves import Avoid, Use
from ktsat.core.rules.rule import Rule
from ktsat.core.rules.symmetric import Symmetric
from ktsat.core.rules.via import Via
from ktsat.core.words import counted, listed

_SEAMS = {
    Wrap.CYLINDER: "The left edge is joined to the right: a move that leaves by one comes in by the other.",
    Wrap.TORUS: (
        "The left edge is joined to the right, and the top to the bottom: a move that leaves by one edge comes in "
        "by the opposite one."
    ),
    Wrap.MOBIUS: (
        "The left edge is joined to the right, upside down: a move that leaves by one comes in by the other, "
        "with the top row continuing as the bottom row."
    ),
    Wrap.KLEIN: (
        "The top edge is joined to the bottom. The left edge is joined to the right, upside down, with the top "
        "row continuing as the bottom row. A move that leaves by one edge comes in by the opposite one."
    ),
}
_MOTIONS = {
    SymmetryKind.HALF_TURN: "after half a turn of the {}",
    SymmetryKind.QUARTER_TURN: "after a quarter turn of the {}",
    SymmetryKind.MIRROR: "when the {} is reflected in one of its mirror lines",
}


def rules_of(problem: Problem) -> list[str]:
    """A short paragraph for each rule. They do not depend on the clues, or on a flat board's outline."""
    paragraphs = [_task(problem), _move(problem), _ends(problem)]
    if problem.wrap is not None:
        paragraphs.append(_SEAMS[problem.wrap])
    for rule in problem.rules:
        paragraphs += _rule(rule, problem)
    return paragraphs


def _task(problem: Problem) -> str:
    graph = problem.graph
    return (
        f"Write the numbers from 1 to {graph.size} in the {graph.noun}s, one in each, so that every number is "
        f"{graph.a_move} away from the one before. The numbers that are given stay where they are."
    )


def _move(problem: Problem) -> str:
    board = problem.board
    if not isinstance(board, Board):
        return "The nodes are the circles, and an edge is a line between two. What stands below a node is its name."
    leaps = "; or ".join(map(_leap, problem.piece.leaps))
    sentences = [f"The {problem.piece} moves {leaps}."]
    if max(long for _, long in problem.piece.leaps) > 1:
        sentences.append("It jumps over whatever lies between.")
    if board.layers is not None:
        sentences.append(
            "The layers lie on top of each other, in order. A move may use any two of the three directions: "
            "along a row, along a column, and through the layers."
        )
    if len(board) < board.cells.size:
        sentences.append("It never lands on a gap in the board.")
    return " ".join(sentences)


def _leap(leap: Leap) -> str:
    short, long = leap
    if short == long:
        return f"{counted(long, 'square')} diagonally"
    straight = f"{counted(long, 'square')} along a row or a column"
    if short == 0:
        return straight
    return f"{straight} and then {short:,} to either side"


def _ends(problem: Problem) -> str:
    last, a_move = problem.graph.size, problem.graph.a_move
    if problem.closed:
        return f"The tour is closed: {last} must also be {a_move} away from 1."
    return f"The tour is open: {last} need not be {a_move} away from 1."


def _rule(rule: Rule, problem: Problem) -> Iterator[str]:
    graph = problem.graph
    match rule:
        case Clues():
            return
        case Via():
            yield f"The numbers must rise along these {graph.noun}s: {graph.labels(map(graph.node, rule.squares))}."
        case Use():
            yield f"Two {graph.noun}s that a heavy line joins must follow each other in the tour, in either order."
        case Avoid():
            yield f"Two {graph.noun}s that a dashed line joins must not follow each other in the tour."
        case Symmetric():
            motion = _MOTIONS[rule.kind].format(graph.whole)
            yield f"The tour has {rule.words()}: drawn as a line, without its numbers, it looks the same {motion}."
        case Magic():
            yield _sums(problem)
        case _:
            yield f"It must be a tour with {rule.words()}."


def _sums(problem: Problem) -> str:
    all_of_them = list(all_lines(problem.graph))
    sums = listed(f"every {lines.noun} adds up to {lines.total // len(lines)}" for lines in all_of_them)
    if any(lines.noun == "pillar" for lines in all_of_them):
        return f"The tour is magic: {sums}. A pillar runs through the layers."
    return f"The tour is magic: {sums}."
