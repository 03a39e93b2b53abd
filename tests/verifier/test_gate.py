"""Only the verifier marks anything as checked: not an engine, not a hand, and not a document."""

import ast
import copy
import html
import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from brute import ROOT

import ktsat
from ktsat.core.figure import Figure, Mark
from ktsat.runtime.errors import Bug
from ktsat.solver.engine import Refuted, Toured
from ktsat.solver.portfolio import Found

TOUR = [0, 6, 8, 1, 7, 9, 2, 11, 5, 3, 10, 4]  # Of 3x4. It does not close.
COLOUR_COUNT = [{"even": 1, "odd": -1}]  # It rules out a closed tour of an odd board.


def question(rows, cols, **keywords):
    return ktsat.Problem(ktsat.Board.rectangle(rows, cols), **keywords)


def square_by_square(side):
    """The colour count, with so many squares named that it is verified in bulk."""
    return [{"squares": [[row, col, (-1) ** (row + col)] for row in range(side) for col in range(side)]}]


@pytest.fixture
def engine_says(monkeypatch):
    def install(outcome):
        monkeypatch.setattr("ktsat.solver.answers.search", lambda *_, **__: Found(outcome, "stand-in"))

    return install


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(value, suffix):
    ktsat.save(value, f"saved{suffix}")
    return Path(f"saved{suffix}").read_text()


def shown(value):
    """The words of its text, its picture and its page, each on one line. A PNG is painted from the same words."""
    picture = " ".join(ElementTree.fromstring(saved(value, ".svg")).itertext())
    page = html.unescape(re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", saved(value, ".html")))
    return [" ".join(words.split()) for words in (str(value), saved(value, ".txt"), picture, page)]


def unquoted(words):
    return re.sub(r'says \(not verified\): "[^"]*"', "", words)


def assert_unknown(value, fault):
    for words in shown(value):
        assert "Unknown" in words
        assert fault in words
        assert not re.search("Impossible|Found|was checked|solver's word", words)
    document = json.loads(saved(value, ".json"))
    assert [document[key] for key in ("status", "evidence", "tour", "proof")] == ["unknown", None, None, None]
    assert saved(value, ".csv").startswith("unknown\n")
    assert ktsat.draw(value).evidence is None


# Engines


@pytest.mark.parametrize(
    ("arguments", "order", "fault"),
    [
        ("", [*TOUR[:-2], 4, 10], "is not a knight's move"),
        ("", [*TOUR[:-1], 3], "repeats step 10"),
        ("", TOUR[:-1], "1,0 is never visited"),
        ("", [*TOUR[:-1], 12], "leaves the board"),
        ("--closed", TOUR, "not closed"),
        ("--start 1,0", TOUR, "should be at 1,0"),
        ("--clue 2=2,1", TOUR, "should be at 2,1"),
    ],
)
def test_an_engines_false_tour_is_a_bug(cli, engine_says, arguments, order, fault):
    engine_says(Toured(np.array(order)))
    done = cli(f"solve 3x4 {arguments} -o a.json")
    assert (done.code, done.out, Path("a.json").exists()) == (70, "", False)
    assert fault in done.err


@pytest.mark.parametrize("steps", [COLOUR_COUNT, square_by_square(20), [], [{"split": [[0, 0], [1, 2]]}]])
def test_an_engines_false_proof_is_a_bug(cli, engine_says, steps):
    engine_says(Refuted(steps))
    with pytest.raises(Bug, match="faulty proof"):
        ktsat.solve("20x20", closed=True)
    assert cli("prove 20x20 --closed").code == 70


def test_an_engines_true_answers_pass(engine_says):
    engine_says(Toured(np.array(TOUR)))
    assert ktsat.solve("3x4").evidence == "checked"
    for steps in (COLOUR_COUNT, square_by_square(21)):
        engine_says(Refuted(steps))
        assert ktsat.solve("21x21", closed=True).evidence == "checked"


# Hands


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        ([{}], "proves nothing"),
        (COLOUR_COUNT, "proves nothing"),
        ([], "a case is missing"),
        (None, "list"),
        ([7], "step 1"),
        ([{"even": 0.5}], "integers"),
        ([{"squares": [[8, 8, 1]]}], "not a square"),
        ([{"split": [np.zeros(2), np.ones(2)]}], "does not hold"),
    ],
)
def test_a_false_proof_by_hand(steps, fault):
    assert_unknown(ktsat.Proof(question(8, 8, closed=True), steps, reason="Impossible, truly."), fault)


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (range(12), "is not a knight's move"),
        (TOUR[:5], "never visited"),
        ([*TOUR[:-1], 99], "leaves the board"),
        ([*TOUR[:-1], -8], "leaves the board"),
        ([], "no squares"),
        (3, "no squares"),
        ([TOUR], "no squares"),
    ],
)
def test_a_false_tour_by_hand(cells, fault):
    tour = ktsat.Tour(question(3, 4), cells)
    assert_unknown(tour, fault)
    assert_unknown(ktsat.Result(problem=tour.problem, status="found", evidence="checked", tour=tour), fault)


