"""The public model, and the traps of CP-SAT."""

import itertools
import random
import subprocess
import sys

import pytest
from brute import ROOT, SHAPES, rectangle
from ortools.sat.python import cp_model

import ktsat


def test_move_graph():
    graph = ktsat.move_graph("3x3")
    assert (len(graph), graph.number_of_edges(), sorted(graph[0, 0])) == (9, 8, [(1, 2), (2, 1)])
    assert sorted(ktsat.move_graph("1x4", wrap="torus")[0, 0]) == [(0, 1), (0, 2), (0, 3)]


@pytest.mark.parametrize(
    ("board", "piece"), [("3x3", "knight"), ("1x2", "wazir"), ("1x1", "knight"), ("2x2", "knight")]
)
def test_the_raw_model_has_no_false_circuits(board, piece):
    model = ktsat.build_model(board, closed=True, piece=piece)
    solver = cp_model.CpSolver()
    solver.parameters.catch_sigint_signal = False
    assert solver.solve(model.cp_model) == cp_model.INFEASIBLE


def test_a_rule_of_ones_own():
    model = ktsat.build_model("6x6", closed=True)
    model.cp_model.add(model.uses((2, 2), (3, 4)) == 1)
    model.cp_model.add(model.step((5, 5)) == 9)
    result = ktsat.solve(model)
    tour = list(result.tour)
    assert result.problem.custom_rules and tour[8] == (5, 5)
    assert abs(tour.index((2, 2)) - tour.index((3, 4))) in (1, 35)
    assert rectangle(6, 6, closed=True).accepts(tour)


def test_an_objective_of_ones_own():
    model = ktsat.build_model("3x4", start=(0, 0))
    model.cp_model.maximize(model.step((1, 0)))
    assert ktsat.solve(model).tour[11] == (1, 0)


def test_a_rule_that_cannot_be_met_rests_on_the_solver():
    model = ktsat.build_model("6x6", closed=True)
    model.cp_model.add(model.uses((0, 0), (1, 2)) == 0)
    result = ktsat.solve(model)
    assert (result.status, result.evidence, result.problem.custom_rules) == ("impossible", "solver", True)


def test_an_untouched_model_has_no_custom_rules_and_gets_a_proof():
    model = ktsat.build_model("4x4")
    model.uses((0, 0), (1, 2))
    result = ktsat.solve(model)
    assert (result.evidence, result.problem.custom_rules) == ("checked", False)


def test_an_invalid_model_is_an_error():
    model = ktsat.build_model("5x5")
    model.cp_model.new_int_var(5, 1, "empty")
    with pytest.raises(ktsat.InputError, match="rejects the model"):
        ktsat.solve(model)


def test_a_false_infeasible_is_not_believed(monkeypatch):
    monkeypatch.setattr(cp_model.CpSolver, "solve", lambda *_: cp_model.INFEASIBLE)
    case = rectangle(6, 6, start=(0, 0))
    assert case.accepts(ktsat.solve(case.problem(), engine="cpsat").tour)


def test_ctrl_c_after_a_solve_is_still_an_exception():
    code = "import ktsat, signal\nktsat.solve('6x6')\n"
    code += "try: signal.raise_signal(2)\nexcept KeyboardInterrupt: print('alive')"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "alive\n"


@pytest.mark.parametrize(
    ("arguments", "code"), [([SHAPES / "puzzle_2.txt"], 0), (["3x3", "--closed"], 1), (["4x4"], 1)]
)
def test_the_one_page_model(arguments, code):
    done = subprocess.run(
        [sys.executable, ROOT / "models/plain_circuit.py", *arguments], capture_output=True, text=True
    )
    assert done.returncode == code
    assert (
        ktsat.check(done.stdout, arguments[0]).status == "valid" if code == 0 else done.stdout == "no tour\n"
    )


def test_a_time_limit_keeps_the_best_tour_so_far():
    model = ktsat.build_model("8x8", closed=True, start=(0, 0))
    chance = random.Random(0)
    weights = {square: chance.randrange(-9, 10) for square in model.problem.board}
    model.cp_model.maximize(sum(weight * model.step(square) for square, weight in weights.items()))
    for square, step in zip(ktsat.solve(model.problem).tour, range(1, 65), strict=True):
        model.cp_model.add_hint(model.step(square), step)
    result = ktsat.solve(model, time_limit=4, workers=1)
    assert (result.status, result.evidence, result.optimal) == ("found", "checked", False)
    assert result.value == sum(weights[square] * step for step, square in enumerate(result.tour, 1))
    assert result.value < result.bound
    assert "A better one may exist" in str(result)


def test_an_objective_is_proved_and_a_seed_gives_one_tour(tmp_path):
    def best(seed):
        model = ktsat.build_model("6x6", closed=True)
        model.cp_model.maximize(sum(model.uses((2, 2), other) for other in model.graph[2, 2]) + 0.5)
        return ktsat.solve(model, seed=seed)

    first, *others = (best(3) for _ in range(4))
    assert (first.value, first.bound, first.optimal) == (2.5, 2.5, True)
    assert [each.tour for each in others] == [first.tour] * 3
    ktsat.save(first, tmp_path / "best.json")
    assert ktsat.check(tmp_path / "best.json").status == "valid"


def test_an_objective_on_a_board_without_a_tour():
    model = ktsat.build_model("4x4")
    model.cp_model.maximize(model.step((1, 0)))
    result = ktsat.solve(model)
    assert (result.status, result.evidence, result.value) == ("impossible", "checked", None)
    model = ktsat.build_model("5x5")
    model.cp_model.maximize(model.step((1, 0)))
    model.cp_model.add(model.step((0, 1)) == 1)
    assert ktsat.solve(model).evidence == "solver"


def test_a_move_removed_from_the_graph_is_not_used():
    model = ktsat.build_model("6x6", closed=True)
    tour = ktsat.solve(model).tour
    move = next(pair for pair in itertools.pairwise(tour) if min(model.graph.degree[end] for end in pair) > 3)
    model.graph.remove_edge(*move)
    result = ktsat.solve(model)
    assert result.problem.custom_rules
    assert not result.tour.to_networkx().to_undirected().has_edge(*move)
    model.graph.remove_edge((0, 0), (1, 2))
    assert ktsat.solve(model).status == "impossible"
    model.graph.add_edges_from([move, ((0, 0), (1, 2))])
    assert ktsat.solve(model).tour == tour


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda graph: graph.add_edge((0, 0), (0, 1)), r"move \(0, 0\) to \(0, 1\) was added"),
        (lambda graph: graph.remove_node((2, 2)), r"node \(2, 2\) was removed"),
        (lambda graph: graph.add_node("x"), "node 'x' was added"),
    ],
)
def test_any_other_edit_of_the_graph_is_refused(edit, message):
    model = ktsat.build_model("5x5")
    edit(model.graph)
    with pytest.raises(ktsat.InputError, match=message):
        ktsat.solve(model)


@pytest.mark.slow
def test_no_solver_thread_outlives_the_program():
    """The solver here is deaf for a while, as CP-SAT is while it loads a large model."""
    code = """
import atexit, threading, time
atexit.register(lambda: print(threading.active_count(), "thread"))
import ktsat
from ortools.sat.python.cp_model import CpSolver
ktsat.solve("5x5")
solve = CpSolver.solve
CpSolver.solve = lambda *arguments: time.sleep(3) or solve(*arguments)
print(ktsat.solve("8x8", time_limit=1).status, threading.active_count() > 1)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "unknown True\n1 thread\n")
