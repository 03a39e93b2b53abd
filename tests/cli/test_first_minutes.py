"""What a new user meets: a "no" with its way forward, the shortest questions, and slips of the hand."""

import ast
import itertools
import re
import shlex
import shutil
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import surface
from brute import ROOT, SHAPES

import ktsat
from ktsat.cli import outputs
from ktsat.runtime.dialect import as_typed

MUTILATED = "8x8 --without a1 --without h8"


def commands_in(text):
    return [shlex.split(line)[1:] for line in text.splitlines() if line.startswith("  ktsat repair")]


# The way forward


@pytest.mark.parametrize(
    "question",
    [
        "solve --mask heart.txt",
        "solve 'my heart.txt' --closed --piece king --avoid 0,1:0,2 --use 7,4:6,4 --without 6,3 --without 6,5",
        f"solve {MUTILATED} --start Nb1",
        "prove 4x4",
        "solve 2x5 --closed",
        "solve 2x2x3 --clue 2=0,0,0",
        "solve 41x41 --closed",
        "solve star.edge",
    ],
)
def test_the_commands_below_a_no_give_a_tour(cli, question):
    for name in ("heart.txt", "my heart.txt"):
        shutil.copy(SHAPES / "heart.txt", name)
    Path("star.edge").write_text("p edge 4 3\ne 1 2\ne 1 3\ne 1 4\n")
    said = cli("", *shlex.split(question)).out
    assert ".json" not in said and said.splitlines()[-1].startswith("  ktsat repair")
    assert cli("", *commands_in(said)[0]).code == 0
    if named := re.search(r"Without ([^.]*), there is such a tour", " ".join(said.split())):
        squares = re.findall(r"[a-h]\d|\d+(?:,\d+)*", named[1])
        less = itertools.chain.from_iterable(("--without", square) for square in squares)
        assert cli("solve", *shlex.split(question)[1:], *less).code == 0


def test_a_heart_is_offered_a_symmetric_repair(cli):
    said = cli("solve", SHAPES / "heart.txt").out
    assert "46-square shape" in said and "8x9 board" not in said and "there is such a tour" in said
    assert cli("", *commands_in(said)[1], "--save-mask", "mended.txt").code == 0
    cells = ktsat.read("mended.txt").board.cells
    assert cells.sum() == 43 and np.array_equal(cells, np.fliplr(cells))


def test_the_nearest_question_comes_below_the_figure(cli):
    said = cli("solve 5x5 --closed").out
    assert said.index("L light") < said.index("An open tour exists.") < said.index("ktsat repair")
    assert "repair" not in cli("solve 5x5 --closed --json").out
    assert str(ktsat.solve("5x5", closed=True)).endswith("takes squares off until there is a tour.")


@pytest.mark.parametrize(
    "question",
    ["5x5 --closed --symmetry half-turn", "5x5 --clue 2=0,0", "8x8 --use d4:b3 --use d4:b5 --use d4:c2"],
)
def test_no_repair_is_offered_where_it_cannot_help(cli, question):
    done = cli(f"solve {question}")
    assert done.code == 1 and "repair" not in done.out


# repair --keep-symmetry


def images_of(cells):
    turns = [np.rot90(cells, turn) for turn in range(4)]
    return [*turns, *map(np.fliplr, turns)]


def keeps_the_symmetry(before, after):
    pairs = zip(images_of(before), images_of(after), strict=True)
    return all(np.array_equal(new, after) for old, new in pairs if np.array_equal(old, before))


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    "rows", ["####/####/####", "###/###/###/###/###", "#..#/####/####/#..#", ".##./####/####/####"]
)
def test_the_fewest_whole_orbits(rows, closed):
    cells = ktsat.parse(rows.replace("/", "\n")).board.cells
    squares = np.argwhere(cells).tolist()

    def works(gone):
        left = cells.copy()
        for row, col in gone:
            left[row, col] = False
        return keeps_the_symmetry(cells, left) and ktsat.count(ktsat.Board(left), closed=closed).value > 0

    fewest = (size for size in range(len(squares)) if any(map(works, itertools.combinations(squares, size))))
    assert ktsat.repair(ktsat.Board(cells), closed=closed, keep_symmetry=True).value == next(fewest, None)


