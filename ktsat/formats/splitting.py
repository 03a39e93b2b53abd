"""From the lines of a grid to its table. This is the one place that tells what parts the cells.

Lines are first parted at a delimiter, if they have one. If that leaves one column, its cells are the lines of a
grid in their turn, as in a frame or in quotes. Then blanks part the cells, or else each character is one.
"""

from __future__ import annotations

import csv
import math
import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ktsat.core.board import Array
from ktsat.formats.table import (
    HOLE_MARKS,
    ONE_CELL,
    WIDE_MARK,
    Table,
    check_room_for_tokens,
    from_characters,
    from_tokens,
    plain_mark,
)
from ktsat.formats.text import Line
from ktsat.runtime.errors import InputError

_DELIMITERS = "|;,"  # The first that occurs counts: a file of semicolons may have decimal commas.
# What may label a row that has no delimiter: "8", "B" or "2:".
_FIRST_LABEL = re.compile(r" *([0-9]+|[A-Za-z])[:)]?")
_LAST_LABEL = re.compile(r"([0-9]+|[A-Za-z]) *$")
_LONGEST_LABEL = 20  # Characters.

_TOKEN = re.compile(r"\S+")  # Anything up to the next blank.
# A row with one blank after each cell, where a cell is a token or is itself a blank.
_SINGLY_SPACED_ROW = re.compile(r"((\S+| ) )*+\S+")
# One cell of such a row.
_SINGLY_SPACED_CELL = re.compile(r"(\S+| )(?: |$)")

_LEFT, _RIGHT = 0, 1  # The two edges of a token's span.


@dataclass(frozen=True)
class Rows:
    """The lines of a grid, parted at their delimiter. Without one, each row is a single cell so far."""

    numbers: list[int]  # Of their lines.
    cells: list[list[str]]
    delimiter: str | None
    gaps: list[tuple[int, int]]  # As in a table.

    @cached_property
    def is_parted(self) -> bool:
        return any(len(row) > 1 for row in self.cells)

    @property
    def is_a_full_sheet(self) -> bool:
        """Then its rows of holes have delimiters too, and a blank line is no such row."""
        return self.delimiter in (",", ";") and self.is_parted and len(set(map(len, self.cells))) == 1

    def table(self) -> Table:
        if self.is_parted:
            table = from_tokens(self.numbers, self.cells)
        else:
            table = _spaced_or_packed(self.numbers, [text for (text,) in self.cells])
        return replace(table, gaps=self.gaps)

    def edge(self, is_left: bool) -> tuple[list[str], Rows]:
        """What stands first or last in each row, and the rows without that."""
        cuts = [
            _cut_cell(row, is_left) if self.is_parted else _cut_token(row[0], is_left) for row in self.cells
        ]
        return [label for label, _ in cuts], replace(self, cells=[rest for _, rest in cuts])


def _cut_cell(row: list[str], is_left: bool) -> tuple[str, list[str]]:
    label, rest = (row[0], row[1:]) if is_left else (row[-1], row[:-1])
    return plain_mark(label).rstrip(":)"), rest or [""]


def _cut_token(text: str, is_left: bool) -> tuple[str, list[str]]:
    if is_left and (found := _FIRST_LABEL.match(text)):
        return found[1], [" " * found.end() + text[found.end() :]]  # The columns still line up.
    if not is_left and (found := _LAST_LABEL.search(text, max(0, len(text.rstrip()) - _LONGEST_LABEL))):
        return found[1], [text[: found.start()]]
    return "", [text]


# Delimiters


def parted(lines: list[Line]) -> Rows:
    """There must be a line that is not blank."""
    delimiter = _delimiter_of([text for _, text in lines])
    numbers: list[int] = []
    texts: list[str] = []
    gaps = []
    for number, text in lines:
        if text.strip() or (delimiter == "\t" and "\t" in text):
            numbers.append(number)
            texts.append(text)
        elif texts:
            gaps.append((len(texts), number))
    gaps = [(row, number) for row, number in gaps if row < len(texts)]
    return _parted_at(delimiter, Rows(numbers, [[text] for text in texts], None, gaps))


def _parted_at(delimiter: str | None, whole: Rows) -> Rows:
    if delimiter is None:
        return whole
    texts = [text for (text,) in whole.cells]
    check_room_for_tokens(len(texts), max(text.count(delimiter) for text in texts) + 1)
    cells = _between_bars(texts) if delimiter == "|" else [cells_of(text, delimiter) for text in texts]
    rows = replace(whole, cells=cells, delimiter=delimiter)
    firsts = [row[0] for row in cells]
    is_one_column = not any("".join(row[1:]).strip() for row in cells)
    if not is_one_column or firsts == texts or (rows.is_parted and _are_single_cells(firsts)):
        return rows
    inner = replace(rows, cells=[[text] for text in firsts], delimiter="|" if delimiter == "|" else None)
    return _parted_at(_delimiter_of(firsts), inner)


