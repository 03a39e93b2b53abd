"""A puzzle as web/puzzle.js plays it. All of this is made from the question, so it cannot give the solution away."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Status
from ktsat.core.figure import Figure
from ktsat.core.graph import MoveGraph
from ktsat.core.lines import all_lines
from ktsat.core.problem import Problem, fixed_steps
from ktsat.core.result import Result
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.magic import Magic
from ktsat.core.rules.moves import MoveRule
from ktsat.core.rules.symmetric import Symmetric
from ktsat.core.rules.via import Via
from ktsat.core.showing import Mask, Scene
from ktsat.render import drawing as d
from ktsat.render.drawing import Drawing, Lines
from ktsat.render.layout import place_whole
from ktsat.render.legend import keys_of
from ktsat.render.panels import Panel, number_size
from ktsat.render.placement import Fine, cell_for_numbers
from ktsat.render.scene import is_a_question, with_moves_of, with_order_of
from ktsat.render.stage import SMALL_PRINT, framed, notes_on
from ktsat.render.styles import PUZZLE
from ktsat.render.svg import as_svg, svg_of_shapes

_MOST_SQUARES = 2500
_MOST_MOVES = 60_000  # Counted from both ends.

# In pixels.
_CELL = 56
_ROOMY_CELL = 36
_SIDES = (300, 600, 1200, 2400, 4800)  # The board aims for the first of these that makes its cells roomy.
_LINE_WIDTH = 1.5

_LINE_TRIM = 0.3  # In cells.


class Playable(NamedTuple):
    markup: str
    data: dict[str, Any]  # The head of web/puzzle.js describes each key.


def is_playable(result: Result, scene: Scene) -> bool:
    """Whether it sets a task, and one of a size that a person could work by hand."""
    problem, graph = scene.problem, scene.problem.graph
    if not is_a_question(scene) or graph.size > _MOST_SQUARES or problem.goal is not None:
        return False
    if result.status == Status.POSED:
        sets_a_task = bool(problem.rules or fixed_steps(problem))
    else:
        sets_a_task = isinstance(result._sheet(), Mask)
    return sets_a_task and graph.most_moves_from(graph.nodes()) <= _MOST_MOVES


def playable(scene: Scene) -> Playable:
    problem, graph = scene.problem, scene.problem.graph
    placement = _roomy_placement(problem)
    clues = tuple((square, step) for step, square in fixed_steps(problem))
    figure = with_order_of(problem, with_moves_of(problem, Figure(numbers=clues)))
    panel = Panel(placement, figure, PUZZLE)
    backdrop = Drawing(placement.width, placement.height, title=scene.headline)
    backdrop.add(*placement.blank_ground())  # A leap is counted across the holes too.
    backdrop.add(*panel.below_the_path())
    above = ['<g id="lines"></g>', svg_of_shapes([*placement.name_plates(), *panel.symbols(None)])]
    markup = framed(
        backdrop,
        as_svg(backdrop, above),
        notes_on(keys_of(figure, None, placement), placement),
        least=backdrop.width * min(1, cell_for_numbers(graph.size) / (placement.cell * placement.tile)),
        cell=placement.cell,
        digits=number_size(placement, graph.size),
    )
    question = _question(problem)
    size = round(backdrop.width), round(backdrop.height)
    places = np.round(100 * np.divide(placement.centres(graph.nodes()), size), 3).tolist()
    moves = [[*pair, line] for pair, line in zip(question["moves"], _lines(placement), strict=True)]
    key = "ktsat-puzzle-" + hashlib.sha256(json.dumps(question).encode()).hexdigest()
    return Playable(markup, question | {"key": key, "places": places, "moves": moves})


def _roomy_placement(problem: Problem) -> Fine:
    for side in _SIDES:
        placement = place_whole(problem, _CELL, side, SMALL_PRINT)
        if placement.cell >= _ROOMY_CELL:
            break
    return placement


def _lines(placement: Fine) -> Iterator[str]:
    graph = placement.graph
    for strokes in placement.strokes(*graph.moves_among(graph.nodes()), _LINE_TRIM):
        yield svg_of_shapes([Lines(strokes, d.paler(d.BLUE), _LINE_WIDTH)])


def _question(problem: Problem) -> dict[str, Any]:
    """All that tells one puzzle from another."""
    graph, instance = problem.graph, problem.instance
    nodes = graph.nodes()
    return {
        "names": [graph.label(name) for name in graph.names(nodes)],
        "given": [[int(np.searchsorted(nodes, node)), step] for step, node in instance.given_steps()],
        "moves": _squares(graph, np.transpose(graph.moves_among(nodes))),
        "aMove": graph.a_move,
        "closed": problem.closed,
        "via": _squares(graph, np.array(instance.ordered_nodes(), dtype=np.int64)),
        "use": _squares(graph, np.transpose(instance.used_moves)),
        "avoid": _squares(graph, np.transpose(instance.avoided_moves)),
        **_other_rules(problem),
    }


def _other_rules(problem: Problem) -> dict[str, Any]:
    graph = problem.graph
    rules: dict[str, Any] = {"sums": [], "symmetry": None, "unchecked": []}
    for rule in problem.rules:
        match rule:
            case Clues() | MoveRule() | Via():
                pass  # The instance has these.
            case Magic():
                rules["sums"] = list(_sums(graph))
            case Symmetric():
                motions = [_squares(graph, motion.image(graph.nodes())) for motion in rule.motions(graph)]
                rules["symmetry"] = {"name": rule.words(), "motions": motions}
            case _:
                rules["unchecked"].append(rule.words())
    return rules


def _sums(graph: MoveGraph) -> Iterator[dict[str, Any]]:
    for lines in all_lines(graph):
        line_of = lines.of(graph.nodes())
        for line in range(len(lines)):
            squares = np.flatnonzero(line_of == line).tolist()
            yield {"name": lines.label(line), "squares": squares, "sum": lines.total / len(lines)}


def _squares(graph: MoveGraph, nodes: Array) -> Any:
    """The page knows a node by its place among them all."""
    return np.searchsorted(graph.nodes(), nodes).tolist()