@pytest.mark.parametrize(("side", "change"), [(31, "remove"), (31, "add"), (101, "either")])
def test_a_large_heart_stays_a_heart(side, change):
    y, x = np.mgrid[1.3 : -1.1 : side * 1j, -1.2 : 1.2 : side * 1j]
    cells = (x * x + y * y - 1) ** 3 < x * x * y**3
    cells &= np.fliplr(cells)
    result = ktsat.repair(ktsat.Board(cells), closed=True, change=change, keep_symmetry=True)
    assert 0 < result.value < 10 and keeps_the_symmetry(cells, result.tour.problem.board.cells)


def test_a_symmetry_is_about_the_shape_and_not_its_frame():
    cells = np.pad(np.ones((4, 4), dtype=bool), ((0, 1), (2, 0)))
    result = ktsat.repair(ktsat.Board(cells), closed=True, change="add", grow=True, keep_symmetry=True)
    places = np.argwhere(result.tour.problem.board.cells)
    (top, left), (bottom, right) = places.min(axis=0), places.max(axis=0) + 1
    assert keeps_the_symmetry(np.ones((4, 4)), result.tour.problem.board.cells[top:bottom, left:right])


def test_what_cannot_stay_symmetric():
    assert ktsat.repair("41x41", closed=True, keep_symmetry=True).remove == ((20, 20),)
    none = ktsat.repair("7x7", closed=True, keep=[(3, 3)], keep_symmetry=True)
    assert none.status == "impossible" and "no repair that keeps the symmetry" in none.headline
    assert "no symmetry to keep" in ktsat.repair("4x4", without=[(0, 1)], keep_symmetry=True).reason
    with pytest.raises(ktsat.InputError, match="a graph has no turns"):
        ktsat.repair(nx.star_graph(3), keep_symmetry=True)


# The shortest questions


def test_the_mutilated_chessboard(cli):
    assert "there are 32 light squares and 30 dark" in " ".join(
        cli(f"prove {MUTILATED} -o no.json").out.split()
    )
    assert cli(f"check no.json --mask {MUTILATED}").code == 0
    assert cli("check no.json --mask 8x8").code == 1


def test_without_on_any_board(cli):
    assert ktsat.count("3x3", without=(1, 1), closed=True).value == 1
    assert len(ktsat.solve("2x3x4", without=["0,0,0"]).tour) == 23
    assert ktsat.count(nx.complete_graph(5), without=[4], closed=True).value == 3
    wheel = nx.wheel_graph(6)
    nx.set_edge_attributes(wheel, 2, "weight")
    assert ktsat.optimize(wheel, "cheapest", without=[0], closed=True).value == 10
    Path("mask.txt").write_text("ktsat: --without 0,0 --avoid 0,3:1,1\n####\n####\n####\n")
    assert len(ktsat.read("mask.txt", without="d3").board) == 10
    assert ktsat.survey(rows=3, cols=3, without=[(1, 1)], workers=1).tally["found"] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--without z9", "off the board"), ("--without a1 --start a1", "hole"), ("--without 3", "not a square")],
)
def test_a_bad_square_to_take_off(cli, options, cause):
    done = cli(f"solve 8x8 {options}")
    assert done.code == 2 and cause in done.err


@pytest.mark.parametrize("name", ["Nb1", "Ktb1", "♘b1", "B1", "(b1)"])
def test_a_square_may_have_the_knights_letter(name):
    assert ktsat.Board.rectangle(8, 8).locate(name) == (7, 1)
    assert ktsat.Board.rectangle(8, 400).locate("nb1") == (7, 365)


@pytest.mark.parametrize(
    ("slip", "meant"),
    [
        ("--close", "--closed"),
        ("--time 3", "--time-limit"),
        ("--strat=a1", "--start"),
        ("-closed", "--closed"),
    ],
)
def test_a_mistyped_option(cli, slip, meant):
    done = cli(f"solve 5x5 {slip}")
    assert done.code == 2 and f"Did you mean {meant}?" in done.err


