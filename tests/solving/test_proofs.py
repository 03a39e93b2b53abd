import copy
import itertools
import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest
from boards import trapped
from brute import ROOT, SHAPES, has_closed_tour, has_open_tour, random_case, rectangle

import ktsat
from ktsat import checker
from ktsat.core.budget import Budget
from ktsat.verifying.bulk_weighing import bulk_sums


def document(case, proof):
    rows = ["".join(".#"[(r, c) in case.squares] for c in range(case.cols)) for r in range(case.rows)]
    problem = {
        "rows": rows,
        "leaps": case.leaps,
        "wrap": case.wrap,
        "closed": case.closed,
        "start": case.start,
        "end": case.end,
    }
    return json.loads(
        json.dumps({"format": "ktsat/1", "problem": problem, "status": "impossible", "proof": proof})
    )


def named(proof):
    lists = [
        each["squares"] for step in proof for each in (step, *step.get("regions", ())) if "squares" in each
    ]
    return np.array([square[:2] for squares in lists for square in squares])


def test_every_impossible_rectangle_to_20_is_proved():
    for rows, cols, closed in itertools.product(range(1, 21), range(1, 21), (False, True)):
        if not (has_closed_tour if closed else has_open_tour)(rows, cols):
            assert ktsat.prove(f"{rows}x{cols}", closed=closed).proof, (rows, cols, closed)


@pytest.mark.parametrize("rows", range(1, 9))
def test_every_start_to_8x8_is_settled(rows):
    known = {(4, 6): 12, (3, 7): 10, (5, 5): 13, (5, 6): 30, (6, 6): 36, (6, 8): 48}
    for cols in range(rows, 9):
        board = ktsat.Board.rectangle(rows, cols)
        results = [ktsat.solve(board, start=start) for start in board]
        assert {each.evidence for each in results} == {"checked"}
        starts = sum(each.status == "found" for each in results)
        assert starts == known.get((rows, cols), starts)


@pytest.mark.parametrize(
    ("board", "question", "argument", "words"),
    [
        ("3x3", {}, "too-few-moves", "(1,1)"),
        ("4x4", {}, "too-many-pieces", "4 squares marked x, and the rest falls into 6 pieces"),
        ("4x4", {"closed": True}, "forced-loop", "loop of 4 squares"),
        ("5x5", {"closed": True}, "colour-count", "13 light squares and 12 dark. An open tour exists."),
        ("5x5", {"closed": True, "start": (0, 1)}, "colour-count", "An open tour exists, such as one from"),
        ("5x5", {"start": (0, 1)}, "colour-count", "another start"),
        ("6x6", {"start": (0, 0), "end": (0, 2)}, "colour-count", "both light"),
        ("8x8", {"piece": "camel"}, "in-pieces", "keeps its colour"),
        ("3x6", {}, None, "squares marked x"),
        *((f"4x{n}", {"closed": True}, "too-many-pieces", "pieces") for n in (*range(6, 21), 100, 1001)),
        ("33x4", {"closed": True}, "too-many-pieces", "33 squares marked x"),
        (SHAPES / "needs_split.txt", {"closed": True}, "cases", "cases"),
    ],
)
def test_classic_arguments(board, question, argument, words):
    result = ktsat.prove(board, **question)
    assert result.proof.argument == (argument or result.proof.argument)
    assert words in result.reason


@pytest.mark.parametrize(
    ("size", "piece", "closed"),
    [
        ("11x11", "giraffe", False),
        ("8x8", "giraffe", True),
        ("12x12", "zebra", False),
        ("13x76", "6,7", True),
    ],
)
def test_published_leaper_results(size, piece, closed):
    proof = ktsat.prove(size, piece=piece, closed=closed, time_limit=120).proof
    assert len(json.dumps(proof.steps)) < (2000 if piece == "giraffe" else 100_000)


def test_a_region_that_no_cover_enters():
    assert ktsat.prove("126x24", piece="antelope", closed=True, time_limit=60).proof.argument == "weighing"


