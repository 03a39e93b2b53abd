"""Making a partial tour longer inside one window, by CP-SAT, with all of it outside kept as it is."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.geometry import crossing_pairs
from ktsat.core.graph import Moves
from ktsat.core.grid_graph import as_grid
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.cpsat.windows import WindowModel

Stretches = dict[int, Array]  # By their stand-in nodes. Each includes its two ends in the window.

_BRIEFLY = {"max_deterministic_time": 0.15, "cp_model_presolve": False, "cp_model_probing_level": 0}


def lengthened(
    instance: Instance, order: Array, window: Array, required: Array, budget: Budget
) -> Array | None:
    """A tour that is no shorter and has the required nodes, in the order of its circuit; or None."""
    hub = instance.graph.hub
    ring = order.astype(np.int64) if instance.closed else np.append(hub, order)
    places = np.flatnonzero(np.isin(ring, window) | (ring == hub))
    if len(places) < 2:
        return None
    moves = instance.allowed(instance.graph.moves_among(window))
    stretches = _stretches(ring, places.tolist())
    ends = [] if instance.closed else [(hub, node) for node in window.tolist()]
    outside = {stand_in: (int(stretch[0]), int(stretch[-1])) for stand_in, stretch in stretches.items()}
    model = WindowModel(moves.pairs() + ends, outside, budget, np.setdiff1d(window, required).tolist())
    for a, b in moves.where(instance.is_used(moves)).pairs() + [(hub, end) for end in instance.binding_ends]:
        if (a, b) in model.arcs:
            model.cp_model.add(model.uses(a, b) == 1)
    if instance.goal is Goal.LONGEST_UNCROSSED:
        _forbid_crossings(model, instance, moves, stretches)
    visited_today = [node for node in ring[places].tolist() if node in model.visits]
    model.cp_model.add(sum(model.visits.values()) >= len(visited_today))
    model.cp_model.maximize(sum(model.visits.values()))

    after = model.solve(_BRIEFLY)
    if after is None:
        return None
    circuit = _spliced(after, stretches)
    return circuit if instance.closed else circuit[1:]


def _stretches(ring: Array, places: list[int]) -> Stretches:
    """The parts of the ring between those of its places that are not side by side."""
    stretches = {}
    for first, last in zip(places, [*places[1:], places[0] + len(ring)], strict=True):
        if last - first > 1:
            stretches[-1 - first] = ring.take(np.arange(first, last + 1), mode="wrap")
    return stretches


def _forbid_crossings(model: WindowModel, instance: Instance, moves: Moves, stretches: Stretches) -> None:
    uses = [model.uses(a, b) for a, b in moves.pairs()]
    kept = [stretch[stretch != instance.graph.hub] for stretch in stretches.values()]
    # The window's moves come first, so an index past them is a move that stays.
    tails = np.concatenate([moves.tails, *(stretch[:-1] for stretch in kept)])
    heads = np.concatenate([moves.heads, *(stretch[1:] for stretch in kept)])
    for first, second in crossing_pairs(as_grid(instance.graph, "counting crossings"), tails, heads).tolist():
        if second < len(uses):
            model.cp_model.add(uses[first] + uses[second] <= 1)
        elif first < len(uses):
            model.cp_model.add(uses[first] <= 0)


def _spliced(after: dict[int, int], stretches: Stretches) -> Array:
    """The circuit with its stretches put back. It begins at its highest node, which is the hub if it has that."""
    first = node = max(after)
    parts: list[Array] = []
    while not parts or node != first:
        following = after[node]
        if node not in stretches:
            parts.append(np.array([node]))
        elif stretches[node][-1] == following:
            parts.append(stretches[node][1:-1])
        else:
            parts.append(stretches[node][1:-1][::-1])
        node = following
    return np.concatenate(parts)
