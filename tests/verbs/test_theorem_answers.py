"""A saved theorem: checking it, opening it, and building one board's answer from it."""

import dataclasses
import json
import random
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import ktsat
from ktsat import checker

SAMPLES = Path(__file__).parents[1] / "samples" / "ktsat-theorem-1"
CLOSED, OPEN, GIRAFFE = (
    SAMPLES / f"{name}.json" for name in ("knight-closed", "knight-open", "giraffe-closed")
)


@pytest.fixture(scope="module")
def knight():
    return ktsat.draw(CLOSED)


def saved(tmp_path, document):
    path = tmp_path / "theorem.json"
    path.write_text(json.dumps(document))
    return path


def without_tours_of_three_rows(document):
    kept = [part for part in document["parts"] if not (part["by"] == "tour" and part["rows"] == 3)]
    return document | {"parts": kept}


def schwenk(rows, cols):
    m, n = sorted((rows, cols))
    return not (m * n % 2 == 1 or m in (1, 2, 4) or (m == 3 and n in (4, 6, 8)))


# The result


def test_a_theorem_answers_for_any_size_in_either_order(knight):
    assert (knight.status, knight.evidence, knight.closed, knight.rows) == ("settled", "checked", True, None)
    assert knight.piece == ktsat.Piece("knight")
    sides = [*range(1, 15), np.int64(21), 10**30, 10**30 + 1]
    for rows in sides:
        for cols in sides:
            assert knight.has_tour(rows, cols) is schwenk(int(rows), int(cols))


@pytest.mark.parametrize("side", [0, -3, 2.0, "8", None, True, np.array([3, 4])])
def test_a_bad_side_is_refused(knight, side):
    with pytest.raises(ktsat.InputError, match="cols must be a whole number"):
        knight.has_tour(8, side)


def test_a_theorem_prints_saves_and_opens_again(knight, tmp_path):
    assert "closed knight's tour unless" in str(knight)
    for suffix in ("json", "txt", "svg"):
        ktsat.save(knight, tmp_path / f"again.{suffix}")
    assert json.loads((tmp_path / "again.json").read_text()) == json.loads(CLOSED.read_text())
    assert knight.statement[-1] in (tmp_path / "again.txt").read_text()
    assert ktsat.check(knight).statement == knight.statement


def test_a_theorem_changed_by_hand_does_not_pass_for_checked(knight, tmp_path):
    changes = [
        {"status": "unknown"},
        {"problem": knight.problem.replace(piece="zebra")},
        {"_derivation": dataclasses.replace(knight._derivation, text="{}")},
    ]
    for change in changes:
        changed = dataclasses.replace(knight, **change)
        assert changed.evidence is None
        assert "Not verified" in str(changed)
        assert ktsat.check(changed).status == "faulty"
        ktsat.save(changed, tmp_path / "changed.json")
        assert json.loads((tmp_path / "changed.json").read_text())["status"] == "unknown"
        for use in (lambda each: each.has_tour(8, 8), lambda each: ktsat.solve("8x8", by=each)):
            with pytest.raises(ktsat.InputError, match="changed by hand"):
                use(changed)
    knight.document["parts"].clear()
    assert knight.document["parts"]


def test_check_prints_the_statement_and_holds_it_against_the_question(cli, knight):
    checked = cli("check --piece knight --closed", CLOSED)
    assert checked.code == 0 and knight.statement[-1] in checked.out
    assert json.loads(cli("check --json -o verdict.json", CLOSED).out)["statement"] == list(knight.statement)
    assert cli("check verdict.json").out == checked.out
    assert "4x9 board has no tour" in cli("check --mask 4x9 --closed", CLOSED).out
    for question, named in [("--piece zebra", "zebra"), ("--open", "open"), ("--wrap torus", "--wrap")]:
        other = cli(f"check {question}", CLOSED)
        assert other.code == 1 and named in other.out


