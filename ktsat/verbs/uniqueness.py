"""`solve --unique`: is there a second solution?"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ktsat.core.choices import Status
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import Passage, StepGrid
from ktsat.core.tour import Tour
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.certifier import backing_of, words_on_uniqueness
from ktsat.verbs.count.tours import another_tour


@dataclass(frozen=True, kw_only=True, repr=False)
class Uniqueness(Result):
    """`unique` is None if that is undecided. Tours are told apart as `count` does."""

    unique: bool | None = None
    second: Tour | None = None

    def _body(self, verbose: bool) -> Iterator[Passage]:
        yield from super()._body(verbose)
        if self.second is not None:
            yield ""
            yield "A second solution:"
            yield StepGrid(self.second, lists_moves=verbose)

    def _stored(self) -> dict[str, Any]:
        second = None if self.second is None else self.problem.graph.stored_all(self.second)
        return {"summary": self.headline, "unique": self.unique, "second": second}


def with_uniqueness(first: Result, budget: Budget) -> Uniqueness:
    if first.status is Status.IMPOSSIBLE:
        return Uniqueness._extending(first, unique=False)
    if first.tour is None:
        return Uniqueness._extending(first)
    try:
        second = another_tour(first.tour, budget)
    except Undecided as stop:
        return Uniqueness._extending(first, reason=f"Whether it is the only one is undecided. {stop}")
    if second is None:
        backing = backing_of(first.problem, budget, only=first.tour)
        return Uniqueness._extending(
            first,
            unique=True,
            certificate=backing.certificate,
            reason=f"It is the only one: a complete search finds no other. {words_on_uniqueness(backing)}",
            stats=stats_of(first.stats["engine"], budget),
        )
    stats = stats_of(first.stats["engine"], budget)
    return Uniqueness._extending(
        first, unique=False, second=second, reason="It is not the only one.", stats=stats
    )
