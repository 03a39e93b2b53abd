"""Certificates through the public interface: found for every "no", and never passed where there is a tour."""

import json
import random
import shutil
import subprocess
import sys
import threading
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from brute import ROOT, random_case, rectangle, shared

import ktsat
from ktsat import certificate_checker
from ktsat.solver import certifier as clashes
from ktsat.solver.certificates import cases

SAMPLES = ROOT / "tests/samples/ktsat-2"
CROSSING = {9: (0, 0), 16: (7, 7), 35: (2, 6), 39: (6, 2)}
CROWDED = {1: (0, 1), 4: (3, 3), 8: (0, 0), 13: (1, 3), 16: (3, 0), 22: (3, 1), 25: (4, 4)}
FAR_FROM_A_CORNER = {1: (2, 1), 4: (4, 1), 10: (3, 0), 14: (0, 0), 18: (1, 2), 20: (3, 4), 25: (3, 2)}
WAZIR = [(0, 1)]
# On 5x5 these have no tour, and no short argument shows it.
SUBTLE = {"piece": "wazir", "clues": {2: (2, 3), 8: (4, 3), 14: (0, 1), 23: (3, 1)}}


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def document_of(result):
    ktsat.save(result, "answer.json")
    return json.loads(Path("answer.json").read_text())


def passes(document):
    """Whether `check` finds it valid. The stand-alone file must agree."""
    Path("edited.json").write_text(json.dumps(document))
    by_check = ktsat.check("edited.json").status == "valid"
    try:
        alone = certificate_checker.check_document(document) is not None
    except certificate_checker.Fault:
        alone = False
    assert by_check == alone
    return alone


def argument_of(result):
    assert result.evidence == "checked"
    return result.certificate.data["cases"][0]["by"]


def walk_of(case, chance):
    path = [chance.choice(case.squares)]
    for _ in range(chance.randint(0, len(case.squares))):
        if onward := [each for each in case.squares if each not in path and case.joined(path[-1], each)]:
            path.append(chance.choice(onward))
    return dict(enumerate(path, 1))


# Reasons


@pytest.mark.parametrize(
    ("board", "question", "argument", "words"),
    [
        ("3x4", {"end": (0, 0), "clues": {5: (0, 0)}}, "repeats", "each square one step"),
        ("5x5", {"clues": {2: (0, 0)}}, "colours", "the colour that has more squares"),
        ("6x6", {"clues": {2: (0, 0), 21: (3, 3)}}, "colours", "step 2 at 0,0 and step 21 at 3,3"),
        ("6x6", {"clues": {3: (0, 0), 5: (5, 5), 20: (2, 3)}}, "distance", "in 2 moves"),
        (
            "8x8",
            {"piece": "king", "clues": CROSSING},
            "crowding",
            "Steps 13 and 37 can each be only on (4,4)",
        ),
        ("6x6", {"piece": "king", "clues": {5: (3, 2), 27: (5, 0), 31: (1, 4)}}, "crowding", "for step 28"),
        ("5x5", {"piece": "king", "clues": CROWDED}, "crowding", "only 5 squares between them"),
        ("5x5", {"piece": "king", "clues": FAR_FROM_A_CORNER}, "crowding", "No step can be on (0,4)"),
        ("6x6", {"closed": True, "clues": {9: (3, 3), 10: (1, 2), 11: (0, 4)}}, "dead-ends", "left at (0,0)"),
    ],
)
def test_a_reason_that_a_person_can_follow(board, question, argument, words):
    result = ktsat.solve(board, **question)
    assert (result.status, argument_of(result)) == ("impossible", argument)
    assert words in result.reason
    assert result.figures[0].numbers
    assert passes(document_of(result))


def test_a_clue_for_the_last_step_is_weighed_like_an_end():
    result = ktsat.solve("4x8", clues={32: (1, 3)})
    assert argument_of(result) == "remainder"
    assert passes(document_of(result))