def test_a_gap_is_open_if_it_is_admitted_and_else_a_fault(cli, knight, tmp_path):
    gapped = without_tours_of_three_rows(knight.document)
    path = saved(tmp_path, gapped)
    assert (cli("check", path).code, cli("draw", path).code, cli("solve 3x12 --by", path).code) == (1, 2, 2)
    path = saved(tmp_path, gapped | {"complete": False})
    partial = ktsat.draw(path)
    assert (partial.status, partial.evidence, partial.has_tour(3, 100)) == ("unknown", "checked", None)
    assert cli("check", path).code == 0
    for verb in ("solve", "prove"):
        answer = cli(f"{verb} 100x3 --by", path)
        assert answer.code == 3 and "leaves this size open" in answer.out


def test_a_theorem_is_no_mask(cli):
    refused = cli("solve --mask", CLOSED)
    assert refused.code == 2 and "this is a theorem" in refused.err


# One board's answer


@pytest.mark.parametrize(
    "size, solve_code", [("17x22", 0), ("40x3", 0), ("4x31", 1), ("31x4", 1), ("8x3", 1), ("9x9", 1)]
)
def test_the_answer_is_an_ordinary_document(cli, size, solve_code):
    assert cli(f"solve {size} -o answer.json --by", CLOSED).code == solve_code
    assert cli(f"prove {size} --by", CLOSED).code == 1 - solve_code
    assert cli(f"check answer.json --mask {size} --closed").code == 0
    assert checker.main(["answer.json"]) == 0


def test_a_no_says_what_it_rests_on_and_shows_the_weighing(knight):
    result = ktsat.prove("41x4", by=knight)
    assert "every board of side 4" in result.reason and "row" in result.reason
    (step,), (figure,) = result.proof.steps, result.figures
    assert result.proof.argument == "too-many-pieces"
    assert set(figure.marks[0].squares) == {(row, col) for row, col, weight in step["squares"] if weight < 0}
    assert "Only the first 200" in ktsat.prove("4x1000", by=knight).figures[0].caption


def test_the_cases_of_a_proof_turn_with_the_board():
    document = ktsat.draw(OPEN).document
    (part,) = (each for each in document["parts"] if (each.get("rows"), each.get("cols")) == (3, 6))
    splits = [{"split": [[0, 0], [1, 2]]}, {"split": [[0, 5], "hub"]}]
    part["proof"] = splits + 3 * part["proof"]
    result = ktsat.prove("6x3", by=ktsat.draw(document))
    assert result.proof.argument == "cases"
    assert "Case 2: the move (0,0)-(2,1) is used and (5,0) is not an end." in result.figures[1].caption
    assert result.figures[2].unused == (((0, 0), (2, 1)),)


def test_a_proof_shares_nothing_with_its_theorem(knight):
    for step in ktsat.prove("3x8", by=knight).proof.steps:
        for entry in step.get("squares", []):
            entry[-1] = 0
    assert ktsat.prove("3x8", by=knight).evidence == "checked"


def test_a_closed_tour_may_be_numbered_from_any_square(knight):
    assert ktsat.solve("20x13", start=(7, 5), by=knight).tour[0] == (7, 5)


@pytest.mark.parametrize("leap", [[1, 3], [2, 4], [0, 2], [1, 1], [3, 3]])
@pytest.mark.parametrize("closed", [True, False])
def test_a_leap_that_keeps_squares_apart(leap, closed):
    theorem = ktsat.draw(
        {
            "format": "ktsat-theorem/1",
            "leap": leap,
            "closed": closed,
            "complete": False,
            "parts": [{"by": "apart"}],
        }
    )
    for size in ("1x2", "2x1", "9x1", "2x2", "7x10"):
        assert ktsat.solve(size, by=theorem).proof.checked


