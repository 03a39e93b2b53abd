"""A matrix in any programming language, as plain rows with commas between their cells.

No language is parsed. A *row* is what stands in brackets of any kind with no others inside.
"""

from __future__ import annotations

import re
from collections import Counter
from itertools import pairwise

from ktsat.formats.text import Line, is_title, line_number, tokens_of
from ktsat.runtime.errors import InputError

_OPENERS, _CLOSERS = "[({", "])}"
_ROW = re.compile(r"[\[({]([^\[\](){}]*+)[\])}]")
_ITEM = re.compile(r"""\"[^"]*"|'[^']*'|[^\s,]+""")  # A text in quotes, or all up to a blank or a comma.
_COMMENT = re.compile(r"//.*|/\*.*?\*/|(?:^|(?<=[ \t]))(?:%|-- |# +[A-Za-z]{2}).*", re.MULTILINE)
_DECLARATION = re.compile(r"^.*?(?:=|<-)(?=[^=\n]*[\[({])", re.MULTILINE)  # "int tour[3][7] =".
_BOXES = re.compile(r"(?:\[ *[^\[\]\s,]{0,9} *\] ?){2,}")  # Each cell in brackets of its own: "[#][ ][12]".
_R_LABEL = re.compile(r"\[(\d+),\]|\[,(\d+)\]")  # Of a row or a column: "[1,]" and "[,1]".
_LATEX_BREAK = re.compile(r"\\\\|\\(?:hline|toprule|midrule|bottomrule)")
_ROWS_ON_ONE_LINE = re.compile(r"\s*\d++( ++\d++)++( *+; *+\d++( ++\d++)++)++\s*")  # "1 4 7; 6 9 2".
_LOOSE_NUMBER = re.compile(r"(?<![\w.])\d")


def with_plain_tables(text: str) -> str:
    """The tables of LaTeX and R, and cells in boxes, as any other table. Each row stays on its line."""
    if "\\\\" in text and "&" in text:
        return _LATEX_BREAK.sub("", text).replace("&", ";")
    if "[,1]" in text:
        return _R_LABEL.sub(lambda label: (label[1] or label[2]).rjust(len(label[0])), text)
    if "][" in text or "] [" in text:
        return _BOXES.sub(_between_bars, text) if "[[" not in text and "=" not in text else text
    return f"[{text}]" if _ROWS_ON_ONE_LINE.fullmatch(text) else text


def _between_bars(boxes: re.Match[str]) -> str:
    return "|" + "|".join(_ROW.findall(boxes[0])) + "|"


def matrix_lines(text: str, marks: str) -> tuple[list[Line], int | None] | None:
    """The lines with the matrix made plain, and its layers if it has some. None if the grid is no matrix."""
    if not any(bracket in text for bracket in _OPENERS):
        return None
    lines = text.split("\n")
    code = _DECLARATION.sub("", _COMMENT.sub("", text))
    rows = _rows_in(code, marks)
    if not rows:
        return None
    first, last = line_number(code, rows[0].start()), line_number(code, rows[-1].end())
    around = [(number, line) for number, line in enumerate(lines, 1) if not first <= number <= last]
    around = [(number, line) for number, line in around if not _is_code(line)]
    others = [line for _, line in around if not is_title(line, marks)]
    if len(others) > (1 if len(rows) > 1 else 0):  # One may be a size. Else these brackets are a title's.
        return None
    if sum(map(code.count, _OPENERS)) > sum(map(code.count, _CLOSERS)):
        raise InputError(f"the matrix from line {first} has unmatched brackets: is the file cut short?")
    plain, layers = _plain_rows(code, rows, first)
    above = [line for line in around if line[0] < first]
    return [*above, *plain, *around[len(above) :]], layers


def _is_code(line: str) -> bool:
    """Such as "A = [", "vec![" or "];", or nothing at all."""
    line = line.strip()
    return not line.strip(f"{_CLOSERS},;.` ") or line.endswith(tuple(f"{_OPENERS}="))


def _rows_in(code: str, marks: str) -> list[re.Match[str]]:
    """Those that hold cells, in the commonest kind of bracket."""
    brackets = [row for row in _ROW.finditer(code) if row[1].strip()]
    wordy = {row.start() for row in brackets if is_title(row[1].lstrip()[:5], marks)}
    for pair in pairwise(brackets if 0 < len(wordy) < len(brackets) else []):
        if (
            code[pair[0].end() : pair[1].start()].strip() == ","
        ):  # A word in the list of rows is a slip in a row.
            wordy -= {row.start() for row in pair}
    rows = [row for row in brackets if row.start() not in wordy]
    if len(rows) > 1:
        rows = [row for row in rows if not _is_in_a_title(code, row, marks)]
    cells = Counter[str]()
    for row in rows:
        cells[row[0][0]] += len(tokens_of(row[1]))
    if sum(cells.values()) < 2:
        return []
    ((bracket, _),) = cells.most_common(1)
    return [row for row in rows if row[0][0] == bracket]


def _is_in_a_title(code: str, row: re.Match[str], marks: str) -> bool:
    """As in "Board (2, 3)": a word and a blank stand before it, and no other bracket."""
    if code[row.start() - 1 : row.start()] != " " or not code[row.start() - 2 : row.start() - 1].isalpha():
        return False
    before = code[code.rfind("\n", 0, row.start()) + 1 : row.start()]
    return is_title(before, marks) and set(before).isdisjoint(_OPENERS)


def _plain_rows(code: str, rows: list[re.Match[str]], number: int) -> tuple[list[Line], int | None]:
    if len(rows) == 1:
        is_nested = code[: rows[0].start()].rstrip().endswith("[")
        return _rows_in_one_bracket(rows[0][1], number, is_nested), None
    first = number
    lines = [(number, _joined(_ITEM.findall(rows[0][1])))]
    layers = 1
    for before, row in pairwise(rows):
        between = code[before.end() : row.start()]
        if _LOOSE_NUMBER.search(between):
            raise InputError(f"the matrix from line {first} is not a list of rows, such as [[1, 0], [1, 1]]")
        number += code.count("\n", before.start(), row.start())
        if before[0][-1] in between.replace("[]", ""):  # A list of rows has closed.
            lines.append((number, ""))
            layers += 1
        lines.append((number, _joined(_ITEM.findall(row[1]))))
    return lines, layers if layers > 1 else None


def _rows_in_one_bracket(inside: str, number: int, is_nested: bool) -> list[Line]:
    """One text a row, as in ["#.", "##"]. Or as in MATLAB, where a semicolon or the end of a line ends a row."""
    items = _ITEM.findall(inside)
    if not is_nested and all(item[0] in "\"'" for item in items):
        return [(number, item[1:-1]) for item in items]
    lines = list(enumerate(inside.split("\n"), number))
    if ";" not in inside and len({len(tokens_of(line)) for _, line in lines} - {0}) > 1:  # One row, wrapped.
        return [(number, _joined(items))]
    return [
        (each, _joined(_ITEM.findall(row))) for each, line in lines for row in line.split(";") if row.strip()
    ]


def _joined(items: list[str]) -> str:
    return ",".join(item.strip("\"' ") for item in items)