def test_a_misplaced_word(cli):
    assert "--keep-symmetry is an option of repair." in cli("solve 5x5 --keep-symmetry").err
    assert "repeat it for more" in cli("solve 8x8 --without a1 h8").err
    with pytest.raises(TypeError, match="Did you mean 'closed'"):
        ktsat.solve("5x5", close=True)
    with pytest.raises(ktsat.InputError, match="the answer and then the file"):
        ktsat.save("tour.svg", ktsat.solve("5x5"))


def test_a_repair_answers_in_chess_names(cli):
    assert re.search(r"Remove \([a-e][1-5]\)\.", cli("repair 5x5 --start b1").out)


def test_help_as_a_verb(cli):
    assert cli("help solve").out == cli("solve --help").out != cli("help").out == cli("--help").out
    assert "Did you mean solve?" in cli("help slove").err


@pytest.mark.parametrize("command", ["solve 5x5", "puzzle 5x5", "list 3x4 --limit 1", "repair 3x3"])
def test_the_line_of_options_is_for_files_and_pipes(cli, monkeypatch, command):
    piped = cli(command).out
    monkeypatch.setattr(outputs, "prints_to_a_screen", lambda: True)
    shown = cli(f"{command} -o kept.txt").out
    assert "ktsat:" in piped and "ktsat:" in Path("kept.txt").read_text()
    assert "ktsat:" not in shown and shown.splitlines()[-2:] == piped.splitlines()[-2:]


def test_a_count_says_what_it_would_need():
    def interrupt(news):
        """It spends the time limit at a step that is the same on every machine."""
        if news.done == 24:
            time.sleep(3)

    reason = ktsat.count("8x8", closed=True, time_limit=3, progress=interrupt).reason
    assert re.search(r"done \d+ of its 63 stages.* needs very roughly \d.* GB.*`checkpoint`", reason)


# Python's own words


def test_python_is_told_keywords(cli):
    with pytest.raises(ktsat.InputError, match="give `closed=True` and no end"):
        ktsat.solve("5x5", start="a1", end="a1")
    assert "give --closed and no end" in cli("solve 5x5 --start a1 --end a1").err
    with pytest.raises(ktsat.InputError, match="`hole='X'` for a board of 24 squares"):
        ktsat.parse(".....\n.....\n..X..\n.....\n.....")
    assert "`time_limit`" in ktsat.solve("3000x3000", time_limit=1e-6).reason


def test_a_surveys_workers_speak_as_it_does(cli):
    assert "--time-limit" in cli("survey --rows 900 --cols 900 --time-limit 1e-6 --workers 2 --json").out


def test_every_flag_in_a_message_is_a_keyword_in_python():
    keywords = {name for parameters in surface.parameters().values() for name in parameters}
    named = set()
    for folder in ("core", "formats", "render", "runtime", "solver", "verbs", "verifier"):
        for path in (ROOT / "ktsat" / folder).rglob("*.py"):
            texts = [
                node.value for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Constant)
            ]
            for text in texts:
                if isinstance(text, str) and " --" in text and "\n" not in text and "--help" not in text:
                    named |= set(re.findall(r"`(\w+)[=`]", as_typed(text.replace("`", ""))))
    assert len(named) > 30 and named <= keywords


# Proofs on paper


def test_a_theorem_tells_the_classic_argument():
    part = ktsat.theorem(closed=True, rows=4, workers=1).why(4, 1000)
    assert ktsat.prove("4x6", closed=True).proof.reason in part.reason


def test_tex_keeps_the_reason_out_of_the_picture(tmp_path):
    ktsat.save(ktsat.prove("4x4"), tmp_path / "no.tex")
    lines = (tmp_path / "no.tex").read_text().splitlines()
    assert next(line for line in lines if "Take away" in line).startswith(r"\gdef\ktsatreason{Take away")
    assert not [line for line in lines if line.startswith(r"\node") and "stretches" in line]
