"""Paths that run from clue to clue among vacant slots: the state that growing.py works on, and its upkeep."""

from __future__ import annotations

from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import helper, inlined_helper, kernel
from ktsat.solving.stitching.kernel_graph import KernelGraph, degree, neighbour

VACANT, NO_STRETCH = -1, -2  # As labels. The second is for the last slot of an open tour, and for no node.
UNLISTED = -1
VACANCIES, WRONG, WORK = 0, 1, 2  # The places in `Strands.counts`.

_MISS = 1.0  # What each move too many or too few costs, beside the spring. It keeps a right length right.


class Strands(NamedTuple):
    """The paths, and the vacant slots."""

    after: Array  # For each slot on a path, the next.
    labels: Array  # For each slot, the stretch of the move that leaves it.
    pinned: Array  # For each slot, whether its step is given.
    rents: Array  # For each slot, what it costs to leave it vacant.
    heights: Array  # For each slot. A vacancy that moves by one place prefers to go down.
    slot_heats: Array  # For each slot, the heat of the tries around it while it is vacant.
    vacancies: Array  # A list of the vacant slots, without those that no path has come near.
    places: Array  # For each vacant slot, its place in that list, or UNLISTED.
    firsts: Array  # For each stretch, its first slot.
    stiffness: Array  # For each stretch, the cost of being one move off.
    heats: Array  # For each stretch, the heat of the tries along it.
    excess: Array  # For each stretch, how many moves it has beyond those that it should have.
    wrong: Array  # A list of the stretches whose excess is not 0.
    wrong_places: Array  # For each of them, its place in that list.
    cursors: Array  # For each stretch, where it was last worked on.
    beside: Array  # For each slot, some neighbour. It makes the test for a move cheap.
    piece: Array  # Room for the slots of a piece.
    counts: Array
    random: Array


@inlined_helper
def strain(strands: Strands, stretch: int, gain: int) -> float:
    """What it costs to make a stretch longer by `gain`. As in a spring, the cost grows with the square."""
    old = strands.excess[stretch]
    new = old + gain
    cost: float = strands.stiffness[stretch] * (new * new - old * old) + _MISS * (abs(new) - abs(old))
    return cost


@inlined_helper
def lengthen(strands: Strands, stretch: int, gain: int) -> None:
    wrong, places, counts = strands.wrong, strands.wrong_places, strands.counts
    if strands.excess[stretch] == 0:
        wrong[counts[WRONG]] = stretch
        places[stretch] = counts[WRONG]
        counts[WRONG] += 1
    strands.excess[stretch] += gain
    if strands.excess[stretch] == 0:
        counts[WRONG] -= 1
        _unlist(wrong, places, stretch, counts[WRONG])


@inlined_helper
def take_in(graph: KernelGraph, strands: Strands, host: int, slot: int) -> None:
    """Put a listed vacant slot after the host, and list its vacant neighbours."""
    for direction in range(degree(graph, slot)):
        other = neighbour(graph, slot, direction)
        if strands.labels[other] == VACANT and strands.places[other] == UNLISTED:
            _list_as_vacant(strands, other)
    strands.after[slot] = strands.after[host]
    strands.after[host] = slot
    strands.labels[slot] = strands.labels[host]
    strands.counts[VACANCIES] -= 1
    _unlist(strands.vacancies, strands.places, slot, strands.counts[VACANCIES])


@inlined_helper
def vacate_between(strands: Strands, leave: int, rejoin: int) -> None:
    slot = strands.after[leave]
    while slot != rejoin:
        _list_as_vacant(strands, slot)
        slot = strands.after[slot]
    strands.after[leave] = rejoin


@inlined_helper
def _list_as_vacant(strands: Strands, slot: int) -> None:
    strands.labels[slot] = VACANT
    strands.vacancies[strands.counts[VACANCIES]] = slot
    strands.places[slot] = strands.counts[VACANCIES]
    strands.counts[VACANCIES] += 1


@helper
def _unlist(items: Array, places: Array, item: int, last_place: int) -> None:
    """The list's last item takes the place of this one."""
    items[places[item]] = items[last_place]
    places[items[last_place]] = places[item]


@inlined_helper
def splice(strands: Strands, host: int, size: int, entry: int, way: int) -> None:
    """Put the piece after the host, going round it from the index `entry` in steps of `way`."""
    stretch = strands.labels[host]
    rejoin = strands.after[host]
    for count in range(size):
        slot = strands.piece[(entry + count * way) % size]
        strands.after[host] = slot
        strands.labels[slot] = stretch
        host = slot
    strands.after[host] = rejoin
    lengthen(strands, stretch, size)


@kernel
def read_path(strands: Strands, slot: int, path: Array) -> None:
    """Fill `path` with the slots from this one on."""
    for index in range(len(path)):
        path[index] = slot
        slot = strands.after[slot]
