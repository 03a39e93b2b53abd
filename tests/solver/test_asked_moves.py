"""Moves to use and to avoid: answers against the brute force, proofs against the checker, and large boards."""

import itertools
import json
import random
from dataclasses import replace

import brute
import numpy as np
import pytest

import ktsat
from ktsat import certificate_checker, checker
from ktsat.formats.document import problem_fields
from ktsat.runtime.budget import Budget
from ktsat.solver.certificates.clashes import clash_with_moves
from ktsat.solver.portfolio import quick_tour
from ktsat.solver.proofs.prover import Prover
from ktsat.solver.remainder import by_remainder
from ktsat.verifier.bulk_weighing import bulk_sums
from ktsat.verifier.proofs import proof_fault


def keeps(case, path, use, avoid):
    made = case.moves(tuple(path))
    return set(map(frozenset, use)) <= made and made.isdisjoint(map(frozenset, avoid))


def questions(count):
    """Random boards that have a tour, each with some of its moves to use and some to avoid."""
    for seed in range(count):
        case, chance = brute.random_case(seed, clues=False), random.Random(seed)
        moves = [move for move in itertools.combinations(case.squares, 2) if case.joined(*move)]
        if len(moves) < 2 or len(case.squares) > 14 or not case.solvable():
            continue
        for _ in range(3):
            asked = chance.sample(moves, min(len(moves), chance.randint(1, 6)))
            cut = chance.randint(0, len(asked))
            use, avoid = asked[:cut], asked[cut:]
            if not (case.closed and {case.start, case.end} in map(set, avoid)):
                yield case, use, avoid


def test_answers_agree_with_the_brute_force_and_no_proof_holds_without_its_moves():
    arguments, stitched = set(), 0
    for case, use, avoid in questions(70):
        problem = case.problem().replace(use=use, avoid=avoid)
        result = ktsat.solve(problem)
        if any(keeps(case, path, use, avoid) for path in case.numberings()):
            assert case.accepts(result.tour) and keeps(case, result.tour, use, avoid)
        else:
            assert result.proof.checked
            assert result.reason.startswith("The tour must")
            assert proof_fault(case.problem(), result.proof.steps) is not None
            arguments.add(result.proof.argument)
        order = quick_tour(problem.instance, Budget())
        if order is not None:
            assert keeps(case, problem.graph.names(order), use, avoid)
            stitched += 1
    assert arguments >= {"too-many-moves", "too-few-moves", "forced-loop", "weighing"}
    assert stitched > 10


def test_a_window_proves_only_what_the_checker_accepts():
    chance, proofs = random.Random(0), 0
    moves = sorted(ktsat.move_graph("6x6").edges)
    for _ in range(60):
        asked = chance.sample(moves, 16)
        problem = ktsat.Problem(ktsat.Board.rectangle(6, 6), closed=chance.random() < 0.7)
        problem = problem.replace(use=asked[:8], avoid=asked[8:])
        if problem.instance.settled_counts()[1].max() > 2:
            continue
        prover = Prover(problem.instance, Budget(), np.array(sorted(chance.sample(range(36), 20))))
        for found in (prover.classic(), prover.linear(4)):
            if found is not None:
                assert proof_fault(problem, found if isinstance(found, list) else [found]) is None
                proofs += 1
    assert proofs > 10


def test_the_bulk_sums_are_the_checkers():
    chance = random.Random(0)
    for case, use, avoid in questions(60):
        problem = case.problem().replace(use=use, avoid=avoid)
        step = {
            "odd": chance.randint(-1, 1),
            "squares": [[*square, chance.randint(-3, 3)] for square in case.squares],
            "regions": [{"weight": 2, "squares": [list(case.squares[0])]}],
        }
        question = checker.Question(problem_fields(problem))
        decided = dict.fromkeys([*checker.given_moves(question), *question.use], True)
        decided |= dict.fromkeys(question.avoid, False)
        assert bulk_sums(problem, step, Budget()) == checker.weigh(question, step, decided)


NO_TOUR = [
    ({"use": ["d4:b3", "d4:b5", "d4:c2"]}, "too-many-moves", "too many at (d4)"),
    ({"use": ["d4:b3", "d4:b5"], "start": "d4"}, "too-many-moves", "it is an end"),
    ({"use": ["c3:e4", "e4:f6", "f6:d5", "d5:c3"]}, "forced-loop", "close a loop of 4 squares"),
    ({"use": ["a1:b3"], "start": "a1", "end": "b3"}, "forced-loop", "joins the two ends after only 2"),
    ({"avoid": ["a1:b3"], "closed": True}, "too-few-moves", "must avoid (b3)-(a1)"),
    ({"use": ["b3:d4", "d4:c2"], "closed": True}, "forced-loop", "must use (d4)-(b3) and (d4)-(c2)"),
]


