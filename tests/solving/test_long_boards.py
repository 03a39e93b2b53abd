"""Proofs that span a long board, and tours of the largest boards."""

import numpy as np
import pytest

import ktsat
from ktsat.core.budget import Budget
from ktsat.solving.proving.outer_lines import outer_lines
from ktsat.solving.proving.prover import Prover
from ktsat.verifying.proofs import proof_fault


def rectangle(rows, cols, **question):
    return ktsat.Problem(ktsat.Board(np.ones((rows, cols), dtype=bool)), **question)


@pytest.mark.parametrize(
    ("rows", "cols", "wrap"), [(4, 501, None), (502, 4, None), (4, 500, "cylinder"), (4, 501, "mobius")]
)
def test_the_checker_accepts_the_proof_from_the_outer_lines(rows, cols, wrap):
    problem = rectangle(rows, cols, closed=True, wrap=wrap)
    found = outer_lines(problem.instance, Budget())
    assert proof_fault(problem, found.steps) is None


@pytest.mark.parametrize(
    ("rows", "question"), [(3, {}), (5, {}), (4, {"wrap": "torus"}), (4, {"closed": False})]
)
def test_the_outer_lines_say_nothing_against_a_strip_with_a_tour(rows, question):
    assert outer_lines(rectangle(rows, 700, **{"closed": True} | question).instance, Budget()) is None


def test_two_cuts_together_rule_out_an_open_tour():
    problem = rectangle(18, 76, piece="antelope", wrap="cylinder")
    assert proof_fault(problem, Prover(problem.instance, Budget()).classic().steps) is None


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
