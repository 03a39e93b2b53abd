"""The way from any value to a result that may be shown, and the part of a board that is in view."""

from __future__ import annotations

import string
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ktsat.core.board import Array, Board, file_of
from ktsat.core.choices import Status
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import MoveGraph, Name
from ktsat.core.graph_board import GraphBoard
from ktsat.core.grid_graph import GridGraph
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof
from ktsat.core.result import Posed, Result, status_of
from ktsat.core.showing import LessonStep, Scene
from ktsat.core.tour import Tour
from ktsat.core.words import quoted
from ktsat.render.verdicts import MapOfSizes
from ktsat.runtime.errors import InputError
from ktsat.verifier.gate import vouched

_BORDER = 2  # Rows or columns in view on each side of the marked ones.
_UNMARKED_VIEW = 10  # Rows or columns in view where nothing is marked.


def as_result(value: object) -> Result:
    """Any value, in the one form that is printed, drawn and saved. What was made by hand is verified here."""
    return vouched(_as_claim(value))


def _as_claim(value: object) -> Result:
    """What a value says, be it true or not."""
    if isinstance(value, Result):
        return value
    if isinstance(value, Tour):
        return Result(problem=value.problem, status=status_of(value), tour=value)
    if isinstance(value, Proof):
        return Result(
            problem=value.problem,
            status=Status.IMPOSSIBLE,
            proof=value,
            reason=value.reason,
            figures=value.figures,
        )
    if isinstance(value, Problem):
        return Posed(problem=value, status=Status.POSED)
    if isinstance(value, Board | GraphBoard):
        return Posed(problem=Problem(value), status=Status.POSED, bare=True)
    raise InputError(f"{quoted(value)} is nothing that ktsat can show")


def scene_of(value: object) -> Scene:
    """What a picture of any value holds."""
    result = as_result(value)
    scene = result._scene()
    tour = result.tour
    if tour is None or scene.path is None or tour.problem.graph.span == scene.problem.graph.span:
        return scene
    # A repaired graph numbers its nodes afresh, and its tour is drawn on the graph that it began with.
    return replace(scene, path=scene.problem.graph.nodes_named(tour))


def tour_alone(value: object) -> Scene:
    """The scene without the figures round its path. A repair's tour then lies on the repaired board."""
    result = as_result(value)
    scene = result._scene()
    if scene.path is None:
        return scene
    if result.tour is not None:
        scene = replace(scene, problem=result.tour.problem, path=result.tour.cells)
    return replace(scene, figures=())


def is_a_question(scene: Scene) -> bool:
    """Whether it shows a board with what is given on it, and nothing of an answer."""
    return scene.path is None and not (scene.figures or scene.exhibits or scene.is_a_no)


@dataclass(frozen=True)
class View:
    """The rows and columns that are drawn: of a flat board, or of each layer of a box."""

    rows: range
    cols: range

    @classmethod
    def whole(cls, board: Board) -> View:
        return cls(range(board.rows), range(board.cols))

    def holds(self, rows: Array, cols: Array) -> Array:
        """For each place, whether it is in view."""
        in_rows = (self.rows.start <= rows) & (rows < self.rows.stop)
        return np.asarray(in_rows & (self.cols.start <= cols) & (cols < self.cols.stop))

    def note(self, frame: View) -> str:
        """What to tell the reader, if this is not all that there is to see."""
        if self == frame:
            return ""
        return f"Shown: {self._in_words()}."

    def note_on_layers(self, layers: list[int], box: Board) -> str:
        """Likewise, for this view of some layers of a box."""
        if len(layers) == box.layers:
            return self.note(View.whole(box))
        return f"Shown: {len(layers):,} of the {box.layers:,} layers, {self._in_words()}."

    def _in_words(self) -> str:
        return f"rows {self.rows[0]} to {self.rows[-1]}, columns {self.cols[0]} to {self.cols[-1]}"


def axes_of(graph: MoveGraph, view: View) -> tuple[list[str], list[str]]:
    """The headings of the rows and of the columns, which match the names in the words beside them."""
    if isinstance(graph, GridGraph) and graph.chess_names:
        return [str(graph.rows - row) for row in view.rows], [file_of(col) for col in view.cols]
    return [str(row) for row in view.rows], [str(col) for col in view.cols]


def frame_of(figure: Figure | None, board: Board) -> View:
    """All that there is to see of a figure: the whole board, unless it is a map of sizes."""
    if not isinstance(figure, MapOfSizes):
        return View.whole(board)
    least_rows, least_cols = np.argwhere(board.cells).min(axis=0).tolist()
    return View(range(least_rows, board.rows), range(least_cols, board.cols))


def view_of(marked: Sequence[Name], frame: View, most_rows: int, most_cols: int) -> View:
    """The whole frame if it fits; else the part that is marked, or the beginning of that."""
    rows = _lines_in_view([row for *_, row, _ in marked], frame.rows, most_rows)
    cols = _lines_in_view([col for *_, row, col in marked if row in rows], frame.cols, most_cols)
    return View(rows, cols)


def box_view_of(
    marked: Sequence[Name], box: Board, most_layers: int, most_rows: int, most_cols: int
) -> tuple[list[int], View]:
    """All layers if they fit, or else the first that are marked; and the view of each."""
    layers = list(range(min(len(box.cells), most_layers)))
    if marked and len(box.cells) > most_layers:
        layers = sorted({layer for layer, _, _ in marked})[:most_layers]
    return layers, view_of(
        [each for each in marked if each[0] in layers], View.whole(box), most_rows, most_cols
    )


def squares_in(figure: Figure) -> list[Name]:
    """All that it marks, numbers or joins."""
    squares = [square for mark in figure.marks for square in mark.squares]
    squares += [square for square, _ in figure.numbers]
    squares += [square for move in figure.forced + figure.unused for square in move]
    return squares


def onward_counts(step: LessonStep) -> list[tuple[Name, int]]:
    """Each square in reach, and its onward moves. A node is one part of its entry, and a square several."""
    return [(parts[0] if len(parts) == 1 else tuple(parts), count) for *parts, count in step.onward]


def _lines_in_view(marked: list[int], lines: range, most: int) -> range:
    """At most so many of the rows, or of the columns."""
    if len(lines) <= most:
        return lines
    if not marked:
        return lines[: min(most, _UNMARKED_VIEW)]
    first = max(lines.start, min(marked) - _BORDER)
    return range(first, min(lines.stop, first + most, max(marked) + _BORDER + 1))


def with_moves_of(problem: Problem, figure: Figure) -> Figure:
    """The figure with the question's moves to use and to avoid, unless it has lines of its own."""
    if figure.forced or figure.unused:
        return figure
    return replace(figure, forced=problem.use, unused=problem.avoid, moves_are="used")


def with_order_of(problem: Problem, figure: Figure) -> Figure:
    """The figure with a letter on each square that is to be passed in order, if the alphabet is long enough."""
    if figure.marks or len(problem.via) > len(string.ascii_uppercase):
        return figure
    letters = zip(string.ascii_uppercase, problem.via, strict=False)
    return replace(
        figure, marks=tuple(Mark(letter, "to pass in this order", (square,)) for letter, square in letters)
    )
