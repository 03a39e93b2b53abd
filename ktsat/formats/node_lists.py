"""Finding the nodes of a graph in a text that lists them.

Any text may be a name, so nothing but the graph tells what parts the entries. Each way to part them is tried on
the top of the text, and the one that finds the most nodes reads the rest. An entry that is no node is never
skipped, unless its whole line is plainly a title.
"""

from __future__ import annotations

import contextlib
import csv
import json
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.graph import MoveGraph, Name
from ktsat.formats.lists import Entries, Listing
from ktsat.formats.text import SAMPLE, tidy, words_of
from ktsat.runtime.errors import InputError

_FEWEST_WORDS_IN_A_REMARK = 3  # Below a list, fewer may be a name that is misspelt.

_HEADER_WITHIN = 20  # Lines.

# "Tour:", "Tour 2:", "path =" or "tour = np.array(" before the entries.
_LABEL = re.compile(r"^[^\W\d][\w' ]{0,40}[:=](?!>)\s*(?:[\w.]+(?=\(\[))?")
# "3.", "3)", "3:" or "step 3:" before an entry.
_STEP = re.compile(r"(?:(?:step|move) +([0-9]{1,9})[.):]?|([0-9]{1,9})[.):])\s+(?=\S)", re.IGNORECASE)
_BULLET = re.compile(r"^[-*•] +")
_COMMENT = re.compile(r"#+ |//|% |```|[-=*|:+ ]{3,}$|EOF$")
_NODE_HEADINGS = frozenset(("node", "vertex", "name"))
_STEP_HEADINGS = frozenset(("step", "move", "order", "position", "index", "#", "no", "nr"))
_NUMPY_VALUE = re.compile(r"np\.\w+\(([^()]*)\)")
_WHOLE_NUMBER = re.compile(r"\+?0*([0-9]+)(?:[.,]0+)?")
_IDLE_IN_A_TUPLE = re.compile(r"""[\s'"]|,(?=\s*\))""")
_ROUND_BRACKETS = str.maketrans("[]", "()")
_DELIMITERS = ",;\t|"

