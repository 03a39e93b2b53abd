"""A whole picture: a title, one board or several, a legend, and the reason. Lengths are in pixels."""

from __future__ import annotations

import sys
from dataclasses import replace

from ktsat.core.board import Array
from ktsat.core.box_graph import BoxGraph
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph_board import GraphBoard
from ktsat.core.grid_graph import as_grid
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.showing import Exhibit, Pattern, Scene
from ktsat.render import drawing as d
from ktsat.render.drawing import Drawing
from ktsat.render.grids import place_grid, place_layers
from ktsat.render.legend import add_legend, keys_of
from ktsat.render.network_placement import place_network
from ktsat.render.panels import Exhibited, Panel
from ktsat.render.patterns import pattern_panel
from ktsat.render.pixels import pixel_panel
from ktsat.render.placement import Coarse, Fine, Placement, Scale
from ktsat.render.scene import frame_of, is_a_question, scene_of, squares_in, with_moves_of, with_order_of
from ktsat.render.size_picture import size_panel
from ktsat.render.styles import NUMBERS, PUZZLE, STEPS, Look, in_black_and_white

_MARGIN = 16  # Round the page.
_GAP = 24  # Between two panels side by side.
_SPACE = 8  # Above and below a board.
_SPACE_ABOVE_REASON = 6
_TITLE_SIZE, _REASON_SIZE, _CAPTION_SIZE = 15, 13, 12

_MOST_PANELS = 8
_NARROWEST_PANEL = 280
_PAIRED_BELOW = 480  # Panels that are narrower stand two abreast.
_NARROWEST_PAGE = 300
_LONG_REASON = 200  # Characters. A longer one gets a wider page.
_NARROWEST_FOR_A_LONG_REASON = 420

_LARGEST_CELL_AMONG_SEVERAL = 40

PAGE = Scale(side=720, longest=4000, cells=15_000, pixels=4000, largest_cell=56)
NOTEBOOK = Scale(side=440, longest=1000, cells=2600, pixels=400, largest_cell=44)


def picture_of(value: object, scale: Scale = PAGE, title: str | None = None) -> Drawing:
    """The picture of any value."""
    return page_of(scene_of(value), scale, title)


def page_of(scene: Scene, scale: Scale = PAGE, title: str | None = None, look: Look | None = None) -> Drawing:
    title, task = headings_of(scene, title)
    body = _body(title, task, list(map(_captioned, panels_of(scene, scale, look))), scene.reason or "")
    page = Drawing(body.width + 2 * _MARGIN, title=title)
    page.place(body, _MARGIN, _MARGIN)
    page.height += _MARGIN
    return page


def headings_of(scene: Scene, title: str | None) -> tuple[str, str]:
    """A title takes the place of the headline; but a puzzle's headline sets the task, and stays below it."""
    if title is None:
        return scene.headline, ""
    return title, scene.headline if _is_a_puzzle(scene) else ""


def _is_a_puzzle(scene: Scene) -> bool:
    return is_a_question(scene) and bool(fixed_steps(scene.problem))


def panels_of(scene: Scene, scale: Scale, look: Look | None = None) -> list[Exhibited]:
    if len(scene.figures) > 1:
        scale = replace(scale, largest_cell=_LARGEST_CELL_AMONG_SEVERAL)
    if scene.exhibits:
        return [_exhibit(scene, exhibit, scale) for exhibit in scene.exhibits[:_MOST_PANELS]]
    look = look or (PUZZLE if _is_a_puzzle(scene) else STEPS)
    return [_panel(scene, figure, scale, look) for figure in scene.figures[:_MOST_PANELS] or (Figure(),)]


def place(
    problem: Problem, scale: Scale, focus: Array | None = None, figure: Figure | None = None
) -> Fine | Coarse:
    """`focus` holds the few nodes that the picture is about, if it is about a few."""
    graph = problem.graph
    if isinstance(problem.board, GraphBoard):
        return place_network(graph, problem.board, scale, focus)
    if isinstance(graph, BoxGraph):
        return place_layers(graph, scale, focus)
    grid = as_grid(graph, "a picture")
    return place_grid(grid, scale, focus, frame_of(figure, grid.board))


def place_whole(problem: Problem, cell: int, side: int, small_print: int = 0) -> Fine:
    """A flat board has `cell` pixels a square, and any other at most so many. `side` is as in a `Scale`."""
    scale = Scale(
        side,
        sys.maxsize,
        sys.maxsize,
        PAGE.pixels,
        largest_cell=cell,
        smallest_cell=cell,
        small_print=small_print,
    )
    placement = place(problem, scale)
    assert isinstance(placement, Fine)
    return placement


