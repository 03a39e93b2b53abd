"""What every certificate about given steps says and shows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ktsat.core.certificate import Certification
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import MoveGraph
from ktsat.core.words import listed

Given = tuple[int, int]  # A step, and its node.

_MOST_NAMED = 12  # Steps in one sentence. The figure shows them all.


def named(graph: MoveGraph, given: Iterable[Given]) -> str:
    """Such as "step 3 at 0,0 and step 5 at 5,5"."""
    names = (f"step {step} at {graph.label(graph.name(node))}" for step, node in sorted(given))
    return listed(names, most=_MOST_NAMED)


def clash_figure(
    graph: MoveGraph, given: Iterable[Given], marks: tuple[Mark, ...] = (), colours: bool = False
) -> Figure:
    numbers = tuple((graph.name(node), step) for step, node in sorted(given))
    return Figure(marks, numbers=numbers, colours=colours, caption="The clues that clash.")


def clash(
    graph: MoveGraph,
    given: list[Given],
    argument: dict[str, Any],
    why: str,
    marks: tuple[Mark, ...] = (),
    colours: bool = False,
) -> Certification:
    """A certificate of one case, which leans on these given steps alone."""
    data = {"steps": sorted({step for step, _ in given}), "cases": [argument]}
    reason = f"No tour has {named(graph, given)}. {why}" if given else why
    return Certification(data, reason, (clash_figure(graph, given, marks, colours),))
