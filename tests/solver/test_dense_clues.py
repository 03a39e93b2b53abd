"""The step-by-square model, against the brute force and on planted puzzles."""

import random
import subprocess
import sys

import pytest
from brute import ROOT, SHAPES, SYMMETRIC, random_case, rectangle

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.solver.answers import decide
from ktsat.solver.dense_clues import guesses as guessing
from ktsat.solver.dense_clues import guesses as portfolio
from ktsat.solver.dense_clues.solutions import count_solutions, other_solution, solutions

KING = [(0, 1), (1, 1)]


def with_clues(case, seed):
    """Clues from a tour if there is one, of which one may then be moved."""
    chance = random.Random(seed)
    size = len(case.squares)
    order = next(case.numberings(), None) or chance.sample(case.squares, size)
    clues = {step: order[step - 1] for step in chance.sample(range(1, size + 1), chance.randint(1, 3))}
    if chance.random() < 0.3:
        clues[chance.choice(list(clues))] = chance.choice(case.squares)
    case.clues = clues
    return case


def questions():
    cases = [random_case(seed, clues=False) for seed in range(150)]
    cases += [
        rectangle(each.rows, each.cols, leaps=each.leaps, wrap=each.wrap, closed=each.closed)
        for each in SYMMETRIC * 2
    ]
    for seed, case in enumerate(cases):
        if len(case.squares) >= 3:
            try:
                yield case, with_clues(case, seed).problem()
            except ktsat.InputError:
                continue


def listed(problem, other_than=None):
    orders = solutions(problem.instance, Budget(), other_than)
    return sorted(problem.graph.names(order) for order in orders if order is not None)


def planted(size, piece, share, **question):
    tour = list(ktsat.solve(size, piece=piece, **question).tour)
    steps = random.Random(0).sample(range(1, len(tour) + 1), int(share * len(tour)))
    return {step: tour[step - 1] for step in steps}


def test_it_finds_just_the_tours_of_the_brute_force():
    counts = set()
    for case, problem in questions():
        expected = sorted(case.numberings())
        if len(expected) > 30:
            continue
        assert listed(problem) == expected, case
        assert count_solutions(problem.instance, Budget(), 10**6, 10**6) == len(expected), case
        if expected:
            assert listed(problem, problem.graph.nodes_named(expected[-1])) == expected[:-1], case
        counts.add(len(expected))
    assert {0, 1, 2} < counts


@pytest.mark.parametrize("closed", [False, True])
def test_guesses_and_the_thorough_search_share_out_the_solutions(monkeypatch, closed):
    style = guessing.Style(boldness=0.9, rounds=10, unlikely_below=0.15)
    monkeypatch.setattr(guessing, "_SMALL_UP_TO", 0)
    monkeypatch.setattr(guessing, "_MOST_WIDENINGS", 1)
    monkeypatch.setattr(
        portfolio, "_GUESSES", [(guessing.Assuming, style, 2), (guessing.Narrowing, style, 3)]
    )
    monkeypatch.setattr(portfolio, "_THOROUGH_CONFLICTS", 3)
    case = rectangle(3, 4, leaps=KING, closed=closed, start=(0, 0), clues={6: (1, 3)})
    assert listed(case.problem()) == sorted(case.numberings())


def test_the_solutions_of_independent_parts_are_combined():
    # Each pair of clues in a middle column shuts off the squares on its left from those on its right.
    clues = {5: (0, 2), 6: (1, 2), 11: (0, 5), 12: (1, 5)}
    case = rectangle(2, 8, leaps=KING, start=(0, 0), clues=clues)
    expected = sorted(case.numberings())
    assert len(expected) > 100
    assert listed(case.problem()) == expected
    assert count_solutions(case.problem().instance, Budget(), 100, 0) == len(expected)
    assert count_solutions(case.problem().instance, Budget(), 1, 0) is None


