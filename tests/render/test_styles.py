"""`--style` and `--width`, read back from the files."""

import re
from itertools import pairwise, product
from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image

import ktsat
from ktsat.runtime.errors import PictureWarning

STYLES = ("steps", "path", "numbers", "line")


@pytest.fixture(scope="module")
def closed():
    return ktsat.solve("6x6", closed=True)


@pytest.fixture
def drawn(tmp_path):
    def draw(answer, **keywords):
        ktsat.save(answer, tmp_path / "picture.svg", **keywords)
        return ElementTree.parse(tmp_path / "picture.svg").getroot()

    return draw


def texts_of(svg):
    return [each.text for each in svg.findall(".//{*}text")]


def runs_of(svg):
    """The points of each stretch of the one path, which must be all that the picture holds."""
    (path,) = svg
    runs = []
    for data in path.get("d").split("M")[1:]:
        steps = np.array(re.findall(r"-?[\d.]+", data), dtype=float).reshape(-1, 2)
        points = steps.cumsum(axis=0)
        runs.append(np.vstack([points, points[:1]]) if data.endswith("z") else points)
    return runs


def size_of(svg):
    return np.array(svg.get("viewBox").split()[2:], dtype=float)


def squares_on(points, cell):
    return [(y / cell - 0.5, x / cell - 0.5) for x, y in points.tolist()]


def test_a_line_is_the_tour_and_closes_with_it(closed, drawn):
    svg = drawn(closed, style="line")
    (points,) = runs_of(svg)
    assert squares_on(points, size_of(svg)[0] / 6) == [*closed.tour, closed.tour[0]]


def test_a_line_is_cropped_to_the_squares(drawn):
    result = ktsat.solve("......\n..####\n..####\n..####\n......")
    svg = drawn(result, style="line", width="4in")
    assert (svg.get("width"), svg.get("height")) == ("101.6mm", "76.2mm")
    (points,) = runs_of(svg)
    assert squares_on(points, size_of(svg)[0] / 4) == [(row - 1, col - 2) for row, col in result.tour]


def test_the_stroke_is_a_pens(closed, drawn):
    for millimetres in (50, 180, 2000):
        svg = drawn(closed, style="line", width=f"{millimetres}mm")
        stroke = float(svg[0].get("stroke-width")) * millimetres / size_of(svg)[0]
        assert stroke == pytest.approx(0.5, rel=0.06)


def check_wrapped_line(result, svg):
    """It has every square once, in order, and the pen lifts only at an edge."""
    size = size_of(svg)
    cell = size[0] / result.problem.board.cols
    squares = []
    for points in runs_of(svg):
        on_an_edge = ((points < 0.01) | (points > size - 0.01)).any(axis=1)
        assert not on_an_edge[1:-1].any()
        assert (points > -0.01).all() and (points < size + 0.01).all()
        squares += squares_on(np.round(points[~on_an_edge], 3), cell)
        for one, other in pairwise(points):
            assert np.hypot(*(other - one)) < 2.25 * cell
    squares = list(dict.fromkeys(squares))
    first = squares.index(result.tour[0])
    assert squares[first:] + squares[:first] == list(result.tour)


@pytest.mark.parametrize("wrap", ["torus", "mobius"])
def test_a_wrapped_line_breaks_at_the_seams(wrap, drawn):
    result = ktsat.solve("5x5", wrap=wrap, closed=True)
    check_wrapped_line(result, drawn(result, style="line"))


@pytest.mark.slow
@pytest.mark.parametrize("wrap", ["cylinder", "torus", "mobius", "klein"])
def test_every_small_wrapped_line(wrap, drawn):
    for rows, cols, is_closed in product(range(1, 6), range(1, 6), (False, True)):
        result = ktsat.solve(f"{rows}x{cols}", wrap=wrap, closed=is_closed)
        if result.tour is not None:
            check_wrapped_line(result, drawn(result, style="line"))


@pytest.mark.parametrize("board", ["2x3x4", nx.grid_2d_graph(4, 6)], ids=["box", "graph"])
def test_any_board_has_every_style(board, drawn):
    result = ktsat.solve(board, closed=True)
    (points,) = runs_of(drawn(result, style="line"))
    assert len(points) == 25
    assert len(np.unique(points, axis=0)) == 24
    assert {str(step) for step in range(1, 25)} <= set(texts_of(drawn(result, style="numbers")))
    assert "24" not in texts_of(drawn(result, style="path"))


@pytest.mark.slow
def test_a_million_squares_fit_an_xml_attribute_and_more_are_refused(drawn):
    svg = drawn(ktsat.solve("1000x1000", closed=True), style="line")
    assert len(svg[0].get("d")) < 5_000_000
    (points,) = runs_of(svg)
    assert len(points) == 1_000_001
    assert (np.abs(np.diff(points, axis=0)).prod(axis=1) == 2 * (size_of(svg)[0] / 1000) ** 2).all()
    with pytest.raises(ktsat.InputError, match="at most 1,000,000 squares"):
        drawn(ktsat.solve("1001x1000"), style="line")


