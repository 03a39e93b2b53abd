"""Answers as plain text. A tour's text reads back as the same tour of the same question."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import MoveGraph, Name
from ktsat.core.graph_board import AnyBoard, GraphBoard
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.showing import Diagram, LessonStep, Mask, Paragraph, Passage, SizeTable, StepGrid, Walkthrough
from ktsat.core.tour import CHUNK, Tour
from ktsat.formats.digits import SKIP, digits, joined
from ktsat.formats.document import rows_of
from ktsat.formats.masks import draws_its_clues, mask_text
from ktsat.formats.options import options_line
from ktsat.render.bands import in_bands, in_blocks, layers_abreast
from ktsat.render.diagrams import chained, figure_text, names_in_full, neighbour_lines, prose_length, wrapped
from ktsat.render.scene import as_result, onward_counts
from ktsat.render.sizes import size_text
from ktsat.runtime.dialect import speaks_flags

_TALLEST = 1000  # Rows of a grid on a screen.
_MOST_NAMES = 10_000  # On a screen.
_MOST_STEPS_DRAWN = 400  # A longer lesson gets no diagram for each step.
_COORDINATE_DIGITS = 9  # No row or column has more.
_BETWEEN_SENTENCES = re.compile(r"(?<=\.) (?=(?:A |[A-Z])[a-z]+ )")


def as_text(
    value: object, *, width: float = math.inf, verbose: bool = False, reads_back: bool = True
) -> Iterator[str]:
    """The text, in pieces. `width` is that of the screen: a grid that is wider gives way to a summary.

    Unless it `reads_back`, it has no line of options where a headline has said the same.
    """
    result = as_result(value)
    reasons = (result.reason, result._reason_and_sums())
    for passage in result._passages(verbose):
        if isinstance(passage, str) and passage in reasons:
            yield _in_whole_sentences(passage, width)
            continue
        pieces = _passage_text(passage, result.problem.graph, width)
        if not reads_back and _is_told_by_a_headline(passage):
            first = next(pieces)
            if not first.startswith("ktsat:"):
                yield first
            elif isinstance(passage, Mask) and passage.summary:
                yield wrapped(passage.summary, width)
        yield from pieces


def _is_told_by_a_headline(passage: Passage) -> bool:
    """A mask's line may hold squares and moves that nothing else shows."""
    if not isinstance(passage, Mask):
        return isinstance(passage, StepGrid)
    problem = passage.problem
    return (
        isinstance(problem.board, Board)
        and not (problem.use or problem.avoid or problem.via)
        and draws_its_clues(problem)
    )


def _in_whole_sentences(reason: str, width: float) -> str:
    """Lines that break only between sentences. Above a grid, a line without words would read back as a row."""
    first, *others = _BETWEEN_SENTENCES.split(reason)
    lines = [first]
    for sentence in others:
        if len(lines[-1]) + 1 + len(sentence) <= prose_length(width):
            lines[-1] += " " + sentence
        else:
            lines.append(sentence)
    return "\n".join(lines) + "\n"


def _passage_text(passage: Passage, graph: MoveGraph, width: float) -> Iterator[str]:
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
            yield from figure_text(passage.figure, _graph_of(passage.board, graph), width)
        case Walkthrough():
            yield from _walkthrough_text(passage, _graph_of(passage.board, graph), width)
        case SizeTable():
            yield from size_text(passage, width)


def _graph_of(board: AnyBoard, asked: MoveGraph) -> MoveGraph:
    """The question's moves on a passage's own board, which a repair may have changed."""
    if isinstance(board, GraphBoard):
        return board.graph
    assert isinstance(asked, LeaperGraph)
    return asked.on(board)


def _fits(rows: int, characters: int, width: float) -> bool:
    """Whether a grid fits the screen. An infinite width stands for a file, which takes any."""
    return width == math.inf or (characters <= width and rows <= _TALLEST)


