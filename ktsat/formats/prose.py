"""Telling a text of prose from a grid with titles. Once its words are dropped, a rule may look like a row."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ktsat.core.errors import InputError
from ktsat.core.words import quoted
from ktsat.formats.decoding import tidy
from ktsat.formats.lines import Found

# A rule of Markdown or reST, in a character that nobody draws a board with: "---", "_ _ _" or "=== ====".
# Stars and number signs also make rules, and dots an ellipsis, but a row of them may well be a board.
_RULE = re.compile(r"([-_=~^\u2010-\u2015])(?: *\1){2,}")
_TABLE_DELIMITER = re.compile(r"(?=.*\|)(?=.*(?:--|:-|-:))[-|: ]+")
_CLOSING_BRACKETS = re.compile(r"[)\]}][)\]};, ]*")


def refuse_prose(found: Found, spelling: Mapping[str, Any]) -> None:
    """Refuse what is left among words, if it cannot be meant as a board. In doubt, it is a board."""
    if not found.dropped or _is_vouched_for(found, spelling):
        return
    rows = [(number, line) for number, line in found.lines if line.strip()]
    if rows and _cannot_be_a_board([line.strip() for _, line in rows]):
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


def _cannot_be_a_board(rows: list[str]) -> bool:
    """Only brackets come several in a row: two rules, one below the other, are a drawing."""
    if all(map(_CLOSING_BRACKETS.fullmatch, rows)):
        return True
    first, *others = rows
    return not others and bool(_RULE.fullmatch(first) or _TABLE_DELIMITER.fullmatch(first))
