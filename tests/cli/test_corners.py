"""Odd but lawful settings, none of which may end as a bug."""

import itertools

import pytest
from brute import ROOT, SHAPES

import ktsat

VERBS = ["solve", "repair", "repair --add", "repair --either", "optimize --goal longest", "starts", "hint"]


@pytest.mark.parametrize("verb", [*VERBS, "optimize --goal longest-uncrossed", "puzzle", "list --sample 1"])
def test_boards_with_few_moves_or_none(cli, verb):
    for board, kind, seed in itertools.product(("1x1", "2x2", "1x5", "2x3"), ("--open", "--closed"), (0, 1)):
        done = cli(f"{verb} {board} {kind} --seed {seed} --workers 1")
        assert done.code in (0, 1), (board, kind, seed, done.err)


@pytest.mark.parametrize("limit", ["1e9", "1e17", "1e99", "inf"])
def test_a_time_limit_without_end(cli, limit):
    assert cli(f"prove --closed --time-limit {limit}", SHAPES / "needs_split.txt").code == 0
    assert [cli(f"{verb} 3x4 --time-limit {limit}").code for verb in VERBS] == [0] * len(VERBS)


def test_a_time_limit_past_any_float():
    assert ktsat.solve("5x5", time_limit=10**400).status == "found"


def test_a_known_no_does_not_wait_for_its_clues_to_be_pared():
    result = ktsat.solve(ROOT / "tests/files/slow_clash.txt")
    assert result.status == "impossible"
    assert all(f"step {step} at" in result.reason for step in (9, 16, 35, 39))
