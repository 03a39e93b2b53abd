"""What a tour must satisfy beside being a circuit."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ktsat.symmetry import symmetries

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar

    from ktsat.models.model import Model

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
    model.cp_model.add_bool_or(choices)
