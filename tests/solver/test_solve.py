import itertools

import numpy as np
import pytest
from brute import ROOT, SHAPE_COUNTS, SHAPES, has_closed_tour, has_open_tour, random_case, rectangle, shared
from sweeps import quick_then_slow

import ktsat


def assert_knights_tour(result, closed):
    squares = np.asarray(result.tour)
    steps = np.diff(squares, axis=0, append=squares[:1])
    if not closed:
        steps = steps[:-1]
    assert (abs(steps[:, 0] * steps[:, 1]) == 2).all()
    seen = np.zeros_like(result.problem.board.cells)
    seen[squares[:, 0], squares[:, 1]] = True
    assert (seen == result.problem.board.cells).all()
    assert len(squares) == seen.sum()


@pytest.mark.parametrize("rows", range(1, 13))
def test_rectangles_agree_with_both_theorems(rows):
    for cols, closed in itertools.product(range(1, 13), (False, True)):
        result = ktsat.solve(f"{rows}x{cols}", closed=closed)
        exists = has_closed_tour(rows, cols) if closed else has_open_tour(rows, cols)
        assert (result.status, result.evidence) == ("found" if exists else "impossible", "checked")
        if exists:
            assert rectangle(rows, cols, closed=closed).accepts(result.tour)


@pytest.mark.parametrize("name", SHAPE_COUNTS)
def test_gallery(name):
    for closed, count in zip((True, False), SHAPE_COUNTS[name], strict=True):
        result = ktsat.solve(SHAPES / f"{name}.txt", closed=closed)
        assert (result.status, result.evidence) == ("found" if count else "impossible", "checked")


def test_holy_knights_tour():
    assert_knights_tour(ktsat.solve(shared("rosetta_holy_8.txt"), closed=True), closed=True)


@pytest.mark.parametrize("block", quick_then_slow(range(8), 2))
def test_random_questions_agree_with_brute_force(block):
    statuses = set()
    for seed in range(block * 50, block * 50 + 50):
        case = random_case(seed)
        expected = "found" if case.solvable() else "impossible"
        statuses.add(expected)
        for each, engine in ((case, "auto"), (case, "cpsat"), (case.turned(), "auto")):
            result = ktsat.solve(each.problem(), engine=engine)
            assert result.status == expected, each
            assert result.evidence == "checked" or each.clues
            assert expected == "impossible" or each.accepts(result.tour), each
    assert len(statuses) == 2


@pytest.mark.parametrize("block", quick_then_slow(range(4)))
def test_the_large_board_method_agrees_with_brute_force(block, monkeypatch):
    monkeypatch.setattr("ktsat.solver.portfolio.SMALL_UP_TO", 0)
    stitched = 0
    for seed in range(1000 + block * 150, 1150 + block * 150):
        case = random_case(seed, clues=False)
        result = ktsat.solve(case.problem(), seed=seed % 3)
        assert result.status == ("found" if case.solvable() else "impossible"), case
        assert result.tour is None or case.accepts(result.tour), case
        stitched += result.stats["engine"] == "stitching"
    assert stitched > 30


def test_every_square_board_to_100_has_an_open_tour():
    for side in range(5, 101):
        assert_knights_tour(ktsat.solve(f"{side}x{side}"), closed=False)


@pytest.mark.parametrize(
    ("board", "question"),
    [
        ("1000x1000", {"closed": True}),
        ("999x999", {"start": (0, 0)}),
        ("200x200", {"start": (100, 100), "end": (3, 4)}),
        ("200x200", {"closed": True, "start": (7, 7), "end": (8, 9)}),
        ("3x5000", {"closed": True}),
        ("5000x3", {"closed": True}),
        ("3x2001", {}),
        ("4x3000", {}),
        ("3001x4", {"start": (1500, 0)}),
        ("4x601", {"start": (0, 0), "end": (3, 600)}),
        ("5x2000", {"closed": True}),
        (ROOT / "tests/boards/planted_100.txt", {"closed": True}),
        (ROOT / "tests/boards/planted_300.txt", {"closed": True}),
        (ROOT / "tests/boards/planted_300.txt", {}),
    ],
)
def test_large_boards(board, question):
    result = ktsat.solve(board, time_limit=120, **question)
    assert_knights_tour(result, question.get("closed", False))
    assert result.tour[0] == question.get("start", result.tour[0])
    assert result.tour[-1] == question.get("end", result.tour[-1])


@pytest.mark.parametrize(
    ("size", "question"),
    [
        ((51, 51), {"wrap": "torus"}),
        ((4, 201), {"wrap": "torus"}),
        ((1, 999), {"wrap": "torus"}),
        ((45, 51), {"wrap": "cylinder"}),
        ((60, 60), {"leaps": [(1, 4)]}),
        ((60, 60), {"leaps": [(2, 3)]}),
        ((49, 49), {"leaps": [(0, 1), (1, 1)]}),
        ((9, 10), {"leaps": [(1, 4)]}),
        ((10, 10), {"leaps": [(2, 3)]}),
    ],
)
def test_other_pieces_and_wraps(size, question):
    case = rectangle(*size, closed=True, **question)
    board = ktsat.Board.rectangle(*size)
    assert case.accepts(ktsat.solve(board, closed=True, wrap=case.wrap, piece=case.leaps, time_limit=60).tour)


