import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from brute import SHAPES
from PIL import Image

import ktsat
from ktsat.render.drawing import DARK, EDGE, LIGHT

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


def on_the_boards(path):
    """The lines, marks, numbers, captions and legends of a picture, and how far below the board's top each is.

    The bare squares are left out, as a repair is saved on the board that it began with.
    """
    elements = list(ElementTree.parse(path).iter())
    board = next(each for each in elements if each.get("fill") == LIGHT or each.tag == f"{SVG}image")
    top = float(board.get("y") or re.match(r"M\S+ ([\d.]+)", board.get("d"))[1])
    things, heights = [], []
    for group in elements:
        if "d" in group.attrib and group.get("fill") not in (LIGHT, DARK) and group.get("stroke") != EDGE:
            for x, y in re.findall(r"([\d.]+) ([\d.]+)", group.get("d")):
                things.append((group.get("fill"), group.get("stroke"), x))
                heights.append(float(y) - top)
        elif group.get("text-anchor") == "middle" or group.get("font-size") == "12":
            things += [(each.text, each.get("x")) for each in group]
            heights += [float(each.get("y")) - top for each in group]
    return things, heights


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve 5x5", "25"),
        ("solve 1x1", "start"),
        ("solve 5x5 --wrap torus --closed", "25"),
        ("prove 4x4", "taken away"),
        ("prove 4x4 --closed", "forced moves"),
        ("prove 1001x1001 --closed", "dark"),
        (f"prove {SHAPES}/needs_split.txt --closed", "on the loop"),
        ("prove 3x8 --closed", "a group to enter and leave"),
        ("starts 3x7", "a tour can begin here"),
        ("repair 3x7 --closed", "removed"),
        ("count 5x5", "864"),
        ("optimize 4x4 --goal longest", "14 moves"),
        ("hint 3x4 --start 0,0", "step 2"),
        ("puzzle 5x5", "Puzzle"),
        ("teach diamonds", "the diamonds A"),
        ("teach warnsdorff 5x5 --start 0,1", "stuck"),
    ],
)
def test_every_answer_is_drawn_and_draws_the_same_from_its_document(cli, command, words):
    assert cli(f"{command} -o a.svg -o a.png -o a.html -o a.json").code in (0, 3)
    assert words in " ".join(texts(Path("a.svg").read_text()))
    assert len(Image.open("a.png").getcolors(1 << 20)) > 20
    assert "http" not in Path("a.html").read_text().replace(SVG[1:-1], "")
    assert cli("draw a.json -o b.svg").code == 0
    things, heights = on_the_boards("a.svg")
    assert on_the_boards("b.svg") == (things, pytest.approx(heights, abs=0.25))


def labels_by_square(svg):
    """What is written on each square, found by the numbers along the two edges."""
    groups = [each for each in ElementTree.fromstring(svg) if each.get("text-anchor") == "middle"]
    axes, *others = (
        [(float(each.get("x")), float(each.get("y")), each.text) for each in group] for group in groups
    )
    left, top = min(x for x, _, _ in axes), min(y for _, y, _ in axes)
    rows = {int(text): y for x, y, text in axes if x == left}
    cols = {int(text): x for x, y, text in axes if y == top}
    return {
        (row, col): text
        for group in others
        for x, y, text in group
        for row in rows
        for col in cols
        if abs(rows[row] - y) < 10 and abs(cols[col] - x) < 10
    }


def test_each_number_and_mark_stands_on_its_square():
    tour = ktsat.solve("3x4").tour
    assert labels_by_square(tour._repr_svg_()) == {square: str(step) for step, square in enumerate(tour, 1)}
    ends = [(row, col) for row in range(3) for col in (0, 3)]
    assert labels_by_square(ktsat.starts("3x4")._repr_svg_()) == dict.fromkeys(ends, "S")
    puzzle = ktsat.puzzle("5x5")
    given = {
        square: str(step) for step, square in [(1, puzzle.problem.start), *puzzle.problem.clues] if square
    }
    assert labels_by_square(puzzle._repr_svg_()) == given


def test_a_stuck_lesson_is_drawn_as_far_as_it_got():
    lesson = ktsat.teach("warnsdorff", "4x4")
    walked = {step.square: str(number) for number, step in enumerate(lesson.steps, 1)}
    assert labels_by_square(lesson._repr_svg_()) == walked


def test_grids_and_masks_are_drawn_but_false_answers_are_not(cli):
    Path("tour.txt").write_text("1 4 7 10\n12 9 2 5\n3 6 11 8\n")
    Path("wrong.txt").write_text("1 4 7 10\n12 9 2 5\n3 6 8 11\n")
    assert [
        cli("draw -o a.svg", path).code for path in ("tour.txt", SHAPES / "puzzle_2.txt", "wrong.txt")
    ] == [0, 0, 2]


def test_a_puzzles_solution_is_apart(cli):
    cli("puzzle 5x5 -o p.svg")
    puzzle, solution = (
        {int(text) for text in texts(Path(name).read_text()) if text.isdigit()}
        for name in ("p.svg", "p-solution.svg")
    )
    assert len(puzzle) < 20
    assert solution == set(range(26))


def test_a_move_that_wraps_leaves_and_comes_back():
    svg = ktsat.solve(
        "1x5", wrap="cylinder", piece="wazir", closed=True, start=(0, 0), end=(0, 4)
    )._repr_svg_()
    closing = [
        each
        for each in ElementTree.fromstring(svg).iter(f"{SVG}path")
        if each.get("stroke-width", "1") != "1"
    ][-1]
    assert closing.get("d").count("M") == 2


def test_a_million_squares_are_coloured_by_step(tmp_path):
    ktsat.save(ktsat.solve("1000x1000"), tmp_path / "big.png")
    picture = Image.open(tmp_path / "big.png")
    assert min(picture.size) >= 1000
    assert len(picture.getcolors(1 << 20)) > 250


def test_titles_stay_text(tmp_path):
    title = "</title></script><b>&\x00"
    for name in ("a.svg", "a.html"):
        ktsat.save(ktsat.solve("3x4"), tmp_path / name, title=title)
        assert "<b>" not in (tmp_path / name).read_text()
    assert texts((tmp_path / "a.svg").read_text())[0] == title[:-1]


def test_notebook_pictures_are_small_and_share_no_ids():
    result, noise = ktsat.solve("50x50"), ktsat.Board(np.random.default_rng(0).random((2000, 2000)) < 0.5)
    things = [
        result,
        result.tour,
        result.problem,
        noise,
        ktsat.solve("1000x1000"),
        ktsat.solve("3x5000"),
        ktsat.solve("4x3000", closed=True).proof,
    ]
    for thing in things:
        svg = thing._repr_svg_()
        assert ElementTree.fromstring(svg).tag == f"{SVG}svg"
        assert len(svg) < 300_000
        assert " id=" not in svg


def test_tours_convert():
    tour = ktsat.solve("5x6", closed=True).tour
    assert np.asarray(tour).tolist() == [list(square) for square in tour]
    assert tour.to_grid()[tour[7]] == tour.to_networkx().nodes[tour[7]]["step"] == 8
    assert tour.to_networkx().number_of_edges() == 30
