"""Step 1 of reading a grid: find its lines among titles, rules, fences and labels."""

from __future__ import annotations

import re
import string
from dataclasses import dataclass, field
from typing import Any

from ktsat.core.errors import InputError
from ktsat.core.words import quoted
from ktsat.formats.options import parse_options_line

Line = tuple[int, str]  # Its number in the file, and its text.

_OPTIONS = re.compile(r"""[\s#/;"'%>*`]*ktsat:(.*?)[\s,;"`]*$""", re.IGNORECASE)
_FENCE = re.compile(r"\s*(```|~~~)[\w ]*$")
_RULE = re.compile(r"\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*$")
_BOX = re.compile(r"\s*(\+(?:[-=]+\+)+|[┌├└╔╠╚┏┣┗][─━═┬┼┴╦╬╩┳╋┻┐┤┘╗╣╝┓┫┛]+)\s*$")
_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*$")
_BOOLEANS = re.compile(r"\b(true|false|null|none)\b", re.IGNORECASE)
_ASSIGNMENT = re.compile(
    r"^ *(?=\w)(\w+ *= *)?([\w.]+\()?(?=\[\s*(\[|$))", re.MULTILINE
)  # As in board = array([[
_BARS = str.maketrans("│┃║", "|||")


@dataclass
class Found:
    lines: list[Line] = field(default_factory=list)  # Blank ones inside the grid included.
    options: dict[str, Any] | None = None
    dropped: list[Line] = field(default_factory=list)
    files: bool = False  # A line of chess files was dropped.


def find_lines(text: str, marks: str) -> Found:
    """`marks` are the characters that the user has named, which therefore make no word."""
    found, lines = Found(), []
    word = re.compile(rf"[^\W\d_XxOoSsEe{re.escape(marks)}]")
    wordy = []
    if assignment := _ASSIGNMENT.search(text[:10_000]):
        text = re.sub(
            r"(?<=\])(, *dtype=[\w.]+)?\);?\s*$", "", text[: assignment.start()] + text[assignment.end() :]
        )
    for number, line in enumerate(text.split("\n"), 1):
        if not line.isascii():
            line = line.translate(_BARS)
        if word.search(line):
            if options := _OPTIONS.match(line):
                found.options = (found.options or {}) | parse_options_line(options[1], number)
                continue
            if not word.search(_BOOLEANS.sub("", line)):
                line = _BOOLEANS.sub(lambda each: "1" if each[0].lower() == "true" else "0", line)
            if _is_files(line):
                found.files = True
                continue
            if any(word.search(run) for run in re.findall(r"[^\W\d_]{2,}", line)):
                wordy.append(number)
        if not (_FENCE.match(line) or _BOX.match(line)):
            lines.append((number, line))
    found.lines = _without_table_rule(_without_titles(lines, set(wordy), found))
    if _states_the_size([line for _, line in found.lines if line.strip()]):
        found.dropped.append(found.lines.pop(0))
    return found


def _states_the_size(lines: list[str]) -> bool:
    """Whether the first line is the size of what follows, as "3x4", "3 4" or a square's "5"."""
    if len(lines) > 2 and lines[0].rstrip() == str(len(lines) - 1):
        return min(map(len, lines[1:])) >= len(lines) - 1 and not any(
            re.search(r"[2-9]", row) for row in lines[1:]
        )
    size = re.fullmatch(r"[#\s]*(\d{1,9})( *[x×] *| +)(\d{1,9})\s*", lines[0][:100])
    if not size or len(lines) - 1 not in (int(size[1]), int(size[3])) or len(lines) < 2:
        return False
    if size[2].strip():
        return "x" not in "".join(lines[1:])
    return "#" not in lines[0] and max(len(line.split()) for line in lines[1:]) != 2


def _is_files(line: str) -> bool:
    letters = re.sub(r'[\s,;|"]', "", line).lower()
    return len(letters) > 1 and letters in (
        string.ascii_lowercase[: len(letters)],
        string.ascii_lowercase[len(letters) - 1 :: -1],
    )


def _without_titles(lines: list[Line], wordy: set[int], found: Found) -> list[Line]:
    texts = dict(lines)
    for number in list(wordy):
        # A row with a slip in it is no title: it is kept, so that the slip is reported.
        beside = [texts.get(other, "").strip() for other in (number - 1, number + 1) if other not in wordy]
        if any(_is_row_like(texts.get(number, "").strip(), row) for row in beside):
            wordy.discard(number)
    plain = [
        index
        for index, (number, line) in enumerate(lines)
        if line.strip() and number not in wordy and not _underlines(line, texts, number, wordy)
    ]
    found.dropped = [line for line in lines if line[0] in wordy]
    if not plain:
        if found.dropped:
            number, line = found.dropped[0]
            raise InputError(
                f"there is no grid, only words such as {quoted(line.strip())} on line {number}: "
                "draw squares as # and holes as a full stop, or name the marks with --square and --hole"
            )
        raise InputError("the file is empty: draw squares as # and holes as a full stop, one row a line")
    first, last = plain[0], plain[-1]
    # In a file of tab-separated cells, a line of tabs alone is a row of holes.
    while first and "\t" in lines[first - 1][1] and not lines[first - 1][1].strip("\t"):
        first -= 1
    while last + 1 < len(lines) and "\t" in lines[last + 1][1] and not lines[last + 1][1].strip("\t"):
        last += 1
    for number, line in lines[first:last]:
        if number in wordy:
            raise InputError(
                f"line {number} holds words inside the grid, {quoted(line.strip())}: move it above or below, "
                "or if these are marks, name them with --square and --hole"
            )
    return lines[first : last + 1]


def _is_row_like(line: str, row: str) -> bool:
    for delimiter in ",;|\t":
        if line.count(delimiter) == row.count(delimiter) > 0:
            cells = [cell.strip(' "') for cell in line.split(delimiter)]
            marks = sum(cell.isdigit() or cell in tuple("#.xX") for cell in cells)
            return marks >= sum(len(cell) > 1 and not cell.isdigit() for cell in cells) + (len(cells) < 3)
    if 2 < len(row) < len(line) and set(line[: len(row)]) <= {*row, *"#.SE"} and line[len(row)] == " ":
        return not re.match(r"#+ +\w", line)  # A row with a remark after it, unless it is a Markdown heading.
    return len(row) == len(line) <= 2 * sum(mark in row for mark in line) and " " not in line


def _underlines(line: str, texts: dict[int, str], number: int, wordy: set[int]) -> bool:
    """Whether this underlines a title. Dashes might instead be a row of holes, so they must fit the title."""
    if number - 1 not in wordy or not _UNDERLINE.match(line):
        return False
    return "=" in line or len(texts.get(number - 1, "").strip()) == len(line.strip()) != len(
        texts.get(number + 1, "").strip()
    )


def _without_table_rule(lines: list[Line]) -> list[Line]:
    """Drop a Markdown table's rule, and its header if that is empty."""
    for index, (_, line) in enumerate(lines[:2]):
        others = "".join(text for _, text in lines[index + 1 : index + 3])
        if (
            "|" in line
            and _RULE.match(line)
            and ("--" in line or ":" in line or (" " in others and " " not in line))
        ):
            header = [each for each in lines[:index] if each[1].strip(" |\t")]
            return header + lines[index + 1 :] or lines
    return lines
