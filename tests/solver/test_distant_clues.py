"""Clues with long gaps: paths between them are grown into a tour."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

import ktsat
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.runtime.budget import Budget
from ktsat.solver.distant_clues.growth import grown

LEAPS = {"knight": {(1, 2)}, "king": {(0, 1), (1, 1)}, "wazir": {(0, 1)}}


def is_move(piece, a, b):
    return tuple(sorted((abs(a[0] - b[0]), abs(a[1] - b[1])))) in LEAPS[piece]


def planted(board, piece, steps, closed=False):
    """Clues from a tour that is scrambled by reversing its end."""
    chance = random.Random(0)
    tour = list(ktsat.solve(board, piece=piece, closed=closed).tour)
    reversals = 2 * len(tour)
    while reversals > 0 or (closed and not is_move(piece, tour[0], tour[-1])):
        reversals -= 1
        row, col = tour[-1]
        near = itertools.product(range(row - 2, row + 3), range(col - 2, col + 3))
        pivot = chance.choice([square for square in near if is_move(piece, square, tour[-1])])
        if pivot in tour:
            cut = tour.index(pivot) + 1
            tour[cut:] = reversed(tour[cut:])
        if chance.random() < 0.5:
            tour.reverse()
    return {step: tour[step - 1] for step in steps}


def assert_meets(tour, board, piece, clues, closed):
    assert len(set(tour)) == len(board)
    assert all(is_move(piece, *move) for move in itertools.pairwise(tour))
    assert not closed or is_move(piece, tour[0], tour[-1])
    assert {step: tour[step - 1] for step in clues} == clues


def first_grown(instance):
    attempts = (grown(instance, Budget(seed=seed), 200) for seed in range(10))
    return next(order for order in attempts if order is not None)


@pytest.mark.parametrize("piece", LEAPS)
@pytest.mark.parametrize(
    ("steps", "closed"),
    [
        ([1, 40, 47, 150, 151, 260, 333, 400], False),
        ([3, 90, 200, 290], False),
        ([200], False),
        ([*range(1, 30), 300], False),
        ([30, 90, 200, 290, 295], True),
        ([1, 200, 400], True),
    ],
)
def test_planted_clues_are_met(piece, steps, closed):
    board = ktsat.Board.rectangle(20, 20)
    clues = planted(board, piece, steps, closed)
    instance = ktsat.Problem(board, piece=piece, closed=closed, clues=clues).instance
    assert_meets(instance.graph.names(first_grown(instance)), board, piece, clues, closed)


def test_ten_clues_on_a_large_board():
    board = ktsat.Board.rectangle(50, 50)
    clues = planted(board, "knight", [1, 2500, *random.Random(1).sample(range(2, 2500), 8)])
    result = ktsat.solve(board, clues=clues)
    assert result.stats["engine"] == "steering"
    assert_meets(list(result.tour), board, "knight", clues, closed=False)


def test_an_explicit_graph():
    # A ring in which each node also reaches the next but one, and the next but two.
    edges = np.array([(node, (node + leap) % 200) for node in range(200) for leap in (1, 2, 3)])
    clues = {10: 0, 70: 60, 150: 140}
    instance = Instance(ExplicitGraph(range(200), edges), closed=True)
    order = first_grown(replace(instance, rules=(Clues.of(clues),)))
    assert sorted(order) == list(range(200))
    assert set((np.roll(order, 1) - order) % 200) <= {1, 2, 3, 197, 198, 199}
    assert {step: order[step - 1] for step in clues} == clues


@pytest.mark.parametrize(
    "question",
    [
        {"clues": {10: (0, 0), 12: (11, 11)}},  # Too far apart.
        {"clues": {10: (3, 3), 61: (8, 8)}},  # On the wrong colours.
        {"clues": {10: (3, 3)}, "end": (3, 3)},
    ],
)
def test_it_gives_up_where_there_is_no_tour(question):
    instance = ktsat.Problem(ktsat.Board.rectangle(12, 12), **question).instance
    assert grown(instance, Budget(), patience=5) is None


def test_on_a_huge_board_a_tour_is_steered_first(monkeypatch):
    monkeypatch.setattr("ktsat.solver.portfolio.ANNEAL_FIRST_FROM", 100)
    news = []
    result = ktsat.solve("20x20", clues={1: (0, 0), 201: (10, 10)}, progress=news.append)
    assert result.tour[200] == (10, 10)
    assert next(each.stage for each in news if "clues" in each.stage or "rules" in each.stage).startswith(
        "steering"
    )
