"""Finding the nodes of a graph in a text that lists them.

Any text may be a name, so nothing but the graph tells what parts the entries. Each way to part them is tried on
the top of the text, and the one that finds the most nodes reads the rest. An entry that is no node is never
skipped, unless its whole line is plainly a title.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ktsat.core.errors import InputError
from ktsat.core.words import quoted
from ktsat.formats.decoding import tidy
from ktsat.formats.node_entries import WHOLE_NUMBER, NodeFinder, NodeList
from ktsat.formats.notations import SAMPLE
from ktsat.formats.parting import DELIMITERS, WAYS_TO_PART, cells_of
from ktsat.formats.square_lists import OPTIONS_LINE

_FEWEST_WORDS_IN_A_REMARK = 3  # Below a list, fewer may be a name that is misspelt.

_HEADER_WITHIN = 20  # Lines.

_LINE_END = re.compile("\r*\n|\r")
# "Tour:", "Tour 2:", "path =" or "tour = np.array(" before the entries.
_LABEL = re.compile(r"^[^\W\d][\w' ]{0,40}[:=](?!>)\s*(?:[\w.]+(?=\(\[))?")
# "3.", "3)", "3:" or "step 3:" before an entry.
_STEP = re.compile(r"(?:(?:step|move) +([0-9]{1,9})[.):]?|([0-9]{1,9})[.):])\s+(?=\S)", re.IGNORECASE)
# With --verbose, ktsat goes through its list again in such lines.
_STEP_IN_FULL = re.compile(r"^step +[0-9]+: .*", re.MULTILINE)
# How ktsat begins a tour of a graph, in text and in CSV.
_LIST_OF_NODES = re.compile(r'^"?ktsat:.*\n(?:step,node\s*$|.* ->(?: |$))', re.MULTILINE)
_BULLET = re.compile(r"^[-*•] +")
_COMMENT = re.compile(r"#+ |//|% |```|[-=*|:+ ]{3,}$|EOF$")
_WORD = re.compile(r"[^\W\d_]{2,}")
_NODE_HEADINGS = frozenset(("node", "vertex", "name"))
_STEP_HEADINGS = frozenset(("step", "move", "order", "position", "index", "#", "no", "nr"))


class _Line(NamedTuple):
    number: int
    text: str
    step: int | None = None  # The number that stood before it.


class _Row(NamedTuple):
    line: _Line
    entries: list[str]
    nodes: list[int | None]
    is_a_heading: bool = False  # The header of a table, or a line above it.


class NodeListing(NamedTuple):
    """All the tours of a text."""

    tours: list[NodeList]
    titles: list[tuple[int, str]]  # The number and the text of each line that was left out.


def with_plain_line_ends(text: str) -> str:
    """Nothing else is tidied, as any character may belong to a name."""
    return _LINE_END.sub("\n", text.strip("\ufeff\x1a"))


def is_list_of_nodes(text: str) -> bool:
    """Whether it looks like one that ktsat wrote. Any other can be told only with its graph."""
    return _LIST_OF_NODES.search(text) is not None


def find_nodes(text: str, finder: NodeFinder) -> NodeListing:
    """There are no tours if no line names a node."""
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
        return NodeListing([], [])
    tours = _separate(_without_steps(kept, finder.graph.size), finder.graph.size)
    _refuse_titles_inside(titles, tours)
    return NodeListing(list(map(_as_list, tours)), [(row.line.number, row.line.text) for row in titles])


def _lines_of(text: str, finder: NodeFinder) -> Iterator[_Line]:
    """Those that may hold entries, without what stands before these."""
    text = with_plain_line_ends(text)
    if is_list_of_nodes(text):
        text = _STEP_IN_FULL.sub("", text)
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip()
        if not line or OPTIONS_LINE.match(line):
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
    return {entry for part in WAYS_TO_PART for entry in part(line[:SAMPLE])[:1]}


def _without_label(line: str, finder: NodeFinder) -> str:
    """A title keeps its label: "Length: 12" names no node 12."""
    label = _LABEL.match(line)
    if label is None:
        return _BULLET.sub("", line)
    rest = line[label.end() :]
    if not rest or rest.startswith(("[", "(")):
        return rest
    for part in WAYS_TO_PART:
        nodes = [finder.of_text(entry) for entry in part(rest[:SAMPLE])]
        if len(nodes) > 1 and 3 * nodes.count(None) < len(nodes):
            return rest
    return line


def _rows_of_a_table(lines: list[_Line], finder: NodeFinder) -> list[_Row] | None:
    """None unless a header says which column has the nodes. Any columns but that and the steps' are left out."""
    for top, header in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in DELIMITERS:
            headings = cells_of(header.text[:SAMPLE], delimiter)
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
    cells = dict(enumerate(cells_of(line.text, delimiter)))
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
    first, *others = WAYS_TO_PART[-1](text)
    return first == text.rstrip(",;") or not others


def _best_way_to_part(lines: list[_Line], finder: NodeFinder) -> Callable[[str], list[str]]:
    sample = "\n".join(line.text for line in lines[:SAMPLE])[:SAMPLE].split("\n")

    def merit(part: Callable[[str], list[str]]) -> tuple[int, int]:
        nodes = [finder.of_text(entry) for line in sample for entry in part(line)]
        return len(set(nodes) - {None}), -nodes.count(None)

    return max(WAYS_TO_PART, key=merit)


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
    words = _WORD.findall(" ".join(strangers))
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
    number = WHOLE_NUMBER.fullmatch(tidy(cell))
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


def _separate(rows: list[_Row], size: int) -> list[list[_Row]]:
    """Lines may break anywhere in one tour, so a break counts only if it leaves a whole tour beside it."""
    at_gaps = [
        index for index in range(1, len(rows)) if rows[index].line.number > rows[index - 1].line.number + 1
    ]
    slack = max(1, size // 4)  # A tour with a fault may be a little too long or too short.
    if len(_as_list(rows).visits()) <= size + slack:
        return [rows]
    for cuts in (at_gaps, range(1, len(rows))):
        tours = [rows[start:stop] for start, stop in pairwise([0, *cuts, len(rows)])]
        if abs(max(len(_as_list(tour).visits()) for tour in tours) - size) <= slack:
            return tours
    return [rows]


def _refuse_titles_inside(titles: list[_Row], tours: list[list[_Row]]) -> None:
    firsts = np.sort([min(row.line.number for row in tour) for tour in tours])
    lasts = np.sort([max(row.line.number for row in tour) for tour in tours])
    for title in titles:
        if np.searchsorted(firsts, title.line.number) > np.searchsorted(lasts, title.line.number):
            raise InputError(
                f"line {title.line.number} holds {quoted(title.line.text)} in a list of nodes, and that is no node"
            )


def _as_list(rows: list[_Row]) -> NodeList:
    return NodeList(
        [entry for row in rows for entry in row.entries], [node for row in rows for node in row.nodes]
    )
