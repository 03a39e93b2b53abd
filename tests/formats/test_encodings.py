import json
from pathlib import Path

import pytest
from brute import ROOT

import ktsat

FILES = ROOT / "tests/files"
MASK = "..###.\n.#####\n######\n####.#\n.###..\n"
BOARD = ktsat.parse(MASK).board
TOUR = "Tournée\n1 4 7 10\n12 9 2 5\n3 6 11 8\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32"]


def spelt(marks, between=""):
    rows = MASK.translate(str.maketrans("#.", marks)).split()
    return "".join(between.join(row) + "\n" for row in rows)


@pytest.mark.parametrize("between", ["", " ", ","])
@pytest.mark.parametrize(
    ("title", "marks", "legacy"),
    [
        ("", "#.", "ascii"),
        ("", "■□", "cp932"),
        ("", "＃・", "cp932"),
        ("ナイトの盤\n", "#.", "cp932"),
        ("", "#·", "cp1252"),
        ("", "X•", "cp1252"),
        ("", "o–", "cp1252"),
        ("Échiquier à trous\n", "#·", "cp1252"),
    ],
)
def test_encodings_are_told_apart(title, marks, legacy, between, tmp_path):
    text = title + spelt(marks, between)
    notes = ktsat.parse(text).reading.partition("squares;")[2]
    for encoding in [*UNICODE, legacy]:
        (tmp_path / "a.txt").write_bytes(text.encode(encoding))
        problem = ktsat.read(tmp_path / "a.txt")
        assert problem.board == BOARD, encoding
        assert problem.reading.endswith(notes), encoding
        assert ("`encoding`" in problem.reading) == (encoding not in ("ascii", "utf-8", "utf-8-sig"))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("marks", ["#.", "#·", "10"])
def test_utf_16_without_its_mark(marks, encoding, tmp_path):
    (tmp_path / "a.txt").write_bytes(spelt(marks).encode(encoding))
    assert ktsat.read(tmp_path / "a.txt").board == BOARD


@pytest.mark.parametrize("between", ["", " ", ","])
@pytest.mark.parametrize(("title", "marks", "legacy"), [("", "１０", "cp932"), ("Größe\n", "#.", "cp1252")])
def test_a_wrong_guess_gives_no_wrong_board(title, marks, legacy, between, tmp_path):
    """Some of these are too short to tell, and are taken for the other encoding."""
    (path := tmp_path / "a.txt").write_bytes((title + spelt(marks, between)).encode(legacy))
    assert ktsat.read(path, encoding=legacy).board == BOARD
    try:
        problem = ktsat.read(path)
    except ktsat.InputError as refusal:
        assert "`encoding`" in str(refusal)
    else:
        assert (problem.board, "`encoding`" in problem.reading) == (BOARD, True)


def test_the_encoding_is_named(cli):
    problem = ktsat.read(FILES / "board_cp932.txt")
    assert problem.board == BOARD
    assert "Shift-JIS" in problem.reading
    Path("a.txt").write_bytes("##.\n#§#\n".encode("cp1252"))
    refusal = cli("solve a.txt").err
    assert all(word in refusal for word in ("§", "cp1252", "--encoding"))


def test_the_flag_overrules(cli):
    Path("masks").mkdir()
    Path("masks/a.txt").write_bytes(spelt("█.").encode("cp437"))
    assert ktsat.read("masks/a.txt", encoding="cp437").board == BOARD
    assert "'█' is a square" in cli("solve masks/a.txt --encoding cp437").out
    assert "not utf-8" in cli("solve masks/a.txt --encoding utf-8").err
    for unknown in ("klingon", "hex"):
        assert "is unknown" in cli(f"solve masks/a.txt --encoding {unknown}").err
    cli("survey --masks masks --encoding cp437 --square █ --workers 1 -o a.jsonl")
    assert json.loads(Path("a.jsonl").read_text().splitlines()[0])["problem"]["rows"] == MASK.split()


@pytest.mark.parametrize("verb", ["check", "draw"])
@pytest.mark.parametrize("mask", ["", "--mask 3x4", "--mask mask.txt"])
def test_the_flag_holds_for_an_answer(verb, mask, cli):
    Path("tour.txt").write_bytes(TOUR.encode("cp500"))
    Path("mask.txt").write_bytes(("####\n" * 3).encode("cp500"))
    assert cli(f"{verb} tour.txt {mask} --encoding cp500").code == 0
    assert cli(f"{verb} tour.txt {mask}").code == 2


def test_the_keyword_holds_for_both_files(tmp_path):
    (tmp_path / "tour.txt").write_bytes(TOUR.encode("cp500"))
    (tmp_path / "mask.txt").write_bytes(("####\n" * 3).encode("cp500"))
    assert ktsat.check(tmp_path / "tour.txt", tmp_path / "mask.txt", encoding="cp500").status == "valid"
