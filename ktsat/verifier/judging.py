"""The verdict on a tour or a proof. Each `valid_` function raises `Fault` where it cannot say "valid"."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeVar

from ktsat.checker import Fault
from ktsat.core.board import Array, Board
from ktsat.core.certificate import Certificate
from ktsat.core.choices import PARTIAL_GOALS, Goal, Status
from ktsat.core.claims import Answer, Tally, claims_of
from ktsat.core.goal_values import goal_value
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Proof
from ktsat.core.tour import Tour
from ktsat.core.words import counted, with_article
from ktsat.formats.options import with_question
from ktsat.formats.written import NOTHING_MORE, Asked, Written
from ktsat.runtime.dialect import as_typed
from ktsat.runtime.errors import InputError
from ktsat.verifier.certificates import certificate_fault
from ktsat.verifier.gate import checked_certificate, checked_proof, checked_tour
from ktsat.verifier.other_boards import carried_over, in_the_order_of
from ktsat.verifier.proofs import proof_fault
from ktsat.verifier.remarks import remarks_on
from ktsat.verifier.tours import tour_fault
from ktsat.verifier.verdict import Verdict

Part = TypeVar("Part")


def question_for(asked: Asked, own: Problem) -> Problem:
    """The user's question. Without a board, it is the answer's own with the user's keywords."""
    if asked.problem is not None:
        return in_the_order_of(own, asked.problem)
    return with_question(own, asked.keywords)


def faulty(problem: Problem, fault: Fault) -> Verdict:
    return Verdict(problem=problem, status=Status.FAULTY)._finding(f"Fault: {fault}.", ())


def nothing_to_verify(problem: Problem, why: str) -> Verdict:
    return Verdict(problem=problem, status=Status.EMPTY)._finding(f"Nothing to verify: {why}.", ())


def _valid(headline: str, answer: Answer, proof: Proof | None = None) -> Verdict:
    verdict = Verdict(
        problem=answer.problem,
        status=Status.VALID,
        tour=answer.tour,
        proof=proof,
        certificate=answer.certificate,
    )
    return verdict._finding(headline, claims_of(answer))


def valid_tour(problem: Problem, order: Array, asked: Asked = NOTHING_MORE, first_step: int = 1) -> Verdict:
    """The verdict on a tour that answers both its own question and the user's."""
    question = question_for(asked, problem)
    if question.chess_names:
        problem = problem.replace(chess_names=True)
    tour = checked_tour(problem, order, first_step)
    if question != problem:
        _hold_tour_against(question, tour, first_step)
    sentences = [f"Valid: {_tour_in_words(tour)}.", *remarks_on(tour, first_step)]
    if goal := question.goal or problem.goal:
        judge = problem if goal is Goal.CHEAPEST and question.costs is None else question
        value = goal_value(
            replace(judge.instance, goal=goal), carried_over(tour.cells, problem.graph, judge.graph)
        )
        sentences.append(f"Its value is {value:,} for {goal}.")
    return _valid(" ".join(sentences), Answer(problem, Status.VALID, {}, tour))


def judge_written(tours: list[Written]) -> Verdict:
    """The verdict on the only one, or on them all."""
    if len(tours) == 1:
        return _judge_one(tours[0])
    return judge_each(enumerate(tours, 1), _judge_one, noun="tour", place="tour")


def _judge_one(tour: Written) -> Verdict:
    problem, order, asked = tour.problem, tour.order, tour.asked
    try:
        if tour.fault is not None:  # A fault in what comes before it is the first.
            any_path = Instance(problem.graph, goal=Goal.LONGEST)
            raise Fault((tour_fault(any_path, order) if len(order) else None) or tour.fault)
        if tour.takes_the_users_board and asked.problem is not None:
            problem, asked = asked.problem.replace(reading=problem.reading), NOTHING_MORE
            order = carried_over(order, tour.problem.graph, problem.graph)
        verdict = valid_tour(problem, order, asked, tour.first_step)
    except Fault as fault:
        verdict = faulty(problem, fault)
    return verdict._adding(tour.remark) if tour.remark else verdict


