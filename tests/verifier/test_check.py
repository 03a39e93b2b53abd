import json
from pathlib import Path

import numpy as np
import pytest
from brute import ROOT, SHAPES

import ktsat

ARTICLE = (ROOT / "tests/boards/article_tours.txt").read_text().split("\n\n")[1:]
OPEN = "1 4 7 10\n12 9 2 5\n3 6 11 8\n"


def test_the_articles_tours():
    verdicts = [ktsat.check(grid) for grid in ARTICLE]
    assert [each.status for each in verdicts] == ["valid"] * 10
    assert [each.tour.closed for each in verdicts[:7]] == [True, False, False, False, True, True, True]
    for grid, name in zip(ARTICLE[7:], ("puzzle_2", "puzzle_3", "puzzle_4"), strict=True):
        assert ktsat.check(grid, SHAPES / f"{name}.txt").status == "valid"


@pytest.mark.parametrize(
    "grid",
    [
        "0 3 6 9\n11 8 1 4\n2 5 10 7\n",
        "01 04 07 10\n12 09 02 05\n03 06 11 08\n",
        "[[1,4,7,10],\n[12,9,2,5],[3,6,11,8]]",
        "A tour\n1;4;7;10\r\n12;9;2;5\r\n3;6;11;8\r\n",
        "3 |  1  4  7 10\n2 | 12  9  2  5\n1 |  3  6 11  8\n     a  b  c  d".replace("|", " "),
        ARTICLE[7].replace(".", " "),
        ARTICLE[7].replace(".", "0"),
        "__ __ 09 __\n__ 01 12 07\n05 08 03 10\n02 11 06 __\n__ 04 __ __\n",
        "    9\n  1 12 7\n5 8 3 10\n2 11 6\n  4\n",
        "3x4\n" + OPEN,
        ARTICLE[7].replace(" .", "-1"),
    ],
)
def test_spellings_of_a_tour(grid):
    verdict = ktsat.check(grid)
    assert (verdict.status, len(verdict.tour)) == ("valid", 12)


@pytest.mark.parametrize(
    ("grid", "question", "fault"),
    [
        (OPEN.replace("9", "8"), {}, "8 is repeated, at 1,1 and 2,3, and the number 9 is missing"),
        (OPEN.replace("12", "13"), {}, "12 is missing"),
        (OPEN.replace("4 7", "7 4"), {}, "from step 3 (2,0) to step 4 (0,2) is not a knight's move"),
        (OPEN.replace("12", "#"), {}, "1,0 is never visited"),
        (OPEN, {"closed": True}, "not closed"),
        (OPEN, {"start": (1, 0)}, "should be at 1,0"),
        (OPEN, {"clues": {5: (2, 2)}}, "should be at 2,2"),
        (OPEN, {"piece": "zebra"}, "zebra's move"),
        (OPEN, {"board": "3x5"}, "never visited"),
        (OPEN, {"board": "3x3"}, "off the 3x3 board"),
        (OPEN, {"board": "####\n####\n###."}, "is a hole"),
        ("ktsat: --closed\n" + OPEN, {}, "not closed"),
    ],
)
def test_the_first_fault_is_named(grid, question, fault):
    verdict = ktsat.check(grid, **question)
    assert verdict.status == "faulty"
    assert fault in verdict.reason


def test_a_document_is_held_against_the_question():
    tour, proof = ktsat.solve("6x6", closed=True), ktsat.solve("5x5", closed=True)
    assert ktsat.check(tour, "6x6").status == ktsat.check(proof, "5x5", closed=True).status == "valid"
    assert ktsat.check(tour, "6x7").status == ktsat.check(tour, piece="zebra").status == "faulty"
    assert (
        ktsat.check(proof, closed=False).status == ktsat.check(proof, "6x6", closed=True).status == "faulty"
    )
    assert ktsat.check(list(tour.tour), "6x6").status == "valid"
    assert ktsat.check([*tour.tour[:-1], tour.tour[-3]], "6x6").status == "faulty"


def test_a_partial_path_answers_only_a_question_with_its_goal():
    path = "ktsat: --goal longest\n1 # # #\n# # 2 #\n# # # #\n# # # #\n"
    assert [ktsat.check(path, "4x4", goal=goal).status for goal in (None, "longest")] == ["faulty", "valid"]


def test_a_proof_says_nothing_of_partial_paths():
    assert ktsat.check(ktsat.solve("4x4"), "4x4", goal="longest").status == "faulty"


def test_a_short_path_is_read_with_its_goal():
    assert len(ktsat.check("1 # # #\n# # 2 #\n# # # #\n", goal="longest").tour) == 2


@pytest.mark.parametrize("answer", [[[0, 0], [0, 1], [1, 1], [1, 0]], [[1, 2], [4, 3]]])
def test_squares_or_a_grid_on_a_board_two_wide(answer):
    for form in (np.array(answer), f"{answer}\n"):
        assert list(ktsat.check(form, "2x2", piece="wazir").tour) == [(0, 0), (0, 1), (1, 1), (1, 0)]


@pytest.mark.parametrize("command", ["solve 5x5 --unique", "list 5x5 --limit 2"])
def test_several_tours_in_one_text(cli, command):
    cli(f"{command} -o two.txt")
    assert "all 2 tours hold" in cli("check two.txt").out
    assert "several tours" in cli("draw two.txt").err
    first, _, last = Path("two.txt").read_text().rpartition("25")
    assert ktsat.check(f"{first}24{last}").reason.startswith("Tour 2: Fault")


