"""A whole picture: a title, one board or several, a legend, and the reason."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure, Mark
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result
from ktsat.render import drawing as d
from ktsat.render.drawing import Boxes, Discs, Drawing, Labels, Lines, Pixels, Shape
from ktsat.render.panels import Panel, pixel_panel
from ktsat.render.scene import View, as_result, path_of, view_of

_MARGIN, _GAP = 16, 24


@dataclass(frozen=True)
class Scale:
    """How much a picture may hold."""

    side: int  # Pixels that a board aims for.
    longest: int  # Pixels that it may take.
    cells: int  # Above this, pixels take the place of shapes.
    pixels: int  # The longest side of those.


PAGE = Scale(720, 4000, 15_000, 4000)
NOTEBOOK = Scale(440, 1000, 2600, 400)


def picture_of(value: object, scale: Scale = PAGE, title: str | None = None) -> Drawing:
    result = as_result(value)
    figures = result.figures or (Figure(),)
    panels = [_panel(result, figure, scale, small=len(figures) > 1) for figure in figures[:8]]
    widest = max(panel.width for panel in panels)
    across = 2 if len(panels) > 1 and widest < 480 else 1
    body = Drawing(max(across * (widest + _GAP) - _GAP, 420 if len(result.reason or "") > 200 else 300))
    body.write(result.headline if title is None else title, 15, bold=True)
    for first in range(0, len(panels), across):
        top = body.height + 8
        for index, panel in enumerate(panels[first : first + across]):
            body.place(panel, index * (widest + _GAP), top)
    if result.reason:
        body.height += 6
        body.write(result.reason, 13)
    page = Drawing(body.width + 2 * _MARGIN, title=result.headline if title is None else title)
    page.place(body, _MARGIN, _MARGIN)
    page.height += _MARGIN
    return page


def _panel(result: Result, figure: Figure, scale: Scale, small: bool) -> Drawing:
    problem, (path, closed) = result.problem, path_of(result)
    board = problem.board
    if path is None and not figure.numbers:
        figure = _with_question(figure, problem, result.proof is None)
    # A proof is about a few squares, which are worth seeing close up.
    close_up = path is None and (result.status == "impossible" or bool(figure.numbers and figure.marks))
    view = (
        view_of(figure, board, 30, 40)
        if close_up and max(board.cells.shape) > 40
        else View(range(board.rows), range(board.cols))
    )
    side = max(len(view.rows), len(view.cols))
    cell = min(40 if small else 56 if scale is PAGE else 44, max(9, scale.side // side, 18 * close_up))
    if len(view.rows) * len(view.cols) > scale.cells or side * cell > scale.longest:
        drawn, coarse = pixel_panel(problem, figure, path, scale.pixels), True
    else:
        panel, coarse = Panel(problem, view, cell), False
        panel.board(figure.colours)
        panel.fills(figure)
        panel.outline()
        panel.moves(figure)
        if path is not None:
            panel.path(path, closed, plain=len(figure.marks) > 2)
        panel.symbols(figure, path)
        drawn = panel.drawing
    whole = Drawing(max(drawn.width, 280))
    whole.write(figure.caption, 12, bold=True)
    whole.place(drawn, 0, whole.height)
    whole.height += 8
    _legend(whole, figure, path, coarse)
    whole.write(view.note(board), 12, d.FAINT)
    return whole


def _with_question(figure: Figure, problem: Problem, clues: bool) -> Figure:
    if clues and not figure.marks:
        return replace(figure, numbers=tuple((square, step) for step, square in fixed_steps(problem)))
    marked = {square for mark in figure.marks for square in mark.squares}
    ends = (
        Mark("S", "the start", (problem.start,) if problem.start else ()),
        Mark("E", "the end", (problem.end,) if problem.end else ()),
    )
    return replace(figure, marks=figure.marks + tuple(mark for mark in ends if set(mark.squares) - marked))


def _legend(drawing: Drawing, figure: Figure, path: Array | None, coarse: bool) -> None:
    entries: list[tuple[list[Shape], str]] = []
    if path is not None and coarse:
        entries.append(
            (
                [Pixels((0, 2, 16, 14), d.ramp(np.linspace(0, 1, 16))[None])],
                f"steps 1 to {len(path):,}, from dark to light",
            )
        )
    elif path is not None:
        entries += [([Discs([(8, 9)], 7, d.BLUE)], "start"), ([Boxes([(2, 3, 12, 12)], d.ALERT)], "end")]
    if figure.colours:
        entries += [
            ([Boxes([(0, 1, 16, 16)], fill)], name) for fill, name in ((d.LIGHT, "light"), (d.DEEP, "dark"))
        ]
    keys = zip(figure.marks, d.mark_colours(figure), strict=True)
    for (symbol, meaning), colour in list(
        {(mark.symbol, mark.meaning): colour for mark, colour in keys}.items()
    )[:12]:
        colour = d.ALERT if coarse and symbol == "x" else colour
        label = Labels(
            [((8, 9), "•" if symbol == "*" else symbol)] * (not coarse), 11, d.ink_on(colour), bold=True
        )
        entries.append(([Boxes([(0, 1, 16, 16)], colour), label], meaning[:60]))
    for moves, colour, words in (
        (figure.forced, d.INK, f"{figure.moves_are} moves"),
        (figure.unused, d.ALERT, "unused moves"),
    ):
        entries += [([Lines([[(0, 14), (16, 4)]], colour, 2, colour == d.ALERT)], words)] * bool(moves)
    left, top = 0.0, drawing.height
    for shapes, words in entries:
        entry = Drawing(36 + 6.2 * len(words), 21)
        entry.add(*shapes, Labels([((22, 9), words)], 12, centred=False))
        if left and left + entry.width > drawing.width:
            left, top = 0, top + entry.height
        drawing.place(entry, left, top)
        left += entry.width
