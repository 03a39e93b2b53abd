"""The picture of a tour, cut into its steps for the player. web/stage.js shows and hides them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from html import escape
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure
from ktsat.core.showing import LessonStep, Scene
from ktsat.render import drawing as d
from ktsat.render import pixels
from ktsat.render.drawing import Boxes, Discs, Drawing, Labels, Lines, Shape
from ktsat.render.layout import place
from ktsat.render.legend import frame_key, keys_of
from ktsat.render.panels import Panel
from ktsat.render.placement import NO_NODE, Coarse, Fine, Key, Placement, Scale
from ktsat.render.scene import onward_counts
from ktsat.render.svg import as_svg, svg_of_shapes
from ktsat.render.tour_shapes import TourShapes

SMALL_PRINT = 16  # So a board can shrink by a quarter, as on a phone, and still be read.
_LEGIBLE = 12  # Pixels on the screen.
_SCALE = Scale(side=560, longest=4000, cells=15_000, pixels=2000, largest_cell=58, small_print=SMALL_PRINT)
_STRIP_FROM = 3  # Width over height. The controls never stand beside a wider board.
_KEY_SIZE = 16, 18
_RAMP_SHADES = 64
_GOAL_SIDE = 0.84  # In cells.
_GOAL_LINE = 2

_COUNT_COLOUR = "#f0e442"
_COUNTS_FROM = 22  # Pixels in a cell.
_COUNT_RADIUS, _COUNT_SIZE = 0.34, 0.4  # In cells.


class Stage(NamedTuple):
    markup: str
    pixels: dict[str, Any] | None  # What `pixelStage` needs, if the board is coarse.


def stage_of(scene: Scene, figure: Figure, path: Array) -> Stage:
    placement = place(scene.problem, _SCALE)
    if isinstance(placement, Fine):
        return _stage_of_shapes(scene, figure, path, placement)
    return _stage_of_pixels(scene, figure, path, placement)


def framed(board: Drawing, markup: str, notes: str, least: float = 0, **lengths: float) -> str:
    """The board on its paper. The lengths, in pixels of the drawing, are for the style sheet."""
    classes = "paper" if board.width > _STRIP_FROM * board.height else "paper compact"
    stage = f'<div id="stage" style="{sizes_of(board, least, **lengths)}">\n{markup}</div>'
    return f'<div class="{classes}"><div class="window">{stage}</div>{notes}</div>\n'


def sizes_of(board: Drawing, least: float, **lengths: float) -> str:
    """Rather than shrink below the `least` width, it scrolls."""
    lengths |= {"width": round(board.width), "height": round(board.height), "least": math.ceil(least)}
    return "; ".join(f"--{name}: {length:g}" for name, length in lengths.items())


def legible_width(board: Drawing, shapes: Iterable[Shape] = ()) -> float:
    """The least at which all its text can be read, and that of these further shapes."""
    shapes = [*shapes, *(shape for _, shape in board.shapes)]
    sizes = [shape.size for shape in shapes if isinstance(shape, Labels) and shape.texts]
    return round(board.width) * _LEGIBLE / round(min(sizes), 1) if sizes else 0


def notes_on(keys: Iterable[Key], placement: Placement) -> str:
    """The legend, as text that wraps."""
    entries = []
    for shapes, words in keys:
        key = Drawing(*_KEY_SIZE, has_paper=False)
        key.add(*shapes)
        entries.append(f"<li>{as_svg(key)}{escape(words)}</li>")
    entries += [f"<li>{escape(placement.note)}</li>"] if placement.note else []
    return f'<ul class="legend">{"".join(entries)}</ul>' if entries else ""


def _stage_of_shapes(scene: Scene, figure: Figure, path: Array, placement: Fine) -> Stage:
    """The end of the line moves as the tour is played, so a frame shows where it is bound."""
    asked = scene.problem.instance.end
    goal = path[-1:] if asked is None else np.array([asked])
    frames = [d.corners_of(d.box_round(at, _GOAL_SIDE * placement.cell)) for at in placement.centres(goal)]
    key = frame_key("where it will end" if asked is None else "where it must end", d.ALERT)
    backdrop = Drawing(placement.width, placement.height, title=scene.headline)
    panel = Panel(placement, figure)
    backdrop.add(*panel.below_the_path(), Lines(frames, d.ALERT, _GOAL_LINE), *panel.symbols(None))
    tour = panel.tour(path, scene.path_closes)
    markup = as_svg(backdrop, above=_layers(scene, placement, tour))
    least = legible_width(backdrop, [*tour.start(), *placement.name_plates()])
    return Stage(
        framed(backdrop, markup, notes_on(keys_of(figure, path, placement, [key]), placement), least), None
    )


def _stage_of_pixels(scene: Scene, figure: Figure, path: Array, placement: Coarse) -> Stage:
    board = scene.problem.board
    inner = Drawing(placement.width, placement.height + pixels.MARGINS[1] / 2)
    inner.add(*placement.frame(), *pixels.axes(placement, board))
    left, top = pixels.MARGINS
    backdrop = Drawing(inner.width + 2 * left, title=scene.headline)
    backdrop.place(inner, left, top)
    ends = Drawing(inner.width, inner.height)
    ends.add(*pixels.ends(placement, board, path))
    overlay = Drawing(backdrop.width, has_paper=False)
    overlay.place(ends, left, top)
    markup = as_svg(backdrop) + "".join(_canvases(placement, backdrop)) + as_svg(overlay)
    notes = notes_on(keys_of(figure, path, placement, pixels.end_keys()), placement)
    return Stage(framed(backdrop, markup, notes), _pixel_data(placement))


def _layers(scene: Scene, placement: Fine, tour: TourShapes) -> Iterator[str]:
    last = tour.steps[-1]
    # A step brings the move that leads to it, and the last also the move that closes the tour.
    arrivals = [tour.moves[max(0, step - 1) : step if step < last else None] for step in tour.steps]
    yield _layer("trail", (tour.lines(moves) for moves in arrivals))
    yield _layer("spotlight", (tour.stressed(moves[:1]) for moves in arrivals))
    yield _layer("trail", (tour.stops(range(step, step + 1)) for step in tour.steps))
    yield _layer("spotlight latest", (tour.end(step) for step in tour.steps))
    yield svg_of_shapes([*tour.start(), *placement.name_plates()])
    yield _layer("trail", (tour.signposts(moves) for moves in arrivals))
    if scene.steps:
        yield _layer("spotlight", (_counts(placement, step) for step in scene.steps))


def _layer(kind: str, steps: Iterable[Iterable[Shape]]) -> str:
    children = [svg_of_shapes(shapes) for shapes in steps]
    if not any(children):
        return ""
    return f'<g class="{kind}">' + "".join(f"<g>{child}</g>" for child in children) + "</g>"


def _counts(placement: Fine, step: LessonStep) -> Iterator[Shape]:
    """The squares that a step was chosen among, with their onward moves. The chosen one keeps its colour behind."""
    counts = onward_counts(step)
    if counts:
        [chosen] = placement.centres(placement.graph.nodes_named([step.square]))
        yield Boxes([d.box_round(chosen, _GOAL_SIDE * placement.cell)], d.ALERT)
    centres = placement.centres(placement.graph.nodes_named(name for name, _ in counts))
    yield Discs(centres, _COUNT_RADIUS * placement.cell, _COUNT_COLOUR)
    if placement.cell >= _COUNTS_FROM:
        texts = [(centre, str(count)) for centre, (_, count) in zip(centres, counts, strict=True)]
        yield Labels(texts, _COUNT_SIZE * placement.cell, bold=True)


def _canvases(placement: Coarse, backdrop: Drawing) -> Iterator[str]:
    for box, nodes in placement.patches:
        shifted = np.add(box, (*pixels.MARGINS, 0, 0))
        left, top, width, height = np.divide(shifted, (round(backdrop.width), round(backdrop.height)) * 2)
        style = f"left: {left:.3%}; top: {top:.3%}; width: {width:.3%}; height: {height:.3%}"
        yield f'<canvas width="{nodes.shape[1]}" height="{nodes.shape[0]}" style="{style}"></canvas>\n'


def _pixel_data(placement: Coarse) -> dict[str, Any]:
    present = placement.graph.present
    return {
        "patches": [differences(np.where(present[nodes], nodes, NO_NODE)) for _, nodes in placement.patches],
        "span": len(present),
        "ramp": d.ramp(np.linspace(0, 1, _RAMP_SHADES)).tolist(),
        "unvisited": d.rgb(d.DARK),
    }


def differences(numbers: Array) -> list[int]:
    """They take fewer digits than the numbers do."""
    return list(np.diff(numbers.ravel(), prepend=0).tolist())
