"""Step 2 of reading a grid: split its lines into cells, at brackets, at a delimiter, or else by spacing.py.

Throughout, `texts` are the rows of the grid, and `numbers` are their lines in the file.
"""

from __future__ import annotations

import csv
import re

from ktsat.core.errors import InputError
from ktsat.formats.cells import ONE_CELL, Cells, Line, check_room_for_tokens, from_tokens, tokens_of
from ktsat.formats.labels import without_ranks
from ktsat.formats.spacing import spaced_or_packed

# A row in which each cell has brackets of its own: "[#][ ][12]".
_ROW_OF_BOXES = re.compile(r"(\s*\[[^][,]{0,9}\]){2,}\s*")
# What stands in one such box.
_BOX = re.compile(r"\[(.*?)\]")
# What stands in brackets with no others inside: one row of a matrix.
_MATRIX_ROW = re.compile(r"\[([^\[\]]*)\]")
# One item of such a row: text in either kind of quotes, or whatever runs up to a blank or comma.
_MATRIX_ITEM = re.compile(r"""\"[^"]*"|'[^']*'|[^\s,]+""")
# All that a matrix consists of: rows, and the blanks, commas and brackets around them.
_MATRIX_PART = re.compile(r"\[[^\[\]]*\]|[\s,\[\]]")
# Rows of numbers with a semicolon between them: "1 4 7; 6 9 2".
_ROWS_ON_ONE_LINE = re.compile(r"\d++( ++\d++)++( *+; *+\d++( ++\d++)++)++")

_NESTING_WITHIN = 1000  # Characters. A matrix shows this early how deep it is nested.
_DELIMITERS = "|;,"  # The first that occurs counts: a file of semicolons may have decimal commas.


def split_cells(lines: list[Line], has_ranks: bool) -> Cells:
    """`has_ranks` says that the rows may carry chess ranks, which are dropped."""
    rows = _rows_among(lines)
    if len(rows) > 1 and rows[-1][1].strip() == ";" and not any(";" in text for _, text in rows[:-1]):
        rows.pop()  # It ends a statement.
    numbers = [number for number, _ in rows]
    texts = [text for _, text in rows]
    if has_ranks:
        texts = without_ranks(texts)
    if all(map(_ROW_OF_BOXES.fullmatch, texts)):
        return from_tokens(numbers, [[cell.strip() for cell in _BOX.findall(text)] for text in texts])
    if texts[0].lstrip().startswith("["):
        return _matrix(numbers, "\n".join(texts).strip())
    texts = _without_row_ends(_without_quotes(texts))
    if len(texts) == 1 and _ROWS_ON_ONE_LINE.fullmatch(texts[0].strip()):
        return from_tokens(numbers * (texts[0].count(";") + 1), list(map(tokens_of, texts[0].split(";"))))
    cells = _delimited_or_not(numbers, texts)
    if _is_a_full_sheet(texts):  # Its rows of holes have separators too, so a blank line is none.
        return cells
    inside = {number for number, _ in lines if numbers[0] < number < numbers[-1]}
    cells.gaps = sorted(inside - set(numbers))
    return cells


def _is_a_full_sheet(texts: list[str]) -> bool:
    separators = {text.count(",") + text.count(";") for text in texts}
    return len(separators) == 1 and 0 not in separators


def _rows_among(lines: list[Line]) -> list[Line]:
    """Those that are not blank. Where tabs part the cells, a line of tabs is a row too."""
    is_tabbed = any("\t" in text.strip() for _, text in lines) or _is_sparse_sheet(lines)
    return [(number, text) for number, text in lines if text.strip() or (is_tabbed and "\t" in text)]


def _is_sparse_sheet(lines: list[Line]) -> bool:
    """Whether every line has the same tabs, around at most one cell, and a clue is among those."""
    tabs = {text.count("\t") for _, text in lines}
    if len(tabs) > 1 or 0 in tabs:
        return False
    cells = {text.strip() for _, text in lines} - {""}
    return all(map(ONE_CELL.fullmatch, cells)) and any(map(str.isdigit, cells - {"0", "1"}))


def _matrix(numbers: list[int], text: str) -> Cells:
    """From nested lists, as JSON, Python or NumPy prints them."""
    if text.count("[") != text.count("]"):
        raise InputError(f"the matrix from line {numbers[0]} has unmatched brackets: is the file cut short?")
    rows = [_MATRIX_ITEM.findall(row) for row in _MATRIX_ROW.findall(text)]
    if text.count("[") == 1 and rows and _are_quoted(rows[0]):  # One string a row: ["#.", "##"].
        texts = [item[1:-1] for item in rows[0]]
        return spaced_or_packed(list(range(1, len(texts) + 1)), texts)
    has_stray_text = _MATRIX_PART.sub("", text) != ""
    is_too_deep = "[[[" in "".join(text[:_NESTING_WITHIN].split())
    if has_stray_text or is_too_deep:
        raise InputError(f"the matrix from line {numbers[0]} is not a list of rows, such as [[1, 0], [1, 1]]")
    if len(numbers) != len(rows):  # Rows are not lines, so messages point at the first line.
        numbers = [numbers[0]] * len(rows)
    return from_tokens(numbers, [[item.strip("\"' ") for item in row] for row in rows])


def _are_quoted(items: list[str]) -> bool:
    return len(items) > 0 and all(item[0] in "\"'" for item in items)


def _without_quotes(texts: list[str]) -> list[str]:
    """A spreadsheet that took each row for one cell has put each in quotes."""
    if _all_enclosed(texts, '"') and all(text.count('"') == 2 for text in texts):
        return [text.strip()[1:-1] for text in texts]
    return texts


def _without_row_ends(texts: list[str]) -> list[str]:
    """Drop semicolons or commas that end rows of several cells, and part none."""
    for separator in ";,":
        if not any(separator in text for text in texts):
            continue
        bare = [text.rstrip(separator + " ") for text in texts]
        if any(separator in text for text in bare):
            break
        if not all(ONE_CELL.fullmatch(text.strip()) for text in bare if text):
            texts = bare
    return texts


def _all_enclosed(texts: list[str], mark: str) -> bool:
    return all(text.startswith(mark) and text.endswith(mark) for text in map(str.strip, texts))


def _delimited_or_not(numbers: list[int], texts: list[str]) -> Cells:
    delimiter = _delimiter_of(texts)
    if delimiter is None:
        return spaced_or_packed(numbers, texts)
    if delimiter == "|":
        texts = [text.strip() for text in texts]
        if _all_enclosed(texts, "|"):
            texts = [text[1:-1] for text in texts]
        if not any("|" in text for text in texts):  # The bars were only a frame.
            return spaced_or_packed(numbers, texts)
    check_room_for_tokens(len(texts), max(text.count(delimiter) for text in texts) + 1)
    return from_tokens(numbers, [_split(text, delimiter) for text in texts])


def _delimiter_of(texts: list[str]) -> str | None:
    for delimiter in _DELIMITERS:
        if any(delimiter in text for text in texts):
            return delimiter
    if any("\t" in text.strip() for text in texts):
        return "\t"
    # Tabs around a row of several marks are only indentation. Around a single cell, they say where it is.
    if any("\t" in text for text in texts) and all(
        map(ONE_CELL.fullmatch, filter(None, map(str.strip, texts)))
    ):
        return "\t"
    return None


def _split(text: str, delimiter: str) -> list[str]:
    if '"' not in text:
        return [cell.strip() for cell in text.split(delimiter)]
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"a quoted cell cannot be read: {error}") from None
    return [cell.strip() for cell in cells]
