"""The pages of a booklet: a title and the rules, the puzzles, and their solutions. Lengths are in points."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ktsat.core.board import Board
from ktsat.core.choices import Difficulty, Paper, choose
from ktsat.core.figure import Figure
from ktsat.core.graph_board import AnyBoard
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.render.drawing import BLACK, Drawing, Labels, Lines
from ktsat.render.layout import board_of, place_whole
from ktsat.render.pdf import Page, pdf_of_pages
from ktsat.render.placement import Fine
from ktsat.runtime.errors import InputError, PictureWarning

MAX_TITLE = 200  # Characters.

_MM = 72 / 25.4
_PAPERS = {Paper.A4: (210 * _MM, 297 * _MM), Paper.LETTER: (612.0, 792.0)}
_MARGIN = 17 * _MM
_FOOT = 8 * _MM  # More, above the page's number.

_TITLE_SIZE, _LONG_TITLE_SIZE, _SECTION_SIZE, _TEXT_SIZE, _SMALL_SIZE = 26, 16, 14, 10, 8.5
_LONG_TITLE = 60  # Characters.
_SPACE = 12  # Between the parts of the opening.
_PARAGRAPH_SPACE = 4

_DIAGRAM_SIDE = 32 * _MM
_LONGEST_DRAWN_LEAP = 5  # Cells.

# In pixels, as boards are drawn before they are scaled to the page.
_CELL = 40
_SIDE = 400  # It lets a box's layers stand abreast as far as a page is wide.

# The side of a square.
_CRAMPED_BELOW = 6 * _MM
_ILLEGIBLE_BELOW = 3 * _MM
_SOLUTION_SHARES = 0.55, 0.7  # Of that in the puzzle: the least and the most,
_SHRINKS_TO = 4.5 * _MM  # unless it would then be below this.


class Entry(NamedTuple):
    """A puzzle is its solution's `problem`."""

    grade: Difficulty
    solution: Tour


@dataclass(frozen=True)
class Book:
    title: str
    subtitle: str
    rules: Sequence[str]
    grades: Sequence[str]  # A paragraph on what each asks of the solver.
    entries: Sequence[Entry]


class _Plate(NamedTuple):
    """A board as shapes, and the pixels that it has for each number."""

    drawing: Drawing
    cell: float


class _Sizes(NamedTuple):
    """How a section sets its boards."""

    least_cell: float  # To have more than one board on a page.
    largest_cell: float
    most_abreast: int
    most_boards: int
    heading: float  # The size of its letters.
    gap: float

    @property
    def heading_height(self) -> float:
        return 1.6 * self.heading


_PUZZLES = _Sizes(10 * _MM, 15 * _MM, most_abreast=2, most_boards=6, heading=13, gap=8 * _MM)
_SOLUTIONS = _Sizes(5.2 * _MM, 8 * _MM, most_abreast=4, most_boards=24, heading=9.5, gap=7 * _MM)


class _Plan(NamedTuple):
    """A section's pages are cut into equal slots."""

    abreast: int
    rows: int
    cell: float


def booklet_pdf(book: Book, paper: Paper) -> bytes:
    check_title(book.title)
    pages = _Pages(paper)
    puzzles, solutions = _plates(book.entries, paper)
    headings = [(str(number), entry.grade.capitalize()) for number, entry in enumerate(book.entries, 1)]

    plan = _plan(puzzles, _PUZZLES, pages.width, pages.height)
    _warn_if_cramped(plan.cell)
    _add_opening(pages, book)
    pages.add_boards(puzzles, headings, plan, _PUZZLES)

    pages.turn()
    pages.add(_solutions_opening(pages.width))
    sizes = _smaller_than(plan.cell)
    pages.add_boards(solutions, headings, _plan(solutions, sizes, pages.width, pages.room), sizes)
    return pdf_of_pages(pages.pages, book.title)


def paper_of(word: str | None) -> Paper:
    return Paper.A4 if word is None else choose(Paper, "paper", word)


def check_title(title: str) -> None:
    if len(title) > MAX_TITLE:
        raise InputError(f"a booklet's title of {len(title):,} characters is past the limit of {MAX_TITLE}")


def check_fit(question: Problem, paper: Paper) -> None:
    """Refuse a board that no page holds, before its puzzles are made."""
    _fitting_placement(question, paper)


