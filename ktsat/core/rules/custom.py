"""A user's own CP-SAT constraints. They live in the user's model, and a document only notes that there are some."""

from __future__ import annotations

import argparse
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ktsat.core.rules.rule import Constrainable, Rule, Walk

if TYPE_CHECKING:
    from ktsat.core.graph import MoveGraph


@dataclass(frozen=True)
class CustomRules(Rule):
    # The solver's `OwnModel`. A question that was read from a document, or from a pickle, has none.
    model: Any = field(default=None, compare=False)

    keyword = "custom_rules"
    flag = "your own constraints"  # It has none, and this stands for it in messages.
    absent = False
    is_an_option = False
    counts_each_numbering = False

    @classmethod
    def read(cls, value: Any, graph: MoveGraph) -> CustomRules | None:
        if isinstance(value, cls):
            return value
        return cls() if value else None

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return CustomRules, ()

    @property
    def value(self) -> bool:
        return True

    @classmethod
    def add_option(cls, group: argparse._ArgumentGroup) -> None:
        """There is no flag: such rules are written in Python."""

    def options(self, graph: MoveGraph) -> list[str]:
        return []

    def words(self) -> str:
        return "custom rules"

    def noun(self) -> str:
        return "rules"

    def fault(self, walk: Walk) -> None:
        """They are CP-SAT's to keep, and `check` says that it did not see them."""

    def constrain(self, model: Constrainable) -> None:
        """A question that has them gets a copy of the user's model."""
