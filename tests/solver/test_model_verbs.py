"""A user's own model in every verb: counts against a brute force, conflicts, variables, parameters and objectives."""

import itertools
import pickle
import random
import runpy

import pytest
from brute import ROOT, rectangle
from ortools.sat.python import cp_model
from sweeps import quick_then_slow

import ktsat
from ktsat import certificate_checker
from ktsat.formats.document import problem_fields
from ktsat.runtime.budget import Budget
from ktsat.solver.certificates.tight_cuts import tight_cut

KING = [(0, 1), (1, 1)]


def random_model(seed):
    """With the brute force's tours of it."""
    chance = random.Random(seed)
    rows, cols, leaps = chance.choice([(3, 4, [(0, 1)]), (4, 4, [(0, 1)]), (3, 7, [(1, 2)]), (2, 4, KING)])
    case = rectangle(rows, cols, leaps=leaps, closed=chance.random() < 0.5)
    case.start = chance.choice([None, None, case.squares[0]])
    model, (a, b, c) = ktsat.build_model(case.problem()), chance.sample(case.squares, 3)
    tail, head = chance.choice([arc for arc in model.arcs if model.hub not in arc])

    def arcs(path):
        return set(zip(path, path[1:] + path[: case.closed], strict=False))

    rules = [
        (lambda: model.step(a) + 2 < model.step(b), lambda path: path.index(a) + 2 < path.index(b)),
        (lambda: model.step(c) <= 4, lambda path: path.index(c) < 4),
        (lambda: model.arcs[tail, head] == 1, lambda path: (tail, head) in arcs(path)),
        (lambda: model.step(a) == 2 * model.cp_model.new_int_var(0, 99, ""), lambda path: path.index(a) % 2),
    ]
    chosen = chance.sample(rules, chance.randint(1, 3))
    for constraint, _ in chosen:
        model.cp_model.add(constraint())
    model.cp_model.new_int_var(0, chance.choice([0, 10**6]), "free")
    return case, model, [path for path in case.numberings() if all(holds(path) for _, holds in chosen)], arcs


@pytest.mark.parametrize("seed", quick_then_slow(range(100), 12))
def test_every_verb_agrees_with_brute_force(seed):
    case, model, fitting, arcs = random_model(seed)
    tours = set(map(case.moves, fitting))
    assert ktsat.count(model).value == len(tours)
    assert ktsat.count(model, directed=True).value == len({frozenset(arcs(path)) for path in fitting})
    listed = [tuple(tour) for tour in ktsat.tours(model)]
    assert len(listed) == len(tours) and set(listed) <= set(fitting)
    result = ktsat.solve(model, unique=True)
    assert result.status == ktsat.prove(model).status == ("found" if tours else "impossible")
    assert result.unique == (len(tours) == 1)
    assert {tuple(tour) for tour in (result.tour, result.second) if tour} <= set(fitting)
    if case.start is None:
        assert set(ktsat.starts(model).starts) == {path[0] for path in fitting}


def test_tours_are_counted_and_not_solutions():
    model = ktsat.build_model("5x6", closed=True)
    assert ktsat.count(model).value == 8
    step = model.step("a1")
    assert ktsat.count(model).value == 8
    model.cp_model.add(step <= 2)
    assert [
        ktsat.count(model, **how).value for how in ({}, {"directed": True}, {"up_to_symmetry": True})
    ] == [8, 16, 3]
    assert len(list(ktsat.tours(model, sample=20))) == 20
    with pytest.raises(ktsat.InputError, match="checkpoint"):
        ktsat.count(model, checkpoint="never.npz")