_ARROW = r"\s*(?:<?[-=]+>|[→⟶⇒➔↔]|(?<=\s)[-–—>]+(?=\s))\s*"
# A text in quotes. An apostrophe inside a word opens none.
_QUOTED = r"""(?<![\w'"])(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""


# Names


class NodeFinder:
    """The node that an entry stands for. A name as it is wins over any other spelling of one."""

    def __init__(self, graph: MoveGraph) -> None:
        self.graph = graph
        nodes = graph.nodes()
        self._by_name: dict[Name, int] = dict(zip(graph.names(nodes), nodes.tolist(), strict=True))

    def entries_of(self, values: list[Any]) -> Entries:
        """From values in Python or JSON."""
        return Entries.of_nodes(values, list(map(self.of_value, values)))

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
    if number := _WHOLE_NUMBER.fullmatch(text):
        yield number[1]


def _outline(text: str) -> str:
    """What the spellings of a name share: "(0, 1)", "[0,1]" and "0,1" have one outline."""
    text = tidy(_NUMPY_VALUE.sub(r"\1", text)).translate(_ROUND_BRACKETS)
    if "," not in text:
        return text.strip(" '\"")
    text = _IDLE_IN_A_TUPLE.sub("", text)
    return text[1:-1] if text.startswith("(") and text.endswith(")") else text


# The ways in which people part the entries of a list


def _parted_by(separator: str) -> Callable[[str], list[str]]:
    """A separator parts nothing inside quotes or brackets."""
    landmarks = re.compile(rf"{_QUOTED}|(?P<opens>[(\[{{])|(?P<closes>[)\]}}])|(?P<parts>{separator})")

    def entries(line: str) -> list[str]:
        found = []
        depth = start = 0
        for landmark in landmarks.finditer(line):
            if landmark.lastgroup == "opens":
                depth += 1
            elif landmark.lastgroup == "closes":
                depth = max(0, depth - 1)
            elif landmark.lastgroup == "parts" and depth == 0:
                found.append(line[start : landmark.start()].strip())
                start = landmark.end()
        return [entry for entry in (*found, line[start:].strip()) if entry]

    return entries


def _whole_line(line: str) -> list[str]:
    return [line]


def _cells_of(line: str, delimiter: str) -> list[str]:
    """As a spreadsheet has them, the empty ones included."""
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return [line]


def _filled_cells(delimiter: str, line: str) -> list[str]:
    return [cell for cell in _cells_of(line, delimiter) if cell]


# Of two that do equally well, the first wins.
_WAYS_TO_PART: tuple[Callable[[str], list[str]], ...] = (
    _whole_line,
    str.split,
    *(partial(_filled_cells, delimiter) for delimiter in _DELIMITERS),
    *map(_parted_by, (_ARROW, ",", ";", rf"{_ARROW}|[\s;]", rf"{_ARROW}|[\s,;]", rf"{_ARROW}|[\s,;–—-]")),
)


# Values in Python or JSON


def tours_among(items: list[Any], finder: NodeFinder) -> list[Entries]:
    """The items are nodes, or else edges or whole tours. A node may be a tuple, so that is tried first."""
    whole = finder.entries_of(items)
    if not items or (whole.places >= 0).any() or not all(map(_is_a_list, items)):
        return [whole]
    lists = [list(item) for item in items]
    parts = list(map(finder.entries_of, lists))
    if _are_edges(parts):
        return [finder.entries_of([entry for each in lists for entry in each])]
    is_long = 2 * max(map(len, parts)) > finder.graph.size
    return parts if is_long and any((part.places >= 0).any() for part in parts) else [whole]


def _is_a_list(item: Any) -> bool:
    if isinstance(item, np.ndarray):
        return item.ndim > 0
    return isinstance(item, Iterable) and not isinstance(item, str | bytes | Mapping)


def _are_edges(parts: list[Entries]) -> bool:
    """Whether most begin where the one before ends, as those of `networkx.find_cycle` do."""
    if any(len(part) != 2 or (part.places < 0).any() for part in parts):
        return False
    return bool(
        2 * sum(one.places[1, 0] == other.places[0, 0] for one, other in pairwise(parts)) >= len(parts) - 1
    )


# A text


class _Line(NamedTuple):
    number: int
    text: str
    step: int | None = None  # The number that stood before it.


class _Row(NamedTuple):
    line: _Line
    entries: list[str]
    nodes: list[int | None]
    is_a_heading: bool = False  # The header of a table, or a line above it.


def find_nodes(text: str, finder: NodeFinder) -> Listing:
    """The text has plain line ends. Nothing else is tidied, as any character may belong to a name."""
    lines = list(_lines_of(text, finder))
    rows = _rows_of_a_table(lines, finder)
    if rows is None:
        lines = _without_enclosure(lines, finder)
        part = _best_way_to_part(lines, finder)
        rows = [_row(line, part, finder) for line in lines]
    kept: list[_Row] = []
    titles = []
    for row in rows:
        if row.is_a_heading or _is_title(row, is_at_the_top=not kept):
            titles.append(row)
        elif row.entries:
            kept.append(row)
    if not any(node is not None for row in kept for node in row.nodes):
        example = finder.graph.label(finder.graph.name(finder.graph.first_node()))
        raise InputError(
            f"this holds no tour to check, as it names no node of the graph: list names such as {example}"
        )
    kept = _without_steps(kept, finder.graph.size)
    entries = Entries.of_nodes(
        [each for row in kept for each in row.entries], [each for row in kept for each in row.nodes]
    )
    starts = [0, *accumulate(len(row.nodes) for row in kept)]
    numbers = sorted(row.line.number for row in kept)
    at_gaps = [starts[index] for index in range(1, len(kept)) if numbers[index] > numbers[index - 1] + 1]
    above = [
        (starts[bisect_left(numbers, row.line.number)], row.line.number, row.line.text) for row in titles
    ]
    return Listing(entries, [at_gaps, starts[1:-1]], above)


def _lines_of(text: str, finder: NodeFinder) -> Iterator[_Line]:
    """Those that may hold entries, without what stands before these."""
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if not line:
            continue
        step = _STEP.match(line)
        is_adorned = _COMMENT.match(line) or _BULLET.match(line) or _LABEL.match(line)
        if step and finder.of_text(line) is None:
            yield _Line(number, line[step.end() :], int(step[1] or step[2]))
        elif not is_adorned or _begins_with_a_node(line, finder):
            yield _Line(number, line)
        elif not _COMMENT.match(line):
            yield _Line(number, _without_label(line, finder))


def _begins_with_a_node(line: str, finder: NodeFinder) -> bool:
    return any(finder.of_text(entry) is not None for entry in _first_entries(line))


def _first_entries(line: str) -> set[str]:
    return {entry for part in _WAYS_TO_PART for entry in part(line[:SAMPLE])[:1]}


def _without_label(line: str, finder: NodeFinder) -> str:
    """A title keeps its label: "Length: 12" names no node 12."""
    label = _LABEL.match(line)
    if label is None:
        return _BULLET.sub("", line)
    rest = line[label.end() :]
    if not rest or rest.startswith(("[", "(")):
        return rest
    for part in _WAYS_TO_PART:
        nodes = [finder.of_text(entry) for entry in part(rest[:SAMPLE])]
        if len(nodes) > 1 and 3 * nodes.count(None) < len(nodes):
            return rest
    return line


def _rows_of_a_table(lines: list[_Line], finder: NodeFinder) -> list[_Row] | None:
    """None unless a header says which column has the nodes. Any columns but that and the steps' are left out."""
    for top, header in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in _DELIMITERS:
            headings = _cells_of(header.text[:SAMPLE], delimiter)
            columns = _columns_of_node_and_step(headings, finder)
            if columns is not None:
                above = [_Row(line, [], [], is_a_heading=True) for line in lines[: top + 1]]
                return above + [_row_of_cells(line, delimiter, *columns, finder) for line in lines[top + 1 :]]
    return None