@pytest.mark.parametrize(
    "command", ["solve 2x3 --piece king", "solve 4x4 --wrap torus", "optimize 3x3 --goal longest"]
)
def test_a_csv_says_what_its_numbers_cannot(cli, command):
    cli(f"{command} -o tour.csv")
    assert cli("check tour.csv").code == 0


def test_a_puzzle_of_many_clues_is_drawn_as_one(tmp_path):
    (path := tmp_path / "puzzle.txt").write_text("1 4 7 10\n12 # 2 5\n3 # 11 8\n")
    assert len(ktsat.draw(path).problem.clues) == 9


def test_lists_and_arrays():
    tour = ktsat.solve("3x4").tour
    assert ktsat.check(tour.to_grid()).tour == ktsat.check(json.dumps(list(tour)) + "\n", "3x4").tour == tour
    assert tour.index(tour[5]) == 5


def test_the_solvers_word_is_nothing_to_verify():
    model = ktsat.build_model("5x5", start=(0, 0))
    model.cp_model.add(model.step((0, 1)) == 2)
    assert ktsat.check(ktsat.solve(model)).status == "empty"


@pytest.mark.parametrize("compact", [False, True])
def test_damaged_documents_never_pass(compact, tmp_path):
    ktsat.save(ktsat.solve("5x5", start=(0, 0)), tmp_path / "a.json", compact=compact)
    text = (tmp_path / "a.json").read_text()
    places = [
        ("problem", key) for key in ("rows", "leaps", "closed", "end", "clues", "wrap", "goal", "novel")
    ]
    places += [("route", "from"), ("route", "offsets"), ("route", "moves")] if compact else [("tour", 3)]
    for outer, inner in places:
        for junk in (1.0, "?", [[9, 9]], [True, 0.0], {"a": 1}, [10**30, 0]):
            document = json.loads(text)
            document[outer][inner] = junk
            try:
                assert ktsat.check(document).status == "faulty", (inner, junk)
            except ktsat.InputError:
                assert outer == "problem"


def by_hand(problem, cells):
    return ktsat.Tour(problem, np.array(cells))


SMALL = ktsat.Problem(ktsat.Board.rectangle(3, 4))
CELLS = [0, 6, 8, 1, 7, 9, 2, 11, 5, 3, 10, 4]  # The tour in OPEN.


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (sorted(CELLS), "from step 1 (0,0) to step 2 (0,1) is not a knight's move"),
        (CELLS[:-1], "the square 1,0 is never visited"),
        ([*CELLS[:-1], 12], "step 12 is off the board"),
        ([0, -6], "step 2 is off the board"),
        ([[0, 0], [1, 2]], "a flat list"),
        ([], "no squares"),
    ],
)
def test_the_fault_of_a_tour_made_by_hand(cells, fault):
    tour = by_hand(SMALL, cells)
    for claim in (tour, ktsat.Result(problem=SMALL, status="found", tour=tour)):
        verdict = ktsat.check(claim)
        assert (verdict.status, verdict.evidence, verdict.tour) == ("faulty", None, None)
        assert fault in verdict.reason


def test_a_true_claim_made_by_hand_is_checked_in_the_verdict_alone():
    tour = by_hand(SMALL, CELLS)
    verdict = ktsat.check(tour)
    assert (verdict.status, verdict.evidence) == ("valid", "checked")
    assert (verdict.tour.checked, tour.checked) == (True, False)

    found = ktsat.solve("5x5", closed=True)
    assert ktsat.check(ktsat.Proof(found.problem, found.proof.steps)).proof.checked


@pytest.mark.parametrize(
    ("steps", "fault"), [([{}], "proves nothing"), ([], "a case is missing"), ([{"even": {1}}], "only lists")]
)
def test_the_fault_of_a_proof_made_by_hand(steps, fault):
    proof = ktsat.Proof(SMALL, steps)
    for claim in (proof, ktsat.Result(problem=SMALL, status="impossible", proof=proof)):
        verdict = ktsat.check(claim)
        assert (verdict.status, verdict.evidence) == ("faulty", None)
        assert fault in verdict.reason


def test_a_result_is_judged_by_its_own_question_and_status():
    tour = ktsat.check(OPEN).tour
    closed = ktsat.Result(problem=SMALL.replace(closed=True), status="found", tour=tour)
    assert "not closed" in ktsat.check(closed).reason
    denied = ktsat.Result(problem=SMALL, status="impossible", tour=tour)
    assert "its status says otherwise" in ktsat.check(denied).reason


@pytest.mark.parametrize(
    "command", ["solve 3x4", "prove 4x4", "optimize 3x3 --goal longest", "repair 3x3 --closed"]
)
def test_a_saved_verdict_opens_as_valid(cli, command):
    cli(f"{command} -o answer.json")
    assert cli("check answer.json -o verdict.json").code == 0
    assert ktsat.check("verdict.json").status == ktsat.draw("verdict.json").status == "valid"


def test_a_saved_verdict_is_verified_again(cli):
    ktsat.save(ktsat.check(OPEN), "verdict.json")
    document = json.loads(Path("verdict.json").read_text())
    assert ktsat.check(document | {"tour": document["tour"][:-1]}).status == "faulty"
    assert ktsat.check(document | {"tour": None, "proof": [{}]}).status == "faulty"
    assert ktsat.check(document | {"tour": None}).status == "empty"
