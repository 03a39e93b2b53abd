"""A page in one file, which needs no network. A tour gets a player; anything else, its picture."""

from __future__ import annotations

import json
from html import escape
from importlib.resources import files
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure
from ktsat.core.geometry import directions
from ktsat.core.grid_graph import GridGraph
from ktsat.core.problem import Problem
from ktsat.core.showing import LessonStep, Scene
from ktsat.formats.document import rows_of
from ktsat.render import drawing as d
from ktsat.render.layout import picture_of
from ktsat.render.scene import as_result, with_moves_of
from ktsat.render.svg import as_svg

_PLAYER_UP_TO = 4_000_000  # Cells.
_RAMP_SHADES = 64  # board.js counts on this many.

_PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{heading}</title>
<style>
{style}</style>
<main>
{body}
</main>
</html>
"""

_PLAYER = """\
<h1>{heading}</h1>
{controls}<p>{reason}</p>
<script type="module">
const tour = {tour};
{script}</script>"""


def as_html(value: object, title: str | None = None) -> str:
    result = as_result(value)
    scene = result._scene()
    heading = escape(scene.headline if title is None else title)
    if scene.path is None or scene.problem.graph.span > _PLAYER_UP_TO:
        body = as_svg(picture_of(result, title=title))
    else:
        body = _player(scene, heading)
    return _PAGE.format(heading=heading, style=asset("page.css"), body=body)


def _player(scene: Scene, heading: str) -> str:
    tour = canvas_data(scene.problem, main_figure(scene), scene.path, scene.path_closes)
    tour["notes"] = [step.why for step in scene.steps]
    tour["counts"] = [_onward_counts(scene.problem.graph, step) for step in scene.steps]
    return _PLAYER.format(
        heading=heading,
        controls=asset("player.html"),
        reason=escape(scene.reason or ""),
        tour=_as_script(tour),
        script=asset("board.js") + asset("player.js"),
    )


def _onward_counts(graph: GridGraph, step: LessonStep) -> list[list[int]]:
    return [[graph.node((row, col)), count] for row, col, count in step.onward]


def _as_script(data: dict[str, Any]) -> str:
    # With < escaped, no text can close the script element.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def asset(name: str) -> str:
    """The text of a file in web/."""
    return (files("ktsat.render") / "web" / name).read_text(encoding="utf-8")


def main_figure(scene: Scene) -> Figure:
    """A canvas has room for one figure only."""
    figure = scene.figures[0] if scene.figures else Figure()
    if scene.path is None and scene.shows_clues:
        return with_moves_of(scene.problem, figure)
    return figure


def canvas_data(problem: Problem, figure: Figure, path: Array | None, closed: bool) -> dict[str, Any]:
    """What web/board.js draws. The head of that file describes each key."""
    graph = problem.graph
    return {
        "rows": rows_of(problem.board),
        "wrap": problem.wrap,
        "leaps": directions(graph),
        "path": [] if path is None else path.tolist(),
        "closed": closed,
        "marks": _marks(graph, figure),
        "forced": [graph.nodes_named(move).tolist() for move in figure.forced],
        "unused": [graph.nodes_named(move).tolist() for move in figure.unused],
        "numbers": [[graph.node(square), number] for square, number in figure.numbers],
        "ramp": d.ramp(np.linspace(0, 1, _RAMP_SHADES)).tolist(),
        "colours": {
            "light": d.LIGHT,
            "dark": d.DEEP if figure.colours else d.DARK,
            "edge": d.EDGE,
            "ink": d.INK,
            "start": d.BLUE,
            "end": d.ALERT,
        },
    }


def _marks(graph: GridGraph, figure: Figure) -> list[dict[str, Any]]:
    return [
        {
            "symbol": mark.symbol,
            "meaning": mark.meaning,
            "fill": fill,
            "ink": d.ink_on(fill),
            "cells": graph.nodes_named(mark.squares).tolist(),
        }
        for mark, fill in zip(figure.marks, d.mark_colours(figure), strict=True)
    ]
