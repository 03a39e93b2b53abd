"""For each kind of goal, a heuristic that takes turns with CP-SAT. Only CP-SAT can prove a tour the best."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import Any, NamedTuple

from ktsat.core.choices import Goal
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem
from ktsat.solver.answers import decide
from ktsat.solver.local_search.annealer import keeps
from ktsat.verbs.optimize.annealed_tours import WHOLE_UP_TO, Polisher
from ktsat.verbs.optimize.band.search import can_line, search_linings
from ktsat.verbs.optimize.bounds import least_turns, moves_of_a_full_tour
from ktsat.verbs.optimize.contest import Contest
from ktsat.verbs.optimize.long_paths import deep_path, widen
from ktsat.verbs.optimize.trimmer import change_until_toured
from ktsat.verbs.optimize.uncrossed_paths import Beam

Heuristic = Callable[[int], None]  # It is told which turn this is, and tries harder in each.

_TURNS = 40
_FIRST_WORK = 20  # CP-SAT's deterministic seconds in its first turn. Each later one has three times as many.
_POLISH_ABOVE = 16  # Squares.
_BOUND_ABOVE = 100  # Squares. On fewer, CP-SAT soon has a bound of its own.
_BEAM_SQUARES = 1250
_FIRST_WINDOWS = 20
_EFFORT_FOR_A_FULL_TOUR = 2


class _Opening(NamedTuple):
    """On a small board, one worker of CP-SAT mostly proves the best tour sooner than annealing finds it."""

    up_to: int  # Squares.
    linearization: int  # The LP bounds turns well, and crossings badly.
    work: float  # In CP-SAT's deterministic seconds.


_OPENING_FOR_TURNS = _Opening(up_to=64, linearization=2, work=1.5)
_OPENING_FOR_CROSSINGS = _Opening(up_to=30, linearization=0, work=0.5)


def take_turns(contest: Contest, heuristic: Heuristic | None) -> None:
    ask_cp_sat = None
    for turn in range(_TURNS):
        if heuristic and not contest.settled:
            heuristic(turn)
        if contest.settled:
            return
        if heuristic and _is_large(contest.problem) and contest.tour is not None:
            continue
        ask_cp_sat = ask_cp_sat or _cp_sat_turn(contest)
        ask_cp_sat(_FIRST_WORK * 3**turn if heuristic else math.inf)


def _cp_sat_turn(contest: Contest, **settings: Any) -> Callable[[float], None]:
    """A function that gives CP-SAT so much work."""
    from ktsat.solver.cpsat.model import TourModel
    from ktsat.solver.cpsat.objectives import OBJECTIVES
    from ktsat.solver.cpsat.runner import PORTFOLIO

    assert contest.problem.goal is not None
    model = TourModel(contest.problem.instance, contest.budget)
    objective = OBJECTIVES[contest.problem.goal](model)
    parameters = {"num_workers": contest.budget.workers or PORTFOLIO} | settings
    return lambda work: contest.ask_cp_sat(
        model, objective, contest.budget, parameters | {"max_deterministic_time": work}
    )


def _is_large(problem: Problem) -> bool:
    return len(problem.board) > WHOLE_UP_TO


def improve(contest: Contest) -> None:
    """Turns and crossings: line a large rectangle, and otherwise anneal the tour in hand."""
    problem, budget = contest.problem, contest.budget
    if problem.goal is Goal.FEWEST_TURNS and len(problem.board) > _BOUND_ABOVE:
        contest.raise_bound(least_turns(problem, budget.part(budget.remaining / 4)))
    if _is_large(problem) and can_line(problem, budget.remaining):
        cost_unlined = contest.cost
        search_linings(contest, 0)
        if contest.cost < cost_unlined:  # On a narrow strip, every beam may die out.
            take_turns(contest, lambda turn: search_linings(contest, turn + 1))
            return
    suits_annealing = all(keeps(rule, problem.instance) for rule in problem.rules)
    if not suits_annealing or len(problem.board) <= _POLISH_ABOVE or contest.tour is None:
        take_turns(contest, None)
        return
    if not contest.settled:
        polisher = Polisher(contest)
        _open_with_cp_sat(contest)
        take_turns(contest, polisher.polish)


def _open_with_cp_sat(contest: Contest) -> None:
    problem = contest.problem
    opening = _OPENING_FOR_TURNS if problem.goal is Goal.FEWEST_TURNS else _OPENING_FOR_CROSSINGS
    if contest.settled or len(problem.board) > opening.up_to:
        return
    _cp_sat_turn(contest, num_workers=1, linearization_level=opening.linearization)(opening.work)


def lengthen(contest: Contest) -> None:
    """The longest path: drop squares until there is a tour, then win them back window by window."""
    problem, budget = contest.problem, contest.budget
    if not problem.instance.is_plain:
        take_turns(contest, None)
        return
    order, lost = change_until_toured(problem, budget, problem.instance.needed_nodes(), adding=False)
    contest.raise_bound(contest.least_cost + lost)
    contest.offer(order)
    if order is None and isinstance(problem.board, GraphBoard):
        contest.offer(deep_path(problem.instance, budget))
    if not _is_large(problem):
        take_turns(contest, None)
        return
    if not contest.settled:
        _try_a_full_tour(contest)
    chance = random.Random(budget.seed)
    take_turns(contest, lambda turn: widen(contest, chance, _FIRST_WINDOWS * 2**turn))


def _try_a_full_tour(contest: Contest) -> None:
    problem, budget = contest.problem, contest.budget
    whole = decide(problem.replace(goal=None), budget, effort=_EFFORT_FOR_A_FULL_TOUR)
    if whole.tour is not None:
        contest.offer(whole.tour.cells)
    if whole.proof is not None:
        contest.raise_bound(contest.sign * (moves_of_a_full_tour(problem) - 1))


def uncross(contest: Contest) -> None:
    """The longest uncrossed path: a beam search, and on a large board windows after that."""
    problem, budget = contest.problem, contest.budget
    if problem.rules:
        take_turns(contest, None)
        return
    graph, size = problem.graph, len(problem.board)
    seeds = problem.instance.given_nodes()
    if len(seeds) == 0:
        seeds = graph.nodes()[:1]
    beam = Beam(problem.instance, graph.around(seeds, _BEAM_SQUARES), budget)
    chance = random.Random(budget.seed)
    # A beam's work grows with its width and the squares squared.
    wide = min(3 * size**2, 10**9 // size**2) + 1

    def widths(turn: int) -> list[int]:
        if turn == 0:
            return [1, 30, wide]
        return [] if _is_large(problem) else [wide * 4 ** min(turn, 3)]

    def search(turn: int) -> None:
        for width in widths(turn):
            contest.report()
            contest.offer(beam.search(width))
        if _is_large(problem):
            widen(contest, chance, _FIRST_WINDOWS * 2**turn)

    take_turns(contest, search)
