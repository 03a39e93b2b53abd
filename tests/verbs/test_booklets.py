import dataclasses
import json
import os
import re
from pathlib import Path

import networkx as nx
import pytest
from pypdf import PdfReader

import ktsat

GRADES = ("easy", "medium", "hard")


def as_a_reader_sees_it(tour):
    """Its moves as a set, under whichever rotation or reflection is least. A line that can close is closed."""
    squares = list(tour)
    if tour.closed:
        squares.append(squares[0])
    images = []
    for _ in range(4):
        squares = [(col, -row) for row, col in squares]
        for image in (squares, [(col, row) for row, col in squares]):
            top, left = (min(axis) for axis in zip(*image, strict=True))
            moved = [(row - top, col - left) for row, col in image]
            images.append(tuple(sorted(tuple(sorted(move)) for move in nx.utils.pairwise(moved))))
    return min(images)


def solutions_of(puzzles):
    return {as_a_reader_sees_it(puzzle.tour) for puzzle in puzzles}


def pages_of(path):
    """Each page's words, in the order in which they are drawn."""
    return [" ".join(" ".join(text for text, _ in texts_on(page)).split()) for page in PdfReader(path).pages]


def texts_on(page):
    """Each text, and where it begins."""
    texts = []

    def note(operator, operands, matrix, line):
        if operator in (b"Tj", b"TJ"):
            place = line[4] * matrix[0] + matrix[4], line[5] * matrix[3] + matrix[5]
            pieces = operands[0] if operator == b"TJ" else operands  # Kerning stands between them.
            texts.append(
                (b"".join(each for each in pieces if isinstance(each, bytes)).decode("latin-1"), place)
            )

    page.extract_text(visitor_operand_before=note)
    return texts


def steps_of(puzzle):
    problem = puzzle.problem
    return sorted([*dict(problem.clues), *([1] if problem.start else [])])


@pytest.mark.parametrize(
    ("count", "grades"), [(1, "e"), (2, "em"), (4, "eemh"), (5, "eemmh")], ids=lambda each: str(each)
)
def test_the_easiest_get_what_is_left_over(count, grades):
    made = ktsat.booklet("5x5", count=count, difficulty="hard, easy,medium,easy")
    assert (made.status, made.evidence) == ("found", "checked")
    assert "".join(puzzle.difficulty[0] for puzzle in made.puzzles) == grades
    assert len(solutions_of(made.puzzles)) == count


@pytest.mark.parametrize(
    ("board", "question"),
    [("3x4", {}), ("3x4", {"start": (1, 0)}), ("3x10", {"closed": True}), ("3x4", {"piece": "wazir"})],
)
def test_every_tour_is_used_once_before_they_run_out(board, question):
    tours = {as_a_reader_sees_it(tour) for tour in ktsat.tours(board, **question)}
    made = ktsat.booklet(board, count=len(tours) + 1, difficulty="easy", **question)
    assert len(made.puzzles) == len(tours)
    assert solutions_of(made.puzzles) == tours
    assert (made.status, made.evidence) == ("unknown", None)
    assert f"has only {len(tours)} tours" in made.reason


@pytest.mark.slow
def test_separate_runs_keep_apart():
    runs = [ktsat.booklet("5x5", count=4, difficulty=grade).puzzles for grade in GRADES]
    assert len(solutions_of(puzzle for run in runs for puzzle in run)) == 12


@pytest.mark.slow
def test_a_grade_out_of_reach_costs_no_other():
    made = ktsat.booklet(shape=4, count=4, difficulty=["easy", "hard"])
    assert [puzzle.difficulty for puzzle in made.puzzles] == ["easy", "easy"]
    assert len(solutions_of(made.puzzles)) == 2
    assert made.status == "unknown"
    assert "2 of the 4" in made.reason
    assert "came out hard" in made.reason


def test_the_pages(cli):
    done = cli(
        "puzzle 5x5 --count 7 --difficulty easy,medium -o book.pdf -o p.txt --json --title", "Tea (& <toast>)"
    )
    assert (done.code, done.err) == (
        0,
        "ktsat: wrote 4 easy and 3 medium puzzles, with the solutions, to book.pdf\n",
    )
    assert sorted(os.listdir()) == [
        ".p.txt.ktsat",
        "book.pdf",
        *(f"p-{number}.txt" for number in range(1, 8)),
    ]
    assert [json.loads(line)["difficulty"] for line in done.out.splitlines()] == ["easy"] * 4 + ["medium"] * 3
    *front, back = pages = pages_of("book.pdf")
    assert [page.split()[0] for page in pages] == [str(number + 1) for number in range(len(pages))]
    assert "Tea (& <toast>)" in front[0]
    assert " ".join(pages).count("exactly one solution") == 1
    boards = re.split(r"\b\d ?(?:Easy|Medium) ", " ".join(page.partition(" ")[2] for page in front))[1:]
    given = [steps_of(ktsat.draw(f"p-{number}.txt")) for number in range(1, 8)]
    assert [sorted(map(int, board.split())) for board in boards] == given
    solved = re.split(r"\b\d ?(?:Easy|Medium) ", back)[1:]
    assert [sorted(map(int, board.split())) for board in solved] == [list(range(1, 26))] * 7


def test_python_writes_the_same_file(cli):
    assert cli("puzzle 5x5 --difficulty medium,easy --paper letter -q -o shell.pdf").err == ""
    made = ktsat.booklet("5x5", count=2, difficulty=["easy", "medium"])
    ktsat.save(made, "python.pdf", paper="letter")
    ktsat.save(made, "a4.pdf")
    assert Path("python.pdf").read_bytes() == Path("shell.pdf").read_bytes()
    for name, size in (("python.pdf", (612, 792)), ("a4.pdf", (595, 842))):
        assert {
            (round(page.mediabox.width), round(page.mediabox.height)) for page in PdfReader(name).pages
        } == {size}
    with pytest.raises(ktsat.InputError, match=r"\.pdf"):
        ktsat.save(made, "book.json")
    with pytest.raises(ktsat.InputError, match="booklet"):
        ktsat.save(made.puzzles[0], "one.pdf", paper="a4")


