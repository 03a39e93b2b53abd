"""Each claim is checked, or named as not checked. One that its own document contradicts is a fault."""

import copy
import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import ktsat
from ktsat import certificate_checker, checker, theorem_checker

FORGED = Path(__file__).with_name("forged")
RING = ktsat.Board.rectangle(3, 3).without([(1, 1)])


def claims(result):
    return {claim.kind: claim.checked for claim in result.claims}


def tally(result):
    return {(claim.kind, claim.checked): claim.times for claim in result.claims}


def document_of(result, tmp_path):
    ktsat.save(result, tmp_path / "answer.json")
    return json.loads((tmp_path / "answer.json").read_text())


def with_an_objective():
    model = ktsat.build_model("3x4")
    model.cp_model.minimize(model.step((0, 0)))
    return ktsat.solve(model)


ANSWERS = {
    "tour": (lambda: ktsat.solve("3x4"), {"tour": True}),
    "proof": (lambda: ktsat.solve("4x4"), {"no-tour": True}),
    "certificate": (lambda: ktsat.solve("5x5", magic=True), {"no-tour": True}),
    "unique": (lambda: ktsat.solve(RING, closed=True, unique=True), {"tour": True, "only-one": True}),
    "second": (lambda: ktsat.solve("3x4", unique=True), {"tour": True, "second-tour": True}),
    "puzzle": (lambda: ktsat.puzzle("5x5"), {"tour": True, "only-one": True}),
    "optimum": (lambda: ktsat.optimize("4x4", "longest"), {"tour": True, "value": True, "best": False}),
    "full length": (lambda: ktsat.optimize("3x4", "longest"), {"tour": True, "value": True, "best": True}),
    "repair": (lambda: ktsat.repair("3x3"), {"tour": True, "value": True, "fewest-changes": False}),
    "no change": (lambda: ktsat.repair("3x4"), {"tour": True, "value": True, "fewest-changes": True}),
    "no repair": (lambda: ktsat.repair("3x3", change="add"), {"no-tour": True, "no-repair": False}),
    "objective": (with_an_objective, {"tour": True, "custom-rules": False, "value": False, "best": False}),
    "hint": (lambda: ktsat.hint("3x4", start=(0, 0)), {"next-step": False}),
    "lost": (lambda: ktsat.hint("5x5", start=(0, 1)), {"no-tour": True, "lost-after": True}),
    "count": (lambda: ktsat.count("3x4"), {"count": False}),
    "starts": (lambda: ktsat.starts("3x4"), {"starts": False}),
    "lesson": (lambda: ktsat.teach("warnsdorff", "5x5"), {"tour": True}),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_a_result_its_document_and_its_verdict_agree(name, tmp_path):
    make, expected = ANSWERS[name]
    result = make()
    document = document_of(result, tmp_path)
    assert {claim["kind"]: claim["checked"] for claim in document["claims"]} == expected
    for each in (result, ktsat.check(result), ktsat.check(document), ktsat.draw(document)):
        assert claims(each) == expected
        assert ("Not checked:" in str(each)) == (not all(expected.values()))
    assert "proved optimal" not in str(result)

    # A verdict keeps only the first witness, and must not forget what else was said.
    assert claims(ktsat.check(document_of(ktsat.check(document), tmp_path))).keys() == expected.keys()


@pytest.mark.parametrize("suffix", ["txt", "csv"])
@pytest.mark.parametrize("name", ["optimum", "repair", "objective"])
def test_a_tour_with_a_caveat_reads_back(name, suffix, tmp_path):
    result = ANSWERS[name][0]()
    ktsat.save(result, tmp_path / f"tour.{suffix}")
    assert list(ktsat.check(tmp_path / f"tour.{suffix}").tour) == list(result.tour)


def test_the_solvers_word_is_called_that():
    assert ktsat.repair("3x3").reason.endswith("The solver finds that no smaller removal works.")
    assert ktsat.optimize("4x4", "longest").reason == "It has 14 moves, which the solver finds to be optimal."
    assert ktsat.optimize("3x4", "longest").reason == "It has 11 moves, which nothing can beat."


# Forged documents


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("puzzle_not_unique.json", 0, "Checked: the tour.\nNot checked: that it is the only one.\n"),
        ("booklet_not_unique.jsonl", 0, "Not checked: that it is the only one (2 answers)."),
        ("optimal_jsonl.jsonl", 0, "Not checked: that it is the best (2 answers)."),
        ("optimal_no_value.json", 1, "the tour beats its own bound.\nNot checked: that it is the best."),
        ("hint_moved.json", 0, "cannot be finished after step 1"),
        ("second_is_first_reversed.json", 1, "the second tour is the first again"),
        ("second_and_certificate.json", 1, "both that the tour is the only one, and that there is a second"),
        ("clue_1_unique.json", 0, "Checked: the tour; that it is the only one."),
        ("other_piece.json", 0, "no open alfil's tour"),
        ("problem_twice.json", 2, "the key 'problem' stands twice"),
        ("longest_impossible.json", 1, "a proof rules out only full tours"),
    ],
)
def test_check(name, code, words, cli):
    done = cli("check", FORGED / name)
    assert (done.code, words in done.out + done.err) == (code, True), done


