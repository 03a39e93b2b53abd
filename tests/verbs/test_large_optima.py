import random

import pytest
from brute import random_case, rectangle
from brute_goals import best_by_brute_force, turns

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.verbs.optimize.bounds import least_turns


def crossings(case, path):
    """No square lies inside a knight's move, so two cross just if each parts the ends of the other."""

    def side(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])

    moves = sorted(map(sorted, case.moves(path)))
    return sum(
        side(p, q, r) * side(p, q, s) < 0 and side(r, s, p) * side(r, s, q) < 0
        for index, (p, q) in enumerate(moves)
        for r, s in moves[index + 1 : index + 8 * case.cols]
    )


def reach(case, goal, target):
    """The result as soon as it is that good, checked by our own count."""

    def stop(news):
        if news.stage.startswith("best") and int(news.stage.split()[1].replace(",", "")) <= target:
            raise KeyboardInterrupt

    result = ktsat.optimize(case.problem(), goal, progress=stop, time_limit=30)
    measure = turns if goal == "fewest-turns" else crossings
    assert case.accepts(result.tour)
    assert result.bound <= result.value == measure(case, tuple(result.tour)) <= target
    return result


@pytest.mark.parametrize("seeds", [range(12), pytest.param(range(12, 150), marks=pytest.mark.slow)])
def test_the_bound_on_turns_never_passes_the_optimum(seeds):
    met = 0
    for seed in seeds:
        case = random_case(seed, clues=False)
        case.wrap = case.start = case.end = None
        best = best_by_brute_force(case, "fewest-turns")
        if best:
            bound = least_turns(case.problem(), Budget())
            assert bound <= best, seed
            met += bound == best
    assert met


@pytest.mark.slow
@pytest.mark.parametrize("leaps", [[(1, 2)], [(0, 1)], [(0, 1), (0, 2)]])
@pytest.mark.parametrize("closed", [False, True])
def test_the_bound_on_turns_never_passes_the_best_tour_found(leaps, closed):
    for seed in range(2):
        case = rectangle(5, 6, leaps=leaps, closed=closed)
        if seed:
            row, col = random.Random(seed).randrange(5), 0
            case.squares = [square for square in case.squares if square not in ((row, col), (row, col + 1))]
        result = ktsat.optimize(case.problem(), "fewest-turns", time_limit=3)
        if result.tour is not None:
            assert least_turns(case.problem(), Budget()) <= result.value


def test_turns_and_their_bound_are_near_the_best_known():
    assert 0.85 * 173 <= reach(rectangle(24, 24, closed=True), "fewest-turns", 1.1 * 173).bound <= 173


@pytest.mark.slow
def test_few_turns_and_crossings_on_48x48():
    case = rectangle(48, 48, closed=True)
    assert 0.85 * 366 <= reach(case, "fewest-turns", 1.1 * 366).bound <= 366
    reach(case, "fewest-crossings", 400)


@pytest.mark.slow
@pytest.mark.parametrize("goal", ["fewest-turns", "fewest-crossings"])
@pytest.mark.parametrize(
    ("rows", "cols", "question"),
    [
        (10, 60, {"closed": True, "start": (4, 7)}),
        (41, 20, {"closed": True}),
        (22, 30, {}),
        (22, 30, {"end": (11, 12)}),
        (25, 27, {}),
        (25, 27, {"start": (24, 0)}),
        (27, 25, {"end": (26, 24)}),
    ],
)
def test_oblongs_and_open_tours_cost_only_their_edges(rows, cols, question, goal):
    reach(rectangle(rows, cols, **question), goal, 4.3 * (rows + cols))