def _hold_tour_against(question: Problem, tour: Tour, first_step: int) -> None:
    order = carried_over(tour.cells, tour.problem.graph, question.graph)
    fault = tour_fault(question.instance, order, first_step)
    if fault is None:
        return
    if tour.problem.goal is not None and question.goal is None:
        fault += as_typed(f" (it is for --goal {tour.problem.goal})")
    raise Fault(f"this is no answer to the question asked: {fault}")


def _tour_in_words(tour: Tour) -> str:
    problem = tour.problem
    # A goal counts the last move only if it was asked for.
    closed = tour.closed if problem.goal is None else problem.closed
    kind = with_article("closed" if closed else "open")
    noun = problem.graph.noun
    if len(tour) == len(problem.board):
        extent = f"tour of {counted(len(tour), noun)}"
    else:
        extent = f"path over {len(tour):,} of {len(problem.board):,} {noun}s"
    if isinstance(problem.board, Board):
        kind += f" {problem.piece}'s"
    label = problem.graph.label
    return f"{kind} {extent}, from {label(tour[0])} to {label(tour[-1])}"


def valid_proof(problem: Problem, steps: Any, asked: Asked) -> Verdict:
    """The verdict on a proof that settles both its own question and the user's."""
    question = question_for(asked, problem)
    if question.goal in PARTIAL_GOALS:
        raise Fault(f"a proof rules out only full tours, and the goal {question.goal} needs none")
    proof = checked_proof(Proof(problem, steps))
    if question != problem and proof_fault(question, steps):
        proved, wanted = describe(problem), describe(question)
        if wanted == proved:
            wanted += f" on another {question.graph.whole}"
        raise Fault(f"the proof rules out any {proved}, but the question is about any {wanted}")
    reason = f"Valid: the proof shows that there is no {describe(question)}."
    return _valid(reason, Answer(problem, Status.VALID, {}, has_a_proof=True), proof)


def valid_certificate(claim: Certificate, asked: Asked) -> Certificate:
    """A certificate that settles both its own question and the user's."""
    problem = claim.problem
    certificate = checked_certificate(claim)
    question = question_for(asked, problem)
    if question != problem and _fails_for(question, claim.data, claim.only):
        raise Fault(
            f"the certificate is about the {describe(problem)}, and does not settle the question asked"
        )
    return certificate


def _fails_for(question: Problem, data: Any, only: Tour | None) -> bool:
    if only is not None:
        only = Tour(question, carried_over(only.cells, only.problem.graph, question.graph))
    return certificate_fault(Certificate(question, data, only)) is not None


def valid_certified_no(claim: Certificate, asked: Asked) -> Verdict:
    certificate = valid_certificate(claim, asked)
    question = question_for(asked, claim.problem)
    reason = f"Valid: the certificate shows that there is no {describe(question)}."
    if question.instance.may_miss_nodes:
        reason += f" Nor is there one with any {question.graph.noun}s left out."
    return _valid(reason, Answer(claim.problem, Status.VALID, {}, certificate=certificate))


# Several answers at once


def judge_each(
    parts: Iterable[tuple[int, Part]], judge: Callable[[Part], Verdict], *, noun: str, place: str
) -> Verdict:
    """The first fault, or else a tally. A part is a `noun`, and its number is that of a `place`."""
    answers = {Status.VALID: 0, Status.EMPTY: 0}
    claims = Tally()
    for number, part in parts:
        try:
            verdict = judge(part)
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
        if verdict.status == Status.FAULTY:
            return verdict._finding(f"{place.capitalize()} {number}: {verdict.headline}", verdict.claims)
        answers[verdict.status] += verdict._answers
        claims.add(verdict.claims)
    valid = counted(answers[Status.VALID], noun)
    if answers[Status.EMPTY]:
        status, headline = (
            Status.EMPTY,
            f"{valid} hold, and {answers[Status.EMPTY]:,} have nothing to verify.",
        )
    else:
        status, headline = Status.VALID, f"Valid: all {valid} hold."
    on_all = Verdict(problem=verdict.problem, status=status, _answers=sum(answers.values()))
    return on_all._finding(headline, claims.claims())
