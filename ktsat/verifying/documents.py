"""Judging a document or a value in Python: its tour or proof, and all that it says about them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ktsat.checker import Fault, need
from ktsat.core.board import Array, Board
from ktsat.core.choices import Evidence, Status
from ktsat.core.errors import InputError
from ktsat.core.frames import grown, longest_leap
from ktsat.core.goal_values import goal_value
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.problem import Problem, on_board
from ktsat.core.proof import Proof
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.core.words import counted
from ktsat.formats.document import as_stored, parse_json, problem_from
from ktsat.formats.routes import cells_from, tour_cells
from ktsat.formats.theorems import theorem_in, theorem_text
from ktsat.verifying.certificates import hint_fault
from ktsat.verifying.judging import (
    Asked,
    faulty,
    nothing_to_verify,
    valid_certificate,
    valid_certified_no,
    valid_proof,
    valid_tour,
)
from ktsat.verifying.other_boards import carried_over, graph_difference, in_the_names_of
from ktsat.verifying.verdict import Verdict

# A saved verdict is "valid", and holds the tour or proof that it passed.
_STATUSES_WITH_A_PROOF = (Status.IMPOSSIBLE, Status.VALID)
_STATUSES_WITH_A_TOUR = (Status.FOUND, Status.PARTIAL, Status.REPAIRED, Status.VALID)
_STATUSES_WITH_A_SHORT_PATH = (Status.PARTIAL, Status.VALID)


@dataclass(frozen=True)
class Claim:
    """An answer as its author gives it. Nothing in it is trusted."""

    problem: Problem
    order: Array | None  # Its tour. That of a repair is numbered in the repaired frame.
    fields: dict[str, Any]  # The rest, under the keys of a document.

    @property
    def status(self) -> Any:
        return self.fields.get("status")


def judge_document(document: Any, asked: Asked) -> Verdict:
    """The verdict on parsed JSON."""
    if theorem := theorem_in(document):
        return _judge_theorem(theorem, asked)
    if _is_a_failed_case(document):
        no_question = Problem(Board.rectangle(1, 1))  # A verdict needs one.
        return nothing_to_verify(no_question, "this case of a survey failed")
    problem = in_the_names_of(asked.problem, problem_from(document))
    try:
        order = tour_cells(document, _in_its_frame(problem, document).graph)
        return _judge_whole_answer(Claim(problem, order, document), asked)
    except Fault as fault:
        return faulty(problem, fault)


def _judge_theorem(theorem: dict[str, Any], asked: Asked) -> Verdict:
    """A verdict keeps the theorem that it passed, as it does a tour, so that it can be checked again."""
    from ktsat.verifying.theorems import judge_theorem

    verdict = judge_theorem(theorem, asked)
    if verdict.status != Status.VALID:
        return verdict
    return replace(verdict, _theorem=theorem_text(theorem))


def _is_a_failed_case(document: Any) -> bool:
    if not isinstance(document, dict) or "survey" not in document:
        return False
    return document.get("problem") is None and document.get("status") == Status.UNKNOWN


def judge_value(value: Result | Tour | Proof, asked: Asked) -> Verdict:
    """The verdict on a value, be it ktsat's or made by hand."""
    try:
        if isinstance(value, Result) and (own := value._own_document()):
            need(value._is_checked(), "it was changed by hand, and no longer says what its file proves")
            return judge_document(parse_json(own), asked)
        if isinstance(value, Verdict) and value._theorem is not None:
            return _judge_theorem(parse_json(value._theorem), asked)
        if isinstance(value, Result):
            return _judge_whole_answer(_claim_of(value), asked)
        return _judge(_claim_of(value), asked)
    except Fault as fault:
        return faulty(value.problem, fault)


# What a value claims


def _claim_of(value: Result | Tour | Proof) -> Claim:
    problem = value.problem
    if isinstance(value, Proof):
        return Claim(problem, None, {"status": Status.IMPOSSIBLE, "proof": _steps_of(value)})
    if isinstance(value, Tour):
        order = _order_of(value)
        status = Status.FOUND if len(order) == len(problem.board) else Status.PARTIAL
        return Claim(problem, order, {"status": status})
    problem = value._stored_problem()
    fields: dict[str, Any] = {"status": value.status, "evidence": value.evidence}
    if value.proof is not None:
        fields["proof"] = _steps_of(value.proof)
    if value.certificate is not None:
        fields["certificate"] = as_stored(value.certificate.data)
    if value.tour is None and value.certificate is not None:
        return Claim(problem, None, as_stored(value._stored()) | fields)
    if value.tour is None:
        return Claim(problem, None, fields)
    fields = as_stored(value._stored()) | fields
    order = carried_over(
        _order_of(value.tour), value.tour.problem.graph, _in_its_frame(problem, fields).graph
    )
    return Claim(problem, order, fields)


