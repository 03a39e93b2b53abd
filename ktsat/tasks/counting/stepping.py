"""Every numbering that fits the clues, by backtracking one step at a time.

The search goes round the circuit from one given step. The hub of an open tour is just another of those.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.legacy import adjacency, changes_colour
from ktsat.core.memory import need_memory
from ktsat.core.problem import Problem, fixed_steps
from ktsat.solving.jit import helper, kernel
from ktsat.tasks.counting.branching import EXHAUSTED, FOUND, PAUSED


class Stepping(NamedTuple):
    starts: Array  # Where each node's neighbours begin.
    neighbours: Array
    given: Array  # For each depth, the node that belongs there, or -1.
    reserved: Array  # For each node, whether it is given.
    deadlines: Array  # For each depth, the next that is given.
    tables: Array  # For each depth, where the distances to that next node begin.
    distances: Array
    exits: Array  # How many of a node's neighbours can still be joined to it.
    visited: Array
    path: Array
    cursors: Array
    depth: Array


def stepping_of(problem: Problem) -> tuple[Stepping, int]:
    """The search, and the index in the tour at which it begins."""
    cells, beside = adjacency(problem)
    size, cols = len(cells), problem.board.cols
    steps = fixed_steps(problem)
    nodes = {step - 1: int(np.searchsorted(cells, row * cols + col)) for step, (row, col) in steps}
    need_memory(8 * size * (len(steps) + 10), "Searching with so many clues", "Try a smaller board.")
    distances = [_distances(beside, node) for node in nodes.values()] + [[0] * (size + 1)]
    sound = len(nodes) == len(steps) == len(set(nodes.values()))
    sound &= not changes_colour(problem) or len({(step + sum(square)) % 2 for step, square in steps}) == 1
    if not problem.closed:
        nodes[size] = size
        beside = [[*others, size] for others in beside] + [list(range(size))]
    total, first = len(beside), min(nodes)
    given, tables = np.full(total + 1, -1), np.zeros(total + 1, dtype=np.int64)
    for table, (index, node) in enumerate(nodes.items()):
        given[(index - first) % total], tables[(index - first) % total] = node, table * (size + 1)
    given[total], tables[total] = given[0], tables[0]
    depths = np.flatnonzero(given >= 0)
    deadlines = depths[np.searchsorted(depths, np.arange(total + 1))]
    exits = np.array([len(others) for others in beside])
    starts, neighbours = (
        np.append(0, np.cumsum(exits)),
        np.array([each for others in beside for each in others], dtype=np.int64),
    )
    reserved = np.isin(np.arange(total), given).astype(np.int64)
    visited, path, cursors = (np.zeros(total, dtype=np.int64) for _ in range(3))
    path[0], cursors[0], visited[given[0]] = given[0], starts[given[0]], 1
    depth = np.array([0 if sound and total > 2 else -1])
    graph = (starts, neighbours, given, reserved, deadlines, tables[deadlines], np.array(distances).ravel())
    return Stepping(*graph, exits, visited, path, cursors, depth), first


def _distances(beside: list[list[int]], source: int) -> list[int]:
    distances, queue = [len(beside)] * len(beside) + [0], [source]
    distances[source] = 0
    for node in queue:
        for other in beside[node]:
            if distances[other] == len(beside):
                distances[other] = distances[node] + 1
                queue.append(other)
    return distances


@helper
def _close_off(state: Stepping, node: int, following: int, change: int) -> bool:
    """A node that the path has left is no exit for its neighbours. Say whether they all still have enough."""
    enough = True
    for index in range(state.starts[node], state.starts[node + 1]):
        other = state.neighbours[index]
        if other != following:
            state.exits[other] -= change
            enough &= state.exits[other] >= (
                1 if other == state.path[0] else 0 if state.visited[other] else 2
            )
    return enough


@kernel
def step_on(state: Stepping, work: int, pause_at_each: bool) -> tuple[int, int]:
    """Go on with the search. Return why it stopped, and how many numberings it met."""
    path, cursors, depth, found = state.path, state.cursors, state.depth[0], 0
    while depth >= 0 and work > 0 and not (found and pause_at_each):
        work -= 1
        node = path[depth]
        if cursors[depth] == state.starts[node + 1]:
            state.visited[node] = 0
            depth -= 1
            if depth > 0:
                _close_off(state, path[depth], node, -1)
            continue
        other, wanted = state.neighbours[cursors[depth]], state.given[depth + 1]
        cursors[depth] += 1
        if depth + 1 == len(path):
            found += other == wanted
        elif not state.visited[other] and (other == wanted if wanted >= 0 else not state.reserved[other]):
            if state.distances[state.tables[depth + 1] + other] > state.deadlines[depth + 1] - depth - 1:
                continue
            if depth > 0 and not _close_off(state, node, other, 1):
                _close_off(state, node, other, -1)
                continue
            depth += 1
            path[depth], cursors[depth], state.visited[other] = other, state.starts[other], 1
    state.depth[0] = depth
    return FOUND if found and pause_at_each else EXHAUSTED if depth < 0 else PAUSED, found
