"""`list`: distinct tours, one after another."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.solving.deciding import decide
from ktsat.tasks.counting.circuits import fixes_numbering, permutations
from ktsat.tasks.counting.search import every_tour
from ktsat.verifying.gate import verified_tour

_SEARCH_UP_TO = 400  # Squares. Above, the solver gives the first tours.
_REMEMBERED = 50_000  # Tours. A search that has given so many needs no help.


class Sameness:
    """Gives equal keys to tours that count as one."""

    def __init__(self, problem: Problem, group: list[Array], directed: bool = False) -> None:
        self.cells = np.flatnonzero(problem.board.cells)
        self.group = group or [np.arange(len(self.cells))]
        self.ways = (1,) if directed or fixes_numbering(problem) else (1, -1)
        self.rolls = problem.closed and not fixes_numbering(problem)

    def forms(self, cells: Array) -> list[bytes]:
        """One for each symmetry."""
        nodes, forms = np.searchsorted(self.cells, cells), []
        for image in self.group:
            orders = (image[nodes[::way]] for way in self.ways)
            forms.append(
                min((np.roll(each, -each.argmin()) if self.rolls else each).tobytes() for each in orders)
            )
        return forms

    def key(self, cells: Array) -> bytes:
        return hashlib.blake2b(min(self.forms(cells)), digest_size=16).digest()


def distinct_tours(problem: Problem, budget: Budget, up_to_symmetry: bool) -> Iterator[Tour]:
    """The search is complete, but can wander. While it does, the solver's seeds fill in."""
    sameness = Sameness(problem, permutations(problem) if up_to_symmetry else [])
    seen: set[bytes] = set()
    seeds = itertools.count(budget.seed)

    def is_new(cells: Array) -> bool:
        if (key := sameness.key(cells)) in seen:
            return False
        if up_to_symmetry or len(seen) < _REMEMBERED:
            seen.add(key)
        return True

    def solved() -> Tour | None:
        result = decide(problem, budget.part(seed=next(seeds), quiet=True))
        if result.status == "unknown":
            raise Undecided(result.reason)
        return result.tour

    repeats = 0
    while len(problem.board) > _SEARCH_UP_TO and repeats < 5 and len(seen) < _REMEMBERED:
        if (tour := solved()) is None:
            return
        repeats = 0 if is_new(tour.cells) else repeats + 1
        yield from [tour] * (not repeats)
    idle, patience = 0, 20
    for cells in every_tour(problem, budget):
        if cells is not None and is_new(cells):
            idle = 0
            yield verified_tour(problem, cells)
        elif (idle := idle + (cells is None)) >= patience and len(seen) < _REMEMBERED:
            if (tour := solved()) is None:
                return
            if is_new(tour.cells):
                yield tour
            else:
                idle, patience = 0, 2 * patience
