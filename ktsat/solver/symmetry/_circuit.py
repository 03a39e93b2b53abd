"""The folded graph as one AddCircuit, with the parity of a slide's turns."""

from __future__ import annotations

import numpy as np

from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.model import TourModel
from ktsat.solver.symmetry.quotient_graph import Folded


def lap_model(folded: Folded, instance: Instance, budget: Budget) -> TourModel:
    """A model of the folded question, whose solutions are just the tours that lift to laps."""
    model = TourModel(instance, budget)
    # Where colours take turns and the motion swaps them, the parity is that of the lap's length, which is odd.
    is_implied = folded.fold.graph.changes_colour and folded.fold.swaps_colours
    if folded.way.slides and not is_implied:
        _ask_for_odd_turns(model, folded)
    return model


def _ask_for_odd_turns(model: TourModel, folded: Folded) -> None:
    tails, heads = model.graph.moves_among(np.arange(len(folded.squares)))
    possible = folded.turns_between(tails, heads)
    may_be_even = np.asarray(possible[::2].any(axis=0))
    may_be_odd = possible[1::2].any(axis=0)
    odd_moves = []
    for index in np.flatnonzero(may_be_odd).tolist():
        a, b = int(tails[index]), int(heads[index])
        if may_be_even[index]:
            odd_moves.append(model.cp_model.new_bool_var(""))
            model.cp_model.add_implication(odd_moves[-1], model.uses(a, b))
        else:
            odd_moves.append(model.uses(a, b))
    model.cp_model.add_bool_xor(odd_moves)
