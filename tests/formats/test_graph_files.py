import io
import random
import sys
from pathlib import Path

import networkx as nx
import pytest
from brute import ROOT

import ktsat
from ktsat.formats.masks import mask_text

SHARED = ROOT.parent / "shared" / "graphs"
SQUARE = [(1, 2), (2, 3), (3, 4), (1, 4)]

DIMACS = "c a square, and a node alone\np edge 5 4\ne 1 2\ne 2 3\nc between\n\ne 3 4\ne 4 1\n"
HEADER = "NAME : square\nTYPE : HCP\nDIMENSION : 5\n"
EDGE_LIST = HEADER + "EDGE_DATA_FORMAT : EDGE_LIST\nEDGE_DATA_SECTION\n 1 2\n 2 3\n 3 4\n 4 1\n-1\nEOF\n"
ADJ_LIST = HEADER + "EDGE_DATA_FORMAT : ADJ_LIST\nEDGE_DATA_SECTION\n1 2 4 -1\n3 2\n 4 -1\n5 -1\n-1\nEOF\n"
TRIANGLE = """<node id="a"/><node id="b c"/><node id="é"/>
<edge source="a" target="b c"/><edge source="b c" target="é"/><edge source="é" target="a"/>"""


def graphml(body=TRIANGLE, keys="", default="undirected"):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
        f'{keys}<graph edgedefault="{default}">\n{body}\n</graph>\n</graphml>\n'
    )


def edges_of(problem):
    return set(map(frozenset, ktsat.move_graph(problem).edges))


@pytest.mark.parametrize(
    "text",
    [
        DIMACS,
        "A title\n" + DIMACS,
        DIMACS.replace("edge", "col").replace("\n", "\r\n"),
        "\ufeff" + DIMACS.replace(" ", "\t").rstrip(),
        DIMACS + "e 2 1\ne 3 2\ne 4 3\ne 1 4\n",
        DIMACS.replace("5 4", "5 6") + "e 2 1\ne 5 5\nn 1 7\n",
        DIMACS.replace("e 1 2", "e 1 2 0.5"),
        f"```text\n{DIMACS}```\n",
        EDGE_LIST,
        EDGE_LIST.replace("\n", "\r").replace(" :", ":"),
        EDGE_LIST.replace("-1\n", ""),
        EDGE_LIST.replace("EOF\n", ""),
        EDGE_LIST.replace("EDGE_DATA_FORMAT : EDGE_LIST\n", "COMMENT : one\nCOMMENT : two\n"),
        ADJ_LIST,
        ADJ_LIST.replace("EOF\n", ""),
        ADJ_LIST.replace("-1\n-1", "-1"),
    ],
)
def test_spellings_of_one_graph(text):
    problem = ktsat.parse(text)
    assert list(problem.board) == [1, 2, 3, 4, 5]
    assert edges_of(problem) == set(map(frozenset, SQUARE))
    assert "a graph, 5 nodes, 4 edges" in problem.reading
    assert problem.closed == ("HCP" in text)


@pytest.mark.parametrize("seed", range(10))
def test_random_graphs_in_every_format(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 12)
    graph = nx.relabel_nodes(nx.gnp_random_graph(size, rng.random(), seed=seed), lambda node: node + 1)
    header = f"TYPE: HCP\nDIMENSION: {size}\nEDGE_DATA_FORMAT: {{}}\nEDGE_DATA_SECTION\n"
    texts = [
        f"p edge {size} {len(graph.edges)}\n" + "".join(f"e {a} {b}\n" for a, b in graph.edges),
        header.format("EDGE_LIST") + "".join(f"{a} {b}\n" for a, b in graph.edges) + "-1\n",
        header.format("ADJ_LIST") + "".join(f"{line} -1\n" for line in nx.generate_adjlist(graph)) + "-1\n",
    ]
    for text in texts:
        problem = ktsat.parse(text)
        assert (list(problem.board), edges_of(problem)) == (list(graph), set(map(frozenset, graph.edges)))
    problem = ktsat.parse("".join(nx.generate_graphml(graph)))
    assert edges_of(problem) == {frozenset(map(str, edge)) for edge in graph.edges}
    assert list(problem.board) == list(map(str, graph))


@pytest.mark.parametrize("keyword", ["FIXED_EDGES_SECTION", "FIXED_EDGES :"])
def test_fixed_edges_are_moves_to_use(keyword):
    text = EDGE_LIST.replace("EOF", f"{keyword}\n 4 1 \n-1 \nEOF")
    assert ktsat.parse(text).use == ((1, 4),)
    problem = ktsat.parse(text, closed=False, use=["2:3"])
    assert (problem.closed, problem.use) == (False, ((1, 4), (2, 3)))