@pytest.mark.parametrize(
    ("size", "piece", "share", "question"),
    [
        ("16x16", "knight", 0.3, {}),
        ("12x12", "knight", 0.3, {"closed": True, "wrap": "torus"}),
        ("12x12", "king", 0.3, {"wrap": "cylinder"}),
        ("12x12", "wazir", 0.15, {"closed": True}),
    ],
)
def test_a_planted_puzzle_is_solved_alike_each_time(size, piece, share, question):
    clues = planted(size, piece, share, **question)
    result = ktsat.solve(size, piece=piece, clues=clues, **question)
    assert result.stats["engine"] == "steps"
    assert all(result.tour[step - 1] == square for step, square in clues.items())
    assert list(ktsat.solve(size, piece=piece, clues=clues, **question).tour) == list(result.tour)


def test_a_board_with_no_tour_keeps_its_proof():
    result = ktsat.solve("4x6", closed=True, clues={1: (0, 0), 3: (2, 0), 9: (1, 3), 15: (3, 5)})
    assert result.status == "impossible"
    assert result.proof is not None


def test_a_model_that_is_too_large_is_left_to_the_other_engines(monkeypatch):
    clues = planted("6x6", "knight", 0.3)
    monkeypatch.setattr("ktsat.solver.dense_clues.solutions.MOST_CANDIDATES", 40)
    result = ktsat.solve("6x6", clues=clues)
    assert result.status == "found"
    assert result.stats["engine"] != "steps"


def test_ctrl_c_in_a_search_is_a_keyboard_interrupt():
    def interrupt(news):
        if news.stage.startswith("solving the step"):
            raise KeyboardInterrupt

    problem = rectangle(4, 4, leaps=KING, clues={5: (0, 0)}).problem()
    with pytest.raises(KeyboardInterrupt):
        next(solutions(problem.instance, Budget(progress=interrupt)))


def test_a_dense_puzzle_loads_no_heavy_library():
    script = (
        "import sys, ktsat; assert ktsat.solve(sys.argv[1]).tour; "
        "print([name for name in ('ortools', 'networkx', 'scipy') if name in sys.modules])"
    )
    done = subprocess.run(
        [sys.executable, "-c", script, SHAPES / "numbers_6x6.txt"], capture_output=True, text=True
    )
    assert done.stdout.strip() == "[]", done.stderr


@pytest.mark.parametrize("kind", ["unique", "some", "none"])
def test_published_hidokus_are_decided(kind):
    paths = sorted((ROOT.parent / "shared" / "puzzles").glob(f"{kind}_*.txt"))
    if not paths:
        pytest.skip("these puzzles are someone else's, and are not on this machine")
    for path in paths:
        problem = ktsat.read(path)
        result = decide(problem, Budget())
        assert result.status == ("impossible" if kind == "none" else "found"), path
        if kind == "unique":
            assert other_solution(problem.instance, result.tour.cells, Budget()) is None, path


def run_plain(*arguments):
    return subprocess.run(
        [sys.executable, ROOT / "models/plain_steps.py", *arguments], capture_output=True, text=True
    )


def test_the_plain_model_solves_its_example():
    words = run_plain(SHAPES / "numbers_6x6.txt").stdout.split()
    given = (SHAPES / "numbers_6x6.txt").read_text().split()
    assert all(clue in ("#", word) for clue, word in zip(given, words, strict=True))
    assert rectangle(6, 6).accepts(divmod(words.index(str(step)), 6) for step in range(1, 37))


@pytest.mark.parametrize(
    ("text", "code", "said"),
    [("1 #\n3 #", 1, "no tour"), ("1 #\n4 #", 0, "1 2\n4 3"), ("1 1\n# #", 2, "unused step")],
)
def test_the_plain_model_on_four_squares(tmp_path, text, code, said):
    (tmp_path / "puzzle.txt").write_text(text)
    done = run_plain(tmp_path / "puzzle.txt", "--piece", "wazir")
    assert done.returncode == code
    assert said in done.stdout + done.stderr
