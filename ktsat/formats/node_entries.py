"""The entries of a tour of a graph as they are written, and the nodes that they stand for."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ktsat.core.errors import InputError
from ktsat.core.graph import MoveGraph, Name
from ktsat.formats.decoding import tidy

_FEWEST_IN_A_CIRCUIT = 3
_NUMPY_VALUE = re.compile(r"np\.\w+\(([^()]*)\)")
WHOLE_NUMBER = re.compile(r"\+?0*([0-9]+)(?:[.,]0+)?")
_IDLE_IN_A_TUPLE = re.compile(r"""[\s'"]|,(?=\s*\))""")
_ROUND_BRACKETS = str.maketrans("[]", "()")


@dataclass(frozen=True)
class NodeList:
    """One tour in the writer's own terms."""

    entries: list[Any]
    nodes: list[int | None]  # None for an entry that is no node.

    def __len__(self) -> int:
        return len(self.nodes)

    def part(self, which: Iterable[int]) -> NodeList:
        indices = list(which)
        return NodeList([self.entries[index] for index in indices], [self.nodes[index] for index in indices])

    def visits(self) -> NodeList:
        """A list of edges, such as "a-b b-c", names each node twice. This names it once."""
        inner = range(1, len(self) - 1, 2)
        joints = sum(self.nodes[index] == self.nodes[index + 1] for index in inner)
        if len(self) % 2 or 2 * joints <= len(inner):
            return self
        repeats = {index for index in inner if self.entries[index] == self.entries[index + 1]}
        return self.part(index for index in range(len(self)) if index not in repeats)

    @property
    def returns(self) -> bool:
        """Whether it names its start again at its end."""
        return (
            len(self) > _FEWEST_IN_A_CIRCUIT and self.nodes[0] is not None and self.nodes[0] == self.nodes[-1]
        )

    def without_return(self) -> NodeList:
        return NodeList(self.entries[:-1], self.nodes[:-1]) if self.returns else self


class NodeFinder:
    """The node that an entry stands for. A name as it is wins over any other spelling of one."""

    def __init__(self, graph: MoveGraph) -> None:
        self.graph = graph
        nodes = graph.nodes()
        self._by_name: dict[Name, int] = dict(zip(graph.names(nodes), nodes.tolist(), strict=True))

    def list_of(self, entries: list[Any]) -> NodeList:
        """From values in Python or JSON."""
        return NodeList(entries, [self.of_value(entry) for entry in entries])

    def of_value(self, value: Any) -> int | None:
        with contextlib.suppress(TypeError, KeyError):
            return self._by_name[value]
        if isinstance(value, np.ndarray | np.generic):
            value = value.tolist()
        with contextlib.suppress(TypeError, KeyError, RecursionError):
            return self._by_name[_hashable(value)]
        with contextlib.suppress(InputError):
            return self.graph.node(self.graph.from_stored(value))
        if isinstance(value, str | int):
            return self.of_text(str(value))
        return None

    def of_text(self, text: str) -> int | None:
        node = self._by_label.get(text)
        if node is not None:
            return node
        if text.startswith(('"', "[")):
            with contextlib.suppress(ValueError, RecursionError, InputError):
                return self.graph.node(self.graph.from_stored(json.loads(text)))
        for spelling in _other_spellings(text):
            if spelling in self._by_label:
                return self._by_label[spelling]
        return self._by_outline.get(_outline(text))

    @cached_property
    def _by_label(self) -> dict[str, int]:
        return {self.graph.label(name): node for name, node in self._by_name.items()}

    @cached_property
    def _by_outline(self) -> dict[str, int | None]:
        """An outline that fits two nodes finds neither."""
        table: dict[str, int | None] = {}
        for name, node in self._by_name.items():
            if isinstance(name, int):  # It has been tried in all its spellings.
                continue
            for outline in {_outline(str(name)), _outline(self.graph.label(name))}:
                table[outline] = None if outline in table else node
        return table


def _hashable(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(_hashable, value))
    if isinstance(value, set):
        return frozenset(value)
    return value


def _other_spellings(text: str) -> Iterator[str]:
    """Without what a program or a spreadsheet puts around a name."""
    if text.startswith("'"):  # It keeps a spreadsheet from running the name as a formula.
        yield text[1:]
    if text.startswith("np."):
        text = _NUMPY_VALUE.sub(r"\1", text)
        yield text
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        with contextlib.suppress(ValueError):
            yield json.loads(text)
        text = text[1:-1]
        yield text
    if number := WHOLE_NUMBER.fullmatch(text):
        yield number[1]


def _outline(text: str) -> str:
    """What the spellings of a name share: "(0, 1)", "[0,1]" and "0,1" have one outline."""
    text = tidy(_NUMPY_VALUE.sub(r"\1", text)).translate(_ROUND_BRACKETS)
    if "," not in text:
        return text.strip(" '\"")
    text = _IDLE_IN_A_TUPLE.sub("", text)
    return text[1:-1] if text.startswith("(") and text.endswith(")") else text
