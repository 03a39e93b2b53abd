"""The counters below the verbs, on graphs that are no grid."""

import itertools
import math
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import ktsat
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.runtime.budget import Budget
from ktsat.verbs.count.circuits import circuits_of
from ktsat.verbs.count.enumeration import every_tour
from ktsat.verbs.count.frontier import MAX_SLOTS
from ktsat.verbs.count.sweep_plan import plan_halves
from ktsat.verbs.count.symmetries import Symmetries
from ktsat.verbs.count.tally import Counting
from ktsat.verbs.count.uniform_samples import sampled_orders

MEMORY = 10**9


def test_a_count_past_64_bits():
    assert ktsat.count("3x140", closed=True, piece="wazir").value == 2**69


def test_a_table_that_grows_loses_no_state(monkeypatch):
    monkeypatch.setattr("ktsat.verbs.count.layers._SLICE", 64)
    assert ktsat.count("5x6", closed=True).value == 8


def explicit(network):
    return ExplicitGraph(range(len(network)), list(network.edges))


def tally(instance, **conventions):
    return Counting(instance, Budget(), MEMORY).tally(**conventions)


def listed(instance):
    return [tuple(order.tolist()) for order in every_tour(instance, Budget()) if order is not None]


@pytest.mark.parametrize(
    ("network", "circuits", "paths"),
    [
        (nx.dodecahedral_graph(), 30, 1620),
        (nx.petersen_graph(), 0, 120),
        (nx.cycle_graph(100), 1, 100),
        (nx.empty_graph(10), 0, 0),
        *((nx.complete_graph(n), math.factorial(n - 1) // 2, math.factorial(n) // 2) for n in (3, 5, 9, 11)),
    ],
)
def test_known_graphs(network, circuits, paths):
    graph = explicit(network)
    assert tally(Instance(graph, closed=True)).tours == circuits
    assert tally(Instance(graph)) == (paths, circuits * graph.size)
    assert tally(Instance(graph), directed=True).tours == 2 * paths


def all_paths(network):
    """Every order of the nodes in which each is joined to the next."""
    paths = [(node,) for node in network]
    for _ in range(len(network) - 1):
        paths = [(*path, node) for path in paths for node in network[path[-1]] if node not in path]
    return paths


def random_network(seed):
    chance = random.Random(seed)
    size = chance.randint(4, 11)
    if seed % 3 == 0:
        return nx.bipartite.random_graph(size // 2, size - size // 2, 0.7, seed)
    return nx.gnp_random_graph(size, 0.45, seed)


@pytest.mark.parametrize("seed", range(40))
def test_random_graphs_agree_with_brute_force(seed):
    network = random_network(seed)
    graph = explicit(network)
    if seed % 4 == 0:  # The nodes that are left keep their numbers.
        network.remove_node(1)
        graph = graph.without(np.array([1]))
    paths = all_paths(network)
    loops = {path for path in paths if network.has_edge(path[0], path[-1])}
    assert tally(Instance(graph), directed=True) == (len(paths), len(loops))
    assert tally(Instance(graph, closed=True)).tours == len(loops) // (2 * graph.size)
    assert len(listed(Instance(graph, closed=True))) == len(loops) // (2 * graph.size)

    # Node 0 as the start, the end and a clue.
    for start, end, clues in (
        (0, None, {}),
        (None, 0, {}),
        (2, 0, {}),
        (None, None, {2: 0}),
        (None, 2, {2: 0}),
    ):
        rules = (Clues.of(clues),) if clues else ()
        instance = Instance(graph, start=start, end=end, rules=rules)
        given = instance.given_steps()
        fitting = {path for path in paths if all(path[step - 1] == node for step, node in given)}
        assert tally(instance) == (len(fitting), len(fitting & loops))
        assert Counter(listed(instance)) == Counter(fitting)


def test_samples_of_the_dodecahedron():
    instance = Instance(explicit(nx.dodecahedral_graph()), closed=True)
    drawn = itertools.islice(sampled_orders(instance, Budget(), Symmetries(instance, Budget()), MEMORY), 600)
    circuits = {frozenset(map(frozenset, zip(*instance.moves_along(order), strict=True))) for order in drawn}
    assert len(circuits) == 30
    assert all(nx.dodecahedral_graph().has_edge(*move) for circuit in circuits for move in circuit)


def test_no_sweep_needs_more_slots_than_a_state_has():
    """Forwards, the last node is one more on the frontier. Backwards, it brings in seventy at once."""
    network = nx.cycle_graph(300)
    network.add_edges_from((node, 299) for node in range(228, 298))
    plans = plan_halves(circuits_of(Instance(explicit(network), closed=True)), list(range(300)), Budget())
    assert max(plan.slots for plan in plans) <= MAX_SLOTS
