"""The verdict on one tour or one proof. Each function raises `Fault` where it cannot say "valid"."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Array
from ktsat.core.certificate import Certificate
from ktsat.core.choices import PARTIAL_GOALS, Status
from ktsat.core.grid_graph import GridGraph
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Proof
from ktsat.core.tour import Tour
from ktsat.core.words import counted, with_article
from ktsat.formats.masks import with_question
from ktsat.verifying.certificates import certificate_fault
from ktsat.verifying.gate import checked_certificate, checked_proof, checked_tour
from ktsat.verifying.proofs import proof_fault
from ktsat.verifying.remarks import remarks_on
from ktsat.verifying.tours import tour_fault
from ktsat.verifying.verdict import Verdict


@dataclass(frozen=True)
class Asked:
    """What the user holds an answer against, beside the question that the answer itself states."""

    problem: Problem | None = None  # The whole question, if a board was given.
    keywords: Mapping[str, Any] = field(default_factory=dict)

    def question_for(self, own: Problem) -> Problem:
        """The user's question. Without a board, it is the answer's own with the user's keywords."""
        if self.problem is not None:
            return self.problem
        return with_question(own, self.keywords)


NOTHING_MORE = Asked()


def faulty(problem: Problem, fault: Fault) -> Verdict:
    return Verdict(problem=problem, status=Status.FAULTY, reason=f"Fault: {fault}.")


def nothing_to_verify(problem: Problem, why: str) -> Verdict:
    return Verdict(problem=problem, status=Status.EMPTY, reason=f"Nothing to verify: {why}.")


def valid_tour(problem: Problem, order: Array, asked: Asked = NOTHING_MORE, first_step: int = 1) -> Verdict:
    """The verdict on a tour that answers both its own question and the user's."""
    question = asked.question_for(problem)
    if question.chess_names:
        problem = problem.replace(chess_names=True)
    tour = checked_tour(problem, order, first_step)
    if question != problem:
        _hold_tour_against(question, tour, first_step)
    reason = " ".join([f"Valid: {_tour_in_words(tour)}.", *remarks_on(tour, first_step)])
    if problem.custom_rules:
        reason += " Its custom rules are not in the document, and were not checked."
    return Verdict(problem=problem, status=Status.VALID, tour=tour, reason=reason, _passed=True)


def _hold_tour_against(question: Problem, tour: Tour, first_step: int) -> None:
    order = on_grid(question.graph, tour.cells, tour.problem.graph)
    fault = tour_fault(question.instance, order, first_step)
    if fault is None:
        return
    if tour.problem.goal is not None and question.goal is None:
        fault += f" (it is for --goal {tour.problem.goal})"
    raise Fault(f"this is no answer to the question asked: {fault}")


def on_grid(target: GridGraph, order: Array, source: GridGraph) -> Array:
    """The same squares, as the cells of another grid."""
    if (source.rows, source.cols) == (target.rows, target.cols):
        return order
    rows, cols = source.places(order)
    outside = np.flatnonzero((rows >= target.rows) | (cols >= target.cols))
    if len(outside):
        square = source.label(source.name(order[outside[0]]))
        raise Fault(
            f"the tour visits {square}, which is off the {target.rows}x{target.cols} board that was asked about"
        )
    return target.cells_at(rows, cols)


def _tour_in_words(tour: Tour) -> str:
    problem = tour.problem
    # A goal counts the last move only if it was asked for.
    closed = tour.closed if problem.goal is None else problem.closed
    kind = with_article("closed" if closed else "open")
    if len(tour) == len(problem.board):
        extent = f"tour of {counted(len(tour), 'square')}"
    else:
        extent = f"path over {len(tour):,} of {len(problem.board):,} squares"
    label = problem.graph.label
    return f"{kind} {problem.piece}'s {extent}, from {label(tour[0])} to {label(tour[-1])}"


def valid_proof(problem: Problem, steps: Any, asked: Asked) -> Verdict:
    """The verdict on a proof that settles both its own question and the user's."""
    question = asked.question_for(problem)
    if question.goal in PARTIAL_GOALS:
        raise Fault(f"a proof rules out only full tours, and the goal {question.goal} needs none")
    proof = checked_proof(Proof(problem, steps))
    if question != problem and proof_fault(question, steps):
        proved, wanted = describe(problem), describe(question)
        if wanted == proved:
            wanted += " on another board"
        raise Fault(f"the proof rules out any {proved}, but the question is about any {wanted}")
    reason = f"Valid: the proof shows that there is no {describe(question)}."
    return Verdict(problem=problem, status=Status.VALID, proof=proof, reason=reason, _passed=True)


def valid_certificate(problem: Problem, data: Any, asked: Asked, only: Tour | None = None) -> Certificate:
    """A certificate that settles both its own question and the user's."""
    certificate = checked_certificate(Certificate(problem, data, only))
    question = asked.question_for(problem)
    if question != problem and certificate_fault(Certificate(question, data, only)):
        raise Fault(
            f"the certificate is about the {describe(problem)}, and does not settle the question asked"
        )
    return certificate


def valid_certified_no(problem: Problem, data: Any, asked: Asked) -> Verdict:
    certificate = valid_certificate(problem, data, asked)
    reason = f"Valid: the certificate shows that there is no {describe(asked.question_for(problem))}."
    return Verdict(problem=problem, status=Status.VALID, certificate=certificate, reason=reason, _passed=True)
