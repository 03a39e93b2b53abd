"""Meeting a few clues where growing.py cannot: rework a tour until each clue's node has its step.

This is slower, but its changes need no short cycles in the graph, and it begins with every node visited.

The clues cut the tour into stretches, each of which must have a given length. Where two stretches run side by
side, a local change moves nodes from one to the other:

    A - o - o - o - o - B                 A - o - o   o - o - B
                                                  |   |
            x - x             becomes             x - x
            |   |
    C - o - o   o - o - D                 C - o - o - o - o - D

So annealing (see annealing.py) on how far the stretches are from their lengths can bring all clues home.
The trees of cycles.py give each clue's place after every change. Failure proves nothing.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.solving.jit import helper, kernel, random_below
from ktsat.solving.pacing import runner_expecting
from ktsat.solving.stitching.alternating import Search, cycle_goals, find_path
from ktsat.solving.stitching.annealing import SEARCH_LIMIT, random_slack
from ktsat.solving.stitching.cycles import MAKE, UNDO, exchange, splay
from ktsat.solving.stitching.kernel_graph import HUB, NONE, KernelGraph, degree, neighbour, slot_of, wander
from ktsat.solving.stitching.stitcher import Stitcher

_HOT, _COLD = 0.5, 0.1
_FIRST_HEATS, _MOST_HEATS = 4, 10**6  # How many heats a turn passes through.
_LOOKS_A_HEAT = 2000  # Each try looks at every clue, so more clues get fewer tries.
_FEWEST_TRIES = 100
_NEAR_A_CLUE = 6  # Moves.
_PLAIN_PACE = 4e-5  # Seconds for each look at a clue, in plain Python.


class Course(NamedTuple):
    """What the tour is steered towards."""

    clues: Array  # The slots whose steps are given, in their order. The hub, if there is one, has step 0.
    steps: Array
    squares: Array  # The slots of all nodes.
    length: int  # Of the cycle, with the hub.
    tries: int  # At each heat.


def steered(instance: Instance, order: Array, budget: Budget, turn: int) -> Array | None:
    """Rework a tour that ignores the clues. Each turn tries for twice as long as the last."""
    stitcher = Stitcher.holding(instance.plain(), order, budget)
    course = _course(instance, stitcher, order)
    search = stitcher.new_search(SEARCH_LIMIT)
    heats = np.geomspace(_HOT, _COLD, min(_FIRST_HEATS * 2**turn, _MOST_HEATS))
    # A turn ends as soon as the clues are met, so only one heat is certain.
    run = runner_expecting(steer, _PLAIN_PACE * course.tries * len(course.clues), budget)
    for heat in heats.tolist():
        budget.report("steering towards the clues")
        misfit = run(steer, stitcher.graph, stitcher.links, stitcher.mending.tree, search, course, heat)
        if misfit == 0:
            return instance.renumbered(stitcher.order())
    return None


def _course(instance: Instance, stitcher: Stitcher, order: Array) -> Course:
    given = instance.given_steps()
    clues = [slot_of(stitcher.graph, node) for _, node in given]
    steps = [step for step, _ in given]
    length = len(order)
    if stitcher.has_hub:
        clues.insert(0, HUB)
        steps.insert(0, 0)
        length += 1
    return Course(
        clues=np.array(clues, dtype=np.int64),
        steps=np.array(steps, dtype=np.int64),
        squares=slot_of(stitcher.graph, order.astype(np.int32)),
        length=length,
        tries=max(_FEWEST_TRIES, _LOOKS_A_HEAT // len(clues)),
    )


@kernel
def steer(
    graph: KernelGraph, links: Array, tree: Array, search: Search, course: Course, heat: float
) -> float:
    """Try changes that keep one cycle, and return the misfit that is left."""
    random, clues = search.random, course.clues
    misfit = _misfit(tree, course)
    for _ in range(course.tries):
        if misfit == 0:
            break
        root = course.squares[random_below(random, len(course.squares))]
        if random_below(random, 2) == 1:  # Short stretches can change only beside their clues.
            root = clues[random_below(random, len(clues))]
            if root == HUB:
                root = links[2 * HUB + random_below(random, 2)]
            root = wander(graph, random, root, random_below(random, _NEAR_A_CLUE))
        first = neighbour(graph, root, random_below(random, degree(graph, root)))
        length = find_path(graph, links, search, root, first, cycle_goals(random), SEARCH_LIMIT, NONE)
        if length <= 0:
            continue
        more_cycles = exchange(tree, links, search.path, length, MAKE)
        if more_cycles == 0:
            after = _misfit(tree, course)
            # Far from home, it runs hotter.
            allowed = heat * (1 + misfit / len(clues)) * random_slack(random)
            if after <= misfit + allowed:
                misfit = after
                continue
        exchange(tree, links, search.path, length, UNDO)
    return misfit


@helper
def _misfit(tree: Array, course: Course) -> float:
    """How far the stretches between clues are from their lengths, going round the better way.

    The square root makes it worth more to get one stretch right than to get two half right.
    """
    clues, steps, length = course.clues, course.steps, course.length
    forwards = backwards = 0.0
    previous_place = splay(tree, clues[-1])
    for index in range(len(clues)):
        place = splay(tree, clues[index])
        stretch = (place - previous_place) % length
        wanted = (steps[index] - steps[index - 1]) % length
        miss = abs(stretch - wanted)
        miss_backwards = abs(length - stretch - wanted)
        forwards += math.sqrt(min(miss, length - miss))
        backwards += math.sqrt(min(miss_backwards, length - miss_backwards))
        previous_place = place
    return min(forwards, backwards)
