import itertools
import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from boards import silhouette
from brute import SHAPES, Case, maps_of, random_case, rectangle

import ktsat


def cross(p, q, r, s):
    """Whether the segments pq and rs share a point that is inside both."""
    (a, b), (c, d), (e, f) = (np.subtract(*pair).tolist() for pair in ((q, p), (s, r), (r, p)))
    if area := a * d - b * c:
        return 0 < Fraction(e * d - f * c, area) < 1 and 0 < Fraction(e * b - f * a, area) < 1
    low, high = sorted((e * a + f * b, (e + c) * a + (f + d) * b))
    return e * b == f * a and low < a * a + b * b and high > 0


def crossings(case, path):
    return sum(cross(*a, *b) for a, b in itertools.combinations(case.moves(path), 2))


def turns(case, path):
    ring = np.array(path + path[: 2 * case.closed])
    steps = np.diff(ring, axis=0) / np.linalg.norm(np.diff(ring, axis=0), axis=1)[:, None]
    return int((abs(np.diff(steps, axis=0)).sum(axis=1) > 1e-9).sum())


def best_by_brute_force(case, goal):
    if goal.startswith("longest"):
        paths = case.paths(
            lambda path: (
                goal == "longest"
                or not any(cross(*path[-2:], *move) for move in itertools.pairwise(path[:-1]))
            )
        )
        paths = sorted(filter(case.ends_well, paths), key=len, reverse=True)
        return next(
            (len(case.moves(path)) for path in paths if goal == "longest" or not crossings(case, path)), None
        )
    values = [(turns if goal == "fewest-turns" else crossings)(case, path) for path in case.numberings()]
    return (min if goal.startswith("fewest") else max)(values, default=None)


@pytest.mark.parametrize(
    "goal", ["fewest-turns", "fewest-crossings", "most-crossings", "longest", "longest-uncrossed"]
)
def test_goals_agree_with_brute_force(goal):
    cases = [case for case in map(random_case, range(90)) if not case.wrap and len(case.squares) <= 16]
    for case in [*cases, rectangle(3, 7), rectangle(2, 3, leaps=[(0, 1), (0, 2)])]:
        result = ktsat.optimize(case.problem(), goal, workers=1)
        assert result.value == best_by_brute_force(case, goal), case
        assert result.status == "impossible" or (result.optimal and ktsat.check(result).status == "valid")


@pytest.mark.parametrize(
    ("board", "goal", "value"),
    [
        ("4x4", "longest", 14),
        ("3x5", "longest", 13),
        ("3x3", "longest-uncrossed", 2),
        ("4x4", "longest-uncrossed", 5),
        ("5x5", "longest-uncrossed", 10),
    ],
)
def test_published_records(board, goal, value, tmp_path):
    result = ktsat.optimize(board, goal)
    assert (result.status, result.value, result.bound, result.optimal) == ("partial", value, value, True)
    ktsat.save(result, tmp_path / "path.txt")
    assert ktsat.check(tmp_path / "path.txt").tour == result.tour


def test_going_round_a_torus_is_straight():
    assert ktsat.optimize("1x7", "fewest-turns", closed=True, wrap="torus", piece="wazir").value == 0
    assert ktsat.optimize("1x5", "most-crossings", closed=True, wrap="cylinder", piece="dabbaba").value == 5


@pytest.mark.parametrize("goal", ["fewest-turns", "fewest-crossings", "most-crossings"])
@pytest.mark.parametrize("question", [{"closed": True}, {"start": (0, 0)}])
def test_an_interrupt_returns_the_best_so_far_on_a_large_board(goal, question):
    reports = []

    def interrupt(news):
        reports.append(news.stage)
        if sum(stage.startswith("best") for stage in reports) > 12:
            raise KeyboardInterrupt

    case = rectangle(22, 22, **question)
    result = ktsat.optimize(case.problem(), goal, progress=interrupt)
    measure = turns if goal == "fewest-turns" else crossings
    first = measure(case, tuple(ktsat.solve(case.problem()).tour))
    assert case.accepts(result.tour) and not result.optimal and result.stats["interrupted"]
    assert result.value == measure(case, tuple(result.tour))
    assert result.value > first if goal == "most-crossings" else result.value < first


def test_long_paths_on_large_boards():
    loop = ktsat.optimize("101x101", "longest", closed=True)
    assert (loop.value, loop.optimal) == (10_200, True)
    path = ktsat.optimize("24x24", "longest-uncrossed", time_limit=4)
    assert path.value > 100
    assert crossings(rectangle(24, 24), tuple(path.tour)) == 0


def test_a_wrong_value_is_a_fault(cli):
    document = json.loads(cli("optimize 4x4 --goal longest --json").out)
    for change in (
        {"value": 15},
        {"bound": 3},
        {"status": "found"},
        {"problem": document["problem"] | {"goal": "longest-uncrossed"}},
    ):
        assert ktsat.check(document | change).status == "faulty"


