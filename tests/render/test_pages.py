"""What a puzzle's page and a notebook's stored outputs hold. test_browser.py uses them."""

import base64
import io
import json
import re
from pathlib import Path

import pytest
from PIL import Image

import ktsat

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def page_of(value, tmp_path, **options):
    ktsat.save(value, tmp_path / "page.html", **options)
    return (tmp_path / "page.html").read_text(encoding="utf-8")


def game_in(page):
    """The board, and all that the script is told."""
    return re.search("</title>\n<rect.*</svg>", page, re.DOTALL)[0], re.search("const puzzle = (.*);", page)[
        1
    ]


def test_a_puzzle_is_one_game_from_any_source_and_keeps_its_rules_under_a_title(tmp_path):
    puzzle = ktsat.puzzle("5x5")
    for suffix in ("json", "txt"):
        ktsat.save(puzzle, tmp_path / f"puzzle.{suffix}")
    unsolved = game_in(page_of(puzzle.problem, tmp_path))  # It was made without the solution.
    for value in (puzzle, ktsat.draw(tmp_path / "puzzle.json"), ktsat.draw(tmp_path / "puzzle.txt")):
        page = page_of(value, tmp_path, title="<b>Sunday</b>")
        assert game_in(page) == unsolved
        assert "<h1>&lt;b&gt;Sunday&lt;/b&gt;</h1>" in page
        assert page.count("Write the numbers from 1 to 25") == 1
        assert ("exactly one solution" in page) == (value is puzzle)


def test_what_sets_no_task_or_too_large_a_one_is_a_picture(tmp_path):
    large = ktsat.Problem(ktsat.Board.rectangle(51, 50), start=(0, 0))
    for value in (ktsat.Board.rectangle(5, 5), ktsat.solve("5x5", start=(0, 1)), large):
        page = page_of(value, tmp_path)
        assert "<svg" in page
        assert "<script" not in page


def test_a_value_has_a_small_png_of_the_size_of_its_svg():
    result = ktsat.solve("8x8")
    png = result._repr_png_()
    size = re.search(r'width="(\d+)" height="(\d+)"', result._repr_svg_()).groups()
    assert Image.open(io.BytesIO(png)).size == tuple(map(int, size))
    assert len(png) < 40_000


@pytest.mark.parametrize("notebook", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_stored_picture_shows_before_its_notebook_is_trusted(notebook):
    """JupyterLab then passes over SVG, and strips frames from HTML."""
    cells = json.loads(notebook.read_text(encoding="utf-8"))["cells"]
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    pictures = [data for data in outputs if "image/svg+xml" in data]
    assert pictures
    for data in pictures:
        assert base64.b64decode("".join(data["image/png"])).startswith(b"\x89PNG")
        if "text/html" in data:
            assert '</iframe><img class="ktsat-still"' in "".join(data["text/html"])
