"""Both forms of the move graph, against the brute force's own idea of a move."""

import itertools

import networkx as nx
import numpy as np
import pytest
from brute import maps_of, random_case

from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.runtime.budget import Budget


def as_a_grid(case):
    return case.problem().graph


def as_a_list_of_moves(case):
    pairs = itertools.combinations(range(len(case.squares)), 2)
    return ExplicitGraph(
        case.squares, [(a, b) for a, b in pairs if case.joined(case.squares[a], case.squares[b])]
    )


def assert_has_the_moves(graph, squares, case):
    nodes = graph.nodes()
    beside = {a: {b for b in squares if case.joined(a, b)} for a in squares}
    assert (list(graph.names(nodes)), graph.size) == (squares, len(squares))
    assert {
        graph.name(node): {graph.name(each) for each in graph.neighbours(node)} for node in nodes
    } == beside
    assert [{squares[index] for index in row} for row in graph.adjacency()] == list(beside.values())
    assert graph.neighbour_counts(graph.present)[nodes].tolist() == [len(each) for each in beside.values()]
    assert graph.most_moves >= max(map(len, beside.values()))
    assert {a: set(others) for a, others in graph.to_networkx(Budget(), named=True).adjacency()} == beside
    walk = [square for pair in itertools.product(squares, squares) for square in pair]
    assert graph.are_moves(graph.nodes_named(walk)).tolist() == list(map(case.joined, walk, walk[1:]))


@pytest.mark.parametrize("form", [as_a_grid, as_a_list_of_moves])
def test_moves(form):
    for case in map(random_case, range(150)):
        graph = form(case)
        assert_has_the_moves(graph, case.squares, case)
        if graph.size > 1:
            assert_has_the_moves(
                graph.without(graph.nodes()[::3]), [s for i, s in enumerate(case.squares) if i % 3], case
            )


@pytest.mark.parametrize("form", [as_a_grid, as_a_list_of_moves])
def test_colours(form):
    verdicts = set()
    for case in map(random_case, range(150)):
        graph = form(case)
        colours = graph.colour(graph.nodes())
        assert graph.colour_counts() == (np.count_nonzero(colours == 0), np.count_nonzero(colours == 1))
        tails, heads = graph.moves_from(graph.nodes())
        verdicts.add(graph.changes_colour)
        if graph.changes_colour:
            assert (graph.colour(tails) != graph.colour(heads)).all(), case
        elif form is as_a_list_of_moves:
            assert not nx.is_bipartite(graph.to_networkx(Budget(), named=False)), case
    assert verdicts == {True, False}


def test_a_grids_symmetries():
    for case in map(random_case, range(150)):
        graph = as_a_grid(case)
        ours = {graph.names(each.image(graph.nodes())) for each in graph.symmetries()}
        assert ours == {tuple(image[square] for square in case.squares) for image in maps_of(case)}, case


def test_loops_and_doubled_edges_are_dropped():
    graph = ExplicitGraph("abc", [(0, 1), (1, 0), (2, 2), (1, 2)])
    assert graph.adjacency() == [[1], [0, 2], [1]]