def _columns_of_node_and_step(headings: list[str], finder: NodeFinder) -> tuple[int, int | None] | None:
    words = {word.lower(): column for column, word in reversed(list(enumerate(headings))) if word}
    steps = [column for word, column in words.items() if word in _STEP_HEADINGS]
    nodes = [column for word, column in words.items() if word in _NODE_HEADINGS]
    if not nodes and len(steps) == 1 and len(words) == 2:
        nodes = [column for column in words.values() if column not in steps]
    if not nodes or len(headings) < 2 or any(finder.of_text(word) is not None for word in headings if word):
        return None
    return min(nodes), min(steps, default=None)


def _row_of_cells(line: _Line, delimiter: str, node: int, step: int | None, finder: NodeFinder) -> _Row:
    cells = dict(enumerate(_cells_of(line.text, delimiter)))
    if not any(cells.values()):
        return _Row(line, [], [])
    number = None if step is None else _as_step(cells.get(step, ""))
    entry = cells.get(node, "")
    if not entry and number is None:  # A remark below the table.
        return _Row(line, [line.text], [None])
    return _Row(line._replace(step=number), [entry], [finder.of_text(entry)])


def _without_enclosure(lines: list[_Line], finder: NodeFinder) -> list[_Line]:
    """Without the brackets around a whole list, be it on one line or on many."""
    bare = []
    depth = 0
    for line in lines:
        text = line.text
        if depth == 0 and text.startswith(("[", "(", "{")) and _opens_a_list(text, finder):
            text, depth = text[1:].strip(), 1
            if line.text.startswith("([") and line.text.endswith("])") and _opens_a_list(text[:-1], finder):
                text = text[1:-1]
        if depth:
            depth += sum(map(text.count, "[({")) - sum(map(text.count, "])}"))
            if depth <= 0:
                text, depth = text.rstrip(",;. ")[:-1].strip(), 0
        bare.append(line._replace(text=text))
    return [line for line in bare if line.text]


