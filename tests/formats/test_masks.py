import io
import json

import numpy as np
import pytest
from brute import ROOT, SHAPES, random_case
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import ktsat

FILES = ROOT / "tests/files"
PUZZLE = ktsat.Board.from_array([[0, 0, 1, 0], [0, 1, 1, 1], [1, 1, 1, 1], [1, 1, 1, 0], [0, 1, 0, 0]])
FULL = ktsat.Board.rectangle(3, 4)


@pytest.mark.parametrize(
    "path", [SHAPES / "puzzle_2.txt", *sorted(FILES.glob("same_*"))], ids=lambda path: path.name
)
def test_spellings_of_one_board(path):
    problem = ktsat.read(path)
    assert problem == ktsat.Problem(PUZZLE)
    assert "5x4, 12 squares" in problem.reading


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("start_letter", ktsat.Problem(PUZZLE, start=(0, 2))),
        ("start_rosetta", ktsat.Problem(PUZZLE, start=(0, 2))),
        ("clues", ktsat.Problem(PUZZLE, clues={1: (0, 2), 5: (2, 0), 12: (4, 1)})),
        ("full_chess_labels", ktsat.Problem(FULL)),
        ("full_spaced", ktsat.Problem(FULL)),
        ("full_dots_with_start", ktsat.Problem(FULL, start=(0, 0))),
        ("full_dots_with_clues", ktsat.Problem(FULL, clues={1: (0, 0), 3: (2, 0)})),
    ],
)
def test_starts_and_clues(name, expected):
    assert ktsat.read(FILES / f"{name}.txt") == expected


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("empty", "empty"),
        ("packed_digits", "line 1, column 1 has two digits"),
        ("row_numbers", "row numbers"),
        ("stray_mark", "'%' at line 2, column 3.*`square`"),
        ("two_marks", "`square` and `hole`"),
        ("two_starts", "line 2, column 2 has a second start"),
    ],
)
def test_refused_spellings(name, message):
    with pytest.raises(ktsat.InputError, match=message):
        ktsat.read(FILES / f"refuse_{name}.txt")


@pytest.mark.parametrize(
    ("text", "options", "rows"),
    [
        ("```text\n#.\n##\n```", {}, "#./##"),
        ("#.\r##\r", {}, "#./##"),
        ("\t#.\t\n\t##\n", {}, "#./##"),
        ("Title\n=====\n#.\n##\nby me", {}, "#./##"),
        ("| | |\n|:-:|--|\n|#|.|\n|#|#|", {}, "#./##"),
        ("+-+-+\n|#| |\n+-+-+\n|#|#|\n+-+-+", {}, "#./##"),
        ('"1","0"\n"1.0","1"', {}, "#./##"),
        ("TRUE,FALSE\nTRUE,TRUE", {}, "#./##"),
        ("[\n [true, false],\n [true, true]\n]", {}, "#./##"),
        ('["#.", "##"]', {}, "#./##"),
        ("[[1 0]\n [1 1]]", {}, "#./##"),
        ("0 -1\n0  0", {}, "#./##"),
        ("10\n11", {}, "#./##"),
        ("## ..\n## ##", {}, "#./##"),
        ("[#][ ]\n[#][#]", {}, "#./##"),
        ("board = array([[1, 0],\n       [1, 1]], dtype=int8)", {}, "#./##"),
        ("# 2x3\n#.#\n###", {}, "#.#/###"),
        ("2 3\n#.#\n###", {}, "#.#/###"),
        ("2\n#.\n##", {}, "#./##"),
        ("### Title\n#.#\n###", {}, "#.#/###"),
        ("# # #\n # #\n# # #", {}, "#.#.#/.#.#./#.#.#"),
        ("## ##\n#####", {}, "##.##/#####"),
        ("1.000e+00 0.000e+00\n1.000e+00 1.000e+00", {}, "#./##"),
        ("Title,,\n,,\n1,0,\n1,1,\n,,", {}, "#./##"),
        (",a,b\n2,x,\n1,x,x", {}, "#./##"),
        ("|   | a | b |\n|---|---|---|\n| 2 | # | . |\n| 1 | # | # |", {}, "#./##"),
        ("  a b\n2 # . 2\n1 # # 1\n  a b", {}, "#./##"),
        ("2   #\n1 # #\n  a b", {}, ".#/##"),
        ("2#.\n1##\n ab", {}, "#./##"),
        ("⬛️⬜️\n⬛️⬛️", {}, "#./##"),
        ("#.\n\n##", {}, "#./##"),
        ("##\n\n##\n\n##", {}, "##/##/##"),
        ("#\n\n##\n##", {}, "#./../##/##"),
        (",,\n,x,\n,,", {}, ".../.#./..."),
        ("\t\t\n\tx\tx\n\t\t", {}, ".../.##/..."),
        ("#  .  #\n#  #  #", {}, "#.#/###"),
        ("#  #\n####", {}, "#..#/####"),
        (" 000\n0 00", {}, ".###/#.##"),
        ("..\n..", {}, "##/##"),
        ("XO\nXX", {"square": "X"}, "#./##"),
        ("XO\nXX", {"hole": "X"}, ".#/.."),
        ("AAB\nAAA", {"square": "A", "hole": "B"}, "##./###"),
        ("01\n00", {"square": "0", "hole": "1"}, "#./##"),
        (".#\n..", {"invert": True}, "#./##"),
    ],
)
def test_kinds_of_spelling(text, options, rows):
    expected = ktsat.Board.from_array([[mark == "#" for mark in row] for row in rows.split("/")])
    assert ktsat.parse(text, **options) == ktsat.Problem(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("##\n\n##\n##", "line 2 is blank"),
        ("##\nsome words\n##", "line 2 holds words"),
        ("XXaX\nXXXX\nXXXX", "'a' at line 1, column 3"),
        ("1 . .\n. . 2", "finished"),
        ("5 # 5\n# # #", "repeats the clue 5"),
        ("ktsat: --json\n##", "line 1 may hold only options"),
        ("just words", "no grid"),
        ("####\n####\n####  // last row", "line 3"),
        ("#  #  #\n#  #  #", "spacing or holes"),
        ("1 2 3\n# # #\n# # #", "column numbers"),
        ("NaN,0,1\n1,1,1", "'NaN' at line 1, column 1"),
        ("[[1, 0], [1", "cut short"),
        ("#" * 20_000 + "\n#" * 20_000, "200,000,000"),
    ],
    ids=range(13),
)
def test_ambiguous_text_is_refused(text, message):
    with pytest.raises(ktsat.InputError, match=message):
        ktsat.parse(text)


