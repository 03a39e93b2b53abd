"""What the local search lowers. Textures, goals and distant clues each hand in a `Cost`."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.geometry import conflicts, directions, goes_straight
from ktsat.core.graph import MoveGraph, Moves
from ktsat.core.grid_graph import GridGraph, as_grid
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.rules.rule import StepRule


class Pairs(NamedTuple):
    """Two moves cost `price` more if the tour makes both, and they lie so as a row of `table` says."""

    leaps: Array  # One of each two opposite leaps, the shortest first.
    table: Array  # The index of one move's leap; where the other move begins, from there; and the index of its leap.
    price: float


class Cost(NamedTuple):
    """The sum of all its parts. With none, every tour is as good as any other."""

    of_moves: Callable[[Moves], Array] | None = None  # The price of each, which is the same either way.
    of_ends: Callable[[Array], Array] | None = None  # Beside those, the price of ending at each node.
    of_pairs: Pairs | None = None
    of_steps: Sequence[StepRule] = ()  # Each costs the square root of what it misses by.


def crossings(graph: MoveGraph, price: float) -> Cost:
    leaps = directions(as_grid(graph, "counting crossings"))
    return Cost(of_pairs=Pairs(np.array(leaps), conflicts(leaps), price))


def turns(graph: MoveGraph) -> Cost:
    """Two moves in one line save a turn."""
    assert isinstance(graph, LeaperGraph)
    leaps = np.array(
        directions(graph) if isinstance(graph, GridGraph) else graph.offsets[len(graph.offsets) // 2 :]
    )
    table = []
    for one, other in np.argwhere(goes_straight(leaps[:, None], leaps[None, :])).tolist():
        table += [[one, *leaps[one], other], [one, *-leaps[other], other]]
    return Cost(of_pairs=Pairs(leaps, np.array(table), -1))


def distance_from_clues(given: Sequence[tuple[int, int]]) -> list[StepRule]:
    """For steps with their nodes, in their order. Each stretch between two should have its length.

    That is kinder than asking for each step, as one stretch that is too long then spoils no other.
    """
    first_step, first = given[0]
    rules = [StepRule({first: 1}, first_step, first_step)]
    for (step, node), (later_step, later) in itertools.pairwise(given):
        rules.append(StepRule({later: 1, node: -1}, later_step - step, later_step - step))
    last_step, last = given[-1]
    return [*rules, StepRule({last: 1}, last_step, last_step)]
