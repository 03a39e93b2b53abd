"""Magic: with each square numbered by its step, all rows have one sum, and all columns have one.

In a box, so have all pillars, which run through the layers. A line without squares does not count.
A square that a path misses adds nothing to its lines.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ktsat.core.rules.rule import Constrainable, Rule, Walk
from ktsat.core.words import quoted
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar

    from ktsat.core.graph import MoveGraph, Symmetry
    from ktsat.core.lines import Lines


@dataclass(frozen=True)
class Magic(Rule):
    keyword = "magic"
    flag = "--magic"
    absent = False

    @classmethod
    def read(cls, value: Any, graph: MoveGraph) -> Magic | None:
        if value not in (True, False):
            raise InputError(f"magic must be True or False, not {quoted(value)}")
        if not value:
            return None
        from ktsat.core.lines import with_lines

        with_lines(graph)
        return cls()

    @property
    def value(self) -> bool:
        return True

    @classmethod
    def add_option(cls, group: argparse._ArgumentGroup) -> None:
        group.add_argument(
            cls.flag,
            action=argparse.BooleanOptionalAction,
            help="all rows have one sum, and all columns have one",
        )

    def options(self, graph: MoveGraph) -> list[str]:
        return [self.flag]

    def words(self) -> str:
        return "magic sums"

    def is_kept_by(self, symmetry: Symmetry, graph: MoveGraph) -> bool:
        return True  # A rotation or reflection maps lines onto lines.

    def fault(self, walk: Walk) -> str | None:
        for lines in _all_lines(walk.graph):
            sums = lines.step_sums(walk.order)
            other = int((sums != sums[0]).argmax())
            if sums[other] != sums[0]:
                fault = (
                    f"{lines.label(0)} adds up to {sums[0]:,}, and {lines.label(other)} to {sums[other]:,}"
                )
                return fault if walk.first_step == 1 else f"with steps numbered from 1, {fault}"
        return None

    def constrain(self, model: Constrainable) -> None:
        nodes = model.graph.nodes()
        numbers = [_number_on(node, model) for node in nodes.tolist()]
        for lines in _all_lines(model.graph):
            members: list[list[IntVar]] = [[] for _ in range(len(lines))]
            for line, number in zip(lines.of(nodes).tolist(), numbers, strict=True):
                members[line].append(number)
            for line_numbers in members:
                if model.visits:
                    model.cp_model.add(sum(line_numbers) == sum(members[0]))
                else:
                    model.cp_model.add(len(lines) * sum(line_numbers) == lines.total)


def _all_lines(graph: MoveGraph) -> Iterator[Lines]:
    from ktsat.core.lines import all_lines

    return all_lines(graph)


def _number_on(node: int, model: Constrainable) -> IntVar:
    """Its step, or 0 if the tour misses it."""
    if node not in model.visits:
        return model.step(node)
    number = model.cp_model.new_int_var(0, model.graph.size, "")
    model.cp_model.add(number == model.step(node)).only_enforce_if(model.visits[node])
    model.cp_model.add(number == 0).only_enforce_if(~model.visits[node])
    return number
