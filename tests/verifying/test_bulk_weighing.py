"""The sums of a large weighing, taken in NumPy."""

import random

import pytest
from brute import random_case
from weighings import circuit_moves, given_moves, random_weighing, sums_by_definition

import ktsat
from ktsat.core.budget import Budget
from ktsat.verifying.bulk_weighing import bulk_sums


def test_the_sums_are_those_of_the_definition():
    for seed in range(600):
        case = random_case(seed, clues=False)
        weighing = random_weighing(random.Random(seed), case)
        moves = circuit_moves(case.squares, case.joined, case.closed)
        decided = given_moves(case.closed, case.start, case.end)
        expected = sums_by_definition(case.squares, moves, weighing, decided)
        assert bulk_sums(case.problem(), weighing, Budget()) == expected, case


@pytest.mark.parametrize(
    "step",
    [
        {"squares": [[0, 0, 1], [0, 0, 1]]},
        {"squares": [[-1, 0, 1]]},
        {"squares": [[0, 1, 1]]},
        {"squares": [[0, 0, 1.0]]},
        {"squares": [[0, 0, 2**40]]},
        {"hub": -1},
        {"novel": 1},
        {"regions": [{"weight": -1, "squares": [[0, 0]]}]},
        {"regions": [{"weight": 1, "squares": []}]},
        {"regions": [{"weight": 1, "squares": [[0, 0], [1, 0], [1, 1]]}]},
    ],
)
def test_an_unsound_large_weighing_is_left_to_the_checker(step):
    assert bulk_sums(ktsat.parse("#.\n##", closed=True), step, Budget()) is None
