"""Clashes of given steps that one pass finds: repeats, asked moves, colours, distance and dead ends."""

from __future__ import annotations

import itertools
from collections import defaultdict

import numpy as np

from ktsat.core.certificate import Certification
from ktsat.core.figure import Mark
from ktsat.core.graph import LIGHT, MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.words import counted, with_article
from ktsat.runtime.budget import Budget
from ktsat.solver.certificates.stretches import Given, clash


def glaring_clash(instance: Instance, budget: Budget) -> Certification | None:
    given = sorted(instance.given_steps())
    return (
        _repeats(instance, given)
        or clash_with_moves(instance)
        or _colours(instance, given)
        or _distance(instance, given, budget)
        or _dead_ends(instance, given)
    )


def _repeats(instance: Instance, given: list[Given]) -> Certification | None:
    """Only the end can repeat a clue's step or square: other repeats are refused as bad input."""
    if not instance.end_clashes():
        return None
    pair = [(step, node) for step, node in given if step == instance.size or node == instance.end]
    why = f"Each step has one {instance.graph.noun}, and each {instance.graph.noun} one step."
    return clash(instance.graph, pair, {"by": "repeats"}, why)


def _colours(instance: Instance, given: list[Given]) -> Certification | None:
    """Where every move changes colour, all odd steps fall on one colour: the commoner, if there is one."""
    graph = instance.graph
    if not graph.changes_colour:
        return None
    by_colour_of_step_1: dict[int, Given] = {}
    for step, node in given:
        by_colour_of_step_1.setdefault(int(graph.colour(node) + step - 1) % 2, (step, node))
    if graph.is_chequered:
        why = f"{with_article(graph.mover).capitalize()} changes colour with every move"
    else:
        why = "The nodes can be given two colours so that every edge joins both"
    why += ", so the odd steps all have "
    commoner = graph.commoner_colour()
    if commoner is not None and 1 - commoner in by_colour_of_step_1:
        blamed = [by_colour_of_step_1[1 - commoner]]
        why += f"the colour that has more {graph.noun}s, and the even steps the other."
    elif len(by_colour_of_step_1) > 1:
        blamed = list(by_colour_of_step_1.values())
        why += "one colour, and the even steps the other."
    else:
        return None
    if graph.is_chequered:
        return clash(graph, blamed, {"by": "colours"}, why, colours=True)
    return clash(graph, blamed, {"by": "colours"}, why, _colour_marks(graph))


def _colour_marks(graph: MoveGraph) -> tuple[Mark, ...]:
    """A graph has no chequering to show."""
    nodes = graph.nodes()
    is_light = graph.colour(nodes) == LIGHT
    return (
        Mark("a", "one colour", graph.names(nodes[is_light])),
        Mark("b", "the other colour", graph.names(nodes[~is_light])),
    )


def _distance(instance: Instance, given: list[Given], budget: Budget) -> Certification | None:
    """Two given steps in a row are more moves apart than steps."""
    graph = instance.graph
    pairs = list(itertools.pairwise(given))
    if instance.closed and len(given) > 1:
        pairs.append((given[-1], given[0]))
    for (step, here), (later_step, there) in pairs:
        budget.check()
        moves = (later_step - step) % instance.size
        if there not in graph.neighbours(here) and not graph.may_reach(here, there, moves):
            why = f"The {graph.mover} cannot get from one to the other in {counted(moves, 'move')}."
            return clash(graph, [(step, here), (later_step, there)], {"by": "distance"}, why)
    return None


def _dead_ends(instance: Instance, given: list[Given]) -> Certification | None:
    """A free square needs a way in and a way out, unless the tour can end on it."""
    graph, node_of = instance.graph, dict(given)
    if instance.size < 2:
        return None
    # The tour's moves at these steps are known, so they lead to no free square.
    shut = {node: step for step, node in given if node_of.keys() >= set(instance.steps_beside(step))}
    is_open = graph.present.copy()
    is_open[list(shut)] = False
    is_free = graph.present.copy()
    is_free[list(node_of.values())] = False
    ways = graph.neighbour_counts(is_open)
    ends = set() if instance.closed else {1, instance.size}
    free_ends = len(ends - node_of.keys())

    stranded = np.flatnonzero(is_free & (ways == 0))[:1].tolist()
    if stranded:
        steps: set[int] = set()
        why = f"No {graph.move_noun} is left that leads to {graph.labels(stranded)}."
    else:
        stranded = np.flatnonzero(is_free & (ways == 1))[: free_ends + 1].tolist()
        if len(stranded) <= free_ends:
            return None
        steps = ends & node_of.keys()
        why = _why_it_cannot_end_there(instance, stranded)
    for node in stranded:
        for neighbour in shut.keys() & graph.neighbours(node):
            steps |= {shut[neighbour], *instance.steps_beside(shut[neighbour])}
    squares = tuple(graph.name(node) for node in stranded)
    argument = {"by": "dead-ends", "squares": graph.coordinates(np.array(stranded)).tolist()}
    blamed = [(step, node_of[step]) for step in steps]
    return clash(graph, blamed, argument, why, (Mark("X", "a dead end", squares),))


def _why_it_cannot_end_there(instance: Instance, stranded: list[int]) -> str:
    squares, move = instance.graph.labels(stranded), instance.graph.move_noun
    if len(stranded) > 1:
        ends = counted(len(stranded) - 1, "free end")
        each = f"Only one {move} is left at each of {squares}, so each must be an end."
        return f"{each} But the tour has only {ends}."
    but = "a closed tour has none" if instance.closed else "both ends are given"
    return f"Only one {move} is left at {squares}, so it must be an end. But {but}."


# Given steps in a row whose move clashes with the moves to use or avoid.


def clash_with_moves(instance: Instance) -> Certification | None:
    """They make a move to avoid, or leave a square no room for its moves to use."""
    graph, node_of = instance.graph, dict(instance.given_steps())
    avoided = set(map(frozenset, instance.avoided_moves.pairs()))
    partners: dict[int, set[int]] = defaultdict(set)
    for a, b in instance.used_moves.pairs():
        partners[a].add(b)
        partners[b].add(a)
    if not avoided and not partners:
        return None
    for step, node in node_of.items():
        steps_beside = instance.steps_beside(step)
        beside = {other: node_of[other] for other in steps_beside if other in node_of}
        for other, neighbour in beside.items():
            if frozenset((node, neighbour)) in avoided:
                why = f"The tour must avoid the {graph.move_noun} from one to the other."
                return clash(graph, [(step, node), (other, neighbour)], {"by": "moves"}, why)
        others = partners[node] - set(beside.values())
        if len(beside) + len(others) > len(steps_beside):
            why = f"The tour must also join {graph.labels([node])} to {graph.labels(sorted(others))}, "
            why += f"which is too many {graph.move_noun}s for that {graph.noun}."
            return clash(graph, [(step, node), *beside.items()], {"by": "moves"}, why)
    return None