def _plates(entries: Sequence[Entry], paper: Paper) -> tuple[list[_Plate], list[_Plate]]:
    """Those of the puzzles, and those of their solutions."""
    puzzles, solutions = [], []
    placements: dict[AnyBoard, Fine] = {}  # Laying out a graph takes time.
    for _, tour in entries:
        problem = tour.problem
        if problem.board not in placements:
            placements[problem.board] = _fitting_placement(problem, paper)
        placement = placements[problem.board]
        puzzles.append(_Plate(board_of(problem, placement), _cell_of(placement)))
        solutions.append(_Plate(board_of(problem, placement, tour.cells), _cell_of(placement)))
    return puzzles, solutions


def _cell_of(placement: Fine) -> float:
    return placement.cell * placement.tile


def _fitting_placement(problem: Problem, paper: Paper) -> Fine:
    pages = _Pages(paper)
    placement = place_whole(problem, _CELL, _SIDE)
    blank = _Plate(Drawing(placement.width, placement.height), _cell_of(placement))
    if _cell_in_slots([blank], _PUZZLES, pages.width, pages.height) < _ILLEGIBLE_BELOW:
        raise InputError(
            f"this {problem.graph.whole} does not fit a booklet's page, where each number needs "
            f"{_ILLEGIBLE_BELOW / _MM:.0f} mm: take a smaller one, or save each puzzle as a picture of its own"
        )
    return placement


def _warn_if_cramped(cell: float) -> None:
    if cell < _CRAMPED_BELOW:
        words = f"each number has only {cell / _MM:.1f} mm on the booklet's page: print it enlarged, to write in it"
        warnings.warn(words, PictureWarning, stacklevel=2)


# How many boards a page takes


