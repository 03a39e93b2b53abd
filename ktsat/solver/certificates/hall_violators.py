"""A crowd: some steps that have fewer squares between them than they are many.

Steps are seated on squares one by one, and may push others on to other squares. If one finds no seat, the
steps that it tried to push are a crowd (Hall's theorem). The smallest crowds are a step with no square at all,
and two steps that need one square.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

from ktsat.core.certificate import Certification
from ktsat.core.figure import Mark
from ktsat.core.instance import Instance
from ktsat.core.words import counted, listed
from ktsat.runtime.budget import Budget
from ktsat.solver.certificates.stretches import Placer, Places, Stretch, as_ranges, clash, stretches_of

# A first search keeps to stretches of so many moves. Any keeps to so many nodes, which take half a second.
SHORT_STRETCH, MOST_NODES = 30, 200_000

_PLAIN_UP_TO = 8  # Steps. A larger crowd is harder to follow than a square that nothing reaches.
_PARING_ALLOWANCE = 200_000  # Nodes.


@dataclass(frozen=True)
class Crowd:
    steps: list[int]
    stretches: list[Stretch]  # Those that the steps lie in.
    unreached: int | None = None  # If the crowd is all the free steps: a node that none of them can be on.


def find_crowd(instance: Instance, budget: Budget, longest: int, allowance: int) -> Crowd | None:
    """Among the stretches of up to `longest` moves, looking at about `allowance` nodes."""
    placer = Placer(instance, dict(instance.given_steps()), budget, allowance)
    stretches: list[Stretch] = []
    places: Places = {}
    for stretch, found in placer.each(stretches_of(instance, longest)):
        stretches.append(stretch)
        places |= found
    steps = _unseated(places, budget)
    if steps is None:
        return None
    if len(steps) > _PLAIN_UP_TO and len(places) + len(placer.given) == instance.size:
        unreached = set(instance.graph.nodes().tolist()).difference(placer.taken, *places.values())
        if unreached:
            return Crowd(sorted(places), stretches, min(unreached))
    return Crowd(sorted(steps), [stretch for stretch in stretches if not steps.isdisjoint(stretch)])


def _unseated(places: Places, budget: Budget) -> set[int] | None:
    """A crowd, if there is one. Steps with few places go first, so that it comes out small."""
    step_on: dict[int, int] = {}
    seat_of: dict[int, int] = {}
    for newcomer in sorted(places, key=lambda step: len(places[step])):
        budget.check()
        wanted_by, seat = _search_for_a_seat(newcomer, places, step_on)
        if seat is None:
            return {newcomer, *(step_on[node] for node in wanted_by)}
        while seat is not None:
            step = wanted_by[seat]
            vacated = seat_of.get(step)
            step_on[seat], seat_of[step] = step, seat
            seat = vacated
    return None


def _search_for_a_seat(
    newcomer: int, places: Places, step_on: dict[int, int]
) -> tuple[dict[int, int], int | None]:
    """The step that would move on to each node that was tried, and the empty node at the end, if any."""
    wanted_by: dict[int, int] = {}
    pushed = [newcomer]
    for step in pushed:
        for node in places[step]:
            if node not in wanted_by:
                wanted_by[node] = step
                if node not in step_on:
                    return wanted_by, node
                pushed.append(step_on[node])
    return wanted_by, None


def crowd_certification(instance: Instance, crowd: Crowd, budget: Budget) -> Certification:
    graph = instance.graph
    given = _needed_steps(instance, crowd, budget)
    if crowd.unreached is None:
        room = sorted(_room(crowd, Placer(instance, given, budget, math.inf)))
        why = _in_words(instance, crowd, room)
        marks = (Mark("*", "where those steps can be", tuple(map(graph.name, room))),) if room else ()
    else:
        why = (
            f"No step can be on {graph.labels([crowd.unreached])}: it is too far out of the way between them."
        )
        marks = (Mark("X", "no step can be here", (graph.name(crowd.unreached),)),)
    argument = {
        "by": "crowding",
        "stretches": as_ranges(step for stretch in crowd.stretches for step in stretch),
        "crowd": as_ranges(crowd.steps),
    }
    return clash(graph, list(given.items()), argument, why, marks)


def _room(crowd: Crowd, placer: Placer) -> set[int]:
    """The nodes on which any step of the crowd can be."""
    places: Places = {}
    for _, found in placer.each(crowd.stretches):
        places |= found
    return {node for step in crowd.steps for node in places[step]}


def _needed_steps(instance: Instance, crowd: Crowd, budget: Budget) -> dict[int, int]:
    """The ends of the stretches, and those given steps without which the crowd would have room."""
    given = dict(instance.given_steps())
    if crowd.unreached is not None:
        return given
    placer = Placer(instance, given, budget, math.inf)
    _room(crowd, placer)
    ends = {step for stretch in crowd.stretches for step in stretch if step in given}
    needed = {step: node for step, node in given.items() if step in ends or node in placer.in_the_way}
    allowance: float = _PARING_ALLOWANCE
    for suspect in sorted(needed.keys() - ends):
        fewer = {step: node for step, node in needed.items() if step != suspect}
        placer = Placer(instance, fewer, budget, allowance)
        places = [found for _, found in placer.each(crowd.stretches)]
        if len(places) < len(crowd.stretches):
            break
        allowance = placer.allowance - len(fewer)
        if len(_room(crowd, Placer(instance, fewer, budget, math.inf))) < len(crowd.steps):
            needed = fewer
    return needed


def _in_words(instance: Instance, crowd: Crowd, room: list[int]) -> str:
    graph, noun, steps = instance.graph, instance.graph.noun, listed(map(str, crowd.steps))
    if not room:
        return f"No {noun} is left for step {steps}: no chain of free {noun}s of the right length leads through it."
    if len(room) == 1:
        return f"Steps {steps} can each be only on {graph.labels(room)}, and one {noun} takes one step."
    squares = counted(len(room), noun)
    return f"The {len(crowd.steps)} steps {steps} have only {squares} between them: {graph.labels(room)}."
