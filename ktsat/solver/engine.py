"""What an engine is given, and the ways in which one of its turns can end."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ktsat.core.board import Array
from ktsat.core.certificate import Certification
from ktsat.core.choices import EngineChoice
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.core.proof import Refutation
from ktsat.core.rules.moves import MoveRule
from ktsat.core.rules.rule import Rule
from ktsat.runtime.budget import Budget

if TYPE_CHECKING:
    from ktsat.solver.cpsat.model import TourModel


@dataclass(frozen=True)
class Toured:
    """It has found a tour, which is still to be verified."""

    order: Array


@dataclass(frozen=True)
class Refuted:
    """It has found a proof that there is none, which is still to be verified."""

    refutation: Refutation


@dataclass(frozen=True)
class Certified:
    """It has found a certificate that no tour keeps the rules, which is still to be verified."""

    certification: Certification


@dataclass(frozen=True)
class Denied:
    """It says that there is no tour, but has no certificate for that."""


@dataclass(frozen=True)
class NotYet:
    """Its allowance for this turn is used up. That says nothing about the board."""


Answer = Toured | Refuted | Certified | Denied
Outcome = Answer | NotYet


def outcome_of(found: Array | Refutation | Certification | None) -> Outcome:
    """The outcome of a search that returns what it has found, or None."""
    if found is None:
        return NotYet()
    if isinstance(found, Refutation):
        return Refuted(found)
    if isinstance(found, Certification):
        return Certified(found)
    return Toured(found)


@dataclass(frozen=True)
class Job:
    instance: Instance
    budget: Budget
    choice: EngineChoice = EngineChoice.AUTO
    lead: Array | None = None  # A tour that ignores the rules, to begin from.
    model: TourModel | None = None  # The model to solve, if the caller has one with more in it.


def listed_edges(job: Job) -> int:
    """How many edges its graph lists. A board lists none: its size and its piece say how hard it is."""
    graph = job.instance.graph
    return len(graph.targets) // 2 if isinstance(graph, ExplicitGraph) else 0


@dataclass(frozen=True)
class Engine:
    name: str  # As `stats["engine"]` gives it.
    takes: tuple[type[Rule], ...]  # It runs only if each of the job's rules is of one of these kinds.
    share: Callable[[Job], int]  # How many turns it gets in each round; 0 if it does not suit the job.
    turns: Callable[[Job], Iterator[Outcome]]  # One outcome a turn, for as long as it has something to try.

    def turns_a_round(self, job: Job) -> int:
        if all(isinstance(rule, self.takes) for rule in job.instance.rules):
            return self.share(job)
        return 0


PLAIN_RULES = (MoveRule,)  # Those that `Instance.plain` keeps.
ANY_RULE = (Rule,)
