"""What the verbs return. Each kind of result says for itself what to print, draw and store."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ktsat.core.budget import Budget
from ktsat.core.choices import Evidence, Status
from ktsat.core.display import Drawable
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Proof
from ktsat.core.showing import Diagram, Mask, Paragraph, Passage, Scene, StepGrid
from ktsat.core.tour import Tour
from ktsat.core.words import counted, with_article


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Drawable):
    """An answer. Ask for its `status`: a result is neither true nor false.

    Args:
        problem: The question.
        status: `"found"`, `"impossible"`, `"unknown"`, or a word of the verb's own.
        evidence: `"checked"` if it holds a tour or proof that the verifier has passed, `"solver"` if it rests
            on a solver's word, and else None. Passing `"checked"` does not make it so.
        tour: The tour, if one was found.
        proof: The proof, if there is no tour.
        reason: Why, in words.
        figures: What to draw beside those words.
        stats: Whatever differs from run to run, such as the engine and the seconds.
    """

    problem: Problem
    status: Status
    evidence: Evidence | None = None
    tour: Tour | None = None
    proof: Proof | None = None
    reason: str | None = None
    figures: tuple[Figure, ...] = ()
    stats: dict[str, Any] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if self._is_checked():
            vars(self)["evidence"] = Evidence.CHECKED
        elif self.evidence == Evidence.CHECKED:
            vars(self)["evidence"] = None

    def _is_checked(self) -> bool:
        """Whether the verifier has passed what this holds, and that bears out the status."""
        if self.status == Status.IMPOSSIBLE:
            return self.proof is not None and self.proof.problem == self.problem and self.proof.checked
        if self.tour is None or not self.tour.checked:
            return False
        if self.status == Status.REPAIRED:
            return self.tour.problem.replace(board=self.problem.board) == self.problem
        return self.tour.problem == self.problem and self.status == status_of(self.tour)

    @classmethod
    def _extending(cls, answer: "Result", **more: Any) -> Self:
        """A result of this kind that says all that a plain answer says."""
        common = {each.name: vars(answer)[each.name] for each in fields(Result)}
        return cls(**common | more)

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        return self._headline(describe(self.problem))

    def _headline(self, question: str) -> str:
        if self.status == Status.IMPOSSIBLE:
            return f"Impossible: there is no {question}."
        if self.status == Status.UNKNOWN:
            return f"Unknown: there may or may not be {with_article(question)}."
        return f"Found {with_article(question)}."

    # What to show and store. These are for render/ and formats/, and for kinds of result to override.

    def _passages(self, verbose: bool) -> Iterator[Passage]:
        """Its text."""
        if self.problem.reading:
            yield self.problem.reading
        yield self.headline
        yield from self._body(verbose)

    def _body(self, verbose: bool) -> Iterator[Passage]:
        """The text below the headline."""
        if self.tour is not None:
            if self.reason:
                yield self.reason
            yield StepGrid(self.tour, lists_moves=verbose)
            return
        if self.reason:
            yield Paragraph(self.reason)
        yield from self._diagrams()

    def _diagrams(self) -> Iterator[Passage]:
        """The figures, and what a "no" rests on."""
        for figure in self.figures:
            yield ""
            yield Diagram(figure, self.problem.board)
        if self.status == Status.IMPOSSIBLE and self.evidence is not None:
            yield ""
            yield _WHAT_IT_RESTS_ON[self.evidence]

    def _scene(self) -> Scene:
        """Its picture."""
        return Scene(
            self.problem,
            self.headline,
            self.reason,
            self.figures,
            path=None if self.tour is None else self.tour.cells,
            path_closes=self.tour is not None and self.problem.closed,
            is_a_no=self.status == Status.IMPOSSIBLE,
            shows_clues=self.proof is None,
        )

    def _sheet(self) -> StepGrid | Mask | None:
        """What a spreadsheet of it holds. None stands for the status and the bare board."""
        return None if self.tour is None else StepGrid(self.tour)

    def _stored(self) -> dict[str, Any]:
        """The keys that its document has beside those of every document."""
        return {}

    def __bool__(self) -> bool:
        raise TypeError('a result is neither true nor false, as "unknown" is not "no": test its status')

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.status}: {describe(self.problem)}>"


_WHAT_IT_RESTS_ON = {
    Evidence.CHECKED: "The proof was checked. Save it with -o FILE.json, and anyone can check it again.",
    Evidence.SOLVER: "This rests on the solver's word: there is no proof to check.",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Posed(Result):
    """A question without its answer; or if `bare`, only a board."""

    bare: bool = False

    @property
    def headline(self) -> str:
        board = self.problem.board
        if self.bare:
            return f"{board.rows}x{board.cols}, {counted(len(board), 'square')}"
        return f"Find {with_article(describe(self.problem))}."

    def _passages(self, verbose: bool) -> Iterator[Passage]:
        yield Mask(self.problem, bare=self.bare, summary=self.headline)

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "bare": self.bare}


def status_of(tour: Tour) -> Status:
    return Status.FOUND if len(tour) == len(tour.problem.board) else Status.PARTIAL


def stats_of(engine: str, budget: Budget) -> dict[str, Any]:
    return {"engine": engine, "seconds": round(budget.elapsed, 6), "seed": budget.seed}
