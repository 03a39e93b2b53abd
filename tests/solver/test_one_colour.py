"""Pieces that keep their colour, on large boards."""

import numpy as np
import pytest

import ktsat


def one_colour(rows, cols):
    return ktsat.Board(np.indices((rows, cols)).sum(axis=0) % 2 == 0)


@pytest.mark.parametrize(("board", "piece"), [("50x60", "camel"), ("50x60", "2,4"), ("2x2x5000", "knight")])
def test_a_large_board_in_pieces(board, piece):
    result = ktsat.solve(board, piece=piece, time_limit=60)
    assert (result.status, result.proof.argument) == ("impossible", "in-pieces")


def test_an_odd_seam_lets_the_camel_reach_both_colours():
    assert ktsat.solve("20x31", piece="camel", wrap="cylinder").status == "found"


@pytest.mark.parametrize("question", [{"closed": True}, {}, {"closed": True, "wrap": "torus"}])
def test_the_camel_tours_its_own_colour(question):
    assert ktsat.solve(one_colour(70, 80), piece="camel", **question).status == "found"


def test_even_and_odd_rows_take_turns_as_colours_do():
    # The even rows have 1,296 of its squares, and the odd ones 1,225.
    assert ktsat.solve(one_colour(71, 71), piece="camel").status == "impossible"
