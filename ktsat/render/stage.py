"""The picture of a tour, cut into its steps for the player. web/stage.js shows and hides them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure
from ktsat.core.showing import LessonStep, Scene
from ktsat.render import drawing as d
from ktsat.render import landmarks
from ktsat.render.drawing import Discs, Drawing, Labels, Lines, Shape
from ktsat.render.legend import add_legend, frame_key
from ktsat.render.panels import Panel
from ktsat.render.placement import NO_NODE, Coarse, Fine, Key, Placement, Scale
from ktsat.render.placing import place
from ktsat.render.scene import onward_counts
from ktsat.render.svg import as_svg, svg_of_shapes

_SCALE = Scale(side=560, longest=4000, cells=15_000, pixels=2000, largest_cell=56)
_NARROWEST = 280  # Pixels, for the legend.
_STRIP_FROM = 3  # Width over height. The controls never stand beside a wider board.
_SPACE = 8
_NOTE_SIZE = 12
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


def backdrop_for(
    scene: Scene, figure: Figure, path: Array | None, placement: Placement, keys: Iterable[Key] = ()
) -> Drawing:
    """Room for the board, with its legend below."""
    backdrop = Drawing(max(placement.width, _NARROWEST), placement.height + _SPACE, title=scene.headline)
    add_legend(backdrop, figure, path, placement, keys)
    backdrop.write(placement.note, _NOTE_SIZE, d.FAINT)
    return backdrop


def framed(backdrop: Drawing, markup: str, least: float = 0, **lengths: float) -> str:
    """The lengths, in pixels of the drawing, are for the style sheet. It shrinks to the `least` width."""
    lengths |= {"width": round(backdrop.width), "height": round(backdrop.height), "least": round(least)}
    style = "; ".join(f"--{name}: {length:g}" for name, length in lengths.items())
    classes = "paper" if backdrop.width > _STRIP_FROM * backdrop.height else "paper compact"
    return f'<div class="{classes}"><div id="stage" style="{style}">\n{markup}</div></div>\n'


def _stage_of_shapes(scene: Scene, figure: Figure, path: Array, placement: Fine) -> Stage:
    """The end of the line moves as the tour is played, so a frame shows where it is bound."""
    asked = scene.problem.instance.end
    goal = path[-1:] if asked is None else np.array([asked])
    frames = [d.corners_of(d.box_round(at, _GOAL_SIDE * placement.cell)) for at in placement.centres(goal)]
    key = frame_key("where it will end" if asked is None else "where it must end", d.ALERT)
    backdrop = backdrop_for(scene, figure, path, placement, [key])
    panel = Panel(placement, figure)
    backdrop.add(*panel.below_the_path(), Lines(frames, d.ALERT, _GOAL_LINE), *panel.symbols(None))
    return Stage(framed(backdrop, as_svg(backdrop, above=_layers(scene, placement, panel, path))), None)


def _stage_of_pixels(scene: Scene, figure: Figure, path: Array, placement: Coarse) -> Stage:
    board = scene.problem.board
    inner = backdrop_for(scene, figure, path, placement, landmarks.end_keys())
    inner.add(*placement.frame(), *landmarks.axes(placement, board))
    left, top = landmarks.MARGINS
    backdrop = Drawing(inner.width + 2 * left, title=scene.headline)
    backdrop.place(inner, left, top)
    ends = Drawing(inner.width, inner.height)
    ends.add(*landmarks.ends(placement, board, path))
    overlay = Drawing(backdrop.width, has_paper=False)
    overlay.place(ends, left, top)
    markup = as_svg(backdrop) + "".join(_canvases(placement, backdrop)) + as_svg(overlay)
    return Stage(framed(backdrop, markup), _pixel_data(placement))


def _layers(scene: Scene, placement: Fine, panel: Panel, path: Array) -> Iterator[str]:
    tour = panel.tour(path, scene.path_closes)
    last = tour.steps[-1]
    # A step brings the move that leads to it, and the last also the move that closes the tour.
    arrivals = [tour.moves[max(0, step - 1) : step if step < last else None] for step in tour.steps]
    yield _layer("trail", (tour.lines(moves) for moves in arrivals))
    yield _layer("spotlight", (tour.stressed(moves[:1]) for moves in arrivals))
    yield _layer("trail", (tour.stops(range(step, step + 1)) for step in tour.steps))
    yield _layer("spotlight", (tour.end(step) for step in tour.steps))
    yield svg_of_shapes([*tour.start(), *placement.name_plates()])
    yield _layer("trail", (tour.signposts(moves) for moves in arrivals))
    if scene.steps:
        yield _layer("spotlight", [*(_counts(placement, step) for step in scene.steps[1:]), []])


def _layer(kind: str, steps: Iterable[Iterable[Shape]]) -> str:
    children = [svg_of_shapes(shapes) for shapes in steps]
    if not any(children):
        return ""
    return f'<g class="{kind}">' + "".join(f"<g>{child}</g>" for child in children) + "</g>"


def _counts(placement: Fine, step: LessonStep) -> Iterator[Shape]:
    """The squares that a step is chosen among, with their onward moves."""
    counts = onward_counts(step)
    centres = placement.centres(placement.graph.nodes_named(name for name, _ in counts))
    yield Discs(centres, _COUNT_RADIUS * placement.cell, _COUNT_COLOUR)
    if placement.cell >= _COUNTS_FROM:
        texts = [(centre, str(count)) for centre, (_, count) in zip(centres, counts, strict=True)]
        yield Labels(texts, _COUNT_SIZE * placement.cell, bold=True)


def _canvases(placement: Coarse, backdrop: Drawing) -> Iterator[str]:
    for box, nodes in placement.patches:
        shifted = np.add(box, (*landmarks.MARGINS, 0, 0))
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
