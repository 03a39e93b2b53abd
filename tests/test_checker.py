"""The stand-alone checker: its sums, what it refuses, and that it needs nothing else."""

import copy
import itertools
import random
import shutil
import subprocess
import sys

import pytest
from brute import ROOT, random_case, rectangle
from sweeps import quick_then_slow
from weighings import circuit_moves, document, random_weighing, sums_by_definition

import ktsat
from ktsat import checker


@pytest.mark.parametrize("seeds", quick_then_slow([range(100), range(100, 600)]))
def test_the_sums_are_those_of_the_definition(seeds):
    for seed in seeds:
        case, chance = random_case(seed, clues=False), random.Random(seed)
        weighing = random_weighing(chance, case)
        moves = circuit_moves(case.squares, case.joined, case.closed)
        some_moves = chance.sample(moves, min(len(moves), chance.randint(0, 3)))
        decided = {move: chance.random() < 0.5 for move in some_moves}
        question = checker.Question(document(case, [])["problem"])
        expected = sums_by_definition(case.squares, moves, weighing, decided)
        assert checker.weigh(question, weighing, decided) == expected, case


@pytest.mark.slow
def test_no_proof_passes_for_a_solvable_question():
    cases = [random_case(seed, clues=False) for seed in range(400)]
    real = [result.proof.steps for case in cases if (result := ktsat.solve(case.problem())).proof]
    chance, tried = random.Random(1), 0
    for case in filter(lambda each: each.solvable(), cases):
        nearby = copy.copy(case)
        nearby.closed, nearby.end, nearby.start = not case.closed, None, chance.choice(case.squares)
        proofs = chance.sample(real, 10) + [[random_weighing(chance, case)] for _ in range(20)]
        if near := ktsat.solve(nearby.problem()).proof:
            proofs += [near.steps, *([near.steps[-1] | {"hub": weight}] for weight in (-2, -1, 1))]
        moves = [move for move in itertools.combinations(case.squares, 2) if case.joined(*move)]
        proofs += [
            [{"split": move}, random_weighing(chance, case), random_weighing(chance, case)]
            for move in moves[:10]
        ]
        for proof in proofs:
            tried += 1
            assert ktsat.check(document(case, proof)).status == "faulty", (case, proof)
    assert tried > 3000


COLOURS = {"even": 1, "odd": -1}
SPLIT = {"split": [[0, 0], [1, 2]]}


@pytest.mark.parametrize(
    ("proof", "fault"),
    [
        ([{"even": 1.0, "odd": -1}], "integers"),
        ([{"even": True, "odd": -1}], "integers"),
        ([COLOURS | {"hub": 0}], "no hub"),
        ([COLOURS | {"novel": 0}], "unknown key"),
        ([COLOURS | {"squares": [[0, 0, 0], [0, 0, 0]]}], "twice"),
        ([COLOURS | {"squares": [[-1, 0, 0]]}], "not a square"),
        ([COLOURS | {"regions": [{"weight": 1, "squares": []}]}], "needs squares"),
        ([COLOURS | {"regions": [{"weight": 0, "squares": [[0, 0]]}]}], "positive"),
        ([COLOURS | {"regions": [{"weight": 1, "squares": [[0, 0], [0, 0]]}]}], "twice"),
        ([{"regions": [{"weight": 1, "squares": rectangle(5, 5).squares}]}], "no outside"),
        ([{"split": [[0, 0], [1, 1]]}, COLOURS, COLOURS], "no move"),
        ([{"split": [[0, 0], "hub"]}, COLOURS, COLOURS], "no move"),
        ([SPLIT, SPLIT, COLOURS, COLOURS, COLOURS], "already decided"),
        ([SPLIT, COLOURS], "missing"),
        ([], "missing"),
        ([SPLIT, COLOURS, COLOURS, COLOURS], "left over"),
        ([{}], "proves nothing"),
        ([[COLOURS]], "neither"),
        (COLOURS, "list"),
    ],
)
def test_malformed_proofs(proof, fault):
    case = rectangle(5, 5, closed=True)
    assert ktsat.check(document(case, [SPLIT, COLOURS, COLOURS])).status == "valid"
    verdict = ktsat.check(document(case, proof))
    assert verdict.status == "faulty"
    assert fault in verdict.reason


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"novel": 1}, "unknown keys"),
        ({"rows": []}, "must be text"),
        ({"rows": ["###", "##"]}, "of one length"),
        ({"rows": ["#x#"]}, "only # and"),
        ({"rows": ["..."]}, "no squares"),
        ({"leaps": [[0, 0]]}, "a piece is"),
        ({"leaps": [[1, 2]] * 9}, "a piece is"),
        ({"wrap": "sphere"}, "wrap must be"),
        ({"closed": 1}, "true or false"),
        ({"start": [0, 4]}, "not a square"),
        ({"start": [0, 0], "end": [0, 0]}, "one square"),
        ({"closed": True, "end": [0, 0]}, "one move away"),
        ({"clues": [[2, 0]]}, "a clue is a step"),
    ],
)
def test_malformed_questions(change, refusal):
    problem = document(rectangle(3, 4), [])["problem"]
    with pytest.raises(checker.BadInput, match=refusal):
        checker.Question(problem | change)


