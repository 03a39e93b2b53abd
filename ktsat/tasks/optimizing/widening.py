"""Lengthening a path that misses squares, one window at a time."""

from __future__ import annotations

import random
from collections.abc import Iterable

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.graph import Name
from ktsat.tasks.optimizing.contest import Contest

_WINDOW = 70  # Squares.


def widen(contest: Contest, chance: random.Random, windows: int, keep: Iterable[Name] = ()) -> None:
    """Try so many windows. Keeping a path of equal length lets it drift out of dead ends."""
    from ktsat.solving.cpsat.detours import lengthened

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