def test_a_false_solution_is_not_printed(tmp_path):
    made = ktsat.booklet("3x4", count=1)
    (puzzle,) = made.puzzles
    forged = dataclasses.replace(puzzle, tour=ktsat.Tour(puzzle.problem, sorted(puzzle.tour.cells)))
    with pytest.raises(ktsat.InputError, match="puzzle 1"):
        ktsat.save(dataclasses.replace(made, puzzles=(forged,)), tmp_path / "book.pdf")
    assert os.listdir(tmp_path) == []


def test_what_was_made_is_kept(cli):
    done = cli("puzzle 3x4 --count 5 --difficulty easy -o book.pdf")
    assert done.code == 3
    assert "Only 3 of the 5" in done.err
    assert "3 easy puzzles" in pages_of("book.pdf")[0]
    assert cli("puzzle 3x4 --count 5 --difficulty easy -o p.txt").code == 3
    assert cli("puzzle 4x4 --count 5 -o none.pdf").code == 1
    assert sorted(os.listdir()) == [".p.txt.ktsat", "book.pdf", "p-1.txt", "p-2.txt", "p-3.txt"]


def test_progress_is_over_the_whole_booklet():
    heard = []
    ktsat.booklet("5x5", count=3, difficulty="easy", progress=heard.append)
    assert [(news.done, news.total) for news in heard if not news.notice] == [(0, 3), (1, 3), (2, 3)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("5x5 --count 501 -o b.pdf", "500"),
        ("5x5 --count 0", "from 1"),
        ("5x5 --difficulty easy,,hard", "invalid choice"),
        ("5x5 --paper a4 -o b.pdf", "for a booklet"),
        ("5x5 --count 2 --width 90mm -o b.pdf", "--width"),
        ("5x5 --count 2 --style line -o b.pdf", "--style"),
        (f"5x5 --count 2 --title {'x' * 201} -o b.pdf", "limit of 200"),
        ("3x800 --count 2 -o b.pdf", "does not fit"),
        ("5x5 -o a.svg -o a-solution.svg", "the input or another output"),
    ],
)
def test_refusals(cli, arguments, cause):
    done = cli(f"puzzle {arguments}")
    assert (done.code, done.out, os.listdir()) == (2, "", [])
    assert cause in done.err


def test_the_solution_file(cli):
    done = cli("puzzle 5x5 --title Monday --width 90mm -o p.svg")
    assert done.err == "ktsat: wrote the solution to p-solution.svg\n"
    assert len(ktsat.parse(done.out).board) == 25
    puzzle, solution = Path("p.svg").read_text(), Path("p-solution.svg").read_text()
    assert "Monday" in puzzle
    assert "Write the numbers from 1 to 25" in puzzle
    assert "Monday: solution" in solution
    assert 'width="90mm"' in solution


@pytest.mark.parametrize(("name", "count"), [("p-solution.svg", 1), ("p-2-solution.svg", 2)])
def test_the_input_is_never_overwritten(cli, name, count):
    Path(name).write_text("#####\n" * 5)
    done = cli(f"puzzle {name} --count {count} -o p.svg")
    assert (done.code, os.listdir(), Path(name).read_text()) == (2, [name], "#####\n" * 5)
    assert "is the input" in done.err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "question", "words"),
    [
        ("6x6", {"closed": True, "symmetry": "half-turn"}, ["36 must also be", "after half a turn"]),
        ("5x5", {"use": ["0,0:1,2"], "avoid": ["2,2:0,1"]}, ["need not be", "heavy line", "dashed line"]),
        ("4x4", {"wrap": "klein"}, ["upside down", "top edge is joined"]),
        ("4x4", {"piece": "king"}, ["1 square along a row or a column; or 1 square diagonally"]),
        ("3x3", {"piece": "king+knight", "magic": True}, ["every row adds up to 15"]),
        ("3x4x2", {}, ["through the layers"]),
        ("####\n####\n####\n###.", {"piece": "king"}, ["gap"]),
        (nx.complete_graph(5), {}, ["in the nodes", "an edge"]),
    ],
)
def test_the_rules_are_complete(board, question, words, tmp_path):
    ktsat.save(ktsat.booklet(board, count=2, **question), tmp_path / "book.pdf")
    first = pages_of(tmp_path / "book.pdf")[0]
    assert [each for each in words if each not in first] == []


@pytest.mark.slow
@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(
    ("board", "count"), [("6x6", 26), ("3x10", 14), ("10x3", 9), ("16x16", 2), ("4x4x4", 5)]
)
def test_all_text_stays_within_the_margins(board, count, paper, tmp_path):
    ktsat.save(ktsat.booklet(board, count=count, difficulty="easy"), tmp_path / "b.pdf", paper=paper)
    for page in PdfReader(tmp_path / "b.pdf").pages:
        places = [place for _, place in texts_on(page)]
        assert len(places) > 1
        assert all(
            40 < x < page.mediabox.width - 40 and 40 < y < page.mediabox.height - 40 for x, y in places
        )


def test_an_interrupted_booklet_keeps_what_is_made():
    def interrupt(news):
        if news.stage.startswith("making puzzle 3"):
            raise KeyboardInterrupt

    made = ktsat.booklet("5x5", count=5, difficulty="easy", progress=interrupt)
    assert (made.status, len(made.puzzles), made.stats["interrupted"]) == ("unknown", 2, True)