SNAKE = [[0, 0], [0, 1], [0, 2], [1, 2], [1, 1], [1, 0]]
HOOK = [[0, 0], [1, 0], [1, 1], [0, 1], [0, 2], [1, 2]]


@pytest.mark.parametrize(
    ("change", "tour", "fault"),
    [
        ({}, SNAKE[:5], "visits 5 of 6"),
        ({}, [*SNAKE[:5], [0, 1]], "step 6 visits .0, 1. again"),
        ({}, [[0, 0], [1, 1]], "step 2 is no move"),
        ({}, [[0, 0], [-1, 0]], "not a square"),
        ({}, HOOK, "does not close"),
        ({"start": [1, 0]}, SNAKE, "misses these given steps"),
        ({"start": [0, 0], "end": [0, 1]}, SNAKE, "misses these given steps"),
        ({"clues": [[2, 1, 0]]}, SNAKE, "misses these given steps"),
    ],
)
def test_faulty_tours(change, tour, fault):
    problem = document(rectangle(2, 3, leaps=[(0, 1)], closed=True), [])["problem"]
    checker.check_tour(checker.Question(problem), SNAKE)
    with pytest.raises(checker.Fault, match=fault):
        checker.check_tour(checker.Question(problem | change), tour)


def test_the_checker_runs_alone(tmp_path):
    shutil.copy(ROOT / "ktsat/checker.py", tmp_path)

    def alone(text):
        (tmp_path / "answer.json").write_text(text)
        done = subprocess.run(
            [sys.executable, "-I", "-S", "checker.py", "answer.json"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert "Traceback" not in done.stderr
        return done.returncode, done.stdout

    def saved(result, **options):
        ktsat.save(result, tmp_path / "saved.json", **options)
        return (tmp_path / "saved.json").read_text()

    proof = saved(ktsat.solve("4x4"))
    assert alone(proof) == (
        0,
        "Proved: there is no open tour of 16 squares on a 4x4 board with leaps [[1, 2]].\n",
    )
    assert alone(proof.replace('"hub":-1', '"hub":0'))[0] == 1
    tour = saved(ktsat.solve("5x5", wrap="torus", closed=True, start=(0, 0)), compact=True)
    assert alone(tour)[0] == 0
    assert alone(tour.replace('"from":[0,0]', '"from":[0,1]'))[0] == 1
    assert (
        alone(proof[:-9])[0] == alone("[" * 100_000)[0] == alone(proof.replace('"goal"', '"novel"'))[0] == 2
    )
    assert alone(saved(ktsat.parse("##")))[0] == 3
