"""Tours of graphs: lists in Python and in text, TSPLIB tours, and documents."""

import json
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from brute import ROOT

import ktsat

GRAPHS = ROOT.parent / "shared" / "graphs"
CITIES = ["New York", "L'Aquila", "Paris, TX", "hub", "=1+1", "Aix-en-Provence", 'a "b"', "#1", "東京"]
NAMES = {
    "numbers": [3, 0, 7, 1, 5, 2, 6, 4],
    "in order": list(range(1, 9)),
    "letters": list("hbdfaceg"),
    "pairs": [(0, 0), (1, 2), (0, 1), (2, 0), (1, 1), (2, 2)],
    "cities": CITIES,
    "mixed": [0, "", ("a", 1), frozenset({1, 2}), -4, 2.5, ((0, 1), 2)],
}


def ring(names, seed=0):
    """A cycle through the names, whose nodes are listed in another order."""
    graph = nx.Graph()
    graph.add_nodes_from(random.Random(seed).sample(names, len(names)))
    nx.add_cycle(graph, names)
    return graph


@pytest.mark.parametrize("names", NAMES.values(), ids=NAMES)
def test_a_list_of_the_users_own_nodes(names):
    graph = ring(names)
    edges = list(nx.utils.pairwise(names, cyclic=True))
    for answer in (names, tuple(names), iter(names), [*names, names[0]], edges):
        assert list(ktsat.check(answer, graph, closed=True).tour) == names
    assert ktsat.check([names, names[::-1]], graph).reason == "Valid: all 2 tours hold."
    assert list(ktsat.draw(names, graph).tour) == names


def test_arrays():
    for names in (NAMES["numbers"], NAMES["pairs"], NAMES["letters"]):
        assert list(ktsat.check(np.array(names), ring(names)).tour) == names
        assert list(ktsat.check(list(np.array(names)), ring(names)).tour) == names


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        ("a b d c e", "from step 2 (b) to step 3 (d) is not an edge"),
        ("a b c d", "the node e is never visited"),
        ("a b c b a", "step 4 (b) repeats step 2 (b)"),
        ("a b c x e", "entry 4 of the tour, 'x', is no node"),
        ("a b c d e x", "entry 6 of the tour, 'x', is no node"),
        ("a c x", "from step 1 (a) to step 2 (c)"),
        ("a b c d e a", "not closed"),
    ],
)
def test_faults_are_told_in_the_users_names(answer, fault):
    for spelt in (answer, answer.split(), answer.replace(" ", "\n")):
        verdict = ktsat.check(spelt, nx.path_graph("abcde"))
        assert verdict.status == "faulty"
        assert fault in verdict.reason


@pytest.mark.slow
def test_random_orders_are_judged_as_networkx_judges_them():
    chance = random.Random(1)
    for seed in range(60):
        graph = nx.gnp_random_graph(5, 0.8, seed=seed)
        order = chance.sample(list(graph), 5)
        text = " -> ".join(map(str, order))
        assert (ktsat.check(text, graph).status == "valid") == nx.is_path(graph, order)
        assert (ktsat.check(order, graph, closed=True).status == "valid") == nx.is_path(
            graph, order + order[:1]
        )


def table(names, row, first=1):
    return "".join(row.format(step=step, name=name) + "\n" for step, name in enumerate(names, first))


def cell(name):
    return '"' + str(name).replace('"', '""') + '"'


