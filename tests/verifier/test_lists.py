"""Tours as people write them."""

import json
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from brute import ROOT

import ktsat

FILES = ROOT / "tests/files"
GRID = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]
NAMES = ["a3", "c2", "a1", "b3", "d2", "b1", "c3", "d1", "b2", "d3", "c1", "a2"]
SQUARES = [(0, 0), (1, 2), (2, 0), (0, 1), (1, 3), (2, 1), (0, 2), (2, 3), (1, 1), (0, 3), (2, 2), (1, 0)]
GRID_TEXT = "1 4 7 10\n12 9 2 5\n3 6 11 8\n"


def written(form, joint, squares=SQUARES):
    """The squares in a form that may use n, name, NAME, row, col, ROW and COL, the last two from 1."""
    entries = []
    for n, (row, col) in enumerate(squares, 1):
        name = f"{'abcdefgh'[col]}{3 - row}"
        entries.append(
            form.format(n=n, name=name, NAME=name.upper(), row=row, col=col, ROW=row + 1, COL=col + 1)
        )
    return joint.join(entries)


def moves(form, joint):
    return joint.join(form.format(n, NAMES[n - 1], NAMES[n]) for n in range(1, len(NAMES)))


FORMS = [
    *[("{name}", joint) for joint in (" ", "\n", "-", ", ", " → ", "\r\n", "\n\n", " to ", "")],
    *[(piece + "{name}", " ") for piece in ("N", "Kt", "S", "♘", "♞ ", "C", "К", "n", "Nx", "Kt-")],
    ("{NAME}", ";"),
    ("N{NAME}", " "),
    ("'{name}'", ", "),
    ("{n}. N{name}", "\n"),
    ("{n}.N{name}+", " "),
    ("{n} {name}", "\n"),
    ("Move {n}: {name}", "\n"),
    ("the knight goes to {name}", "\n"),
    ("({row},{col})", " -> "),
    ("({row}, {col})", "\n"),
    ("[{row} {col}]", ""),
    ("{{{ROW}, {COL}}}", ",\n"),
    ("<{row};{col}>", " "),
    ("sq({ROW}, {COL})", ", "),
    ("Point(x={row}, y={col})", ", "),
    ("(np.int64({row}), np.int64({col}))", ", "),
    ("{n}: ({row}, {col})", "\n"),
    ("step {n}: {row},{col}", "\n"),
    ("{row},{col}", " "),
    ("{row},{col}", "->"),
    ("{row}, {col}", " -> "),
    ("{ROW}-{COL}", ", "),
    ("{ROW}/{COL}", " "),
    ("{row} {col}", "\n"),
    ("{row} {col}", "; "),
    ("{ROW}\t{COL}", "\n"),
    ("{row};{col}", "\n"),
    ('"{row}","{col}"', "\n"),
    ("{n},{row},{col}", "\n"),
    ("{n},{row},{col},", "\n"),
    ("{row}.0,{col}.0", "\n"),
    ("{row:e} {col:e}", "\n"),
    ("{n}.{row},{col}", " "),
    ("{n}. {ROW} {COL}", "\n"),
    ("({col}, {row})", " "),
]


@pytest.mark.parametrize("board", [None, "3x4"])
@pytest.mark.parametrize(("form", "joint"), FORMS)
def test_each_form_is_read_and_gets_its_true_fault(form, joint, board):
    if form.startswith("({col}"):
        board = "3x4"  # Without one, it is as good a tour of 4x3.
    assert list(ktsat.check(written(form, joint) + "\n", board).tour) == SQUARES
    swapped = [*SQUARES[:4], SQUARES[5], SQUARES[4], *SQUARES[6:]]
    reason = ktsat.check(written(form, joint, swapped) + "\n", board).reason
    assert "step 4 (b3) to step 5 (b1) is not" in reason or "step 4 (0,1) to step 5 (2,1) is not" in reason


@pytest.mark.parametrize(
    "answer",
    [
        moves("{0}. N{1}-{2}", "\n"),
        moves("{1}{2}", " "),
        moves("N{1}x{2}", ", "),
        "1. Na3 " + moves("N{1}-{2}", " "),
        f"A knight's tour of 3x4, from a3 to a2\n\n{' '.join(NAMES)}\nFound in 0.25 s\n",
        f"Start: a3\nTour: {' '.join(NAMES)}\nEnd: a2\n",
        f"```python\npath = {SQUARES}  # from a3\n```\n",
        "12\n" + written("{name}", "\n"),
        "3 4\n" + written("{name}", " "),
        "row,col\n" + written("{row},{col}", "\n"),
        "".join(sorted(f"{name} {step}\n" for step, name in enumerate(NAMES, 1))),
        json.dumps(SQUARES, indent=2),
        json.dumps([{"col": col, "row": row} for row, col in SQUARES]),
        repr(np.array(SQUARES)),
        "[" + written("{ROW} {COL}", "; ") + "]",
        " ".join(NAMES),
        str(GRID),
        NAMES,
        tuple(NAMES),
        np.array(NAMES),
        list(pairwise(NAMES)),
        SQUARES,
        np.array(SQUARES) + 1,
        np.array(SQUARES, dtype=float),
        "2024-01-05\n" + written("{row},{col}", " "),
        GRID,
        np.array(GRID),
        np.array(GRID, dtype=float),
        [np.array(row) - 1 for row in GRID],
        GRID_TEXT.splitlines(),
    ],
)
@pytest.mark.parametrize("board", [None, "3x4"])
def test_texts_and_values(answer, board):
    assert list(ktsat.check(answer, board).tour) == list(ktsat.draw(answer, board).tour) == SQUARES


