"""A proof that there is no tour. docs/proofs.md gives the format."""

import hashlib
import marshal
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ktsat.core.choices import Argument
from ktsat.core.display import Drawable
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem, describe

Step = dict[str, Any]

_SHARED_WEIGHTS = {
    "even": "Each light square adds {}.",
    "odd": "Each dark square adds {}.",
    "hub": "The hub weighs {}.",
}


@dataclass(frozen=True)
class Refutation:
    """What a prover hands in. The verifier makes a `Proof` of it, if it holds."""

    steps: list[Step]
    argument: Argument = Argument.WEIGHING
    reason: str = ""
    figures: tuple[Figure, ...] = ()


@dataclass(frozen=True, repr=False)
class Proof(Drawable):
    """A proof that a question has no tour.

    ktsat makes these. One made by hand is only a claim: it is verified when it is printed, drawn or saved,
    and `ktsat.check` judges it.

    Args:
        problem: The question.
        steps: The weighings and splits that the checker verifies.
        argument: The kind of reason.
        reason: The same proof in words.
        figures: What to draw beside those words.
    """

    problem: Problem
    steps: list[Step]
    argument: str = Argument.WEIGHING
    reason: str = ""
    figures: tuple[Figure, ...] = ()
    _seal: bytes | None = field(default=None, init=False, compare=False)  # Only verifying/gate.py sets this.

    @property
    def checked(self) -> bool:
        """Whether the verifier has passed these very steps."""
        return self._seal is not None and self._seal == fingerprint(self.steps)

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"<Proof ({self.argument}): no {describe(self.problem)}>"


def fingerprint(steps: list[Step]) -> bytes | None:
    """Steps are lists and dictionaries, which anyone can change after the check. This notices."""
    try:
        # Later versions of marshal write equal values differently, by how often each is referred to.
        return hashlib.sha256(marshal.dumps(steps, 2)).digest()
    except ValueError:
        return None


def shared_weights_in_words(weighing: Step) -> list[str]:
    """A sentence for each weight that no one square shows."""
    return [words.format(weighing[key]) for key, words in _SHARED_WEIGHTS.items() if weighing.get(key)]
