"""The ways in which people part the entries of a list, where any text may be an entry."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable
from functools import partial

DELIMITERS = ",;\t|"

_ARROW = r"\s*(?:<?[-=]+>|[→⟶⇒➔↔]|(?<=\s)[-–—>]+(?=\s))\s*"
# A text in quotes. An apostrophe inside a word opens none.
_QUOTED = r"""(?<![\w'"])(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""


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


def cells_of(line: str, delimiter: str) -> list[str]:
    """As a spreadsheet has them, the empty ones included."""
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
    except csv.Error:
        return [line]


def _filled_cells(delimiter: str, line: str) -> list[str]:
    return [cell for cell in cells_of(line, delimiter) if cell]


# Of two that do equally well, the first wins.
WAYS_TO_PART: tuple[Callable[[str], list[str]], ...] = (
    _whole_line,
    str.split,
    *(partial(_filled_cells, delimiter) for delimiter in DELIMITERS),
    *map(_parted_by, (_ARROW, ",", ";", rf"{_ARROW}|[\s;]", rf"{_ARROW}|[\s,;]", rf"{_ARROW}|[\s,;–—-]")),
)
