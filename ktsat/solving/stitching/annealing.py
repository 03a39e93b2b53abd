"""Fewer turns, and fewer or more crossings, by simulated annealing over alternating cycles.

Each try finds a short alternating cycle (alternating.py) at a random place, and works out what swapping along
it would cost. A change for the better is kept. So is one for the worse by `cost`, with the chance
exp(-cost / heat), which lets the tour climb out of a hollow. As the heat falls, the tour settles.
See Kirkpatrick, Gelatt and Vecchi, "Optimization by simulated annealing", 1983.

Turns and crossings need a grid or a box, where every slot has the same directions.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel, random_below
from ktsat.solving.stitching.alternating import Search, cycle_goals, find_path
from ktsat.solving.stitching.cycles import MAKE, UNDO, exchange
from ktsat.solving.stitching.kernel_graph import HUB, NONE, KernelGraph, degree, neighbour, place, slot_at

SEARCH_LIMIT = 40  # Longer changes are seldom kept.
COST, CYCLES, BEST = 0, 1, 2  # The places in `Costs.totals`.
COUNT_TURNS = 0  # As the cost of a crossing.

_CONFLICT = 3  # Numbers that describe one.
_GRAIN = 1 << 30  # A random fraction is a whole number of these parts.


class Costs(NamedTuple):
    """What moves cost, and what the tour's moves come to."""

    crossing: int  # What a crossing costs: 1 or -1. Or COUNT_TURNS, where going straight on costs -1.
    straight: Array  # For two directions out of a slot, 1 if they lie in one line.
    starts: Array  # For each direction, the index of its first conflict.
    conflicts: Array  # The moves that would cross one: rows down, columns to the right, and direction.
    flipped: Array  # On a twisted board, each direction upside down.
    used: Array  # For each slot and direction, 1 if the tour has that move.
    totals: Array  # The cost so far, the number of cycles, and the least cost with one cycle.
    best: Array  # The links at that least cost. If this is empty, the tour must never come apart.


class Cooling(NamedTuple):
    """Some tries, during which the heat falls evenly."""

    window: Array  # The slots at which a change may begin.
    tries: int
    hot: float
    cold: float
    begin: int  # One call makes the tries from this one,
    end: int  # up to this.


@helper
def random_slack(random: Array) -> float:
    """By how much a change may be worse at heat 1. It is above `cost` with the chance exp(-cost)."""
    return -math.log((1 + random_below(random, _GRAIN)) / _GRAIN)


@kernel
def mark_moves(graph: KernelGraph, links: Array, costs: Costs, first: int, last: int) -> None:
    """Enter the links of these slots in `costs`."""
    for slot in range(first, last):
        for side in range(2):
            other = links[2 * slot + side]
            if other > slot:
                costs.totals[COST] += _toggle(graph, costs, slot, other)


@kernel
def anneal(
    graph: KernelGraph, links: Array, tree: Array, search: Search, costs: Costs, cooling: Cooling
) -> None:
    """Try changes, and keep some. Each further cycle costs 1."""
    window, tries, hot, cold, begin, end = cooling
    totals, path, random = costs.totals, search.path, search.random
    may_come_apart = len(costs.best) > 0
    for attempt in range(begin, end):
        root = window[random_below(random, len(window))]
        first = neighbour(graph, root, random_below(random, degree(graph, root)))
        if first == NONE:
            continue
        length = find_path(graph, links, search, root, first, cycle_goals(random), SEARCH_LIMIT, NONE)
        if length <= 0:
            continue
        heat = hot + (cold - hot) * attempt / tries
        allowed = heat * random_slack(random)
        change = _toggle_cycle(graph, costs, path, length)
        # The trees are slow, so they are asked only if the change could pass with a cycle fewer.
        hoped_for = 1 if totals[CYCLES] > 1 else 0
        if change <= allowed + hoped_for:
            more_cycles = exchange(tree, links, path, length, MAKE)
            if change + more_cycles <= allowed and (more_cycles == 0 or may_come_apart):
                totals[COST] += change
                totals[CYCLES] += more_cycles
                if totals[CYCLES] == 1 and totals[COST] < totals[BEST]:
                    totals[BEST] = totals[COST]
                    for index in range(len(costs.best)):
                        costs.best[index] = links[index]
                continue
            exchange(tree, links, path, length, UNDO)
        _toggle_cycle(graph, costs, path, length)


@helper
def _toggle_cycle(graph: KernelGraph, costs: Costs, path: Array, length: int) -> int:
    """Enter an alternating cycle's swap in `costs.used`, and return its cost. A second call takes it back."""
    change = 0
    for index in range(length):
        following = index + 1 if index + 1 < length else 0
        cost = _toggle(graph, costs, path[index], path[following])
        if index % 2 == 0:
            change += cost
        else:
            change -= cost
    return change


@helper
def _toggle(graph: KernelGraph, costs: Costs, a: int, b: int) -> int:
    """Add or drop a move, and return the cost that it has with the others that are there."""
    if a == HUB or b == HUB:
        return 0
    used, conflicts = costs.used, costs.conflicts
    directions = degree(graph, a)
    out, back = _direction(graph, a, b), _direction(graph, b, a)
    used[a * directions + out] ^= 1
    used[b * directions + back] ^= 1

    if costs.crossing == COUNT_TURNS:
        straights = 0
        for other in range(directions):
            straights += used[a * directions + other] & costs.straight[out * directions + other]
            straights += used[b * directions + other] & costs.straight[back * directions + other]
        return -straights

    crossings = 0
    row, col = place(graph, a)
    for index in range(costs.starts[out], costs.starts[out + 1]):
        at = _CONFLICT * index
        other_col, direction = col + conflicts[at + 1], conflicts[at + 2]
        slot = slot_at(graph, row + conflicts[at], other_col)
        if graph.twists and other_col // graph.cols % 2 == 1:
            direction = costs.flipped[direction]
        if slot != NONE:
            crossings += used[slot * directions + direction]
    return crossings * costs.crossing


@helper
def _direction(graph: KernelGraph, a: int, b: int) -> int:
    """The direction that leads from a slot to its neighbour."""
    direction = 0
    while neighbour(graph, a, direction) != b:
        direction += 1
    return direction
