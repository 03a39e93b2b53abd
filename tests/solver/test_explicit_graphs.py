"""The CP-SAT model and the scheduler, on graphs that are no grid."""

import itertools

import networkx as nx
import pytest

from ktsat.core.choices import EngineChoice
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.runtime.budget import Budget
from ktsat.solver.engine import Refuted, Toured
from ktsat.solver.portfolio import search
from ktsat.verifier.tours import tour_fault


def explicit(network):
    return ExplicitGraph(list(network), list(nx.convert_node_labels_to_integers(network).edges))


def is_a_tour(network, names, closed):
    moves = nx.utils.pairwise(names, cyclic=closed)
    return sorted(names) == sorted(network) and all(network.has_edge(*move) for move in moves)


@pytest.mark.parametrize(
    ("network", "closed", "exists"),
    [
        (nx.dodecahedral_graph(), True, True),
        (nx.petersen_graph(), True, False),
        (nx.petersen_graph(), False, True),
    ],
)
def test_the_model(network, closed, exists):
    graph = explicit(network)
    instance = Instance(graph, closed)
    answer, _ = search(instance, Budget(), choice=EngineChoice.CPSAT)
    assert isinstance(answer, Toured if exists else Refuted)
    if exists:
        assert is_a_tour(network, graph.names(answer.order), closed)


def test_ends_and_clues_are_in_the_graphs_own_names():
    network = nx.relabel_nodes(nx.wheel_graph(7), dict(enumerate("habcdef")))
    graph = explicit(network)
    instance = Instance(graph, start=graph.node("a"), end=graph.node("d"), rules=(Clues(((4, "h"),)),))
    answer, _ = search(instance, Budget())
    assert "".join(graph.names(answer.order)) in ("abchfed", "afehbcd")
    assert tour_fault(instance, answer.order[::-1]) == "step 1 (d) should be at a"


@pytest.mark.parametrize("choice", EngineChoice)
def test_random_graphs_agree_with_brute_force(choice):
    kinds = set()
    for seed in range(60):
        network, closed = nx.gnp_random_graph(4 + seed % 3, 0.55, seed), seed % 2 == 0
        exists = any(is_a_tour(network, each, closed) for each in itertools.permutations(network))
        answer, _ = search(Instance(explicit(network), closed), Budget(), choice=choice)
        assert isinstance(answer, Toured if exists else Refuted), seed
        assert not exists or is_a_tour(network, answer.order.tolist(), closed)
        kinds.add(type(answer))
    assert kinds == {Toured, Refuted}


def test_a_large_graph_is_stitched():
    network = nx.triangular_lattice_graph(30, 60)
    graph = explicit(network)
    answer, engine = search(Instance(graph, closed=True), Budget(60))
    assert engine == "stitching"
    assert is_a_tour(network, graph.names(answer.order), closed=True)
