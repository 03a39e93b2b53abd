"""Reading GraphML. A node's id is its name.

The XML is streamed through expat. NetworkX's reader holds the whole tree first, so that no limit could be
enforced in time, and it passes over nested graphs and invents the nodes that an edge misspells.
"""

from __future__ import annotations

import contextlib
import re
from array import array
from collections import defaultdict
from functools import partial
from typing import Any, NoReturn
from xml.parsers import expat

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph_board import MAX_EDGES, MAX_NODES, GraphBoard, check_graph_size
from ktsat.core.words import counted, listed, quoted
from ktsat.formats.edge_lists import HEAD, GraphReading, as_positions, loop_notes
from ktsat.formats.options import parse_options_line
from ktsat.runtime.errors import InputError

# The root element, after any declarations and comments, and before another element or nothing.
_OPENING = re.compile(r"[\s\ufeff]*+(?=<).*?<(\w+:)?graphml\b[^>]*+(>\s*+(<|$)|$)", re.DOTALL)
# The two or more numbers of a `pos`: "1,2", "(1.5, 2)", "[1. 2.]" or Graphviz's "1,2!".
_BETWEEN_NUMBERS = re.compile(r"np\.float\d+|[\s,;()\[\]!]+")
_TRUE = ("true", "1")
_MOVE_RULES = ("use", "avoid")
# The data that mean something here, by what they belong to.
_WANTED = {
    "graph": ("question",),
    "node": ("x", "y", "pos", "layer", "row", "col", "step", "via"),
    "edge": (*_MOVE_RULES, "weight"),
}
_ONLY_ON_GRIDS = ("symmetry", "magic")


def is_graphml(text: str) -> bool:
    return _OPENING.match(text[:HEAD]) is not None


def read_graphml(text: str | bytes) -> GraphReading:
    """Bytes are decoded as their XML declaration says."""
    content = _Content(text)
    names = list(content.nodes)
    edges = content.edges()
    positions = _positions(content)
    board = GraphBoard(names, edges, positions)

    notes = ["GraphML", "ids are the names", *loop_notes(edges)]
    if positions is not None:
        notes.append("positions from its data")
    question: dict[str, Any] = {}
    for rule in _MOVE_RULES:
        marked = [edge for edge, value in content.values("edge", rule).items() if value.lower() in _TRUE]
        if marked:
            question[rule] = [(names[a], names[b]) for a, b in edges[marked].tolist()]
            notes.append(f"{counted(len(marked), 'edge')} to {rule}")
    question |= _exported_question(content, names, notes)
    weights = content.values("edge", "weight")
    return GraphReading(
        board, question, notes, partial(_weighted, names, edges, weights) if weights else None
    )


def _weighted(names: list[str], edges: Array, weights: dict[int, str]) -> list[tuple[str, str, Any]]:
    """Only the cheapest tour asks for these, and it refuses what is no number."""
    triples = []
    for (a, b), text in zip(edges[list(weights)].tolist(), weights.values(), strict=True):
        weight: Any = text
        with contextlib.suppress(ValueError):
            weight = float(text)
        if a != b:
            triples.append((names[a], names[b], weight))
    return triples