def _delimiter_of(texts: list[str]) -> str | None:
    for delimiter in _DELIMITERS:
        if any(delimiter in text for text in texts):
            return delimiter
    filled = [text.strip() for text in texts if text.strip()]
    if any("\t" in text for text in filled):
        return "\t"
    # Tabs around a row of several marks are only indentation. Around a single cell, they say where it is.
    if any("\t" in text for text in texts if text.strip()) and _are_single_cells(filled):
        return "\t"
    return "," if all(text[0] == text[-1] == '"' for text in filled) else None


def _are_single_cells(texts: list[str]) -> bool:
    return all(ONE_CELL.fullmatch(text.strip()) for text in texts if text.strip())


def cells_of(line: str, delimiter: str) -> list[str]:
    """As a spreadsheet has them, the empty ones included."""
    if '"' not in line:
        return line.split(delimiter)
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"a quoted cell cannot be read: {error}") from None


def _between_bars(texts: list[str]) -> list[list[str]]:
    """Without the frame, which a row of a Markdown table may lack. Bars between groups of cells are blanks."""
    if 2 * sum(text.lstrip().startswith("|") for text in texts) > len(texts):
        texts = [text.lstrip().removeprefix("|") for text in texts]
    if 2 * sum(text.rstrip().endswith("|") for text in texts) > len(texts):
        texts = [text.rstrip().removesuffix("|") for text in texts]
    cells = [cells_of(text, "|") for text in texts]
    groups = {len(cell.split()) for row in cells for cell in row} - {0}
    if max(groups, default=0) <= 1 or max(map(len, cells)) == 1:
        return cells
    if len(groups) == 1:  # No cell is blank, so the spacing says nothing.
        return [text.replace("|", " ").split() for text in texts]
    return [[text.replace("|", " ")] for text in texts]


# Blanks, which may part two cells, or be a hole. A *token* is a run of characters between blanks.


def _spaced_or_packed(numbers: list[int], texts: list[str]) -> Table:
    """The cells, whether they stand apart or side by side."""
    texts = [text.rstrip().expandtabs() for text in texts]
    indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    texts = [text[indent:] for text in texts]
    if any(" " in text for text in texts):
        if _every_other_column_is_blank(texts):
            return from_characters(numbers, [text[::2] for text in texts], indent + 1, pitch=2)
        if _stand_apart(texts):
            return from_tokens(numbers, _in_columns(numbers, texts))
        if _may_be_spaced_unevenly(texts):
            raise InputError(
                f"the blanks from line {numbers[0]} on could be spacing or holes: "
                "draw one character a cell, with a full stop for each hole"
            )
    if _is_one_column_of_steps(texts):
        return from_tokens(numbers, [[text.strip()] for text in texts])
    return from_characters(numbers, texts, indent + 1, pitch=1)


def _every_other_column_is_blank(texts: list[str]) -> bool:
    return not any(text[1::2].strip() for text in texts)


def _is_one_column_of_steps(texts: list[str]) -> bool:
    """From ten rows on, its numbers have several digits, which are not several cells."""
    if len(texts) < 10 or max(map(len, texts)) >= 10:
        return False
    return {text.strip() for text in texts} == {str(step) for step in range(1, len(texts) + 1)}


def _may_be_spaced_unevenly(texts: list[str]) -> bool:
    """Lone marks in full rows are more likely spaced than a board whose every other column is holes."""
    width = len(texts[0].split())
    if width < 3 or len(texts) < 2:
        return False
    return all(_is_a_full_row_of_lone_marks(text, width) for text in texts)


def _is_a_full_row_of_lone_marks(text: str, width: int) -> bool:
    tokens = text.split()
    if len(tokens) != width or text[0].isspace():
        return False
    return set(map(len, tokens)) in ({1}, {2})


# Whether blanks part the cells


def _stand_apart(texts: list[str]) -> bool:
    """Whether blanks part the cells, as opposed to being holes among packed marks."""
    tokens = _tokens_if_all_are_cells(texts)
    if tokens is None or _are_packed_bits(tokens):
        return False
    if any(map(WIDE_MARK.fullmatch, tokens)):
        return _are_drawn_wide(texts, tokens)
    if all(len(text.split()) <= 1 for text in texts):
        return False
    # Where holes have a mark of their own, or there are numbers, blanks are not needed as holes.
    has_numbers = any(token[-1].isdigit() for token in tokens)
    return has_numbers or not tokens.isdisjoint(HOLE_MARKS)