def test_a_clash_on_a_large_board_stays_local():
    result = ktsat.solve("40x40", piece="king", clues=CROSSING | {900: (30, 30)})
    assert result.certificate.data["steps"] == [9, 16, 35, 39]
    assert result.certificate.data["cases"][0]["stretches"] == [[9, 16], [35, 39]]


def test_the_clues_that_are_named_clash_by_themselves():
    result = ktsat.solve("5x5", **SUBTLE)
    assert argument_of(result) == "clauses"
    named = {step: square for square, step in result.figures[0].numbers}
    assert sorted(named) == result.certificate.data["steps"]
    assert len(named) < len(SUBTLE["clues"])
    assert not rectangle(5, 5, leaps=WAZIR, clues=named).solvable()


def test_the_puzzles_of_a_contest():
    files = sorted(shared("../puzzles").glob("none_*"))
    assert [ktsat.solve(file).evidence for file in files] == ["checked"] * 12


@pytest.mark.parametrize(
    ("board", "question"),
    [
        ("3x12", {"closed": True, "symmetry": "half-turn"}),
        ("6x6", {"closed": True, "symmetry": "mirror"}),
        ("3x4", {"piece": "wazir", "magic": True}),
        ("4x4", {"piece": "wazir", "clues": {5: (0, 1), 6: (0, 2)}, "avoid": [((0, 1), (0, 2))]}),
    ],
)
def test_other_rules(board, question):
    result = ktsat.solve(board, **question)
    assert (result.status, result.evidence) == ("impossible", "checked")
    document = document_of(result)
    assert passes(document)
    for rule in ("symmetry", "magic", "avoid"):
        document["problem"].pop(rule, None)
    assert not passes(document)


@pytest.mark.parametrize(
    "verb",
    [
        "solve",
        "prove",
        "starts",
        "list",
        "puzzle",
        "hint",
        "optimize --goal fewest-turns",
        "teach warnsdorff",
    ],
)
def test_every_verb_gives_the_certificate(cli, verb):
    document = json.loads(cli(f"{verb} 5x5 --clue 2=0,0 --json").out)
    assert (document["format"], document["status"], document["evidence"]) == (
        "ktsat/3",
        "impossible",
        "checked",
    )
    assert passes(document)


def test_a_survey_gives_the_certificate(cli):
    document = json.loads(cli("survey 5x5 --clue 2=0,0 --json --workers 1").out)
    assert passes(document)


@pytest.mark.parametrize(
    ("board", "question", "with_a_path"),
    [
        ("2x9", {"closed": True}, {"closed": False}),
        ("3x3", {"closed": True, "start": (1, 1)}, {"start": [0, 0]}),
        ("2x9", {"start": (0, 0), "end": (0, 1)}, {"end": [0, 4]}),
    ],
)
def test_no_path_even_with_squares_left_out(board, question, with_a_path):
    document = document_of(ktsat.optimize(board, goal="longest", **question))
    assert (document["status"], document["evidence"]) == ("impossible", "checked")
    assert passes(document)
    document["problem"] |= with_a_path
    assert not passes(document)


def test_a_certificate_about_full_tours_says_nothing_of_shorter_paths():
    document = document_of(ktsat.solve("5x5", clues={2: (0, 0)}))
    document["problem"]["goal"] = "longest"
    assert not passes(document)


# Soundness


def test_against_brute_force():
    arguments = Counter()
    for seed in range(110):
        case, chance = random_case(seed, clues=False), random.Random(seed)
        if len(case.squares) < 5:
            continue
        tour = next(case.numberings(), None)
        squares = chance.sample(case.squares, 2)
        clues = dict(zip(chance.sample(range(2, len(case.squares)), 2), squares, strict=True))
        if tour is None or {case.start, case.end} & set(squares):
            continue
        wild = replace(case, clues=clues)
        result = ktsat.solve(wild.problem())
        assert (result.status == "found") == wild.solvable(), wild
        if result.tour is None:
            arguments[argument_of(result)] += 1
            document = document_of(result)
            assert passes(document), wild
            document["problem"]["clues"] = [[step, *tour[step - 1]] for step in clues]
            assert not passes(document), wild
    assert arguments.keys() >= {"colours", "distance", "clauses"}


