"""Clues: squares that must be visited at given steps."""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ktsat.core.choices import is_whole_number
from ktsat.core.rules.rule import Constrainable, Rule, Walk
from ktsat.core.words import counted, quoted
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.graph import MoveGraph, Name, Symmetry


@dataclass(frozen=True)
class Clues(Rule):
    steps: tuple[tuple[int, Name], ...]  # In rising order. Step 1 is no clue: it is the start.

    keyword = "clues"
    flag = "--clue"
    absent = ()

    @classmethod
    def read(cls, value: Any, graph: MoveGraph) -> Clues | None:
        return cls.of(read_steps(value, graph))

    @classmethod
    def of(cls, steps: Mapping[int, Name]) -> Clues | None:
        """From names that are known to be sound."""
        if not steps:
            return None
        return cls(tuple((step, steps[step]) for step in sorted(steps)))

    @property
    def value(self) -> tuple[tuple[int, Name], ...]:
        return self.steps

    def stored(self, graph: MoveGraph) -> list[list[Any]]:
        """Each step, followed by its square's coordinates."""
        places = graph.coordinates(graph.nodes_named(name for _, name in self.steps)).tolist()
        return [[step, *place] for (step, _), place in zip(self.steps, places, strict=True)]

    @classmethod
    def from_stored(cls, stored: Any, graph: MoveGraph) -> list[tuple[int, Name]]:
        return [(step, graph.from_coordinates(place)) for step, *place in stored]

    @classmethod
    def add_option(cls, group: argparse._ArgumentGroup) -> None:
        group.add_argument(
            cls.flag,
            dest=cls.keyword,
            metavar="STEP=SQ",
            type=_parse_clue,
            action="append",
            help="a square's step; repeatable",
        )

    def options(self, graph: MoveGraph) -> list[str]:
        return [f"{self.flag} {step}={graph.label(name)}" for step, name in self.steps]

    def words(self) -> str:
        return counted(len(self.steps), "clue")

    def noun(self) -> str:
        return "clues"

    def given_steps(self) -> tuple[tuple[int, Name], ...]:
        return self.steps

    def is_kept_by(self, symmetry: Symmetry, graph: MoveGraph) -> bool:
        nodes = graph.nodes_named(name for _, name in self.steps)
        return bool((symmetry.image(nodes) == nodes).all())

    def fault(self, walk: Walk) -> str | None:
        for step, name in self.steps:
            if step > len(walk.order):
                return f"the tour ends before the clue at {walk.graph.label(name)}"
            if fault := walk.misplaced(step - 1, name):
                return fault
        return None

    def constrain(self, model: Constrainable) -> None:
        for step, name in self.steps:
            node = model.graph.node(name)
            model.cp_model.add(model.step(node) == step)
            if node in model.visits:
                model.cp_model.add_bool_or([model.visits[node]])


def read_steps(clues: Any, graph: MoveGraph, start: Name | None = None) -> dict[int, Name]:
    """Each given step's square, the start included, from a user's mapping or pairs."""
    pairs = clues.items() if isinstance(clues, Mapping) else clues
    try:
        written = [(step, square) for step, square in pairs]
    except (TypeError, ValueError):
        raise InputError("clues are a mapping from step to square, such as {5: (2, 0)}") from None
    name_of: dict[int, Name] = {}
    step_of: dict[Name, int] = {}
    if start is not None:
        name_of[1], step_of[start] = start, 1
    for step, square in written:
        if not is_whole_number(step) or not 1 <= int(step) <= graph.size:
            raise InputError(
                f"clue {quoted(step)} is no step of this {graph.whole}: steps run from 1 to {graph.size}"
            )
        name = graph.locate(square, f"clue {step} at")
        if name_of.setdefault(int(step), name) != name:
            places = f"{graph.label(name_of[int(step)])} and {graph.label(name)}"
            raise InputError(f"step {step} is given twice, at {places}: keep one")
        if step_of.setdefault(name, int(step)) != step:
            raise InputError(f"{graph.label(name)} is given as steps {step_of[name]} and {step}: keep one")
    return name_of


def _parse_clue(text: str) -> tuple[int, str]:
    step, _, square = text.partition("=")
    if not (step.strip().isdecimal() and square and len(step) < 20):
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not STEP=SQ, such as 5=2,0")
    return int(step), square
