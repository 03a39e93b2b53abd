import itertools
from dataclasses import replace

import pytest
from boards import silhouette
from brute import random_case, rectangle
from sweeps import quick_then_slow

import ktsat


@pytest.mark.parametrize(
    ("board", "fewest"), [("3x4", 2), ("3x5", 3), ("3x6", 4), ("3x7", 1), ("4x4", 2), ("6x6", 0), ("4x12", 2)]
)
def test_published_removals(board, fewest):
    result = ktsat.repair(board, closed=True)
    assert (len(result.remove), result.optimal, ktsat.check(result, board, closed=True).status) == (
        fewest,
        True,
        "valid",
    )


@pytest.mark.parametrize("change", quick_then_slow(["either", "remove", "add"]))
def test_repairs_agree_with_brute_force(change):
    for seed, case in enumerate(map(random_case, range(110))):
        if case.rows * case.cols > 12 or case.clues or (case.wrap and case.rows * case.cols > 9):
            continue
        grid, keep = rectangle(case.rows, case.cols).squares, [case.squares[0]] * (seed % 2)
        free = [
            cell
            for cell in grid
            if cell not in (*keep, case.start, case.end)
            and change in ("either", "remove" if cell in case.squares else "add")
        ]
        changed = (each for size in range(len(free) + 1) for each in itertools.combinations(free, size))
        fewest = next(
            (
                len(each)
                for each in changed
                if replace(case, squares=sorted(set(case.squares) ^ set(each))).solvable()
            ),
            None,
        )
        result = ktsat.repair(case.problem(), change=change, keep=keep)
        assert result.value == fewest, case
        assert fewest is None or replace(
            case, squares=sorted(set(case.squares) ^ {*result.remove, *result.add})
        ).accepts(result.tour)


@pytest.mark.parametrize(("change", "closed"), [("remove", True), ("remove", False), ("either", True)])
def test_a_silhouette_is_repaired_close_to_the_bound(change, closed):
    result = ktsat.repair(ktsat.Board(silhouette(300, 1)), change=change, closed=closed)
    assert ktsat.check(result).status == "valid"
    assert 0 < result.bound <= result.value
    assert change == "either" or result.value <= 1.2 * result.bound + 10


def test_the_repaired_mask_has_a_tour(cli):
    done = cli("repair 4x4 --closed --keep 0,0 --save-mask new.txt -o tour.txt")
    assert (done.code, cli("solve new.txt").code, cli("check tour.txt --mask new.txt").code) == (0, 0, 0)
    assert (0, 0) in ktsat.read("new.txt").board
    assert cli("repair 3x3 --add").code == 1
