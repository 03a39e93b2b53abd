"""Repairs beyond the frame, over bridges, and of another kind than was asked for."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from brute import ROOT, Case
from PIL import Image, ImageDraw, ImageFont

import ktsat

SAMPLE = ROOT / "tests/samples/ktsat-3/repair-grown.json"
MOST = 3  # The changes that the brute force tries.


def steps_from(case, square):
    """On the endless plane or cylinder."""
    for leap in case.leaps:
        for down, right in (leap, leap[::-1]):
            for row in (square[0] - down, square[0] + down):
                for col in (square[1] - right, square[1] + right):
                    yield row, col % case.cols if case.wrap else col


def fewest_changes(case, may_remove):
    squares = set(case.squares)
    starts = set(squares)
    for _ in range(MOST if case.clues else 1):
        starts |= {other for square in starts for other in steps_from(case, square)}
    best = MOST + 1
    stack = [(square,) for square in ([case.start] if case.start else starts)]
    while stack:
        path = stack.pop()
        added, missed = len(set(path) - squares), len(squares - set(path))
        if added >= best or case.clues.get(len(path), path[-1]) != path[-1]:
            continue
        if case.ends_well(path) and (may_remove or not missed):
            best = min(best, added + missed)
        stack += [(*path, other) for other in set(steps_from(case, path[-1])) - set(path)]
    return best


def small_case(seed):
    chance = random.Random(seed)
    rows, cols = chance.choice([(1, 4), (2, 2), (2, 3), (3, 3), (2, 5), (3, 4)])
    cells = [(row, col) for row in range(rows) for col in range(cols)]
    squares = chance.sample(cells, chance.randint(3, min(6, len(cells))))
    return Case(
        rows,
        cols,
        sorted(squares),
        wrap=chance.choice([None, None, "cylinder"]) if cols > 2 else None,
        closed=chance.random() < 0.4,
        start=chance.choice([None, squares[0]]),
        clues=chance.choice([{}, {}, {3: squares[1]}]),
    )


def in_the_new_frame(case, result):
    (above, below), (left, right) = result.margins

    def moved(square):
        return square and (square[0] + above, square[1] + left)

    return replace(
        case,
        rows=case.rows + above + below,
        cols=case.cols + left + right,
        squares=sorted(set(map(moved, case.squares)) ^ {*result.add, *result.remove}),
        start=moved(case.start),
        clues={step: moved(square) for step, square in case.clues.items()},
    )


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 30), marks=pytest.mark.slow)])
@pytest.mark.parametrize("change", ["add", "either"])
def test_growing_agrees_with_brute_force(change, seeds):
    for case in map(small_case, seeds):
        fewest = fewest_changes(case, change == "either")
        if fewest > MOST:
            continue
        result = ktsat.repair(case.problem(), change=change, grow=True, workers=1)
        assert (result.value, result.bound, result.optimal) == (fewest, fewest, True), case
        assert in_the_new_frame(case, result).accepts(result.tour), case
        within = ktsat.repair(case.problem(), change=change, workers=1)
        assert np.any(result.margins) == (within.value != fewest), case
        assert not np.any(within.margins), case


def test_a_grown_repair_is_saved_checked_and_drawn(cli):
    question = "4x4 --closed --start 0,0 --use 0,0:1,2 --avoid 1,1:2,3"
    done = cli(
        f"repair {question} --add --grow --save-mask new.txt -o r.json -o r.txt -o r.svg -o r.html -o r.csv"
    )
    assert done.code == 0
    assert "The frame grows to" in done.out
    stored = json.loads(Path("r.json").read_text())
    assert (stored["format"], stored["problem"]["rows"]) == ("ktsat/3", ["####"] * 4)
    expected = np.pad(np.ones((4, 4), bool), stored["margins"])
    expected[tuple(np.transpose(stored["add"]))] = True
    mended = ktsat.read("new.txt")
    assert mended.board == ktsat.Board(expected)
    assert list(mended.start) == [before for before, _ in stored["margins"]]
    for command in (f"r.json --mask {question}", "r.json --mask new.txt", "r.txt --mask new.txt", "r.csv"):
        assert cli(f"check {command}").code == 0, command
    assert cli("check r.json --mask 4x4 --start 1,1").code == 1
    assert cli("draw r.json -o again.svg").code == 0


def test_the_stored_sample_still_holds():
    assert "Valid as a repair of 2 squares" in ktsat.check(SAMPLE).reason
    assert len(ktsat.draw(SAMPLE).tour) == 18


@pytest.mark.parametrize(
    "margins",
    [None, 3, [[1, 1]], [[2, 2], [2, 2]], [[-1, 1], [1, 1]], [[True, 1], [1, 1]], [[0, 9999], [0, 9999]]],
)
def test_other_margins_are_a_fault(margins, tmp_path):
    (tmp_path / "r.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | {"margins": margins}))
    assert ktsat.check(tmp_path / "r.json").status == "faulty"


@pytest.mark.parametrize("wrap", ["cylinder", "mobius"])
def test_no_frame_grows_across_a_seam(wrap):
    result = ktsat.repair("1x4", change="add", grow=True, wrap=wrap)
    (above, below), sideways = result.margins
    assert (sideways, ktsat.check(result).status) == ((0, 0), "valid")
    assert above == below > 0 if wrap == "mobius" else above + below > 0


@pytest.mark.slow
def test_a_box_grows():
    result = ktsat.repair("2x2x2", change="add", grow=True, end=(0, 0, 0))
    assert ktsat.check(result).status == "valid"
    assert result.tour[-1] == tuple(before for before, _ in result.margins)


def test_a_kept_hole_stays_one():
    result = ktsat.repair("###\n#.#\n###\n#..", change="add", closed=True, keep=[(1, 1)], grow=True)
    (above, _), (left, _) = result.margins
    assert (1 + above, 1 + left) not in result.tour.problem.board


def test_a_no_is_only_about_the_frame():
    within = ktsat.repair("3x3", change="add")
    assert "no repair within the frame" in within.headline
    assert "`grow=True`" in within.reason
    assert ktsat.repair("1x2", change="add", piece="1,1", grow=True).status == "unknown"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"grow": True}, "give `change='add'` or `change='either'`"),
        ({"grow": True, "change": "add", "wrap": "torus"}, "torus has no edge"),
        ({"grow": "yes"}, "grow must be"),
        ({"texture": "silk"}, "texture"),
    ],
)
def test_what_cannot_be_done_is_refused(options, words):
    with pytest.raises(ktsat.InputError, match=words):
        ktsat.repair("4x4", **options)


def lettering(text, size):
    picture = Image.new("1", (size * len(text), 2 * size))
    ImageDraw.Draw(picture).text((9, 9), text, 1, ImageFont.load_default(size), stroke_width=size // 40)
    return ktsat.Board(np.array(picture.crop(picture.getbbox())))


@pytest.mark.slow
@pytest.mark.parametrize("closed", [False, True])
def test_a_word_is_joined_and_the_advice_holds(closed):
    board = lettering("Knight", 124)
    removing = ktsat.repair(board, closed=closed)
    advised = int(re.search(r"with `change='add'`, add (\d+) squares", removing.reason)[1])
    assert ktsat.repair(board, closed=closed, change="add").value <= advised < removing.value / 100


@pytest.mark.slow
def test_an_open_tour_crosses_each_gap_once_and_a_speck_is_dropped():
    cells = np.zeros((12, 130), bool)
    cells[:, :12] = cells[:, 32:44] = cells[:, 64:76] = True
    lane = 10  # Holes, for a gap of 20 columns.
    assert ktsat.repair(ktsat.Board(cells), change="add").value <= 2 * lane + 4
    cells[5, 129] = True
    either = ktsat.repair(ktsat.Board(cells), change="either")
    assert (5, 129) in either.remove
    assert either.value <= 2 * lane + 5


def test_a_cheap_repair_gives_no_advice():
    assert "with `" not in ktsat.repair("3x7", closed=True).reason


def test_the_repaired_tour_takes_a_texture():
    plain, mixed = (ktsat.repair("7x7", closed=True, texture=texture) for texture in (None, "random"))
    assert (mixed.remove, ktsat.check(mixed).status) == (plain.remove, "valid")
    assert list(mixed.tour) != list(plain.tour)