LAYOUTS = {
    "lines": lambda names: table(names, "{name}"),
    "arrows": lambda names: " -> ".join(map(str, names)),
    "round trip": lambda names: " → ".join(map(str, names + names[:1])),
    "tabs": lambda names: "\t".join(map(str, names)) + "\n",
    "semicolons": lambda names: "; ".join(map(str, names)),
    "json": json.dumps,
    "indented json": lambda names: json.dumps(names, indent=1),
    "python": repr,
    "assignment": lambda names: f"tour = {names!r}\n",
    "long python": lambda names: "[\n" + table(names, "    {name!r},") + "]\n",
    "title": lambda names: "My best tour so far\n\n" + table(names, "{name}") + "\nFound in 3 seconds\n",
    "labels": lambda names: (
        f"Date: 2024-01-05\nLength: 7\nTour: {' -> '.join(map(str, names))}\nTime: 3 seconds\n"
    ),
    "numbered": lambda names: table(names, "{step}. {name}"),
    "sheet": lambda names: "step,node\r\n" + table(map(cell, names), "{step},{name}"),
    "sheet from 0": lambda names: table(names, "{step}\t{name}", first=0),
    "sorted sheet": lambda names: (
        "node;step\n" + "".join(sorted(table(map(cell, names), "{name};{step}").splitlines(keepends=True)))
    ),
    "wide sheet": lambda names: (
        "sep=;\nReport 2024;;;\n;;;\nStep;;Node;Remarks\n" + table(map(cell, names), "{step};;{name};seen 1")
    ),
    "edges": lambda names: "".join(f"{a} -> {b}\n" for a, b in nx.utils.pairwise(names)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts_of_a_text(layout):
    for kind in ("numbers", "in order", "letters", "pairs", "cities"):
        names = NAMES[kind]
        verdict = ktsat.check(LAYOUTS[layout](names), ring(names))
        assert verdict.status == "valid", (kind, verdict.reason)
        assert list(verdict.tour) == names


@pytest.mark.parametrize("between", [" ", ",", ", ", "-", " - ", ",\n", "  \r\n"])
@pytest.mark.parametrize("kind", ["numbers", "letters", "pairs"])
def test_separators(kind, between):
    names = NAMES[kind]
    assert list(ktsat.check(between.join(map(str, names)), ring(names)).tour) == names


def test_a_slip_in_a_table_is_not_skipped():
    graph = nx.cycle_graph([1, 2, 3])
    assert "entry 1 of the tour, 'one'" in ktsat.check("step,node\n1,one\n2,2\n3,3\n", graph).reason
    assert "entry 2 of the tour, ''" in ktsat.check("step,node\n1,1\n2,\n3,3\n", graph).reason


def test_the_command_line(cli):
    Path("g.col").write_text("p edge 4 4\ne 1 3\ne 3 2\ne 2 4\ne 4 1\n")
    Path("g.tour").write_text(tour_file([1, 3, 2, 4]).replace("\n", "\r"))
    Path("screen.txt").write_text(cli("solve g.col --closed -v -o t.csv").out)
    for name in ("g.tour", "screen.txt", "t.csv"):
        assert "a closed tour of 4 nodes" in cli(f"check {name} --mask g.col").out
        assert cli(f"draw {name} --mask g.col -o t.svg").code == 0
        assert "--mask" in cli(f"check {name}").err
    assert cli("draw g.col").code == 0
    assert "this is a graph" in cli("check g.col --mask g.col").err


def test_several_tours_in_a_text():
    graph = nx.cycle_graph("abcdef")
    assert ktsat.check("a b c d e f\nb c d e f a\n", graph).reason == "Valid: all 2 tours hold."
    assert ktsat.check("a b c\nd e f\n\nb c d\ne a f\n", graph).reason.startswith("Tour 2: Fault")


def test_what_is_no_list_of_nodes():
    graph = nx.cycle_graph("abcdef")
    with pytest.raises(ktsat.InputError, match="names no node"):
        ktsat.check("1 2 3\n4 5 6\n", graph)
    with pytest.raises(ktsat.InputError, match="line 2 holds"):
        ktsat.check("a b c\nand here it went on\nd e f\n", graph)
    with pytest.raises(ktsat.InputError, match="list of its nodes"):
        ktsat.check(5, graph)
    assert ktsat.check([], graph).status == ktsat.check([{}, [[]], None], graph).status == "faulty"


def tour_file(numbers):
    return "NAME : t\nTYPE : TOUR\nTOUR_SECTION\n" + " ".join(map(str, numbers)) + "\n-1\n-1\nEOF\n"


def test_a_tsplib_tour_names_the_graphs_own_numbers():
    names = [4, 1, 6, 3, 2, 5]
    graph = ring(names)
    assert list(ktsat.check(tour_file(names), graph, closed=True).tour) == names
    assert list(ktsat.check(tour_file(names), graph, start=6).tour) == [6, 3, 2, 5, 4, 1]
    assert list(ktsat.check("6\n3 0 5 2 1 4\n", graph).tour) == names
    assert "the node 5 is never visited" in ktsat.check(tour_file(names[:-1]), graph).reason
    assert "entry 2 of the tour, 7, is no node" in ktsat.check(tour_file([4, 7]), graph).reason
    assert ktsat.check(tour_file([]), graph).status == "faulty"


@pytest.mark.skipif(not GRAPHS.exists(), reason="the TSPLIB files are not here")
def test_tsplibs_own_tour(cli):
    tour = GRAPHS / "alb1000.opt.tour"
    assert "closed tour of 1,000 nodes, from 517" in cli("check", tour, "--mask", GRAPHS / "alb1000.hcp").out
    assert cli("check", tour, "--mask", GRAPHS / "alb4000.hcp").code == 1


@pytest.mark.parametrize("suffix", ["txt", "csv", "json"])
@pytest.mark.parametrize("names", NAMES.values(), ids=NAMES)
def test_what_is_saved_reads_back(names, suffix, tmp_path):
    found = ktsat.solve(ring(names), closed=True, start=names[2], use=[names[:2]])
    ktsat.save(found, tmp_path / f"tour.{suffix}")
    for verb in (ktsat.check, ktsat.draw):
        assert list(verb(tmp_path / f"tour.{suffix}", ring(names, seed=1)).tour) == list(found.tour)


@pytest.mark.parametrize("suffix", ["txt", "csv", "json"])
def test_names_that_look_alike_read_back(suffix, tmp_path):
    graph = ring([1, "1", (1, 2), "1,2", "x" * 70 + "a", "x" * 70 + "b"])
    found = ktsat.solve(graph, closed=True)
    ktsat.save(found, tmp_path / f"tour.{suffix}")
    assert list(ktsat.check(tmp_path / f"tour.{suffix}", graph).tour) == list(found.tour)


def document(result, tmp_path):
    ktsat.save(result, tmp_path / "answer.json")
    return json.loads((tmp_path / "answer.json").read_text())


def petersen(seed):
    named = nx.relabel_nodes(nx.petersen_graph(), lambda node: frozenset({node, "x"}))
    graph = nx.Graph()
    graph.add_nodes_from(random.Random(seed).sample(list(named), len(named)))
    graph.add_edges_from(named.edges)
    return graph


def test_a_proof_holds_for_its_own_graph_in_any_order(tmp_path):
    proof = document(ktsat.solve(petersen(0), closed=True), tmp_path)
    assert ktsat.check(proof).status == ktsat.check(proof, petersen(1), closed=True).status == "valid"
    assert ktsat.check(proof, petersen(1)).status == "faulty"
    assert ktsat.check(proof, nx.complete_graph(petersen(1)), closed=True).status == "faulty"
    assert ktsat.check(proof, "4x4", closed=True).status == "faulty"
    del proof["figures"]
    assert ktsat.draw(proof).figures


def test_a_certificate_holds_for_its_own_graph_in_any_order(tmp_path):
    names = NAMES["mixed"]
    question = {"start": names[0], "clues": {2: names[1], 3: names[2]}}
    only = document(ktsat.solve(ring(names), unique=True, **question), tmp_path)
    assert (
        "certificate shows that it is the only one"
        in ktsat.check(only, ring(names, seed=5), **question).reason
    )
    assert ktsat.check(only, ring(names, seed=5)).status == "faulty"


def test_a_document_about_another_graph_does_not_pass(tmp_path):
    tour = document(ktsat.solve(nx.cycle_graph("abcde"), closed=True), tmp_path)
    others = {
        "lacks the edge between a and c": nx.compose(nx.cycle_graph("abcde"), nx.path_graph("ac")),
        "is not an edge": nx.cycle_graph("acbde"),
        "never visited": nx.complete_graph("abcdef"),
        "no node of the graph that was asked about": nx.cycle_graph(5),
        "no square of the board": "3x4",
    }
    for fault, other in others.items():
        assert fault in ktsat.check(tour, other).reason


def test_a_board_and_its_move_graph_have_the_same_tours():
    graph = ktsat.move_graph("3x4")
    assert (
        ktsat.check(ktsat.solve("3x4"), graph).status
        == ktsat.check(ktsat.solve(graph), "3x4").status
        == "valid"
    )


def test_a_repair_of_a_graph(tmp_path):
    graph = nx.star_graph("habcd")
    repair = document(ktsat.repair(graph), tmp_path)
    for board in (None, graph, graph.subgraph(repair["tour"])):
        assert ktsat.check(repair, board).reason.startswith("Valid as a repair of 2 nodes")
        assert list(ktsat.draw(repair, board).tour) == repair["tour"]
    assert ktsat.check(repair | {"remove": repair["tour"][:1]}).status == "faulty"


def test_a_lesson_opens_and_is_saved_again(tmp_path):
    lesson = document(ktsat.teach("warnsdorff", petersen(0)), tmp_path)
    assert document(ktsat.draw(lesson, petersen(1)), tmp_path)["steps"] == lesson["steps"]


@pytest.mark.parametrize("key", ["nodes", "edges", "start", "clues", "use", "tour", "figures", "steps"])
def test_a_malformed_document_is_refused_or_faulty(key, tmp_path):
    sound = document(ktsat.solve(nx.cycle_graph("abc")), tmp_path)
    for junk in (7.5, "x", [[]], [["a"], None], {"a": 1}):
        broken = sound | {key: junk}
        if key not in ("tour", "figures", "steps"):
            broken = sound | {"problem": sound["problem"] | {key: junk}}
        with pytest.raises(ktsat.InputError):
            ktsat.draw(broken)
