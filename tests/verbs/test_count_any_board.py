"""Counting, listing and mapping starts on graphs, boxes and wrapped boards, under any group."""

import itertools
import json
import math
from collections import Counter
from dataclasses import replace

import networkx as nx
import pytest
from brute_orbits import WRAPS, in_box, on_graph, on_surface, random_question

import ktsat

FAMILIES = ("graph", "box", *WRAPS)
CLASSES = {"closed": True, "up_to_symmetry": True}
SHIFTED = CLASSES | {"shifts": True}


def hold_to_the_brute_force(question):
    problem, paths = question.problem(), question.paths()
    conventions = [({}, question.motions[:1]), ({"up_to_symmetry": True}, question.group(False))]
    if question.shifts:
        conventions.append(({"up_to_symmetry": True, "shifts": True}, question.group(True)))
    for options, group in conventions:
        for directed in (True, False):
            classes = question.classes(paths, group, directed)
            leaders = set(classes.values())
            closing = None if question.closed else sum(map(question.closes, leaders))
            counted = ktsat.count(problem, directed=directed, **options)
            assert (counted.value, counted.closing) == (len(leaders), closing), (options, directed)
        if options and leaders:
            assert counted.symmetries == len(group)
        if len(paths) < 1000:
            listed = [classes[question.form(tuple(tour))] for tour in ktsat.tours(problem, **options)]
            assert Counter(listed) == Counter(leaders), options
    drawn = [question.form(tuple(tour)) in classes for tour in ktsat.tours(problem, sample=2, **options)]
    assert drawn == ([True, True] if paths else [])


def hold_the_starts(question):
    if question.closed or {1, len(question.beside)} <= set(question.steps):
        return
    loose = -1 if 1 in question.steps else 0
    assert set(ktsat.starts(question.problem()).starts) == {path[loose] for path in question.paths()}


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", [1, *(pytest.param(n, marks=pytest.mark.slow) for n in range(2, 10))])
def test_random_questions_agree_with_brute_force(family, seed):
    question = random_question(family, seed)
    hold_to_the_brute_force(question)
    hold_the_starts(question)


def test_the_dodecahedron():
    network = nx.dodecahedral_graph()
    assert ktsat.count(network, closed=True).headline.startswith("30 closed tours of ")
    assert len(list(ktsat.tours(network, closed=True))) == 30
    counted = ktsat.count(network, **CLASSES)
    assert (counted.value, counted.symmetries) == (1, 120)
    assert "order 120" in counted.reason
    assert len(list(ktsat.tours(network, **CLASSES))) == 1


@pytest.mark.parametrize("size", [3, 6, 9, 14, pytest.param(20, marks=pytest.mark.slow)])
def test_complete_graphs(size):
    assert ktsat.count(nx.complete_graph(size), closed=True).value == math.factorial(size - 1) // 2


def test_dense_graphs_with_ends_and_moves():
    network = nx.complete_graph(13)
    assert ktsat.count(network).value == math.factorial(13) // 2
    assert ktsat.count(network, start=0, end=1).value == math.factorial(11)
    assert ktsat.count(network, closed=True, use=[(0, 1)]).value == math.factorial(11)
    assert ktsat.count(nx.complete_bipartite_graph(8, 8), closed=True).value == 40_320 * 5040 // 2


def test_the_hypercube():
    """Its 1,344 circuits, the cyclic Gray codes of four bits, are of nine kinds."""
    assert ktsat.count(nx.hypercube_graph(4), closed=True).value == 1344
    assert ktsat.count(nx.hypercube_graph(4), **CLASSES).value == 9


@pytest.mark.parametrize("seed", range(6))
def test_sets_of_nodes_agree_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr("ktsat.verbs.count.methods._SUBSETS_FROM", 0)
    monkeypatch.setattr("ktsat.verbs.count.methods._SUBSETS_SHARE", 0)
    question = random_question("graph", seed)
    classes = question.classes(question.paths(), question.group(shifts=False))
    assert ktsat.count(question.problem(), up_to_symmetry=True).value == len(set(classes.values()))


def test_nodes_of_high_degree():
    """The centre of a wheel replaces one edge of the rim. Two centres replace two, or lie either side of a node."""
    assert ktsat.count(nx.wheel_graph(201), closed=True).value == 200
    double = nx.wheel_graph(61)
    double.add_edges_from(("top", node) for node in range(1, 61))
    assert ktsat.count(double, closed=True).value == 2 * 60 * (60 - 2)


@pytest.mark.parametrize(
    "size", [9, 16, pytest.param(67, marks=pytest.mark.slow), pytest.param(105, marks=pytest.mark.slow)]
)
def test_a_ring_is_one_tour_under_any_number_of_turns(size):
    assert ktsat.count(nx.cycle_graph(size), **CLASSES).value == 1
    assert ktsat.count(nx.cycle_graph(size), directed=True, **CLASSES).value == 1


@pytest.mark.slow
def test_a_graph_without_places_is_swept_along_its_length():
    network = nx.Graph()
    board = ktsat.move_graph("5x8")
    network.add_nodes_from(sorted(board, key=lambda square: (7 * square[0] + 11 * square[1]) % 13))
    network.add_edges_from(board.edges)
    assert ktsat.count(network, closed=True, memory="50M").value == 44_202


