"""The arguments that take one pass over the grid: too few moves, and the colour count."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import squares_of
from ktsat.core.figure import Figure, Mark
from ktsat.core.instance import Instance
from ktsat.core.legacy import changes_colour, colour_counts, neighbours_among, problem_of
from ktsat.core.problem import Problem
from ktsat.core.proof import Refutation, Step
from ktsat.core.words import counted, square_names


def obvious_refutation(instance: Instance) -> Refutation | None:
    problem = problem_of(instance)
    if len(problem.board) == 1 and not problem.closed:
        return None
    return too_few_moves(problem) or colour_count(problem)


def too_few_moves(problem: Problem) -> Refutation | None:
    board = problem.board
    moves = neighbours_among(problem, board.cells)
    poor = np.flatnonzero((moves < 2) & board.cells)
    if not len(poor):
        return None
    poor = poor[np.argsort(moves.flat[poor], kind="stable")[:5]]
    squares = squares_of(poor, board.cols)
    if moves.flat[poor[0]] == 0:
        squares, meaning = squares[:1], "no move reaches it"
        reason = (
            f"No {problem.piece}'s move joins {square_names(squares)} to any other square, so no tour can "
        )
        reason += "pass through it." if problem.closed else "visit both it and the rest."
    elif problem.closed:
        squares, meaning = squares[:1], "has only one move"
        reason = (
            f"The square {square_names(squares)} has only one move. "
            "A closed tour needs two at every square: one to arrive by, and another to leave by."
        )
    else:
        ends = [end for end in (problem.start, problem.end) if end]
        squares, meaning = (
            tuple(each for each in squares if each not in ends)[: 3 - len(ends)],
            "has only one move",
        )
        if len(squares) + len(ends) < 3:
            return None
        subject = (
            f"Each of {square_names(squares)}" if len(squares) > 1 else f"The square {square_names(squares)}"
        )
        reason = (
            f"{subject} has only one move, so the tour must begin or end there. But a tour has only two ends"
        )
        reason += [".", f", and {square_names(ends)} is one already.", ", and both are given."][len(ends)]
    step: Step = {"squares": [[*square, 1] for square in squares]}
    if not problem.closed and moves.flat[poor[0]]:
        step["hub"] = -1
    only = tuple((square, other) for square in squares for other in problem.neighbours(square))
    return Refutation(
        [step],
        "too-few-moves",
        reason,
        (Figure((Mark("!", meaning, squares),), only, moves_are="the only"),),
    )


def colour_count(problem: Problem) -> Refutation | None:
    if not changes_colour(problem):
        return None
    counts, names = colour_counts(problem), ("light", "dark")
    ends = [] if problem.closed else [end for end in (problem.start, problem.end) if end]
    for major, minor in ((0, 1), (1, 0)):
        surplus = counts[major] - counts[minor]
        misplaced = [end for end in ends if sum(end) % 2 == minor]
        if surplus >= 0 and surplus + len(misplaced) > (not problem.closed):
            break
    else:
        return None
    reason = f"A {problem.piece} changes colour with every move, so light and dark squares take turns. "
    tally = f"{counted(counts[major], names[major] + ' square')} and {counts[minor]:,} {names[minor]}"
    if problem.closed:
        reason += f"A closed tour therefore needs as many of one as of the other, but the board has {tally}."
    elif surplus > 1:
        reason += f"Their numbers can therefore differ by one at most, but the board has {tally}."
    elif surplus:
        reason += f"The board has {tally}, so a tour must begin and end on {names[major]} squares. "
        reason += f"But {square_names(misplaced[:1])} is {names[minor]}."
    else:
        reason += f"The board has {tally}, so a tour must end on the colour that it did not begin on. "
        reason += f"But {square_names(misplaced)} are both {names[minor]}."
    step = {"even": 1 - 2 * major, "odd": 2 * major - 1} | ({} if problem.closed else {"hub": -1})
    return Refutation([step], "colour-count", reason, (Figure(colours=True),))