def test_a_conflict_is_minimal_and_named(tmp_path):
    model = ktsat.build_model("5x5")
    add = model.cp_model.add
    add(model.step("a1") <= 20).with_name("harmless")
    add(model.step("c3") < model.step("e5")).with_name("centre first")
    add(model.step("a5") >= 2)
    add(model.step("e5") < model.step("e1"))
    switch = model.cp_model.new_bool_var("corner first")
    model.cp_model.add_assumption(switch)
    add(model.step("e1") < model.step("c3")).only_enforce_if(switch).with_name("if switched")
    result = ktsat.solve(model)
    assert result.conflict == ("centre first", "constraint 4", "if switched", "corner first")
    assert all(name in result.reason for name in result.conflict) and "harmless" not in result.reason
    assert result.evidence == "solver"
    ktsat.save(result, tmp_path / "no.json")
    assert '"conflict":["centre first"' in (tmp_path / "no.json").read_text()
    model.cp_model.clear_assumptions()
    assert ktsat.solve(model).conflict is None


def test_constraints_of_one_name_go_together_and_removed_moves_have_one():
    model = ktsat.build_model("6x6", closed=True)
    for square in ("a1", "a2", "a3"):
        model.cp_model.add(model.step(square) <= 2).with_name("early")
    model.cp_model.add_all_different([model.step("b1"), model.step("b2")])
    assert ktsat.prove(model).conflict == ("early",)
    model = ktsat.build_model("6x6", closed=True)
    model.graph.remove_edge((0, 0), (1, 2))
    assert ktsat.solve(model).conflict == ("the moves removed from model.graph",)


@pytest.mark.parametrize(
    "question", [{"closed": True}, {"clues": {2: (0, 0), 3: (4, 4)}}, {"via": ["a1", "e5"], "start": "e5"}]
)
def test_no_constraint_is_blamed_for_the_questions_own_no(question):
    model = ktsat.build_model("5x5", **question)
    model.cp_model.add(model.step("c3") > 3)
    assert ktsat.solve(model).conflict == ()


def test_value_of():
    model = ktsat.build_model("6x6")
    half, unused = model.cp_model.new_int_var(0, 36, "half"), model.cp_model.new_bool_var("")
    assert (result := ktsat.solve(model)).value_of(model.step("a1")) == result.tour.index((5, 0)) + 1
    model.cp_model.add(model.step("a1") == 2 * half)
    result = ktsat.solve(model, unique=True)
    assert result.value_of(2 * half - 1) == result.tour.index((5, 0))
    assert result.value_of(unused) + result.value_of(~unused) == 1
    assert result.value_of(model.uses(*result.tour[:2])) == 1
    assert pickle.loads(pickle.dumps(result)).tour == result.tour
    for other, expression in ((ktsat.solve("5x5"), half), (result, "half")):
        with pytest.raises(ktsat.InputError):
            other.value_of(expression)


def test_parameters_reach_cp_sat(capsys):
    model = ktsat.build_model("6x6")
    result = ktsat.solve(model, parameters={"log_search_progress": True, "search_branching": "FIXED_SEARCH"})
    assert result.status == "found" and "search_branching: FIXED_SEARCH" in capsys.readouterr().out
    model.cp_model.add(model.step("a1") == 17)
    assert "your parameters" in ktsat.solve(model, parameters={"max_deterministic_time": 0.0}).reason
    for parameters, words in (
        ({"nonsense": 1}, "no parameter"),
        ({"num_workers": "x"}, "cannot be"),
        (3, "dictionary"),
    ):
        with pytest.raises(ktsat.InputError, match=words):
            ktsat.solve(model, parameters=parameters)
    with pytest.raises(ktsat.InputError, match="for a Model"):
        ktsat.solve("6x6", parameters={})


def test_arcs_take_chess_names():
    model = ktsat.build_model("8x8")
    assert model.arcs["a1", "b3"] is model.arcs[(7, 0), (5, 1)] is model.arcs.get(("a1", "b3"))
    assert ("hub", "h8") in model.arcs and ("a1", "a2") not in model.arcs
    with pytest.raises(KeyError, match="not a move"):
        model.arcs["a1", "a2"]