@pytest.mark.parametrize(
    ("name", "ends", "reading"),
    [
        ("arrows", "1,1 to 0,4", "from 0"),
        ("tuples", "1,1 to 0,4", "from 0"),
        ("terms", "1,1 to 0,4", "from 1"),
        ("chess_names", "b2 to e3", "chess names"),
        ("chess_names_lines", "b2 to e3", "chess names"),
    ],
)
def test_files_of_lists(cli, name, ends, reading):
    path = FILES / f"tour_{name}.txt"
    for command in ("check --mask 3x7", "check"):
        out = cli(command, path).out
        assert f"Valid: an open knight's tour of 21 squares, from {ends}." in out
        assert reading in out
    assert "the board that it fills" in out
    assert "11  8  5  2 21 18 15" in cli("draw", path).out


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (NAMES[:-1], "the square a2 is never visited"),
        ([*NAMES[:-1], "b3"], "step 12 (b3) repeats step 4 (b3)"),
        ([*NAMES[:-1], "e2"], "entry 12 of the tour, e2, is not a cell"),
        (["a3", "b2", *NAMES[2:-1], "e2"], "from step 1 (a3) to step 2 (b2) is not"),
        ([*NAMES, "a3"], "not closed: from step 12 (a2) back to step 1 (a3)"),
        ([*SQUARES[:-1], (3, 0)], "entry 12 of the tour, [3, 0], is not a cell"),
        ([*(np.array(SQUARES[:-1]) + 1), (0, 1)], "entry 12 of the tour, [0, 1], is not a cell"),
        ([*SQUARES[:-1], (1, 0, 0)], "entry 12"),
        ([GRID[0], GRID[2], GRID[1]], "is not a knight's move"),
        ([], "no squares"),
    ],
)
def test_the_first_fault_of_a_list(answer, fault):
    assert fault in ktsat.check(answer, "3x4").reason


@pytest.mark.parametrize(
    ("text", "slip"),
    [
        (written("{name}", " ").replace("d2", "d"), "'d'"),
        (written("{name}", " ").replace("d2", "2"), "'2'"),
        (written("{n}. N{name}", "\n").replace("d2", "d"), "line 5"),
        (written("{name}", "\n").replace("d2", "oops"), "line 5"),
        (written("{n}. N{name}", "\n").replace("a2", "a"), "line 12"),
        (written("{row},{col}", "\n").replace("0,0", "NaN,0"), "line 1"),
        (written("({row},{col})", " ").replace("(1,3)", "(1,3,4)"), "1,3,4"),
    ],
)
def test_a_slip_is_named_and_never_skipped(text, slip):
    for verb in (ktsat.check, ktsat.draw):
        with pytest.raises(ktsat.InputError, match=slip):
            verb(text + "\n", "3x4")


@pytest.mark.parametrize("question", [{}, {"closed": True}, {"board": "6x6", "start": "a6"}])
def test_a_closed_list_may_repeat_its_start(question):
    tour = list(ktsat.solve("6x6", closed=True, start=(0, 0)).tour)
    verdict = ktsat.check([*tour, tour[0]], **question)
    assert (list(verdict.tour), verdict.tour.closed) == (tour, True)


def test_the_advice_to_give_a_board_works(cli):
    Path("ring.txt").write_text("a1 b3 c1 a2 c3 b1 a3 c2\n")
    Path("mask.txt").write_text("###\n#.#\n###\n")
    assert "--mask" in cli("check ring.txt").err
    assert cli("check ring.txt --mask mask.txt").code == 0
    assert "--mask" not in cli("check mask.txt --mask 3x3").err


def test_the_advice_to_name_a_mark_works(cli):
    Path("ring.txt").write_text("1 4 7\n6 q 2\n3 8 5\n")
    Path("mask.txt").write_text("###\n#.#\n###\n")
    assert "leave out --mask" in cli("check ring.txt --mask mask.txt").err
    assert cli("check ring.txt --hole q").code == 0
    assert "1,1 is never visited" in cli("check ring.txt --mask 3x3 --hole q").out


def test_a_grid_may_have_holes_as_a_value():
    for hole in (None, 0, -1, float("nan")):
        assert len(ktsat.check(ring(hole)).tour) == 8


def ring(hole):
    return [[1, 4, 7, hole], [6, hole, 2, hole], [3, 8, 5, hole]]