def test_a_path_has_no_discs_but_its_start(closed, drawn):
    svg = drawn(closed, style="path")
    assert len(svg.findall(".//{*}circle")) == 2  # The other is in the legend.
    assert "36" not in texts_of(svg)


def test_numbers_stand_on_their_squares_in_black_and_white(drawn):
    result = ktsat.solve("5x5", start=(2, 2))
    svg = drawn(result, style="numbers", title="")
    placed = sorted(
        (round(float(t.get("y")) / 10), float(t.get("x")), t.text) for t in svg.findall(".//{*}text")
    )
    steps = {square: step for step, square in enumerate(result.tour, 1)}
    assert [int(text) for *_, text in placed] == [steps[square] for square in sorted(steps)]
    colours = set(re.findall(r"#(\w\w)(\w\w)(\w\w)", ElementTree.tostring(svg, encoding="unicode")))
    assert all(red == green == blue for red, green, blue in colours)


@pytest.mark.parametrize("style", ["steps", "numbers"])
def test_a_puzzle_keeps_its_task_below_a_title_and_hides_its_solution(style, drawn):
    puzzle = ktsat.puzzle("5x5", difficulty="easy")
    texts = texts_of(drawn(puzzle, style=style, title="Monday"))
    assert " ".join(texts).startswith(f"Monday {puzzle.headline}")
    assert not {str(step) for step in range(6, 26)} <= set(texts)


@pytest.mark.parametrize("style", STYLES[1:])
def test_a_no_is_drawn_as_usual_with_a_warning(style, drawn):
    result = ktsat.solve("5x5", closed=True)
    with pytest.warns(PictureWarning, match="no tour"):
        svg = drawn(result, style=style)
    assert texts_of(svg) == texts_of(drawn(result))


@pytest.mark.parametrize("width", ["127mm", "12.7cm", "5in", "360pt", "480px", " 5 IN "])
def test_units(width, closed, drawn):
    assert drawn(closed, width=width).get("width") == "127mm"


@pytest.mark.parametrize(("width", "pixels", "dpi"), [("1in", 300, 300), ("200px", 200, 96)])
def test_a_png_has_its_width(width, pixels, dpi, closed, tmp_path):
    ktsat.save(closed, tmp_path / "line.png", style="line", width=width)
    with Image.open(tmp_path / "line.png") as picture:
        assert picture.size == (pixels, pixels)
        assert round(picture.info["dpi"][0]) == dpi
        assert picture.convert("L").getextrema()[0] < 128


def test_a_pdf_has_its_width(closed, tmp_path):
    ktsat.save(closed, tmp_path / "line.pdf", style="line", width="2in")
    assert re.search(rb"/MediaBox \[ 0 0 144 144 \]", (tmp_path / "line.pdf").read_bytes())


@pytest.mark.parametrize("width", ["180", 180, "-1mm", "0mm", "1e9in", "201in", "3 ells", ""])
def test_a_bad_width_is_refused(width, closed, tmp_path):
    with pytest.raises(ktsat.InputError, match="a width"):
        ktsat.save(closed, tmp_path / "tour.svg", width=width)
    assert not list(tmp_path.iterdir())


def test_a_style_needs_a_picture(cli):
    done = cli("solve 5x5 --style line -o tour.json")
    assert done.code == 2
    assert "for a picture" in done.err


def test_a_board_too_large_for_its_style_loses_no_other_file(cli):
    done = cli("solve 1x900 --piece wazir --style numbers -o tour.svg -o tour.json")
    assert done.code == 2
    assert "too large for --style numbers" in done.err
    assert [path.name for path in Path().glob("*tour*")] == ["tour.json"]


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize(
    "command",
    [
        "solve 1x1",
        "prove 4x4",
        "count 5x5",
        "starts 3x4",
        "list 3x4 --limit 2",
        "repair 3x7 --closed",
        "optimize 4x4 --goal longest",
        "puzzle 5x5",
        "teach warnsdorff 5x5",
        "survey --rows 3 --cols 3..4 --workers 1",
    ],
)
@pytest.mark.filterwarnings("ignore::ktsat.runtime.errors.PictureWarning")
def test_every_verb_takes_a_style_and_a_width(command, style, cli):
    assert cli(f"{command} --style {style} --width 5cm -o out.svg").code in (0, 1)
    widths = {ElementTree.parse(path).getroot().get("width") for path in Path().glob("out*.svg")}
    assert widths == {"50mm"}


def test_a_hole_is_not_taken_for_an_empty_square(tmp_path):
    ktsat.save(ktsat.solve("###\n#.#\n###"), tmp_path / "ring.png", style="numbers", title="")
    with Image.open(tmp_path / "ring.png") as picture:
        inked = np.asarray(picture.convert("L")) < 160
    top, left = np.argwhere(inked).min(axis=0)
    bottom, right = np.argwhere(inked).max(axis=0)
    assert inked[(top + bottom) // 2, (left + right) // 2]
