"""A proof that there is no tour. docs/proofs.md gives the format."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ktsat.core.display import Drawable
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem, describe

Step = dict[str, Any]


@dataclass(frozen=True, repr=False)
class Proof(Drawable):
    """`steps` is the data that the checker verifies. `reason` and `figures` say the same to a person."""

    problem: Problem
    steps: list[Step]
    argument: str = "weighing"
    reason: str = ""
    figures: tuple[Figure, ...] = ()

    def __iter__(self) -> Iterator[Step]:
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __repr__(self) -> str:
        return f"<Proof ({self.argument}): no {describe(self.problem)}>"
