"""What the verbs return."""

from dataclasses import dataclass, field
from typing import Any

from ktsat.core.budget import Budget
from ktsat.core.display import Drawable
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Proof
from ktsat.core.tour import Tour


@dataclass(frozen=True, kw_only=True, repr=False)
class Result(Drawable):
    """An answer. Ask for its `status`: a result is neither true nor false.

    `evidence` is "checked" where a verified tour or proof is held, "solver" where the answer rests on
    CP-SAT's word, and None where there is nothing to verify.
    """

    problem: Problem
    status: str
    evidence: str | None = None
    tour: Tour | None = None
    proof: Proof | None = None
    reason: str | None = None
    figures: tuple[Figure, ...] = ()
    stats: dict[str, Any] = field(default_factory=dict, compare=False)

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        return self._headline(describe(self.problem))

    def _headline(self, question: str) -> str:
        one = f"{'an' if question[0] == 'o' else 'a'} {question}"
        if self.status == "impossible":
            return f"Impossible: there is no {question}."
        return f"Unknown: there may or may not be {one}." if self.status == "unknown" else f"Found {one}."

    def __bool__(self) -> bool:
        raise TypeError('a result is neither true nor false, as "unknown" is not "no": test its status')

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.status}: {describe(self.problem)}>"


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Result):
    """What `check` says. The status is "valid", "faulty", or "empty" if there is nothing to verify."""

    @property
    def headline(self) -> str:
        return self.reason or ""


def stats_of(engine: str, budget: Budget) -> dict[str, Any]:
    return {"engine": engine, "seconds": round(budget.elapsed, 6), "seed": budget.seed}
