"""`count`, `list` and `--unique` by the step-by-square model, against the brute force."""

import pytest
from brute import rectangle

import ktsat
from ktsat.verbs.count import enumeration as dense

KING = [(0, 1), (1, 1)]


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("solutions_a_square", [1, 50])
def test_the_model_and_the_search_that_follows_it_meet_each_tour_once(
    monkeypatch, closed, solutions_a_square
):
    monkeypatch.setattr(dense, "_SEARCH_UP_TO", 0)
    monkeypatch.setattr(dense, "_SOLUTIONS_A_SQUARE", solutions_a_square)
    case = rectangle(3, 4, leaps=KING, closed=closed, start=(0, 0), clues={6: (1, 3)})
    expected = sorted(case.numberings())
    assert len(expected) > 12
    assert sorted(tuple(tour) for tour in ktsat.tours(case.problem())) == expected
    count = ktsat.count(case.problem())
    assert count.count == len(expected)
    if not closed:
        assert count.closing == len([tour for tour in expected if case.joined(tour[0], tour[-1])])


def test_independent_parts_multiply():
    # In each block of three columns, the middle one is free, and can be walked up or down.
    blocks = 40
    clues = {}
    for block in range(blocks):
        for step, row, col in ((1, 0, 0), (2, 1, 0), (5, 0, 2), (6, 1, 2)):
            clues[6 * block + step] = (row, 3 * block + col)
    assert ktsat.count(f"2x{3 * blocks}", piece="king", clues=clues).count == 2**blocks
    assert ktsat.solve(f"2x{3 * blocks}", piece="king", clues=clues, unique=True).unique is False
