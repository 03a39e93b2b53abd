"""What every rule must know about itself, and what it is given to work with.

A rule only ever removes tours. So a proof that ignores it still holds, and an engine that ignores it can
still be lucky.
"""

from __future__ import annotations

import argparse
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, Self

if TYPE_CHECKING:
    import networkx as nx
    from ortools.sat.python.cp_model import CpModel, IntVar

    from ktsat.core.board import Array
    from ktsat.core.graph import MoveGraph, Name, Symmetry
    from ktsat.runtime.budget import Budget


@dataclass(frozen=True)
class Walk:
    """Distinct nodes, each a move from the one before, which a rule is to judge."""

    graph: MoveGraph
    order: Array
    closed: bool
    first_step: int = 1  # What its author calls the first step.

    def step(self, index: int) -> str:
        """A place in the order, for a message: "step 3 (2,0)"."""
        label = self.graph.label(self.graph.name(self.order[index]))
        return f"step {index % len(self.order) + self.first_step} ({label})"

    def misplaced(self, index: int, name: Name) -> str | None:
        """The fault, unless this place in the order holds the node of this name."""
        if self.order[index] == self.graph.node(name):
            return None
        return f"{self.step(index)} should be at {self.graph.label(name)}"


class StepRule(NamedTuple):
    """A sum that should lie from `low` to `high`, for the local search. Each term comes with its factor.

    A term is a node, which stands for its step; or an arc, which is 1 if the tour takes it and else 0.
    """

    factors: dict[int | tuple[int, int], int]
    low: int
    high: int


class Constrainable(Protocol):
    """A tour's CP-SAT model, as a rule sees it. Nodes are the graph's numbers."""

    budget: Budget
    first: int | None  # Where its circuit begins: at the hub, at a closed tour's start, or anywhere.
    graph: MoveGraph
    cp_model: CpModel
    arcs: dict[tuple[int, int], IntVar]
    network: nx.Graph  # The graph in NetworkX, with the hub if the tour is open.
    visits: dict[int, IntVar]  # Empty, unless the goal lets the tour miss nodes.

    def uses(self, a: int, b: int) -> IntVar:
        """True if the tour moves between a and b, in either direction."""

    def step(self, node: int) -> IntVar:
        """The step, from 1, at which the tour visits the node."""


class Rule(ABC):
    """A small immutable value: make each kind a frozen dataclass."""

    keyword: ClassVar[str]  # Its keyword in Python, its attribute on a Problem, and its key in a document.
    flag: ClassVar[str]  # Its option on the command line.
    absent: ClassVar[Any] = None  # The keyword's value where the rule is not asked for.
    is_an_option: ClassVar[bool] = True  # Whether the verbs take that keyword.
    # Whether only the moves matter, and not their steps or direction.
    ignores_numbering: ClassVar[bool] = False
    # If not, whether each numbering that keeps it is a tour of its own. Otherwise a tour counts once if any does.
    counts_each_numbering: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def read(cls, value: Any, graph: MoveGraph) -> Self | None:
        """The rule that a value of the keyword asks for, if any. Raises `InputError`."""

    @classmethod
    def joined(cls, own: Any, given: Any) -> Any:
        """The value of the keyword, where a file has its own and the caller gives one too."""
        return given

    def refuse_contradiction(self, other: Rule, graph: MoveGraph) -> None:
        """Raise `InputError` if asking for both rules can only be a slip."""
        return

    @property
    @abstractmethod
    def value(self) -> Any:
        """The value of the keyword that asks for this rule."""

    def stored(self, graph: MoveGraph) -> Any:
        """Its JSON."""
        return self.value

    @classmethod
    def from_stored(cls, stored: Any, graph: MoveGraph) -> Any:
        """The value of the keyword, from the JSON."""
        return stored

    @classmethod
    @abstractmethod
    def add_option(cls, group: argparse._ArgumentGroup) -> None:
        """Add its flag to the command line, with the keyword as `dest` and None as the default."""

    @classmethod
    def from_option(cls, parsed: Any) -> Any:
        """The value of the keyword, from what argparse made of the flag."""
        return parsed

    @abstractmethod
    def options(self, graph: MoveGraph) -> list[str]:
        """The words of a command line that ask for it."""

    @abstractmethod
    def words(self) -> str:
        """What follows "a tour with": "half-turn symmetry"."""

    def noun(self) -> str:
        """What stands in "no tour with the ... asked for"."""
        return self.words()

    def given_steps(self) -> tuple[tuple[int, Name], ...]:
        """The steps whose nodes it gives."""
        return ()

    def given_order(self) -> tuple[Name, ...]:
        """The nodes that it asks for in an order."""
        return ()

    def step_rules(self, graph: MoveGraph) -> list[StepRule]:
        """Sums that all hold just if it does. With those, the local search can meet it and keep it."""
        return []

    def used_moves(self) -> tuple[tuple[Name, Name], ...]:
        """The moves that it puts into every tour."""
        return ()

    def avoided_moves(self) -> tuple[tuple[Name, Name], ...]:
        """The moves that it keeps out of every tour."""
        return ()

    def is_kept_by(self, symmetry: Symmetry, graph: MoveGraph) -> bool:
        """Whether the images of its tours keep it too. False is always safe, and only costs shortcuts."""
        return False

    @abstractmethod
    def fault(self, walk: Walk) -> str | None:
        """How a walk breaks it, if it does."""

    @abstractmethod
    def constrain(self, model: Constrainable) -> None:
        """Add it to the model."""
