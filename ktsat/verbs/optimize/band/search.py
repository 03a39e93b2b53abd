"""Few turns or crossings on a large rectangle: searches of the band, over several linings, with ever wider beams."""

from __future__ import annotations

import random

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.grid_graph import GridGraph, as_grid
from ktsat.core.instance import Instance
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.verbs.optimize.band.beam import beam_search
from ktsat.verbs.optimize.band.estimates import Estimates
from ktsat.verbs.optimize.band.lining import Lining
from ktsat.verbs.optimize.contest import Contest

_LEAST_SIDE = 5
_MOST_SQUARES = 300_000  # Lining a board cannot be stopped halfway.
_MOST_SIDES = 1000  # Rows and columns together. A search has nothing to show until it has been all round.
_SECONDS_A_SIDE = 0.015  # So with less time than this for each, annealing does better.
_LEAPS = ((1, 2), (2, 1))  # The others are mirror images of these.
_DEPTHS = (3, 4, 4, 5)
_CORNERS = range(6, 14)
_HEATS = (0.15, 0.45)
_FIRST_WIDTH, _MOST_WIDTH = 100, 100_000
_MOST_STATES = 30_000_000  # In one search, which remembers where each came from.
_SEARCHES_A_LEAP = 3  # In each turn.
_SQUARES_A_REPORT = 128


def can_line(problem: Problem, seconds: float) -> bool:
    graph, instance = problem.graph, problem.instance
    if problem.goal not in (Goal.FEWEST_TURNS, Goal.FEWEST_CROSSINGS) or problem.rules:
        return False
    if not isinstance(graph, GridGraph) or graph.wrap or graph.piece.leaps != Piece("knight").leaps:
        return False
    if not graph.present.all() or min(graph.rows, graph.cols) < _LEAST_SIDE or graph.size > _MOST_SQUARES:
        return False
    if (
        graph.rows + graph.cols > min(_MOST_SIDES, seconds / _SECONDS_A_SIDE)
        or len(instance.binding_ends) > 1
    ):
        return False
    corners = (0, graph.cols - 1, graph.size - graph.cols, graph.size - 1)
    return graph.size % 2 == 0 or _first_square(instance) in corners


def search_linings(contest: Contest, turn: int) -> None:
    """Offer the tours of a few linings. Each turn has others, and tries harder."""
    problem, budget = contest.problem, contest.budget
    assert problem.goal is not None
    grid = as_grid(problem.graph, "lining")
    if grid.size % 2 == 1:  # It has no closed tour until a corner is left out.
        grid = grid.without(np.array([_first_square(problem.instance)]))
    chance = random.Random(f"{budget.seed} {turn}")

    def check(done: int) -> None:
        if done % _SQUARES_A_REPORT == 0:
            contest.report()
        budget.check()

    # Lines that run across an oblong make for smaller states, so they come first.
    leaps = _LEAPS[::-1] if grid.cols > grid.rows else _LEAPS
    for leap in leaps * _SEARCHES_A_LEAP:
        budget.check()
        lining = Lining(grid, leap, (chance.choice(_DEPTHS), chance.choice(_DEPTHS)), chance.choice(_CORNERS))
        width = min(_FIRST_WIDTH * 3**turn, _MOST_WIDTH, _MOST_STATES // len(lining.squares))
        loop = beam_search(Estimates(lining, problem.goal, chance.uniform(*_HEATS), budget), width, check)
        if loop is not None:
            contest.offer(loop if problem.closed else _opened(problem.instance, loop))
        if contest.settled:
            return


def _first_square(instance: Instance) -> int:
    """Where an open tour is to begin or end. Left to us, it is a corner."""
    return next(iter(instance.binding_ends), 0)


def _opened(instance: Instance, loop: Array) -> Array:
    """The path from the first square round the loop, whether or not the loop has that square."""
    first = np.array([_first_square(instance)])
    if len(loop) == instance.size:
        return np.roll(loop, -np.argmax(loop == first))
    entry = np.argmax(np.isin(loop, instance.graph.moves_from(first).heads))
    return np.concatenate([first, np.roll(loop, -entry)])
