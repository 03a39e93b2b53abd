"""Symmetric tours for any peer: tour the graph of orbits, and try again until the lap unfolds into one tour."""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable

from peers.task import Circuit, Task


def by_folding(method: Callable[[Task], Circuit], task: Task) -> Circuit:
    """For closed tours, under a symmetry that fixes no square."""
    orbits = _orbits(task)
    for attempt in itertools.count():
        place = {node: index for index, orbit in enumerate(orbits) for node in orbit}
        neighbours = [
            sorted({place[other] for other in task.neighbours[orbit[0]]} - {index})
            for index, orbit in enumerate(orbits)
        ]
        lap = method(Task(neighbours, task.seed + attempt))
        if lap is None:
            break
        if tour := _unfolded(task, [orbits[index] for index in lap]):
            return tour
        # Some solvers answer alike for every seed, but not for every numbering.
        first = random.Random(attempt).randrange(len(orbits))
        orbits = orbits[first:] + orbits[:first]
    return None


def _orbits(task: Task) -> list[list[int]]:
    orbits = []
    for node in range(len(task.neighbours)):
        orbit = [node]
        while task.images[orbit[-1]] != node:
            orbit.append(task.images[orbit[-1]])
        if node == min(orbit):
            orbits.append(orbit)
    return orbits


def _unfolded(task: Task, lap: list[list[int]]) -> Circuit:
    """The tour, if the lap leads to an image of its start from which further laps reach all the other images."""
    path = [lap[0][0]]
    for orbit in lap[1:]:
        path.append(next(node for node in orbit if node in task.neighbours[path[-1]]))
    laps = [path]
    for _ in lap[0][1:]:
        laps.append([task.images[node] for node in laps[-1]])
    for order in (laps, [path, *laps[:0:-1]]):
        if order[1][0] in task.neighbours[path[-1]]:
            return list(itertools.chain(*order))
    return None
