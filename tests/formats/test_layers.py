import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image

import ktsat
from ktsat.formats.masks import mask_text

CELLS = np.array([[[1, 1, 1], [1, 0, 1]], [[0, 1, 1], [1, 1, 1]]])
SOLID = ktsat.Board.from_array(CELLS)


@pytest.mark.parametrize("size", ["2x3x4", "2 × 3 × 4", "2*3*4"])
def test_three_sides_are_a_box(size):
    assert set(ktsat.move_graph(size)) == set(np.ndindex(2, 3, 4))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("2x2x2x2", "two or three sides"),
        ("0x4x4", "no squares"),
        ("1000x1000x1000", "past the limit"),
        ("4x4x4 --layers 2", "--layers is for reading a file"),
        ("4x4x4 --wrap klein", "--wrap"),
    ],
)
def test_bad_sizes(cli, arguments, cause):
    done = cli(f"solve {arguments}")
    assert (done.code, cause in done.err) == (2, True)


@pytest.mark.parametrize(
    "text",
    [
        "###\n#.#\n.##\n###\n",
        "###\n#.#\n\n.##\n###\n",
        "###\n#.#\n\n\n\n.##\n###\n",
        "###\n\n#.#\n\n.##\n\n###\n",
        "###\n# #\n\n ##\n###\n",
        "A solid\n\nLayer 0:\n###\n#.#\nLayer 1:\n.##\n###\n",
        "z = 0\n1 1 1\n1 0 1\n\nz = 1\n0 1 1\n1 1 1\n",
        "1,1,1\n1,0,1\n\n0,1,1\n1,1,1\n",
        "1,1,1,\n1,0,1,\n,,,\n0,1,1,\n1,1,1,\n",
        "x;x;x\nx;;x\n;;\n;x;x\nx;x;x\n",
    ],
)
def test_spellings_of_one_solid(text):
    problem = ktsat.parse(text, layers=2)
    assert problem.board == SOLID
    assert "2x2x3, 10 squares" in problem.reading
    assert ktsat.parse(f"ktsat: --layers 2\n{text}").board == SOLID


def test_marks_move_into_their_layer_and_options_name_the_box():
    problem = ktsat.parse("ktsat: --layers 2 --clue 7=1,1,1\n# S #\n# # #\n\n# # 5\nE # #\n")
    assert (problem.start, problem.end) == ((0, 0, 1), (1, 1, 0))
    assert problem.clues == ((5, (1, 0, 2)), (7, (1, 1, 1)))


def test_the_users_layers_go_before_the_files(cli):
    Path("mask").write_text("ktsat: --layers 2\n" + "####\n" * 6)
    assert "3x2x4, 24 squares" in cli("solve mask --layers 3").out


def test_a_line_is_folded_and_then_cut():
    problem = ktsat.parse("####.#.####S", size="4x3", layers=2)
    assert (problem.board, problem.start) == (SOLID, (1, 1, 2))


@pytest.mark.parametrize("between", [0, 1])
def test_pictures_and_sheets(tmp_path, between):
    rows = np.vstack([CELLS[0], np.zeros((between, 3), dtype=int), CELLS[1]])
    Image.fromarray(rows == 0).save(tmp_path / "solid.png")
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(["x" if cell else None for cell in row])
    book.save(tmp_path / "solid.xlsx")
    for name in ("solid.png", "solid.xlsx"):
        assert ktsat.read(tmp_path / name, layers=2).board == SOLID


@pytest.mark.parametrize(
    ("text", "layers", "cause"),
    [
        ("##\n##\n##\n", 2, "3 rows cannot be cut into 2 layers"),
        ("##\n\n#.\n##\n##\n", 2, "blocks of 1 and 3 rows"),
        ("##\n##\n\n#.\n##\n\n##\n##\n", 2, "blocks of 2, 2 and 2 rows"),
        ("##\n##\n\n##\n##\n", None, "give `layers`"),
        ("layer 0 | layer 1\n### | ###\n### | ###\n", 2, "side by side"),
        ("##\n##\n", 0, "from 1 up"),
        ("##\n##\n", 1.5, "whole number"),
        ("##\n##\n", True, "whole number"),
        ("ktsat: --layers -1\n##\n##\n", None, "from 1 up"),
    ],
)
def test_rows_that_make_no_layers(text, layers, cause):
    with pytest.raises(ktsat.InputError, match=cause):
        ktsat.parse(text, layers=layers)


def test_any_box_reads_back_from_its_mask():
    rng = random.Random(14)
    for _ in range(100):
        shape = [rng.randint(1, 4) for _ in range(3)]
        density = rng.choice([0.4, 0.8, 1])
        cells = np.reshape([rng.random() < density for _ in range(np.prod(shape))], shape)
        if not cells.any():
            continue
        board = ktsat.Board.from_array(cells)
        given = rng.randint(0, min(4, len(board)))
        clues = dict(
            zip(rng.sample(range(1, len(board) + 1), given), rng.sample(list(board), given), strict=True)
        )
        problem = ktsat.Problem(
            board, clues=clues, closed=rng.random() < 0.5, piece=rng.choice(["knight", "0,1"])
        )
        text = "".join(mask_text(problem))
        assert ktsat.parse(text) == problem, text


@pytest.mark.parametrize("arguments", ["2x3x4", "3x4 --wrap mobius", "3x4 --wrap klein", "g.col --start 2"])
def test_a_document_stands_for_its_question(cli, arguments):
    Path("g.col").write_text("p edge 3 3\ne 1 2\ne 2 3\ne 1 3\n")
    assert cli(f"solve {arguments} -o answer.json").code == 0
    assert ktsat.read("answer.json") == ktsat.draw("answer.json").problem
    assert ktsat.read("answer.json", closed=True).closed
