"""Finding the first fault of a tour."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Goal
from ktsat.core.geometry import crossing_pairs
from ktsat.core.grid_graph import as_grid
from ktsat.core.instance import Instance
from ktsat.core.rules.rule import Walk
from ktsat.core.tour import CHUNK
from ktsat.runtime.budget import Budget


def tour_fault(
    instance: Instance, order: Array, first_step: int = 1, budget: Budget | None = None
) -> str | None:
    """The first thing that keeps these nodes, in this order, from answering the question."""
    graph = instance.graph
    if order.ndim != 1 or len(order) == 0:
        return f"the tour has no {graph.noun}s"
    if order.min() < 0 or order.max() >= graph.span:
        return f"the tour leaves the {graph.whole}"
    walk = Walk(graph, order, instance.closed, first_step)
    return (
        _false_move(walk, budget or Budget())
        or _false_visit(instance, walk)
        or _failure_to_close(instance, walk)
        or _broken_rule(instance, walk)
        or _crossing(instance, walk)
    )


def _false_move(walk: Walk, budget: Budget) -> str | None:
    for first in range(0, len(walk.order), CHUNK):
        budget.report("checking the tour", first, len(walk.order))
        is_move = walk.graph.are_moves(walk.order[first : first + CHUNK + 1])
        if not is_move.all():
            index = first + int(is_move.argmin())
            return f"from {walk.step(index)} to {walk.step(index + 1)} is not {walk.graph.a_move}"
    return None


def _false_visit(instance: Instance, walk: Walk) -> str | None:
    """A hole, a square that is visited twice, or one that is missed."""
    graph, order = walk.graph, walk.order
    unvisited = graph.present.copy()
    for first in range(0, len(order), CHUNK):
        unvisited[order[first : first + CHUNK]] = False
    missed = int(np.count_nonzero(unvisited))
    if missed + len(order) != graph.size:  # Some step took no new square.
        on_board = graph.present[order]
        if not on_board.all():
            return f"{walk.step(int(on_board.argmin()))} is a hole"
        _, first_visits = np.unique(order, return_index=True)
        repeat = int(np.setdiff1d(np.arange(len(order)), first_visits)[0])
        original = int(np.argmax(order == order[repeat]))
        return f"{walk.step(repeat)} repeats {walk.step(original)}"
    if missed and not instance.may_miss_nodes:
        return f"the {graph.noun} {graph.label(graph.name(int(unvisited.argmax())))} is never visited"
    return None


def _failure_to_close(instance: Instance, walk: Walk) -> str | None:
    if not instance.closed or instance.closes(walk.order):
        return None
    if len(walk.order) < 3:
        return f"a closed tour needs at least three {walk.graph.noun}s"
    return f"the tour is not closed: from {walk.step(-1)} back to {walk.step(0)} is not {walk.graph.a_move}"


def _broken_rule(instance: Instance, walk: Walk) -> str | None:
    if instance.start is not None and (fault := walk.misplaced(0, walk.graph.name(instance.start))):
        return fault
    for rule in instance.rules:
        if fault := rule.fault(walk):
            return fault
    if instance.end is not None:
        return walk.misplaced(-1, walk.graph.name(instance.end))
    return None


def _crossing(instance: Instance, walk: Walk) -> str | None:
    if instance.goal is not Goal.LONGEST_UNCROSSED:
        return None
    pairs = crossing_pairs(as_grid(walk.graph, "counting crossings"), *instance.moves_along(walk.order))
    if len(pairs) == 0:
        return None
    first, second = min(pairs.tolist())
    return f"the moves from {walk.step(first)} and from {walk.step(second)} cross"
