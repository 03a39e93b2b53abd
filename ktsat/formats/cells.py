"""Step 2 of reading a grid: split its lines into cells."""

from __future__ import annotations

import csv
import math
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count

import numpy as np

from ktsat.core.board import Array, check_grid_size
from ktsat.core.errors import InputError
from ktsat.core.memory import need_memory
from ktsat.formats.lines import Line

HOLE_MARKS = (".", "-", "_", "·", "□", "⬜", "-1")
_CELL = re.compile(r"\S|-?[0-9]+(\.0*)?|-?[0-9](\.[0-9]+)?[eE]\+[0-9]{2}")
_WIDE_MARK = re.compile(r"([.#_?-])\1{1,2}")
_TOKEN = re.compile(r"\S+")


@dataclass
class Cells:
    marks: list[str]  # Every distinct cell. The first is the blank one.
    codes: Array  # For each cell, an index into `marks`.
    lines: list[int]  # Each row's line in the file.
    first_column: int = 1  # Where the first cell stands in its line, and how far apart cells are.
    pitch: int = 1
    packed: bool = False  # One character a cell, with nothing between.
    gaps: list[int] = field(default_factory=list)  # Blank lines inside the grid.

    def counts(self) -> Array:
        total = np.zeros(len(self.marks), dtype=np.int64)
        flat, step = self.codes.ravel(), max(1 << 20, len(self.marks))
        for first in range(0, len(flat), step):
            total += np.bincount(flat[first : first + step], minlength=len(total))
        return total

    def place(self, cell: int) -> str:
        row, col = divmod(int(cell), self.codes.shape[1])
        return f"line {self.lines[row]}, column {self.first_column + self.pitch * col}"

    def place_of(self, code: int, nth: int = 0) -> str:
        return self.place(np.flatnonzero(self.codes.ravel() == code)[nth])


def split_cells(lines: list[Line], ranks: bool) -> Cells:
    """`ranks` says that the rows may carry chess ranks, which are dropped."""
    tabbed = any("\t" in text.strip() for _, text in lines)
    rows = [(number, text) for number, text in lines if text.strip() or (tabbed and "\t" in text)]
    numbers, texts = [number for number, _ in rows], [text for _, text in rows]
    if ranks:
        texts = _without_ranks(texts)
    if all(re.fullmatch(r"(\s*\[[^][,]{0,9}\]){2,}\s*", text) for text in texts):
        return _from_tokens(
            numbers, [[cell.strip() for cell in re.findall(r"\[(.*?)\]", text)] for text in texts]
        )
    if texts[0].lstrip().startswith("["):
        return _matrix(numbers, texts)
    cells = _delimited(numbers, texts) or _spaced_or_packed(numbers, texts)
    cells.gaps = sorted({number for number, _ in lines if numbers[0] < number < numbers[-1]} - set(numbers))
    return cells


def _without_ranks(texts: list[str]) -> list[str]:
    for ranks in (range(len(texts), 0, -1), range(1, len(texts) + 1)):
        for pattern in (
            r'^([\s|]*)"?{}"?[ ]*([,;|\t])',
            r"^( *){}()",
            r'()[,;|\t]? *"?(?<![0-9]){}"?([\s|]*)$',
        ):
            found = [re.search(pattern.format(rank), text) for rank, text in zip(ranks, texts, strict=True)]
            if all(found):
                texts = [_cut_out(each) for each in found if each]
    return texts


def _cut_out(rank: re.Match[str]) -> str:
    before, after = rank.string[: rank.start()], rank.string[rank.end() :]
    if before:
        return before + rank[2]
    if rank[2]:
        return ("|" if rank[2] == "|" and after.rstrip().endswith("|") else "") + after
    return " " * rank.end() + after


def _matrix(numbers: list[int], texts: list[str]) -> Cells:
    text = "\n".join(texts).strip()
    if text.count("[") != text.count("]"):
        raise InputError(f"the matrix from line {numbers[0]} has unmatched brackets: is the file cut short?")
    rows = [re.findall(r"""\"[^"]*"|'[^']*'|[^\s,]+""", row) for row in re.findall(r"\[([^\[\]]*)\]", text)]
    if text.count("[") == 1 and rows and rows[0] and all(cell[0] in "\"'" for cell in rows[0]):
        return _spaced_or_packed(list(range(1, len(rows[0]) + 1)), [cell[1:-1] for cell in rows[0]])
    if re.sub(r"\[[^\[\]]*\]|[\s,\[\]]", "", text) or "[" * 3 in re.sub(r"\s", "", text[:1000]):
        raise InputError(f"the matrix from line {numbers[0]} is not a list of rows, such as [[1, 0], [1, 1]]")
    lines = numbers if len(numbers) == len(rows) else [numbers[0]] * len(rows)
    return _from_tokens(lines, [[cell.strip("\"' ") for cell in row] for row in rows])


