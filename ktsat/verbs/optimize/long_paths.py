"""A first path or loop in a graph that is far from having a tour, such as a tree.

A depth-first search makes a tree in which every other edge joins a node to one of its ancestors. So the way
down to the deepest node is a long path, and the edge that spans the most levels closes a long loop. A second
search from that deepest node does better still: in a tree it finds the longest path.
"""

from __future__ import annotations

import random
from collections.abc import Iterable

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.graph import Name
from ktsat.core.instance import Instance
from ktsat.core.traversal import NO_NODE, DepthFirst
from ktsat.runtime.budget import Budget
from ktsat.verbs.optimize.contest import Contest
from ktsat.verifier.tours import tour_fault


def deep_path(instance: Instance, budget: Budget) -> Array | None:
    """One that answers the question, whose goal must let it miss nodes; or None."""
    graph = instance.graph
    nodes = graph.nodes()
    moves = instance.allowed(graph.moves_from(nodes))
    starts = np.searchsorted(moves.tails, np.arange(graph.span + 1))

    def search(root: int) -> tuple[Array, Array]:
        """Each node's depth, and its parent."""
        tree = DepthFirst(starts, moves.heads, budget, np.array([root]))
        return np.asarray(tree.depths), np.asarray(tree.parents)

    given = [end for end in (instance.start, instance.end) if end is not None]
    if given:
        root = given[0]
    else:
        parts = graph.components(graph.present, budget)
        depths, _ = search(int(nodes[np.argmax(parts == np.bincount(parts).argmax())]))
        root = int(depths.argmax())
    depths, parents = search(root)

    top, bottom = root, int(depths.argmax())
    if len(given) == 2:
        bottom = given[1]
    elif instance.closed:
        upwards = moves.where(moves.heads == root) if given else moves
        if len(upwards.tails) == 0:
            return None
        longest = (depths[upwards.tails] - depths[upwards.heads]).argmax()
        top, bottom = int(upwards.heads[longest]), int(upwards.tails[longest])
    if depths[bottom] == NO_NODE:
        return None
    path = [bottom]
    while path[-1] != top:
        path.append(int(parents[path[-1]]))
    order = instance.renumbered(np.array(path))
    return None if order is None or tour_fault(instance, order) else order


# Lengthening a path that misses squares, one window at a time.

_WINDOW = 70  # Squares.


def widen(contest: Contest, chance: random.Random, windows: int, keep: Iterable[Name] = ()) -> None:
    """Try so many windows. Keeping a path of equal length lets it drift out of dead ends."""
    from ktsat.verbs.optimize.detours import lengthened

    instance, graph = contest.problem.instance, contest.problem.graph
    if contest.tour is None or (instance.closed and instance.end is not None):
        return
    order = contest.tour.cells
    required = np.concatenate([graph.nodes_named(keep), instance.needed_nodes()])
    least_gain = 2 if instance.closed else 1  # A loop mostly grows by two squares at once.
    for _ in range(windows):
        contest.report()
        contest.budget.check()
        missed = graph.present.copy()
        missed[order] = False
        if contest.settled or not missed.any():
            return
        centres = _promising(instance.goal, order, missed, chance)
        window = graph.around(centres[[chance.randrange(len(centres))]], _WINDOW)
        if instance.goal is Goal.LONGEST and np.count_nonzero(missed[window]) < least_gain:
            continue
        budget = contest.budget.part(seed=chance.randrange(1 << 30), quiet=True)
        longer = lengthened(instance, order, window, required, budget)
        if longer is None or len(longer) < len(order):
            continue
        numbered = instance.renumbered(longer)
        if numbered is not None:
            order = numbered
            contest.offer(order)


def _promising(goal: Goal | None, order: Array, missed: Array, chance: random.Random) -> Array:
    """The nodes from which to draw a window's centre."""
    if goal is Goal.LONGEST:
        return np.flatnonzero(missed)
    # An uncrossed path misses most squares anyway, and grows most easily at its ends.
    return order[[0, -1]] if chance.random() < 0.5 else order
