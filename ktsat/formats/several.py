"""Telling apart the tours of a text that holds several."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from ktsat.core.board import Board
from ktsat.formats.notations import SAMPLE, Notation, notation_of
from ktsat.formats.placing import SquareList, filled_size
from ktsat.formats.square_lists import OPTIONS_LINE, Listing, slip

# A line of options as ktsat writes it, with a row of a grid or the heading of a layer right below it.
_TOP_OF_A_GRID = re.compile(r"^ktsat: --.*\n(?=[ .#\d-]|layer )", re.MULTILINE)
_STEP_IN_FULL = re.compile(r"^step +[0-9]+: [0-9,]+$", re.MULTILINE)
# A line that begins with a word, and is no row of a matrix.
_TITLE = r"^[^\w\n]*+(?!(?i:nan|none|null|x+)\b)[^\W\d_]{3}[^\[{\n]*+$"
_TITLE_LINE = re.compile(_TITLE, re.MULTILINE)
# Where a block of lines ends: at a blank line, a line of dashes, a title, or the end of a matrix.
_END_OF_A_BLOCK = re.compile(
    rf"\n[ \t\r,;]*+\n|^[-=*]{{3,}}\r?\n|(?={_TITLE})|[\]}}] *[\]}}][),;]*\r?\n|;[^\n\[\]]*+\];?\r?\n",
    re.MULTILINE,
)
_RULE_BELOW = re.compile(r"^[-=*]{3,}\s*\Z", re.MULTILINE)
_NUMBER = re.compile(r"[0-9]+")
# A number above 0 that is no part of a name. Holes are written as 0 or -1.
_STEP = re.compile(r"(?<![\w-])0*([1-9][0-9]{0,17})\b")

_FIRST_STEPS = frozenset((1, 2, 3, 4))  # A grid has all of these, or all but one if it has a fault.
_DISTINCT_SHARE = 0.6  # Of a grid's numbers, even with those of its axes. In pairs it is at most a half.
_FEWEST_NUMBERS = 8  # In a block whose form can be told.
_MOST_MIXED_BLOCKS = 10_000


def separate_tours(text: str) -> list[str]:
    """The text, cut between its numbered grids, and between tours that are written in different forms."""
    cuts = [top.start() for top in _TOP_OF_A_GRID.finditer(text)][1:]
    if cuts:
        return _cut(text, cuts)
    blocks = _cut(text, [end.end() for end in _END_OF_A_BLOCK.finditer(text)])
    blocks_with_numbers = [block for block in blocks if _NUMBER.search(block)]
    if len(blocks_with_numbers) < 2:
        return [text]
    options = OPTIONS_LINE.search(text)
    if options is None:
        tours = _by_form(blocks)
        return tours if len(tours) > 1 else _by_numbers(blocks)
    # One line of options speaks for all the grids below it.
    tours = _by_numbers(blocks)
    return [tour if OPTIONS_LINE.search(tour) else f"{options[0]}\n{tour}" for tour in tours]


def without_steps_in_full(text: str) -> str:
    """With --verbose, ktsat lists a grid's steps again below it. Beside them, narrow rows would pass for squares."""
    if _TOP_OF_A_GRID.search(text) and _STEP_IN_FULL.search(text):
        return _STEP_IN_FULL.sub("", text)
    return text


def _cut(text: str, cuts: list[int]) -> list[str]:
    return [text[start:stop] for start, stop in pairwise([0, *cuts, len(text)])]


def _by_form(blocks: list[str]) -> list[str]:
    """A new tour begins where chess names, pairs and grids give way to each other."""
    if len(blocks) > _MOST_MIXED_BLOCKS:
        return ["".join(blocks)]
    tours: list[list[str]] = [[]]
    forms: list[Notation | None] = []
    for block in blocks:
        sample = block[:SAMPLE]
        notation = notation_of(sample)
        if notation is None:
            sample = _TITLE_LINE.sub("", sample)
        elif notation.is_bare:  # These may be the short rows of a grid.
            notation = None
        if len(_NUMBER.findall(sample)) >= _FEWEST_NUMBERS:
            if forms and notation != forms[-1]:
                tours.append([])
            forms.append(notation)
        tours[-1].append(block)
    return ["".join(tour) for tour in tours]