def test_files_of_two_letters():
    tour = ktsat.solve("3x30").tour
    files = [*"abcdefghijklmnopqrstuvwxyz", "aa", "ab", "ac", "ad"]
    assert ktsat.check([f"N{files[col]}{3 - row}" for row, col in tour]).tour == tour


def test_a_path_with_its_goal_and_a_list_with_its_options():
    assert len(ktsat.check("a1 b3 c1", "3x3", goal="longest").tour) == 3
    for board in (None, "2x2"):
        assert ktsat.check("ktsat: --piece wazir\na1 a2 b2 b1\n", board).status == "valid"


# Several tours

BACK = SQUARES[::-1]
WRONG = [*SQUARES[:4], SQUARES[5], SQUARES[4], *SQUARES[6:]]


def as_grid(squares):
    return [[squares.index((row, col)) + 1 for col in range(4)] for row in range(3)]


def grid_text(squares):
    return "\n".join(" ".join(map(str, row)) for row in as_grid(squares))


@pytest.mark.parametrize("board", [None, "3x4"])
@pytest.mark.parametrize(
    "both",
    [
        lambda a, b: f"{written('{name}', ' ', a)}\n{written('{name}', ' ', b)}\n",
        lambda a, b: "\n\n".join(written("{row} {col}", "\n", each) for each in (a, b)),
        lambda a, b: "\n".join(written("{n}. N{name}", "\n", each) for each in (a, b)),
        lambda a, b: f"Tour 1: {a}\nTour 2: {b}\n",
        lambda a, b: json.dumps([a, b]),
        lambda a, b: f"{grid_text(a)}\n\n{grid_text(b)}\n",
        lambda a, b: f"Solution 1\n{grid_text(a)}\nSolution 2\n{grid_text(b)}\n",
        lambda a, b: f"{grid_text(a)}\n-----\n{grid_text(b)}\n",
        lambda a, b: f"{as_grid(a)}\n{as_grid(b)}\n",
        lambda a, b: f"{grid_text(a)}\n\n{written('{name}', ' ', b)}\n",
        lambda a, b: f"{a}\n\n{written('{name}', ' ', b)}\n",
        lambda a, b: [a, b],
        lambda a, b: np.array([as_grid(a), as_grid(b)]),
    ],
)
def test_each_of_several_tours_is_checked(both, board):
    assert ktsat.check(both(SQUARES, BACK), board).reason == "Valid: all 2 tours hold."
    assert ktsat.check(both(SQUARES, WRONG), board).reason.startswith("Tour 2: Fault: from step 4")
    with pytest.raises(ktsat.InputError, match="several tours"):
        ktsat.draw(both(SQUARES, BACK), board)


def test_two_grids():
    assert ktsat.check(FILES / "two_grids.txt").reason == "Valid: all 2 tours hold."


def test_a_blank_row_does_not_cut_a_grid():
    assert list(ktsat.check(GRID_TEXT.replace("\n", "\n\n")).tour) == SQUARES


def test_a_grid_with_its_moves_below_it(cli):
    Path("tour.txt").write_text(cli("solve 5x5 -v").out)
    assert "tour of 25 squares" in cli("check tour.txt").out
    assert cli("draw tour.txt").code == 0


@pytest.mark.parametrize("mask", ["1 1\n1 0\n1 1\n", "[[1, 1], [0, 1]]\n", "#,#,#,#\n#,3,6,#\n#,#,#,#\n"])
def test_a_mask_is_not_taken_for_a_list(mask):
    assert ktsat.draw(mask).problem == ktsat.parse(mask)


# Answers in chess names


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve 5x5 --start b1", ["board from b1.", "(b1) is dark", "a b c d e"]),
        ("solve 3x4 --end a2", ["ending at a2", "ktsat: --open --end a2"]),
        ("solve 5x5 --clue 1=a1 --clue 2=a2", ["step 2 at a2"]),
        ("hint 3x4 --start a3 --clue 2=c2 --clue 3=a1", ["Step 4 must be at b3."]),
        ("solve 5x5 --start f1", ["f1 is off the board, which runs from a1 to e5"]),
        ("solve 5x5 --start a1 --end a1", ["both a1"]),
    ],
)
def test_chess_names_are_answered_in_kind(cli, command, words):
    done = cli(command)
    said = " ".join((done.out + done.err).split())
    assert [each for each in words if each not in said] == []


def test_chess_names_change_no_question(cli):
    Path("mask.txt").write_text("....\n####\n####\n####\n....\n")
    assert ktsat.read("mask.txt", start="a4") == ktsat.read("mask.txt", start=(1, 0))
    cli("solve mask.txt --start a4 --clue 2=c3 -o a.txt -o a.csv -o a.json")
    assert json.loads(Path("a.json").read_text())["problem"]["start"] == [1, 0]
    for name in ("a.txt", "a.csv", "a.json"):
        assert ktsat.check(name).tour[:2] == [(1, 0), (2, 2)]
    assert "number 9 is missing" in ktsat.check(GRID_TEXT.replace("9", "8"), start="a3").reason
    assert "at b2 and d1" in ktsat.check(GRID_TEXT.replace("9", "8"), start="a3").reason
