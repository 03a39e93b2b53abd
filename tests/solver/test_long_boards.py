"""Proofs that span a long board, and tours of the largest boards."""

import itertools

import boards
import numpy as np
import pytest

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.solver.patching.patcher import Patcher
from ktsat.solver.proofs.obvious import outer_lines
from ktsat.solver.proofs.prover import Prover
from ktsat.solver.two_factor import two_factor
from ktsat.solver.two_factor.two_factor import TwoFactor
from ktsat.verifier.proofs import proof_fault


def rectangle(rows, cols, **question):
    return ktsat.Problem(ktsat.Board(np.ones((rows, cols), dtype=bool)), **question)


@pytest.mark.parametrize(
    ("rows", "cols", "wrap"), [(4, 501, None), (502, 4, None), (4, 500, "cylinder"), (4, 501, "mobius")]
)
def test_the_checker_accepts_the_proof_from_the_outer_lines(rows, cols, wrap):
    problem = rectangle(rows, cols, closed=True, wrap=wrap)
    found = outer_lines(problem.instance, Budget())
    assert proof_fault(problem, [found]) is None


@pytest.mark.parametrize(
    ("rows", "question"), [(3, {}), (5, {}), (4, {"wrap": "torus"}), (4, {"closed": False})]
)
def test_the_outer_lines_say_nothing_against_a_strip_with_a_tour(rows, question):
    assert outer_lines(rectangle(rows, 700, **{"closed": True} | question).instance, Budget()) is None


def test_two_cuts_together_rule_out_an_open_tour():
    problem = rectangle(18, 76, piece="antelope", wrap="cylinder")
    assert proof_fault(problem, [Prover(problem.instance, Budget()).classic()]) is None


@pytest.mark.slow
def test_the_antelope_has_no_open_tour_of_a_long_cylinder():
    result = ktsat.solve("18x556", piece="antelope", wrap="cylinder", time_limit=120)
    assert result.status == "impossible"
    assert proof_fault(result.problem, result.proof.steps) is None


def test_a_change_deep_in_a_long_proof_breaks_its_seal():
    proof = ktsat.solve("4x34000", closed=True).proof
    (step,) = proof.steps
    for entries in (step["squares"], step["regions"][0]["squares"]):
        assert proof.checked
        entries[-1][0] += 1
        assert not proof.checked
        entries[-1][0] -= 1


@pytest.mark.parametrize("ends", [{"start": (1, 7)}, {"end": (2, 7)}, {"start": (0, 0), "end": (1, 0)}])
def test_an_open_tour_of_four_rows_cannot_end_on_an_inner_one(ends):
    problem = rectangle(4, 500, **ends)
    assert proof_fault(problem, [outer_lines(problem.instance, Budget())]) is None
    assert outer_lines(rectangle(4, 500, start=(0, 0)).instance, Budget()) is None


@pytest.mark.slow
def test_a_fresh_start_comes_before_a_search_of_the_whole_board(monkeypatch):
    searched = []
    classic = Prover.classic

    def noted(prover):
        searched.append(prover.window.size)
        return classic(prover)

    monkeypatch.setattr(Prover, "classic", noted)
    problem = boards.problem_of(
        "planted 44%", 300_000
    )  # Its first 2-factor has a cycle that no mending frees.
    assert ktsat.solve(problem).status == "found"
    assert 0 < max(searched) < len(problem.board) // 10


@pytest.mark.parametrize(("rows", "cols"), [(3, 12_000), (1000, 3)])
@pytest.mark.parametrize("closed", [False, True])
def test_a_strip_that_falls_into_shreds_gets_another_two_factor(rows, cols, closed):
    problem = rectangle(rows, cols, closed=closed)
    left = []
    for may_start_again in (False, True):
        factor = TwoFactor(problem.instance, Budget())
        assert factor.complete()
        left.append(Patcher(factor, may_start_again=may_start_again).cycles)
    assert left[0] > 100 and left[1] < 10
    assert ktsat.check(ktsat.solve(problem).tour, problem).status == "valid"


@pytest.mark.parametrize("closed", [False, True])
def test_the_flow_gives_up_only_where_there_is_no_two_factor(closed, monkeypatch):
    monkeypatch.setattr(
        TwoFactor, "stages_by_colour", lambda _: [two_factor._Stage(two_factor._Way.PUSH_RELABEL)]
    )
    verdicts = set()
    for lane, seed in itertools.product((4, 5), range(1, 4)):
        instance = ktsat.Problem(ktsat.Board(boards.maze(20_000, lane, seed)), closed=closed).instance
        thorough = TwoFactor(instance, Budget())
        has_one = thorough.wanted(thorough.maximize()) <= 0
        assert TwoFactor(instance, Budget()).complete() == has_one
        verdicts.add(has_one)
    assert verdicts == {False, True}
