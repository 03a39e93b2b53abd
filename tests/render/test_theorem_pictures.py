"""What a theorem looks like: its table of sizes, and the part that settles one size."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import ktsat

SVG = "{http://www.w3.org/2000/svg}"


def theorem_file(folder, leap, closed, rows, parts, extenders=()):
    path = folder / "theorem.json"
    claim = {"format": "ktsat-theorem/1", "leap": leap, "closed": closed, "rows": rows, "complete": False}
    path.write_text(json.dumps(claim | {"extenders": list(extenders), "parts": parts}))
    return path


def wazir_line(folder, shortest):
    """An open tour of 1 x n goes on from its right end, two squares at a time."""
    extender = {"rows": 1, "cols": 2, "hooks": [[[0, -1], "hub"]], "paths": [{"from": [0, 0], "moves": "2"}]}
    parts = [
        {
            "by": "tour",
            "rows": 1,
            "cols": cols,
            "path": {"from": [0, 0], "moves": "2" * (cols - 1)},
            "wider": 0,
        }
        for cols in (shortest, shortest + 1)
    ]
    return theorem_file(folder, [0, 1], False, 1, parts, [extender])


def words_in(answer):
    root = ElementTree.fromstring(answer._repr_svg_())
    return [text.text for text in root.iter(SVG + "text")]


def schwenk(rows, cols):
    m, n = sorted((rows, cols))
    return not (m * n % 2 == 1 or m in (1, 2, 4) or (m == 3 and n in (4, 6, 8)))


@pytest.fixture(scope="module")
def knight():
    return ktsat.draw(Path(__file__).parents[1] / "samples/ktsat-theorem-1/knight-closed.json")


def test_the_spreadsheet_gives_schwenks_theorem_at_any_length(knight, tmp_path):
    ktsat.save(knight, tmp_path / "table.csv")
    lines = list(csv.DictReader((tmp_path / "table.csv").read_text().splitlines()))
    assert [line["rows"] for line in lines] == list("1234567")
    for line in lines:
        rows, first, period = (int(line[key]) for key in ("rows", "repeats_from", "period"))
        for cols in range(1, 60):
            column = min(cols, first + (cols - first) % period)
            assert line[str(column)] == ("tour" if schwenk(rows, cols) else "none")


def test_the_picture_has_a_symbol_for_each_size_and_says_how_rows_go_on(knight):
    words = words_in(knight)
    tours = sum(schwenk(rows, cols) for rows in range(1, 8) for cols in range(1, 13))
    assert (words.count("T"), words.count("x")) == (
        tours + 1,
        7 * 12 - tours + 1,
    )  # With those of the legend.
    assert {"3 x n: even n from 10", "4 x n: never", "6 x n: every n from 5"} <= set(words)
    assert any(text.startswith("both sides 5 or more") for text in words)
    assert knight.statement[-1] in words


def test_a_long_row_goes_on_in_further_bands(tmp_path, cli):
    path = wazir_line(tmp_path, shortest=120)
    words = words_in(ktsat.draw(path))
    assert words.count("1 x n: continued below") == 2
    assert "1 x n: every n from 120" in words
    assert words.count("?") == 119 + 1
    lines = [line for line in cli("draw -v", path).out.splitlines() if line.startswith("1  ")]
    assert "".join(re.findall(r"[T?]", "".join(lines))) == "?" * 119 + "TTTT"


def test_a_part_agrees_with_the_theorem_on_every_small_board(knight):
    for rows in range(1, 9):
        for cols in range(1, 15):
            part = knight.why(rows, cols)
            assert (part.by == "tour") == schwenk(rows, cols)
            assert knight.document["parts"][part.index]["by"] == part.by
            assert part.headline.startswith(f"{rows}x{cols} has {'a' if part.by == 'tour' else 'no'} closed")


@pytest.mark.parametrize(("size", "hooks"), [((3, 1000), 1), ((1000, 3), 1), ((100, 101), 3)])
def test_the_hooks_and_links_are_knights_moves(knight, size, hooks):
    part = knight.why(*size)
    assert part.reason.count("Cut the hook") == hooks
    moves = re.findall(r"\((\d+),(\d+)\)-\((\d+),(\d+)\)", part.reason)
    assert len(moves) == 3 * hooks
    for row, col, far_row, far_col in (map(int, move) for move in moves):
        assert {abs(row - far_row), abs(col - far_col)} == {1, 2}
    words = words_in(part)
    assert words.count("H") == 2 * hooks + 1
    assert {"a hook, which is cut", "a new link", "the next hook", "a block that repeats"} <= set(words)


def test_a_hook_at_the_hub_is_shown_as_an_end(tmp_path):
    part = ktsat.draw(wazir_line(tmp_path, shortest=3)).why(1, 13)
    assert "Go on from the end (0,2), by the link (0,2)-(0,3)" in part.reason
    assert "the block stands 5 times" in part.reason
    assert words_in(part).count("O") == 2


def test_each_case_of_a_periodic_weighing_is_drawn_with_its_copied_regions(tmp_path):
    # On two rows, a corner has only one move. Each copied region is cancelled by the weight of its square.
    weighing = {"squares": [[0, 0, 1], [0, 5, -1]], "copied": [{"weight": 1, "squares": [[0, 5]]}]}
    proof = [{"split": [[0, 0], [1, 2]]}, weighing, weighing]
    periodic = {"by": "periodic", "rows": 2, "left": 5, "period": 1, "right": 0, "proof": proof}
    part = ktsat.draw(theorem_file(tmp_path, [1, 2], True, 2, [periodic])).why(2, 10**40)
    assert [figure.caption[:42] for figure in part.figures] == [
        "Case 1 of 2: the move (0,0)-(1,2) is used.",
        "Case 2 of 2: the move (0,0)-(1,2) is not u",
    ]
    words = words_in(part)
    assert words.count("a block that repeats") == words.count("weight 1, copied with the block") == 2


@pytest.mark.parametrize(("leap", "cause"), [([1, 3], "stays on its colour"), ([2, 4], "multiples of 2")])
def test_squares_apart(tmp_path, leap, cause):
    part = ktsat.draw(theorem_file(tmp_path, leap, True, None, [{"by": "apart"}])).why(10**9, 12)
    assert cause in " ".join(words_in(part))


def test_the_command_line_saves_a_part_in_every_format(knight, cli, tmp_path):
    ktsat.save(knight, "knight.json")
    outputs = " ".join(f"-o part.{suffix}" for suffix in ("svg", "png", "html", "txt"))
    run = cli(f"draw knight.json --why 4x1000000000000 {outputs}")
    headline = "4x1000000000000 has no closed knight's tour, by an argument that repeats."
    assert (run.code, run.out.splitlines()[0]) == (0, headline)
    assert (tmp_path / "part.txt").read_text() == run.out
    assert ElementTree.parse("part.svg").find(SVG + "title").text == headline
    assert "a block that repeats" in (tmp_path / "part.html").read_text()
    assert "--by FILE" in cli("draw knight.json --why 4x100 -o part.json").err
    with Image.open("part.png") as picture:
        assert picture.width > 300


def test_an_open_size_is_undecided_and_bad_input_is_named(cli, tmp_path):
    path = wazir_line(tmp_path, shortest=3)
    run = cli("draw --why 1x2", path)
    assert (run.code, run.out.split(":")[0]) == (3, "Unknown")
    ktsat.save(ktsat.Board.rectangle(3, 4), "board.json")
    for size, file, cause in (
        ("5", path, "not a size"),
        ("0x5", path, "from 1 up"),
        ("3x4", "board.json", "theorem"),
    ):
        run = cli(f"draw --why {size}", file)
        assert run.code == 2
        assert cause in run.err
