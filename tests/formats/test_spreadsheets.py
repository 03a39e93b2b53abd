import zipfile
from pathlib import Path

import pytest
from brute import ROOT
from openpyxl import Workbook
from openpyxl.styles import PatternFill

import ktsat

FILES = ROOT / "tests/files"
ROWS = ["..###.", ".#####", "######", "####.#", ".###.."]
BOARD = ktsat.parse("\n".join(ROWS)).board
TOUR = [[1, 4, 7, 10], [12, 9, 2, 5], [3, 6, 11, 8]]


@pytest.fixture
def book():
    return Workbook()


@pytest.fixture
def saved(book, tmp_path):
    def save():
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return save


def write(sheet, rows, top=1, left=1):
    for row, values in enumerate(rows, top):
        for col, value in enumerate(values, left):
            sheet.cell(row, col, value)


def fill(sheet, squares, colour="336699"):
    for row, col in squares:
        sheet.cell(row + 3, col + 2).fill = PatternFill("solid", fgColor=colour)


def test_the_sample():
    assert ktsat.read(FILES / "board_sheet.xlsx").board == BOARD


@pytest.mark.parametrize(("square", "hole"), [(1, None), (1.0, 0.0), (True, False), ("x", None), ("#", ".")])
def test_a_titled_table_at_an_offset(square, hole, book, saved):
    book.active["A1"] = "My board, with holes"
    write(book.active, [[{"#": square, ".": hole}[mark] for mark in row] for row in ROWS], top=4, left=3)
    problem = ktsat.read(saved())
    assert problem.board == BOARD
    assert "My board" in problem.reading


def test_a_tour_on_a_decorated_sheet(book, saved):
    write(book.active, [[float(step) for step in row] for row in TOUR], top=3, left=2)
    fill(book.active, [(0, 0), (0, 2), (5, 5)])
    assert ktsat.check(saved()).status == "valid"
    assert ktsat.draw(saved()).tour[1] == (1, 2)


def test_filled_cells_are_squares(book, saved):
    book.active["A1"] = "Shape"
    fill(book.active, [(9, 9)], "FFFFFF")
    fill(book.active, BOARD)
    assert ktsat.read(saved()).board == BOARD
    write(book.active, [["S", 7]], top=3, left=4)
    problem = ktsat.read(saved())
    assert (problem.board, problem.start, problem.clues) == (BOARD, (0, 2), ((7, (0, 3)),))


def test_filled_cells_beside_plain_clues_are_holes(book, saved):
    write(book.active, [[1, None, None], [None, None, None], [None, None, 5]], top=3, left=2)
    fill(book.active, [(1, 1)], "000000")
    assert ktsat.read(saved()).board == ktsat.parse("###\n#.#\n###").board


def test_several_colours(book, saved):
    dark = [square for square in BOARD if sum(square) % 2]
    fill(book.active, dark)
    with pytest.raises(ktsat.InputError, match="chequered"):
        ktsat.read(saved())
    fill(book.active, set(BOARD) - set(dark), "EEEEEE")
    assert ktsat.read(saved()).board == BOARD
    fill(book.active, [(0, 0)], "FF0000")
    with pytest.raises(ktsat.InputError, match="3 colours"):
        ktsat.read(saved())


def test_several_sheets(book, saved):
    write(book.create_sheet("Shape"), ROWS)
    write(book.create_sheet("Small"), ["##", "##"])
    assert ktsat.read(saved()).board == BOARD
    book.active = 2
    problem = ktsat.read(saved())
    assert len(problem.board) == 4
    assert "'Small' of 3" in problem.reading


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ({}, "no values"),
        ({"A1": "Title"}, "no grid"),
        ({"A1": "=1+0"}, "formulas"),
        ({"A1": 1, "XFD1048576": 1}, "limit"),
    ],
)
def test_refused_sheets(cells, words, book, saved):
    for name, value in cells.items():
        book.active[name] = value
    with pytest.raises(ktsat.InputError, match=words):
        ktsat.read(saved())


def test_refused_files(cli):
    Path("a").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(100))
    Path("b").write_bytes((FILES / "board_sheet.xlsx").read_bytes()[:2000])
    with zipfile.ZipFile("c", "w") as archive:
        archive.writestr("content.xml", "")
    for name, words in (("a", "old .xls"), ("b", "damaged"), ("c", ".ods")):
        assert words in cli(f"solve {name}").err