def test_an_export_has_the_users_constraints(tmp_path):
    model = ktsat.build_model("5x5")
    model.cp_model.add(model.step("c3") == 2).with_name("mine")
    ktsat.export(model, "cpsat", tmp_path / "model.txt")
    loaded = cp_model.CpModel()
    loaded.proto.parse_text_format((tmp_path / "model.txt").read_text())
    assert cp_model.CpSolver().solve(loaded) == cp_model.INFEASIBLE
    for to in ("hcp", "graphml"):
        with pytest.raises(ktsat.InputError, match="cpsat"):
            ktsat.export(model, to, tmp_path / "other")


@pytest.mark.parametrize("closed", [False, True])
def test_rules_on_steps_at_size(closed):
    model, top = ktsat.build_model("14x14", closed=closed), list(itertools.product(range(7), range(14)))
    for square in top:
        model.cp_model.add(model.step(square) <= len(top))
    model.cp_model.add_bool_or([model.arcs[(3, 3), (4, 5)], ~model.uses((0, 0), (1, 2))])
    result = ktsat.solve(model, time_limit=100)
    assert result.stats["engine"] == "steering" and sorted(result.tour[: len(top)]) == top


def test_cp_sat_has_the_last_word_on_what_the_local_search_cannot_read():
    model = ktsat.build_model("6x6")
    model.cp_model.add(model.step("a1") <= 30)
    model.cp_model.add_modulo_equality(0, model.step("c3"), 11)
    for seed in range(3):
        assert (ktsat.solve(model, seed=seed).tour.index((3, 2)) + 1) % 11 == 0


def test_an_objective_is_never_worse_than_a_plain_tour():
    model, plain = ktsat.build_model("30x30"), ktsat.solve("30x30").tour
    diagonal = [(index, index) for index in range(30)]
    model.cp_model.maximize(sum(map(model.step, diagonal)))
    result = ktsat.solve(model, time_limit=3)
    assert result.value == sum(result.tour.index(square) + 1 for square in diagonal)
    assert result.value >= sum(plain.index(square) + 1 for square in diagonal)


@pytest.mark.parametrize(
    ("board", "question", "status"),
    [
        (
            "10x10",
            {"closed": True, "symmetry": "half-turn", "clues": {31: (0, 9), 70: (1, 5), 76: (1, 1)}},
            "found",
        ),
        ("3x100", {"clues": {67: (1, 88), 122: (0, 70), 279: (0, 9)}}, "found"),
        ("4x40", {"start": (0, 13), "clues": {80: (0, 12)}}, "impossible"),
    ],
)
def test_hard_clues(board, question, status):
    result = ktsat.solve(board, time_limit=100, **question)
    assert (result.status, result.evidence) == (status, "checked")


def test_a_tight_cut_rules_out_just_what_has_no_tour():
    case, refuted = rectangle(4, 6, start=(0, 1)), 0
    possible = {given for path in case.numberings() for given in enumerate(path, 1)}
    for step, square in itertools.product(range(2, 25), set(case.squares) - {case.start}):
        problem = case.problem().replace(clues={step: square})
        document = {"by": "tight-cut", "squares": [[1, 0], [1, 2], [1, 4], [2, 1], [2, 3], [2, 5]]}
        question = certificate_checker.Question(problem_fields(problem))
        is_accepted = certificate_checker.by_tight_cut(
            certificate_checker.Case(question, question.given, None), document
        )
        if is_accepted or tight_cut(problem.instance, Budget()):
            refuted += 1
            assert (step, square) not in possible
    assert refuted > 200


@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "models/recipes").glob("*.py")))
def test_each_recipe_runs(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(ROOT / "models/recipes" / name), run_name="__main__")
    expected = {
        "conflict.py": "'the far corner at once'",
        "slopes.py": "no tour costs less.",
        "whirling.py": "1,120 closed",
    }
    assert expected.get(name, "Found a") in capsys.readouterr().out  # The count of whirling tours is Knuth's.
