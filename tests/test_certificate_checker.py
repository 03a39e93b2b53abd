"""The stand-alone checker of certificates, against a brute force. Nothing here goes through ktsat's engines."""

import itertools
import json
import random
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import networkx as nx
import pytest
from brute import ROOT, SYMMETRIC, maps_of, random_case, rectangle
from pysat.solvers import Glucose4

from ktsat import certificate_checker as checker

SHORT_ARGUMENTS = ["repeats", "colours", "distance", "parity", "sums"]


def problem_of(case, **rules):
    rows = [
        "".join("#" if (r, c) in case.squares else "." for c in range(case.cols)) for r in range(case.rows)
    ]
    clues = [[step, *square] for step, square in case.clues.items()]
    given = {"wrap": case.wrap, "closed": case.closed, "start": case.start, "end": case.end, "clues": clues}
    return json.loads(json.dumps({"rows": rows, "leaps": case.leaps, **given, **rules}))


def holds(problem, *cases, known=None, **more):
    try:
        checker.check_certificate(checker.Question(problem), {"cases": list(cases), **more}, known)
    except checker.Fault:
        return False
    return True


def with_wild_clues(seed):
    case, chance = random_case(seed), random.Random(seed)
    steps = chance.choices(range(1, len(case.squares) + 1), k=chance.randint(0, 3))
    return replace(case, clues={step: chance.choice(case.squares) for step in steps})


def refutation(problem, motion=None, known=None, **variables):
    """An argument by clauses, if a SAT solver finds that they have no solution. Regions are added as needed."""
    question = checker.Question(problem)
    case = checker.Case(question, question.given, known)
    case.image = motion and question.grid.image_under(motion)
    formula, regions = checker.Formula(case, variables), []
    while True:
        with Glucose4(
            bootstrap_with=formula.clauses + [formula.border(each) for each in regions], with_proof=True
        ) as solver:
            if not solver.solve():
                lines = [line.split()[:-1] for line in solver.get_proof() if not line.startswith("d")]
                lemmas = [{"region": each} for each in regions] + [
                    [int(word) for word in line] for line in lines
                ]
                return {"by": "clauses", "motion": motion and list(motion), "lemmas": lemmas, **variables}
            true = set(solver.get_model())
        cycles = list(
            nx.connected_components(nx.Graph(tuple(move) for move, v in formula.uses.items() if v in true))
        )
        if len(cycles) < 2:
            return None
        regions += [[list(square) for square in cycle] for cycle in cycles if "hub" not in cycle]


@pytest.mark.slow
def test_clues():
    used = Counter()
    for case in map(with_wild_clues, range(400)):
        problem, exists = problem_of(case), case.solvable()
        if len(case.squares) < 3:
            continue
        for name in SHORT_ARGUMENTS:
            if holds(problem, {"by": name}):
                assert not exists, (name, case)
                used[name] += 1
        if len(case.squares) < 13:
            assert holds(problem, {"by": "search"}) != exists, case
        argument = refutation(problem, stretches=[[1, len(case.squares)]])
        assert exists or (argument and holds(problem, argument)) or holds(problem, {"by": "repeats"}), case
        assert not (exists and argument), case
        assert not (exists and refutation(problem, stretches=[[2, 3]], moves=True)), case
    assert min(used[name] for name in ("repeats", "colours", "distance")) > 10


def test_moves_to_use_and_avoid():
    verdicts = Counter()
    for seed in range(200):
        case, chance = random_case(seed, clues=False), random.Random(seed)
        moves = [move for move in itertools.combinations(case.squares, 2) if case.joined(*move)]
        if len(moves) < 3:
            continue
        use, avoid = chance.sample(moves, 2)
        made = (case.moves(tour) for tour in case.numberings())
        exists = any(frozenset(use) in each and frozenset(avoid) not in each for each in made)
        problem = problem_of(case, use=[use], avoid=[avoid])
        argument = refutation(problem, moves=True)
        assert (argument is None) == exists, case
        assert exists or holds(problem, argument), case
        verdicts[exists] += 1
    assert min(verdicts[True], verdicts[False]) > 20


@pytest.mark.slow
def test_symmetry():
    ends = [{}, {"start": (0, 0)}, {"clues": {2: (0, 1)}}]
    cases = [replace(case, **given) for case in SYMMETRIC for given in ends] + [
        random_case(seed) for seed in range(200)
    ]
    verdicts = Counter()
    for case, (kind, motions) in itertools.product(cases, checker.MOTIONS.items()):
        problem = problem_of(case, symmetry=kind)
        question = checker.Question(problem)
        for motion in motions:
            image = question.grid.image_under(motion)
            if image is None or len(case.squares) < 2:
                continue
            assert image in maps_of(case)
            exists = any(
                case.moves(tour) == case.moves(tuple(map(image.get, tour))) for tour in case.numberings()
            )
            asked = checker.Case(question, question.given, None)
            asked.image = image
            by_parity = checker.by_parity(asked, {})
            assert not (exists and by_parity), (case, motion)
            argument = refutation(problem, motion, stretches=[[1, len(case.squares)]], moves=True)
            assert (argument is None) == exists, (case, motion)
            assert exists or checker.by_clauses(asked, argument), (case, motion)
            verdicts[exists, by_parity] += 1
    assert len(verdicts) == 3


