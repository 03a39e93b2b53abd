"""Every "no" on a graph, a box or a twisted board has a proof that the checker accepts, and fitting words."""

import re

import named_graphs
import networkx as nx
import pytest
from brute_any_board import assert_checked_alone, random_box, random_graph, random_twisted

import ktsat

BOARD_WORDS = re.compile(r"\b(squares?|moves?|knight|board|light|dark|colour)\b", re.IGNORECASE)


def assert_speaks_of_a_graph(result):
    words = [result.reason]
    for figure in result.figures:
        words += [figure.caption, *(mark.meaning for mark in figure.marks)]
        assert all(name in result.problem.board for mark in figure.marks for name in mark.squares)
    assert not BOARD_WORDS.search(" ".join(words))


def refuted(graph, **question):
    result = ktsat.solve(graph, **question)
    assert result.status == "impossible"
    assert_checked_alone(result)
    assert_speaks_of_a_graph(result)
    return result


def arguments_against_brute_force(random_question, seeds):
    arguments = set()
    for seed in seeds:
        question = random_question(seed)
        result = ktsat.solve(question.problem())
        assert result.status == ("found" if question.solvable() else "impossible"), seed
        assert_checked_alone(result)
        if result.status == "found":
            assert question.accepts(result.tour), seed
            arguments.add("a tour")
            continue
        arguments.add(result.proof.argument)
        if random_question is random_graph:
            assert_speaks_of_a_graph(result)
    return arguments


@pytest.mark.parametrize("random_question", [random_graph, random_box, random_twisted])
def test_a_few_random_questions(random_question):
    assert arguments_against_brute_force(random_question, range(30)) > {"a tour", "too-few-moves"}


@pytest.mark.slow
@pytest.mark.parametrize("random_question", [random_graph, random_box, random_twisted])
def test_many_random_questions(random_question):
    arguments = arguments_against_brute_force(random_question, range(30, 300))
    assert arguments >= {"a tour", "too-few-moves", "forced-loop", "too-many-pieces"}


def test_the_petersen_graph_is_told_case_by_case():
    result = refuted(nx.petersen_graph(), closed=True)
    assert result.proof.argument == "cases"
    assert result.reason.endswith("An open tour exists.")
    assert all("close a loop of 5 nodes" in figure.caption for figure in result.figures)


@pytest.mark.slow
def test_a_graph_of_loosely_joined_parts_is_proved_part_by_part():
    horton = named_graphs.horton()
    assert nx.is_bipartite(horton) and nx.is_regular(horton) and len(horton) == 96
    assert len(refuted(horton, closed=True, time_limit=300).proof) < 2000


@pytest.mark.slow
@pytest.mark.parametrize(
    "graph",
    [
        nx.tutte_graph(),
        named_graphs.coxeter(),
        named_graphs.generalized_petersen(11),
        named_graphs.flower_snark(5),
    ],
    ids=["Tutte", "Coxeter", "GP(11, 2)", "flower snark"],
)
def test_cubic_graphs_without_a_circuit(graph):
    assert {degree for _, degree in graph.degree} == {3}
    assert refuted(graph, closed=True).proof.argument == "cases"


BOW_TIE = nx.compose(nx.complete_graph(["hub", 0, "", 2.5]), nx.complete_graph(["hub", (1, 2), "a", -1]))
TWO_RINGS = nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(4))
K34 = nx.complete_bipartite_graph(3, 4)


@pytest.mark.parametrize(
    ("graph", "question", "words"),
    [
        (named_graphs.herschel(), {"closed": True}, "side a has 6 nodes and side b has 5"),
        (K34, {"closed": True}, "side a has 4 nodes and side b has 3. An open tour exists."),
        (K34, {"start": 0}, "But node 0 is on side b. A tour exists from another start"),
        (K34, {"end": 0}, "But node 0 is on side b. A tour exists that ends elsewhere."),
        (nx.complete_bipartite_graph(3, 5), {}, "can therefore differ by one at most"),
        (nx.cycle_graph(6), {"start": 0, "end": 2}, "nodes 0 and 2 are both on side b"),
        (nx.balanced_tree(2, 3), {}, "has only one edge, so the tour must begin or end there"),
        (TWO_RINGS, {}, "The graph falls into 2 pieces, with no edge from one to another"),
        (nx.empty_graph(["a", "b"]), {}, "No edge joins node a to any other node"),
        (nx.empty_graph(1), {"closed": True}, "No edge joins node 0 to any other node"),
        (nx.path_graph(2), {"closed": True}, "The node 0 has only one edge"),
        (BOW_TIE, {"closed": True}, "Take away the node hub, marked x"),
        (nx.complete_graph(5), {"use": [(0, 1), (0, 2), (0, 3)]}, "A tour exists if no edge has to be used."),
        (
            nx.cycle_graph(5),
            {"closed": True, "avoid": [(0, 1)]},
            "avoid 0-1, which therefore counts as no edge",
        ),
    ],
)
def test_the_words_on_a_graph(graph, question, words):
    assert words in refuted(graph, **question).reason


def test_the_two_sides_are_marked():
    (figure,) = refuted(K34, closed=True).figures
    assert {mark.symbol: set(mark.squares) for mark in figure.marks} == {"a": {3, 4, 5, 6}, "b": {0, 1, 2}}


@pytest.mark.parametrize("name", ["hub", "", (0, 0), frozenset([1])])
def test_a_split_is_about_the_node_whatever_its_name(name):
    petersen = nx.relabel_nodes(nx.petersen_graph(), {0: name})
    assert refuted(petersen, start=name, end=1).proof.argument == "cases"


@pytest.mark.parametrize(
    ("order", "question", "fault"),
    [
        ([0, 2, 1, 3], {}, "is not an edge"),
        ([0, 1, 2], {}, "the node 3 is never visited"),
        ([0, 1, 2, 3], {"closed": True}, "is not an edge"),
    ],
)
def test_the_fault_of_a_tour_on_a_graph(order, question, fault):
    verdict = ktsat.check(order, nx.path_graph(4), **question)
    assert verdict.status == "faulty"
    assert fault in verdict.reason


@pytest.mark.slow
def test_one_node_of_very_many_edges_is_no_obstacle():
    two_wheels = nx.disjoint_union(nx.cycle_graph(20_000), nx.cycle_graph(20_000))
    two_wheels.add_edges_from([("axle", node) for node in two_wheels])
    assert "Take away the node axle" in refuted(two_wheels, closed=True).reason


@pytest.mark.slow
def test_the_cases_of_a_local_obstacle_are_told_in_a_large_graph():
    graph = named_graphs.with_a_petersen_part(nx.random_regular_graph(3, 400, seed=1))
    assert "Each ends in a contradiction" in refuted(graph, closed=True).reason