KINDS = {
    "half-turn": lambda a, b, c, d: (a, d) == (-1, -1),
    "quarter-turn": lambda a, b, c, d: b * c == -1,
    "mirror": lambda a, b, c, d: a * d - b * c == -1,
}


@pytest.mark.parametrize("symmetry", KINDS)
def test_symmetric_tours_agree_with_brute_force(symmetry):
    from test_count import SYMMETRIC

    for case in [
        *SYMMETRIC,
        rectangle(3, 7),
        rectangle(4, 3, start=(0, 0)),
        rectangle(2, 2, leaps=[(0, 1)], closed=True),
    ]:
        if case.rows == 1:
            continue
        images = []
        for image in maps_of(case):
            (a, c), (b, d) = (np.subtract(image[each], image[0, 0]) for each in ((1, 0), (0, 1)))
            images += [image] * KINDS[symmetry](int(a), int(b), int(c), int(d))
        if not images:
            with pytest.raises(ktsat.InputError, match="no quarter-turn symmetry"):
                ktsat.solve(case.problem(), symmetry=symmetry)
            continue

        def is_symmetric(path, case=case, images=images):
            return any(
                case.moves(tuple(image[each] for each in path)) == case.moves(path) for image in images
            )

        result = ktsat.solve(case.problem(), symmetry=symmetry)
        assert (result.status == "found") == any(map(is_symmetric, case.numberings())), case
        assert result.tour is None or is_symmetric(tuple(result.tour))


@pytest.mark.parametrize(
    ("board", "symmetry", "status"),
    [
        ("8x8", "half-turn", "found"),
        ("8x8", "quarter-turn", "impossible"),
        ("8x8", "mirror", "impossible"),
        ("6x6", "quarter-turn", "found"),
        ("14x14", "quarter-turn", "found"),
    ],
)
def test_published_symmetric_tours(board, symmetry, status):
    assert ktsat.solve(board, closed=True, symmetry=symmetry, time_limit=60).status == status


@pytest.mark.parametrize(
    ("board", "fewest"), [("3x4", 2), ("3x5", 3), ("3x6", 4), ("3x7", 1), ("4x4", 2), ("6x6", 0), ("4x12", 2)]
)
def test_published_removals(board, fewest):
    result = ktsat.repair(board, closed=True)
    assert (len(result.remove), result.optimal, ktsat.check(result, board, closed=True).status) == (
        fewest,
        True,
        "valid",
    )


@pytest.mark.parametrize("change", ["remove", "add", "either"])
def test_repairs_agree_with_brute_force(change):
    for seed, case in enumerate(map(random_case, range(110))):
        if case.rows * case.cols > 12 or case.clues or (case.wrap and case.rows * case.cols > 9):
            continue
        grid, keep = rectangle(case.rows, case.cols).squares, [case.squares[0]] * (seed % 2)
        free = [
            cell
            for cell in grid
            if cell not in (*keep, case.start, case.end)
            and change in ("either", "remove" if cell in case.squares else "add")
        ]
        changed = (each for size in range(len(free) + 1) for each in itertools.combinations(free, size))
        fewest = next(
            (
                len(each)
                for each in changed
                if replace(case, squares=sorted(set(case.squares) ^ set(each))).solvable()
            ),
            None,
        )
        result = ktsat.repair(case.problem(), change=change, keep=keep)
        assert result.value == fewest, case
        assert fewest is None or replace(
            case, squares=sorted(set(case.squares) ^ {*result.remove, *result.add})
        ).accepts(result.tour)


@pytest.mark.parametrize(("change", "closed"), [("remove", True), ("remove", False), ("either", True)])
def test_a_silhouette_is_repaired_close_to_the_bound(change, closed):
    result = ktsat.repair(ktsat.Board(silhouette(300, 1)), change=change, closed=closed)
    assert ktsat.check(result).status == "valid"
    assert 0 < result.bound <= result.value
    assert change == "either" or result.value <= 1.2 * result.bound + 10


def test_the_repaired_mask_has_a_tour(cli):
    done = cli("repair 4x4 --closed --keep 0,0 --save-mask new.txt -o tour.txt")
    assert (done.code, cli("solve new.txt").code, cli("check tour.txt --mask new.txt").code) == (0, 0, 0)
    assert (0, 0) in ktsat.read("new.txt").board
    assert cli("repair 3x3 --add").code == 1


