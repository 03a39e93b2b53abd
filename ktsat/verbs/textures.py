"""Giving a verified tour a texture, and saying what came of it."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeVar

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Texture, choose
from ktsat.core.geometry import conflicts, directions
from ktsat.core.graph_board import GraphBoard
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.tour import Tour
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError, Undecided
from ktsat.solver.local_search.annealer import Annealer, keeps
from ktsat.solver.local_search.costs import Cost, crossings
from ktsat.verifier.gate import verified_tour

AnyResult = TypeVar("AnyResult", bound=Result)

_FEWEST_SQUARES = 3
# The heat of each sweep over the board, in crossings.
_HEATS = {Texture.RANDOM: [0.0] * 7, Texture.LACE: np.linspace(0.8, 0.15, 28).tolist()}


def texture_for(problem: Problem, word: str | None) -> Texture | None:
    """The texture of this name, if one is asked for. Raises `InputError` if the board cannot have it."""
    if word is None:
        return None
    texture = choose(Texture, "texture", word)
    if texture is Texture.LACE:
        if not isinstance(problem.graph, GridGraph):
            where = "on a graph" if isinstance(problem.board, GraphBoard) else "in a box"
            raise InputError(
                f"the texture lace makes no sense {where}, as it is made of crossings on a surface: try random"
            )
        conflicts(directions(problem.graph))  # It refuses leaps that are too long.
    return texture


def textured(result: AnyResult, texture: Texture | None, budget: Budget) -> AnyResult:
    """The same answer with its tour reworked. If that is cut short, the answer has the tour so far."""
    if texture is None or result.tour is None:
        return result
    tour, words, was_interrupted = _reworked(result.tour, texture, budget)
    stats = {"seconds": round(budget.elapsed, 6), "texture": texture, "interrupted": was_interrupted}
    reason = f"{result.reason} {words}" if result.reason else words
    return replace(result, tour=tour, reason=reason, stats=result.stats | stats)


def _reworked(tour: Tour, texture: Texture, budget: Budget) -> tuple[Tour, str, bool]:
    """The new tour, what to say of it, and whether Ctrl-C ended the work."""
    instance = tour.problem.instance
    not_applied = f"The texture {texture} was not applied"
    if obstacle := _obstacle(tour):
        return tour, f"{not_applied}: {obstacle}.", False
    annealer, stop, was_interrupted = None, None, False
    try:
        cost = crossings(instance.graph, price=-1) if texture is Texture.LACE else Cost()
        annealer, nodes = Annealer(instance, tour.cells, cost, budget), instance.graph.nodes()
        for done, heat in enumerate(_HEATS[texture]):
            budget.report(f"working in the texture {texture}", done, len(_HEATS[texture]))
            annealer.anneal(nodes, 1, heat, heat)
    except (Undecided, MemoryError):
        stop = "time ran out" if budget.remaining == 0 else "there is too little memory"
    except KeyboardInterrupt:
        stop, was_interrupted = "it was interrupted", True
    order = tour.cells if annealer is None else annealer.order()
    changed = _changed_moves(instance, tour.cells, order)
    if changed == 0:
        stop = stop or "no change was found that leaves a tour and keeps the rules"
        return tour, f"{not_applied}: {stop}.", was_interrupted
    total = len(instance.moves_along(order).tails)
    changes = f"changed {changed:,} of the {total:,} {instance.graph.move_noun}s"
    words = f"The texture {texture} {changes}."
    if stop:
        words = f"The texture {texture} is unfinished, as {stop}: this is the tour so far. It {changes}."
    return verified_tour(tour.problem, order), words, was_interrupted


def _obstacle(tour: Tour) -> str | None:
    instance = tour.problem.instance
    for rule in instance.rules:
        if not keeps(rule, instance):
            return f"exchanging moves would not keep the {rule.noun()}"
    if instance.goal is not None:
        return f"exchanging moves would not keep to the goal {instance.goal}"
    if len(tour) < _FEWEST_SQUARES:
        return "there is nothing to vary"
    return None


def _changed_moves(instance: Instance, before: Array, after: Array) -> int:
    old, new = instance.moves_along(before), instance.moves_along(after)
    following = np.full(instance.graph.span, -1, dtype=np.int32)
    following[old.tails] = old.heads
    return int(np.count_nonzero((following[new.tails] != new.heads) & (following[new.heads] != new.tails)))