def _opens_a_list(text: str, finder: NodeFinder) -> bool:
    """As opposed to a name that is a tuple."""
    if finder.of_text(text) is not None or _begins_with_a_node(text, finder):
        return False
    first, *others = _WAYS_TO_PART[-1](text)
    return first == text.rstrip(",;") or not others


def _best_way_to_part(lines: list[_Line], finder: NodeFinder) -> Callable[[str], list[str]]:
    sample = "\n".join(line.text for line in lines[:SAMPLE])[:SAMPLE].split("\n")

    def merit(part: Callable[[str], list[str]]) -> tuple[int, int]:
        nodes = [finder.of_text(entry) for line in sample for entry in part(line)]
        return len(set(nodes) - {None}), -nodes.count(None)

    return max(_WAYS_TO_PART, key=merit)


def _row(line: _Line, part: Callable[[str], list[str]], finder: NodeFinder) -> _Row:
    entries = part(line.text)
    return _Row(line, entries, [finder.of_text(entry) for entry in entries])


def _is_mostly_nodes(row: _Row) -> bool:
    """Beside a node may stand its step."""
    return 2 * row.nodes.count(None) <= len(row.nodes)


def _is_title(row: _Row, is_at_the_top: bool) -> bool:
    if None not in row.nodes or row.line.step is not None:
        return False
    strangers = [entry for entry, node in zip(row.entries, row.nodes, strict=True) if node is None]
    words = [word for word in words_of(" ".join(strangers)) if len(word) > 1]
    if not words:
        return False
    if row.line.text.endswith(":") or _LABEL.match(row.line.text):
        return True
    if _is_mostly_nodes(row):
        return False
    return is_at_the_top or len(words) >= _FEWEST_WORDS_IN_A_REMARK


def _without_steps(rows: list[_Row], size: int) -> list[_Row]:
    """A table of steps and nodes, as its nodes in the order of their steps."""
    column = _column_of_steps(rows, size)
    if column is not None:
        other = slice(1 - column, 2 - column)
        rows = [
            _Row(row.line._replace(step=_as_step(row.entries[column])), row.entries[other], row.nodes[other])
            for row in rows
        ]
    steps = [row.line.step for row in rows if row.line.step is not None]
    if len(steps) == len(rows) == len(set(steps)):
        return sorted(rows, key=lambda row: row.line.step or 0)
    return rows


def _as_step(cell: str) -> int | None:
    number = _WHOLE_NUMBER.fullmatch(tidy(cell))
    return int(number[1]) if number and len(number[1]) < 10 else None


def _column_of_steps(rows: list[_Row], size: int) -> int | None:
    """Nodes may be numbers too, so the rows must be neither edges nor a list of their own."""
    if any(len(row.entries) != 2 for row in rows):
        return None
    are_edges = len(rows) > 1 and all(one.entries[1] == other.entries[0] for one, other in pairwise(rows))
    nodes = [node for row in rows for node in row.nodes]
    is_a_list = len(set(nodes)) >= len(nodes) - 1 and len(rows) < size
    if None not in nodes and (are_edges or is_a_list):
        return None
    for column in (0, 1):
        steps = [_as_step(row.entries[column]) for row in rows]
        if steps in (list(range(len(rows))), list(range(1, len(rows) + 1))):
            return column
    for column in (0, 1):  # It may be sorted by node, or have lost a row.
        if all(row.nodes[column] is None and _as_step(row.entries[column]) is not None for row in rows):
            return column
    return None