def board_of(
    problem: Problem, placement: Fine, solution: Array | None = None, figure: Figure | None = None
) -> Drawing:
    """A puzzle's board alone, in black and white; with the nodes of its solution, every step is filled in.

    A figure takes the place of the clues.
    """
    figure = figure or with_question(Figure(), Scene(problem, ""))
    return in_black_and_white(_board(placement, figure, NUMBERS, solution, closed=False))


def _body(title: str, task: str, panels: list[Drawing], reason: str) -> Drawing:
    widest = max(panel.width for panel in panels)
    abreast = 2 if len(panels) > 1 and widest < _PAIRED_BELOW else 1
    narrowest = _NARROWEST_FOR_A_LONG_REASON if len(reason) > _LONG_REASON else _NARROWEST_PAGE
    body = Drawing(max(abreast * (widest + _GAP) - _GAP, narrowest))
    body.write(title, _TITLE_SIZE, bold=True)
    body.write(task, _REASON_SIZE)
    for first in range(0, len(panels), abreast):
        top = body.height + _SPACE
        for index, panel in enumerate(panels[first : first + abreast]):
            body.place(panel, index * (widest + _GAP), top)
    if reason:
        body.height += _SPACE_ABOVE_REASON
        for line in reason.split("\n"):
            body.write(line, _REASON_SIZE)
    return body


def _panel(scene: Scene, figure: Figure, scale: Scale, look: Look) -> Exhibited:
    if figure.is_a_list:
        return Exhibited(Drawing(scale.side), figure, Placement(), keys_of(figure, None, Placement()))
    if scene.path is None or not look.joins_steps:
        figure = with_question(figure, scene)
    focus = None
    if _is_about_a_few_squares(scene, figure):
        focus = scene.problem.graph.nodes_named(squares_in(figure))
    placement = place(scene.problem, scale, focus, figure)
    if isinstance(placement, Fine):
        board = _board(placement, figure, look, scene.path, scene.path_closes)
    else:
        board = pixel_panel(placement, figure, scene.path)
    return Exhibited(board, figure, placement, keys_of(figure, scene.path, placement, look=look))


def _board(placement: Fine, figure: Figure, look: Look, path: Array | None, closed: bool) -> Drawing:
    board = Panel(placement, figure, look).drawing(path, closed)
    if look.chequered:
        return board
    left, top = placement.axes_take
    cropped = Drawing(board.width - left)
    cropped.place(board, -left, -top)
    return cropped


def _exhibit(scene: Scene, exhibit: Exhibit, scale: Scale) -> Exhibited:
    shown = (
        pattern_panel(scene.problem, exhibit, scale)
        if isinstance(exhibit, Pattern)
        else size_panel(exhibit, scale)
    )
    return shown._replace(keys=keys_of(shown.figure, None, shown.placement, shown.keys))


def _captioned(panel: Exhibited) -> Drawing:
    board, figure, placement, keys = panel
    whole = Drawing(max(board.width, _NARROWEST_PANEL))
    heading, *more = figure.caption.split("\n")
    whole.write(heading, _CAPTION_SIZE, bold=True)
    for line in more:
        whole.write(line, _CAPTION_SIZE)
    whole.place(board, 0, whole.height)
    whole.height += _SPACE
    add_legend(whole, keys)
    whole.write(placement.note, _CAPTION_SIZE, d.FAINT)
    return whole


def with_question(figure: Figure, scene: Scene) -> Figure:
    """The figure with the given steps; or if those would be in the way, with the two ends."""
    problem = scene.problem
    if scene.shows_clues and figure.numbers:
        return figure
    if scene.shows_clues:
        figure = with_moves_of(problem, figure)
    if scene.shows_clues and not figure.marks:
        figure = replace(figure, numbers=tuple((square, step) for step, square in fixed_steps(problem)))
        return with_order_of(problem, figure)
    symbols = {mark.symbol for mark in figure.marks}
    marks = list(figure.marks)
    for symbol, meaning, square in (("S", "the start", problem.start), ("E", "the end", problem.end)):
        if square is not None and symbol not in symbols:
            marks.append(Mark(symbol, meaning, (square,)))
    return replace(figure, marks=tuple(marks))


def _is_about_a_few_squares(scene: Scene, figure: Figure) -> bool:
    """A proof is, and so is a hint: a mark among numbers."""
    if scene.path is not None:
        return False
    return scene.is_a_no or bool(figure.numbers and figure.marks)
