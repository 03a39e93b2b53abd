"""`solve --unique`: is there a second solution?"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.core.result import Result, stats_of
from ktsat.core.tour import Tour
from ktsat.solving.deciding import order_by_model
from ktsat.tasks.counting.circuits import fixes_numbering
from ktsat.tasks.counting.listing import Sameness, distinct_tours
from ktsat.verifying.gate import verified_tour


@dataclass(frozen=True, kw_only=True, repr=False)
class Uniqueness(Result):
    """`unique` is None if that is undecided. Tours are told apart as `count` does."""

    unique: bool | None = None
    second: Tour | None = None

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "unique": self.unique, "second": self.second}


def with_uniqueness(first: Result, budget: Budget) -> Uniqueness:
    if first.tour is None:
        return Uniqueness(**vars(first), unique=False if first.status == "impossible" else None)
    answer = vars(first).copy()
    try:
        second = _another(first.tour, budget)
    except Undecided as stop:
        answer["reason"] = f"Whether it is the only one is undecided. {stop}"
        return Uniqueness(**answer)
    answer |= {
        "stats": stats_of(first.stats["engine"], budget),
        "reason": "It is the only one: a complete search finds no other.",
    }
    if second is not None:
        answer["reason"] = "It is not the only one."
    return Uniqueness(**answer, unique=second is None, second=second)


def _another(tour: Tour, budget: Budget) -> Tour | None:
    problem = tour.problem
    if not (problem.clues or problem.symmetry):
        sameness = Sameness(problem, [])
        known = sameness.key(tour.cells)
        return next(
            (each for each in distinct_tours(problem, budget, False) if sameness.key(each.cells) != known),
            None,
        )
    from ktsat.solving.cpsat.model import TourModel

    model, squares = TourModel(problem.instance, budget), tour.cells.tolist()
    moves = list(zip(squares, squares[1:] + squares[: problem.closed], strict=False))
    model.cp_model.add_bool_or(
        [~(model.arcs[move] if fixes_numbering(problem) else model.uses(*move)) for move in moves]
    )
    other = order_by_model(model, budget)
    return None if other is None else verified_tour(problem, other)