def test_hand_made_arguments_never_rule_out_a_tour():
    verdicts = Counter()
    for seed in range(150):
        case, chance = random_case(seed, clues=False), random.Random(seed)
        case = replace(case, start=None, end=None, clues=walk_of(case, chance))
        size, is_solvable = len(case.squares), case.solvable()
        steps = sorted(chance.choices(range(1, size + 1), k=2))
        attempts = [
            {"by": "no-way"},
            {"by": "dead-ends", "squares": case.squares * 2},
            {"by": "crowding", "stretches": [[1, size]], "crowd": [steps, steps]},
        ]
        for _ in range(10):
            weighing = {key: chance.randint(-2, 2) for key in ("even", "odd", "hub")}
            weighing["squares"] = [[*chance.choice(case.squares), chance.randint(-2, 2)]]
            weighing["regions"] = [{"weight": 1, "squares": chance.choices(case.squares, k=2)}]
            split = {"split": [chance.choice(case.squares), chance.choice([*case.squares, "hub"])]}
            proof = chance.choice([[weighing], [split, weighing], [split, weighing, weighing]])
            attempts.append({"by": "remainder", "proof": proof})
        rows = [
            "".join("#" if (r, c) in case.squares else "." for c in range(case.cols))
            for r in range(case.rows)
        ]
        clues = [[step, *square] for step, square in case.clues.items()]
        problem = {
            "rows": rows,
            "leaps": case.leaps,
            "wrap": case.wrap,
            "closed": case.closed,
            "clues": clues,
        }
        question = certificate_checker.Question(json.loads(json.dumps(problem)))
        for attempt in json.loads(json.dumps(attempts)):
            try:
                certificate_checker.check_certificate(question, {"cases": [attempt]})
            except certificate_checker.Fault:
                continue
            assert not is_solvable, (case, attempt)
            verdicts[attempt["by"]] += 1
    assert min(verdicts[name] for name in ("dead-ends", "crowding", "remainder")) > 5


def test_damaged_lemmas_do_not_pass():
    document = json.loads((SAMPLES / "no.json").read_text())
    argument = document["certificate"]["cases"][0]
    lemmas = argument["lemmas"]
    for damaged in ([], lemmas[:-1], [[]], [[-literal for literal in lemma] for lemma in lemmas]):
        argument["lemmas"] = damaged
        assert not passes(document)


@pytest.mark.parametrize(
    "junk", [None, "x", 1.5, [], [[]], [None], [{}], [{"split": 3}], [{"regions": [{}]}], [[0, 99]]]
)
@pytest.mark.parametrize("argument", ["dead-ends", "crowding", "remainder"])
def test_junk_is_a_fault(argument, junk):
    document = json.loads((SAMPLES / "hint.json").read_text())
    parts = dict.fromkeys(["squares", "stretches", "crowd", "proof"], junk)
    document["certificate"]["cases"] = [{"by": argument, **parts}]
    assert not passes(document)


# The only solution


@pytest.mark.parametrize(
    "answer",
    [
        lambda: ktsat.solve("2x9", piece="wazir", closed=True, unique=True),
        lambda: ktsat.solve(ktsat.puzzle("5x5", difficulty="hard").problem, unique=True),
        lambda: ktsat.puzzle("6x6", closed=True),
        lambda: ktsat.puzzle(shape=12),
    ],
)
def test_the_only_solution(answer):
    document = document_of(answer())
    assert passes(document)
    assert "shows that it is the only one" in ktsat.check("answer.json").reason
    assert not passes(document | {"status": "impossible", "tour": None})
    document["problem"]["leaps"] += [[0, 1], [1, 1]]
    document["problem"]["clues"] = []
    assert not passes(document)


# Hints


