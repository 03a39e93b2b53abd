import json

import pytest
from brute import random_case, rectangle
from brute_goals import best_by_brute_force, crossings, turns
from sweeps import quick_then_slow

import ktsat


@pytest.mark.parametrize(
    "goal",
    quick_then_slow(
        ["fewest-turns", "longest", "fewest-crossings", "most-crossings", "longest-uncrossed"], 2
    ),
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
@pytest.mark.parametrize("question", quick_then_slow([{"closed": True}, {"start": (0, 0)}]))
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
