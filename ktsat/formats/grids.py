"""Finding the grid in a text, among titles, rules and labels. Masks, puzzles and numbered tours all begin here."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ktsat.core.words import quoted
from ktsat.formats.edges import is_alphabet, size_lines, without_labels, without_margins
from ktsat.formats.layers import headings_in, layers_of
from ktsat.formats.matrices import matrix_lines, with_plain_tables
from ktsat.formats.options import without_options
from ktsat.formats.splitting import cells_of, parted
from ktsat.formats.table import Table
from ktsat.formats.text import TRUTH_VALUE, Line, dropped_note, is_title, tidy, tokens_of
from ktsat.runtime.errors import InputError

_HEADLINE = re.compile(r"^(Impossible|Unknown): there", re.MULTILINE)  # Of an answer without a tour.
_HEADLINE_WITHIN = 5000  # Characters from the top.
# What can only be a rule: "+--+--+", or box-drawing characters with a level stroke among them.
_BORDER = re.compile(r"\s*\+(?:[-=:]+\+)+\s*|(?=.*[─━═┄┅┈┉╌╍])[\s|─-╿]+")
# What may be a rule, or else a row of holes: "------", "--+---", "|===|===|", "|-|-|" or "--  --".
_STROKES = re.compile(r"(?=.*[-=_])[-=_+|:\s]+")
_FENCE = re.compile(r"\s*(```|~~~)[\w ]*")
_FILLED = re.compile(r"[^\s,;]")
_HEADING = re.compile(r"#+ +\w")  # As in Markdown: "### Title".
_LONGEST_LINE_OF_FILES = 500  # Characters.
_COMMON_MARKS = ("#", ".", "x", "X")


@dataclass
class Grid:
    """A table, and what stood around it."""

    table: Table
    options: dict[str, Any] | None = None  # None if there is no `ktsat:` line.
    layers: int | None = None  # As the user, the `ktsat:` line, headings or brackets say.
    across: int | None = None  # How many layers stand side by side, if the text shows that.
    titles: list[Line] = field(default_factory=list)  # And any other lines that were dropped.
    labels: str | None = None  # The words for those that were dropped.
    has_a_size: bool = False

    def notes(self) -> list[str]:
        """What became of the lines that are not the grid's."""
        notes = ["options from its ktsat: line"] if self.options else []
        return notes + dropped_note(self.titles, *filter(None, [self.labels]))


def named_marks(spelling: Mapping[str, Any]) -> tuple[str, str]:
    """Those that the user has named as squares, and as holes."""
    square, hole = (tidy(spelling.get(key) or "").replace(" ", "") for key in ("square", "hole"))
    return square, hole


def find_grid(text: str, spelling: Mapping[str, Any], in_progress: bool = False) -> Grid:
    """With `in_progress`, numbers among blanks are the steps so far."""
    if _HEADLINE.search(text[:_HEADLINE_WITHIN]):
        raise InputError("this is an answer in words, which cannot be read back: save it with -o FILE.json")
    marks = "".join(named_marks(spelling))
    text, options = without_options(tidy(text))
    text = with_plain_tables(text)
    matrix = matrix_lines(text, marks)
    lines, nested = matrix or (list(enumerate(text.split("\n"), 1)), None)

    page = _Page(lines, marks, layers_of(spelling, options) or nested)
    body = page.without_empty_header(page.without_rules(page.between_titles()))
    above, size = size_lines(body)
    rows, has_axes = without_labels(body[len(above) :], page.files, marks)
    table = page.with_flat_cells(rows.table(), rows.delimiter)
    titles = sorted(page.titles + [line for line in above if line[1].strip(" \t,;")])
    labels = "chess labels" if page.files else "the labels of rows or columns" if has_axes else None
    if not (labels or matrix or rows.delimiter == "|"):  # Those have only the cells that were meant.
        # Under its own line of options, ktsat writes every column.
        has_few_numbers = in_progress or bool(spelling.get("in_order") or (options or {}).get("in_order"))
        table = without_margins(table, titles, size, options is not None, has_few_numbers)
    if rows.is_a_full_sheet and page.layers is None:
        table = replace(table, gaps=[])
    return Grid(table, options, page.layers, 1 if nested else page.across, titles, labels, bool(size))