def _tokens_if_all_are_cells(texts: list[str]) -> set[str] | None:
    """The distinct tokens, unless one of them must be several cells."""
    tokens: set[str] = set()
    for text in texts:
        fresh = set(text.split()) - tokens
        if not all(ONE_CELL.fullmatch(token) or WIDE_MARK.fullmatch(token) for token in fresh):
            return None
        tokens |= fresh
    return tokens


def _are_packed_bits(tokens: set[str]) -> bool:
    """Whether tokens such as 000 and 11 are runs of marks, and not numbers."""
    has_only_bits = set("".join(tokens)) <= {"0", "1"}
    return has_only_bits and tokens not in ({"0", "1"}, {"00", "01"})


def _are_drawn_wide(texts: list[str], tokens: set[str]) -> bool:
    """Whether tokens such as ## are single marks, drawn wide to match the numbers or each other."""
    row_lengths = {len(text.split()) for text in texts}
    if len(row_lengths) > 1 or max(row_lengths) < 2:
        return False
    widths = {len(token) for token in tokens if WIDE_MARK.fullmatch(token)}
    has_only_squares = all(token[0] in "#SE" for token in tokens)  # Then the blanks must be the holes.
    has_a_narrow_mark = any(len(token) == 1 and not token.isalnum() for token in tokens)
    return len(widths) == 1 and not has_only_squares and not has_a_narrow_mark


# Which column each token stands in


def _in_columns(numbers: list[int], texts: list[str]) -> list[list[str]]:
    """Where the cells line up, a gap in a column is a hole. Where they do not, they are taken in order."""
    check_room_for_tokens(len(texts), max(len(text.split()) for text in texts))
    rows = [text.split() for text in texts]
    spans = [_spans(text) for text in texts]
    columns = _evenly_spaced_columns(spans)
    if columns is not None:
        return _placed(rows, columns)
    if len(set(map(len, rows))) == 1:  # No row lacks a cell.
        return rows
    columns = _unevenly_spaced_columns(spans)
    if columns is not None:
        return _placed(rows, columns)
    if not any(text.startswith("  ") or "   " in text for text in texts):  # No gap has room for a cell.
        return rows
    return [_singly_spaced(number, text) for number, text in zip(numbers, texts, strict=True)]


def _spans(text: str) -> Array:
    """A row for each token: where it begins, and where it ends."""
    return np.array([token.span() for token in _TOKEN.finditer(text)]).reshape(-1, 2)


def _evenly_spaced_columns(spans: list[Array]) -> list[Array] | None:
    """Each token's column, if all right edges, or all left edges, are multiples of one pitch apart."""
    every = np.concatenate(spans)
    widest = int((every[:, _RIGHT] - every[:, _LEFT]).max())
    for edge in (_RIGHT, _LEFT):
        leftmost = every[:, edge].min()
        pitch = math.gcd(*np.unique(every[:, edge] - leftmost).tolist())
        if pitch > widest:
            return [(row[:, edge] - leftmost) // pitch for row in spans]
    return None


def _unevenly_spaced_columns(spans: list[Array]) -> list[Array] | None:
    """Each token's column, where a column is a run of positions at which some row is not blank."""
    every = np.concatenate(spans)
    change = np.zeros(every.max() + 1, dtype=np.int64)
    np.add.at(change, every[:, _LEFT], 1)
    np.add.at(change, every[:, _RIGHT], -1)
    is_covered = np.cumsum(change) > 0
    is_a_border = np.diff(is_covered, prepend=False)
    column_at = np.cumsum(is_a_border) // 2  # Each column has two borders.
    columns = [column_at[row[:, _LEFT]] for row in spans]
    if any((np.diff(row) == 0).any() for row in columns):  # Two tokens of one row share a column.
        return None
    return columns


def _placed(rows: list[list[str]], columns: list[Array]) -> list[list[str]]:
    """Each token in its column, with blank cells between."""
    placed = []
    for row, where in zip(rows, columns, strict=True):
        token_at = dict(zip(where.tolist(), row, strict=True))
        placed.append([token_at.get(col, "") for col in range(max(token_at, default=0) + 1)])
    return placed


def _singly_spaced(number: int, text: str) -> list[str]:
    if not _SINGLY_SPACED_ROW.fullmatch(text):
        raise InputError(
            f"line {number} has gaps, but its cells stand in no columns: draw each hole as a full stop"
        )
    return [cell.strip() for cell in _SINGLY_SPACED_CELL.findall(text)]
