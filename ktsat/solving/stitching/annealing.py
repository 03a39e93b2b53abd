"""Fewer turns, and fewer or more crossings, by simulated annealing over alternating cycles."""

from __future__ import annotations

import math
from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel, random_below
from ktsat.solving.stitching.alternating import FREE_END, ROOT, Search, find_path
from ktsat.solving.stitching.grid import HUB, NONE, Grid, neighbour
from ktsat.solving.stitching.mend import exchange

COST, CYCLES, BEST = 0, 1, 2


class Costs(NamedTuple):
    """Directions are indices into the grid's offsets."""

    crossing: int  # What a crossing costs: 1, -1, or 0 where turns count instead.
    straight: Array  # For two directions out of a square, whether they lie in one line.
    starts: Array  # Where each direction's rows begin in `conflicts`.
    conflicts: Array  # Three numbers each: down, right, direction of a move that would cross.
    used: Array  # For each node and direction, whether the tour has that move.
    wraps: int  # How many of the two axes wrap.
    totals: Array  # The cost so far, the number of cycles, and the least cost with one cycle.
    best: Array  # The links at that least cost, unless this is empty.


@helper
def _direction(grid: Grid, a: int, b: int) -> int:
    direction = 0
    while neighbour(grid, a, direction) != b:
        direction += 1
    return direction


@helper
def _toggle(grid: Grid, costs: Costs, a: int, b: int) -> int:
    """Add or drop a move, and return the cost that it has with the others that are there."""
    if a == HUB or b == HUB:
        return 0
    directions = len(grid.offsets)
    out, back, cost = _direction(grid, a, b), _direction(grid, b, a), 0
    costs.used[a * directions + out] ^= 1
    costs.used[b * directions + back] ^= 1
    if costs.crossing == 0:
        for other in range(directions):
            cost -= costs.used[a * directions + other] & costs.straight[out * directions + other]
            cost -= costs.used[b * directions + other] & costs.straight[back * directions + other]
        return cost
    top, left = a // grid.width - grid.top, a % grid.width - grid.left
    for index in range(costs.starts[out], costs.starts[out + 1]):
        row, col = top + costs.conflicts[3 * index], left + costs.conflicts[3 * index + 1]
        if costs.wraps:
            row, col = row % grid.rows if costs.wraps == 2 else row, col % grid.cols
        if 0 <= row < grid.rows and 0 <= col < grid.cols:
            cost += costs.used[
                ((row + grid.top) * grid.width + col + grid.left) * directions
                + costs.conflicts[3 * index + 2]
            ]
    return cost * costs.crossing


@helper
def _toggle_cycle(grid: Grid, costs: Costs, path: Array, length: int) -> int:
    change = 0
    for index in range(length):
        cost = _toggle(grid, costs, path[index], path[index + 1 if index + 1 < length else 0])
        change += -cost if index % 2 else cost
    return change


@kernel
def mark_moves(grid: Grid, links: Array, costs: Costs, first: int, last: int) -> None:
    for node in range(first, last):
        for side in range(2):
            if links[2 * node + side] > node:
                costs.totals[COST] += _toggle(grid, costs, node, links[2 * node + side])


@kernel
def anneal(
    grid: Grid,
    links: Array,
    tree: Array,
    search: Search,
    costs: Costs,
    window: Array,
    tries: int,
    hot: float,
    cold: float,
) -> None:
    """Try so many changes that begin in the window, cooling evenly. The tour may come apart for a while
    only where `costs.best` can keep the best whole one."""
    totals, path, random = costs.totals, search.path, search.random
    for attempt in range(tries):
        root = window[random_below(random, len(window))]
        first = neighbour(grid, root, random_below(random, len(grid.offsets)))
        if first == NONE:
            continue
        length = find_path(
            grid, links, search, root, first, ROOT + FREE_END * random_below(random, 2), 40, NONE
        )
        if length <= 0:
            continue
        allowed = -(hot + (cold - hot) * attempt / tries) * math.log(
            (1 + random_below(random, 1 << 30)) / (1 << 30)
        )
        change = _toggle_cycle(grid, costs, path, length)
        if change <= allowed + (totals[CYCLES] > 1):
            more = exchange(tree, links, path, length, 1)
            if change + more <= allowed and (more == 0 or len(costs.best)):
                totals[COST] += change
                totals[CYCLES] += more
                if totals[CYCLES] == 1 and totals[COST] < totals[BEST]:
                    totals[BEST] = totals[COST]
                    for index in range(len(costs.best)):
                        costs.best[index] = links[index]
                continue
            exchange(tree, links, path, length, 0)
        _toggle_cycle(grid, costs, path, length)