def test_a_true_tour_by_hand_is_verified_when_it_is_shown():
    tour = ktsat.Tour(question(3, 4), TOUR)
    assert not tour.checked
    assert str(tour).startswith("Found an open knight's tour")
    assert json.loads(saved(tour, ".json"))["evidence"] == "checked"


def test_a_path_that_misses_squares_is_not_called_a_tour():
    assert str(ktsat.Tour(question(4, 4, goal="longest"), [0, 6])).startswith("Found an open knight's path")


def test_a_true_proof_by_hand_is_verified_and_its_words_are_quoted():
    figure = Figure((Mark("x", "a trap", ((0, 0),)),))
    proof = ktsat.Proof(question(5, 5, closed=True), COLOUR_COUNT, reason="Trust me.", figures=(figure,))
    assert "The proof behind these words was checked" in str(proof)
    for words in shown(proof):
        assert 'Its author says (not verified): "Trust me."' in words
        assert "marks and captions, which are not verified" in words
    assert json.loads(saved(proof, ".json"))["evidence"] == "checked"
    assert not re.search("Trust me|a trap", str(ktsat.draw(proof).proof))


def test_a_proof_that_is_changed_after_the_check():
    result = ktsat.solve("5x5", closed=True)
    assert "was checked" in str(copy.deepcopy(result))
    result.proof.steps[0].clear()
    assert_unknown(result, "proves nothing")
    assert_unknown(result.proof, "proves nothing")


def test_an_answer_that_is_moved_to_another_question():
    no, yes, other = ktsat.solve("5x5", closed=True), ktsat.solve("3x4"), question(4, 4)
    assert_unknown(replace(no.proof, problem=question(6, 6, closed=True)), "proves nothing")
    assert_unknown(replace(no.proof, steps=[{}]), "proves nothing")
    assert_unknown(replace(no, problem=question(6, 6, closed=True)), "another question")
    assert_unknown(replace(yes, problem=other), "another question")
    assert_unknown(replace(yes, problem=other, status="repaired"), "another question")
    assert_unknown(replace(ktsat.repair("3x7", closed=True), remove=()), "another question")


def test_a_status_that_the_answer_does_not_bear_out():
    no, yes = ktsat.solve("5x5", closed=True), ktsat.solve("3x4")
    assert_unknown(replace(no, status="found"), "otherwise than the status")
    assert_unknown(replace(yes, status="impossible"), "otherwise than the status")
    assert_unknown(replace(yes, proof=no.proof), "both a tour and a proof")
    assert_unknown(replace(no, proof=None), "no tour or proof")
    assert_unknown(replace(yes, tour=None), "no tour or proof")


def test_a_false_tour_in_a_result_of_another_kind():
    false = ktsat.Tour(question(3, 4), range(12))
    assert_unknown(replace(ktsat.solve("3x4", unique=True), second=false), "is not a knight's move")
    assert_unknown(replace(ktsat.check(ktsat.solve("3x4")), tour=false), "is not a knight's move")


@pytest.mark.parametrize("status", ["impossible", "found", "partial", "repaired"])
def test_a_result_with_nothing_in_it(status):
    result = ktsat.Result(problem=question(8, 8), status=status, evidence="checked")
    assert result.evidence is None
    assert_unknown(result, "no tour or proof")


def on_the_solvers_word():
    model = ktsat.build_model("5x5", start=(0, 0))
    model.cp_model.add(model.step((0, 1)) == 2)
    return ktsat.solve(model)


def test_the_solvers_own_word_is_still_given():
    assert "rests on the solver's word" in str(on_the_solvers_word())


def test_only_the_gate_sets_the_seal():
    mentions = {}
    for path in (ROOT / "ktsat").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        if re.search(r"\b_seal\b", source):
            lines = ast.unparse(ast.parse(source)).splitlines()  # Without the comments.
            mentions[path.relative_to(ROOT).as_posix()] = [line.strip() for line in lines if "_seal" in line]
    del mentions["ktsat/verifier/gate.py"]
    assert mentions == {
        "ktsat/core/certificate.py": [
            "_seal: bytes | None = field(default=None, init=False, compare=False)",
            "return self._seal is not None and self._seal == fingerprint([self.data])",
            "_seal: bytes | None = field(default=None, init=False, compare=False)",
            "is_checked = self._seal is not None and self._seal == fingerprint([self.weighing])",
        ],
        "ktsat/core/tour.py": ["self._seal = False", "return self._seal"],
        "ktsat/core/proof.py": [
            "_seal: bytes | None = field(default=None, init=False, compare=False)",
            "return self._seal is not None and self._seal == fingerprint(self.steps)",
        ],
    }


