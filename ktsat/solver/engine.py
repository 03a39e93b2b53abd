"""An engine is a generator: it is given a `Job`, and yields the outcome of each of its turns.

A turn's allowance is counted in work, and never in seconds, so that one seed gives one answer.
"""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.proof import Step
from ktsat.runtime.budget import Budget

if TYPE_CHECKING:
    from ktsat.core.certificate import Certification

T = TypeVar("T")

# What the general solvers can take, in nodes.
CP_SAT_UP_TO = 20_000  # Past this, one model of the whole board is hopeless.
LINEAR_UP_TO = 3000  # Past this, each solve of a linear program takes seconds.


class Toured(NamedTuple):
    """It has found a tour, which is still to be verified."""

    order: Array


class Refuted(NamedTuple):
    """It has found a proof that there is none, which is still to be verified and explained."""

    steps: list[Step]


class Certified(NamedTuple):
    """It has found a certificate that no tour keeps the rules, which is still to be verified."""

    certification: Certification


class Denied:
    """It says that there is no tour, but has no certificate for that."""


class NotYet:
    """Its allowance for this turn is used up. That says nothing about the board."""


Outcome = Toured | Refuted | Certified | Denied | NotYet


def outcome_of(found: Array | Step | list[Step] | None) -> Outcome:
    """The outcome of a search that returns an order, a weighing, a whole proof, or None."""
    if found is None:
        return NotYet()
    if isinstance(found, dict | list):
        return Refuted([found] if isinstance(found, dict) else found)
    return Toured(found)


class Job(NamedTuple):
    instance: Instance
    budget: Budget
    # The portfolio, for a question that comes up on the way: with a limit on effort, and where a bare "no" will do.
    search: Callable[[Instance, Budget, int], Outcome]
    prove: bool  # Whether a "no" to a plain question needs its proof.
    lead: Array | None = None  # A tour that ignores the rules, to begin from.

    def quick_tour(self, instance: Instance, budget: Budget) -> Array | None:
        """A tour of another question, if one comes easily."""
        outcome = self.search(instance, budget, 1)
        return outcome.order if isinstance(outcome, Toured) else None


Engine = Callable[[Job], Iterator[Outcome]]


def in_turns(shares: Iterable[tuple[Iterator[T], int]]) -> Iterator[T]:
    """Round after round, so many items of each. One that has no more leaves."""
    queue = deque(shares)
    while queue:
        items, share = queue.popleft()
        taken = 0
        for item in itertools.islice(items, share):
            taken += 1
            yield item
        if taken == share:
            queue.append((items, share))
