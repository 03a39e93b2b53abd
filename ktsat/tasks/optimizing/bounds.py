"""Bounds on a goal that take no search."""

from __future__ import annotations

import numpy as np

from ktsat.core.choices import Goal
from ktsat.core.geometry import conflicts, directions
from ktsat.core.grid_graph import as_grid
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.problem import Problem


def easy_bound(problem: Problem) -> int:
    """No tour has a better value."""
    graph = problem.graph
    if problem.instance.may_miss_nodes:
        return moves_of_a_full_tour(problem)
    if problem.goal is Goal.MOST_CROSSINGS:
        first_directions = conflicts(directions(as_grid(graph, "counting crossings")))[:, 0]
        most_for_one_move = int(np.bincount(first_directions, minlength=1).max())
        return moves_of_a_full_tour(problem) * most_for_one_move // 2
    if problem.goal is Goal.FEWEST_TURNS and not problem.wrap and len(problem.piece.leaps) == 1:
        assert isinstance(graph, LeaperGraph)
        return _forced_turns(graph, problem.closed)
    return 0


def moves_of_a_full_tour(problem: Problem) -> int:
    return len(problem.board) if problem.closed else len(problem.board) - 1


def _forced_turns(graph: LeaperGraph, closed: bool) -> int:
    """A square must be a turn, or an end, unless it has two moves in one line."""
    cells = graph.board.cells
    beside = list(graph.shifted(cells))
    can_go_straight = np.zeros_like(cells)
    for ahead, behind in zip(beside, reversed(beside), strict=True):  # Sorted offsets mirror each other.
        can_go_straight |= ahead & behind
    ends = 0 if closed else 2
    return max(0, int(np.count_nonzero(cells & ~can_go_straight)) - ends)
