"""A certificate: what bears out a claim that hangs on a question's rules. docs/certificates.md gives the format."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ktsat.core.figure import Figure
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Step, fingerprint
from ktsat.core.tour import Tour


@dataclass(frozen=True)
class Certification:
    """What an engine hands in. The verifier makes a `Certificate` of it, if it holds."""

    data: dict[str, Any]
    reason: str = ""
    figures: tuple[Figure, ...] = ()


@dataclass(frozen=True, repr=False)
class Certificate:
    """It shows that a question has no tour; or if it has `only`, no tour but that one.

    With `lost_after`, it leans on no step that was walked after that one.
    """

    problem: Problem
    data: dict[str, Any]
    only: Tour | None = None
    lost_after: int | None = None
    _seal: bytes | None = field(default=None, init=False, compare=False)  # Only verifier/gate.py sets this.

    @property
    def checked(self) -> bool:
        """Whether the verifier has passed this very data."""
        return self._seal is not None and self._seal == fingerprint([self.data])

    def shows(self, problem: Problem, only: Tour | None) -> bool:
        """Whether it is checked, and is about this question and this tour."""
        return self.problem == problem and self.only == only and self.checked

    def __repr__(self) -> str:
        claim = "no" if self.only is None else "only one"
        return f"<Certificate: {claim} {describe(self.problem)}>"


@dataclass(frozen=True, repr=False)
class CostBound:
    """A weighing with costs. It shows that no tour of the question costs less than `least`."""

    problem: Problem
    weighing: Step
    least: Fraction
    _seal: bytes | None = field(default=None, init=False, compare=False)  # Only verifier/gate.py sets this.

    def shows(self, problem: Problem, bound: float) -> bool:
        """Whether it is checked, is about this question, and reaches this bound."""
        is_checked = self._seal is not None and self._seal == fingerprint([self.weighing])
        return is_checked and self.problem == problem and float(self.least) >= bound
