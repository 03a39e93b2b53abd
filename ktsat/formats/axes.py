"""Numbers or letters that count the rows and columns of a table, where they cannot be steps or clues."""

from __future__ import annotations

import re
import string
from dataclasses import dataclass
from itertools import product

from ktsat.formats.cells import Line, tokens_of
from ktsat.formats.labels import is_whole_numbering, without_edge

# The first token of a row, and its last. The last is sought only in the row's end.
_FIRST = re.compile(r'[\s|"]*(\w+)')
_LAST = re.compile(r'(\w+)[\s|"]*$')
_LAST_WITHIN = 20  # Characters.


@dataclass
class Table:
    """One way to part the lines into labels and a body."""

    body: list[Line]
    headers: list[Line]  # The lines that number the columns.
    sides: list[list[str]]  # The labels of the rows, on each side that has them.
    has_left: bool = False

    def cells(self) -> list[str]:
        return [token for _, text in self.body for token in tokens_of(text)]

    def width(self) -> int:
        """How many cells the fullest row has."""
        return max(len(tokens_of(text)) for _, text in self.body)

    def labels(self) -> set[str]:
        across = [label for _, text in self.headers for label in _column_labels(text)]
        return set(across).union(*self.sides)


def labelled_table(lines: list[Line], files: int, marks: str) -> Table | None:
    """None if no labels are certain. `files` is how many columns a line of letters has named, if any."""
    tables = _ways_to_part([line for line in lines if line[1].strip()], marks)
    if not tables:
        return None
    everything = [token for _, text in lines for token in tokens_of(text)]
    if is_whole_numbering(everything) and not any(map(_is_lettered, tables)):
        return None
    for table in tables:
        if _surrounds_a_tour(table):
            return table
    for table in tables:
        if _has_both_axes(table, files) or _has_one_plain_axis(table, files):
            return table
    return None


def _ways_to_part(lines: list[Line], marks: str) -> list[Table]:
    """Those with the most labels come first."""
    if len(lines) < 2:
        return []
    tables = []
    for has_top, has_bottom in product(_may_be_header(lines[0]), _may_be_header(lines[-1])):
        headers = []
        body = list(lines)
        if has_top:
            headers.append(body.pop(0))
        if has_bottom:
            headers.append(body.pop())
        if body:
            tables += _with_and_without_sides(body, headers, marks)
    labelled = [table for table in tables if table.headers or table.sides]
    return sorted(labelled, key=lambda table: -len(table.headers) - len(table.sides))


def _may_be_header(line: Line) -> list[bool]:
    if _column_labels(line[1]):
        return [True, False]
    return [False]


def _column_labels(text: str) -> list[str]:
    """The numbers of a line that counts the columns, after whatever stands in the corner."""
    tokens = tokens_of(text)
    if len(tokens) > 1 and _is_counting(tokens):
        return tokens
    if len(tokens) > 2 and _is_counting(tokens[1:]) and not tokens[0].isdigit():
        return tokens[1:]
    return []


def _with_and_without_sides(body: list[Line], headers: list[Line], marks: str) -> list[Table]:
    tables = [Table(body, headers, [])]
    left = [_FIRST.match(text) for _, text in body]
    right = [_LAST.search(text[-_LAST_WITHIN:]) for _, text in body]
    for edge, is_left in ((left, True), (right, False)):
        labels = [found[1] for found in edge if found is not None]
        if len(labels) < len(body) or not set(marks).isdisjoint(labels):
            continue
        if _is_counting(labels) or _is_alphabet(labels):
            for table in list(tables):
                if rest := without_edge(table.body, labels, is_left):
                    tables.append(Table(rest, headers, [*table.sides, labels], is_left or table.has_left))
    return tables


def _is_counting(labels: list[str]) -> bool:
    """From 0 or from 1, in either direction."""
    for first in (0, 1):
        if str(first) in (labels[0], labels[-1]):
            counting = [str(first + index) for index in range(len(labels))]
            if labels in (counting, counting[::-1]):
                return True
    return False


def _is_alphabet(labels: list[str]) -> bool:
    letters = list(string.ascii_lowercase[: len(labels)])
    return len(labels) > 1 and [label.lower() for label in labels] in (letters, letters[::-1])


def _is_lettered(table: Table) -> bool:
    return any(map(_is_alphabet, table.sides))


def _surrounds_a_tour(table: Table) -> bool:
    """Whether the body is a whole numbering, which fills much of it and goes beyond the labels."""
    cells = table.cells()
    steps = [cell for cell in cells if cell.isdigit() and cell != "0"]
    is_filled = len(steps) > max(len(table.body), table.width(), len(cells) // 2)
    return is_filled and is_whole_numbering(cells) and _headers_fit(table)


def _headers_fit(table: Table) -> bool:
    return all(len(_column_labels(text)) >= table.width() for _, text in table.headers)


def _has_both_axes(table: Table, files: int) -> bool:
    """Rows and columns that both count would hold 1 twice, which clues and steps cannot."""
    if not table.sides or not table.headers or files or not _headers_fit(table):
        return False
    _, header = table.headers[0]
    if header.startswith((",0,", ";0;", "\t0\t")):  # As pandas writes it.
        return len(table.sides) == 1 and table.sides[0][0] == "0"
    is_full_width = table.width() >= len(_column_labels(header)) - 1
    if len(table.sides) > 1 and (table.sides[0] != table.sides[1] or not is_full_width):
        return False
    return len(table.body) > 1 and not table.labels() <= {"0", "1"}


def _has_one_plain_axis(table: Table, files: int) -> bool:
    """Letters are never clues. Nor is a count from 0 beside plain marks, or a count beside many ones."""
    if table.sides and all(map(_is_alphabet, table.sides)):
        return True
    labels = table.labels()
    if len(table.headers) + len(table.sides) > 1 or not _headers_fit(table):
        return False
    if files:  # Ranks from 1 are dropped as the rows are split.
        return table.has_left and "0" in labels and (table.width() == files or len(labels) > 2)
    if len(labels) < 3:
        return False
    numbers = [cell.removesuffix(".0") for cell in table.cells() if cell[0].isdigit()]
    if not numbers:
        return "0" in labels
    return set(numbers) <= {"0", "1"} and numbers.count("1") > 1