class _Content:
    """The nodes, edges and wanted data of a file. Each node and each edge is known by its place among its kind."""

    def __init__(self, text: str | bytes) -> None:
        self.nodes: dict[str, int] = {}
        self._numbers: dict[str, int] = {}  # Of each id that an edge names. Its node may come later.
        self._ends = array("i")
        self._graphs = 0
        self._keys: dict[str, str] = {}  # id -> name
        self._defaults: dict[tuple[str, str], str] = {}
        self._data: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        self._open: list[tuple[str, dict[str, str]]] = [("", {})]  # The elements around the parser's place.
        self._characters: list[str] = []
        self._parser = expat.ParserCreate()
        self._parse(text)

    def _parse(self, text: str | bytes) -> None:
        parser = self._parser
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters.append
        parser.EntityDeclHandler = self._refuse_entity
        parser.SkippedEntityHandler = self._refuse_entity
        try:
            parser.Parse(
                text.rstrip(b"\x1a") if isinstance(text, bytes) else text.lstrip("\ufeff \t\r\n"), True
            )
        except expat.ExpatError as error:
            question = "" if "graphml>" in str(text[-HEAD:]) else ". Is the file cut short?"
            raise InputError(f"the GraphML is not well formed: {error}{question}") from None
        except UnicodeError:
            raise InputError("the GraphML holds a character that XML does not allow") from None
        except InputError:
            raise
        except (ValueError, LookupError):
            raise InputError(
                "XML's parser lacks the encoding that this declares: name it with --encoding"
            ) from None

    def _refuse(self, complaint: str) -> NoReturn:
        raise InputError(f"line {self._parser.CurrentLineNumber} {complaint}")

    def _refuse_entity(self, name: str, *_: object) -> NoReturn:
        self._refuse(f"has the XML entity {quoted(name)}, and ktsat expands none: write out its text")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        _, _, tag = tag.rpartition(":")
        parent, _ = self._open[-1]
        self._open.append((tag, attributes))
        self._characters.clear()
        if tag == "edge" and parent == "graph":
            self._add_edge(attributes)
        elif tag == "node" and parent == "graph":
            self._add_node(attributes)
        elif tag == "graph" and parent in ("graphml", "node", "edge"):
            self._add_graph(parent)
        elif tag == "key":
            key = self._required(attributes, "id")
            self._keys[key] = attributes.get("attr.name", key).lower()
        elif tag == "hyperedge":
            self._refuse("has a hyperedge: a tour needs edges that each join two nodes")
        elif tag == "Geometry" and {"x", "y"} <= attributes.keys():
            self._data["node", "yEd"][len(self.nodes) - 1] = f"{attributes['x']} {attributes['y']}"

    def _end(self, _: str) -> None:
        tag, attributes = self._open.pop()
        parent, parents_attributes = self._open[-1]
        if tag == "data":
            name = self._keys.get(attributes.get("key", ""), "")
            if name in _WANTED.get(parent, ()):
                self._data[parent, name][self._count(parent) - 1] = "".join(self._characters).strip()
        elif tag == "default" and parent == "key":
            owner = parents_attributes.get("for", "all")
            for kind in _WANTED if owner == "all" else [owner]:
                self._defaults[kind, self._keys[parents_attributes["id"]]] = "".join(self._characters).strip()

    def _required(self, attributes: dict[str, str], name: str) -> str:
        if name not in attributes:
            tag, _ = self._open[-1]
            self._refuse(f"has an element <{tag}> without its {name}")
        return attributes[name]

    def _add_graph(self, parent: str) -> None:
        if parent != "graphml":
            self._refuse(
                f"has a graph nested in a {parent}: ungroup it, so that all nodes stand side by side"
            )
        if self._graphs:
            self._refuse("begins a second graph: put one in a file of its own")
        self._graphs += 1

    def _add_node(self, attributes: dict[str, str]) -> None:
        name = self._required(attributes, "id")
        if name in self.nodes:
            self._refuse(f"has a second node {quoted(name)}: give each its own id")
        self.nodes[name] = len(self.nodes)
        if len(self.nodes) > MAX_NODES:
            check_graph_size(len(self.nodes), 0)

    def _add_edge(self, attributes: dict[str, str]) -> None:
        _, graph = self._open[-2]
        by_default = "true" if graph.get("edgedefault") == "directed" else "false"
        if attributes.get("directed", by_default).lower() in _TRUE:
            self._refuse(
                'has a directed edge, and ktsat takes only undirected graphs: write edgedefault="undirected" '
                "if each edge may be used both ways"
            )
        for end in ("source", "target"):
            self._ends.append(self._numbers.setdefault(self._required(attributes, end), len(self._numbers)))
        if len(self._ends) > 2 * MAX_EDGES:
            check_graph_size(len(self._numbers), self._count("edge"))

    def _count(self, kind: str) -> int:
        if kind == "node":
            return len(self.nodes)
        if kind == "edge":
            return len(self._ends) // 2
        return self._graphs

    def edges(self) -> Array:
        """Pairs of places among the nodes."""
        try:
            places = np.array([self.nodes[name] for name in self._numbers], dtype=np.int64)
        except KeyError as missing:
            raise InputError(
                f"an edge names the node {quoted(missing.args[0])}, which the file lacks"
            ) from None
        return np.reshape(places[np.asarray(self._ends)], (-1, 2))

    def values(self, kind: str, name: str) -> dict[int, str]:
        """These data, for each node, edge or graph that has them, in order."""
        own = self._data[kind, name]
        if (kind, name) not in self._defaults:
            return own
        return dict.fromkeys(range(self._count(kind)), self._defaults[kind, name]) | own

    def of_every_node(self, name: str) -> list[str] | None:
        values = self.values("node", name)
        return list(values.values()) if len(values) == len(self.nodes) else None


def _positions(content: _Content) -> Array | None:
    """From the first kind of data that every node has."""
    if (xs := content.of_every_node("x")) and (ys := content.of_every_node("y")):
        return as_positions(list(zip(xs, ys, strict=True)))
    if texts := content.of_every_node("pos"):
        return as_positions(list(map(_first_two, texts)))
    if texts := content.of_every_node("yEd"):
        return _with_y_up(as_positions(list(map(_first_two, texts))))
    if (rows := content.of_every_node("row")) and (cols := content.of_every_node("col")):
        positions = _with_y_up(as_positions(list(zip(cols, rows, strict=True))))
        layers = content.of_every_node("layer")
        if positions is not None and layers and all(map(str.isdecimal, layers)):
            positions[:, 0] += (positions[:, 0].max() + 2) * np.array(layers, dtype=float)  # Side by side.
        return positions
    return None


def _first_two(text: str) -> list[str]:
    return _BETWEEN_NUMBERS.sub(" ", text).split()[:2]


def _with_y_up(positions: Array | None) -> Array | None:
    return None if positions is None else positions * [1, -1]


def _exported_question(content: _Content, names: list[str], notes: list[str]) -> dict[str, Any]:
    """What `export` wrote beside the graph. The piece and the wrap are in the edges by now.

    The line may call squares otherwise than their ids do, so the ends and clues come from the nodes' steps.
    """
    line = content.values("graph", "question").get(0, "")
    if not line.startswith("ktsat:"):
        return {}
    asked = parse_options_line(line.removeprefix("ktsat:"), 1)
    question: dict[str, Any] = {"closed": asked.get("closed", False)}
    clues = _numbered(content, names, "step")
    for role, step in (("start", 1), ("end", len(names))):
        if role in asked:
            question[role] = clues.pop(step, asked[role])
    question["clues"] = list(clues.items()) or asked.get("clues", ())
    question["via"] = [name for _, name in sorted(_numbered(content, names, "via").items())] or asked.get(
        "via", ()
    )
    notes.append("options from its question")
    if lost := [f"--{rule}" for rule in _ONLY_ON_GRIDS if asked.get(rule)]:
        notes.append(f"but not {listed(lost, 'or')}, which a graph cannot have")
    return question


def _numbered(content: _Content, names: list[str], key: str) -> dict[int, str]:
    numbers = content.values("node", key)
    if not all(re.fullmatch(r"[0-9]{1,18}", number) for number in numbers.values()):
        raise InputError(f"a node's {key} is no whole number")
    return {int(number): names[node] for node, number in numbers.items()}
