"""Step 1 of reading a grid: find its lines among titles, borders, fences and labels."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from ktsat.core.errors import InputError
from ktsat.core.words import quoted
from ktsat.formats.labels import is_line_of_files
from ktsat.formats.options import parse_options_line

Line = tuple[int, str]  # Its number in the file, and its text.

# The `ktsat:` line and its options, perhaps as a comment, a quotation or a spreadsheet's cell.
_OPTIONS = re.compile(r"""[\s#/;"'%>*`]*ktsat:(.*?)[\s,;"`]*$""", re.IGNORECASE)
# A Markdown fence: "```text".
_FENCE = re.compile(r"\s*(```|~~~)[\w ]*$")
# The line under the header of a Markdown table: "|---|:-:|".
_TABLE_RULE = re.compile(r"\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*$")
# A level border of a drawn box: "+--+--+" or "┌──┬──┐".
_BORDER = re.compile(r"\s*(\+(?:[-=]+\+)+|[┌├└╔╠╚┏┣┗][─━═┬┼┴╦╬╩┳╋┻┐┤┘╗╣╝┓┫┛]+)\s*$")
# What may underline a title: "===" or "---".
_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*$")
# How a Markdown heading begins: "### Title".
_HEADING = re.compile(r"#+ +\w")
# The words that programs print for 1 and 0.
_TRUTH_VALUE = re.compile(r"\b(true|false|null|none)\b", re.IGNORECASE)
# Two or more letters in a row.
_LETTERS = re.compile(r"[^\W\d_]{2,}")
# The code before a matrix: "board = np.array(" in front of "[[".
_CODE_BEFORE = re.compile(r"^ *(?=\w)(\w+ *= *)?([\w.]+\()?(?=\[\s*(\[|$))", re.MULTILINE)
# The code after it: ", dtype=int8)".
_CODE_AFTER = re.compile(r"(?<=\])(, *dtype=[\w.]+)?\);?\s*$")
# A line that is only two numbers: "3x4", "# 3 x 4" or "3 4".
_SIZE = re.compile(r"[#\s]*(?P<first>\d{1,9})(?P<between> *[x×] *| +)(?P<second>\d{1,9})\s*")
# A digit that can only be part of a step, as 0 and 1 may be marks.
_HIGH_DIGIT = re.compile(r"[2-9]")

_PLAIN_BARS = str.maketrans("│┃║", "|||")
_LETTERS_THAT_ARE_MARKS = "XxOoSsEe"
_COMMON_MARKS = ("#", ".", "x", "X")
_CODE_WITHIN = 10_000  # Characters from the top.
_LONGEST_SIZE = 100  # Characters.


@dataclass
class Found:
    """The lines of a grid, and what stood around them."""

    lines: list[Line] = field(default_factory=list)  # Blank ones inside the grid included.
    options: dict[str, Any] | None = None  # None if there is no `ktsat:` line.
    dropped: list[Line] = field(default_factory=list)  # Titles and the like.
    files: bool = False  # A line of chess files was dropped.


def find_lines(text: str, marks: str) -> Found:
    """`marks` are the characters that the user has named, which therefore make no word."""
    found = Found()
    lines, wordy = _sift(_without_code(text), marks, found)
    _keep_rows_with_slips(lines, wordy)
    found.dropped = [(number, line) for number, line in lines if number in wordy]
    found.lines = _without_table_rule(_between_titles(lines, wordy))
    if _states_the_size([line for _, line in found.lines if line.strip()]):
        found.dropped.append(found.lines.pop(0))
    return found


def _without_code(text: str) -> str:
    before = _CODE_BEFORE.search(text[:_CODE_WITHIN])
    if before is None:
        return text
    return _CODE_AFTER.sub("", text[: before.start()] + text[before.end() :])


def _sift(text: str, marks: str, found: Found) -> tuple[list[Line], set[int]]:
    """The lines that may be rows, and the numbers of those with words. Options and files go into `found`."""
    # Any letter that is no mark.
    plain_letter = re.compile(rf"[^\W\d_{_LETTERS_THAT_ARE_MARKS}{re.escape(marks)}]")
    lines: list[Line] = []
    wordy: set[int] = set()
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isascii():
            line = line.translate(_PLAIN_BARS)
        if plain_letter.search(line):
            if options := _OPTIONS.match(line):
                found.options = (found.options or {}) | parse_options_line(options[1], number)
                continue
            if not plain_letter.search(_TRUTH_VALUE.sub("", line)):
                line = _TRUTH_VALUE.sub(_as_digit, line)
            if is_line_of_files(line):
                found.files = True
                continue
            if any(map(plain_letter.search, _LETTERS.findall(line))):
                wordy.add(number)
        if not _FENCE.match(line) and not _BORDER.match(line):
            lines.append((number, line))
    return lines, wordy


def _as_digit(truth_value: re.Match[str]) -> str:
    return "1" if truth_value[0].lower() == "true" else "0"


# Titles


def _keep_rows_with_slips(lines: list[Line], wordy: set[int]) -> None:
    """A row with a slip in it is no title. Take it out of `wordy`, so that the slip is reported."""
    text_of = dict(lines)
    for number in list(wordy):
        line = text_of.get(number, "").strip()
        beside = [text_of.get(other, "").strip() for other in (number - 1, number + 1) if other not in wordy]
        if any(_is_like_row(line, row) for row in beside):
            wordy.discard(number)


def _is_like_row(line: str, row: str) -> bool:
    """Whether a line with letters in it is built like the row beside it."""
    for delimiter in ",;|\t":
        if delimiter in row and line.count(delimiter) == row.count(delimiter):
            return _are_mostly_marks([cell.strip(' "') for cell in line.split(delimiter)])
    if _is_row_and_remark(line, row):
        return not _HEADING.match(line)
    if len(line) != len(row) or " " in line:
        return False
    shared = [mark for mark in line if mark in row]
    return 2 * len(shared) >= len(line)


def _are_mostly_marks(cells: list[str]) -> bool:
    marks = [cell for cell in cells if cell.isdigit() or cell in _COMMON_MARKS]
    words = [cell for cell in cells if len(cell) > 1 and not cell.isdigit()]
    if len(cells) == 2:  # One of each is as likely a label and its value.
        return len(marks) > len(words)
    return len(marks) >= len(words)


def _is_row_and_remark(line: str, row: str) -> bool:
    """Whether the line has marks for as long as the row, then a blank, and then more."""
    width = len(row)
    if not 2 < width < len(line):
        return False
    return line[width] == " " and set(line[:width]) <= set(row + "#.SE")


def _between_titles(lines: list[Line], wordy: set[int]) -> list[Line]:
    """The lines from the first row to the last."""
    text_of = dict(lines)
    rows = [
        index
        for index, (number, line) in enumerate(lines)
        if line.strip() and number not in wordy and not _underlines_a_title(number, text_of, wordy)
    ]
    if not rows:
        raise _no_grid([(number, line) for number, line in lines if number in wordy])
    first, last = rows[0], rows[-1]
    # In a file of tab-separated cells, a line of tabs alone is a row of holes.
    while first > 0 and _is_only_tabs(lines[first - 1]):
        first -= 1
    while last + 1 < len(lines) and _is_only_tabs(lines[last + 1]):
        last += 1
    for number, line in lines[first:last]:
        if number in wordy:
            raise InputError(
                f"line {number} holds words inside the grid, {quoted(line.strip())}: move it above or below, "
                "or if these are marks, name them with --square and --hole"
            )
    return lines[first : last + 1]


def _underlines_a_title(number: int, text_of: dict[int, str], wordy: set[int]) -> bool:
    line = text_of[number]
    if number - 1 not in wordy or not _UNDERLINE.match(line):
        return False
    if "=" in line:
        return True
    # Dashes might instead be a row of holes, so they must fit the title and not the next row.
    above, own, below = (len(text_of.get(each, "").strip()) for each in (number - 1, number, number + 1))
    return own == above and own != below


def _is_only_tabs(line: Line) -> bool:
    _, text = line
    return set(text) == {"\t"}


def _no_grid(titles: list[Line]) -> InputError:
    if not titles:
        return InputError("the file is empty: draw squares as # and holes as a full stop, one row a line")
    number, line = titles[0]
    return InputError(
        f"there is no grid, only words such as {quoted(line.strip())} on line {number}: "
        "draw squares as # and holes as a full stop, or name the marks with --square and --hole"
    )


# What stands first in a grid, and is no row


def _without_table_rule(lines: list[Line]) -> list[Line]:
    """Drop the rule of a Markdown table, and its header if that is empty."""
    for index, (_, line) in enumerate(lines[:2]):
        below = lines[index + 1 :]
        if _is_table_rule(line, below):
            header = [(number, text) for number, text in lines[:index] if text.strip(" |\t")]
            rest = header + below
            return rest or lines
    return lines


def _is_table_rule(line: str, below: list[Line]) -> bool:
    if "|" not in line or not _TABLE_RULE.match(line):
        return False
    if "--" in line or ":" in line:
        return True
    # "|-|-|" could be a row of holes, but not if the rows below it are padded.
    return " " not in line and any(" " in text for _, text in below[:2])


def _states_the_size(lines: list[str]) -> bool:
    """Whether the first line is the size of what follows, as "3x4", "3 4" or a square's "5"."""
    if len(lines) < 2:
        return False
    first, *rows = lines
    if len(rows) > 1 and first.rstrip() == str(len(rows)):
        is_wide_enough = min(map(len, rows)) >= len(rows)
        return is_wide_enough and not any(map(_HIGH_DIGIT.search, rows))
    size = _SIZE.fullmatch(first[:_LONGEST_SIZE])
    if size is None or len(rows) not in (int(size["first"]), int(size["second"])):
        return False
    if size["between"].strip():  # "3x4" is a row itself, if x is one of the marks.
        return not any("x" in row for row in rows)
    # And so is "3 4", in a grid that is two cells wide.
    return "#" not in first and max(len(row.split()) for row in rows) != 2