def solutions(problem, most=2):
    """A counter of its own: fill the gaps between clues, shortest first."""
    case = Case(problem.board.rows, problem.board.cols, list(problem.board))
    size, near = len(case.squares), {a: [b for b in case.squares if case.joined(a, b)] for a in case.squares}

    def count(at):
        used, fewest = set(at.values()), None
        if len(at) == size:
            return 1
        reach = {step: {at[step]} if step in at else set(near) - used for step in range(1, size + 1)}
        for step, other in [
            *((n, n - 1) for n in range(2, size + 1)),
            *((n, n + 1) for n in range(size - 1, 0, -1)),
        ]:
            reach[step] &= {b for a in reach[other] for b in near[a]}
        if problem.closed and 1 in at:
            reach[size] &= set(near[at[1]])
        if problem.closed and size in at:
            reach[1] &= set(near[at[size]])
        if len(set().union(*reach.values())) < size:
            return 0
        fewest = min((step for step in reach if step not in at), key=lambda step: len(reach[step]))
        total = 0
        for square in reach[fewest]:
            if (total := total + count(at | {fewest: square})) >= most:
                break
        return total

    return count(dict(problem.clues) | ({1: problem.start} if problem.start else {}))


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
@pytest.mark.parametrize(("board", "closed"), [("5x5", False), ("6x6", True), ("8x8", False)])
def test_puzzles_have_one_solution_and_no_spare_clue(board, closed, difficulty, tmp_path):
    from ktsat.core.budget import Budget
    from ktsat.tasks.puzzles.deducing import Deducer

    made = ktsat.puzzle(board, closed=closed, difficulty=difficulty)
    assert (made.difficulty, solutions(made.problem)) == (difficulty, 1)
    for name in ("puzzle.txt", "puzzle.csv"):
        ktsat.save(made, tmp_path / name)
        assert ktsat.read(tmp_path / name) == made.problem
    solved = ktsat.solve(tmp_path / "puzzle.txt", unique=True)
    assert (solved.tour, solved.unique) == (made.tour, True)
    clues = dict(made.problem.clues) | ({1: made.problem.start} if made.problem.start else {})
    deducer = Deducer(made.problem, Budget())
    assert not any(
        deducer.solves({k: v for k, v in clues.items() if k != step}, difficulty) for step in clues
    )


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_hints_lead_through_a_puzzle(difficulty):
    made = ktsat.puzzle("5x5", difficulty=difficulty, seed=3)
    problem, whys = made.problem, []
    while (hint := ktsat.hint(problem)).step:
        assert hint.squares == (made.tour[hint.step - 1],)
        whys.append(hint.reason)
        problem = problem.replace(clues=(*problem.clues, (hint.step, hint.squares[0])))
    assert len(problem.clues) == 24
    assert any(f"({difficulty})" in why for why in whys)


@pytest.mark.parametrize("squares", [2, 12, 16, 30])
def test_invented_shapes(squares):
    problem = ktsat.puzzle(shape=squares).problem
    assert (len(problem.board), problem.clues, solutions(problem)) == (squares, (), 1)


def test_several_puzzles(cli):
    assert cli("puzzle 5x5 --count 3 -o p.txt").code == 0
    assert len({ktsat.read(f"p-{number}.txt") for number in (1, 2, 3)}) == 3
    assert cli("solve p-2.txt --unique").code == 0
    assert cli("puzzle 4x4").code == 1


def test_uniqueness_agrees_with_brute_force():
    from test_count import brute_classes

    for case in map(random_case, range(300, 400)):
        key, tours = brute_classes(case)
        result = ktsat.solve(case.problem(), unique=True)
        assert result.unique == (len(tours) == 1), case
        assert len(tours) < 2 or (
            case.accepts(result.second) and key(tuple(result.second)) != key(tuple(result.tour))
        )


def test_a_second_solution_is_shown(cli):
    done = cli("solve --unique", SHAPES / "puzzle_4.txt")
    assert done.code == 1
    assert "A second solution" in done.out


@pytest.mark.parametrize("closed", [False, True])
def test_hints_find_where_a_tour_went_wrong(closed):
    case = rectangle(4, 4, leaps=[(0, 1)], closed=closed, start=(0, 0))
    tours = list(case.numberings())
    for path in [path for path in case.paths() if len(path) == 7][::4]:
        hint = ktsat.hint(case.problem(), clues=dict(enumerate(path, 1)))
        wrong = next((n for n in range(1, 8) if not any(tour[:n] == path[:n] for tour in tours)), None)
        if wrong:
            assert (hint.status, hint.step) == ("impossible", wrong)
        else:
            assert set(hint.squares) == {tour[hint.step - 1] for tour in tours if tour[:7] == path}


def test_a_tour_in_progress_is_read_by_hint_alone(cli):
    Path("going.txt").write_text("1 . . .\n. . 2 .\n. . . .\n")
    assert (cli("solve going.txt").code, cli("hint going.txt").code) == (2, 0)
    assert ktsat.hint("1,,,\n,,2,\n,,,\n").step == 3
