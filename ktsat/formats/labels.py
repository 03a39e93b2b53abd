"""Labels along the edges of a grid: a chessboard's files and ranks, and numbers of rows and columns."""

from __future__ import annotations

import re
import string

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.formats.cells import Cells, Line

# What may stand between the letters of a line of files.
_BETWEEN_FILES = re.compile(r'[\s,;|"]')

# Where a row can carry its rank, which takes the place of {rank}. `tail` is the punctuation that follows it.
_RANK_AS_FIRST_CELL = r'^[\s|]*"?{rank}"? *(?P<tail>[,;|\t])'  # "| 8 | # |" or "8,#"
_RANK_IN_FRONT = r"^ *{rank}(?P<tail>)"  # "8 # #" or "8##"
_RANK_AT_THE_END = r'[,;|\t]? *"?(?<![0-9]){rank}"?(?P<tail>[\s|]*)$'  # "# # 8" or "| # | 8 |"
# A label that is known to be a whole cell, perhaps with a colon: "| B |", "2:" or "0,".
_LABEL_IN_FRONT = r'^[\s|]*"?{rank}"?[:)]?(?=[\s,;|]|$) *(?P<tail>[,;|\t]?)'


def is_whole_numbering(cells: list[str]) -> bool:
    """Whether the numbers among these cells run from 1 with no gap or repeat. Zeros do not count."""
    numbers = [cell.removesuffix(".0").lstrip("0") for cell in cells if cell[0].isdigit()]
    steps = [number for number in numbers if number]
    return set(steps) == {str(step) for step in range(1, len(steps) + 1)}


def without_edge(lines: list[Line], labels: list[str], is_left: bool) -> list[Line]:
    """The lines without these labels, one from each. There are none if a label is not a cell of its own."""
    pattern = _LABEL_IN_FRONT if is_left else _RANK_AT_THE_END
    rest = []
    for label, (number, text) in zip(labels, lines, strict=True):
        found = re.search(pattern.format(rank=label), text)
        if found is None:
            return []
        rest.append((number, _cut_out(found)))
    return rest


def is_line_of_files(line: str) -> bool:
    """Whether it is "a b c ...", forwards or backwards."""
    letters = _BETWEEN_FILES.sub("", line).lower()
    files = string.ascii_lowercase[: len(letters)]
    return len(letters) > 1 and letters in (files, files[::-1])


def without_ranks(texts: list[str]) -> list[str]:
    """The rows without the ranks that all of them carry, on either side and counting either way."""
    upwards = range(1, len(texts) + 1)
    for ranks in (upwards[::-1], upwards):
        for pattern in (_RANK_AS_FIRST_CELL, _RANK_IN_FRONT, _RANK_AT_THE_END):
            found = [
                re.search(pattern.format(rank=rank), text) for rank, text in zip(ranks, texts, strict=True)
            ]
            if all(found):
                texts = [_cut_out(rank) for rank in found if rank is not None]
    return texts


def _cut_out(rank: re.Match[str]) -> str:
    before = rank.string[: rank.start()]
    after = rank.string[rank.end() :]
    if before:
        return before + rank["tail"]
    if not rank["tail"]:  # Blanks take its place, so that the columns still line up.
        return " " * rank.end() + after
    if rank["tail"] == "|" and after.rstrip().endswith("|"):  # The row keeps its frame.
        return "|" + after
    return after


def refuse_labels(cells: Cells) -> None:
    """Refuse numbers that count the rows or the columns, with nothing to say that they are labels."""
    codes = cells.codes
    rows, cols = codes.shape
    if rows < 2 or cols < 2:
        return
    for col in (0, cols - 1):
        if _counts_along(cells, codes[:, col]):
            raise _labels_or_steps("row", cells.place(0, col))
    for col in (0, 1):  # The corner may be left out.
        edge = codes[0, col:]
        if len(edge) > 2 and _counts_along(cells, edge):
            raise _labels_or_steps("column", cells.place(0, col))


def _counts_along(cells: Cells, edge: Array) -> bool:
    """Whether these cells count from 1, or if there are more than two from 0, in either direction."""
    if not all(cells.marks[code].isdigit() for code in edge[:2]):
        return False
    marks = [cells.marks[code] for code in edge]
    return _counts_from(1, marks) or (len(marks) > 2 and _counts_from(0, marks))


def _counts_from(first: int, marks: list[str]) -> bool:
    counting = [str(first + index) for index in range(len(marks))]
    return marks in (counting, counting[::-1])


def _labels_or_steps(kind: str, place: str) -> InputError:
    return InputError(
        f"the numbers from {place} could be {kind} numbers or steps: "
        "remove them if they are labels, and otherwise put a line 'ktsat:' above the grid"
    )
