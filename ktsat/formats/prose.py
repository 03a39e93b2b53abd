"""Telling a text of prose from a grid with titles. Once its words are dropped, a rule may look like a row."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ktsat.core.errors import InputError
from ktsat.core.words import quoted
from ktsat.formats.cells import Line
from ktsat.formats.decoding import tidy
from ktsat.formats.lines import Found

# What adorns a text, or closes its code: "|---|---|", "* * *", "..." or "});".
_PUNCTUATION = re.compile(r"[-_*=~+^|:;.,/\\<>()\[\]{}'\"`\s\u2010-\u2027]+")
_ROW_OF_DOTS = "...."  # More than an ellipsis has.

_MOST_ORNAMENTS = 2  # Lines. More of them in one block are a drawing.
_MOST_TITLES = 2  # Lines, above or below a board of one row.


def refuse_prose(found: Found, spelling: Mapping[str, Any]) -> None:
    """Refuse a line or two that are more likely part of the words around them than a board."""
    if not found.dropped or _is_vouched_for(found, spelling):
        return
    rows = [(number, line) for number, line in found.lines if line.strip()]
    words = [number for number, _ in found.dropped]
    is_lost = _is_lost_among(rows, words) and not spelling.get("size")  # That folds a grid on one line.
    if rows and (is_lost or _only_adorns(rows, words)):
        number, line = rows[0]
        raise InputError(
            f"this is prose, and no mask: all that could be a board is {quoted(line.strip())} on line {number}. "
            "If it is one, name its marks with --square, or delete the words around it"
        )


def _is_vouched_for(found: Found, spelling: Mapping[str, Any]) -> bool:
    """Whether the file or the user says that these lines are a grid."""
    if found.options is not None or found.size or found.is_measured or spelling.get("layers"):
        return True
    named = tidy((spelling.get("square") or "") + (spelling.get("hole") or ""))
    return any(mark in line for mark in named.replace(" ", "") for _, line in found.lines)


def _is_lost_among(rows: list[Line], words: list[int]) -> bool:
    """Whether it is one line, with words on both sides or many on one. `words` has the numbers of those."""
    if len(rows) != 1:
        return False
    ((number, _),) = rows
    return len(words) > _MOST_TITLES or min(words) < number < max(words)


def _only_adorns(rows: list[Line], words: list[int]) -> bool:
    if len(rows) > min(_MOST_ORNAMENTS, len(words)):
        return False
    return all(_PUNCTUATION.fullmatch(line) and _ROW_OF_DOTS not in line for _, line in rows)
