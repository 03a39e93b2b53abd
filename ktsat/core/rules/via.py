"""Squares that the tour must pass in a given order, at whatever steps."""

from __future__ import annotations

import argparse
import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ktsat.core.rules.rule import Constrainable, Rule, StepRule, Walk
from ktsat.core.words import counted, quoted
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.graph import MoveGraph, Name, Symmetry


@dataclass(frozen=True)
class Via(Rule):
    squares: tuple[Name, ...]
    noun_of_one: str

    keyword = "via"
    flag = "--via"
    absent = ()
    counts_each_numbering = False

    @classmethod
    def read(cls, value: Any, graph: MoveGraph) -> Via | None:
        written = [value] if isinstance(value, str) else () if value is None else value
        if not isinstance(written, Iterable) or isinstance(written, Set | Mapping):
            raise InputError(f"via takes a list of {graph.noun}s in their order, not {quoted(value)}")
        squares = tuple(graph.locate(each, f"the {graph.noun} to pass") for each in written)
        for square, times in Counter(squares).items():
            if times > 1:
                raise InputError(
                    f"a tour passes {graph.label(square)} only once, and it is given twice: keep one"
                )
        return cls(squares, graph.noun) if squares else None

    @property
    def value(self) -> tuple[Name, ...]:
        return self.squares

    def stored(self, graph: MoveGraph) -> list[Any]:
        return [graph.stored(square) for square in self.squares]

    @classmethod
    def from_stored(cls, stored: Any, graph: MoveGraph) -> list[Name]:
        return [graph.from_stored(each) for each in stored]

    @classmethod
    def add_option(cls, group: argparse._ArgumentGroup) -> None:
        group.add_argument(
            cls.flag, metavar="SQ", action="append", help="pass these in this order; repeatable"
        )

    def options(self, graph: MoveGraph) -> list[str]:
        return [f"{self.flag} {graph.label(square)}" for square in self.squares]

    def words(self) -> str:
        return f"{counted(len(self.squares), self.noun_of_one)} in order"

    def noun(self) -> str:
        return "order"

    def given_order(self) -> tuple[Name, ...]:
        return self.squares

    def step_rules(self, graph: MoveGraph) -> list[StepRule]:
        pairs = itertools.pairwise(map(graph.node, self.squares))
        return [StepRule({later: 1, earlier: -1}, 1, graph.size) for earlier, later in pairs]

    def is_kept_by(self, symmetry: Symmetry, graph: MoveGraph) -> bool:
        nodes = graph.nodes_named(self.squares)
        return bool((symmetry.image(nodes) == nodes).all())

    def fault(self, walk: Walk) -> str | None:
        import numpy as np

        nodes = walk.graph.nodes_named(self.squares).tolist()
        indices = np.flatnonzero(np.isin(walk.order, nodes))
        index_of = dict(zip(walk.order[indices].tolist(), indices.tolist(), strict=True))
        for node, square in zip(nodes, self.squares, strict=True):
            if node not in index_of:
                return f"the tour does not pass {walk.graph.label(square)}"
        for earlier, later in itertools.pairwise(index_of[node] for node in nodes):
            if later < earlier:
                return f"{walk.step(later)} should come after {walk.step(earlier)}"
        return None

    def constrain(self, model: Constrainable) -> None:
        """The given squares cut the circuit into *legs*, and an arc stays in its leg unless it leads to the next.

        CP-SAT does far better with those than with steps.
        """
        cp_model = model.cp_model
        stops = list(map(model.graph.node, self.squares))
        for stop in stops:
            if stop in model.visits:
                cp_model.add_bool_or([model.visits[stop]])
        if model.first is not None and model.first != stops[0]:
            stops.insert(0, model.first)
        leg_of = {node: cp_model.new_int_var(0, len(stops) - 1, "") for node in model.network}
        for leg, stop in enumerate(stops):
            cp_model.add(leg_of[stop] == leg)
        leg_before = {stop: (leg - 1) % len(stops) for leg, stop in enumerate(stops)}
        for (tail, head), taken in model.arcs.items():
            model.budget.check()
            cp_model.add(leg_of[tail] == leg_before.get(head, leg_of[head])).only_enforce_if(taken)
