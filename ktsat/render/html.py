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
from ktsat.core.problem import Problem
from ktsat.formats.document import rows_of
from ktsat.render import drawing as d
from ktsat.render.layout import picture_of
from ktsat.render.scene import as_result, path_of
from ktsat.render.svg import as_svg

_PLAYER_UP_TO = 4_000_000  # Cells.


def asset(name: str) -> str:
    return (files("ktsat.render") / "web" / name).read_text(encoding="utf-8")


def canvas_data(problem: Problem, figure: Figure, path: Array | None, closed: bool) -> dict[str, Any]:
    """What board.js draws."""
    cols = problem.board.cols

    def cells(squares: Any) -> list[int]:
        return [row * cols + col for row, col in squares]

    colours = d.mark_colours(figure)
    return {
        "rows": rows_of(problem.board),
        "wrap": problem.wrap,
        "leaps": directions(problem.graph),
        "path": [] if path is None else path.tolist(),
        "closed": closed,
        "marks": [
            {
                "symbol": mark.symbol,
                "meaning": mark.meaning,
                "fill": fill,
                "ink": d.ink_on(fill),
                "cells": cells(mark.squares),
            }
            for mark, fill in zip(figure.marks, colours, strict=True)
        ],
        "forced": [cells(move) for move in figure.forced],
        "numbers": [[*cells([square]), number] for square, number in figure.numbers],
        "ramp": d.ramp(np.linspace(0, 1, 64)).tolist(),
        "colours": {
            "light": d.LIGHT,
            "dark": d.DEEP if figure.colours else d.DARK,
            "edge": d.EDGE,
            "ink": d.INK,
            "start": d.BLUE,
            "end": d.ALERT,
        },
    }


def as_html(value: object, title: str | None = None) -> str:
    result = as_result(value)
    heading = escape(result.headline if title is None else title)
    path, closed = path_of(result)
    if path is None or result.problem.board.cells.size > _PLAYER_UP_TO:
        body = as_svg(picture_of(result, title=title))
    else:
        data = canvas_data(result.problem, (result.figures or (Figure(),))[0], path, closed)
        steps = getattr(result, "steps", ())
        data["notes"] = [step.why for step in steps]
        data["counts"] = [
            [[row * result.problem.board.cols + col, count] for row, col, count in step.onward]
            for step in steps
        ]
        # With < escaped, no text can close the script element.
        script = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
        body = f"<h1>{heading}</h1>\n{asset('player.html')}<p>{escape(result.reason or '')}</p>\n"
        body += f'<script type="module">\nconst tour = {script};\n{asset("board.js")}{asset("player.js")}</script>'
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{heading}</title>\n<style>\n{asset('page.css')}</style>\n<main>\n{body}\n</main>\n</html>\n"
    )