def _in_its_frame(problem: Problem, fields: dict[str, Any]) -> Problem:
    """The question in the frame of the answer's tour, which a repair may have made larger."""
    margins, added = fields.get("margins"), fields.get("add")
    if margins is None or fields.get("status") != Status.REPAIRED:
        return problem
    if not (type(margins) is list and all(map(_is_two_integers, margins))):
        raise Fault("the margins must be a list of [before, after], one for each axis")
    within_reach = longest_leap(problem) * len(added) if type(added) is list else 0
    if any(max(margin) > within_reach for margin in margins):
        raise Fault("a margin is wider than the added squares can reach")
    try:
        return grown(problem, tuple(map(tuple, margins)))
    except InputError as error:
        raise Fault(str(error)) from None


def _is_two_integers(value: Any) -> bool:
    return type(value) is list and list(map(type, value)) == [int, int]


def _order_of(tour: Tour) -> Array:
    order, span = tour.cells, tour.problem.graph.span
    if order.ndim != 1:
        raise Fault("the cells of a Tour are a flat list of numbers, each row * cols + col")
    outside = np.flatnonzero((order < 0) | (order >= span))
    if len(outside):
        index = outside[0]
        raise Fault(
            f"step {index + 1} is off the board: it is cell {order[index]}, and the last is {span - 1}"
        )
    return order


def _steps_of(proof: Proof) -> Any:
    try:
        return as_stored(proof.steps)
    except (TypeError, ValueError, RecursionError):
        raise Fault("the steps of a proof may hold only lists, dictionaries, integers and text") from None


# Whether a claim holds. Each function raises `Fault`.


def _judge_whole_answer(claim: Claim, asked: Asked) -> Verdict:
    """A document or result names its graph. A tour that happens to fit another does not make it about that."""
    verdict = _judge(claim, asked)
    if asked.problem is None or verdict.status != Status.VALID:
        return verdict
    difference = graph_difference(claim.problem, asked.problem)
    if difference and graph_difference(verdict.problem, asked.problem):  # A repair is about two graphs.
        raise Fault(f"the answer is about another graph: {difference}")
    return verdict


def _judge(claim: Claim, asked: Asked) -> Verdict:
    steps = claim.fields.get("proof")
    if steps is not None:
        if claim.order is not None:
            raise Fault("the document holds both a tour and a proof")
        if claim.status not in _STATUSES_WITH_A_PROOF:
            raise Fault("the document holds a proof, but its status is not impossible")
        return valid_proof(claim.problem, steps, asked)
    if claim.order is not None:
        if claim.status not in _STATUSES_WITH_A_TOUR:
            raise Fault("the document holds a tour, but its status says otherwise")
        if claim.status == Status.REPAIRED:
            return _judge_repair(claim, claim.order, asked)
        return _judge_tour(claim, claim.order, asked)
    if claim.fields.get("certificate") is not None:
        if claim.status not in _STATUSES_WITH_A_PROOF:
            raise Fault("the document holds a certificate and no tour, but its status is not impossible")
        return _judge_certified_no(claim, asked)
    if claim.status == Status.VALID and "statement" in claim.fields:
        return nothing_to_verify(claim.problem, "this is a verdict on a theorem, and holds none of its parts")
    if claim.status == Status.VALID:
        return nothing_to_verify(
            claim.problem, "this is a verdict on several answers, and holds none of them"
        )
    if claim.fields.get("evidence") == Evidence.CHECKED:
        raise Fault("the document claims to be checked, but holds no tour or proof")
    return nothing_to_verify(claim.problem, "the document holds no tour and no proof")


def _judge_certified_no(claim: Claim, asked: Asked) -> Verdict:
    """A hint also names the step by which the tour was lost."""
    verdict = valid_certified_no(claim.problem, claim.fields["certificate"], asked)
    if claim.problem.instance.may_miss_nodes:
        verdict = _adding(verdict, f"Nor is there one with any {claim.problem.graph.noun}s left out.")
    step = claim.fields.get("step")
    if step is None:
        return verdict
    assert verdict.certificate is not None
    if fault := hint_fault(verdict.certificate, step, claim.fields.get("squares")):
        raise Fault(fault)
    return _adding(verdict, f"It shows that the tour cannot be finished after step {step}.")


