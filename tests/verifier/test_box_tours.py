"""Tours of boxes and of twisted boards, as people write them and as ktsat does."""

import json
from pathlib import Path

import numpy as np
import pytest

import ktsat


def slow(*values):
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]


SHAPES = [(2, 3, 4), *slow((4, 3, 2), (3, 4, 3), (4, 4, 4))]


@pytest.fixture(scope="module", params=SHAPES, ids=str)
def tour(request):
    return ktsat.solve(ktsat.Board.box(*request.param)).tour


def rows(grid, between=" "):
    return [between.join(f"{step:2}" for step in row) for row in grid]


def stacked(steps, between="\n", cells=" "):
    return between.join("\n".join(rows(layer, cells)) for layer in steps) + "\n"


def side_by_side(steps, between, cells=" "):
    return "".join(
        between.join(parts) + "\n" for parts in zip(*(rows(each, cells) for each in steps), strict=True)
    )


def test_values_in_python(tour):
    squares, steps = list(tour), tour.to_grid()
    for answer in (
        squares,
        tour.to_numpy(),
        tour.to_numpy() + 1,
        steps,
        steps - 1,
        steps.tolist(),
        steps * 1.0,
    ):
        for board in (None, tour.problem.board):
            assert list(ktsat.check(answer, board).tour) == squares
    for several in ([squares, squares[::-1]], [steps, steps]):
        assert ktsat.check(several).reason == "Valid: all 2 tours hold."


def test_texts_that_show_their_layers(tour):
    squares, steps = list(tour), tour.to_grid()
    texts = [
        str(squares),
        json.dumps(squares),
        " -> ".join(",".join(map(str, square)) for square in squares),
        "".join("{} {} {}\n".format(*square) for square in squares),
        "row,col,layer\n" + "".join(f"{row},{col},{layer}\n" for layer, row, col in squares),
        "".join("{};{};{};{}\n".format(step, *square) for step, square in enumerate(squares, 1)),
        str(steps),
        repr(steps),
        json.dumps(steps.tolist()),
        json.dumps(steps.tolist(), indent=1),
        "".join(f"Layer {number}:\n{stacked([layer])}\n" for number, layer in enumerate(steps, 1)),
    ]
    for text in texts:
        for board in (None, tour.problem.board):
            assert list(ktsat.check(text, board).tour) == squares, text
        assert list(ktsat.draw(text).tour) == squares, text


def test_grids_that_are_cut_into_layers(tour):
    steps = tour.to_grid()
    texts = [
        *(stacked(steps, between) for between in ("\n", "\n\n")),
        *(stacked(steps, between, ",") for between in ("\n", "\n,,\n")),
        *(side_by_side(steps, between) for between in (" ", "  ", "    ", " | ")),
        *(side_by_side(steps, between, ",") for between in (",", ",,")),
    ]
    for text in texts:
        assert list(ktsat.check(text, layers=len(steps)).tour) == list(tour), text
        assert list(ktsat.check(text, tour.problem.board).tour) == list(tour), text


def test_faults_name_layer_row_and_column():
    tour = ktsat.solve("2x3x4", start=(0, 0, 0)).tour
    squares, steps = list(tour), tour.to_grid()
    assert "from step 1 (0,0,0) to step 2" in ktsat.check([squares[0], *squares[2:], squares[1]]).reason
    assert (
        "entry 24 of the tour, [2, 0, 0], is not a cell"
        in ktsat.check([*squares[:-1], (2, 0, 0)], "2x3x4").reason
    )
    assert "the number 1 is repeated, at 0,0,0 and" in ktsat.check(np.where(steps == 5, 1, steps)).reason
    assert "2,0,0 is never visited" in ktsat.check(steps, "3x3x4").reason
    assert "off the 2x3x3 board" in ktsat.check(steps, "2x3x3").reason
    assert ktsat.check(steps, "6x4").status == ktsat.check(tour, "6x4").status == "faulty"
    with pytest.raises(ktsat.InputError, match="cannot be cut into 5 layers"):
        ktsat.check(stacked(steps), layers=5)
    with pytest.raises(ktsat.InputError, match="fills no box"):
        ktsat.check(squares[:-1])


@pytest.mark.parametrize(
    "question",
    [
        "2x3x4 --closed",
        *slow("1x3x4", "3x4x1", "3x1x4", "40x3x2 --start 1,0,0", "2x2x2 --piece 0,1"),
        "solid.txt --layers 3",
        "5x4 --wrap mobius --closed",
        "4x2 --wrap klein",
    ],
)
def test_what_is_saved_reads_back(cli, question):
    Path("solid.txt").write_text("####.\n####.\n####.\n" * 2 + "####.\n#.##.\n.....\n")
    solved = cli(f"solve {question} -v -o t.txt -o t.csv -o t.json")
    assert solved.code == 0
    Path("screen.txt").write_text(solved.out)
    squares = list(ktsat.draw("t.json").tour)
    for name in ("t.txt", "t.csv", "t.json", "screen.txt"):
        assert list(ktsat.check(name).tour) == list(ktsat.draw(name).tour) == squares, name
        assert cli(f"check {name} --mask {question}").code == 0, name


def test_a_twisted_seam_is_not_a_straight_one():
    tour = ktsat.solve("5x4", wrap="mobius", closed=True).tour
    for answer in (list(tour), tour.to_grid()):
        statuses = [ktsat.check(answer, wrap=wrap, closed=True).status for wrap in ("mobius", "klein", None)]
        assert statuses == ["valid", "valid", "faulty"]
    assert ktsat.check(tour, "5x4", wrap="cylinder").status == "faulty"