def test_too_many_automorphisms_are_refused():
    with pytest.raises(ktsat.InputError, match="more than 100,000 automorphisms"):
        ktsat.count(nx.complete_graph(12), **CLASSES)
    # Only those count that keep the question.
    clues = {step: step for step in range(1, 7)}
    assert ktsat.count(nx.complete_graph(10), clues=clues, up_to_symmetry=True).value == 1


@pytest.mark.parametrize("narrow", [18, 0])
@pytest.mark.parametrize("wrap", WRAPS)
def test_turns_of_odd_order_by_sweep_and_by_search(wrap, narrow, monkeypatch):
    monkeypatch.setattr("ktsat.verbs.count.methods._NARROW", narrow)
    question = replace(on_surface(2, 6, wrap, "wazir"), closed=True)
    classes = question.classes(question.paths(), question.shifts)
    assert ktsat.count(question.problem(), up_to_symmetry=True, shifts=True).value == len(
        set(classes.values())
    )


@pytest.mark.slow
@pytest.mark.parametrize("symmetry", [None, "mirror", "half-turn"])
@pytest.mark.parametrize(
    ("piece", "more_holes"), [("king", [(0, 0, 2), (0, 2, 2)]), ("knight", [(0, 1, 1), (2, 1, 1)])]
)
def test_a_box_whose_tours_can_have_three_mirrors(piece, more_holes, symmetry):
    """Without a long diagonal, a turn by a third about it fixes no square. The knight's folded paths fall apart."""
    kinds = [(0, 0, 0), (1, 1, 1), (2, 2, 2), (0, 0, 1), (2, 2, 1), *more_holes]
    holes = {hole for kind in kinds for hole in itertools.permutations(kind)}
    hold_to_the_brute_force(replace(in_box((3, 3, 3), piece, holes), closed=True, symmetry=symmetry))


@pytest.mark.slow
@pytest.mark.parametrize("wrap", ["torus", "klein"])
def test_magic_tours_are_shifted_only_where_lines_stay_lines(wrap):
    question = replace(on_surface(2, 4, wrap, "king"), magic=True, closed=True)
    assert question.paths()
    hold_to_the_brute_force(question)


@pytest.mark.slow
def test_large_groups_are_sampled_uniformly():
    from scipy.stats import chisquare

    question = replace(on_graph(nx.circulant_graph(9, [1, 2])), closed=True)
    classes = question.classes(question.paths(), question.motions)
    kinds = len(set(classes.values()))
    tours = ktsat.tours(question.problem(), sample=50 * kinds, up_to_symmetry=True)
    drawn = Counter(classes[question.form(tuple(tour))] for tour in tours)
    assert len(drawn) == kinds
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_shifts_on_the_command_line(cli):
    asked = "3x4 --closed --piece wazir --wrap torus --up-to-symmetry"
    document = json.loads(cli(f"count {asked} --shifts --json").out)
    assert document["symmetries"] == 48
    assert "shifts" in document["convention"]
    assert len(cli(f"list {asked} --shifts --json").out.splitlines()) == int(document["count"])
    assert json.loads(cli(f"count {asked} --json").out)["symmetries"] == 4


@pytest.mark.parametrize("verb", ["count", "list"])
@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("5x5 --up-to-symmetry", "no wrap"),
        ("2x3x4 --up-to-symmetry", "no wrap"),
        ("3x4 --wrap torus", "add --up-to-symmetry"),
        ("200x200 --wrap torus --up-to-symmetry", "motions and shifts"),
    ],
)
def test_shifts_that_cannot_be_had(verb, asked, message, cli):
    done = cli(f"{verb} {asked} --shifts")
    assert done.code == 2
    assert message in done.err


def test_one_checkpoint_serves_every_group(tmp_path):
    asked = {"wrap": "klein", "piece": "wazir"}
    for convention in (SHIFTED, CLASSES, SHIFTED):
        resumed = ktsat.count("4x6", checkpoint=tmp_path / "c", **asked, **convention)
        assert resumed.value == ktsat.count("4x6", **asked, **convention).value


@pytest.mark.parametrize(
    ("network", "options", "count"),
    [
        (nx.circular_ladder_graph(9), CLASSES, 1),
        pytest.param(
            nx.complete_graph(19), {"closed": True}, math.factorial(18) // 2, marks=pytest.mark.slow
        ),
        (nx.complete_graph(13), {"closed": True}, math.factorial(12) // 2),
    ],
)
def test_a_graph_goes_on_from_any_checkpoint(network, options, count, tmp_path):
    network = nx.relabel_nodes(network, {0: frozenset([1]), 1: "", 2: (3, "a")})

    def interrupt(news):
        nonlocal reports
        reports += news.stage.startswith(("sweeping", "counting by"))
        if reports > 6:
            raise KeyboardInterrupt

    for stops in range(100):  # noqa: B007
        reports = 0
        try:
            assert (
                ktsat.count(network, checkpoint=tmp_path / "c", progress=interrupt, **options).value == count
            )
            break
        except KeyboardInterrupt:
            pass
    assert 0 < stops < 99


def test_starts_in_a_graphs_own_names(tmp_path):
    network = nx.path_graph([0, "", frozenset([1]), (2, 3)])
    assert ktsat.starts(network, start=0).starts == ((2, 3),)
    result = ktsat.starts(network)
    assert result.headline.endswith("can begin on 2 of 4 nodes.")
    ktsat.save(result, tmp_path / "starts.json")
    assert json.loads((tmp_path / "starts.json").read_text())["starts"] == [0, [2, 3]]