def _judge_tour(claim: Claim, order: Array, asked: Asked) -> Verdict:
    problem = claim.problem
    verdict = _valid_tours(claim, order, asked)
    if problem.goal is None:
        return verdict
    value = goal_value(problem.instance, order)
    return _with_value(verdict, claim, value, is_minimised=problem.goal.is_minimised)


def _judge_repair(claim: Claim, order: Array, asked: Asked) -> Verdict:
    """The tour is of the changed board, and its value is the number of changes."""
    question = asked.question_for(claim.problem)
    if question.board == claim.problem.board:  # The user means the board before the repair.
        asked = Asked(_repaired(_in_its_frame(question, claim.fields), claim.fields))
    original = _in_its_frame(claim.problem, claim.fields)
    repaired = _repaired(original, claim.fields)
    graph = original.graph
    changes = sum(len(np.unique(cells)) for cells in _changed_cells(original, claim.fields))
    order = carried_over(order, graph, repaired.graph)
    verdict = _valid_tours(replace(claim, problem=repaired), order, asked)
    opening = f"Valid as a repair of {counted(changes, graph.noun)}: the changed {graph.whole} has"
    verdict = replace(verdict, reason=verdict.headline.replace("Valid:", opening))
    return _with_value(verdict, claim, changes, is_minimised=True)


def _changed_cells(problem: Problem, fields: dict[str, Any]) -> tuple[Array, Array]:
    """Those that a repair removes, and those that it adds."""
    graph = problem.graph
    removed = cells_from(fields.get("remove", []), graph, f"the {graph.noun}s to remove")
    if not graph.present[removed].all():
        raise Fault("a square to remove is a hole")
    added = cells_from(fields.get("add", []), graph, f"the {graph.noun}s to add")
    if graph.present[added].any():
        raise Fault(f"a {graph.noun} to add is there already")
    return removed, added


def _repaired(problem: Problem, fields: dict[str, Any]) -> Problem:
    removed, added = _changed_cells(problem, fields)
    try:
        return on_board(problem, _changed_board(problem.board, removed, added))
    except InputError as error:
        raise Fault(f"after the repair, {error}") from None


def _changed_board(board: AnyBoard, removed: Array, added: Array) -> AnyBoard:
    if isinstance(board, GraphBoard):  # It has no holes to fill.
        return board.without(board.graph.names(removed))
    cells = board.cells.copy()
    cells.flat[removed] = False
    cells.flat[added] = True
    return Board(cells)


def _valid_tours(claim: Claim, order: Array, asked: Asked) -> Verdict:
    """The verdict on the tour, and on any second one that is to show that it is not unique."""
    problem = claim.problem
    verdict = valid_tour(problem, order, asked)
    if len(order) < len(problem.board) and claim.status not in _STATUSES_WITH_A_SHORT_PATH:
        raise Fault(f"the tour misses {problem.graph.noun}s, but is not called partial")
    if claim.fields.get("second") is not None:
        second = cells_from(claim.fields["second"], problem.graph, "the second tour")
        if np.array_equal(second, order):
            raise Fault("the second tour is the first again")
        valid_tour(problem, second, asked)
    if claim.fields.get("certificate") is not None:
        certificate = valid_certificate(problem, claim.fields["certificate"], asked, verdict.tour)
        return _adding(
            replace(verdict, certificate=certificate), "Its certificate shows that it is the only one."
        )
    if claim.fields.get("unique"):
        return _adding(verdict, "That it is the only one was not checked.")
    return verdict


def _with_value(verdict: Verdict, claim: Claim, value: int, *, is_minimised: bool) -> Verdict:
    """Hold the claimed value and bound, if there are any, against the value that was counted."""
    claimed = claim.fields.get("value")
    if claimed is None:
        return verdict
    bound = claim.fields.get("bound")
    if bound is not None:
        if not _is_a_bound(bound, value, is_minimised):
            raise Fault("the tour beats its own bound")
        if claim.fields.get("optimal") and bound != value:
            raise Fault("it is called optimal, but does not meet its bound")
    if type(claimed) is not int or claimed != value:
        raise Fault(f"its value is {value:,}, and not what the document says")
    return _adding(verdict, f"Its value is {value:,}; whether that is the best was not checked.")


def _is_a_bound(bound: Any, value: int, is_minimised: bool) -> bool:
    if type(bound) is not int:
        return False
    return bound <= value if is_minimised else bound >= value


def _adding(verdict: Verdict, sentence: str) -> Verdict:
    return replace(verdict, reason=f"{verdict.reason} {sentence}")
