"""Splitting rows that have no delimiter. A blank in them may part two cells, or be a hole.

Throughout, `texts` are the rows of the grid, and `numbers` are their lines in the file. A *token* is a run of
characters between blanks.
"""

from __future__ import annotations

import math
import re

import numpy as np

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.formats.cells import (
    HOLE_MARKS,
    ONE_CELL,
    WIDE_MARK,
    Cells,
    check_room_for_tokens,
    from_characters,
    from_tokens,
)

_TOKEN = re.compile(r"\S+")  # Anything up to the next blank.
# A row with one blank after each cell, where a cell is a token or is itself a blank.
_SINGLY_SPACED_ROW = re.compile(r"((\S+| ) )*+\S+")
# One cell of such a row.
_SINGLY_SPACED_CELL = re.compile(r"(\S+| )(?: |$)")

_LEFT, _RIGHT = 0, 1  # The two edges of a token's span.


def spaced_or_packed(numbers: list[int], texts: list[str]) -> Cells:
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