@pytest.mark.parametrize("size", ["4x10000", "10000x4", "1001x1001"])
def test_large_impossible_rectangles(size):
    assert ktsat.prove(size, closed=True, time_limit=120).proof


@pytest.mark.parametrize("trap", ["dead end", "forced loop", "wing"])
@pytest.mark.parametrize("turns", [0, 2])
def test_a_local_trap_gets_a_local_proof(trap, turns):
    board = ktsat.Board(np.rot90(trapped(10**6, trap), turns))
    proof = ktsat.prove(board, closed=True, time_limit=120).proof
    assert abs(named(proof) - (999 if turns else 0)).max() < 12


def random_weighing(chance, case):
    def some():
        return chance.sample(case.squares, chance.randint(1, len(case.squares)))

    weighing = {
        key: chance.randint(-2, 2)
        for key in ("even", "odd", "hub")[: 3 - case.closed]
        if chance.random() < 0.5
    }
    weighing["squares"] = [[*square, chance.randint(-2, 2)] for square in some()[: chance.randint(0, 9)]]
    regions = [some() for _ in range(chance.randint(0, 2))]
    sound = [each for each in regions if len(each) < len(case.squares) or not case.closed]
    return weighing | {"regions": [{"weight": chance.randint(1, 2), "squares": each} for each in sound]}


def test_the_checkers_sums_are_those_of_the_definition():
    for seed in range(600):
        case = random_case(seed, clues=False)
        data = document(case, [random_weighing(random.Random(seed), case)])
        weighing = data["proof"][0]
        weight = {square: weighing.get(("even", "odd")[sum(square) % 2], 0) for square in case.squares}
        weight |= {(r, c): weight[r, c] + extra for r, c, extra in weighing["squares"]} | {
            "hub": weighing.get("hub", 0)
        }
        regions = [(each["weight"], set(map(tuple, each["squares"]))) for each in weighing["regions"]]
        moves = [move for move in itertools.combinations(case.squares, 2) if case.joined(*move)]
        moves += [] if case.closed else [(square, "hub") for square in case.squares]
        worths = {
            frozenset((a, b)): weight[a]
            + weight[b]
            + sum(w for w, each in regions if (a in each) != (b in each))
            for a, b in moves
        }
        decided = dict.fromkeys(list(worths)[:: 1 + seed % 7][: seed % 4], seed % 3 > 0)
        available = sum(
            worth * decided[move] if move in decided else max(0, worth) for move, worth in worths.items()
        )
        required = 2 * (sum(weight.values()) + sum(w for w, _ in regions))
        assert checker.weigh(checker.Question(data["problem"]), weighing, decided) == (available, required), (
            case
        )


def test_the_sums_for_large_weighings_are_the_checkers():
    for seed in range(600):
        case = random_case(seed, clues=False)
        data = document(case, [random_weighing(random.Random(seed), case)])
        ends = [end for end in (case.start, case.end) if end]
        given = [("hub", end) for end in ends] if not case.closed else [ends] if case.end else []
        decided = {frozenset(move): True for move in given}
        sums = checker.weigh(checker.Question(data["problem"]), data["proof"][0], decided)
        assert bulk_sums(case.problem(), data["proof"][0], Budget()) == sums, case


@pytest.mark.parametrize(
    "step",
    [
        {"squares": [[0, 0, 1], [0, 0, 1]]},
        {"squares": [[-1, 0, 1]]},
        {"squares": [[0, 1, 1]]},
        {"squares": [[0, 0, 1.0]]},
        {"squares": [[0, 0, 2**40]]},
        {"hub": -1},
        {"regions": [{"weight": -1, "squares": [[0, 0]]}]},
        {"regions": [{"weight": 1, "squares": []}]},
        {"regions": [{"weight": 1, "squares": [[0, 0], [1, 0], [1, 1]]}]},
    ],
)
def test_an_unsound_large_weighing_is_left_to_the_checker(step):
    assert bulk_sums(ktsat.parse("#.\n##", closed=True), step, Budget()) is None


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
