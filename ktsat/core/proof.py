"""A proof that there is no tour. docs/proofs.md gives the format."""

import hashlib
import marshal
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ktsat.core.choices import Argument
from ktsat.core.display import Drawable
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem, describe
from ktsat.runtime.budget import Budget

Step = dict[str, Any]

_ENTRIES_A_PART = 1 << 16
_FEW = 16
_LEVELS_TO_A_REGION = 4  # The steps, a step, its regions, and a region.


class Reason(NamedTuple):
    """What is said and shown of a proof."""

    argument: Argument
    words: str
    figures: tuple[Figure, ...]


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
    _seal: bytes | None = field(default=None, init=False, compare=False)  # Only verifier/gate.py sets this.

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


def fingerprint(steps: list[Step], budget: Budget | None = None) -> bytes | None:
    """Steps are lists and dictionaries, which anyone can change after the check. This notices."""
    digest = hashlib.sha256()
    try:
        for part in _parts(steps, _LEVELS_TO_A_REGION):
            if budget is not None:
                budget.check()
            # Later versions of marshal write equal values differently, by how often each is referred to.
            digest.update(marshal.dumps(part, 2))
    except ValueError:
        return None
    return digest.digest()


def _parts(value: Any, levels: int) -> Iterator[Any]:
    """The value in parts that are each quick to write, and that tell it from any other value."""
    if type(value) is list and len(value) > _ENTRIES_A_PART:
        yield "long list", len(value)
        for first in range(0, len(value), _ENTRIES_A_PART):
            yield value[first : first + _ENTRIES_A_PART]
    elif type(value) in (list, dict) and len(value) <= _FEW and levels > 0:
        is_dict = type(value) is dict
        yield ("keys", list(value)) if is_dict else ("list", len(value))
        for each in value.values() if is_dict else value:
            yield from _parts(each, levels - 1)
    else:
        yield "whole", value
