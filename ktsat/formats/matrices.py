"""A matrix in any programming language, rewritten as plain rows in square brackets.

No language is parsed. A *row* is what stands in brackets of any kind with no others inside, and the matrix is
the largest run of rows with only punctuation, a constructor's name and comments between them.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from ktsat.core.errors import InputError
from ktsat.formats.cells import tokens_of

_Run = list[re.Match[str]]

_ROW = re.compile(r"[\[({](?!\])([^\[\](){}]*+)[\])}]")
_COMMENT = r"(?://|\#|%|--)[^\n]*+|/\*.*?\*/"
# What makes a row in some language: "vec!", "listOf", "np.array(", "new int[]", "&" or "#".
_CONSTRUCTOR = r"(?:(?:new )?[A-Za-z_][\w.:<>]*+!?(?:\[\])? ?\(?|[&#'])"
_BETWEEN_ROWS = re.compile(rf"\)?(?:[\s,;]|{_COMMENT})*+{_CONSTRUCTOR}?")
# How the text ends before the first row, and how it begins after the last, if brackets enclose them all.
_OPENING = re.compile(rf"[\[({{](?:\s|{_COMMENT})*+{_CONSTRUCTOR}?\Z")
_CLOSING = re.compile(rf"(?:[\s,;]|{_COMMENT})*+[\])}}]")
# What may share a line with rows that nothing encloses: "A = " or "A = Matrix" before, and ";" after.
_ASSIGNMENT = re.compile(rf"(?:.*(?:=|<-|:))?\s*{_CONSTRUCTOR}?")
_LINE_END = re.compile(rf"[\s,;.)]*+(?:{_COMMENT})?")
# A line of code around the rows: "];", "A = [" or "vec![".
_CODE = re.compile(r"[\s,;]*[\])}][\s\])},;.]*|.*[\[({=]\s*")
# A remark at the end of a row that has no brackets of its own.
_REMARK = re.compile(r"(?://|%|# +[A-Za-z]{2}).*")
# R's labels of rows and columns: "[1,]" and "[,1]".
_R_LABEL = re.compile(r"\[(\d+),\]|\[,(\d+)\]")
# What ends a row in LaTeX, and the rules between rows.
_LATEX_BREAK = re.compile(r"\\\\|\\(?:hline|toprule|midrule|bottomrule)")

_OPENING_WITHIN = 200  # Characters before the first row.


def as_plain_matrix(text: str, is_prose: Callable[[str], bool]) -> str:
    """The text with its matrix made plain, on the same lines. Any other text comes back as it is."""
    if "\\\\" in text and "&" in text:
        return _LATEX_BREAK.sub("", text).replace("&", ";")
    if "[,1]" in text:
        return _R_LABEL.sub(lambda label: (label[1] or label[2]).rjust(len(label[0])), text)
    run = _largest_run(text)
    if run is None:
        return text
    before, after = text[: run[0].start()], text[run[-1].end() :]
    *above, opening = before.split("\n")
    closing, *below = after.split("\n")
    is_opened = _OPENING.search(before[-_OPENING_WITHIN:]) is not None
    is_cut_short = sum(map(text.count, "[({")) > sum(map(text.count, "])}"))
    is_enclosed = is_opened and (is_cut_short or _CLOSING.match(after) is not None)
    if not is_enclosed and not (_ASSIGNMENT.fullmatch(opening) and _LINE_END.fullmatch(closing)):
        return text
    above, below = _without_code(above), _without_code(below)
    others = [line for line in above + below if line.strip("` ") and not is_prose(line)]
    room_for_a_size = 1 if len(run) > 1 else 0
    if len(others) > room_for_a_size:  # The grid is elsewhere, and these brackets are a title's.
        return text
    if is_opened and is_cut_short:
        raise InputError(
            f"the matrix from line {len(above) + 1} has unmatched brackets: is the file cut short?"
        )
    rows = _plain_rows(text, run)
    if len(run) == 1 and before.rstrip().endswith("["):  # One row of strings is not one string a row.
        rows = f"[{rows}]"
    return "\n".join([*above, rows, *below])


def _largest_run(text: str) -> _Run | None:
    """None unless one run stands out, and has several cells in a row."""
    if not any(bracket in text for bracket in "[({"):
        return None
    runs: list[_Run] = []
    for row in _ROW.finditer(text):
        if runs and _BETWEEN_ROWS.fullmatch(text, runs[-1][-1].end(), row.start()):
            runs[-1].append(row)
        else:
            runs.append([row])
    runs = [run for run in runs if _width(run) > 1 and any(map(_holds_cells, run))]
    if not runs:
        return None
    largest = max(runs, key=lambda run: len(run) * _width(run))
    if any(run is not largest and _width(run) == _width(largest) for run in runs):
        return None
    return largest


def _width(run: _Run) -> int:
    return len(tokens_of(run[0][1]))


def _holds_cells(row: re.Match[str]) -> bool:
    """As opposed to a remark in parentheses."""
    first = row[1].lstrip()[:5].lower()
    return not first[:2].isalpha() or first.startswith(("true", "false", "null", "none"))


def _without_code(lines: list[str]) -> list[str]:
    return ["" if _CODE.fullmatch(line) and line.strip("= ") else line for line in lines]


def _plain_rows(text: str, run: _Run) -> str:
    if len(run) == 1:
        return _rows_in_one_bracket(run[0][1])
    parts = []
    position = run[0].start()
    for row in run:
        parts.append("\n" * text.count("\n", position, row.start()))
        parts.append(f"[{row[1]}],")
        position = row.end()
    return "".join(parts)


def _rows_in_one_bracket(inside: str) -> str:
    """As in MATLAB, a semicolon or the end of a line ends a row."""
    if '"' in inside or "'" in inside:
        return f"[{inside}]"
    lines = [_REMARK.sub("", line) for line in inside.split("\n")]
    is_wrapped = ";" not in inside and len({len(tokens_of(line)) for line in lines} - {0}) > 1
    if is_wrapped:
        return f"[{inside}]"
    return "\n".join(", ".join(f"[{row}]" for row in line.split(";") if row.strip()) for line in lines)
