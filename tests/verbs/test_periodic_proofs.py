"""Periodic weighings: each must stretch to an ordinary proof, and none may be found for a strip with tours."""

import random

import pytest

from ktsat import checker, theorem_checker
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.verbs.theorem.periodic import periodic_parts

WAZIR, KNIGHT, CAMEL, GIRAFFE, ZEBRA, ANTELOPE = (0, 1), (1, 2), (1, 3), (1, 4), (2, 3), (3, 4)


def parts_for(leap, closed, rows, cols=40):
    return periodic_parts(leap, closed, rows, cols, Budget())


def shortest(part):
    return part["left"] + part["right"]


def assert_ruled_out(leap, closed, rows, cols, parts):
    """Some part stretches to a proof for this board, which the ordinary checker accepts."""
    part = next(each for each in parts if (cols - shortest(each)) % each["period"] == 0)
    assert shortest(part) <= cols
    proof = theorem_checker.stretched(part, (cols - shortest(part)) // part["period"])
    problem = {"rows": ["#" * cols] * rows, "leaps": [list(leap)], "closed": closed}
    document = {"format": "ktsat/1", "problem": problem, "status": "impossible", "proof": proof}
    assert checker.check_document(document).startswith("Proved")


def assert_row_is_ruled_out(leap, closed, rows):
    parts = parts_for(leap, closed, rows)
    chance = random.Random(rows)
    first = 4 * max(leap)
    for cols in (first, first + 1, 2 * chance.randrange(first, 100), 2 * chance.randrange(first, 100) + 1):
        if not (closed and rows * cols % 2 == 1):
            assert_ruled_out(leap, closed, rows, cols, parts)


@pytest.mark.parametrize(
    ("leap", "closed", "rows"),
    [
        (WAZIR, True, 1),
        (KNIGHT, True, 1),
        (KNIGHT, True, 2),
        (KNIGHT, True, 4),
        (KNIGHT, False, 1),
        (KNIGHT, False, 2),
        (CAMEL, False, 4),
        (GIRAFFE, True, 6),
        (GIRAFFE, False, 6),
        (ZEBRA, True, 7),
    ],
)
def test_a_stretched_weighing_is_an_ordinary_proof(leap, closed, rows):
    assert_row_is_ruled_out(leap, closed, rows)


def test_regions_are_found_where_no_classic_argument_applies():
    assert_row_is_ruled_out((2, 5), False, 10)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("leap", "closed", "heights"),
    [
        (GIRAFFE, True, [1, 2, 3, 4, 6, 8]),
        (GIRAFFE, False, [1, 2, 3, 4, 6]),
        (ZEBRA, True, [1, 2, 3, 4, 6, 7, 8, 12]),
        (ZEBRA, False, [1, 2, 3, 4, 6, 7, 8]),
        (ANTELOPE, True, [*range(1, 7), *range(8, 14), 16, 17, 18, 24]),
        (ANTELOPE, False, [*range(1, 7), *range(8, 14), 16, 17, 18]),
        ((1, 6), True, [*range(1, 7), 8, 10, 12]),
        ((2, 5), True, [*range(1, 7), 8, 9, 10, 12, 16]),
        ((4, 5), True, [13, 19, 25, 31, 40]),
    ],
)
def test_the_strips_of_longer_leaps_are_ruled_out(leap, closed, heights):
    for rows in heights:
        assert_row_is_ruled_out(leap, closed, rows)


@pytest.mark.parametrize(
    ("leap", "closed", "rows", "cols"),
    [(KNIGHT, True, 3, 8), (KNIGHT, False, 4, 4), (GIRAFFE, True, 5, 22)],
)
def test_one_board_without_a_tour_does_not_rule_out_its_strip(leap, closed, rows, cols):
    assert parts_for(leap, closed, rows, cols) == []


def test_an_obstacle_at_one_end_gets_one_part_with_an_empty_block():
    [part] = parts_for(ZEBRA, True, 6)
    [step] = part["proof"]
    assert part["period"] == 1
    assert len(step["squares"]) <= 4
    assert all(col != part["left"] for _, col, _ in step["squares"])


def test_four_rows_of_the_knight_are_ruled_out_from_the_first_column():
    parts = parts_for(KNIGHT, True, 4)
    assert sorted(map(shortest, parts)) == [1, 2]
    assert {abs(weight) for part in parts for _, _, weight in part["proof"][0]["squares"]} == {1}


def test_a_cancelled_search_stops():
    budget = Budget()
    budget.cancelled.set()
    with pytest.raises(Undecided):
        periodic_parts(GIRAFFE, True, 6, 40, budget)
