"""Meeting a few clues on a large board: rework a tour until each clue's square has its step.

Where the tour's strands run side by side, a local change moves squares from one stretch to another. So
annealing on how far the clues are from their steps can bring them all home. Failure proves nothing.
"""

from __future__ import annotations

import math

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.legacy import problem_of
from ktsat.core.problem import fixed_steps
from ktsat.core.tour import Tour
from ktsat.solving.jit import helper, kernel, random_below
from ktsat.solving.stitching.alternating import FREE_END, ROOT, Search, find_path, new_search
from ktsat.solving.stitching.cycles import splay
from ktsat.solving.stitching.grid import HUB, NONE, Grid, neighbour, node_of
from ktsat.solving.stitching.mend import exchange
from ktsat.solving.stitching.stitcher import Stitcher

_HOT, _COLD = 0.5, 0.1


@helper
def _misfit(tree: Array, nodes: Array, steps: Array, length: int) -> float:
    """How far the stretches between clues are from their lengths, going round the better way.

    The root makes it worth more to get one stretch right than to get two half right.
    """
    forwards, backwards, before = 0.0, 0.0, splay(tree, nodes[-1])
    for index in range(len(nodes)):
        place, wanted = splay(tree, nodes[index]), (steps[index] - steps[index - 1]) % length
        stretch, before = (place - before) % length, place
        miss, mirrored = abs(stretch - wanted), abs(length - stretch - wanted)
        forwards += math.sqrt(min(miss, length - miss))
        backwards += math.sqrt(min(mirrored, length - mirrored))
    return min(forwards, backwards)


@kernel
def steer(
    grid: Grid,
    links: Array,
    tree: Array,
    search: Search,
    nodes: Array,
    steps: Array,
    squares: Array,
    length: int,
    tries: int,
    heat: float,
) -> float:
    """Return the misfit that is left."""
    random, misfit = search.random, _misfit(tree, nodes, steps, length)
    for _ in range(tries):
        if misfit == 0:
            break
        root = squares[random_below(random, len(squares))]
        if random_below(random, 2):  # Short stretches can change only beside their clues.
            root = nodes[random_below(random, len(nodes))]
            root = links[2 * HUB + random_below(random, 2)] if root == HUB else root
            for _ in range(random_below(random, 6)):
                root = neighbour(grid, root, random_below(random, len(grid.offsets))) or root
        first = neighbour(grid, root, random_below(random, len(grid.offsets)))
        size = find_path(
            grid, links, search, root, first, ROOT + FREE_END * random_below(random, 2), 40, NONE
        )
        if size <= 0:
            continue
        if exchange(tree, links, search.path, size, 1) == 0:
            after = _misfit(tree, nodes, steps, length)
            slack = (
                heat * (1 + misfit / len(nodes)) * -math.log((1 + random_below(random, 1 << 30)) / (1 << 30))
            )
            if after <= misfit + slack:
                misfit = after
                continue
        exchange(tree, links, search.path, size, 0)
    return misfit


def steered(instance: Instance, order: Array, budget: Budget, turn: int) -> Array | None:
    """Rework a tour that ignores the clues. Each turn tries for twice as long as the last."""
    problem = problem_of(instance)
    tour = Tour(problem_of(instance.plain()), order)
    stitcher = Stitcher.holding(tour.problem, tour.cells, budget)
    given = fixed_steps(problem)
    cells = np.array([row * problem.board.cols + col for _, (row, col) in given])
    nodes, steps = node_of(stitcher.grid, cells), np.array([step for step, _ in given])
    if stitcher.has_hub:
        nodes, steps = np.append(HUB, nodes), np.append(0, steps)
    squares, search = node_of(stitcher.grid, tour.cells), new_search(stitcher.flags, stitcher.random, 64)
    tries = max(100, 2000 // len(nodes))
    # A small board loads the compiled loops only if plain Python has had a fair try.
    stitcher.run.compiled |= turn > 2
    for heat in np.geomspace(_HOT, _COLD, min(4 * 2**turn, 10**6)).tolist():
        budget.report("steering towards the clues")
        arguments = (search, nodes, steps, squares, len(tour) + stitcher.has_hub, tries, heat)
        if stitcher.run(steer, stitcher.grid, stitcher.links, stitcher.mending.tree, *arguments) == 0:
            return instance.renumbered(stitcher.order())
    return None
