"""The prover on grids. Every proof here has passed the verifier on its way out."""

import itertools
import json

import numpy as np
import pytest
from boards import trapped
from brute import SHAPES, has_closed_tour, has_open_tour, rectangle

import ktsat


def named(proof):
    lists = [
        each["squares"] for step in proof for each in (step, *step.get("regions", ())) if "squares" in each
    ]
    return np.array([square[:2] for squares in lists for square in squares])


def test_every_impossible_rectangle_to_20_is_proved():
    for rows, cols, closed in itertools.product(range(1, 21), range(1, 21), (False, True)):
        if not (has_closed_tour if closed else has_open_tour)(rows, cols):
            assert ktsat.prove(f"{rows}x{cols}", closed=closed).proof, (rows, cols, closed)


def true_starts(rows, cols):
    """The squares from which a knight can tour a rectangle of at most 8x8 that is no taller than wide."""
    squares = rectangle(rows, cols).squares
    if has_closed_tour(rows, cols):
        return squares
    if not has_open_tour(rows, cols):
        return []
    if rows <= 3:
        return [start for start in squares if rectangle(rows, cols, start=start).solvable()]
    if rows == 4:  # Every tour of four rows begins and ends in the outer two.
        return [(row, col) for row, col in squares if row in (0, 3)]
    # Both sides are odd, so a tour begins on the colour of the corners.
    return [(row, col) for row, col in squares if (row + col) % 2 == 0]


@pytest.mark.slow
@pytest.mark.parametrize("rows", range(1, 9))
def test_every_start_to_8x8_is_settled(rows):
    for cols in range(rows, 9):
        board = ktsat.Board.rectangle(rows, cols)
        results = {start: ktsat.solve(board, start=start) for start in board}
        assert {result.evidence for result in results.values()} == {"checked"}
        starts = [start for start, result in results.items() if result.status == "found"]
        assert starts == true_starts(rows, cols), (rows, cols)


@pytest.mark.parametrize(
    ("board", "question", "argument", "words"),
    [
        ("3x3", {}, "too-few-moves", "(1,1)"),
        ("4x4", {}, "too-many-pieces", "4 squares marked x, and the rest falls into 6 pieces"),
        ("4x4", {"closed": True}, "forced-loop", "loop of 4 squares"),
        ("5x5", {"closed": True}, "colour-count", "13 light squares and 12 dark. An open tour exists."),
        ("5x5", {"closed": True, "start": (0, 1)}, "colour-count", "An open tour exists, such as one from"),
        ("5x5", {"start": (0, 1)}, "colour-count", "another start"),
        ("6x6", {"start": (0, 0), "end": (0, 2)}, "colour-count", "both light"),
        ("8x8", {"piece": "camel"}, "in-pieces", "keeps its colour"),
        ("5x7", {"piece": "zebra"}, "too-few-neighbours", "has room for only two"),
        ("3x8", {"closed": True}, "weighing", "So it needs 6, and can get at most 4."),
        *((f"4x{n}", {"closed": True}, "too-many-pieces", "pieces") for n in (*range(6, 21), 100, 1001)),
        ("33x4", {"closed": True}, "too-many-pieces", "33 squares marked x"),
        (SHAPES / "needs_split.txt", {"closed": True}, "cases", "cases"),
    ],
)
def test_classic_arguments(board, question, argument, words):
    result = ktsat.prove(board, **question)
    assert result.proof.argument == argument
    assert words in result.reason


@pytest.mark.parametrize(
    ("size", "piece", "closed"),
    [
        ("11x11", "giraffe", False),
        ("8x8", "giraffe", True),
        ("12x12", "zebra", False),
        ("13x76", "6,7", True),
    ],
)
def test_published_leaper_results(size, piece, closed):
    proof = ktsat.prove(size, piece=piece, closed=closed, time_limit=120).proof
    assert len(json.dumps(proof.steps)) < (2000 if piece == "giraffe" else 100_000)


def test_a_region_that_no_cover_enters():
    assert ktsat.prove("126x24", piece="antelope", closed=True, time_limit=60).proof.argument == "weighing"


@pytest.mark.parametrize("size", ["4x10000", "10000x4", "1001x1001"])
def test_large_impossible_rectangles(size):
    assert ktsat.prove(size, closed=True, time_limit=120).proof


@pytest.mark.parametrize("trap", ["dead end", "forced loop", "wing"])
@pytest.mark.parametrize("turns", [0, 2])
def test_a_local_trap_gets_a_local_proof(trap, turns):
    board = ktsat.Board(np.rot90(trapped(10**6, trap), turns))
    proof = ktsat.prove(board, closed=True, time_limit=120).proof
    assert abs(named(proof) - (999 if turns else 0)).max() < 12
