"""Graphs, boxes and twisted boards, in the formats of other tools."""

import re

import networkx as nx
import pytest
from ortools.sat.python import cp_model

import ktsat

AWKWARD = ["hub", "<b>&", "a\nEOF\x00", 1, "1", frozenset({2}), (0, 1), "x" * 70 + "a", "x" * 70 + "b"]
BOARDS = {
    "names": (nx.wheel_graph(AWKWARD), {}),
    "numbers": (nx.wheel_graph([5, 3, 1, 2, 6, 4]), {}),
    "box": ("2x3x4", {}),
    "mobius": ("5x4", {"wrap": "mobius"}),
    "klein": ("4x2", {"wrap": "klein"}),
}
each_board = pytest.mark.parametrize(("board", "question"), BOARDS.values(), ids=BOARDS)


def section(text, name):
    lines = text.partition(f"\n{name}\n")[2].partition("-1\n")[0].splitlines()
    return [tuple(map(int, line.split())) for line in lines]


def solver_for(model):
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return solver


def circuit_of(edges):
    model = cp_model.CpModel()
    arcs = {arc: model.new_bool_var("") for edge in edges for arc in (edge, edge[::-1])}
    model.add_circuit([(tail - 1, head - 1, taken) for (tail, head), taken in arcs.items()])
    solver = solver_for(model)
    return next(nx.simple_cycles(nx.DiGraph([arc for arc, taken in arcs.items() if solver.value(taken)])))


@each_board
@pytest.mark.parametrize(
    "ends", ["start", *(pytest.param(ends, marks=pytest.mark.slow) for ends in ("closed", "open"))]
)
def test_a_solvers_tour_of_the_hcp_reads_back(board, question, ends, tmp_path):
    start = list(ktsat.move_graph(board, **question))[1] if ends == "start" else None
    question = question | {"closed": ends == "closed", "start": start}
    ktsat.export(board, "hcp", tmp_path / "b.hcp", **question)
    circuit = circuit_of(section((tmp_path / "b.hcp").read_text(), "EDGE_DATA_SECTION"))
    text = "TOUR_SECTION\n" + "\n".join(map(str, circuit)) + "\n-1\n"
    assert ktsat.check(text, board, **question).status == "valid"
    assert ktsat.check(text, tmp_path / "b.hcp", closed=True).status == "valid"


def test_numbered_nodes_keep_their_numbers(tmp_path):
    graph = nx.cycle_graph([4, 1, 3, 2])
    nx.set_node_attributes(graph, {node: (node / 2, -node) for node in graph}, "pos")
    ktsat.export(graph, "hcp", tmp_path / "b.hcp", closed=True, use=[(4, 1)])
    text = (tmp_path / "b.hcp").read_text()
    assert nx.utils.edges_equal(section(text, "EDGE_DATA_SECTION"), graph.edges)
    assert nx.utils.edges_equal(section(text, "FIXED_EDGES_SECTION"), [(1, 4)])
    assert "\n3 1.5 -3.0\n" in text


@each_board
def test_networkx_reads_the_same_graph(board, question, tmp_path):
    graph = ktsat.move_graph(board, **question)
    ktsat.export(board, "graphml", tmp_path / "b.graphml", start=list(graph)[2], **question)
    read = nx.read_graphml(tmp_path / "b.graphml")
    assert nx.utils.edges_equal(
        nx.relabel_nodes(read, dict(zip(read, graph, strict=True))).edges, graph.edges
    )
    assert all(re.fullmatch(r"[\w.:-]+", name) for name in read)


def test_what_graphml_says_of_a_node(tmp_path):
    ktsat.export("2x3x4", "graphml", tmp_path / "b.graphml", start=(1, 2, 3))
    assert nx.read_graphml(tmp_path / "b.graphml").nodes["l1r2c3"] == {
        "layer": 1,
        "row": 2,
        "col": 3,
        "step": 1,
    }
    graph = nx.path_graph(["<a>", "b c"])
    nx.set_node_attributes(graph, {"<a>": (0, 1), "b c": (2, 3)}, "pos")
    ktsat.export(graph, "graphml", tmp_path / "g.graphml")
    assert dict(nx.read_graphml(tmp_path / "g.graphml").nodes) == {
        "n0": {"name": "<a>", "x": 0, "y": 1},
        "n1": {"name": "b c", "x": 2, "y": 3},
    }


@each_board
def test_cp_sat_solves_the_model(board, question, tmp_path):
    ktsat.export(board, "cpsat", tmp_path / "model.txt", **question)
    model = cp_model.CpModel()
    assert model.proto.parse_text_format((tmp_path / "model.txt").read_text())
    names = [variable.name for variable in model.proto.variables]
    assert len(set(names)) == len(names)
    assert sum(solver_for(model).response_proto.solution) == len(ktsat.move_graph(board, **question)) + 1