def test_windows_mend_what_local_search_leaves(monkeypatch):
    def fail(patcher, effort, kick=False):
        patcher.trouble = patcher.smallest_cycle(10**6)[:1]
        return False

    monkeypatch.setattr("ktsat.solver.patching.patcher.Patcher.mend", fail)
    monkeypatch.setattr("ktsat.solver.portfolio.CP_SAT_UP_TO", 0)
    assert_knights_tour(
        ktsat.solve(ROOT / "tests/boards/planted_100.txt", closed=True, time_limit=60), closed=True
    )


@pytest.mark.parametrize("size", ["8x8", "30x30", "70x70"])
def test_the_seed_decides_the_tour(size):
    first, again, other = (ktsat.solve(size, seed=seed).tour for seed in (2**40, 2**40, 5))
    assert first == again != other


def test_the_engine_is_cpsat_on_ordinary_boards_and_on_request():
    assert ktsat.solve("12x12").stats["engine"] == "cpsat"
    assert ktsat.solve("24x24").stats["engine"] == "stitching"
    assert ktsat.solve("24x24", engine="cpsat").stats["engine"] == "cpsat"


def test_a_time_out_is_unknown_and_has_no_truth_value():
    result = ktsat.solve("300x300", engine="cpsat", time_limit=0.05)
    assert (result.status, result.evidence, result.tour) == ("unknown", None, None)
    with pytest.raises(TypeError, match="status"):
        bool(result)


def test_clues_that_clash_are_pared_down():
    result = ktsat.solve("6x6", clues={3: (0, 0), 5: (5, 5), 20: (2, 3), 30: (3, 0)})
    assert (result.status, result.evidence) == ("impossible", "checked")
    assert "No tour has step 3 at 0,0 and step 5 at 5,5." in result.reason


@pytest.mark.parametrize("size", ["12x12", "100x100"])
@pytest.mark.parametrize("closed", [False, True])
def test_a_few_clues_on_a_large_board(size, closed):
    known = ktsat.solve(size, closed=closed, seed=7).tour
    clues = {step: known[step - 1] for step in (9, 50, len(known) - 30)}
    result = ktsat.solve(size, closed=closed, clues=clues, time_limit=40)
    assert_knights_tour(result, closed)
    assert {step: result.tour[step - 1] for step in clues} == clues


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("steps", [(10,), (1, 2), (1, 900), (1, 12, 30, 900), (20, 880), (400, 407, 440)])
def test_clues_near_an_end_or_each_other(closed, steps):
    known = ktsat.solve("30x30", closed=closed, seed=3).tour
    clues = {step: known[step - 1] for step in steps}
    result = ktsat.solve("30x30", closed=closed, clues=clues, time_limit=40)
    assert_knights_tour(result, closed)
    assert {step: result.tour[step - 1] for step in clues} == clues


def test_clues_that_plainly_clash_on_a_large_board():
    for clues in ({10: (0, 0), 20: (90, 90)}, {10: (0, 0), 900: (0, 1)}):
        assert ktsat.solve("100x100", clues=clues).certificate.data["steps"] == sorted(clues)


@pytest.mark.parametrize(("step", "status"), [(400, "impossible"), (401, "found")])
def test_odd_steps_fall_on_the_commoner_colour(step, status):
    assert ktsat.solve("31x31", clues={step: (10, 10)}, time_limit=20).status == status


@pytest.mark.parametrize("verb", [ktsat.solve, ktsat.hint])
@pytest.mark.parametrize("clues", [{10: (5, 5)}, {144: (2, 2)}])
def test_a_clue_that_contradicts_the_end(verb, clues):
    assert verb("12x12", end=(5, 5), clues=clues, time_limit=20).status == "impossible"


def test_a_clue_numbers_a_large_closed_tour():
    assert ktsat.solve("100x100", closed=True, clues={77: (5, 5)}).tour[76] == (5, 5)


@pytest.mark.parametrize(
    ("board", "question", "message"),
    [
        ("0x5", {}, "no squares"),
        ("20000x20000", {}, "200,000,000"),
        ("8x8", {"start": "i1"}, "off the board"),
        ("#.\n##", {"start": (0, 1)}, "hole"),
        ("8x8", {"start": (0, 0), "end": "a8"}, "both"),
        ("8x8", {"closed": True, "end": (0, 0)}, "one move away"),
        ("8x8", {"piece": "bishop"}, "zebra"),
        ("8x8", {"piece": "0,0"}, "goes somewhere"),
        ("8x8", {"piece": [(1, n) for n in range(9)]}, "limit of 8"),
        ("8x8", {"clues": {65: (0, 0)}}, "1 to 64"),
        ("8x8", {"clues": {2: (0, 0), 3: (0, 0)}}, "steps 2 and 3"),
        ("8x8", {"time_limit": float("nan")}, "time limit"),
        ("8x8", {"engine": "magic"}, "cpsat"),
    ],
)
def test_bad_questions(board, question, message):
    with pytest.raises(ktsat.InputError, match=message):
        ktsat.solve(board, **question)
