"""What the verbs return. Each kind of result says for itself what to print, draw and store."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self, TypeVar

import numpy as np

from ktsat.core.board import Board, Name
from ktsat.core.certificate import Certificate
from ktsat.core.choices import TOUR_STATUSES, Argument, Evidence, Status
from ktsat.core.claims import Answer, Claim, claims_of, contradiction, in_words
from ktsat.core.display import Drawable
from ktsat.core.figure import Figure
from ktsat.core.frames import grown
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.lines import magic_in_words
from ktsat.core.problem import Problem, describe, on_board
from ktsat.core.proof import Proof
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.custom import CustomRules
from ktsat.core.rules.moves import MoveRule
from ktsat.core.showing import Diagram, Mask, Paragraph, Passage, Scene, Sheet, StatusAndBoard, StepGrid
from ktsat.core.tour import Tour
from ktsat.core.words import counted, with_article
from ktsat.runtime.budget import Budget
from ktsat.runtime.dialect import as_typed, speaks_flags
from ktsat.runtime.errors import InputError

AnyResult = TypeVar("AnyResult", bound="Result")


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Drawable):
    """An answer. Ask for its `status`: a result is neither true nor false.

    ktsat makes these. One made by hand is only a claim: it is verified when it is printed, drawn or saved, and
    is shown as "unknown" if that fails.

    Args:
        problem: The question.
        status: `"found"`, `"impossible"`, `"unknown"`, or a word of the verb's own.
        evidence: What the status rests on: `"checked"` for a tour, proof or certificate that the verifier has
            passed, `"solver"` for a solver's word, and else None. Passing `"checked"` does not make it so.
            For all else that a result says, see its `claims`.
        tour: The tour, if one was found.
        proof: The proof, if there is no tour.
        certificate: What bears out a "no" that hangs on the rules, or that the tour is the only one. Its `data`
            is what the document stores.
        reason: Why, in words.
        figures: What to draw beside those words.
        conflict: After a "no" to a `Model`, the names of those of your constraints that clash. It is empty if
            the question has no tour even without them, and None for any other answer.
        stats: Whatever differs from run to run, such as the engine and the seconds.
    """

    _WHOSE_WORD: ClassVar[str] = "This rests on the solver's word."

    problem: Problem
    status: Status
    evidence: Evidence | None = None
    tour: Tour | None = None
    proof: Proof | None = None
    certificate: Certificate | None = None
    reason: str | None = None
    figures: tuple[Figure, ...] = ()
    conflict: tuple[str, ...] | None = None
    stats: dict[str, Any] = field(default_factory=dict, compare=False)
    _asked_by = CustomRules()  # It holds the user's `Model`, if there was one. `solve` sets it.
    _advice = ""  # The end of the reason, if that says what to try next. `with_advice` sets it.

    def __post_init__(self) -> None:
        # The class is frozen, so the field is set through the instance's dictionary.
        if self._is_checked():
            vars(self)["evidence"] = Evidence.CHECKED
        elif self.evidence == Evidence.CHECKED:
            vars(self)["evidence"] = None

    @property
    def claims(self) -> tuple[Claim, ...]:
        """All that it says to be so, each a `Claim` that is checked or not."""
        return self._claims(self._is_checked())

    def value_of(self, expression: Any) -> int:
        """Read your own variables, after solving a `Model`.

        Args:
            expression: A variable of the model, a negated literal, or a linear expression.

        Returns:
            Its value in the solution that goes with this tour.

        Raises:
            InputError: The result has no tour or did not come from a `Model`, or that is no expression.
        """
        if self._asked_by.model is None or self.tour is None:
            raise InputError("value_of needs a result that has a tour, and that came from solving a Model")
        value: int = self._asked_by.model.value_of(expression, self.tour.cells)
        return value

    def _claims(self, is_checked: bool) -> tuple[Claim, ...]:
        return claims_of(self._as_answer(is_checked))

    def _claims_as_made(self) -> tuple[Claim, ...]:
        """For a result that is fresh, or has just been vouched for. Asking again would read all of a proof."""
        return self._claims(self.evidence == Evidence.CHECKED)

    def _as_answer(self, with_witnesses: bool) -> Answer:
        if not with_witnesses:
            return Answer(self.problem, self.status, self._said())
        certificate = self.certificate
        if certificate is not None and not certificate.shows(self.problem, self.tour):
            certificate = None
        return Answer(self.problem, self.status, self._said(), self.tour, self.proof is not None, certificate)

    def _said(self) -> Mapping[str, Any]:
        """What it says, under the keys of a document. Its attributes have those names."""
        return vars(self)

    def _contradiction(self) -> str | None:
        return contradiction(self._as_answer(with_witnesses=True))

    def _is_checked(self) -> bool:
        """Whether a witness bears out its status, and it says nothing against that."""
        return self._has_a_witness() and self._contradiction() is None

    def _has_a_witness(self) -> bool:
        """Whether the verifier has passed what this holds, and that bears out the status."""
        if self.status == Status.IMPOSSIBLE and self.certificate is not None:
            return self.certificate.shows(self.problem, only=None)
        if self.status == Status.IMPOSSIBLE:
            return self.proof is not None and self.proof.problem == self.problem and self.proof.checked
        if self.tour is None or not self.tour.checked:
            return False
        if self.status == Status.REPAIRED:
            return self._repair_gives(self.tour.problem) and status_of(self.tour) == Status.FOUND
        return self.tour.problem == self.problem and self.status == status_of(self.tour)

    def _repair_gives(self, repaired: Problem) -> bool:
        """Whether that question differs from the document's by just the squares that the document lists."""
        stored = self._stored()
        try:
            framed = grown(self._stored_problem(), stored.get("margins") or ())
        except InputError:
            return False
        changes = _changes(framed.board, repaired.board)
        if changes is None:
            return False
        for key, changed in zip(("remove", "add"), changes, strict=True):
            if set(map(framed.graph.from_stored, stored.get(key, ()))) != changed:
                return False
        try:
            return on_board(framed, repaired.board) == repaired
        except InputError:  # The repair removes a square that the question names.
            return False

    def _needs_a_witness(self) -> bool:
        """Whether it says something that only a tour or a proof could bear out."""
        if self.status == Status.IMPOSSIBLE:
            return self.evidence != Evidence.SOLVER
        # A kind of result with a headline of its own may have found something else, such as a hint.
        return self.status in TOUR_STATUSES and self.headline == self._plain_headline()

    @classmethod
    def _extending(cls, answer: "Result", **more: Any) -> Self:
        """A result of this kind that says all that a plain answer says."""
        common = {each.name: vars(answer)[each.name] for each in fields(Result)}
        return cls(**common | more)

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        return self._plain_headline()

    def _plain_headline(self) -> str:
        question = describe(self.problem)
        if self.status == Status.PARTIAL:
            question = question.replace("tour of", "loop on" if self.problem.closed else "path on", 1)
        return self._headline(question)

    def _headline(self, question: str) -> str:
        if self.status == Status.IMPOSSIBLE:
            return f"Impossible: there is no {question}."
        if self.status in TOUR_STATUSES:
            return f"Found {with_article(question)}."
        return f"Unknown: there may or may not be {with_article(question)}."

    # What to show and store. These are for render/ and formats/, and for kinds of result to override.

    def _passages(self, verbose: bool) -> Iterator[Passage]:
        """Its text."""
        if self.problem.reading:
            yield self.problem.reading
        yield self.headline
        yield from self._body(verbose)
        yield from self._caveat()

    def _caveat(self) -> Iterator[Passage]:
        """The last line, if some claim is not checked."""
        if unchecked := in_words(self._claims_as_made(), checked=False):
            yield f"{unchecked} {self._WHOSE_WORD}".rstrip()

    def _body(self, verbose: bool) -> Iterator[Passage]:
        """The text below the headline."""
        if self.tour is not None:
            words = self._reason_and_sums()
            if words:
                yield words
            yield StepGrid(self.tour, lists_moves=verbose)
            return
        reason = self.reason or ""
        advice = self._advice if reason.endswith(self._advice) else ""
        if words := reason.removesuffix(advice).rstrip():
            yield Paragraph(words)
        yield from self._diagrams()
        if advice:
            yield Paragraph(advice)
        if self._may_be_repaired() and not speaks_flags():  # The command line gives its own command.
            noun = self.problem.graph.noun
            yield Paragraph(f"ktsat.repair(result.problem) takes {noun}s off until there is a tour.")

    def _may_be_repaired(self) -> bool:
        """Whether it is a plain "no" that is the board's fault, to a question that `repair` takes."""
        if type(self) is not Result or self.proof is None or self.proof.argument == Argument.TOO_MANY_MOVES:
            return False
        return all(isinstance(rule, Clues | MoveRule) for rule in self.problem.rules)

    def _reason_and_sums(self) -> str | None:
        """The reason, and what the lines add up to if the tour was asked to be magic."""
        if self.tour is None or not self.problem.magic:
            return self.reason
        sentences = (magic_in_words(self.tour.problem.graph, self.tour.cells), self.reason)
        return " ".join(sentence for sentence in sentences if sentence)

    def _diagrams(self) -> Iterator[Passage]:
        """The figures, and what a "no" rests on."""
        for figure in self.figures:
            yield ""
            yield Diagram(figure, self.problem.board)
        if self.status == Status.IMPOSSIBLE and self.evidence == Evidence.CHECKED:
            yield ""
            yield was_checked("proof" if self.certificate is None else "certificate")

    def _scene(self) -> Scene:
        """Its picture."""
        return Scene(
            self.problem,
            self.headline,
            self._reason_and_sums(),
            self.figures,
            path=None if self.tour is None else self.tour.cells,
            path_closes=self.tour is not None and self.problem.closed,
            is_a_no=self.status == Status.IMPOSSIBLE,
            shows_clues=self.proof is None,
        )

    def _sheet(self) -> Sheet:
        """What a spreadsheet of it holds."""
        if self.tour is None:
            return StatusAndBoard(self.status, self.problem.board)
        return StepGrid(self.tour)

    def _stored_problem(self) -> Problem:
        """The question that its document states."""
        return self.problem

    def _stored(self) -> dict[str, Any]:
        """The keys that its document has beside those of every document."""
        return {}

    def _own_document(self) -> str | None:
        """The whole of its JSON, if it has a format of its own."""
        return None

    def __bool__(self) -> bool:
        raise TypeError('a result is neither true nor false, as "unknown" is not "no": test its status')

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.status}: {describe(self.problem)}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class Posed(Result):
    """A question without its answer; or if `bare`, only a board."""

    bare: bool = False

    @property
    def headline(self) -> str:
        board = self.problem.board
        if not self.bare:
            return f"Find {with_article(describe(self.problem))}."
        if isinstance(board, GraphBoard):
            return f"A graph of {board.extent}"
        return f"{board.outline}, {counted(len(board), 'square')}"

    def _passages(self, verbose: bool) -> Iterator[Passage]:
        yield Mask(self.problem, bare=self.bare, summary=self.headline)

    def _sheet(self) -> Sheet:
        is_only_a_board = self.problem == Problem(self.problem.board)
        return super()._sheet() if is_only_a_board else Mask(self.problem)

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "bare": self.bare}


