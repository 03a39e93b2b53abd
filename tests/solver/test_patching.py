"""Cycle patching on graphs that are no grid. Each tour is checked against the list of edges alone."""

import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.runtime.budget import Budget
from ktsat.solver.engine import Job, Toured
from ktsat.solver.local_search.engine import by_annealing
from ktsat.solver.patching.patcher import FIRST_EFFORT, patch
from ktsat.solver.portfolio import search
from ktsat.solver.two_factor.two_factor import TwoFactor

SIDE = 24
SIZE = SIDE * SIDE
SQUARES = list(itertools.product(range(SIDE), repeat=2))
# Node 0 is the corner, and the other squares are numbered at random.
NUMBER = dict(zip(SQUARES, [0, *(1 + np.random.default_rng(0).permutation(SIZE - 1)).tolist()], strict=True))


def leaper_edges(*leaps):
    return [
        (NUMBER[row, col], NUMBER[row + down, col + right])
        for row, col in SQUARES
        for down, right in leaps
        if (row + down, col + right) in NUMBER
    ]


KNIGHT = leaper_edges((1, 2), (2, 1), (1, -2), (2, -1))
GRAPHS = {
    "knight": KNIGHT,
    "triangles": leaper_edges((0, 1), (1, 0), (1, 1)),
    "one node beside all": KNIGHT + [(NUMBER[9, 9], other) for other in range(SIZE)],
}
QUESTIONS = {
    "open": {},
    "closed": {"closed": True},
    "start": {"start": 0},
    "end": {"end": 0},
    "both ends": {"start": NUMBER[10, 11], "end": 0},
    "closed from a start": {"closed": True, "start": NUMBER[5, 5]},
}


def instance_of(edges, **question):
    return Instance(ExplicitGraph(range(SIZE), edges), **question)


def patched(instance, seed=0):
    return patch(instance, Budget(seed=seed), 256 * FIRST_EFFORT).tour()


def assert_tour(order, edges, nodes=range(SIZE), closed=False, start=None, end=None):
    order = order.tolist()
    assert sorted(order) == sorted(nodes)
    steps = list(itertools.pairwise(order))
    if closed:
        steps.append((order[-1], order[0]))
    assert set(map(frozenset, steps)) <= set(map(frozenset, edges))
    assert start in (None, order[0])
    assert end in (None, order[-1])


@pytest.mark.parametrize("graph", GRAPHS)
@pytest.mark.parametrize("question", QUESTIONS)
def test_tours(graph, question):
    edges, asked = GRAPHS[graph], QUESTIONS[question]
    for seed in range(2):
        assert_tour(patched(instance_of(edges, **asked), seed), edges, **asked)


def test_a_closed_tour_with_a_given_last_move():
    asked = {"closed": True, "start": NUMBER[1, 2], "end": 0}
    assert_tour(patched(instance_of(KNIGHT, **asked)), KNIGHT, **asked)


def test_absent_nodes_are_left_out():
    absent = [0, NUMBER[12, 13]]
    graph = ExplicitGraph(range(SIZE), KNIGHT).without(np.array(absent))
    order = patched(Instance(graph, closed=True), seed=1)
    assert_tour(order, KNIGHT, set(range(SIZE)) - set(absent), closed=True)


@pytest.mark.parametrize("seed", range(6))
def test_a_lattice_of_triangles_gets_its_two_factor_at_the_first_try(seed):
    lattice = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(30, 30))
    graph = ExplicitGraph(list(lattice), list(lattice.edges))
    assert_tour(patched(Instance(graph, closed=True), seed), lattice.edges, lattice, closed=True)


def test_a_failed_two_factor_names_the_shortage():
    # Three nodes have only the same two neighbours.
    needy = [SIZE, SIZE + 1, SIZE + 2]
    serving = sorted([NUMBER[8, 8], NUMBER[15, 16]])
    graph = ExplicitGraph(range(SIZE + 3), KNIGHT + list(itertools.product(needy, serving)))
    factor = TwoFactor(Instance(graph, closed=True), Budget())
    assert not factor.complete()
    assert [nodes.tolist() for nodes in factor.shortage()] == [needy, serving]


def test_a_window_joins_what_merging_cannot():
    # The first 2-factor is three triangles, and only a swap of six moves joins them.
    triangles = [(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (6, 7), (7, 8), (6, 8)]
    edges = [*triangles, (2, 3), (5, 6), (8, 0)]
    patcher = patch(Instance(ExplicitGraph(range(9), edges), closed=True), Budget(), effort=0)
    assert patcher.cycles == 3
    assert patcher.mend_window(np.arange(9), 100)
    assert_tour(patcher.tour(), edges, range(9), closed=True)


def with_clues(steps, closed):
    """A question with clues that some tour meets, and those clues."""
    instance = instance_of(KNIGHT, closed=closed)
    known = patched(instance, seed=5).tolist()
    clues = {step: known[step - 1] for step in steps}
    return replace(instance, rules=(Clues.of(clues),)), clues


@pytest.mark.parametrize("closed", [False, True])
def test_steering_meets_clues(closed):
    instance, clues = with_clues([150, 400], closed)
    job = Job(instance, Budget(60), lambda *given: search(*given).outcome, True, patched(instance.plain()))
    order = next(each.order for each in by_annealing(job) if isinstance(each, Toured))
    assert_tour(order, KNIGHT, closed=closed)
    assert {step: order[step - 1] for step in clues} == clues
