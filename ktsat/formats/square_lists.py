"""Finding the squares in a text that lists them.

Each square is taken out, and a mark is left in its place. What remains of a line then tells whether it belongs
to the list, is a title, or holds a slip. A slip is never skipped, as the tour would get a fault that it has not.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import pairwise

import numpy as np

from ktsat.core.board import Array, Board, column_of
from ktsat.formats.lists import Entries, Listing, slip
from ktsat.formats.text import SAMPLE, is_title, words_of
from ktsat.runtime.errors import InputError

_MARK = "\0"
_ALPHABET = 26
_LEAST_SHARE = 0.4  # Of a text's numbers, those in squares. With move numbers, chess names hold a half.
_SHORTEST_WORD = 3  # Letters. "Kt" and "to" make no title.
_CELLS_A_SQUARE = 2  # At the most, in the box around a list that comes without a board.
_SQUARES_FOR_A_NUMBER = 5  # At the most, where moves are numbered. "1. b1-c3 c3-e4" has four.
_MOST_SQUARES_IN_A_TITLE = 2  # "A tour from a1 to h8".

# A remark in a program, or a Markdown fence.
_COMMENT = re.compile(r"(?:^|(?<=[ \t]))(?:#+ |//|% |```).*", re.MULTILINE)
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b(?:[ T][\d:.]+)?")
_DECIMAL = re.compile(r"(?<![0-9])[0-9]{1,18}\.[0-9]{1,18}(?:[eE][-+]?[0-9]{1,2})?")
# A line that is built like those of a list, and so is no title: "NaN,3", ",3" or "21. Ne".
_BROKEN_ENTRY = re.compile(r"(?=.*[0-9\0])[^\s,;:=(\[{]*[,;]\S*|[0-9]+\. *[^\W\d]{1,3}")
_NUMPY_INTEGER = re.compile(r"np\.u?int\d+\((-?\d+)\)")
# The size of a board, whose "x8" is no square. In "b1xc3" and "1. x8", no number begins a word before the x.
_SIZE = re.compile(r"(?<![\w.])\d+(?: ?[x×] ?\d+){1,2}\b(?<! x\d)(?<! x\d\d)")
_COLUMN_BEFORE_ROW = re.compile(r"\bcol(?:umn)?\b[^\w\n]+(?:\d+[^\w\n]+)?row\b", re.IGNORECASE)
_THREE_AXES = re.compile(
    r"[^\w\n]+(?:\d+[^\w\n]+)?".join([r"\b(layer|row|col)(?:umn)?\b"] * 3), re.IGNORECASE
)
_NUMBER = re.compile(r"[0-9]+")
# "(1, 2, 3)" or "(1.5, 2)".
_BROKEN_PAIR = re.compile(r"([(\[{] *+-?[0-9.]++ *+,[^\0()\[\]{}\n]*+[)\]}])")
_NUMBER_BETWEEN_SQUARES = re.compile(r"\0[^\w\0\n]*+([0-9]++)[^\0\n]*+\0")
# "Tour 1:", "path =" or "np.array(" before the squares.
_LABEL = re.compile(rf"^[^{_MARK}]*[:=(\[{{]")
_END_OF_AN_ARRAY = re.compile(r"dtype=[\w.]+")
# What may stand between two squares, beside signs and numbers.
_JOINING_WORDS = frozenset(("x", "to", "then", "and", "n", "kt", "s"))
# A piece's letter or a capture's x, where its case does not tell it from a file: "nb1", "NB1" or "Nxb1".
_BEFORE_A_FILE = re.compile(r"^(?:kt|[nsk])?x?(?=[a-z]$)")
# Where one of several lists may end, the plainest first.
_BREAKS = (
    re.compile(r"\n[^\w\n\0]*\n"),
    re.compile(r"\n"),
    re.compile(r"[\])};]"),
    re.compile(r"(?<![0-9])1(?![0-9])"),
)
_COORDINATE = r"(-?[0-9]{1,18})"
_FIELD = r"""(?:["']?[A-Za-z]+["']? *[:=] *)?"""  # "row=" or '"x": '.


class _Line(Enum):
    SQUARES = auto()
    LABELLED = auto()  # Squares after a label.
    EMPTY = auto()
    NUMBERS = auto()
    TITLE = auto()
    SLIP = auto()  # A word among squares.
    BROKEN = auto()  # An entry that is no square.


# The ways to write one square


@dataclass(frozen=True)
class Notation:
    """Its pattern has a group for a file and one for a rank, or one for each number."""

    pattern: re.Pattern[str]
    is_chess: bool = False
    is_bare: bool = False  # Nothing but their place on a line makes numbers a square.

    def numbers_in(self, text: str) -> int:
        """How many of the text's numbers belong to its squares."""
        squares = len(self.pattern.findall(text))
        return squares if self.is_chess else self.pattern.groups * squares


_CHESS = Notation(
    re.compile(
        r"""(?<![^\W\d])                                  # Not inside a word, but "b1c3" is two squares.
        (?:(?:Kt|[A-Z])(?=[a-z])|[^\W\d_A-Za-z]{1,2})?    # The piece, in any language.
        ([a-z]{1,6}|[A-Z]{1,6})([0-9]{1,18})(?![0-9(])""",
        re.VERBOSE,
    ),
    is_chess=True,
)


@cache
def _in_numbers(axes: int) -> tuple[Notation, ...]:
    """For squares of so many numbers. The examples have two."""

    def numbers(between: str) -> str:
        return between.join([_COORDINATE] * axes)

    # "(0, 1)", "[0 1]", "{0; 1}", "sq(0, 1)" or "Point(x=0, y=1)".
    fields = _FIELD + numbers(rf"[\s,;|]++{_FIELD}")
    bracketed = rf"(?:\b[A-Za-z_]\w{{0,30}} ?)?[(\[{{<]\s*+{fields}\s*+[)\]}}>]"
    # "0,1", or Prolog's "0-1" and "0/1", but no part of a longer row.
    later = f"[,/-]{_COORDINATE}" * (axes - 1)
    joined = rf"(?<![0-9,])((?:(?<![\w-])-)?[0-9]{{1,18}}){later}(?![0-9]|,\S|\.[0-9])"
    # "0 1" or "0, 1", between arrows, semicolons or the ends of a line, perhaps after a move number.
    spaced = (
        r"(?:^|(?<=[:>→;\[])|(?<=[.)][ \t]))[ \t]*+"
        + numbers(r"[ \t,]++")
        + r"(?=[ \t,]*+(?:$|[;→\]]|[-=]+>))"
    )
    # A line of a spreadsheet that parts its cells with semicolons.
    cells = f"^ *{numbers(' *; *')}[ ;]*$"
    bare = (Notation(re.compile(pattern, re.MULTILINE), is_bare=True) for pattern in (joined, spaced, cells))
    return Notation(re.compile(bracketed)), *bare


@cache
def _after_a_step(axes: int) -> Notation:
    """A table of step, row and column."""
    numbers = rf"[ \t,;]++{_COORDINATE}" * axes
    return Notation(re.compile(rf"(?<=[0-9]){numbers}(?=[ \t,;]*+$)", re.MULTILINE), is_bare=True)


def notation_of(text: str, axes: int = 2) -> Notation | None:
    """The notation that accounts for most of the text's numbers, if it accounts for enough of them."""
    sample = text[:SAMPLE]
    notations = list(_in_numbers(axes))
    if axes == 2:
        notations.insert(0, _CHESS)
    if _has_a_column_of_steps(sample, axes):
        notations.append(_after_a_step(axes))
    best = max(notations, key=lambda notation: notation.numbers_in(sample))
    if best.numbers_in(sample) <= _LEAST_SHARE * len(_NUMBER.findall(sample)):
        return None
    return best


def _has_a_column_of_steps(text: str, axes: int) -> bool:
    first_of_a_row = rf"^ *([0-9]{{1,18}})(?:[ \t,;]+[0-9]+){{{axes}}}[ \t,;]*$"
    steps = [int(step) for step in re.findall(first_of_a_row, text, re.MULTILINE)]
    return len(steps) > 2 and all(after in (before + 1, steps[0]) for before, after in pairwise(steps))


# The list


def find_squares(text: str, board: Board | None, is_a_box: bool) -> Listing | None:
    """None if the tidy text is no list of squares. Raises `InputError` if it is one with a slip in it."""
    if board is not None:
        return _find_squares(text, board, board.cells.ndim)
    if is_a_box:
        return _find_squares(text, None, 3)
    try:
        in_a_box = _find_squares(text, None, 3)
    except InputError:
        flat = _find_squares(text, None, 2)
        if flat is None:
            raise
        return flat
    if in_a_box is not None and _come_again(in_a_box.entries):
        return in_a_box
    return _find_squares(text, None, 2)


def _come_again(squares: Entries) -> bool:
    """Whether layers, rows and columns are few, where a table's column of steps has a number a line."""
    places = squares.places
    return len(places) > 1 and math.prod((np.ptp(places, axis=0) + 1).tolist()) <= _CELLS_A_SQUARE * len(
        places
    )


def _find_squares(text: str, board: Board | None, axes: int) -> Listing | None:
    if notation_of(_plain(text[:SAMPLE]), axes) is None:  # A large grid is turned away before it is copied.
        return None
    plain = _plain(text)
    notation = notation_of(plain, axes)
    if notation is None:
        return None
    parts = notation.pattern.split(plain)
    lines = _MARK.join(parts[:: axes + 1]).split("\n")
    kinds = _kinds_of(lines)
    written = _as_list([parts[1 + axis :: axes + 1] for axis in range(axes)], notation, board)
    if not notation.is_chess and (order := _order_of_axes(plain[:SAMPLE], axes)):
        written = Entries(written.places[:, order], is_bare=notation.is_bare)
    entries, skeleton, titles = _without_titles(written, lines, kinds, text.split("\n"))
    if len(entries) == 0 or are_rows_of_a_grid(entries, board):
        return None
    _refuse_slips(lines, kinds, text)
    _refuse_stray_numbers(skeleton)
    return Listing(
        entries, _ways_to_cut(skeleton, len(entries)), titles, _step_numbers(skeleton, len(entries))
    )


def _ways_to_cut(skeleton: str, length: int) -> list[list[int]]:
    """The skeleton is the list's lines, with a mark for each square."""
    ways = []
    for pattern in _BREAKS:
        cuts = np.unique(np.cumsum([piece.count(_MARK) for piece in pattern.split(skeleton)]))
        ways.append(cuts[(cuts > 0) & (cuts < length)].tolist())
    return ways


def _step_numbers(skeleton: str, length: int) -> Array | None:
    numbers = _NUMBER.findall(skeleton)
    if len(numbers) != length or max(map(len, numbers)) > len(str(length)) + 2:
        return None
    return np.array(numbers, dtype=np.int64)


def are_rows_of_a_grid(squares: Entries, board: Board | None) -> bool:
    """Whether the pairs are rather the rows of a numbered grid, or of a mask, that is just as wide."""
    pairs = squares.places
    if squares.is_chess:
        return False
    if board is None:
        return pairs.max() <= 1 or are_steps(pairs)
    if squares.is_bare and _could_be_all_steps(pairs, board):
        return True
    if ((pairs >= 0) & (pairs < board.cells.shape)).all():
        return False
    if board.cols == squares.axes:
        return pairs.size <= board.cells.size and are_steps(pairs)
    fit_from_1 = ((pairs > 0) & (pairs <= board.cells.shape)).all()
    return squares.is_bare and not fit_from_1 and are_steps(pairs)


def _could_be_all_steps(pairs: Array, board: Board) -> bool:
    """As in the grid of a few squares, where two steps stand side by side among the holes."""
    return (
        pairs.size <= len(board)
        and pairs.min() > 0
        and pairs.max() <= len(board)
        and len(np.unique(pairs)) == pairs.size
    )


def are_steps(pairs: Array) -> bool:
    """Steps are nearly all different. Rows and columns come again and again."""
    numbers = pairs[pairs > 0]
    return 3 * len(np.unique(numbers)) > 2 * len(numbers)


def _plain(text: str) -> str:
    """The same lines, less what can be no part of a list."""
    text = text.replace(_MARK, " ")
    for pattern in (_COMMENT, _DATE, _SIZE, _END_OF_AN_ARRAY):
        text = pattern.sub("", text)
    return _without_decimals(_NUMPY_INTEGER.sub(r"\1", text).replace('"', ""))


def _without_decimals(text: str) -> str:
    """Spreadsheets and NumPy write 2 as 2.0 or 2.0e+00. If few decimals are whole, "1.0,2" has a move number."""
    decimals = _DECIMAL.findall(text[:SAMPLE])
    whole = [each for each in decimals if float(each).is_integer()]
    if 3 * len(whole) <= 2 * len(decimals):
        return text
    return _DECIMAL.sub(lambda found: f"{float(found[0]):.12g}", text)


# Squares


def _order_of_axes(text: str, axes: int) -> list[int] | None:
    """Where a square's numbers stand, if the text's words give them another order than the usual."""
    if axes == 2:
        return [1, 0] if _COLUMN_BEFORE_ROW.search(text) else None
    named = _THREE_AXES.search(text)
    words = [] if named is None else [word.lower() for word in named.groups()]
    if len(set(words)) < axes:
        return None
    return [words.index(word) for word in ("layer", "row", "col")]


def _as_list(groups: list[list[str]], notation: Notation, board: Board | None) -> Entries:
    if not notation.is_chess:
        pairs = np.column_stack([np.array(group, dtype=np.int64) for group in groups])
        return Entries(pairs, is_bare=notation.is_bare, may_be_swapped=True)
    firsts, ranks = groups
    numbers = np.array(ranks, dtype=np.int64)
    column = _columns(set(firsts), board)
    cols = np.array([column[file] for file in firsts], dtype=np.int64)
    return Entries(np.column_stack([numbers, cols]), is_chess=True)


def _columns(files: set[str], board: Board | None) -> dict[str, int]:
    """The column of each file. Only on a wide board can a file have two letters."""
    if _is_wide(files, board):
        return {file: column_of(file.lower()) for file in files}
    return {file: column_of(_BEFORE_A_FILE.sub("", file.lower())) for file in files}


def _is_wide(files: set[str], board: Board | None) -> bool:
    if board is None:
        return "z" in files or "Z" in files
    return board.cols > _ALPHABET


# What stands round them


def _kinds_of(lines: list[str]) -> list[_Line]:
    """Lines that differ only in their numbers are of one kind, so a long list has few to look at."""
    shapes = _NUMBER.sub("0", "\n".join(lines)).split("\n")
    counts = Counter(shapes)
    joining = _JOINING_WORDS | _words_of_most_lines(counts)
    kind_of = {shape: _kind_of(shape, joining) for shape in counts}
    return [kind_of[shape] for shape in shapes]


def _words_of_most_lines(counts: Counter[str]) -> set[str]:
    """Such as "move", where each line has one square or one move, and says so."""
    lines_with: Counter[str] = Counter()
    total = 0
    for shape, count in counts.items():
        if _MARK in shape:
            total += count
        if 0 < shape.count(_MARK) <= 2:
            lines_with.update(dict.fromkeys(_words(shape), count))
    return {word for word, count in lines_with.items() if count > max(2, total / 2)}


def _words(line: str) -> set[str]:
    return set(words_of(line.lower()))


def _kind_of(line: str, joining: frozenset[str]) -> _Line:
    squares = line.count(_MARK)
    if squares > 0 and _words(line) <= joining:
        return _Line.SQUARES
    if squares <= 1 and _BROKEN_ENTRY.fullmatch(line.strip()):
        return _Line.BROKEN
    if squares == 0:
        return _kind_without_squares(line)
    if _words(_LABEL.sub("", line)) <= joining:
        return _Line.LABELLED
    if squares <= _MOST_SQUARES_IN_A_TITLE and is_title(line.partition(_MARK)[0], shortest=_SHORTEST_WORD):
        return _Line.TITLE
    return _Line.SLIP


def _kind_without_squares(line: str) -> _Line:
    if is_title(line, shortest=_SHORTEST_WORD):
        return _Line.TITLE
    if words_of(line) or _NUMBER.search(line):
        return _Line.NUMBERS
    return _Line.EMPTY


def _without_titles(
    written: Entries, lines: list[str], kinds: list[_Line], texts: list[str]
) -> tuple[Entries, str, list[tuple[int, int, str]]]:
    is_kept = np.ones(len(written), dtype=bool)
    kept_lines = list(lines)
    titles = []
    seen = dropped = 0
    for index, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
        count = line.count(_MARK)
        is_a_heading = kind is _Line.LABELLED and count == 1 and _is_said_twice(written.places, seen)
        if is_a_heading or kind in (_Line.TITLE, _Line.NUMBERS):
            is_kept[seen : seen + count] = False
            kept_lines[index] = ""
            titles.append((seen - dropped, index + 1, texts[index].strip()))
            dropped += count
        seen += count
    return written.part(is_kept), "\n".join(kept_lines), titles


def _is_said_twice(pairs: Array, index: int) -> bool:
    """Whether the square is also the one before or after it, as with "Start: a1" above a list."""
    around = pairs[max(0, index - 1) : index + 2]
    return int(np.count_nonzero((around == pairs[index]).all(axis=1))) > 1


def _refuse_slips(lines: list[str], kinds: list[_Line], text: str) -> None:
    for index, (line, kind) in enumerate(zip(lines, kinds, strict=True)):
        if kind is _Line.SLIP:
            word = next(word for word in words_of(_LABEL.sub("", line)) if word.lower() not in _JOINING_WORDS)
            raise slip(index + 1, word)
        # Two numbers may be the board's size.
        if kind is _Line.BROKEN or (kind is _Line.NUMBERS and len(_NUMBER.findall(line)) > 2):
            raise slip(index + 1, text.split("\n")[index].strip())


def _refuse_stray_numbers(skeleton: str) -> None:
    """Numbers that are left over must be move numbers, and no square that went wrong."""
    found = _BROKEN_PAIR.search(skeleton)
    has_move_numbers = _SQUARES_FOR_A_NUMBER * len(_NUMBER.findall(skeleton)) >= skeleton.count(_MARK)
    if found is None and not has_move_numbers:
        found = _NUMBER_BETWEEN_SQUARES.search(skeleton)
    if found is not None:
        raise slip(skeleton.count("\n", 0, found.start()) + 1, found[1])
