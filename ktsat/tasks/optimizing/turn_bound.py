"""A bound on turns, from the band along the board's edges. Further in, a tour may well go straight."""

from __future__ import annotations

import math

import numpy as np

from ktsat.core.budget import Budget
from ktsat.core.leaper_graph import NOWHERE, LeaperGraph
from ktsat.core.problem import Problem
from ktsat.tasks.optimizing.tolls import Tolls, bends, neighbours_among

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
    tolls = Tolls(neighbours_among(graph, band))
    missing = np.where(graph.landings(band) == NOWHERE, _MISSING, 0.0)
    costs = bends(graph) + missing @ tolls.pairs.T
    for heat in _HEATS:
        if not budget.remaining:
            break
        tolls.adjust(costs, heat)

    exact = np.round(tolls.values / _GRAIN) * _GRAIN  # A toll and its opposite are rounded alike.
    passing = (costs + exact @ tolls.pairs.T).min(axis=1)
    least = passing.sum()
    if not problem.closed:
        # An end has one move, and is no turn. Let the ends be where they save the most.
        savings = np.maximum(0, passing - (missing + exact).min(axis=1))
        least -= np.sort(savings)[-2:].sum()
    return max(0, math.ceil(least))
