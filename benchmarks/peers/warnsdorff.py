"""Warnsdorff's rule, with Pósa's rotations to get out of a dead end and to close the tour.

A rotation joins the path's end to an earlier square, and reverses what follows that square, so the end moves.
The same loops run in plain Python for a whole process, and compiled for a warm one.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

from peers.task import Circuit, Task

NONE = -1
ROTATIONS_A_SQUARE = 20  # After so many, it gives up.
RANDOM_ONE_IN = 3  # Rotations. The others lead the end towards its goal.


class Walk(NamedTuple):
    """Lists, or arrays. The moves of a node lead to others[firsts[node]:firsts[node + 1]]."""

    firsts: Any
    others: Any
    remoteness: Any
    path: Any
    place: Any  # Of each node in the path.
    exits: Any
    distance: Any  # Of each node from the goal.
    queue: Any


def solve(task: Task) -> Circuit:
    walk = _new_walk(task, list)
    if _fill(walk, *_settings(task)):
        return _circuit(task, walk.path)
    return None


def compiled(task: Task) -> Callable[[], Circuit]:
    """`solve`, with its loops compiled and its arrays made beforehand."""
    import numba
    import numpy as np

    for helper in (_moves, _visit, _extend, _onward, _measure, _pivot, _reverse):
        numba.extending.register_jitable(helper)
    fill = numba.njit(_fill, cache=True)
    fill(_new_walk(Task([[1, 2], [0, 2], [0, 1]]), np.array), 0, 0, 1)
    walk = _new_walk(task, np.array)

    def call() -> Circuit:
        if fill(walk, *_settings(task)):
            return _circuit(task, walk.path.tolist())
        return None

    return call


def _circuit(task: Task, path: list[int]) -> list[int]:
    return path if task.hub is None else [*path, task.hub]


def _new_walk(task: Task, array: Callable[[list[Any]], Any]) -> Walk:
    neighbours = task.neighbours
    if task.hub is not None:
        neighbours = [[other for other in others if other != task.hub] for others in neighbours[:-1]]
    size = len(neighbours)
    return Walk(
        firsts=array([0, *itertools.accumulate(map(len, neighbours))]),
        others=array(list(itertools.chain.from_iterable(neighbours))),
        remoteness=array(list(task.remoteness or [0.0] * size)),
        path=array([NONE] * size),
        place=array([NONE] * size),
        exits=array(list(map(len, neighbours))),
        distance=array([NONE] * size),
        queue=array([NONE] * size),
    )


def _settings(task: Task) -> tuple[int, int, int]:
    """The start, the square that the path must end a move from, and the generator's state."""
    start = task.ends[0] if task.ends else 0
    last = NONE
    if task.hub is None:
        last = start
    elif len(task.ends) == 2:
        last = task.ends[1]
    return start, last, task.seed + 1


def _fill(walk: Walk, start: int, last: int, chance: int) -> bool:
    """Say whether the path has become a tour."""
    _visit(walk, start, 0)
    end, final = 0, len(walk.path) - 1
    if last not in (NONE, start):
        _visit(walk, last, final)
        final -= 1
    measured_at = NONE
    for _ in range(ROTATIONS_A_SQUARE * len(walk.path)):
        end = _extend(walk, end)
        if end == final and last == NONE:
            return True
        if measured_at != end:
            _measure(walk, last if end == final else NONE)
            measured_at = end
        if end == final and walk.distance[walk.path[end]] == 1:
            return True
        chance = chance * 48271 % 2147483647  # Lehmer's generator, which numba compiles as it is.
        pivot = _pivot(walk, end, chance)
        if pivot == NONE:
            return False
        _reverse(walk, pivot + 1, end)
    return False


def _moves(walk: Walk, node: int) -> Any:
    return walk.others[walk.firsts[node] : walk.firsts[node + 1]]


def _visit(walk: Walk, node: int, index: int) -> None:
    walk.path[index], walk.place[node] = node, index
    for other in _moves(walk, node):
        walk.exits[other] -= 1


def _extend(walk: Walk, end: int) -> int:
    """Go on to a dead end, and return its index."""
    following = _onward(walk, walk.path[end])
    while following != NONE:
        end += 1
        _visit(walk, following, end)
        following = _onward(walk, following)
    return end


def _onward(walk: Walk, node: int) -> int:
    """The free square with the fewest exits. Ties go to the one farthest from the centre."""
    best, exits, remoteness = NONE, walk.exits, walk.remoteness
    for other in _moves(walk, node):
        if walk.place[other] != NONE:
            continue
        if best == NONE or (exits[other], -remoteness[other]) < (exits[best], -remoteness[best]):
            best = other
    return best


def _measure(walk: Walk, goal: int) -> None:
    """The distances from the goal, or without one, from the free squares."""
    queued = 0
    for node in range(len(walk.path)):
        walk.distance[node] = NONE
        if node == goal or walk.place[node] == NONE:
            walk.distance[node], walk.queue[queued] = 0, node
            queued += 1
    at = 0
    while at < queued:
        node = walk.queue[at]
        at += 1
        for other in _moves(walk, node):
            if walk.distance[other] == NONE:
                walk.distance[other], walk.queue[queued] = walk.distance[node] + 1, other
                queued += 1


def _pivot(walk: Walk, end: int, draw: int) -> int:
    """The index of the square that the end is joined to."""
    moves = _moves(walk, walk.path[end])
    best = NONE
    for turn in range(len(moves)):
        pivot = walk.place[moves[(draw // RANDOM_ONE_IN + turn) % len(moves)]]
        if pivot >= end - 1:
            continue
        if best == NONE or walk.distance[walk.path[pivot + 1]] < walk.distance[walk.path[best + 1]]:
            best = pivot
        if draw % RANDOM_ONE_IN == 0:
            break
    return best


def _reverse(walk: Walk, low: int, high: int) -> None:
    path, place = walk.path, walk.place
    while low < high:
        path[low], path[high] = path[high], path[low]
        place[path[low]], place[path[high]] = low, high
        low, high = low + 1, high - 1