# Documents

ANSWERS = {
    "tour": lambda: ktsat.solve("3x4"),
    "proof": lambda: ktsat.solve("4x4"),
    "puzzle": lambda: ktsat.puzzle("5x5"),
    "lesson": lambda: ktsat.teach("warnsdorff", "5x5"),
    "stuck lesson": lambda: ktsat.teach("warnsdorff", "4x4"),
    "repair": lambda: ktsat.repair("3x7", closed=True),
    "tour's verdict": lambda: ktsat.check(ktsat.solve("3x4")),
    "count": lambda: ktsat.count("3x4"),
    "solver's word": on_the_solvers_word,
    "certificate": lambda: ktsat.solve("5x5", clues={1: (0, 0), 2: (0, 1)}),
}


def opened(answer, **changes):
    Path("edited.json").write_text(json.dumps(json.loads(saved(answer, ".json")) | changes))
    return ktsat.draw("edited.json")


@pytest.mark.parametrize("kind", ANSWERS)
def test_a_documents_words_are_quoted_once(kind):
    answer = ANSWERS[kind]()
    reason = 'Forged."\nForged again.'
    drawn = opened(answer, summary="Forged title.", reason=reason, argument="Forged")
    assert (drawn.status, drawn.reason) == (answer.status, reason)
    for words in shown(drawn):
        assert words.count('The document says (not verified): "Forged title. Forged.\' Forged again."') == 1
        assert "Forged" not in unquoted(words)
    if drawn.proof is not None:
        assert "Forged" not in "".join(shown(drawn.proof))
    assert shown(opened(opened(drawn))) == shown(drawn)


@pytest.mark.parametrize("status", ["impossible", "found", "counted", "valid", "=Forged"])
def test_a_document_with_nothing_in_it(status):
    drawn = opened(question(8, 8), status=status, evidence="solver", summary=None)
    assert (drawn.status, drawn.evidence) == (status, None)
    for words in shown(drawn):
        assert "Not verified: the document holds no tour and no proof." in words
        assert not re.search("Impossible|Found|Forged|solver's word", unquoted(words))
    assert saved(drawn, ".csv").startswith("unknown\n")


def test_one_remark_covers_marks_captions_and_notes():
    forged = "Forged\n\x1b[2KImpossible"
    mark = {"symbol": "x", "meaning": forged, "squares": [[0, 0]]}
    figure = {"marks": [mark], "forced": [], "unused": [], "numbers": [], "colours": False, "caption": forged}
    step = {"square": [0, 0], "why": forged, "onward": []}
    for answer, changes in [
        (ktsat.solve("4x4"), {"figures": [figure, figure]}),
        (ktsat.solve("3x4"), {"figures": [figure]}),
        (ktsat.solve("3x4"), {"steps": [step]}),
    ]:
        drawn = opened(answer, **changes)
        for words in shown(drawn):
            assert len(re.findall("The document supplied the [a-z, ]+, which are not verified", words)) == 1
        assert "\x1b" not in str(drawn)
        assert "Forged\n" not in str(drawn)


def test_a_document_without_words_gets_no_quotation():
    answer = ktsat.solve("3x4")
    assert shown(opened(answer)) == shown(answer)


def test_a_drawn_puzzle_hides_its_solution_and_reads_back():
    puzzle = ktsat.puzzle("5x5")
    drawn = opened(puzzle, difficulty="Forged")
    hidden = set(range(6, 25)) - {step for step, _ in puzzle.problem.clues} - {len(puzzle.problem.clues) + 1}
    for words in [*shown(drawn), saved(drawn, ".csv")]:
        assert "Forged" not in words
        assert not hidden & {int(number) for number in re.findall(r"\b\d+\b", words)}
    assert ktsat.read("saved.txt") == ktsat.read("saved.csv") == puzzle.problem


@pytest.mark.parametrize("kind", ["tour", "lesson", "repair"])
def test_the_text_of_a_drawn_tour_reads_back(kind):
    drawn = opened(ANSWERS[kind](), reason="1 2 3\n4 5 6")
    assert ktsat.check(saved(drawn, ".txt")).tour == drawn.tour


def test_a_verdict_cannot_be_made_valid_by_changing_its_status():
    verdict = ktsat.check("1 4 7 10\n12 9 2 5\n3 6 8 11\n")
    assert (verdict.status, replace(verdict, status="valid").evidence) == ("faulty", None)


def test_a_saved_verdict_on_several_answers_holds_nothing_to_verify(cli):
    cli("list 3x4 -o tours.jsonl")
    assert cli("check tours.jsonl -o verdict.json").code == 0
    assert cli("check verdict.json").code == 3
