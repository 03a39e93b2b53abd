"""A coarse board: each node is coloured by its step, or by its mark."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure
from ktsat.core.graph import MoveGraph
from ktsat.render import drawing as d
from ktsat.render.drawing import Drawing, Pixels
from ktsat.render.placement import Coarse

_PALETTE_SIZE = 256  # So a cell's colour takes one byte.
_MOST_MARKS = 20
_STEPS_AT_ONCE = 1 << 20  # This bounds the memory that a long tour needs.


def pixel_panel(placement: Coarse, figure: Figure, path: Array | None) -> Drawing:
    palette, codes = _coloured(placement.graph, figure, path)
    drawing = Drawing(placement.width, placement.height, first_square=placement.first_square())
    drawing.add(*(Pixels(box, palette[codes[nodes]]) for box, nodes in placement.patches))
    drawing.add(*placement.frame())
    return drawing


def _coloured(graph: MoveGraph, figure: Figure, path: Array | None) -> tuple[Array, Array]:
    """A palette, and each node's index in it. It holds the hole, the square, the marks and then the steps."""
    colours = [d.PAPER, d.DARK]
    first_mark = len(colours)
    for colour in d.mark_colours(figure)[:_MOST_MARKS]:
        # A single grey pixel would be lost among the dark steps.
        colours.append(d.ALERT if colour == d.SPECIAL["x"] else colour)
    first_shade = len(colours)
    shades = _PALETTE_SIZE - first_shade
    codes = np.append(graph.present, False).view(np.uint8)  # The last is that of NO_NODE.
    if path is not None:
        for first in range(0, len(path), _STEPS_AT_ONCE):
            nodes = path[first : first + _STEPS_AT_ONCE]
            steps = np.arange(first, first + len(nodes))
            codes[nodes] = first_shade + steps * shades // len(path)
    for code, mark in enumerate(figure.marks[:_MOST_MARKS], first_mark):
        codes[graph.nodes_named(mark.squares)] = code
    fixed = np.array([d.rgb(colour) for colour in colours], dtype=np.uint8)
    return np.concatenate([fixed, d.ramp(np.linspace(0, 1, shades))]), codes
