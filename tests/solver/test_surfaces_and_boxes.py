"""The theorems on closed knight's tours of surfaces (Watkins) and of boxes (DeMaio and Mathew)."""

import itertools

import numpy as np
import pytest
from brute_any_board import Question, assert_checked_alone, box_moves, surface_moves

import ktsat

KNIGHT = [(1, 2)]
WRAPS = ["cylinder", "torus", "mobius", "klein"]


def surface_has_a_tour(wrap, m, n):
    """It has m rows, and n columns that wrap."""
    if m * n < 3:  # The theorems take a step there and back for a tour, and ktsat does not.
        return False
    if wrap == "cylinder":
        return not (m == 1 or (m in (2, 4) and n % 2 == 0))
    if wrap == "mobius":
        is_too_thin = m == 1 or (m == 2 and n % 2 == 0) or (m == 4 and n % 2 == 1)
        return not is_too_thin and (m, n) not in [(3, 1), (4, 1), (5, 1), (3, 4)]
    return True


def box_has_a_tour(sides):
    a, b, c = sorted(sides)
    return a * b * c % 2 == 0 and b >= 3 and c >= 4


def assert_agrees(question, has_a_tour):
    result = ktsat.solve(question.problem())
    assert result.status == ("found" if has_a_tour else "impossible"), question.problem()
    assert not has_a_tour or question.accepts(result.tour)
    assert_checked_alone(result)


def assert_surface_agrees(wrap, m, n):
    moves = surface_moves(np.ones((m, n), dtype=bool), KNIGHT, wrap)
    question = Question(moves, ktsat.Board.rectangle(m, n), {"wrap": wrap}, closed=True)
    assert_agrees(question, surface_has_a_tour(wrap, m, n))


def assert_box_agrees(sides):
    moves = box_moves(np.ones(sides, dtype=bool), KNIGHT)
    assert_agrees(Question(moves, ktsat.Board.box(*sides), closed=True), box_has_a_tour(sides))


@pytest.mark.parametrize("wrap", WRAPS)
def test_small_surfaces(wrap):
    for m, n in itertools.product(range(1, 6), range(1, 5)):
        assert_surface_agrees(wrap, m, n)


@pytest.mark.slow
@pytest.mark.parametrize("wrap", WRAPS)
def test_larger_surfaces(wrap):
    thin = itertools.product(range(1, 6), (100, 101))
    for m, n in [*itertools.product(range(1, 10), range(1, 11)), *thin, (101, 1), (100, 2), (101, 3)]:
        assert_surface_agrees(wrap, m, n)


def test_small_boxes():
    for sides in itertools.product(range(2, 5), repeat=3):
        assert_box_agrees(sides)


@pytest.mark.slow
def test_larger_boxes():
    for sides in [
        *itertools.combinations_with_replacement(range(2, 8), 3),
        (60, 2, 3),
        (2, 90, 2),
        (3, 41, 3),
    ]:
        assert_box_agrees(sides)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "question", "argument"),
    [
        ("4x25001", {"wrap": "mobius", "closed": True}, "too-many-pieces"),
        ("2x50000", {"wrap": "mobius", "closed": True}, "in-pieces"),
        ("2x50000", {"wrap": "mobius"}, "in-pieces"),
        ("1x100000", {"wrap": "mobius"}, "too-few-moves"),
        ("47x47x47", {"closed": True}, "colour-count"),
        ("47x47x47", {"start": (0, 0, 1)}, "colour-count"),
        ("2x2x25000", {"closed": True}, "in-pieces"),
        ("25000x2x2", {}, "in-pieces"),
    ],
)
def test_impossible_at_a_hundred_thousand_squares(size, question, argument):
    result = ktsat.solve(size, time_limit=120, **question)
    assert result.proof.argument == argument
    assert_checked_alone(result)
