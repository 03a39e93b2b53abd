"""Bounds on a goal that take no search."""

from __future__ import annotations

import math

import numpy as np

from ktsat.core.choices import Goal
from ktsat.core.geometry import conflicts, directions
from ktsat.core.grid_graph import as_grid
from ktsat.core.leaper_graph import NOWHERE, LeaperGraph
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.verbs.optimize.lagrangian import Multipliers, bends, neighbours_among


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


# A bound on turns, from the band along the board's edges. Further in, a tour may well go straight.

_HEATS = np.geomspace(0.3, 0.004, 600)
_MOST_CHOICES = 2_000_000  # Squares of the band, times pairs of directions.
_MISSING = 8.0  # The cost of a move that is not there. No tour pays it, so any cost is sound.
_GRAIN = 2.0**-16  # Floats add multiples of this with no rounding.


def least_turns(problem: Problem, budget: Budget) -> int:
    """No tour has fewer. When the time is up, it returns what it has shown so far."""
    graph = problem.graph
    if not isinstance(graph, LeaperGraph) or problem.wrap or len(graph.offsets) < 2 or graph.size < 3:
        return 0
    at_edge = graph.present & (graph.neighbour_counts(graph.present) < len(graph.offsets))
    band = np.flatnonzero(at_edge | (graph.present & (graph.neighbour_counts(at_edge) > 0)))
    if len(band) * math.comb(len(graph.offsets), 2) > _MOST_CHOICES:
        return 0
    multipliers = Multipliers(neighbours_among(graph, band))
    missing = np.where(graph.landings(band) == NOWHERE, _MISSING, 0.0)
    costs = bends(graph) + missing @ multipliers.pairs.T
    for heat in _HEATS:
        if not budget.remaining:
            break
        multipliers.adjust(costs, heat)

    exact = np.round(multipliers.values / _GRAIN) * _GRAIN  # A multiplier and its opposite are rounded alike.
    passing = (costs + exact @ multipliers.pairs.T).min(axis=1)
    least = passing.sum()
    if not problem.closed:
        # An end has one move, and is no turn. Let the ends be where they save the most.
        savings = np.maximum(0, passing - (missing + exact).min(axis=1))
        least -= np.sort(savings)[-2:].sum()
    return max(0, math.ceil(least))