def _delimited(numbers: list[int], texts: list[str]) -> Cells | None:
    if all(
        text.strip().startswith('"') and text.strip().endswith('"') and text.count('"') == 2 for text in texts
    ):
        texts[:] = [text.strip()[1:-1] for text in texts]
    delimiter = next((each for each in "|;," if any(each in text for text in texts)), None)
    if delimiter is None:
        # Tabs before or after a row of marks are only indentation or trailing blanks.
        inner = any("\t" in text.strip() for text in texts)
        if not inner and not (
            any("\t" in text for text in texts) and all(_CELL.fullmatch(text.strip()) for text in texts)
        ):
            return None
        delimiter = "\t"
    if delimiter == "|":
        texts = [text.strip() for text in texts]
        if all(text.startswith("|") and text.endswith("|") for text in texts):
            texts = [text[1:-1] for text in texts]
            if not any("|" in text for text in texts):  # Only a frame.
                return _spaced_or_packed(numbers, texts)
    _check_room(len(texts), max(text.count(delimiter) for text in texts) + 1)
    try:
        rows = [
            next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            if '"' in text
            else text.split(delimiter)
            for text in texts
        ]
    except csv.Error as error:
        raise InputError(f"a quoted cell cannot be read: {error}") from None
    return _from_tokens(numbers, [[cell.strip() for cell in row] for row in rows])


def _spaced_or_packed(numbers: list[int], texts: list[str]) -> Cells:
    texts = [text.rstrip().expandtabs() for text in texts]
    indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    texts = [text[indent:] for text in texts]
    if any(" " in text for text in texts):
        if not any(text[1::2].strip() for text in texts):
            return _from_characters(numbers, [text[::2] for text in texts], indent + 1, 2)
        if _stand_apart(texts):
            return _from_tokens(numbers, _in_columns(numbers, texts))
        _refuse_uneven_spacing(numbers, texts)
    if (
        len(texts) > 9
        and max(map(len, texts)) < 10
        and {text.strip() for text in texts} == set(map(str, range(1, len(texts) + 1)))
    ):
        return _from_tokens(numbers, [[text.strip()] for text in texts])  # One column of steps.
    return _from_characters(numbers, texts, indent + 1, 1)


def _stand_apart(texts: list[str]) -> bool:
    """Whether spaces part the cells, as opposed to being holes among packed marks."""
    tokens: set[str] = set()
    for text in texts:
        fresh = set(text.split()) - tokens
        if not all(_CELL.fullmatch(token) or _WIDE_MARK.fullmatch(token) for token in fresh):
            return False
        tokens |= fresh
    if set("".join(tokens)) <= set("01") and tokens not in ({"0", "1"}, {"00", "01"}):
        return False
    if wide := set(filter(_WIDE_MARK.fullmatch, tokens)):
        # Marks are drawn wide to match the numbers, or each other.
        regular = len({len(text.split()) for text in texts}) == 1 and len(texts[0].split()) > 1
        return (
            regular
            and len(set(map(len, wide))) == 1
            and any(token[0] != "#" and token[0] not in "SE" for token in tokens)
            and all(len(token) > 1 or token.isalnum() for token in tokens)
        )
    numbered = any(token[-1].isdigit() for token in tokens)
    return any(len(text.split()) > 1 for text in texts) and (numbered or not tokens.isdisjoint(HOLE_MARKS))


def _refuse_uneven_spacing(numbers: list[int], texts: list[str]) -> None:
    """Lone marks in full rows are more likely spaced than a board whose every other column is holes."""
    rows = (text.split() for text in texts)
    width = len(texts[0].split())
    if (
        width > 2
        and len(texts) > 1
        and all(text[:1].strip() for text in texts)
        and all(len(row) == width and len(set(map(len, row))) == 1 and len(row[0]) < 3 for row in rows)
    ):
        raise InputError(
            f"the blanks from line {numbers[0]} on could be spacing or holes: "
            "draw one character a cell, with a full stop for each hole"
        )


