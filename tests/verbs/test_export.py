"""Each format is loaded by its real reader."""

import re
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from ortools.sat.python import cp_model

import ktsat

QUESTIONS = [
    "--closed",
    "--open",
    "--start 0,0",
    "--end 1,1",
    "--start 0,0 --end 0,1",
    "--closed --start 0,0 --end 1,2",
]


@pytest.mark.parametrize("name", ["model.txt", "model.pb"])
@pytest.mark.parametrize(("board", "status"), [("3x4", cp_model.OPTIMAL), ("3x3", cp_model.INFEASIBLE)])
def test_cp_sat_reads_the_model(name, board, status, tmp_path):
    from ortools.sat import cp_model_pb2

    ktsat.export(board, "cpsat", tmp_path / name, start=(0, 0))
    data = (tmp_path / name).read_bytes()
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    assert model.proto.parse_text_format(
        str(cp_model_pb2.CpModelProto.FromString(data)) if name.endswith("pb") else data.decode()
    )
    solver.parameters.catch_sigint_signal = False
    assert solver.solve(model) == status
    if status == cp_model.OPTIMAL:
        taken = [
            each.name
            for each, value in zip(model.proto.variables, solver.response_proto.solution, strict=True)
            if value
        ]
        assert len(taken) == 13
        assert "hub>0,0" in taken


def test_networkx_reads_the_graph(cli):
    Path("g.graphml").write_text(cli("export 8x8 --to graphml --clue 5=c3").out)
    graph = nx.read_graphml("g.graphml")
    assert (len(graph), graph.number_of_edges(), graph.nodes["r5c2"]) == (
        64,
        168,
        {"row": 5, "col": 2, "step": 5},
    )


@pytest.mark.parametrize("question", QUESTIONS)
def test_lkh_reads_the_graph_and_check_reads_its_tour(cli, question):
    lkh = pytest.importorskip("elkai._elkai", reason="elkai, of the bench group, is not installed")
    assert cli(f"export 6x6 {question} --to hcp -o b.hcp").code == 0
    nodes = lkh.solve_problem("RUNS = 1\nPROBLEM_FILE = b.hcp\n", "")
    Path("b.tour").write_text(
        "NAME : b\nTYPE : TOUR\nTOUR_SECTION\n" + "\n".join(map(str, nodes)) + "\n-1\nEOF\n"
    )
    Path("b.sol").write_text(f"{len(nodes)}\n" + " ".join(str(node - 1) for node in nodes))
    assert (
        cli(f"check b.tour --mask 6x6 {question}").code == cli(f"check b.sol --mask 6x6 {question}").code == 0
    )
    assert (cli(f"check b.tour --mask 6x7 {question}").code, cli("check b.tour").code) == (1, 2)


def test_the_hcp_file(cli):
    text = cli("export 2x3 --start 0,0 --to hcp").out
    edges = text.partition("EDGE_DATA_SECTION\n")[2].partition("-1")[0].splitlines()
    assert sorted(edges) == ["1 6", "1 7", "2 8", "3 4", "3 8", "4 8", "5 8", "6 8", "8 7"]
    assert "DIMENSION : 8\n" in text
    assert "\n6 1 2\n7 -1 -1\n" in text
    assert cli("export 5x5 --clue 3=0,0 --to hcp").code == 2


def test_graphml_has_ids_that_the_schema_allows(cli, tmp_path):
    name_token = re.compile(r"[A-Za-z0-9._:-]+")  # The ASCII part of XML's NMTOKEN.

    def invalid_ids(text):
        elements = ElementTree.fromstring(text).iter()
        ids = [
            each.get(key) for each in elements for key in ("id", "source", "target", "key") if each.get(key)
        ]
        return [each for each in ids if not name_token.fullmatch(each)]

    assert invalid_ids(cli("export 3x4 --to graphml").out) == []
    for names, ids in ((["a.1", 2], ["a.1", "2"]), (["a b", 2], ["n0", "n1"]), ([(0, 1), 2], ["n0", "n1"])):
        ktsat.export(nx.path_graph(names), "graphml", "g.graphml")
        assert invalid_ids(Path("g.graphml").read_text()) == []
        assert list(nx.read_graphml("g.graphml")) == ids
    ktsat.export("3x4", "graphml", tmp_path / "g.graphml")
    graph = nx.read_graphml(tmp_path / "g.graphml")
    assert (graph.nodes["r1c2"], graph.number_of_edges()) == ({"row": 1, "col": 2}, 14)


@pytest.mark.parametrize("question", ["--open", "--closed", "--end 0,1"])
def test_clues_from_the_start_are_fixed_edges(cli, question):
    question += " --start 0,0 --clue 2=1,2 --clue 3=3,3"
    cli(f"export 6x6 {question} --to hcp -o b.hcp")
    assert "\nFIXED_EDGES_SECTION\n1 9\n9 22\n-1\n" in Path("b.hcp").read_text()
    assert "no move apart" in cli(f"export 6x6 {question} --clue 4=3,4 --to hcp").err
    lkh = pytest.importorskip("elkai._elkai", reason="elkai, of the bench group, is not installed")
    nodes = lkh.solve_problem("RUNS = 1\nPROBLEM_FILE = b.hcp\n", "")
    Path("b.tour").write_text("TOUR_SECTION\n" + "\n".join(map(str, nodes)) + "\n-1\nEOF\n")
    assert cli(f"check b.tour --mask 6x6 {question}").code == 0


@pytest.mark.parametrize(
    "layout",
    [
        "TOUR_SECTION\n{}\n-1\n{}\n-1\n-1\nEOF\n",
        "TOUR_SECTION\n{} -1\n{}\nEOF\n",
        "NAME : a\nTOUR_SECTION\n{}\n-1\nEOF\nNAME : b\nTOUR_SECTION\n{}\n-1\nEOF\n",
        "NAME : a\nTOUR_SECTION\n{}\n-1\nNAME : b\nDIMENSION : 4\nTOUR_SECTION\n{}\n-1\n",
    ],
)
def test_every_tour_of_a_tsplib_file_is_checked(layout):
    def reason(second):
        return ktsat.check(layout.format("1 2 4 3", second), "2x2", piece="wazir", closed=True).reason

    assert reason("2 1 3 4") == "Valid: all 2 tours hold."
    assert reason("1 2 3 4").startswith("Tour 2: Fault")


def test_every_tour_of_concordes_form_is_checked():
    verdict = ktsat.check("4\n0 1 3 2\n4\n0 1 2 3\n", "2x2", piece="wazir", closed=True)
    assert verdict.reason.startswith("Tour 2: Fault")