@pytest.mark.parametrize(
    "board, options, named",
    [
        ("8x8", {"piece": "zebra"}, "closed zebra's"),
        ("8x8", {"closed": False}, "open knight's"),
        ("ktsat: --open\n####\n####\n####", {}, "open knight's"),
        (ktsat.Problem(ktsat.Board.rectangle(8, 8)), {}, "open knight's"),
        ("####\n#.##\n####", {}, "holes"),
        ("4x4x4", {}, "a box"),
        (nx.cycle_graph(5), {}, "a graph"),
        ("8x8", {"wrap": "torus"}, "`wrap"),
        ("8x8", {"start": "a1", "end": "b3"}, "`end"),
        ("8x8", {"clues": {3: "a1"}}, "`clue"),
        ("8x8", {"avoid": ["d4:b3"]}, "`avoid"),
        ("8x8", {"magic": True}, "`magic"),
        ("8x8", {"unique": True}, "`unique"),
        ("8x8", {"engine": "cpsat"}, "`engine"),
    ],
)
def test_another_question_is_refused_by_name(knight, board, options, named):
    with pytest.raises(ktsat.InputError, match=named):
        ktsat.solve(board, by=knight, **options)


def test_the_start_of_an_open_tour_is_refused():
    with pytest.raises(ktsat.InputError, match="`start`"):
        ktsat.solve("8x8", start="a1", by=OPEN)


def test_a_bad_file_is_refused(cli, knight, tmp_path):
    forged = knight.document
    for part in forged["parts"]:
        if part["by"] == "tour":
            part["path"]["moves"] = part["path"]["moves"][:-1]
    bad = [
        (forged, "does not hold"),
        (forged | {"parts": 7}, "must be lists"),
        (forged | {"parts": [7]}, "part 0"),
        (forged | {"format": "ktsat-theorem/2"}, "newer ktsat"),
        ({"format": "ktsat/1"}, "no theorem"),
    ]
    for document, named in bad:
        refused = cli("solve 30x30 --by", saved(tmp_path, document))
        assert refused.code == 2 and named in refused.err
    assert "no file lost.json: --by" in cli("solve 8x8 --by lost.json").err
    assert "drop --use" in cli("solve 10x10 --use 0,0:1,4 --by", GIRAFFE).err
    assert "overwritten" in cli("solve 8x8 -o theorem.json --by theorem.json").err


# Against direct solving


def hold_against_solving(theorem, sizes):
    for rows, cols in sizes:
        direct = ktsat.solve(f"{rows}x{cols}", piece=theorem.piece, closed=theorem.closed)
        assert direct.evidence == "checked"
        assert theorem.has_tour(rows, cols) is (direct.status == "found"), (rows, cols)
        for size in (f"{rows}x{cols}", f"{cols}x{rows}"):
            built = ktsat.solve(size, by=theorem)
            assert (built.status, built.evidence) == (direct.status, "checked"), size


def all_sizes(longest):
    return [(rows, cols) for cols in range(1, longest + 1) for rows in range(1, cols + 1)]


def long_sizes(count, widest, longest):
    chance = random.Random(15)
    return [(chance.randint(1, widest), chance.randint(61, longest)) for _ in range(count)]


@pytest.mark.parametrize("path", [CLOSED, OPEN], ids=["closed", "open"])
def test_small_boards_agree_with_direct_solving(path):
    hold_against_solving(ktsat.draw(path), [*all_sizes(7), (3, 29), (4, 38), (12, 13), (23, 30)])


@pytest.mark.slow
@pytest.mark.parametrize("path", [CLOSED, OPEN, GIRAFFE], ids=lambda path: path.stem)
def test_every_board_up_to_60x60_and_long_ones_agree_with_direct_solving(path, monkeypatch):
    # Hints beside a "no" take time, and change no verdict.
    monkeypatch.setattr("ktsat.solver.answers.SUGGEST_UP_TO", 0)
    hold_against_solving(ktsat.draw(path), all_sizes(60) + long_sizes(20, widest=12, longest=400))


@pytest.mark.slow
@pytest.mark.parametrize("size", ["5x100002", "3000x3000"])
def test_a_huge_tour_is_built_at_once(size):
    assert ktsat.solve(size, by=GIRAFFE, time_limit=20).tour.checked
