import pytest
from brute import SHAPES, random_case

import ktsat


@pytest.mark.parametrize(
    ("board", "starts"),
    [
        ("4x6", 12),
        ("3x7", 10),
        ("5x5", 13),
        ("5x6", 30),
        ("6x8", 48),
        (SHAPES / "puzzle_3.txt", 6),
        ("21x21", 221),
    ],
)
def test_published_starts(board, starts):
    assert len(ktsat.starts(board).starts) == starts


@pytest.mark.slow
def test_starts_agree_with_brute_force():
    for case in map(random_case, range(2000, 2200)):
        if not (case.start and case.end):
            expected = {path[-1 if case.start else 0] for path in case.numberings()}
            assert set(ktsat.starts(case.problem()).starts) == expected, case


def test_starts_that_time_leaves_open_are_marked():
    result = ktsat.starts("4x2000", time_limit=0.3)
    assert result.status == "unknown"
    assert result.undecided
    assert "undecided" in str(result)
