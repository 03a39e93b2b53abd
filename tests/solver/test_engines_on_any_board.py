"""Finding tours of boxes, twisted boards and graphs. Every tour and proof has passed the gate."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest
from brute import ROOT

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.solver.cuts import engine as by_cuts
from ktsat.solver.cuts.vertex_elimination import narrow_elimination
from ktsat.solver.engine import Job, NotYet, Refuted, Toured
from ktsat.solver.two_factor import slot_graph as kernel
from ktsat.solver.two_factor.slot_layout import slot_graph_of
from ktsat.verifier.tours import tour_fault


def moves_in_kernel(problem):
    graph = slot_graph_of(problem.instance)
    for node in problem.graph.nodes().tolist():
        slot = kernel.slot_of(graph, node)
        assert kernel.node_in(graph, slot) == node
        others = {graph.neighbour(slot, way) for way in range(graph.degree(slot))}
        yield node, {kernel.node_in(graph, other) for other in others - {kernel.NONE}}


@pytest.mark.parametrize("wrap", [None, "mobius", "klein"])
def test_kernels_see_the_moves_of_the_board(wrap):
    chance = np.random.default_rng(1)
    for piece in [[(1, 2)], [(1, 4)], [(0, 1), (2, 2)]] * 12:
        cells = chance.random(chance.integers(1, 7, size=2 if wrap else 3)) < 0.9
        cells.flat[0] = True
        problem = ktsat.Problem(ktsat.Board.from_array(cells), piece=piece, wrap=wrap)
        for node, others in moves_in_kernel(problem):
            assert others == set(problem.graph.neighbours(node))


@pytest.mark.parametrize("size", ["7x8x9", "2x3x60", "40x3x3"])
def test_a_box_is_stitched(size):
    result = ktsat.solve(size, closed=True)
    assert result.stats["engine"] == "stitching"
    assert len(set(result.tour)) == np.prod([int(side) for side in size.split("x")])
    steps = np.abs(np.array(result.tour) - np.roll(result.tour, 1, axis=0))
    assert (np.sort(steps) == [0, 1, 2]).all()


@pytest.mark.parametrize(("wrap", "rows"), [("mobius", 34), ("klein", 34), ("klein", 35)])
def test_an_odd_seam_makes_up_for_missing_squares_of_one_colour(wrap, rows):
    cells = np.ones((rows, 34), dtype=bool)
    cells[10:26:4, 10:26:4] = False
    assert ktsat.solve(ktsat.Board.from_array(cells), wrap=wrap, closed=True).status == "found"


def test_clues_of_the_wrong_colours_are_met_across_the_seam():
    result = ktsat.solve("20x20", wrap="mobius", start=(9, 9), clues={150: (11, 11), 300: (8, 10)})
    assert result.stats["engine"] == "steering"
    assert (result.tour[149], result.tour[299]) == ((11, 11), (8, 10))


def test_a_dense_graph_is_not_modelled():
    assert ktsat.solve(nx.complete_graph(100), closed=True).stats["engine"] == "stitching"
    result = ktsat.solve(nx.complete_graph(100), clues={30: 7, 60: 0})
    assert result.stats["engine"] == "steering"


def has_tour(network, closed, start=None, use=()):
    for order in itertools.permutations(network):
        moves = set(map(frozenset, zip(order, order[1:] + order[: int(closed)], strict=False)))
        is_tour = all(network.has_edge(*move) for move in moves) and moves >= set(map(frozenset, use))
        if is_tour and start in (None, order[0]):
            return True
    return False


@pytest.mark.parametrize("formula", range(3))
def test_each_formula_of_the_cuts_agrees_with_brute_force(formula):
    verdicts = set()
    for seed in range(40):
        chance = random.Random(seed)
        network = nx.gnm_random_graph(6, chance.randint(7, 9), seed=seed)
        if min(degree for _, degree in network.degree) < 2:
            continue
        question = {
            "closed": chance.random() < 0.6,
            "start": chance.choice([None, 0]),
            "use": chance.sample(list(network.edges), chance.randint(0, 1)),
        }
        instance = ktsat.Problem(network, **question).instance
        search = by_cuts._Search(Job(instance, Budget(), None, prove=True))
        outcome = search.go_on(list(search.formulas())[formula], 10_000)
        assert isinstance(outcome, Toured if has_tour(network, **question) else Refuted)
        assert isinstance(outcome, Refuted) or tour_fault(instance, outcome.order) is None
        verdicts.add(type(outcome))
    assert verdicts == {Toured, Refuted}


@pytest.mark.parametrize(
    "network",
    [nx.petersen_graph(), nx.disjoint_union(nx.cycle_graph(4), nx.cycle_graph(5))],
    ids=["Petersen", "in pieces"],
)
def test_a_no_of_the_cuts_comes_with_a_proof(network):
    turns = by_cuts.by_cuts(
        Job(ktsat.Problem(network, closed=True).instance, Budget(time_limit=60), None, True)
    )
    assert isinstance(next(each for each in turns if not isinstance(each, NotYet)), Refuted)


def test_only_a_narrow_graph_is_eliminated():
    ladder, complete = (np.array(each.edges) for each in (nx.ladder_graph(50), nx.complete_graph(9)))
    assert len(narrow_elimination(ladder, 3, Budget())) == 99
    assert narrow_elimination(complete, 3, Budget()) is None


def mobius_has_closed_tour(rows, cols):
    """Watkins's theorem, for long boards."""
    return not (rows == 1 or (rows, cols % 2) in ((2, 0), (4, 1)))


@pytest.mark.slow
@pytest.mark.parametrize("wrap", ["mobius", "klein"])
def test_long_twisted_boards(wrap):
    for short, long in itertools.product(range(1, 5), (10_000, 10_001)):
        for rows, cols in ((short, long), (long, short)):
            exists = wrap == "klein" or mobius_has_closed_tour(rows, cols)
            result = ktsat.solve(f"{rows}x{cols}", wrap=wrap, closed=True)
            assert result.status == ("found" if exists else "impossible"), (rows, cols)


@pytest.mark.slow
@pytest.mark.parametrize("closed", [False, True])
def test_large_boxes(closed):
    assert len(ktsat.solve("100x100x100", closed=closed).tour) == 10**6
    assert ktsat.solve("2x2x5000", closed=closed).proof is not None


@pytest.mark.slow
def test_a_graph_with_three_circuits():
    """A generalized Petersen graph of 6k + 3 spokes has very many covers, and few circuits."""
    spokes = 153
    network = nx.Graph()
    for at in range(spokes):
        inner = spokes + at
        network.add_edges_from([(at, (at + 1) % spokes), (at, inner), (inner, spokes + (at + 2) % spokes)])
    assert len(ktsat.solve(network, closed=True).tour) == 2 * spokes


@pytest.mark.slow
@pytest.mark.parametrize("name", ["alb1000.hcp", "alb4000.hcp", "graph48.edge"])
def test_published_graphs(name):
    path = ROOT.parent / "shared" / "graphs" / name
    if not path.exists():
        pytest.skip(f"{name} is someone else's, and is not on this machine")
    assert ktsat.solve(path, closed=True).status == "found"