@pytest.mark.parametrize("size", ["8x8", "20x20"])
@pytest.mark.parametrize(("question", "argument", "words"), NO_TOUR)
def test_a_no_is_a_weighing_that_names_the_moves(size, question, argument, words, tmp_path):
    result = ktsat.solve(size, **question)
    assert result.proof.argument == argument and words in result.reason
    (figure,) = result.figures
    assert set(result.problem.use) <= set(figure.forced) and figure.unused == result.problem.avoid

    ktsat.save(result, tmp_path / "no.json")
    document = json.loads((tmp_path / "no.json").read_text())
    assert document["format"] == "ktsat/3"
    assert checker.check_document(document).startswith("Proved")
    asked = document["problem"].get("use") or document["problem"]["avoid"]
    asked.pop()
    with pytest.raises(checker.Fault):
        checker.check_document(document)


def test_a_damaged_proof_fails():
    result = ktsat.solve("8x8", use=["c3:e4", "e4:f6", "f6:d5", "d5:c3"])
    (step,) = result.proof.steps
    assert proof_fault(result.problem, [{"regions": step["regions"]}]) is not None
    assert proof_fault(result.problem, [{"squares": step["squares"]}]) is not None
    split = {"split": [list(square) for square in result.problem.use[0]]}
    assert "already decided" in proof_fault(result.problem, [split, step, step])


def test_a_whole_loop_of_used_moves_is_a_closed_tour_and_no_open_one():
    loop = list(ktsat.solve("20x20", closed=True).tour)
    use = list(zip(loop, loop[1:] + loop[:1], strict=True))
    assert ktsat.solve("20x20", closed=True, use=use).status == "found"
    assert ktsat.solve("20x20", closed=True, start=loop[0], end=loop[-1], use=use).status == "found"
    assert "one move more than an open tour has" in ktsat.solve("20x20", use=use).reason
    assert {ktsat.solve("20x20", use=use[1:]).tour[end] for end in (0, -1)} == set(loop[:2])


@pytest.mark.parametrize("question", [{"closed": True}, {}, {"wrap": "torus"}])
def test_stitching_keeps_many_moves_and_a_chain(question):
    chance = random.Random(1)
    planted = [(row, 29 - col) for row, col in ktsat.solve("30x30", **question).tour]
    moves = list(itertools.pairwise(planted))
    use = moves[400:460] + chance.sample(moves, 60)
    others = sorted(
        set(map(frozenset, ktsat.move_graph("30x30").edges)) - set(map(frozenset, moves)), key=sorted
    )
    avoid = [tuple(move) for move in chance.sample(others, 200)]
    result = ktsat.solve("30x30", use=use, avoid=avoid, **question)
    case = brute.rectangle(30, 30, **question)
    assert result.stats["engine"] == "stitching"
    assert case.accepts(result.tour) and keeps(case, result.tour, use, avoid)


@pytest.mark.parametrize("asked", [{"avoid": ["3,3:4,5"]}, {"use": ["3,3:5,4"]}, {"use": ["1,2:2,4"]}])
def test_a_walked_path_that_clashes_with_them_has_a_certificate(asked):
    walk = {"start": (1, 2), "clues": {2: (3, 3), 3: (4, 5)}}
    result = ktsat.solve("40x40", **walk, **asked)
    assert result.status == "impossible" and result.evidence == "checked"
    assert result.certificate.data["cases"] == [{"by": "moves"}]


def test_certificates_that_lean_on_them_hold_only_where_there_is_no_tour():
    passed = 0
    for case, use, avoid in questions(60):
        path = next(case.numberings())
        for length in range(2, min(5, len(path))):
            clued = replace(case, start=path[0], end=None, clues=dict(enumerate(path[1:length], 2)))
            problem = clued.problem().replace(use=use, avoid=avoid)
            has_a_tour = any(keeps(clued, tour, use, avoid) for tour in clued.numberings())
            question = certificate_checker.Question(problem_fields(problem))
            given = certificate_checker.Case(question, list(enumerate(path[:length], 1)), None)
            clashes = certificate_checker.by_moves(given, {})
            assert not (clashes and has_a_tour)
            found = clash_with_moves(problem.instance) or by_remainder(problem, Budget())
            assert (found is None) == has_a_tour
            if found is not None:
                certificate_checker.check_certificate(question, found.data)
                passed += 1
    assert passed > 20


@pytest.mark.slow
def test_steering_keeps_them_beside_clues():
    planted = [(col, 19 - row) for row, col in ktsat.solve("20x20").tour]
    moves = list(itertools.pairwise(planted))
    use, clues = [*moves[99:103], moves[250]], {101: planted[100], 300: planted[299]}
    avoid = [
        move for move in sorted(ktsat.move_graph("20x20").edges)[200::40] if {*move} not in map(set, moves)
    ]
    result = ktsat.solve("20x20", clues=clues, use=use, avoid=avoid)
    case = brute.rectangle(20, 20, clues=clues)
    assert result.stats["engine"] == "steering"
    assert case.accepts(result.tour) and keeps(case, result.tour, use, avoid)