def test_every_motion_needs_its_case():
    problem = problem_of(rectangle(8, 8, closed=True), symmetry="mirror")
    cases = [{"by": "parity", "motion": list(motion)} for motion in checker.MOTIONS["mirror"]]
    assert holds(problem, *cases)
    assert not holds(problem, *cases[1:])
    assert not holds(problem | {"symmetry": "half-turn"}, *cases)
    assert not holds(problem | {"symmetry": None}, *cases)


@pytest.mark.parametrize(("side", "is_ruled_out"), [(6, False), (8, True), (10, False), (12, True)])
def test_quarter_turns(side, is_ruled_out):
    problem = problem_of(rectangle(side, side, closed=True), symmetry="quarter-turn")
    assert holds(problem, {"by": "parity", "motion": [True, False, True]}) == is_ruled_out


@pytest.mark.parametrize(
    ("rows", "cols", "is_ruled_out"),
    [
        (5, 5, True),
        (4, 5, True),
        (6, 6, True),
        (6, 10, True),
        (8, 8, False),
        (4, 18, False),
        (6, 12, False),
        (1, 1, False),
    ],
)
def test_sums(rows, cols, is_ruled_out):
    assert holds(problem_of(rectangle(rows, cols), magic=True), {"by": "sums"}) == is_ruled_out


@pytest.mark.slow
def test_sums_never_rule_out_a_magic_tour():
    def is_magic(tour):
        lines = [Counter(), Counter()]
        for step, square in enumerate(tour, 1):
            for axis in (0, 1):
                lines[axis][square[axis]] += step
        return all(len(set(sums.values())) == 1 for sums in lines)

    pieces = [[(0, 1), (1, 2)], [(0, 1), (0, 3)], [(0, 1), (1, 1), (1, 2)], [(0, 1), (1, 2), (0, 3)]]
    cases = [rectangle(*size, leaps=leaps) for leaps in pieces for size in ((2, 2), (2, 4), (1, 3))]
    magic = 0
    for case in cases + [random_case(seed) for seed in range(150)]:
        problem, exists = problem_of(case, magic=True), any(map(is_magic, case.numberings()))
        assert not (exists and holds(problem, {"by": "sums"})), case
        assert len(case.squares) > 12 or holds(problem, {"by": "search"}) != exists, case
        magic += exists and len(case.squares) > 1
    assert magic


@pytest.mark.slow
def test_the_only_tour():
    verdicts = Counter()
    for case in map(random_case, range(300)):
        tours = list(case.numberings())
        if not tours or len(case.squares) < 3:
            continue
        is_unique = len(set(tours if case.clues else map(case.moves, tours))) == 1
        variables = {"stretches": [[1, len(case.squares)]]} if case.clues else {"moves": True}
        problem, known = problem_of(case), list(tours[0])
        argument = refutation(problem, known=known, **variables)
        assert (argument is not None) == is_unique, case
        assert not is_unique or (holds(problem, argument, known=known) and not holds(problem, argument)), case
        verdicts[is_unique] += 1
    assert min(verdicts[True], verdicts[False]) > 10


def test_no_certificate_passes_for_a_question_that_has_a_tour():
    solvable = rectangle(5, 5, clues={1: (0, 0), 13: (2, 2)}, leaps=[(0, 1)])
    impossible = problem_of(replace(solvable, clues={1: (0, 0), 3: (1, 1), 5: (2, 2), 25: (4, 4)}))
    argument = refutation(impossible, stretches=[[1, 25]])
    assert solvable.solvable()
    assert holds(impossible, argument)
    assert not holds(impossible, argument, steps=[1, 3])
    chance = random.Random(0)
    for _ in range(60):
        wild = [
            [chance.choice((-1, 1)) * chance.randint(1, 300) for _ in range(chance.randint(0, 2))]
            for _ in range(5)
        ]
        assert not holds(problem_of(solvable), argument | {"lemmas": argument["lemmas"] + wild})


@pytest.mark.parametrize(
    "junk", [None, 1.5, "x", [], [[]], [[0]], [[1.0]], [{"region": []}], [[10**30, 1]], {"a": 1}, True]
)
@pytest.mark.parametrize("key", ["by", "motion", "lemmas", "stretches", "moves"])
def test_damaged_arguments(key, junk):
    problem = problem_of(rectangle(3, 4), symmetry="half-turn")
    assert not holds(
        problem, {"by": "clauses", "moves": True, "stretches": [[1, 12]], "lemmas": [], key: junk}
    )


def test_it_runs_alone(tmp_path):
    shutil.copy(ROOT / "ktsat/certificate_checker.py", tmp_path)

    def alone(**changes):
        problem = problem_of(rectangle(5, 5, clues={2: (0, 0)}))
        document = {"format": "ktsat/2", "problem": problem, "status": "impossible"}
        (tmp_path / "a.json").write_text(
            json.dumps(document | {"certificate": {"cases": [{"by": "colours"}]}} | changes)
        )
        done = subprocess.run(
            [sys.executable, "-I", "-S", "certificate_checker.py", "a.json"],
            cwd=tmp_path,
            capture_output=True,
        )
        assert b"Traceback" not in done.stderr
        return done.returncode

    assert alone() == 0
    assert alone(certificate={"cases": [{"by": "distance"}]}) == alone(status="found") == 1
    assert alone(problem={"novel": 1}) == alone(format="ktsat/9") == 2
    assert alone(certificate=None) == 3
