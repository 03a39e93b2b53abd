"""What a tour can be best at. Each goal is a function that returns its value as an expression."""

from __future__ import annotations

import itertools
from collections.abc import Callable

import networkx as nx
import numpy as np
from ortools.sat.python.cp_model import IntVar, LinearExpr

from ktsat.core.choices import Goal
from ktsat.core.geometry import crossing_pairs, goes_straight, vectors
from ktsat.core.grid_graph import as_grid
from ktsat.solver.cpsat.model import TourModel

_CLIQUES_A_MOVE = 20


def turns(model: TourModel) -> LinearExpr:
    """Each square is passed by exactly one pair of its moves, or else is an end."""
    moves, hub = _moves(model), model.graph.hub
    arcs = [*moves, *((b, a) for a, b in moves)]
    tails, heads = np.array(arcs, dtype=np.int64).reshape(-1, 2).T
    leaps = dict(zip(arcs, vectors(model.graph, tails, heads), strict=True))
    bends = []
    for node in model.graph.nodes().tolist():
        others = model.network[node]
        passes = {pair: model.cp_model.new_bool_var("") for pair in itertools.combinations(others, 2)}
        for other in others:
            model.cp_model.add(
                sum(passes[pair] for pair in passes if other in pair) == model.uses(node, other)
            )
        for (before, after), passed in passes.items():
            if hub not in (before, after) and not goes_straight(-leaps[node, before], leaps[node, after]):
                bends.append(passed)
    return LinearExpr.sum(bends)


def crossings(model: TourModel) -> LinearExpr:
    made = []
    for first, second in _crossing_moves(model):
        both = model.cp_model.new_bool_var("")
        model.cp_model.add_bool_or(~first, ~second, both)
        model.cp_model.add_bool_and(first, second).only_enforce_if(both)
        made.append(both)
    return LinearExpr.sum(made)


def cost(model: TourModel) -> LinearExpr:
    """In the costs' unit."""
    costs = model.instance.costs
    assert costs is not None
    return LinearExpr.weighted_sum([model.uses(a, b) for a, b in costs.moves.pairs()], costs.whole.tolist())


def length(model: TourModel) -> LinearExpr:
    """In moves."""
    squares = LinearExpr.sum(list(model.visits.values()))
    return squares if model.instance.closed else squares - 1


def uncrossed_length(model: TourModel) -> LinearExpr:
    pairs = _crossing_moves(model)
    literals = {move.index: move for pair in pairs for move in pair}
    clashes = nx.from_edgelist((first.index, second.index) for first, second in pairs)
    # The cliques say nothing new, but give the LP a far better bound than the pairs do.
    for clique in itertools.islice(nx.find_cliques(clashes), _CLIQUES_A_MOVE * len(literals)):
        model.cp_model.add_at_most_one(literals[index] for index in clique)
    for first, second in clashes.edges:
        model.cp_model.add_bool_or(~literals[first], ~literals[second])
    return length(model)


OBJECTIVES: dict[Goal, Callable[[TourModel], LinearExpr]] = {
    Goal.FEWEST_TURNS: turns,
    Goal.FEWEST_CROSSINGS: crossings,
    Goal.MOST_CROSSINGS: crossings,
    Goal.CHEAPEST: cost,
    Goal.LONGEST: length,
    Goal.LONGEST_UNCROSSED: uncrossed_length,
}


def _moves(model: TourModel) -> list[tuple[int, int]]:
    return [move for move in model.network.edges if model.graph.hub not in move]


def _crossing_moves(model: TourModel) -> list[tuple[IntVar, IntVar]]:
    moves = _moves(model)
    tails, heads = np.array(moves, dtype=np.int64).reshape(-1, 2).T
    pairs = crossing_pairs(as_grid(model.graph, "counting crossings"), tails, heads)
    return [(model.uses(*moves[first]), model.uses(*moves[second])) for first, second in pairs.tolist()]