def test_blank_holes_beside_a_wide_number():
    problem = ktsat.parse("  # # #\n# # 10 #\n#   # #")
    assert problem == ktsat.parse(".###\n####\n#.##", clues={10: (1, 2)})


def test_boards_gain_and_lose_squares():
    board = ktsat.Board.rectangle(2, 2).without([(0, 0), "a1"])
    assert (list(board), list(board.with_squares(["a1"]))) == ([(0, 1), (1, 1)], [(0, 1), (1, 0), (1, 1)])


def test_arrays_have_holes_as_files_do():
    assert list(ktsat.Board.from_array([[1, np.nan], [-1, 2]])) == [(0, 0), (1, 1)]


def test_the_options_line_gives_way_to_the_caller():
    text = "ktsat: --closed --piece zebra --clue 3=0,0\n###\n###"
    assert ktsat.parse(text) == ktsat.Problem(
        ktsat.Board.rectangle(2, 3), closed=True, piece="zebra", clues={3: (0, 0)}
    )
    problem = ktsat.parse(text, closed=False, clues={4: (1, 1)})
    assert (problem.closed, problem.clues) == (False, ((3, (0, 0)), (4, (1, 1))))


@pytest.mark.parametrize("mode", ["1", "L", "RGB", "RGBA", "I;16", "P"])
def test_pictures(mode, tmp_path):
    dark = np.kron(PUZZLE.cells, np.ones((10, 10))).astype(np.uint8)
    if mode == "RGBA":
        picture = Image.fromarray(np.stack([0 * dark] * 3 + [255 * dark], axis=2))
    elif mode == "I;16":
        picture = Image.fromarray(60000 - 55000 * dark.astype(np.uint16))
    else:
        picture = Image.fromarray(255 - 255 * dark).convert(mode)
    picture.save(tmp_path / "shape.png")
    assert ktsat.read(tmp_path / "shape.png", size="5x4").board == PUZZLE
    assert len(ktsat.read(tmp_path / "shape.png", invert=True).board) == 800


@pytest.mark.slow
def test_saved_questions_and_tours_read_back(tmp_path):
    for seed in range(200):
        problem = random_case(seed).problem()
        for name in ("mask.txt", "mask.json"):
            ktsat.save(problem, tmp_path / name)
            assert ktsat.read(tmp_path / name) == problem
        if (result := ktsat.solve(problem)).tour:
            for name in ("tour.txt", "tour.json", "tour.csv"):
                ktsat.save(result, tmp_path / name, compact=seed % 2)
                assert ktsat.check(tmp_path / name, problem).tour == result.tour
            assert ktsat.check(tmp_path / "tour.txt").problem == problem


def _png():
    data = io.BytesIO()
    Image.new("L", (4, 4)).save(data, "png")
    return data.getvalue()


TEXTS = st.lists(
    st.sampled_from(
        [*'##..  \n\n\n\t,;|01259SEXab[]"-²٣\x00', "ktsat: --start ", "-1", "```", "|---|", "12"]
    ),
    max_size=30,
).map(lambda parts: "".join(parts).encode())
DAMAGED = st.tuples(st.integers(0, 70), st.binary(max_size=4)).map(lambda cut: _png()[: cut[0]] + cut[1])


@pytest.mark.slow
@settings(max_examples=2500)
@given(data=TEXTS | TEXTS | TEXTS | st.binary(max_size=20) | DAMAGED)
def test_any_file_gives_a_result_or_a_clear_error(data, tmp_path):
    (tmp_path / "file").write_bytes(data)
    for verb, kind in ((ktsat.read, ktsat.Problem), (ktsat.check, ktsat.Result)):
        try:
            assert isinstance(verb(tmp_path / "file"), kind)
        except ktsat.InputError as error:
            assert str(error).count("\n") == 0


def test_a_document_is_a_question_too():
    document = {"format": "ktsat/1", "problem": {"rows": ["##", "#."], "leaps": [[1, 0]], "closed": True}}
    assert ktsat.parse(json.dumps(document)) == ktsat.parse("##\n#.", piece="wazir", closed=True)
