"""The gate. Nothing else may mark a tour or a proof as checked, and a result's evidence follows that mark."""

from __future__ import annotations

from dataclasses import replace

from ktsat.checker import Fault
from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.choices import Status
from ktsat.core.errors import Bug
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof, Refutation, fingerprint
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.core.words import hearsay
from ktsat.verifying.proofs import holds_in_bulk, proof_fault
from ktsat.verifying.tours import tour_fault


def checked_tour(problem: Problem, order: Array, first_step: int = 1, budget: Budget | None = None) -> Tour:
    """Anyone's tour, marked as checked. Raises `Fault`."""
    if fault := tour_fault(problem.instance, order, first_step, budget):
        raise Fault(fault)
    tour = Tour(problem, order)
    tour._seal = True
    return tour


def checked_proof(claim: Proof, budget: Budget | None = None) -> Proof:
    """A copy of anyone's proof, marked as checked. Raises `Fault`."""
    if fault := proof_fault(claim.problem, claim.steps, budget):
        raise Fault(fault)
    return _sealed(claim)


def _sealed(claim: Proof) -> Proof:
    proof = replace(claim)
    vars(proof)["_seal"] = fingerprint(proof.steps)
    return proof


def verified_tour(problem: Problem, order: Array, budget: Budget | None = None) -> Tour:
    """An engine's tour, marked as checked. A fault in that is a `Bug`."""
    try:
        return checked_tour(problem, order, budget=budget)
    except Fault as fault:
        raise Bug(f"an engine returned a faulty tour: {fault}") from None


def verified_proof(problem: Problem, found: Refutation, budget: Budget | None = None) -> Proof:
    """An engine's proof, marked as checked. A fault in that is a `Bug`."""
    claim = Proof(problem, found.steps, found.argument, found.reason, found.figures)
    if holds_in_bulk(problem, claim.steps, budget or Budget()):
        return _sealed(claim)
    try:
        return checked_proof(claim, budget)
    except Fault as fault:
        raise Bug(f"a faulty proof was found ({found.argument}): {fault}") from None


def vouched(result: Result) -> Result:
    """The result as it may be shown or saved: a tour or proof in it that was made by hand is verified now.

    If that fails, or bears out nothing that the result says, the status becomes "unknown".
    """
    if result.tour is None and result.proof is None:
        return result
    if result._is_checked():
        return result
    try:
        return _verified_afresh(result)
    except Fault as fault:
        reason = f"Not verified, as what was given does not hold: {fault}."
        return Result(problem=result.problem, status=Status.UNKNOWN, reason=reason)


def _verified_afresh(result: Result) -> Result:
    tour = None if result.tour is None else checked_tour(result.tour.problem, result.tour.cells)
    proof = None if result.proof is None else checked_proof(result.proof)
    reason = result.reason and hearsay(result.reason, "Its author")
    verified = replace(result, tour=tour, proof=proof, reason=reason)
    if not verified._is_checked():
        raise Fault("it answers another question, or says otherwise than the status")
    return verified
