"""Step 1 of reading a grid: find its lines among titles, borders, fences and labels."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from ktsat.core.errors import InputError
from ktsat.core.words import quoted
from ktsat.formats.axes import labelled_table
from ktsat.formats.borders import is_border, without_rules
from ktsat.formats.cells import Line, tokens_of
from ktsat.formats.fen import drawn_position
from ktsat.formats.labels import is_line_of_files, is_whole_numbering
from ktsat.formats.matrices import as_plain_matrix
from ktsat.formats.options import parse_options_line
from ktsat.formats.size_lines import count_size_lines

# The `ktsat:` line and its options, perhaps as a comment, a quotation or a spreadsheet's cell.
_OPTIONS = re.compile(r"""[\s#/;"'%>*`]*ktsat:(.*?)[\s,;"`]*$""", re.IGNORECASE)
# A Markdown fence: "```text".
_FENCE = re.compile(r"\s*(```|~~~)[\w ]*$")
# The line under the header of a Markdown table: "|---|:-:|".
_TABLE_RULE = re.compile(r"\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)*\|?\s*$")
# A name that is given the grid below it: "A =".
_NAMING = re.compile(r"\s*[A-Za-z]\w* =\s*")
# What may underline a title: "===" or "---".
_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*$")
# How a Markdown heading begins: "### Title".
_HEADING = re.compile(r"#+ +\w")
# The heading of a layer: "Layer 2", "## level 2:" or "z = 2".
_LAYER_HEADING = re.compile(r"[\W_]*(layer|level|floor|plane|slice|z)[ =:]*\d{1,9}\W*", re.IGNORECASE)
# The words that programs print for 1 and 0.
_TRUTH_VALUE = re.compile(r"\b(true|false|null|none)\b", re.IGNORECASE)
# Two or more letters in a row.
_LETTERS = re.compile(r"[^\W\d_]{2,}")
# The code before a matrix: "board = np.array(" in front of "[[".
_CODE_BEFORE = re.compile(r"^ *(?=\w)(\w+ *= *)?([\w.]+\()?(?=\[\s*(\[|$))", re.MULTILINE)
# The code after it: ", dtype=int8)".
_CODE_AFTER = re.compile(r"(?<=\])(, *dtype=[\w.]+)?\);?\s*$")

_PLAIN_BARS = str.maketrans("│┃║┆┇┊┋╎╏", "|||||||||")
_LETTERS_THAT_ARE_MARKS = "XxOoSsEe"
_COMMON_MARKS = ("#", ".", "x", "X")
_CODE_WITHIN = 10_000  # Characters from the top.


@dataclass
class Found:
    """The lines of a grid, and what stood around them."""

    lines: list[Line] = field(default_factory=list)  # Blank ones inside the grid included.
    options: dict[str, Any] | None = None  # None if there is no `ktsat:` line.
    dropped: list[Line] = field(default_factory=list)  # Titles and the like.
    files: int = 0  # How many chess files a dropped line named.
    has_ranks: bool = False  # The rows may still carry chess ranks.
    has_axes: bool = False  # Other labels of rows or columns were dropped.
    is_measured: bool = False  # Labels say how far the grid reaches.
    size: list[int] = field(default_factory=list)  # The one or two numbers of a dropped size.
    borders: list[int] = field(default_factory=list)  # The numbers of the lines that a box is drawn with.
    notes: list[str] = field(default_factory=list)  # Anything else that the user should be told.


def find_lines(text: str, marks: str, has_layers: bool = False) -> Found:
    """`marks` are the characters that the user has named, which therefore make no word."""
    found = Found()
    plain_letter = re.compile(rf"[^\W\d_{_LETTERS_THAT_ARE_MARKS}{re.escape(marks)}]")  # One that is no mark.

    def is_prose(line: str) -> bool:
        return _has_words(_TRUTH_VALUE.sub("", line), plain_letter)

    if position := drawn_position(text, is_prose):
        rows, note = position
        _sift(text, plain_letter, found)  # For its options.
        return Found(list(enumerate(rows, 1)), found.options, is_measured=True, notes=[note])
    lines, wordy = _sift(_without_code(as_plain_matrix(text, is_prose)), plain_letter, found)
    if has_layers or "layers" in (found.options or {}):
        lines = _without_headings(lines, wordy, found)
    _keep_rows_with_slips(lines, wordy)
    found.dropped = sorted(found.dropped + [(number, line) for number, line in lines if number in wordy])
    found.lines = _without_table_rule(_between_titles(lines, wordy))
    found.lines = without_rules(found.lines, found.borders, marks)
    _drop_size(found)
    _drop_axes(found, marks)
    return found


def _without_code(text: str) -> str:
    before = _CODE_BEFORE.search(text[:_CODE_WITHIN])
    if before is None:
        return text
    return _CODE_AFTER.sub("", text[: before.start()] + text[before.end() :])


def _sift(text: str, plain_letter: re.Pattern[str], found: Found) -> tuple[list[Line], set[int]]:
    """The lines that may be rows, and the numbers of those with words. Options and files go into `found`."""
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
                found.files = len("".join(tokens_of(line)))
                continue
            if _has_words(line, plain_letter) or _NAMING.fullmatch(line):
                wordy.add(number)
        if is_border(line):
            found.borders.append(number)
        elif not _FENCE.match(line):
            lines.append((number, line))
    return lines, wordy


def _has_words(line: str, plain_letter: re.Pattern[str]) -> bool:
    return any(map(plain_letter.search, _LETTERS.findall(line)))


def _as_digit(truth_value: re.Match[str]) -> str:
    return "1" if truth_value[0].lower() == "true" else "0"


# Titles


def _without_headings(lines: list[Line], wordy: set[int], found: Found) -> list[Line]:
    """A blank line takes the place of each layer's heading."""
    found.dropped = [(number, line) for number, line in lines if _LAYER_HEADING.fullmatch(line)]
    headings = {number for number, _ in found.dropped}
    wordy -= headings
    return [(number, "" if number in headings else line) for number, line in lines]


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
    rows = _without_spacers_among_titles(rows, lines, wordy)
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


def _without_spacers_among_titles(rows: list[int], lines: list[Line], wordy: set[int]) -> list[int]:
    """Drop the rows of empty cells that a title parts from the grid. `rows` are indices into `lines`."""
    filled = [index for index in rows if lines[index][1].strip(" \t,;")]
    if not filled:
        return rows
    titles = [index for index, (number, _) in enumerate(lines) if number in wordy]
    above = max((index for index in titles if index < filled[0]), default=-1)
    below = min((index for index in titles if index > filled[-1]), default=len(lines))
    return [index for index in rows if above < index < below]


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
        if _is_table_rule(line, lines[:index], below):
            header = [(number, text) for number, text in lines[:index] if text.strip(" |\t")]
            rest = header + below
            return rest or lines
    return lines


def _is_table_rule(line: str, above: list[Line], below: list[Line]) -> bool:
    if "|" not in line or not _TABLE_RULE.match(line):
        return False
    if "--" in line or ":" in line:
        return True
    # "|-|-|" could be a row of holes, but not if the rows below it are padded.
    if " " not in line and any(" " in text for _, text in below[:2]):
        return True
    # Nor below a header, in a table without another dash, if that header is empty or holes are full stops.
    header, body = ("".join(text for _, text in part) for part in (above, below))
    if "|" not in header or "-" in header + body:
        return False
    return not header.strip(" |\t") or "." in header + body


def _drop_size(found: Found) -> None:
    rows = [line for line in found.lines if line[1].strip() or "\t" in line[1]]
    size_lines = rows[: count_size_lines([text for _, text in rows])]
    if not size_lines:  # Rows of empty cells may be spacers, which the size does not count.
        rows = [line for line in rows if line[1].strip(" \t,;")]
        size_lines = rows[: count_size_lines([text for _, text in rows])]
    if size_lines:
        found.dropped += size_lines
        found.size = [int(side) for _, text in size_lines for side in re.findall(r"\d{1,9}", text)]
        found.lines = found.lines[found.lines.index(size_lines[-1]) + 1 :]


def _drop_axes(found: Found, marks: str) -> None:
    table = labelled_table(found.lines, found.files, marks)
    if table is not None and any(tokens_of(text) for _, text in table.body):
        found.lines = table.body
        found.has_axes = True
    if found.files or found.has_axes:
        found.is_measured = True
    found.has_ranks = found.files > 0 and not found.has_axes and not _is_bare_tour(found.lines)


def _is_bare_tour(lines: list[Line]) -> bool:
    """Whether every number is a step, although some may look like ranks."""
    cells = [token for _, text in lines for token in tokens_of(text)]
    return (
        len(cells) > len(lines)
        and all(map(str.isdigit, cells))
        and "0" not in cells
        and is_whole_numbering(cells)
    )
