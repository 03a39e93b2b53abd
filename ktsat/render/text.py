"""Answers as plain text. A tour's text reads back as the same tour of the same question."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ktsat.core.board import Square
from ktsat.core.figure import Figure, Mark
from ktsat.core.grid_graph import GridGraph
from ktsat.core.showing import Diagram, LessonStep, Mask, Paragraph, Passage, StepGrid, Walkthrough
from ktsat.core.tour import CHUNK, Tour
from ktsat.formats.digits import SKIP, digits, joined
from ktsat.formats.document import rows_of
from ktsat.formats.masks import mask_text
from ktsat.formats.options import options_line
from ktsat.render.diagrams import figure_text, wrapped
from ktsat.render.scene import as_result

_TALLEST = 1000  # Rows of a grid on a screen.
_MOST_STEPS_DRAWN = 400  # A longer lesson gets no diagram for each step.
_COORDINATE_DIGITS = 9  # No row or column has more.


def as_text(value: object, *, width: float = math.inf, verbose: bool = False) -> Iterator[str]:
    """The text, in pieces. `width` is that of the screen: a grid that is wider gives way to a summary."""
    result = as_result(value)
    for passage in result._passages(verbose):
        yield from _passage_text(passage, result.problem.graph, width)


def _passage_text(passage: Passage, graph: GridGraph, width: float) -> Iterator[str]:
    match passage:
        case str():
            yield passage + "\n"
        case Paragraph():
            yield wrapped(passage.text, width)
        case StepGrid():
            yield from _step_grid_text(passage, width)
        case Mask():
            yield from _mask_text(passage, width)
        case Diagram():
            yield from figure_text(passage.figure, graph.on(passage.board), width)
        case Walkthrough():
            yield from _walkthrough_text(passage, graph.on(passage.board), width)


def _fits(rows: int, characters: int, width: float) -> bool:
    """Whether a grid fits the screen. An infinite width stands for a file, which takes any."""
    return width == math.inf or (characters <= width and rows <= _TALLEST)


def _mask_text(mask: Mask, width: float) -> Iterator[str]:
    board = mask.problem.board
    if mask.summary is not None and not _fits(board.rows, board.cols, width):
        yield mask.summary + "\n"
    elif mask.bare:
        yield from (row + "\n" for row in rows_of(board))
    else:
        yield from mask_text(mask.problem)


# Tours


def _step_grid_text(grid: StepGrid, width: float) -> Iterator[str]:
    tour, board = grid.tour, grid.tour.problem.board
    characters = board.cols * (_step_digits(tour) + 1) - 1
    if grid.bare:
        yield from numbered_rows(tour)
    elif _fits(board.rows, characters, width):
        yield options_line(tour.problem) + "\n"
        yield from numbered_rows(tour, removed=grid.removed)
    else:
        label = tour.problem.graph.label
        yield f"It has {len(tour):,} squares, from {label(tour[0])} to {label(tour[-1])}. "
        yield "The grid is too large for this screen: save it with -o tour.txt, .json or .png.\n"
    if grid.lists_moves:
        yield from _listed_moves(tour)


def _step_digits(tour: Tour) -> int:
    return len(str(len(tour)))


def _listed_moves(tour: Tour) -> Iterator[str]:
    for first in range(0, len(tour), CHUNK):
        rows, cols = tour.problem.graph.places(tour.cells[first : first + CHUNK])
        steps = digits(np.arange(first + 1, first + 1 + len(rows)), _step_digits(tour), ord(" "))
        square = digits(rows, _COORDINATE_DIGITS), ",", digits(cols, _COORDINATE_DIGITS)
        yield joined("step ", steps, ": ", *square, "\n")


def numbered_rows(tour: Tour, separator: str = " ", removed: Sequence[Square] = ()) -> Iterator[str]:
    """The grid of steps: aligned with holes as full stops, or with another separator, as bare cells.

    A square that the tour misses is #, and one that a repair removed is a dash, which reads back as a hole.
    """
    graph, steps = tour.problem.graph, tour.to_grid().ravel()
    gone = graph.nodes_named(removed)
    aligned = separator == " "
    padding = ord(" ") if aligned else SKIP
    # An empty cell alone on its line would be a blank line, not a row.
    hole = ord(".") if aligned or graph.cols == 1 else SKIP
    for first in range(0, len(steps), CHUNK):
        stop = min(first + CHUNK, len(steps))
        unvisited = steps[first:stop] == 0
        characters = digits(steps[first:stop], _step_digits(tour), padding)  # A row of them for each cell.
        last_character = characters[:, -1]
        last_character[unvisited] = hole
        last_character[unvisited & graph.present[first:stop]] = ord("#")
        last_character[gone[(gone >= first) & (gone < stop)] - first] = ord("-")
        ends_a_row = np.arange(first + 1, stop + 1) % graph.cols == 0
        after = np.where(ends_a_row, ord("\n"), ord(separator)).astype(np.uint8)
        yield joined(characters, after[:, None])


# Lessons


def _walkthrough_text(lesson: Walkthrough, graph: GridGraph, width: float) -> Iterator[str]:
    for figure in lesson.figures:
        yield from figure_text(figure, graph, width)
    draws_each_step = lesson.draws_each_step and len(lesson.steps) <= _MOST_STEPS_DRAWN
    places = len(str(len(lesson.steps)))
    for number, step in enumerate(lesson.steps, 1):
        if draws_each_step and number > 1:
            yield from _next_step_text(lesson.steps[: number - 1], step, graph, width)
        yield f"step {number:>{places}}: {graph.label(step.square)}. {step.why}{_onward_text(step, graph)}\n"


def _next_step_text(
    walked: Sequence[LessonStep], step: LessonStep, graph: GridGraph, width: float
) -> Iterator[str]:
    numbers = tuple((each.square, number) for number, each in enumerate(walked, 1))
    mark = Mark("*", "the next step", (step.square,))
    yield "\n"
    yield from figure_text(Figure((mark,), numbers=numbers), graph, width)


def _onward_text(step: LessonStep, graph: GridGraph) -> str:
    """The squares to choose from, if there was a choice."""
    if len(step.onward) < 2:
        return ""
    counts = ", ".join(f"({graph.label((row, col))}) {count}" for row, col, count in step.onward)
    return f" Onward: {counts}."