@pytest.mark.parametrize(
    ("keys", "data", "second"),
    [
        (("x", "y"), [("0", "0"), ("1.5", "2")], [1.5, 2]),
        (("pos",), [("0,0",), ("(1.5, 2.0)",)], [1.5, 2]),
        (("pos",), [("[0. 0.]",), ("1.5,2!",)], [1.5, 2]),
        (("row", "col"), [("0", "0"), ("1", "2")], [2, -1]),
        (("x", "y"), [("0", "0"), ("left", "2")], None),
    ],
)
def test_positions_in_graphml(keys, data, second):
    graph = nx.Graph([(0, 1)])
    nx.set_node_attributes(graph, {node: dict(zip(keys, data[node], strict=True)) for node in graph})
    positions = ktsat.parse("\n".join(nx.generate_graphml(graph))).board.positions
    assert (None if positions is None else positions[1].tolist()) == second


def test_positions_in_tsplib_and_dimacs():
    places = [[node, -node / 2] for node in range(1, 6)]
    tsplib = "".join(f"{x} {x} {y}\n" for x, y in reversed(places))
    dimacs = "".join(f"v {x} {y}\n" for x, y in places)
    for text in (EDGE_LIST.replace("EOF", f"DISPLAY_DATA_SECTION\n{tsplib}EOF"), f"{DIMACS}d 2 L2\n{dimacs}"):
        assert ktsat.parse(text).board.positions.tolist() == places


def test_graphml_takes_edges_before_nodes_and_defaults():
    keys = '<key id="u" for="edge" attr.name="use" attr.type="boolean"><default>true</default></key>'
    body = '<edge source="b" target="a"/><edge source="b" target="c"><data key="u">false</data></edge>'
    problem = ktsat.parse(graphml(body + '<node id="a"/><node id="b"/><node id="c"/>', keys))
    assert (list(problem.board), problem.use) == (["a", "b", "c"], (("a", "b"),))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DIMACS.replace("e 4 1\n", ""), "3 edges below: is the file cut short"),
        (DIMACS.replace("e 4 1\n", "e 4"), "line 8.*cut short"),
        ("c nothing yet\np edge 5 4\n", "cut short"),
        ("p edge 5 4\ne 1", "cut short"),
        (EDGE_LIST.replace("1\n-1", "1-1"), "line 9"),
        (DIMACS + "e 1 3\n", "does not fit the 5 edges"),
        (DIMACS.replace("e 1 2", "e 0 2"), "node 0.*counts from 1"),
        (DIMACS.replace("e 1 2", "e 1 6"), "node 6, but the nodes run from 1 to 5"),
        (DIMACS.replace("e 1 2", "e 1 b"), "line 3"),
        (DIMACS + "p edge 5 4\n", "line 9"),
        ("e 1 3\n" + DIMACS, "line 1.*before the p line"),
        (DIMACS.replace("p edge 5 4", ""), "p edge NODES EDGES"),
        (DIMACS.replace("5 4", "5"), "p edge NODES EDGES"),
        ("p sp 2 1\na 1 2 7\n", "another kind"),
        ("p edge 0 0\n", "no nodes"),
        (DIMACS.replace("5 4", "5000000000 4"), "past the limit"),
        (DIMACS.replace("5 4", "5 4000000000"), "past the limit"),
        (EDGE_LIST.replace("-1\nEOF\n", ""), "cut short"),
        (EDGE_LIST.replace(" 1\n-1\nEOF\n", ""), "cut short"),
        (ADJ_LIST.replace("-1\nEOF\n", ""), "cut short"),
        (HEADER, "no EDGE_DATA_SECTION"),
        (EDGE_LIST.replace("HCP", "TSP"), "type 'TSP'"),
        (EDGE_LIST.replace("HCP", "TOUR"), "ktsat.check"),
        (EDGE_LIST.replace("DIMENSION : 5\n", ""), "number of nodes"),
        (EDGE_LIST.replace(": 5", ": five"), "number of nodes"),
        (EDGE_LIST.replace(": 5", ": 3"), "node 4"),
        (EDGE_LIST.replace(": 5", ": 5000000000"), "past the limit"),
        (EDGE_LIST.replace(" 2 3", " 2 3 9"), "line 7.*no edge"),
        (EDGE_LIST.replace("-1", "-1\n1 3"), "line 11"),
        (EDGE_LIST.replace("EDGE_LIST", "ADJ_LIST"), "is it an EDGE_LIST"),
        (EDGE_LIST.replace("EDGE_LIST", "MATRIX"), "EDGE_DATA_FORMAT"),
        (ADJ_LIST.replace("ADJ_LIST", "EDGE_LIST"), "ADJ_LIST"),
        (ADJ_LIST.replace("5 -1", "6 -1"), "node 6"),
        (ADJ_LIST.replace("2 4 -1", "2 4 -1 -1"), "goes on after"),
        (EDGE_LIST.replace("EOF", "FIXED_EDGES_SECTION\n1 3\n-1"), "cannot use 1:3"),
        (EDGE_LIST.replace("EOF", "FIXED_EDGES_SECTION\n1 2"), "cut short"),
        (graphml()[:-30], "cut short"),
        (graphml(default="directed"), "directed"),
        (graphml(TRIANGLE.replace("<edge ", '<edge directed="true" ')), "directed"),
        (graphml(""), "no nodes"),
        (graphml(TRIANGLE + '<node id="a"/>'), "second node 'a'"),
        (graphml(TRIANGLE + "<node/>"), "without its id"),
        (graphml(TRIANGLE + '<edge source="a" target="z"/>'), "node 'z'"),
        (graphml(TRIANGLE + "<hyperedge/>"), "hyperedge"),
        (graphml('<node id="a"><graph><node id="b"/></graph></node>'), "nested"),
        (graphml(TRIANGLE + "</graph><graph>"), "second graph"),
        (graphml().replace("<graphml", '<!DOCTYPE graphml [<!ENTITY e "a">]><graphml'), "entity 'e'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(ktsat.InputError, match=cause):
        ktsat.parse(text)


@pytest.mark.parametrize("text", [DIMACS, EDGE_LIST, graphml()])
@pytest.mark.parametrize(
    "option",
    [
        {"invert": True},
        {"size": "2x2"},
        {"layers": 2},
        {"square": "e"},
        {"piece": "zebra"},
        {"wrap": "torus"},
    ],
)
def test_options_for_grids_are_refused_by_name(text, option):
    with pytest.raises(ktsat.InputError, match=f"`{min(option)}"):
        ktsat.parse(text, **option)


@pytest.mark.parametrize("title", ["p edge 3 4", HEADER, "<graphml>", "c a comment\np col 12 14"])
def test_a_mask_under_any_title_is_a_mask(title):
    assert ktsat.parse(f"{title}\n####\n####\n####\n").board == ktsat.Board.rectangle(3, 4)


def test_paths_masks_standard_input_and_text(cli, monkeypatch):
    Path("no suffix").write_text(graphml(), encoding="utf-16")
    assert "3 nodes, 3 edges; GraphML" in cli("solve --closed", "no suffix").out
    assert cli("solve --start é --end a --mask", "no suffix").code == 0
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(EDGE_LIST.replace(": 5", ": 4").encode())))
    assert cli("solve -").code == 0
    assert list(ktsat.solve(graphml().replace("\n", ""), start="a", end="é").tour) == ["a", "b c", "é"]


