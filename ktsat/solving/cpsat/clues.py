"""Step numbers, and the clues that fix some of them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import networkx as nx
import numpy as np
from ortools.sat.python.cp_model import Domain, IntVar

from ktsat.core.board import Square
from ktsat.core.graph import changes_colour
from ktsat.core.problem import fixed_steps
from ktsat.solving.cpsat.rules import HUB

if TYPE_CHECKING:
    from ktsat.solving.cpsat.model import Model

_SPELLED_OUT = 150  # Up to this many squares, a literal for each square and step pays for itself.


def follow_clues(model: Model) -> None:
    for step, square in model.problem.clues:
        model.cp_model.add(model.step(square) == step)
        if square in model._visits:
            model.cp_model.add_bool_or([model._visits[square]])


def add_steps(model: Model) -> dict[Square, IntVar]:
    problem, cp_model = model.problem, model.cp_model
    allowed = _possible_steps(model)
    steps = {}
    for square, values in allowed.items():
        model._budget.check()
        if isinstance(values, range):
            steps[square] = cp_model.new_int_var(values[0], values[-1], "")
        else:
            steps[square] = cp_model.new_int_var_from_domain(Domain.from_values(values or [0]), "")
            cp_model.add(steps[square] >= 1)
    firsts = {}
    for square, step in steps.items():
        first = firsts[square] = cp_model.new_bool_var("") if problem.closed else model.arcs[HUB, square]
        cp_model.add(step == 1).only_enforce_if(first)
        if square in model._visits:
            cp_model.add_implication(first, model._visits[square])
    if problem.closed:
        cp_model.add_exactly_one(firsts.values())
        if problem.start:
            cp_model.add_bool_or([firsts[problem.start]])
    for (a, b), taken in model.arcs.items():
        model._budget.check()
        if HUB not in (a, b):
            cp_model.add(steps[b] == steps[a] + 1).only_enforce_if(taken, ~firsts[b])
    if len(steps) <= _SPELLED_OUT and not model._visits:
        _spell_out(model, steps, allowed)
    return steps


def _possible_steps(model: Model) -> dict[Square, Sequence[int]]:
    """A square d moves from a clue is at least d steps from it; and if moves change colour, so do steps."""
    problem, size = model.problem, len(model.problem.board)
    everything = range(1, size + 1)
    if model._visits or size > 10 * _SPELLED_OUT:
        return dict.fromkeys(problem.board, everything)
    squares, steps = list(problem.board), np.arange(1, size + 1)
    graph = model.graph.subgraph(squares).copy()
    possible = np.ones((size, size), dtype=bool)
    for step, given in fixed_steps(problem):
        model._budget.check()
        lengths = nx.single_source_shortest_path_length(graph, given)
        away = np.array([lengths.get(square, size) for square in squares])[:, None]
        gap = abs(steps - step)
        possible &= (np.minimum(gap, size - gap) if problem.closed else gap) >= away
        possible &= (away > 0) | (gap == 0)
        if changes_colour(problem) and size <= _SPELLED_OUT:
            possible &= gap % 2 == away % 2
    return {square: steps[row].tolist() for square, row in zip(squares, possible, strict=True)}


def _spell_out(model: Model, steps: dict[Square, IntVar], allowed: dict[Square, Sequence[int]]) -> None:
    """Implied by the rest, but lets the solver reason as a person does: each step needs one before and after."""
    cp_model, size = model.cp_model, len(steps)
    at = {(square, step): cp_model.new_bool_var("") for square in steps for step in allowed[square]}
    for step in range(1, size + 1):
        cp_model.add_exactly_one(at[square, step] for square in steps if (square, step) in at)
    for (square, step), here in at.items():
        model._budget.check()
        cp_model.add(steps[square] == step).only_enforce_if(here)
        cp_model.add(steps[square] != step).only_enforce_if(~here)
        for beside in (step - 1, step + 1):
            if model.problem.closed or 1 <= beside <= size:
                places = ((other, (beside - 1) % size + 1) for other in model.graph[square])
                cp_model.add_bool_or([~here, *(at[place] for place in places if place in at)])