def _plan(boards: Sequence[_Plate], sizes: _Sizes, width: float, height: float) -> _Plan:
    """As many as leave room for the numbers, and those as large as they can be."""
    plans = []
    for abreast in range(1, sizes.most_abreast + 1):
        for rows in range(1, sizes.most_boards // abreast + 1):
            slot = _part_of(width, abreast, sizes.gap), _part_of(height, rows, sizes.gap)
            plans.append(_Plan(abreast, rows, _cell_in_slots(boards, sizes, *slot)))
    roomy = [plan for plan in plans if plan.cell >= sizes.least_cell]
    if not roomy:
        largest = plans[0].cell  # Boards that the page's width holds down may still stand above each other.
        roomy = [plan for plan in plans if math.isclose(plan.cell, largest)]
    return max(roomy, key=lambda plan: (plan.abreast * plan.rows, plan.cell))


def _smaller_than(puzzle_cell: float) -> _Sizes:
    """The sizes of the solutions."""
    floor = min(puzzle_cell, _SHRINKS_TO)
    least, largest = (max(floor, share * puzzle_cell) for share in _SOLUTION_SHARES)
    return _SOLUTIONS._replace(
        least_cell=min(least, _SOLUTIONS.least_cell), largest_cell=min(largest, _SOLUTIONS.largest_cell)
    )


def _part_of(length: float, parts: int, gap: float) -> float:
    return (length + gap) / parts - gap


def _cell_in_slots(boards: Sequence[_Plate], sizes: _Sizes, width: float, height: float) -> float:
    """The largest cell with which each of the boards fits such a slot, below its heading."""
    across = max(board.drawing.width / board.cell for board in boards)
    down = max(board.drawing.height / board.cell for board in boards)
    return min(sizes.largest_cell, width / across, (height - sizes.heading_height) / down)


class _Pages:
    """They are filled from top to bottom. `width` and `height` are those within the margins."""

    def __init__(self, paper: Paper) -> None:
        self._paper = _PAPERS[paper]
        self.width = self._paper[0] - 2 * _MARGIN
        self.height = self._paper[1] - 2 * _MARGIN - _FOOT
        self.pages: list[Page] = []
        self.turn()

    @property
    def room(self) -> float:
        return self.height - self._filled

    def turn(self) -> None:
        self.pages.append(Page(*self._paper))
        self._filled = 0.0
        number = Drawing(self.width)
        number.add(Labels([((self.width / 2, 0), str(len(self.pages)))], _TEXT_SIZE, BLACK))
        self._place(number, 0, self.height + _FOOT)

    def add(self, text: Drawing) -> None:
        self._place(text, 0, self._filled)
        self._filled += text.height

    def add_aside(self, drawing: Drawing, scale: float = 1) -> None:
        """At the right margin, beside what comes next."""
        self._place(drawing, self.width - drawing.width * scale, self._filled, scale)

    def add_boards(
        self, boards: Sequence[_Plate], headings: Sequence[tuple[str, str]], plan: _Plan, sizes: _Sizes
    ) -> None:
        """In rows, each board in the middle of its column, and what a page has to spare between the rows."""
        slot_width = _part_of(self.width, plan.abreast, sizes.gap)
        height = sizes.heading_height + max(board.drawing.height / board.cell for board in boards) * plan.cell
        spare = max(0, _part_of(self.room, plan.rows, sizes.gap) - height)
        for first in range(0, len(boards), plan.abreast):
            if self.room < height and not math.isclose(self.room, height):
                self.turn()
            for index in range(first, min(first + plan.abreast, len(boards))):
                board = boards[index]
                scale = plan.cell / board.cell
                left = (index - first) * (slot_width + sizes.gap) + (
                    slot_width - board.drawing.width * scale
                ) / 2
                self._place(_heading(*headings[index], sizes.heading), left, self._filled)
                self._place(board.drawing, left, self._filled + sizes.heading_height, scale)
            self._filled += height + sizes.gap + min(spare, sizes.gap)

    def _place(self, drawing: Drawing, left: float, top: float, scale: float = 1) -> None:
        self.pages[-1].place(drawing, _MARGIN + left, _MARGIN + top, scale)


# Words


def _heading(number: str, grade: str, size: float) -> Drawing:
    heading = Drawing(0)
    heading.add(Labels([((0, size / 2), number)], size, BLACK, centred=False, bold=True))
    heading.add(Labels([((size * 0.7 * (len(number) + 1), size / 2), grade)], size, BLACK, centred=False))
    return heading


def _add_opening(pages: _Pages, book: Book) -> None:
    opening = Drawing(pages.width)
    title_size = _TITLE_SIZE if len(book.title) <= _LONG_TITLE else _LONG_TITLE_SIZE
    opening.write(book.title, title_size, BLACK, bold=True)
    opening.write(book.subtitle, _TEXT_SIZE, BLACK)
    _rule_off(opening)
    pages.add(opening)
    text = Drawing(pages.width)
    diagram = _move_diagram(book.entries[0].solution.problem)
    if diagram is not None:
        text.width -= _DIAGRAM_SIDE + _SPACE
        caption = Drawing(_DIAGRAM_SIDE, _DIAGRAM_SIDE + _PARAGRAPH_SPACE)
        caption.write("From the 1, any 2 may come next.", _SMALL_SIZE, BLACK)
        pages.add_aside(diagram, _DIAGRAM_SIDE / diagram.width)
        pages.add_aside(caption)
    for heading, paragraphs in (("The rules", book.rules), ("The grades", book.grades)):
        text.write(heading, _SECTION_SIZE, BLACK, bold=True)
        for paragraph in paragraphs:
            text.write(paragraph, _TEXT_SIZE, BLACK)
            text.height += _PARAGRAPH_SPACE
        text.height += _PARAGRAPH_SPACE
    text.height += _SPACE
    pages.add(text)


def _rule_off(drawing: Drawing) -> None:
    y = drawing.height + _SPACE / 2
    drawing.add(Lines([[(0, y), (drawing.width, y)]], BLACK, 0.8))
    drawing.height = y + _SPACE


def _solutions_opening(width: float) -> Drawing:
    opening = Drawing(width)
    opening.write("Solutions", _LONG_TITLE_SIZE, BLACK, bold=True)
    opening.write("The numbers that were given are bold, on grey.", _TEXT_SIZE, BLACK)
    _rule_off(opening)
    return opening


def _move_diagram(problem: Problem) -> Drawing | None:
    """A 1 in the middle of a small board, and a 2 wherever the piece can go from there."""
    reach = max(long for _, long in problem.piece.leaps)
    if not isinstance(problem.board, Board) or reach > _LONGEST_DRAWN_LEAP:
        return None
    small = Problem(Board.rectangle(2 * reach + 1, 2 * reach + 1), piece=problem.piece)
    middle = reach, reach
    numbers = ((middle, 1), *((square, 2) for square in small.neighbours(middle)))
    return board_of(small, place_whole(small, _CELL, _SIDE), figure=Figure(numbers=numbers))