def _in_columns(numbers: list[int], texts: list[str]) -> list[list[str]]:
    """Where the cells line up, a gap in a column is a hole. Where they do not, they are taken in order."""
    _check_room(len(texts), max(len(text.split()) for text in texts))
    rows = [text.split() for text in texts]
    spans = [np.array([each.span() for each in _TOKEN.finditer(text)]).reshape(-1, 2) for text in texts]
    every = np.concatenate(spans)
    widest = int((every[:, 1] - every[:, 0]).max())
    for edge in (1, 0):
        least = every[:, edge].min()
        if (pitch := math.gcd(*np.unique(every[:, edge] - least).tolist())) > widest:
            return _placed(rows, [(each[:, edge] - least) // pitch for each in spans])
    # Columns of unequal widths: each is a run of positions where some line is not blank.
    depth = np.zeros(every.max() + 1, dtype=np.int64)
    np.add.at(depth, every[:, 0], 1)
    np.add.at(depth, every[:, 1], -1)
    column_at = np.cumsum(np.diff(np.cumsum(depth) > 0, prepend=False)) // 2
    columns = [column_at[each[:, 0]] for each in spans]
    if len(set(map(len, rows))) > 1 and all((np.diff(each) > 0).all() for each in columns):
        return _placed(rows, columns)
    if len(set(map(len, rows))) == 1 or not any(text.startswith("  ") or "   " in text for text in texts):
        return rows
    # What is left is one blank between cells, where a cell may itself be a blank.
    for number, text in zip(numbers, texts, strict=True):
        if not re.fullmatch(r"((\S+| ) )*+\S+", text):
            raise InputError(
                f"line {number} has gaps, but its cells stand in no columns: draw each hole as a full stop"
            )
    return [[cell.strip() for cell in re.findall(r"(\S+| )(?: |$)", text)] for text in texts]


def _placed(rows: list[list[str]], columns: list[Array]) -> list[list[str]]:
    placed = [dict(zip(where.tolist(), row, strict=True)) for row, where in zip(rows, columns, strict=True)]
    return [[row.get(col, "") for col in range(max(row, default=0) + 1)] for row in placed]


def _check_room(rows: int, cols: int) -> None:
    check_grid_size(rows, cols)
    need_memory(100 * rows * cols, "Reading so many separated cells", "One character a cell takes far less.")


def _plain_number(cell: str) -> str:
    """A spreadsheet's 1.0, NumPy's 1.000e+00 and a padded 01 are all 1; and a wide mark is its character."""
    if cell.isdigit() and cell[0] != "0":
        return cell
    if _WIDE_MARK.fullmatch(cell):
        return cell[0]
    if re.fullmatch(r"-?[0-9](\.[0-9]+)?[eE]\+0[0-9]", cell) and float(cell).is_integer():
        return str(int(float(cell)))
    return re.sub(r"^0+(?=\d)|(?<=\d)[.,]0*$", "", cell)


def _from_tokens(numbers: list[int], rows: list[list[str]]) -> Cells:
    width = max(map(len, rows), default=0)
    check_grid_size(len(rows), width)
    index = defaultdict(count(1).__next__, {"": 0})
    codes = np.zeros((len(rows), width), dtype=np.int32)
    for line, row in zip(codes, rows, strict=True):
        line[: len(row)] = [index[cell] for cell in row]
    merged: dict[str, int] = defaultdict(count().__next__)
    recode = np.array([merged[_plain_number(mark)] for mark in index], dtype=np.int32)
    return Cells(list(merged), recode[codes], numbers)


def _from_characters(numbers: list[int], texts: list[str], first_column: int, pitch: int) -> Cells:
    width = max(map(len, texts))
    check_grid_size(len(texts), width)
    text = "".join(text.ljust(width) for text in texts)
    points = (
        np.frombuffer(text.encode("ascii"), np.uint8)
        if text.isascii()
        else np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    )
    del text
    present = np.zeros(max(int(points.max()), ord(" ")) + 1, dtype=bool)
    present[points] = True
    present[ord(" ")] = False
    marks = ["", *map(chr, np.flatnonzero(present))]
    recode = (np.cumsum(present) * present).astype(np.min_scalar_type(len(marks)))
    return Cells(
        marks, recode[points].reshape(len(texts), width), numbers, first_column, pitch, packed=pitch == 1
    )