@pytest.mark.parametrize(
    ("stand_alone", "name", "code", "words"),
    [
        (certificate_checker, "clue_1_unique.json", 0, "the only closed tour"),
        (certificate_checker, "second_and_certificate.json", 1, "there is a second"),
        (
            certificate_checker,
            "other_piece.json",
            0,
            "8x8 board with leaps [[2, 2]] that has step 1 on [0, 0]",
        ),
        (certificate_checker, "problem_twice.json", 2, "stands twice"),
        (checker, "problem_twice.json", 2, "stands twice"),
        (theorem_checker, "problem_twice.json", 2, "stands twice"),
        (checker, "longest_impossible.json", 1, "only full tours"),
        (checker, "puzzle_not_unique.json", 0, "uniqueness"),
    ],
)
def test_the_stand_alone_checkers(stand_alone, name, code, words, capsys):
    assert stand_alone.main([str(FORGED / name)]) == code
    assert words in "".join(capsys.readouterr())


def test_a_claim_is_not_carried_over_to_another_question():
    verdict = ktsat.check(FORGED / "hint_moved.json", start=(0, 0), clues={2: (0, 2)})
    assert (verdict.status, claims(verdict), "step 1" in str(verdict)) == ("valid", {"no-tour": True}, False)
    verdict = ktsat.check(ktsat.optimize("3x4", "longest"), goal="fewest-turns")
    assert (claims(verdict), "for fewest-turns" in verdict.headline) == ({"tour": True}, True)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("tour", {"count": "0"}),
        ("tour", {"claims": [{"kind": "the prettiest"}]}),
        ("tour", {"claims": 7}),
        ("lesson", {"tour_exists": False}),
        ("proof", {"count": "12"}),
        ("proof", {"unique": True}),
        ("proof", {"starts": [[0, 0]]}),
        ("proof", {"optimal": True}),
        ("proof", {"second": [[0, 0]]}),
        ("second", {"unique": True}),
        ("second", {"difficulty": "easy"}),
        ("puzzle", {"unique": False}),
        ("optimum", {"value": 15}),
        ("optimum", {"value": None, "bound": 13}),
        ("optimum", {"value": None, "bound": 15}),
        ("optimum", {"bound": "14"}),
        ("objective", {"bound": 0}),
        ("repair", {"value": 0}),
        ("repair", {"remove": [[1, 1], [1, 1]], "value": 2, "bound": 2}),
        ("lost", {"squares": [[2, 2]]}),
        ("lost", {"step": 2}),
    ],
)
def test_a_contradiction_is_a_fault(name, changes, tmp_path):
    assert ktsat.check(document_of(ANSWERS[name][0](), tmp_path) | changes).status == "faulty"


def test_a_listed_claim_is_not_believed(tmp_path):
    listed = [{"kind": "only-one", "checked": True}, {"kind": "best", "checked": True}]
    document = document_of(ktsat.solve("3x4"), tmp_path) | {"claims": listed}
    for result in (ktsat.check(document), ktsat.draw(document)):
        assert claims(result) == {"tour": True, "only-one": False, "best": False}
    assert [each["checked"] for each in document_of(ktsat.draw(document), tmp_path)["claims"]] == [1, 0, 0]


def test_another_numbering_is_a_second_tour_only_where_the_question_fixes_that(tmp_path):
    for question, is_a_second in (({}, False), ({"start": (0, 0)}, False), ({"clues": {5: (2, 2)}}, True)):
        document = document_of(ktsat.solve(RING, closed=True, start=(0, 0)), tmp_path)
        problem = document_of(ktsat.Problem(RING, closed=True, **question), tmp_path)["problem"]
        first, *rest = document["tour"]
        verdict = ktsat.check(document | {"problem": problem, "second": [first, *rest[::-1]]})
        assert verdict.status == ("valid" if is_a_second else "faulty")


def test_a_magic_tour_and_its_reverse_are_two(tmp_path):
    magic = ktsat.solve("2x4", piece="king", magic=True)
    moves = [tuple(pair) for pair in magic.tour.to_networkx().edges]
    fixed = ktsat.solve(magic.problem, use=moves, unique=True)
    assert (fixed.unique, ktsat.count(fixed.problem).value > 1) == (False, True)
    forged = {"unique": True, "second": None, "claims": [], "certificate": {"cases": [{"by": "search"}]}}
    assert "another numbering" in ktsat.check(document_of(fixed, tmp_path) | forged).reason


