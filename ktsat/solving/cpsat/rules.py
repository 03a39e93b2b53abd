"""What a tour must satisfy beside being a circuit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ktsat.core.graph import changes_colour
from ktsat.core.symmetry import Symmetry, symmetries

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar

    from ktsat.solving.cpsat.model import Model

HUB = "hub"


def three_squares_to_close(model: Model) -> None:
    """AddCircuit accepts a move there and back, and no move at all where squares are optional."""
    if model.problem.closed and (model._visits or len(model.graph) < 3):
        model.cp_model.add(sum(model.arcs.values()) >= 3)


def fix_ends(model: Model) -> None:
    start, end = model.problem.start, model.problem.end
    if model.problem.closed:
        given = [(end, start)] if end else []
    else:
        given = [arc for arc in ((HUB, start), (end, HUB)) if all(arc)]  # type: ignore[misc]
    for arc in given:
        model.cp_model.add_bool_or([model.arcs[arc]])
    if start in model._visits:
        model.cp_model.add_bool_or([model._visits[start]])


def keep_symmetry(model: Model) -> None:
    """The tour's moves map onto themselves under some symmetry of the kind asked for."""
    problem = model.problem
    if not problem.symmetry:
        return
    choices: list[IntVar] = []
    for symmetry in symmetries(problem.board, problem.wrap):
        # A quarter turn one way implies the other.
        if symmetry.kind == problem.symmetry and not (choices and symmetry.kind == "quarter-turn"):
            choices.append(model.cp_model.new_bool_var(""))
            for move in model.graph.edges:
                image = (node if node == HUB else symmetry(node) for node in move)
                model.cp_model.add_bool_or(~choices[-1], ~model.uses(*move), model.uses(*image))
            _limit_by_parity(model, symmetry, choices[-1])
    model.cp_model.add_bool_or(choices)


def _limit_by_parity(model: Model, symmetry: Symmetry, chosen: IntVar) -> None:
    """Implied, but beyond CP-SAT. A symmetry either slides a circuit along itself, fixing no node, or
    reflects it, fixing exactly two nodes or moves. Colours can rule out the first."""
    problem = model.problem
    if model._visits or len(model.graph) < 5:
        return
    images = {node: node if node == HUB else symmetry(node) for node in model.graph}
    fixed, order = (
        sum(node == image for node, image in images.items()),
        4 if symmetry.kind == "quarter-turn" else 2,
    )
    square = next(iter(problem.board))
    clash = changes_colour(problem) and (sum(square) + sum(images[square]) + len(images) // order) % 2
    if (fixed or clash) and fixed < len(problem.board):
        own_images = [model.uses(a, b) for a, b in model.graph.edges if images[a] == b and order == 2]
        model.cp_model.add(sum(own_images) + fixed * (order == 2) == 2).only_enforce_if(chosen)