class _Page:
    """The lines of a text. Those that are plainly no row are sorted out first."""

    def __init__(self, lines: list[Line], marks: str, layers: int | None) -> None:
        self.marks = marks
        self.titles: list[Line] = []
        self.rules: list[int] = []  # The numbers of their lines.
        self.files = 0  # How many columns a line of letters names.
        headings = {number: count for number, text in lines if (count := headings_in(text))}
        if layers is None and sum(headings.values()) < 2:
            headings = {}
        self.layers = layers or sum(headings.values()) or None
        self.across = max(headings.values(), default=None)
        self.lines: list[Line] = []
        for number, text in lines:
            if number in headings:
                self.titles.append((number, text))
                self.lines.append((number, ""))
            else:
                self._sort(number, text)

    def _sort(self, number: int, text: str) -> None:
        letters = list("".join(tokens_of(text))) if len(text) < _LONGEST_LINE_OF_FILES else []
        if is_alphabet(letters):
            self.files = len(letters)
        elif _BORDER.fullmatch(text):
            self.rules.append(number)
        elif not _FENCE.fullmatch(text):
            has_truths = any(letter in text for letter in "uUlLnN") and not is_title(text, self.marks)
            self.lines.append((number, TRUTH_VALUE.sub(_as_digit, text) if has_truths else text))

    # Titles

    def between_titles(self) -> list[Line]:
        """The lines of the grid, and any empty ones up to the nearest title on either side."""
        lines = self.lines
        wordy = {index for index, (_, text) in enumerate(lines) if self._has_words(text)}
        for index in [*sorted(wordy), *sorted(wordy, reverse=True)]:  # One such row vouches for the next.
            if index in wordy and self._is_built_like_a_row(index, wordy):
                wordy.remove(index)
        underlines = {index + 1 for index in wordy if _underlines(lines[index : index + 3])}
        self.titles += [lines[index] for index in sorted(wordy)]
        others = wordy | underlines
        filled = [
            index for index, (_, text) in enumerate(lines) if _FILLED.search(text) and index not in others
        ]
        if not filled:
            raise _no_grid(self.titles)
        for number, text in (lines[index] for index in sorted(wordy) if filled[0] < index < filled[-1]):
            raise InputError(
                f"line {number} holds words inside the grid, {quoted(text.strip())}: move it above or below, "
                "or if these are marks, name them with --square and --hole"
            )
        first = max((index for index in others if index < filled[0]), default=-1) + 1
        stop = min((index for index in others if index > filled[-1]), default=len(lines))
        return _without_end_of_statement(lines[first:stop])

    def _has_words(self, text: str) -> bool:
        return is_title(text, self.marks) or (text.rstrip().endswith(" =") and text.strip()[0].isalpha())

    def _is_built_like_a_row(self, index: int, wordy: set[int]) -> bool:
        """Then it is a row with a slip in it, and the slip will be reported."""
        number, text = self.lines[index]
        beside = [
            other for other in (index - 1, index + 1) if 0 <= other < len(self.lines) and other not in wordy
        ]
        for line in (self.lines[other] for other in beside):
            if not line[1].strip() or abs(line[0] - number) > 1:
                continue
            if _is_like(text.strip(), line):
                return True
            if _may_be_marks(text.strip(), line[1].strip()):
                raise InputError(
                    f"line {number}, {quoted(text.strip())}, is as wide as the grid, and could be a title or a row: "
                    "put a blank line between a title and the grid, or name the row's marks with --square and --hole"
                )
        return False

    # Rules

    def without_rules(self, lines: list[Line]) -> list[Line]:
        """Without the lines of strokes that are not built like the rows."""
        strokes = {number: text for number, text in lines if _STROKES.fullmatch(text)}
        others = [line for line in lines if line[0] not in strokes]
        if not strokes or not any(text.strip() for _, text in others):
            return lines
        rows = parted(others)
        try:
            table = rows.table()
        except InputError:  # Labels may be in its way.
            table = None
        marks = set(self.marks).union(*(text for _, text in others))
        is_packed = table is not None and table.packed and rows.delimiter is None
        top = [line for line in others if line[1].strip()][:2]
        for number, text in strokes.items():
            above = [line for each, line in top if each < number]
            is_markdown = len(above) < min(2, len(top)) and _is_a_markdown_rule(
                text, above, top[len(above)][1], marks
            )
            if is_markdown or _is_a_rule(text.strip(), marks, is_packed, rows.delimiter == "|"):
                self.rules.append(number)
        rules = set(self.rules)
        return [line for line in lines if line[0] not in rules]

    def with_flat_cells(self, table: Table, delimiter: str | None) -> Table:
        """Where every band between two rules is one row of tall cells, a single row stands for each band."""
        firsts = np.unique(np.searchsorted(table.lines, self.rules)).tolist()
        bands = [range(first, stop) for first, stop in pairwise(firsts)]
        heights = [len(band) for band in bands]
        if delimiter != "|" or len(bands) < 2 or min(heights) < 2 or sum(heights) < len(table.lines):
            return table
        most_in_a_cell = np.add.reduceat((table.codes > 0).astype(int), firsts[:-1]).max()
        if most_in_a_cell > 1:
            return table
        lines = [table.lines[band[len(band) // 2]] for band in bands]
        return replace(table, codes=np.maximum.reduceat(table.codes, firsts[:-1]), lines=lines, gaps=[])

    def without_empty_header(self, lines: list[Line]) -> list[Line]:
        """That of a Markdown table, which has a rule below it and none above."""
        header = min(self.rules, default=0) - 1
        return [line for line in lines if line[0] != header or set(line[1]) - {" "} != {"|"}]


def _as_digit(truth_value: re.Match[str]) -> str:
    return "1" if truth_value[0].lower() == "true" else "0"


def _without_end_of_statement(lines: list[Line]) -> list[Line]:
    with_semicolons = [line for line in lines if ";" in line[1]]
    if len(with_semicolons) == 1 and with_semicolons[0][1].strip() == ";":
        return [line for line in lines if line is not with_semicolons[0]]
    return lines


def _is_like(text: str, line: Line) -> bool:
    """Whether a line with letters in it is built like the row beside it."""
    row, delimiter = line[1].strip(), parted([line]).delimiter
    if delimiter is not None and text.count(delimiter) == row.count(delimiter):
        cells = [cell.strip() for cell in cells_of(text, delimiter)]
        marks = [cell for cell in cells if cell.isdigit() or cell in _COMMON_MARKS]
        words = [cell for cell in cells if len(cell) > 1 and not cell.isdigit()]
        return len(marks) > len(words) - (len(cells) > 2)  # One of each is as likely a label and its value.
    if 2 < len(row) < len(text) and text[len(row)] == " " and set(text[: len(row)]) <= set(row + "#.SE"):
        return _HEADING.match(text) is None  # A row, and then a remark.
    return len(text) == len(row) and " " not in text and 2 * sum(mark in row for mark in text) >= len(text)


def _may_be_marks(text: str, row: str) -> bool:
    """Whether letters that are just as many as the cells below them look less like a word than like marks."""
    if len(text) != len(row) or not (text.isascii() and text.isalpha()) or len(tokens_of(row)) > 1:
        return False
    return not _STROKES.fullmatch(row) and (text.isupper() or 2 * len(set(text.lower())) <= len(text))


def _underlines(lines: list[Line]) -> bool:
    """Whether the second is the underline of the first. Dashes that fit the row below may be its holes."""
    title, line, below = [*(text.strip() for _, text in lines), "", ""][:3]
    if len(line) < 3 or len(set(line)) > 1:
        return False
    return line[0] == "=" or (line[0] == "-" and len(title) == len(line) != len(below))


def _is_a_rule(strokes: str, marks: set[str], is_packed: bool, has_bars: bool) -> bool:
    """`marks` are the characters of the other lines."""
    if is_packed:
        return not set(strokes) <= {"-", "_", " ", *marks}
    if has_bars and "|" not in strokes:
        return True
    tokens = tokens_of(strokes)
    longest = max(map(len, tokens))
    if longest == 1 and not set(strokes) & set("+=:") - marks:
        return False
    if set(strokes) & set("+=:") or longest > 3 or (len(tokens) == 1 and not has_bars):
        return True
    # Short strokes may be wide holes. Then other rows have them too, or they stand one blank apart.
    return (tokens[0][0] not in marks and (has_bars or "  " in strokes)) or (has_bars and longest == 3)


def _is_a_markdown_rule(strokes: str, above: list[str], below: str, marks: set[str]) -> bool:
    """For the first or second line. With single dashes, it looks just like a row of holes."""
    if "|" not in strokes or "-" not in strokes:
        return False
    if "--" in strokes or (" " not in strokes.strip() and " " in below.strip()):
        return True
    return bool(above) and "-" not in marks and (not tokens_of(above[0]) or "." in marks)


def _no_grid(titles: list[Line]) -> InputError:
    if not titles:
        return InputError("the file is empty: draw squares as # and holes as a full stop, one row a line")
    number, line = titles[0]
    return InputError(
        f"there is no grid, only words such as {quoted(line.strip())} on line {number}: "
        "draw squares as # and holes as a full stop, or name the marks with --square and --hole"
    )
