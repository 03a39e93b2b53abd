"""A puzzle's rules, for a reader who has only the page. They say all that makes its solution the only one."""

from __future__ import annotations

from ktsat.core.board import Board
from ktsat.core.choices import Difficulty
from ktsat.core.instructions import rules_of
from ktsat.core.problem import Problem

_GRADES = {
    Difficulty.EASY: "Easy: some number just before or after a known one always has only one {square} left.",
    Difficulty.MEDIUM: (
        "Medium: look several moves ahead, for a number with one {square} left, or a {square} with one number."
    ),
    Difficulty.HARD: "Hard: where a number has two {square}s left, you may have to try one and see it fail.",
}


def usual_title(problem: Problem) -> str:
    if not isinstance(problem.board, Board):
        return "Tour puzzles"
    piece = str(problem.piece)
    return f"{piece[0].upper()}{piece[1:]}'s tour puzzles"


def grade_in_words(grade: Difficulty, problem: Problem) -> str:
    """What it asks of a solver. deducer.py has the exact terms."""
    return _GRADES[grade].format(square=problem.graph.noun)


def instructions(problem: Problem) -> list[str]:
    """A short paragraph for each rule."""
    return [*rules_of(problem), "There is exactly one solution."]