def _mask_text(mask: Mask, width: float) -> Iterator[str]:
    board = mask.problem.board
    if isinstance(board, GraphBoard):
        yield from _graph_text(mask, board, width)
    elif mask.summary is not None and not _fits(board.cells.size // board.cols, board.cols, width):
        yield mask.summary + "\n"
    elif mask.bare and board.layers is None:
        yield from (row + "\n" for row in rows_of(board))
    else:
        yield from mask_text(mask.problem)


def _graph_text(mask: Mask, board: GraphBoard, width: float) -> Iterator[str]:
    """A file gets what reads back, and a screen what a person can read."""
    if width == math.inf:
        yield from mask_text(mask.problem)
    elif len(board) <= _TALLEST and len(board.edges) <= _MOST_NAMES:
        if not mask.bare:
            yield options_line(mask.problem) + "\n"
        yield from neighbour_lines(board.graph)
    elif mask.summary is not None:
        yield mask.summary + "\n"
    else:
        yield from mask_text(mask.problem)


# Tours


def _step_grid_text(grid: StepGrid, width: float) -> Iterator[str]:
    tour, graph = grid.tour, grid.tour.problem.graph
    lines = _tour_lines(grid, math.inf if grid.bare else width)
    if lines is None:
        kind = "grid" if isinstance(graph, LeaperGraph) else "list"
        yield f"It has {len(tour):,} {graph.noun}s, from {graph.label(tour[0])} to {graph.label(tour[-1])}. "
        how = "-o tour.txt, .json or .png" if speaks_flags() else "ktsat.save"
        yield f"The {kind} is too large for this screen: save it with {how}.\n"
    else:
        if not grid.bare:
            yield options_line(tour.problem) + "\n"
        yield from lines
    if grid.lists_moves:
        yield from _listed_moves(tour)


def _tour_lines(grid: StepGrid, width: float) -> Iterator[str] | None:
    """A list of names, a grid or bands of layers; or None if that would not fit the screen."""
    tour, board = grid.tour, grid.tour.problem.board
    if isinstance(board, GraphBoard):
        if width < math.inf and len(tour) > _MOST_NAMES:
            return None
        return chained(_words_along(tour), width)
    characters = board.cols * (_step_digits(tour) + 1) - 1
    lines, height = numbered_rows(tour, removed=grid.removed), board.rows
    if board.layers is not None:
        abreast = layers_abreast(board.layers - 1, characters, width)
        lines = in_bands(range(board.layers), in_blocks(lines, board.rows), abreast)
        height = math.ceil(board.layers / abreast) * (board.rows + 1)
    return lines if _fits(height, characters, width) else None


def _words_along(tour: Tour) -> list[str]:
    words = names_in_full(tour.problem.graph, quotes=True)
    return [words[node] for node in tour.cells.tolist()]


def _step_digits(tour: Tour) -> int:
    return len(str(len(tour)))


def _listed_moves(tour: Tour) -> Iterator[str]:
    graph, places = tour.problem.graph, _step_digits(tour)
    if not isinstance(graph, LeaperGraph):
        yield from (f"step {step:>{places}}: {word}\n" for step, word in enumerate(_words_along(tour), 1))
        return
    for first in range(0, len(tour), CHUNK):
        squares = graph.coordinates(tour.cells[first : first + CHUNK])
        parts: list[Array | str] = []
        for axis in squares.T:
            parts += [",", digits(axis, _COORDINATE_DIGITS)]
        steps = digits(np.arange(first + 1, first + 1 + len(squares)), places, ord(" "))
        yield joined("step ", steps, ": ", *parts[1:], "\n")


def numbered_rows(tour: Tour, separator: str = " ", removed: Sequence[Name] = ()) -> Iterator[str]:
    """The grid of steps: aligned with holes as full stops, or with another separator, as bare cells.

    A square that the tour misses is #, and one that a repair removed is a dash, which reads back as a hole.
    The layers of a box come one after another.
    """
    graph, grid = tour.problem.graph, tour.to_grid()
    steps, cols = grid.ravel(), grid.shape[-1]
    gone = graph.nodes_named(removed)
    aligned = separator == " "
    padding = ord(" ") if aligned else SKIP
    # An empty cell alone on its line would be a blank line, not a row.
    hole = ord(".") if aligned or cols == 1 else SKIP
    for first in range(0, len(steps), CHUNK):
        stop = min(first + CHUNK, len(steps))
        unvisited = steps[first:stop] == 0
        characters = digits(steps[first:stop], _step_digits(tour), padding)  # A row of them for each cell.
        last_character = characters[:, -1]
        last_character[unvisited] = hole
        last_character[unvisited & graph.present[first:stop]] = ord("#")
        last_character[gone[(gone >= first) & (gone < stop)] - first] = ord("-")
        ends_a_row = np.arange(first + 1, stop + 1) % cols == 0
        after = np.where(ends_a_row, ord("\n"), ord(separator)).astype(np.uint8)
        yield joined(characters, after[:, None])


# Lessons


def _walkthrough_text(lesson: Walkthrough, graph: MoveGraph, width: float) -> Iterator[str]:
    for figure in lesson.figures:
        yield from figure_text(figure, graph, width)
    draws_each_step = lesson.draws_each_step and len(lesson.steps) <= _MOST_STEPS_DRAWN
    places = len(str(len(lesson.steps)))
    for number, step in enumerate(lesson.steps, 1):
        if draws_each_step and number > 1:
            yield from _next_step_text(lesson.steps[: number - 1], step, graph, width)
        yield f"step {number:>{places}}: {graph.label(step.square)}. {step.why}{_onward_text(step, graph)}\n"


def _next_step_text(
    walked: Sequence[LessonStep], step: LessonStep, graph: MoveGraph, width: float
) -> Iterator[str]:
    numbers = tuple((each.square, number) for number, each in enumerate(walked, 1))
    mark = Mark("*", "the next step", (step.square,))
    yield "\n"
    yield from figure_text(Figure((mark,), numbers=numbers), graph, width)


def _onward_text(step: LessonStep, graph: MoveGraph) -> str:
    """The squares to choose from, if there was a choice."""
    if len(step.onward) < 2:
        return ""
    counts = ", ".join(f"({graph.label(name)}) {count}" for name, count in onward_counts(step))
    return f" Onward: {counts}."
