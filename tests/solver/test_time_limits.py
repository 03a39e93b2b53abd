"""A time-out may come at any look at the clock, and work that is cut into slices must give the same answers."""

import gc
import itertools
import random

import networkx as nx
import numpy as np
import pytest

import ktsat
from ktsat.core import goal_values
from ktsat.core.geometry import crossing_pairs
from ktsat.core.goal_values import goal_value
from ktsat.formats.reading import as_problem
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import OUT_OF_TIME, Undecided
from ktsat.runtime.memory import collector_paused
from ktsat.solver import circuit_graph


def problem_of(size, **question):
    return as_problem(size, question)


@pytest.mark.parametrize(
    ("size", "question"),
    [
        ("4x600", {"closed": True}),
        ("2x2x600", {"closed": True}),
        ("40x40", {"start": (0, 0), "end": (1, 2), "use": [((0, 0), (1, 2))]}),
    ],
)
def test_a_time_out_at_any_look_is_unknown(size, question, monkeypatch):
    looks = allowed = 0

    def check(budget):
        nonlocal looks
        looks += 1
        if looks > allowed:
            raise Undecided(OUT_OF_TIME)

    monkeypatch.setattr(Budget, "check", check)
    problem = problem_of(size, **question)
    for allowed in (turn**2 for turn in itertools.count()):
        looks = 0
        result = ktsat.solve(problem)
        assert gc.isenabled()
        if looks <= allowed:
            break
        assert (result.status, result.proof, result.evidence) == ("unknown", None, None)
    assert allowed > 3
    assert (result.status, result.evidence) == ("impossible", "checked")
    assert result.proof.checked


@pytest.mark.parametrize("seed", range(5))
def test_pieces_are_the_same_in_slices(seed, monkeypatch):
    monkeypatch.setattr(circuit_graph, "_EDGES_A_CHECK", 7)
    network = nx.gnm_random_graph(60, 45, seed=seed)
    instance = ktsat.Problem(network, closed=True).instance
    whole = circuit_graph.CircuitGraph(instance, Budget())
    labels = whole.components(whole.moves)[:60]
    pieces = {frozenset(np.flatnonzero(labels == label).tolist()) for label in labels}
    assert pieces == set(map(frozenset, nx.connected_components(network)))
    assert whole.degrees(whole.moves)[:60].tolist() == [degree for _, degree in network.degree]


@pytest.mark.parametrize("piece", ["knight", "zebra", "1,1+2,2+0,1"])
@pytest.mark.parametrize(
    ("shape", "wrap"), [((3, 9), None), ((7, 6), None), ((4, 13), "cylinder"), ((13, 14), "torus")]
)
def test_turns_and_crossings_of_a_walk(piece, shape, wrap):
    problem = ktsat.Problem(ktsat.Board.rectangle(*shape), piece=piece, wrap=wrap)
    graph, chance, walk = problem.graph, random.Random(1), [0]
    while fresh := [node for node in graph.neighbours(walk[-1]) if node not in walk]:
        walk.append(chance.choice(fresh))
    order = np.array(walk)
    headings = np.arctan2(*graph.shortest(*np.diff(graph.coordinates(order), axis=0).T))
    turns = np.count_nonzero(~np.isclose(headings[:-1], headings[1:]))
    assert goal_value(problem.replace(goal="fewest-turns").instance, order) == turns
    crossings = len(crossing_pairs(graph, order[:-1], order[1:]))
    assert goal_value(problem.replace(goal="most-crossings").instance, order) == crossings


def test_no_collection_follows_a_host_of_new_objects():
    with collector_paused(10**6):
        paused = gc.get_stats()
        host = [[] for _ in range(1_100_000)]
    host.append([])
    assert gc.get_stats() == paused
    assert gc.isenabled()


def test_many_names_are_plain_integers():
    graph = problem_of("400x300").graph
    names = graph.names(graph.nodes())
    assert names == tuple(itertools.product(range(400), range(300)))
    assert set(map(type, names[-1])) == {int}


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
@pytest.mark.parametrize("goal", ["fewest-turns", "most-crossings"])
def test_both_ways_of_counting_agree_on_a_twisted_board(wrap, goal, monkeypatch):
    problem = problem_of("10x11", closed=True, wrap=wrap)
    order = ktsat.solve(problem).tour.cells
    instance = problem.replace(goal=goal).instance
    quick = goal_value(instance, order)
    monkeypatch.setattr(goal_values, "_lies_flat", lambda grid: False)
    assert goal_value(instance, order) == quick