# Values in Python


def test_a_tour_does_not_share_its_callers_buffer():
    solved = ktsat.solve("3x4").tour
    for cells in (solved.cells.copy(), np.tile(solved.cells, 2)[:12]):
        verdict = ktsat.check(ktsat.Tour(solved.problem, cells))
        cells[:] = 0  # It is still the caller's to write to.
        assert (verdict.tour.checked, verdict.tour) == (True, solved)


@pytest.mark.parametrize("copier", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_of_a_checked_tour_cannot_be_written_to(copier):
    tour = copier(ktsat.solve("3x4").tour)
    for array in (tour.cells, tour.problem.board.cells):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize(
    "changes",
    [
        {"problem": ktsat.Problem(ktsat.Board.rectangle(4, 4))},
        {"reason": "Valid: 4x4 has a tour."},
        {"tour": None},
    ],
)
def test_a_changed_verdict_vouches_for_nothing(changes):
    for verdict in (ktsat.check(ktsat.solve("3x4")), ktsat.check(FORGED / "optimal_jsonl.jsonl")):
        changed = replace(verdict, **changes)
        assert (changed.evidence, changed.claims, "Valid" in str(changed)) == (None, (), False)


def test_a_changed_result_claims_no_more_than_it_holds():
    second = ktsat.solve("3x4", unique=True)
    assert claims(replace(second, unique=True, second=None)) == {"tour": True, "only-one": False}
    unique = ktsat.solve(RING, closed=True, unique=True)
    lost = ktsat.hint("5x5", clues={1: (0, 0), 2: (1, 2), 3: (2, 4), 4: (0, 3), 5: (2, 2), 6: (4, 3)})
    assert not claims(replace(lost, step=1, squares=((0, 0),)))["lost-after"]
    for changed in (
        replace(second, unique=True),
        replace(second, second=second.tour),
        replace(unique, unique=False),
        replace(ktsat.optimize("4x4", "longest"), value=15, bound=15),
        replace(ktsat.repair("3x3"), value=0, bound=0),
    ):
        assert (changed.evidence, any(claims(changed).values())) == (None, False)
        assert str(changed).startswith("Unknown")


def test_draw_holds_a_value_against_the_board():
    found, refuted = ktsat.solve("3x4"), ktsat.solve("4x4")
    for value in (found, found.tour, refuted, refuted.proof):
        assert ktsat.draw(value, value.problem).evidence == "checked"
        with pytest.raises(ktsat.InputError, match="does not hold"):
            ktsat.draw(value, "5x5")
    with pytest.raises(ktsat.InputError, match="not closed"):
        ktsat.draw(found, closed=True)
    with pytest.raises(ktsat.InputError, match="holds no answer"):
        ktsat.draw(found.problem, "5x5")
    assert ktsat.draw(found.problem.board, closed=True).problem.closed


# Surveys


@pytest.mark.parametrize(
    ("board", "cases"),
    [
        (None, {"rows": "3..4", "cols": "3..5"}),
        (None, {"rows": "2..3", "cols": "2..3", "remove": 2, "pieces": ["king", "wazir"]}),
        ("3x3", {"remove": 4}),
        ("3x3", {"remove": 7, "start": (1, 1)}),
        ("2x2x2", {"remove": 3}),
        (nx.path_graph(4), {"remove": 2}),
    ],
)
def test_a_survey_that_lacks_a_line_says_so(board, cases, tmp_path):
    path = tmp_path / "survey.jsonl"
    with ThreadPoolExecutor(1) as thread:
        survey = ktsat.survey(board, **cases, output=path, executor=thread)
        lines = path.read_text().splitlines(keepends=True)
        assert tally(ktsat.check(path)) == tally(survey) | {("whole-survey", True): 1}
        for gone in (0, len(lines) - 1):
            path.write_text("".join(lines[:gone] + lines[gone + 1 :]))
            verdict = ktsat.check(path)
            assert not claims(verdict)["whole-survey"]
            assert f"the file lacks 1 of its {len(lines)} cases" in verdict.reason
        resumed = ktsat.survey(board, **cases, output=path, executor=thread)
    assert tally(resumed)["whole-survey", False] == len(lines) - 1
    assert claims(ktsat.check(path))["whole-survey"]
    assert claims(replace(survey, tally={"found": 99})) == {"whole-survey": False}


def test_an_old_survey_does_not_say_how_many_cases_it_has():
    verdict = ktsat.check(Path(__file__).parents[1] / "samples/1.0.0/survey-half.jsonl")
    assert (verdict.status, claims(verdict)["whole-survey"]) == ("valid", False)