def test_hints_against_brute_force():
    arguments = Counter()
    for seed in range(24):
        case = rectangle(4, 4, leaps=WAZIR, closed=seed % 2 == 0) if seed % 4 else rectangle(3, 4)
        clues = walk_of(case, random.Random(seed))
        hint = ktsat.hint(case.problem(), clues=clues)
        if hint.status != "impossible":
            continue
        arguments[argument_of(hint)] += 1
        assert max(hint.certificate.data["steps"]) == hint.step
        assert not replace(case, clues={step: clues[step] for step in range(1, hint.step + 1)}).solvable()
        document = document_of(hint)
        assert passes(document)
        sooner = hint.step - 1
        assert not passes(document | {"step": sooner, "squares": [clues.get(sooner)]})
        assert not passes(document | {"squares": []})
        assert replace(hint, step=sooner).evidence is None
    assert arguments.keys() >= {"dead-ends", "remainder"}


def test_a_start_on_the_wrong_colour():
    hint = ktsat.hint("21x21", clues={1: (0, 1), 2: (2, 2)})
    assert (hint.step, argument_of(hint)) == (1, "colours")


def test_a_hint_leans_on_later_clues():
    hint = ktsat.hint("6x6", clues={1: (0, 0), 2: (1, 2), 3: (0, 4), 4: (2, 5), 6: (0, 2)})
    assert hint.status == "impossible"
    assert 6 in hint.certificate.data["steps"]
    assert f"cannot be finished after step {hint.step}" in ktsat.check(hint).reason


# Where the solver's word remains


def test_a_no_outlives_the_time_for_its_certificate(monkeypatch):
    certify = clashes.certify

    def out_of_time(problem, budget, only):
        return certify(problem, budget.part(0), only)

    monkeypatch.setattr(clashes, "certify", out_of_time)
    result = ktsat.solve("5x5", **SUBTLE)
    assert (result.status, result.evidence, result.certificate) == ("impossible", "solver", None)
    assert "the time limit ran out" in result.reason
    only = ktsat.solve("2x9", piece="wazir", closed=True, unique=True)
    assert only.unique
    assert "Not checked: that it is the only one. This rests on the solver's word." in str(only)


def test_a_notice_gives_the_no_while_its_certificate_is_sought(monkeypatch):
    certify, noticed = clashes.certify, threading.Event()

    def slowly(problem, budget, only):
        assert noticed.wait(60)
        return certify(problem, budget, only)

    def listen(news):
        if news.notice and news.stage.startswith("there is no tour"):
            noticed.set()

    monkeypatch.setattr(clashes, "certify", slowly)
    monkeypatch.setattr(clashes, "_NOTICE_AFTER", 0)
    assert ktsat.solve("5x5", clues={2: (0, 0)}, progress=listen).evidence == "checked"


def test_past_the_limit_it_says_so(monkeypatch):
    monkeypatch.setattr(cases, "MOST_LITERALS", 50)
    result = ktsat.solve("5x5", **SUBTLE)
    assert (result.status, result.evidence) == ("impossible", "solver")
    assert "past the limit" in result.reason


def test_own_constraints_say_so():
    model = ktsat.build_model("5x5", start=(0, 0))
    model.cp_model.add(model.step((0, 1)) == 2)
    assert "does not know your own constraints" in ktsat.solve(model).reason


# Stored documents


@pytest.mark.parametrize(
    ("name", "words"), [("no", "no "), ("no-symmetry", "no "), ("unique", "only"), ("hint", "after step")]
)
def test_samples_of_format_2(cli, name, words):
    sample = SAMPLES / f"{name}.json"
    done = cli("check", sample)
    assert (done.code, words in done.out) == (0, True)
    shutil.copy(ROOT / "ktsat/certificate_checker.py", ".")
    command = [sys.executable, "-I", "-S", "certificate_checker.py", sample]
    alone = subprocess.run(command, capture_output=True, text=True)
    assert (alone.returncode, words in alone.stdout) == (0, True)
    drawn = ktsat.draw(sample)
    assert (drawn.evidence, drawn.certificate.checked) == ("checked", True)
    assert cli("draw -o picture.svg", sample).code == 0
    assert passes(document_of(ktsat.check(sample)))
