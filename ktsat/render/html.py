"""A page in one file, which needs no network.

A tour gets a player, a puzzle can be played, and the rest are pictures.
"""

from __future__ import annotations

import json
from dataclasses import replace
from html import escape
from importlib.resources import files
from typing import Any

from ktsat.core.board import Array, Board
from ktsat.core.figure import Figure
from ktsat.core.instructions import rules_of
from ktsat.core.problem import Problem
from ktsat.core.showing import Scene
from ktsat.render.layout import PAGE, headings_of, panels_of
from ktsat.render.panels import Exhibited
from ktsat.render.placement import Coarse
from ktsat.render.playable import is_playable, playable
from ktsat.render.scene import as_result, scene_of, with_moves_of
from ktsat.render.stage import SMALL_PRINT, differences, legible_width, notes_on, sizes_of, stage_of
from ktsat.render.svg import as_svg

_PLAYER_UP_TO = 4_000_000  # Cells.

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
{stage}<div>
{controls}<p>{reason}</p>
</div>
<script type="module">
const tour = {tour};
{script}</script>"""

_PUZZLE = """\
<h1>{heading}</h1>
{stage}<div>
{controls}<h2>Rules</h2>
{rules}</div>
<script type="module">
const puzzle = {puzzle};
{script}</script>"""


def as_html(value: object, title: str | None = None) -> str:
    result = as_result(value)
    scene = scene_of(result)
    heading = escape(scene.headline if title is None else title)
    style = asset("page.css")
    if is_playable(result, scene):
        style += asset("puzzle.css")
        body = _puzzle(scene, heading, is_titled=title is not None)
    elif scene.path is None or scene.problem.graph.span > _PLAYER_UP_TO:
        body = _still(scene, title)
    else:
        body = _player(scene, scene.path, heading)
    return _PAGE.format(heading=heading, style=style, body=body)


def _still(scene: Scene, title: str | None) -> str:
    """The picture's parts, which the browser lays out for its own width."""
    heading, task = headings_of(scene, title)
    figures = "".join(map(_figure, panels_of(scene, replace(PAGE, small_print=SMALL_PRINT))))
    above = f"<h1>{escape(heading)}</h1>\n{_paragraphs([task])}"
    return f'{above}<div class="figures">\n{figures}</div>\n' + _paragraphs((scene.reason or "").split("\n"))


def _figure(panel: Exhibited) -> str:
    board = replace(panel.board, title=panel.figure.caption)
    least = 0 if isinstance(panel.placement, Coarse) else legible_width(board)
    caption = f"<figcaption>{escape(panel.figure.caption)}</figcaption>" if panel.figure.caption else ""
    picture = f'<div class="window"><div class="still">{as_svg(board)}</div></div>'
    notes = notes_on(panel.keys, panel.placement)
    return f'<figure class="paper" style="{sizes_of(board, least)}">{caption}{picture}{notes}</figure>\n'


def _paragraphs(texts: list[str]) -> str:
    return "".join(f"<p>{escape(text)}</p>\n" for text in texts if text)


def _puzzle(scene: Scene, heading: str, is_titled: bool) -> str:
    rules = rules_of(scene.problem)
    further_words = (scene.reason or "").replace(" ".join(rules), "").strip()
    paragraphs = [scene.headline if is_titled else "", *rules, further_words]
    stage, data = playable(scene)
    return _PUZZLE.format(
        heading=heading,
        stage=stage,
        controls=asset("puzzle.html"),
        rules=_paragraphs(paragraphs),
        puzzle=_as_script(data),
        script=asset("mistakes.js") + asset("puzzle.js"),
    )


def _player(scene: Scene, path: Array, heading: str) -> str:
    stage = stage_of(scene, main_figure(scene), path)
    tour = {
        "path": differences(path),
        **_naming(scene.problem, path),
        "notes": [step.why for step in scene.steps],
        "hasChoices": [bool(step.onward) for step in scene.steps],
        "noun": scene.problem.graph.noun,
        "pixels": stage.pixels,
    }
    return _PLAYER.format(
        heading=heading,
        stage=stage.markup,
        controls=asset("player.html"),
        reason=escape(scene.reason or ""),
        tour=_as_script(tour),
        script=asset("stage.js") + asset("player.js"),
    )


def _naming(problem: Problem, path: Array) -> dict[str, Any]:
    """The player works out a square's name from the board's shape, as millions of names would fill the page."""
    if isinstance(problem.board, Board) and not problem.chess_names:
        return {"shape": problem.board.cells.shape}
    return {"names": [problem.graph.label(name) for name in problem.graph.names(path)]}


def _as_script(data: dict[str, Any]) -> str:
    # With < escaped, no text can close the script element.
    return json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")


def asset(name: str) -> str:
    """The text of a file in web/."""
    return (files("ktsat.render") / "web" / name).read_text(encoding="utf-8")


def main_figure(scene: Scene) -> Figure:
    """A player has room for one figure only."""
    figure = scene.figures[0] if scene.figures else Figure()
    if scene.path is None and scene.shows_clues:
        return with_moves_of(scene.problem, figure)
    return figure
