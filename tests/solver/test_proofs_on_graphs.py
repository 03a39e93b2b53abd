"""Each part of the prover on graphs, with its proofs judged by the definition."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from weighings import HUB, circuit_moves, given_moves, sums_by_definition

import ktsat
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.explain.reasons import explain
from ktsat.solver.proofs.obvious import obvious_proof
from ktsat.solver.proofs.prover import Prover


def instance_of(network, **question):
    """Node 3 is named "v3", so that a number cannot pass for a name."""
    return Instance(
        ExplicitGraph([f"v{node}" for node in range(len(network))], list(network.edges)), **question
    )


def is_tour(network, instance, order):
    walk = [*order, order[0]] if instance.closed else order
    return (
        instance.start in (None, order[0])
        and instance.end in (None, order[-1])
        and nx.is_path(network, walk)
        and sorted(order) == sorted(network)
    )


def has_tour(network, instance):
    paths = [[node] for node in network]
    for _ in range(len(network) - 1):
        paths = [[*path, node] for path in paths for node in network[path[-1]] if node not in path]
    return any(is_tour(network, instance, path) for path in paths)


def told(instance, found):
    steps = found if isinstance(found, list) else [found]
    return ktsat.Proof(None, steps, *explain(instance, steps, Budget()))


def assert_holds(network, instance, proof):
    """Judge a proof by the definition, in which a node of a graph is written [name]."""
    network = nx.relabel_nodes(network, "v{}".format)
    squares = [(node,) for node in network]
    moves = circuit_moves(squares, lambda a, b: network.has_edge(*a, *b), instance.closed)
    steps = iter(proof.steps)

    def assert_case_holds(decided):
        step = next(steps)
        if "split" in step:
            move = frozenset(HUB if end == HUB else tuple(end) for end in step["split"])
            assert move in moves and move not in decided
            assert_case_holds(decided | {move: True})
            assert_case_holds(decided | {move: False})
            return
        assert set(step) <= ({"squares", "regions"} if instance.closed else {"squares", "regions", HUB})
        for region in step.get("regions", []):
            inside = set(map(tuple, region["squares"]))
            assert region["weight"] > 0 and inside and inside <= set(squares)
            assert len(inside) < len(squares) or not instance.closed
        available, required = sums_by_definition(squares, moves, step, decided)
        assert available < required

    start, end = (None if node is None else (f"v{node}",) for node in (instance.start, instance.end))
    assert_case_holds(given_moves(instance.closed, start, end))
    assert next(steps, None) is None
    names = set(network)
    for figure in proof.figures:
        assert all(set(mark.squares) <= names for mark in figure.marks)
        assert all(set(move) <= names for move in (*figure.forced, *figure.unused))


def three_cliques_at_one_node():
    cliques = [(0, 1, 2, 3), (0, 4, 5, 6), (0, 7, 8, 9)]
    return nx.Graph(edge for clique in cliques for edge in itertools.combinations(clique, 2))


@pytest.mark.parametrize(
    ("network", "question", "argument", "words"),
    [
        (nx.petersen_graph(), {"closed": True}, "cases", "Any tour falls under"),
        (
            nx.complete_bipartite_graph(3, 4),
            {"closed": True},
            "colour-count",
            "a has 4 nodes and side b has 3",
        ),
        (nx.complete_bipartite_graph(5, 3), {}, "colour-count", "a has 5 nodes and side b has 3"),
        (nx.complete_bipartite_graph(3, 4), {"start": 0}, "colour-count", "node v0 is on side b"),
        (three_cliques_at_one_node(), {}, "too-many-pieces", "v0, marked x, and the rest falls into 3"),
        (three_cliques_at_one_node(), {"closed": True}, "too-many-pieces", "v0, marked x"),
        (nx.path_graph(3), {"closed": True}, "too-few-moves", "v0 has only one edge"),
        (nx.star_graph(3), {"start": 0}, "too-few-moves", "v0 is one already"),
        (nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(4)), {}, "in-pieces", "2 pieces"),
    ],
)
def test_known_graphs_without_a_tour(network, question, argument, words):
    instance = instance_of(network, **question)
    prover = Prover(instance, Budget())
    proof = told(instance, obvious_proof(instance, Budget()) or prover.classic() or prover.linear(1000))
    assert_holds(network, instance, proof)
    assert proof.argument == argument
    assert words in proof.reason


def test_a_suspected_shortage_is_proved_only_if_it_is_one():
    network = nx.complete_bipartite_graph(2, 4)
    instance = instance_of(network)
    prover = Prover(instance, Budget())
    proof = told(instance, prover.shortage(np.array([2, 3, 4, 5]), np.array([0, 1])))
    assert_holds(network, instance, proof)
    assert prover.shortage(np.array([2, 3, 4]), np.array([0, 1])) is None


def random_question(chance):
    size = chance.randint(4, 9)
    network = nx.gnm_random_graph(size, chance.randint(size, 2 * size - 2), seed=chance)
    closed = chance.random() < 0.5
    start, end = chance.choice(list(network.edges)) if closed else chance.sample(range(size), 2)
    ends = chance.choice([{}, {"start": start}, {"start": start, "end": end}])
    return network, instance_of(network, closed=closed, **ends)


@pytest.mark.slow
def test_random_graphs_against_brute_force():
    arguments, tours = set(), 0
    for seed in range(300):
        chance = random.Random(seed)
        network, instance = random_question(chance)
        whole = Prover(instance, Budget())
        part = Prover(instance, Budget(), np.array(sorted(chance.sample(list(network), len(network) - 2))))
        settled = whole.linear(1000)
        if has_tour(network, instance):
            assert is_tour(network, instance, settled.tolist()), seed
            tours += 1
        else:
            assert isinstance(settled, list), seed
        for found in (
            settled,
            obvious_proof(instance, Budget()),
            whole.classic(),
            part.classic(),
            part.linear(20),
        ):
            if isinstance(found, dict | list):
                proof = told(instance, found)
                assert_holds(network, instance, proof)
                arguments.add(proof.argument)
    assert tours > 50
    assert arguments >= {"too-few-moves", "forced-loop", "too-many-pieces", "too-few-neighbours", "weighing"}