def test_exported_graphml_asks_the_same(tmp_path):
    question = {
        "start": (0, 0),
        "end": (2, 3),
        "clues": {2: (0, 1)},
        "use": ["1,0:2,0"],
        "avoid": ["1,1:1,2"],
    }
    ktsat.export("3x4", "graphml", tmp_path / "g", piece="0,1", **question)
    name = "r{}c{}".format
    problem = ktsat.read(tmp_path / "g")
    assert (problem.start, problem.end, problem.clues) == (name(0, 0), name(2, 3), ((2, name(0, 1)),))
    assert (problem.use, problem.avoid) == (((name(1, 0), name(2, 0)),), ((name(1, 1), name(1, 2)),))
    assert (problem.closed, len(edges_of(problem))) == (False, 17)


@pytest.mark.parametrize(("size", "status"), [("3x4", "found"), ("3x5", "impossible")])
def test_an_exported_hcp_has_the_same_answer(tmp_path, size, status):
    ktsat.export(size, "hcp", tmp_path / "g")
    problem = ktsat.read(tmp_path / "g")
    assert (problem.closed, ktsat.solve(problem).status) == (True, status)
    assert problem.board.positions[1].tolist() == [1, 0]


@pytest.mark.parametrize("names", [range(1, 6), range(5), ["a b", "-x", (1, 2), 7, "7"]])
def test_the_text_of_a_graph_reads_back(names):
    a, b, c, d, _ = names
    problem = ktsat.Problem(
        nx.complete_graph(names), closed=True, start=a, clues={3: c}, use=[(a, b)], avoid=[(c, d)]
    )
    assert ktsat.parse("".join(mask_text(problem))) == problem


@pytest.mark.parametrize("text", [EDGE_LIST.replace(": 5", ": 4"), graphml()])
def test_the_text_of_a_puzzle_reads_back(cli, text):
    Path("graph").write_text(text, encoding="utf-8")
    assert cli("puzzle graph --open -o puzzle.txt -o puzzle.json").code == 0
    assert ktsat.read("puzzle.txt") == ktsat.read("puzzle.json") == ktsat.draw("puzzle.txt").problem


@pytest.mark.skipif(not SHARED.is_dir(), reason="the TSPLIB and FHCP graphs are not here")
@pytest.mark.parametrize(
    ("name", "extent", "fixed"),
    [("alb4000.hcp", "4,000 nodes, 7,997", 2), ("graph48.edge", "338 nodes, 776", 0)],
)
def test_published_files(name, extent, fixed):
    problem = ktsat.read(SHARED / name)
    assert extent in problem.reading
    assert len(problem.use) == fixed


@pytest.mark.slow
def test_a_million_edges():
    size = 1_000_000
    pairs = [f"{node} {node % size + 1}\n" for node in range(1, size + 1)]
    dimacs = f"p edge {size} {size}\ne " + "e ".join(pairs)
    tsplib = f"DIMENSION : {size}\nEDGE_DATA_SECTION\n" + "".join(pairs) + "-1\n"
    for text in (dimacs, tsplib):
        assert ktsat.parse(text).neighbours(size) == [1, size - 1]
