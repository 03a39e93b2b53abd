"""Judging a document or a value in Python: its tour or proof, and all that it says about them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ktsat.checker import Fault, need
from ktsat.core.board import Array, Board
from ktsat.core.certificate import Certificate
from ktsat.core.choices import ClaimKind, Evidence, Status
from ktsat.core.claims import Answer, claims_of, contradiction
from ktsat.core.costs import as_number
from ktsat.core.frames import grown, longest_leap
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.problem import Problem, on_board
from ktsat.core.proof import Proof
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.core.words import counted
from ktsat.formats.document import as_stored, parse_json, problem_from, theorem_in
from ktsat.formats.reading import Documents
from ktsat.formats.routes import cells_from, tour_cells
from ktsat.formats.written import Asked
from ktsat.runtime.errors import InputError
from ktsat.verifier.gate import checked_bound
from ktsat.verifier.judging import (
    faulty,
    judge_each,
    nothing_to_verify,
    question_for,
    valid_certificate,
    valid_certified_no,
    valid_proof,
    valid_tour,
)
from ktsat.verifier.other_boards import carried_over, graph_difference, in_the_names_of
from ktsat.verifier.surveys import Roll
from ktsat.verifier.verdict import Verdict

# A saved verdict is "valid", and holds the tour or proof that it passed.
_STATUSES_WITH_A_PROOF = (Status.IMPOSSIBLE, Status.VALID)
_STATUSES_WITH_A_TOUR = (Status.FOUND, Status.PARTIAL, Status.REPAIRED, Status.VALID)
_STATUSES_WITH_A_SHORT_PATH = (Status.PARTIAL, Status.VALID)
# These are verified for the user's question too. Any other is checked only for the answer's own.
_HELD_AGAINST_BOTH = (ClaimKind.TOUR, ClaimKind.NO_TOUR, ClaimKind.ONLY_ONE)


@dataclass(frozen=True)
class Submission:
    """An answer as its author gives it. Nothing in it is trusted."""

    problem: Problem
    order: Array | None  # Its tour. That of a repair is numbered in the repaired frame.
    fields: dict[str, Any]  # The rest, under the keys of a document.

    @property
    def status(self) -> Any:
        return self.fields.get("status")


def judge_documents(documents: Documents, asked: Asked) -> Verdict:
    """The verdict on a file of one document, or of one on each line."""
    roll = Roll()

    def judge(text: str) -> Verdict:
        document = parse_json(text)
        roll.add(document)
        return judge_document(document, asked)

    if documents.are_several:
        verdict = judge_each(documents.lines(), judge, noun="document", place="line")
    else:
        verdict = judge(documents.text)
    return verdict if verdict.status == Status.FAULTY else verdict._adding(claims=roll.claims())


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
        return _judge_whole_answer(Submission(problem, order, document), asked)
    except Fault as fault:
        return faulty(problem, fault)


def _judge_theorem(theorem: dict[str, Any], asked: Asked) -> Verdict:
    from ktsat.verifier.theorems import judge_theorem

    return judge_theorem(theorem, asked)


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
            return _judge_whole_answer(_submission_of(value), asked)
        return _judge(_submission_of(value), asked)
    except Fault as fault:
        return faulty(value.problem, fault)


# What a value submits


def _submission_of(value: Result | Tour | Proof) -> Submission:
    problem = value.problem
    if isinstance(value, Proof):
        return Submission(problem, None, {"status": Status.IMPOSSIBLE, "proof": _steps_of(value)})
    if isinstance(value, Tour):
        order = _order_of(value)
        status = Status.FOUND if len(order) == len(problem.board) else Status.PARTIAL
        return Submission(problem, order, {"status": status})
    problem = value._stored_problem()
    fields: dict[str, Any] = {"status": value.status, "evidence": value.evidence}
    if value.proof is not None:
        fields["proof"] = _steps_of(value.proof)
    if value.certificate is not None:
        fields["certificate"] = as_stored(value.certificate.data)
    fields = as_stored(value._stored() | {"claims": value.claims}) | fields
    if value.tour is None:
        return Submission(problem, None, fields)
    order = carried_over(
        _order_of(value.tour), value.tour.problem.graph, _in_its_frame(problem, fields).graph
    )
    return Submission(problem, order, fields)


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


# Whether it holds. Each function raises `Fault`.


def _judge_whole_answer(given: Submission, asked: Asked) -> Verdict:
    """A document or result names its graph. A tour that happens to fit another does not make it about that."""
    verdict = _judge(given, asked)
    if asked.problem is None or verdict.status != Status.VALID:
        return verdict
    difference = graph_difference(given.problem, asked.problem)
    if difference and graph_difference(verdict.problem, asked.problem):  # A repair is about two graphs.
        raise Fault(f"the answer is about another graph: {difference}")
    return verdict


def _judge(given: Submission, asked: Asked) -> Verdict:
    """The verdict on its witnesses, and then on all that it says beside them."""
    verdict = _judge_witnesses(given, asked)
    said = given.fields | verdict._witnesses
    answer = Answer(
        given.problem, given.status, said, verdict.tour, verdict.proof is not None, verdict.certificate
    )
    claims = claims_of(answer)
    if fault := contradiction(answer):
        unchecked = [claim for claim in claims if not claim.checked]
        return faulty(given.problem, Fault(fault))._adding(claims=unchecked)
    if not answer.is_a_repair and question_for(asked, given.problem) != given.problem:
        claims = tuple(claim for claim in claims if not claim.checked or claim.kind in _HELD_AGAINST_BOTH)
    elif any(claim.kind == ClaimKind.LOST_AFTER and claim.checked for claim in claims):
        verdict = verdict._adding(f"It shows that the tour cannot be finished after step {said['step']}.")
    return verdict._finding(verdict.headline, claims)


def _judge_witnesses(given: Submission, asked: Asked) -> Verdict:
    steps = given.fields.get("proof")
    if steps is not None:
        if given.order is not None:
            raise Fault("the document holds both a tour and a proof")
        if given.status not in _STATUSES_WITH_A_PROOF:
            raise Fault("the document holds a proof, but its status is not impossible")
        return valid_proof(given.problem, steps, asked)
    if given.order is not None:
        if given.status not in _STATUSES_WITH_A_TOUR:
            raise Fault("the document holds a tour, but its status says otherwise")
        if given.status == Status.REPAIRED:
            return _judge_repair(given, given.order, asked)
        return _valid_tours(given, given.order, asked)
    if given.fields.get("certificate") is not None:
        if given.status not in _STATUSES_WITH_A_PROOF:
            raise Fault("the document holds a certificate and no tour, but its status is not impossible")
        certificate = Certificate(
            given.problem, given.fields["certificate"], lost_after=given.fields.get("step")
        )
        return valid_certified_no(certificate, asked)
    if given.status == Status.VALID and "statement" in given.fields:
        return nothing_to_verify(given.problem, "this is a verdict on a theorem, and holds none of its parts")
    if given.status == Status.VALID:
        return nothing_to_verify(
            given.problem, "this is a verdict on several answers, and holds none of them"
        )
    if given.fields.get("evidence") == Evidence.CHECKED:
        raise Fault("the document claims to be checked, but holds no tour or proof")
    return nothing_to_verify(given.problem, "the document holds no tour and no proof")


def _judge_repair(given: Submission, order: Array, asked: Asked) -> Verdict:
    """The tour is of the changed board, and its value is the number of changes."""
    question = question_for(asked, given.problem)
    if question.board == given.problem.board:  # The user means the board before the repair.
        asked = Asked(_repaired(_in_its_frame(question, given.fields), given.fields))
    original = _in_its_frame(given.problem, given.fields)
    repaired = _repaired(original, given.fields)
    graph = original.graph
    changes = sum(map(len, _changed_cells(original, given.fields)))
    order = carried_over(order, graph, repaired.graph)
    verdict = _valid_tours(replace(given, problem=repaired), order, asked)
    opening = f"Valid as a repair of {counted(changes, graph.noun)}: the changed {graph.whole} has"
    return verdict._finding(verdict.headline.replace("Valid:", opening), verdict.claims)


def _changed_cells(problem: Problem, fields: dict[str, Any]) -> tuple[Array, Array]:
    """Those that a repair removes, and those that it adds."""
    graph = problem.graph
    removed = cells_from(fields.get("remove", []), graph, f"the {graph.noun}s to remove")
    if not graph.present[removed].all():
        raise Fault("a square to remove is a hole")
    added = cells_from(fields.get("add", []), graph, f"the {graph.noun}s to add")
    if graph.present[added].any():
        raise Fault(f"a {graph.noun} to add is there already")
    if len(np.union1d(removed, added)) < len(removed) + len(added):
        raise Fault(f"a {graph.noun} to change is listed twice")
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


def _valid_tours(given: Submission, order: Array, asked: Asked) -> Verdict:
    """The verdict on the tour, and on any second one that is to show that it is not unique."""
    problem = given.problem
    verdict = valid_tour(problem, order, asked)
    if len(order) < len(problem.board) and given.status not in _STATUSES_WITH_A_SHORT_PATH:
        raise Fault(f"the tour misses {problem.graph.noun}s, but is not called partial")
    if given.fields.get("second") is not None:
        second = cells_from(given.fields["second"], problem.graph, "the second tour")
        verdict = verdict._adding(_witnesses={"second": valid_tour(problem, second, asked).tour})
    if given.fields.get("weighing") is not None:
        bound = checked_bound(problem, given.fields["weighing"])
        words = f"Its weighing shows that no tour costs less than {as_number(bound.least):,}."
        is_the_same_question = question_for(asked, problem) == problem
        verdict = verdict._adding(
            words * is_the_same_question, _witnesses=verdict._witnesses | {"weighing": bound}
        )
    if given.fields.get("certificate") is not None:
        certificate = valid_certificate(
            Certificate(problem, given.fields["certificate"], verdict.tour), asked
        )
        verdict = verdict._adding("Its certificate shows that it is the only one.", certificate=certificate)
    return verdict
