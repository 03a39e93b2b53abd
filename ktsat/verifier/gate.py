"""The gate. Nothing else may mark a tour, proof or certificate as checked, and evidence follows that mark."""

from __future__ import annotations

from dataclasses import replace

from ktsat.checker import Fault, need
from ktsat.core.board import Array
from ktsat.core.certificate import Certificate, CostBound
from ktsat.core.choices import Evidence, Status
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof, Reason, Step, fingerprint
from ktsat.core.result import Result, status_of
from ktsat.core.secondhand import Secondhand
from ktsat.core.showing import StepGrid
from ktsat.core.tour import Tour
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Bug, InputError
from ktsat.verifier.certificates import certificate_fault
from ktsat.verifier.proofs import holds_in_bulk, least_cost_by, proof_fault
from ktsat.verifier.tours import tour_fault

_BESIDE_THE_POINT = "it answers another question, or says otherwise than the status"


def checked_tour(problem: Problem, order: Array, first_step: int = 1, budget: Budget | None = None) -> Tour:
    """Anyone's tour, marked as checked. Raises `Fault`."""
    if fault := tour_fault(problem.instance, order, first_step, budget):
        raise Fault(fault)
    tour = Tour._without_a_copy(problem, order)
    tour._seal = True
    return tour


def checked_proof(claim: Proof, budget: Budget | None = None) -> Proof:
    """A copy of anyone's proof, marked as checked. Raises `Fault`."""
    if fault := proof_fault(claim.problem, claim.steps, budget):
        raise Fault(fault)
    return _sealed(claim)


def _sealed(claim: Proof, budget: Budget | None = None) -> Proof:
    proof = replace(claim)
    vars(proof)["_seal"] = fingerprint(proof.steps, budget)
    return proof


def checked_certificate(claim: Certificate, budget: Budget | None = None) -> Certificate:
    """A copy of anyone's certificate, marked as checked. Raises `Fault`, or `InputError` past a limit."""
    if fault := certificate_fault(claim, budget):
        raise Fault(fault)
    certificate = replace(claim)
    vars(certificate)["_seal"] = fingerprint([certificate.data])
    return certificate


def checked_bound(problem: Problem, weighing: Step, budget: Budget | None = None) -> CostBound:
    """The bound that anyone's weighing with costs gives, marked as checked. Raises `Fault` if it is malformed."""
    bound = CostBound(problem, weighing, least_cost_by(problem, weighing, budget))
    vars(bound)["_seal"] = fingerprint([weighing], budget)
    return bound


def verified_tour(problem: Problem, order: Array, budget: Budget | None = None) -> Tour:
    """An engine's tour, marked as checked. A fault in that is a `Bug`."""
    try:
        return checked_tour(problem, order, budget=budget)
    except Fault as fault:
        raise Bug(f"an engine returned a faulty tour: {fault}") from None


def verified_proof(problem: Problem, steps: list[Step], budget: Budget | None = None) -> Proof:
    """An engine's proof, marked as checked. A fault in that is a `Bug`."""
    claim = Proof(problem, steps)
    if holds_in_bulk(problem, steps, budget or Budget()):
        return _sealed(claim, budget)
    try:
        return checked_proof(claim, budget)
    except Fault as fault:
        raise Bug(f"a faulty proof was found: {fault}") from None


def result_of(proof: Proof, reason: Reason) -> Result:
    """The "no" of a proof that has just been verified. It gets its words only now, as they trust its steps."""
    argument, words, figures = reason
    vars(proof).update(argument=argument, reason=words, figures=figures)
    result = Result(problem=proof.problem, status=Status.IMPOSSIBLE, reason=words, figures=figures)
    # Given the proof, the constructor would take its fingerprint again, with no look at the clock.
    vars(result).update(proof=proof, evidence=Evidence.CHECKED)
    return result


def verified_certificate(claim: Certificate, budget: Budget | None = None) -> Certificate:
    """An engine's certificate, marked as checked. A fault in that is a `Bug`. Raises `InputError` past a limit."""
    try:
        return checked_certificate(claim, budget)
    except Fault as fault:
        raise Bug(f"a faulty certificate was found: {fault}") from None


def vouched(result: Result) -> Result:
    """The result as it may be shown or saved: a tour or proof in it that was made by hand is verified now.

    If that fails, or nothing bears out what the result says, the status becomes "unknown".
    """
    try:
        if result.certificate is not None:
            is_sealed = result.certificate.shows(result.problem, result.tour)
            need(is_sealed, "its certificate was changed, or is about something else")
        if result.tour is None and result.proof is None:
            need(
                result._is_checked() or not result._needs_a_witness(),
                "it has no tour or proof to bear out its status",
            )
            return result
        need(result.tour is None or result.proof is None, "it has both a tour and a proof")
        if _is_sealed(result):
            return result
        return _verified_afresh(result)
    except (Fault, InputError) as fault:
        reason = f"Not verified, as what was given does not hold: {fault}."
        return Result(problem=result.problem, status=Status.UNKNOWN, reason=reason)


def _is_sealed(result: Result) -> bool:
    """Whether the verifier has passed all that the result holds, as it stands."""
    if result.proof is not None:
        # A plain "no" asks its proof itself, and each asking reads all of a proof.
        asks_its_proof = (
            type(result) is Result and result.status == Status.IMPOSSIBLE and result.certificate is None
        )
        return (asks_its_proof or result.proof.checked) and result._is_checked()
    return all(tour.checked for tour in _tours_in(result)) and result._is_checked()


def _tours_in(result: Result) -> list[Tour]:
    """Its own first, and then any other that it shows, such as a second solution."""
    shown = [passage.tour for passage in result._passages(verbose=False) if isinstance(passage, StepGrid)]
    others = [tour for tour in shown if tour is not result.tour]
    return [tour for tour in (result.tour, *others) if tour is not None]


def _verified_afresh(claim: Result) -> Result:
    """What the verifier finds to be so, with the author's words as a quotation. Raises `Fault`."""
    if claim.proof is not None:
        proof = _checked_steps(claim.proof)
        _need_checked(replace(claim, proof=proof))
        verified = Result(problem=proof.problem, status=Status.IMPOSSIBLE, proof=proof)
    else:
        tour, *_ = [checked_tour(each.problem, each.cells) for each in _tours_in(claim)]
        _need_checked(replace(claim, tour=tour))
        verified = Result(problem=tour.problem, status=status_of(tour), tour=tour)
    return Secondhand._extending(verified, reason=claim.reason, figures=claim.figures, stats=claim.stats)


def _need_checked(result: Result) -> None:
    need(result._has_a_witness(), _BESIDE_THE_POINT)
    if fault := result._contradiction():
        raise Fault(fault)


def _checked_steps(claim: Proof) -> Proof:
    """The proof without its author's words, which the seal would pass off as ours. Raises `Fault`."""
    try:
        return checked_proof(Proof(claim.problem, claim.steps))
    except (TypeError, ValueError) as error:  # The checker expects JSON, and a hand can write anything.
        raise Fault(f"the steps cannot be read ({error})") from None
