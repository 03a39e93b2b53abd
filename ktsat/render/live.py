"""The pictures of the live board, from the same shapes as any other. web/live.js shows them as they are."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TypedDict

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure, Mark
from ktsat.core.grid_graph import as_grid
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.showing import Scene
from ktsat.render import drawing as d
from ktsat.render.drawing import Box, Boxes, Discs, Drawing, Labels, Point, Shape
from ktsat.render.grids import Grid
from ktsat.render.layout import NOTEBOOK, place, with_question
from ktsat.render.legend import add_legend, keys_of
from ktsat.render.panels import Panel
from ktsat.render.placement import SMALLEST_CELL, Key
from ktsat.render.scene import View, squares_in, with_moves_of
from ktsat.render.svg import as_svg

# In pixels.
_SMALLEST_IN_PLAY = 24  # A cell that has room for a count, and for a finger. A larger board scrolls.
_NARROWEST_LEGEND = 280
_KEY_BOX = (2, 3, 12, 12)
_KEY_RADIUS = 7

# In cells.
_HOLE_DOT = 0.07
_COUNT_RADIUS = 0.36
_COUNT_SIZE = 0.46

_CHOICE_COLOUR = "#f0e442"


class Card(TypedDict):
    """One figure."""

    board: str  # SVG.
    legend: str  # SVG.
    caption: str
    bounds: Box  # Of the cells, in the board's own pixels.
    narrowest: float  # How far a small screen may shrink it.
    focus: Point | None  # What to keep in sight, if it scrolls.


def scene_cards(scene: Scene) -> list[Card]:
    """The whole board with the first figure, then the other figures. A large board's first is also seen close up."""
    scene = replace(scene, figures=scene.figures or (Figure(),))
    first = scene.figures[0]
    rest = scene.figures[1:]
    if scene.is_a_no and _close_up(scene, first).note:
        first, rest = replace(first, caption=""), scene.figures
    if scene.path is None:
        first = with_question(first, scene)
    grid = _whole(scene.problem, SMALLEST_CELL)
    board = Panel(grid, first).drawing(scene.path, scene.path_closes)
    holes = np.flatnonzero(~grid.graph.board.cells)
    board.add(Discs(grid.centres(holes), _HOLE_DOT * grid.cell, d.EDGE))  # They too can be clicked.
    return [_card(board, grid, first, scene.path), *further_cards(replace(scene, figures=rest))]


def further_cards(scene: Scene) -> Iterator[Card]:
    """One for each figure, however many there are."""
    for bare in scene.figures:
        figure = with_question(bare, scene)
        grid = _close_up(scene, figure)
        yield _card(Panel(grid, figure).drawing(), grid, figure)


def game_card(
    problem: Problem, steps: Array, choices: dict[int, int], marks: tuple[Mark, ...], closes: bool
) -> Card:
    """The steps so far, the clues ahead, and the nodes in reach with their onward moves."""
    grid = _whole(problem, _SMALLEST_IN_PLAY)
    ahead = tuple((square, step) for step, square in fixed_steps(problem) if step > len(steps))
    figure = with_moves_of(problem, Figure(marks, numbers=ahead))
    panel = Panel(grid, figure)
    board = Drawing(grid.width, grid.height)
    board.add(*panel.below_the_path())
    keys = []
    if len(steps):
        tour = panel.tour(steps, closes)
        board.add(*(tour.whole() if len(steps) > 1 else tour.start()))
        keys.append(Key([Discs([d.KEY_CENTRE], _KEY_RADIUS, d.BLUE)], "start"))
    if len(steps) > 1:
        keys.append(Key([Boxes([_KEY_BOX], d.ALERT)], "latest step"))
    for shapes, key in _in_reach(grid, choices, figure):
        board.add(*shapes)
        keys.append(key)
    board.add(*panel.symbols(steps))
    card = _card(board, grid, figure, keys=keys)
    marked = [square for mark in marks for square in mark.squares]
    in_sight = grid.centres(problem.graph.nodes_named(marked[:1]) if marked else steps[-1:])
    return card | {
        "narrowest": grid.width * _SMALLEST_IN_PLAY / grid.cell,
        "focus": in_sight[0] if in_sight else None,
    }


def _in_reach(grid: Grid, choices: dict[int, int], figure: Figure) -> Iterator[tuple[list[Shape], Key]]:
    """A square that has a clue or a mark keeps that in the place of its count."""
    marked = {square for mark in figure.marks for square in mark.squares}
    clues = dict(figure.numbers)
    counts, given = [], []
    for node, count in choices.items():
        square = divmod(node, grid.graph.board.cols)
        if square in marked:
            continue
        if square in clues:
            given.append(grid.squares.box(square))
        else:
            counts.append((grid.squares.centre(square), str(count)))
    if given:
        yield (
            [Boxes(given, _CHOICE_COLOUR)],
            Key([Boxes([_KEY_BOX], _CHOICE_COLOUR)], "the next step, as given"),
        )
    if counts:
        discs = Discs([centre for centre, _ in counts], _COUNT_RADIUS * grid.cell, _CHOICE_COLOUR, d.EDGE)
        key = Key(
            [replace(discs, centres=[d.KEY_CENTRE], radius=_KEY_RADIUS)], "in reach, with its onward moves"
        )
        yield [discs, Labels(counts, _COUNT_SIZE * grid.cell)], key


def _whole(problem: Problem, smallest: int) -> Grid:
    """It depends on the size alone, so that no square moves from under the pointer."""
    graph = as_grid(problem.graph, "a live board")
    cell = min(NOTEBOOK.largest_cell, max(smallest, NOTEBOOK.side // max(graph.rows, graph.cols)))
    return Grid(graph, View(range(graph.rows), range(graph.cols)), cell, NOTEBOOK)


def _close_up(scene: Scene, figure: Figure) -> Grid:
    focus = scene.problem.graph.nodes_named(squares_in(with_question(figure, scene)))
    placement = place(scene.problem, NOTEBOOK, focus)
    assert isinstance(placement, Grid)  # A close-up is small enough for shapes.
    return placement


def _card(
    board: Drawing, grid: Grid, figure: Figure, path: Array | None = None, keys: Iterable[Key] = ()
) -> Card:
    legend = Drawing(max(_NARROWEST_LEGEND, min(board.width, NOTEBOOK.side)))
    add_legend(legend, keys_of(figure, path, grid, keys))
    return Card(
        board=as_svg(board),
        legend=as_svg(legend),
        caption="\n".join(words for words in (figure.caption, grid.note) if words),
        bounds=grid.squares.bounds,
        narrowest=0,
        focus=None,
    )
