"""A graph as text. It has no rows to print, so its tours and figures are lists of names."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ktsat.core.figure import Figure
from ktsat.core.graph import DARK, LIGHT, MoveGraph
from ktsat.core.words import listed

_BARE_WORD = re.compile(r"[\w.,()+-]+")
_WIDEST_LINE = 100  # Characters. One name may be wider.
_ARROW = " ->"
_MOST_NAMES = 60  # In one list of a figure.
_MOST_MARKS = 60


def names_in_full(graph: MoveGraph, quotes: bool) -> list[str]:
    """A text for each node that tells it from all others. With `quotes`, each is also one word.

    Where a label will not do, as it is cut short, the name stands as in a document.
    """
    names = [graph.name(node) for node in range(graph.span)]
    labels = [graph.label(name) for name in names]
    texts = []
    for name, label in zip(names, labels, strict=True):
        if label.endswith("..."):
            texts.append(_as_json(graph.stored(name)))
        elif quotes and not _BARE_WORD.fullmatch(label):
            texts.append(_as_json(label))
        else:
            texts.append(label)
    return texts


def _as_json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return text if text.isprintable() else json.dumps(value, separators=(",", ":"))


def chained(words: Iterable[str], width: float) -> Iterator[str]:
    """Lines such as "a -> b -> c". They break only between words."""
    room = min(width, _WIDEST_LINE) - len(_ARROW)
    line = ""
    for word in words:
        longer = f"{line}{_ARROW} {word}" if line else word
        if line and len(longer) > room:
            yield f"{line}{_ARROW}\n"
            longer = word
        line = longer
    yield line + "\n"


def neighbour_lines(graph: MoveGraph) -> Iterator[str]:
    """A line for each node, such as "a: b c"."""
    words = names_in_full(graph, quotes=True)
    for node in graph.nodes().tolist():
        yield " ".join([words[node] + ":", *(words[other] for other in graph.neighbours(node))]) + "\n"


def marked_nodes(figure: Figure, graph: MoveGraph) -> Iterator[str]:
    """A line for each colour, mark and number, which names its nodes."""
    if figure.colours:
        nodes = graph.nodes()
        for word, colour in (("Light", LIGHT), ("Dark", DARK)):
            yield f"{word}: {_some_of(graph, nodes[graph.colour(nodes) == colour].tolist())}"
    for mark in figure.marks[:_MOST_MARKS]:
        yield f"{mark.symbol}  {mark.meaning}: {_some_of(graph, graph.nodes_named(mark.squares).tolist())}"
    if len(figure.marks) > _MOST_MARKS:
        yield f"Shown: {_MOST_MARKS} of the {len(figure.marks):,} groups."
    numbered: dict[int, list[int]] = defaultdict(list)
    for name, number in figure.numbers:
        numbered[number].append(graph.node(name))
    entries = [f"{number} on {_some_of(graph, numbered[number])}" for number in sorted(numbered)]
    if len(entries) > _MOST_NAMES:  # Of a path, the last steps matter most.
        entries[_MOST_NAMES // 2 : -_MOST_NAMES // 2] = ["..."]
    if entries:
        yield f"Numbers: {'; '.join(entries)}"


def _some_of(graph: MoveGraph, nodes: list[int]) -> str:
    names = [graph.labels([node]) for node in nodes[:_MOST_NAMES]]
    if len(nodes) > _MOST_NAMES:
        names.append(f"{len(nodes) - _MOST_NAMES:,} more")
    return listed(names, most=len(names)) or "none"
