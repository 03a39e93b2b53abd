import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from brute import SHAPES, rectangle
from PIL import Image

import ktsat

SVG = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter(f"{SVG}text")]


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("solve 5x5", "25"),
        ("solve 1x1", "start"),
        ("solve 5x5 --wrap torus --closed", "25"),
        ("prove 4x4", "taken away"),
        ("prove 4x4 --closed", "forced moves"),
        ("prove 1001x1001 --closed", "dark"),
        (f"prove {SHAPES}/needs_split.txt --closed", "a region of weight 1"),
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
    assert texts(Path("b.svg").read_text())[-5:] == texts(Path("a.svg").read_text())[-5:]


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


def test_warnsdorff_follows_its_rule_from_every_corner():
    case = rectangle(8, 8)
    for corner in ((0, 0), (0, 7), (7, 0), (7, 7)):
        lesson = ktsat.teach("warnsdorff", start=corner)
        assert case.accepts(lesson.tour)
        for index, step in enumerate(lesson.steps[1:], 1):
            free = set(lesson.tour[index:])
            counts = {
                a: sum(case.joined(a, b) for b in free)
                for a in free
                if case.joined(lesson.tour[index - 1], a)
            }
            assert counts == {(row, col): count for row, col, count in step.onward}
            assert counts[step.square] == min(counts.values())


def test_a_stuck_method_says_whether_a_tour_exists(cli):
    lessons = (
        ktsat.teach("warnsdorff", "5x5", start=(0, 2), tie_break="random", seed=seed) for seed in range(200)
    )
    missed = next(each for each in lessons if each.tour is None)
    assert (missed.status, missed.tour_exists) == ("unknown", True)
    done = cli("teach warnsdorff 4x4 --json")
    assert (done.code, json.loads(done.out)["tour_exists"], ktsat.check(json.loads(done.out)).status) == (
        3,
        False,
        "valid",
    )


def test_diamonds_and_squares_works_from_every_start():
    diamond = {(0, 0), (1, 2), (3, 3), (2, 1), (0, 3), (1, 1), (3, 0), (2, 2)}
    for start in rectangle(8, 8).squares:
        tour = ktsat.teach("diamonds", start=start).tour
        assert rectangle(8, 8, start=start).accepts(tour)
        assert all(len({(r // 4, c // 4) for r, c in tour[at : at + 4]}) == 1 for at in range(0, 64, 4))
        kinds = [(r % 4, c % 4) in diamond for r, c in tour]
        assert kinds == ([kinds[0]] * 16 + [not kinds[0]] * 16) * 2


def test_a_slow_solve_never_overwrites_a_newer_answer():
    pytest.importorskip("anywidget", reason="the notebook extra is not installed")
    live = ktsat.explore("60x60", clues={900: (5, 5)}, symmetry="half-turn")
    live.question = live.question | {"rows": ["####"] * 4}
    assert live.wait(60).status == "impossible"
    assert (len(live.board), live.answer["question"]) == (16, live.question)
    live.question = live.question | {"piece": "rook"}
    assert live.wait(60) is None
    assert "Unknown piece" in live.answer["headline"]