def _changes(before: AnyBoard, after: AnyBoard) -> tuple[set[Name], set[Name]] | None:
    """The squares that are gone and those that are new, or None if more than that has changed."""
    if isinstance(before, Board) and isinstance(after, Board):
        if before.cells.shape != after.cells.shape:
            return None
        gone, new = np.argwhere(before.cells & ~after.cells), np.argwhere(after.cells & ~before.cells)
        return set(map(tuple, gone.tolist())), set(map(tuple, new.tolist()))
    removed = set(before) - set(after)
    if len(removed) == len(before) or before.without(removed) != after:
        return None
    return removed, set()


def was_checked(witness: str) -> str:
    return f"The {witness} behind these words was checked."


def with_advice(result: AnyResult, *sentences: str | None) -> AnyResult:
    """The result, whose reason now ends with what to try next. Its text has that last, below the figures."""
    advice = as_typed(" ".join(filter(None, sentences)))
    if not advice:
        return result
    advised = copy.copy(result)  # `replace` would read all of a huge proof again.
    vars(advised).update(
        reason=f"{result.reason or ''} {advice}".lstrip(), _advice=f"{result._advice} {advice}".lstrip()
    )
    return advised


def status_of(tour: Tour) -> Status:
    """Found, or partial if it misses squares."""
    return Status.FOUND if tour.cells.size == len(tour.problem.board) else Status.PARTIAL


def stats_of(engine: str, budget: Budget) -> dict[str, Any]:
    """The `stats` that every result has."""
    return {"engine": engine, "seconds": round(budget.elapsed, 6), "seed": budget.seed}
