import itertools
import json
from fractions import Fraction

import numpy as np
import pytest
from brute import random_case, rectangle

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


@pytest.mark.slow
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
