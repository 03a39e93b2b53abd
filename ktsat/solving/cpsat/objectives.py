"""What a tour can be best at. Each goal is a function that returns its value as an expression."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
from ortools.sat.python.cp_model import IntVar, LinearExpr

from ktsat.core.board import Array
from ktsat.core.geometry import crossing_pairs, goes_straight, vectors
from ktsat.solving.cpsat.model import Model
from ktsat.solving.cpsat.rules import HUB


def turns(model: Model) -> LinearExpr:
    """Each square is passed by exactly one pair of its moves, or else is an end."""
    moves, tails, heads = _moves(model)
    leaps = dict(zip(moves, vectors(model.problem, tails, heads), strict=True))
    leaps |= {(b, a): -leap for (a, b), leap in leaps.items()}
    bends = []
    for square in model.problem.board:
        pairs = {
            pair: model.cp_model.new_bool_var("") for pair in itertools.combinations(model.graph[square], 2)
        }
        for other in model.graph[square]:
            model.cp_model.add(
                sum(pairs[pair] for pair in pairs if other in pair) == model.uses(square, other)
            )
        bends += [
            pairs[a, b]
            for a, b in pairs
            if HUB not in (a, b) and not goes_straight(leaps[a, square], leaps[square, b])
        ]
    return LinearExpr.sum(bends)


def crossings(model: Model) -> LinearExpr:
    both = []
    for first, second in _crossing_moves(model):
        both.append(model.cp_model.new_bool_var(""))
        model.cp_model.add_bool_or(~first, ~second, both[-1])
        model.cp_model.add_bool_and(first, second).only_enforce_if(both[-1])
    return LinearExpr.sum(both)


def length(model: Model) -> LinearExpr:
    return LinearExpr.sum(list(model._visits.values())) - int(not model.problem.closed)


def uncrossed_length(model: Model) -> LinearExpr:
    literals = {each.index: each for pair in _crossing_moves(model) for each in pair}
    clashes = nx.Graph((first.index, second.index) for first, second in _crossing_moves(model))
    for clique in itertools.islice(nx.find_cliques(clashes), 20 * len(literals)):
        model.cp_model.add_at_most_one(literals[index] for index in clique)
    for first, second in clashes.edges:
        model.cp_model.add_bool_or(~literals[first], ~literals[second])
    return length(model)


OBJECTIVES: dict[str, Callable[[Model], LinearExpr]] = {
    "fewest-turns": turns,
    "fewest-crossings": crossings,
    "most-crossings": crossings,
    "longest": length,
    "longest-uncrossed": uncrossed_length,
}


def _moves(model: Model) -> tuple[list[Any], Array, Array]:
    moves = [move for move in model.graph.edges if HUB not in move]
    cells = np.array(moves, dtype=np.int64).reshape(-1, 2, 2) @ np.array([model.problem.board.cols, 1])
    return moves, cells[:, 0], cells[:, 1]


def _crossing_moves(model: Model) -> list[tuple[IntVar, IntVar]]:
    moves, tails, heads = _moves(model)
    return [
        (model.uses(*moves[a]), model.uses(*moves[b]))
        for a, b in crossing_pairs(model.problem, tails, heads).tolist()
    ]
