import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from brute import ROOT
from PIL import Image

import ktsat

FILES = ROOT / "tests/files"
SWAPPED = "1 . . . .\n. . . . #\n. . . . #\n"  # Its author meant the dots for the squares.
LINE = FILES / "one_line.txt"
VERBS = [
    "solve",
    "solve --unique",
    "prove",
    "count",
    "list",
    "hint",
    "repair",
    "teach warnsdorff",
    "optimize --goal fewest-turns",
]


@pytest.mark.parametrize("verb", VERBS)
@pytest.mark.parametrize(("path", "words"), [("swapped.txt", "With --invert"), (LINE, "--size 3x5")])
def test_a_no_names_the_other_reading(verb, path, words, cli):
    Path("swapped.txt").write_text(SWAPPED)
    assert words in " ".join(cli(verb, path).out.split())
    assert words in json.loads(cli(verb, path, "--json").out)["reason"]


@pytest.mark.parametrize("verb", ["starts", "puzzle"])
def test_verbs_that_take_no_start(verb, cli):
    Path("b.txt").write_text("#" * 12)
    assert "--size 3x4" in " ".join(cli(verb, "b.txt").out.split())


@pytest.mark.parametrize("count", ["", "--count"])
def test_a_survey_names_it(count, cli):
    Path("masks").mkdir()
    Path("masks/a.txt").write_text(SWAPPED)
    cli(f"survey --masks masks --workers 1 -o a.jsonl {count}")
    assert "With --invert" in Path("a.jsonl").read_text()


def test_a_tour_is_promised_only_if_there_is_one():
    problem = pickle.loads(pickle.dumps(ktsat.parse(SWAPPED)))
    assert ktsat.solve(problem).reason.endswith("13 squares and a tour.")
    assert len(ktsat.solve(ktsat.parse(SWAPPED, invert=True)).tour) == 13
    assert "invert" not in ktsat.solve(problem, closed=True).reason
    assert "invert" not in ktsat.solve(problem.board).reason
    assert "invert" not in ktsat.solve("####\n#.##\n####\n", closed=True).reason


def test_a_needless_invert():
    problem = ktsat.parse("S####\n####.\n####.", invert=True)
    assert "Without `invert=True`" in ktsat.solve(problem).reason


@pytest.mark.parametrize(("side", "ending"), [(5, "25 squares and a tour."), (3, "9 squares.")])
def test_a_light_shape_on_a_dark_ground(side, ending, tmp_path):
    Image.fromarray(np.pad(np.ones((side, side), bool), 1)).save(tmp_path / "a.png")
    assert ktsat.solve(tmp_path / "a.png").reason.endswith(ending)


def test_an_enlarged_drawing(tmp_path):
    cells = ktsat.parse("#.#\n###\n#.#").board.cells
    Image.fromarray(~cells.repeat(3, axis=0).repeat(3, axis=1)).save(tmp_path / "a.png")
    assert "give `size='3x3'`" in ktsat.solve(tmp_path / "a.png", closed=True).reason


@pytest.mark.parametrize("size", ["3x5", "3x", "x5"])
def test_a_line_is_folded(size):
    assert ktsat.read(LINE, size=size) == ktsat.parse(SWAPPED, invert=True)


def test_what_is_drawn_moves_with_its_cell():
    problem = ktsat.parse("ktsat: --start 1,0\n# # # # # 5 # # E", size=3)
    assert (problem.start, problem.end, problem.clues) == ((1, 0), (2, 2), ((5, (1, 2)),))


def test_a_size_that_does_not_fit():
    with pytest.raises(ktsat.InputError, match="3x5 or 5x3"):
        ktsat.read(LINE, size="4x")
    with pytest.raises(ktsat.InputError, match="has 3 rows"):
        ktsat.parse(SWAPPED, size="5x3")