@dataclass
class _Grid:
    """Blocks that may make one numbered grid."""

    blocks: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    distinct: set[int] = field(default_factory=set)

    def is_whole(self) -> bool:
        is_an_axis = self.numbers == sorted(self.distinct) and "".join(self.blocks).strip().count("\n") == 0
        has_first_steps = len(_FIRST_STEPS - self.distinct) <= 1
        return has_first_steps and not is_an_axis and len(self.distinct) > _DISTINCT_SHARE * len(self.numbers)


def _by_numbers(blocks: list[str]) -> list[str]:
    """A new grid begins where the numbers come again. A blank line alone may be a row of holes."""
    grids = [_Grid()]
    for block in blocks:
        numbers = list(map(int, _STEP.findall(_TITLE_LINE.sub("", block))))
        again = grids[-1].distinct.intersection(numbers)
        has_first_steps_again = len(_FIRST_STEPS - again) <= 1
        if 2 * len(again) > len(set(numbers)) or has_first_steps_again:
            grids.append(_Grid())
        grids[-1].blocks.append(block)
        grids[-1].numbers += numbers
        grids[-1].distinct.update(numbers)
    if len(grids) == 1 or not all(grid.is_whole() for grid in grids):
        return ["".join(blocks)]
    return [_RULE_BELOW.sub("", "".join(grid.blocks)) for grid in grids]


# Lists in one notation


def separate_lists(listing: Listing, board: Board | None, partial: bool) -> list[SquareList]:
    """Each tour of the listing. With `partial`, their lengths say nothing."""
    cuts = _cuts_between_tours(listing, board, partial)
    edges = [0, *cuts, len(listing.squares)]
    between_tours = set(edges)
    for before, line, text in listing.titles:
        if before not in between_tours:
            raise slip(line, text)
    if not cuts:
        return [_in_the_order_of_its_numbers(listing)]
    return _parts(listing.squares, cuts)


def _parts(squares: SquareList, cuts: list[int]) -> list[SquareList]:
    return [squares.part(slice(start, stop)) for start, stop in pairwise([0, *cuts, len(squares)])]


def _cuts_between_tours(listing: Listing, board: Board | None, partial: bool) -> list[int]:
    """Lines may break anywhere in one tour, so a break counts only if it leaves a whole tour beside it."""
    squares = listing.squares
    visits = squares.visits().without_return()
    if partial:
        at_blank_lines, at_lines, *_ = listing.ways_to_cut()
        if at_blank_lines and at_blank_lines != at_lines:  # Else the lines are only spaced out.
            return at_blank_lines
    if len(visits) == visits.distinct():
        return []
    for cuts in listing.ways_to_cut():
        # Pieces of a square or a move each are no tours.
        if cuts and len(squares) > 3 * len(cuts) and _are_tours(_parts(squares, cuts), board, partial):
            return cuts
    return []


def _are_tours(parts: list[SquareList], board: Board | None, partial: bool) -> bool:
    lengths = [len(part.visits().without_return()) for part in parts]
    if board is None:
        longest = parts[int(np.argmax(lengths))]
        return filled_size(longest) is not None
    if partial:
        return all(np.array_equal(part.pairs[0], parts[0].pairs[0]) for part in parts)
    # A tour with a fault may be a little too long or too short.
    slack = len(board) // 4
    return abs(max(lengths) - len(board)) <= slack and sum(lengths) > len(board) + slack


def _in_the_order_of_its_numbers(listing: Listing) -> SquareList:
    """A table of squares and their steps may be sorted by square."""
    steps = listing.step_numbers()
    if steps is None or not (np.diff(np.sort(steps)) == 1).all():
        return listing.squares
    return listing.squares.part(np.argsort(steps))
