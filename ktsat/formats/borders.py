"""The level rules of a drawn table, and cells that are several lines tall."""

from __future__ import annotations

import re
from itertools import pairwise

from ktsat.formats.cells import ONE_CELL, Line, tokens_of

# What can only be a border: "+--+--+", or a line of box-drawing characters with a level stroke among them.
_BORDER = re.compile(r"\s*\+(?:[-=:]+\+)+\s*|(?=.*[─━═┄┅┈┉╌╍])[\s|─-╿]+")
# A rule in plain characters, unless it is a row of holes: "------", "--+---", "|===|===|" or "--  --".
_STROKES = re.compile(r"(?=.*(--|==|__))[-=_+|:\s]+")
# A digit that can only be part of a step, as 0 and 1 may be marks.
_HIGH_DIGIT = re.compile(r"[2-9]")


def is_border(line: str) -> bool:
    return _BORDER.fullmatch(line) is not None


def without_rules(lines: list[Line], borders: list[int], marks: str) -> list[Line]:
    """One line for each row. `borders` are the numbers of the lines that are already known to be rules."""
    rules = _rules_among(lines, marks)
    rows = [(number, text) for number, text in lines if number not in rules]
    return _with_flat_cells(rows, sorted({*borders, *rules}))


def _rules_among(lines: list[Line], marks: str) -> set[int]:
    """The numbers of the lines of strokes that are not built like the rows."""
    strokes = {number: text.strip() for number, text in lines if _STROKES.fullmatch(text)}
    rows = [text.strip() for number, text in lines if text.strip() and number not in strokes]
    if not strokes or not rows:
        return set()
    cells = {token for row in rows for token in tokens_of(row)}
    rules = {
        text
        for text in set(strokes.values())
        if set(text).isdisjoint(marks) and cells.isdisjoint(tokens_of(text)) and _is_rule(text, rows, cells)
    }
    return {number for number, text in strokes.items() if text in rules}


def _is_rule(strokes: str, rows: list[str], cells: set[str]) -> bool:
    if "|" not in strokes and all("|" in row for row in rows):
        return True
    if "=" in strokes or "+" in strokes:
        return not any("=" in cell or "+" in cell for cell in cells)
    has_separate_cells = any(len(tokens_of(row)) > 1 for row in rows) and all(map(ONE_CELL.fullmatch, cells))
    if len(tokens_of(strokes)) == 1:
        return has_separate_cells
    if "|" in strokes:
        return "---" in strokes or "___" in strokes
    # One stroke for each column could be a row of wide holes, but those would stand one blank apart.
    return has_separate_cells and "  " in strokes and any(map(_HIGH_DIGIT.search, cells))


def _with_flat_cells(lines: list[Line], rules: list[int]) -> list[Line]:
    """Where every band between two rules is one row of tall cells, a single line stands for each band."""
    text_of = dict(lines)
    bands = [range(above + 1, below) for above, below in pairwise(rules) if below > above + 1]
    if len(bands) < 2 or min(map(len, bands)) < 2:
        return lines
    for band in bands:
        row = _flattened([text_of.get(number, "") for number in band])
        if row is None:
            return lines
        for number in band:
            del text_of[number]
        text_of[band[len(band) // 2]] = row
    return sorted(text_of.items())


def _flattened(band: list[str]) -> str | None:
    """The band as one line, if its lines have the same bars and no cell holds two things."""
    bars = {text.count("|") for text in band}
    if len(bars) > 1 or 0 in bars:
        return None
    cells = []
    for pieces in zip(*(text.split("|") for text in band), strict=True):
        filled = [piece for piece in pieces if piece.strip()]
        if len(filled) > 1:
            return None
        cells.append(filled[0] if filled else pieces[0])
    return "|".join(cells)
