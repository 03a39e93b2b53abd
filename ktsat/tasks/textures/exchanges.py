"""The kernel: exchange a few moves of a circuit for others, again and again.

A random walk drops a move, adds one, drops one, and so on, as in Lin and Kernighan's heuristic. Whenever it can
get back to its root, it has an exchange. That is made, together with its images under the symmetry, if

    it loses few enough crossings, by the rule of annealing (see stitching/annealing.py),
    the pieces between the dropped moves join up into one circuit, and
    every piece that holds a clue keeps its steps.

The link at place `p` has two *ends*: `2 * p` at the square before it, and `2 * p + 1` at the square after it.
So `end ^ 1` is the link's other end, `end >> 1` is its place, and `(end + 1) >> 1` is the place of the square.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import inlined_helper, kernel, random_below, random_state
from ktsat.solving.stitching.annealing import random_slack
from ktsat.tasks.textures.circuits import Circuit
from ktsat.tasks.textures.crossings import Crossings, cross, enter
from ktsat.tasks.textures.web import NO_MOVE, Web

WALKS_A_ROOT = 4

_ELSEWHERE = -1  # The place of a square that is not in the circuit.
_MOST_DROPS = 12  # In one walk.
_MISSTEPS = 8  # A walk ends when so many of its steps have proved impossible or hopeless.
_NEAR_MISS = 2  # Crossings. An exchange that misses by no more at first sight is weighed exactly.


class Room(NamedTuple):
    """What the kernel works in."""

    random: Array
    places: Array  # For each square, its place in the circuit.
    arcs: Array  # For each square, the arc that led to it from the latest root beside it.
    # The exchange, in the order of the walk, and then its images:
    dropped: Array  # The end at which the walk meets each dropped link.
    added: Array  # The move from that link's other end to the next link.
    # The same in the order of the circuit. Here the ends are numbered as if there were no other links.
    ranks: Array  # For each dropped link, how many come before it.
    cuts: Array  # Their places, rising.
    partners: Array  # For each end, the one that it is joined to,
    joins: Array  # and by which move.
    # For each place:
    steps: Array  # How many steps come before it, if there are clues,
    clues: Array  # and how many clues.
    new_squares: Array
    new_links: Array


def new_room(web: Web, seed: int) -> Room:
    def numbers(count: int) -> Array:
        return np.full(count, _ELSEWHERE, dtype=np.int32)

    squares, drops = web.hub + 2, _MOST_DROPS * web.period
    return Room(
        random=random_state(seed),
        places=numbers(squares),
        arcs=np.full(squares, -1, dtype=np.int64),
        dropped=numbers(drops),
        added=numbers(drops),
        ranks=numbers(drops),
        cuts=numbers(drops),
        partners=numbers(2 * drops),
        joins=numbers(2 * drops),
        steps=numbers(squares),
        clues=numbers(squares),
        new_squares=numbers(squares),
        new_links=numbers(squares),
    )


@kernel
def stir(web: Web, circuit: Circuit, crossings: Crossings, room: Room, roots: int, heat: float) -> None:
    """Walk from so many random roots. The circuit is changed in place."""
    squares, size = circuit.squares, len(circuit.links)
    for place in range(size):
        room.places[squares[place]] = place
    is_stale = True
    for _ in range(roots):
        root = squares[1 + random_below(room.random, size - 1)]
        for arc in range(web.starts[root], web.starts[root + 1]):
            room.arcs[web.heads[arc]] = arc
        for _ in range(WALKS_A_ROOT):
            if is_stale and len(circuit.lengths) > 0:
                _count_steps(web, circuit, room)
            drops = _walk(web, circuit, crossings, room, root, heat)
            is_stale = drops > 0
            if drops > 0:
                _make(circuit, crossings, room, drops)
    for place in range(size):
        room.places[squares[place]] = _ELSEWHERE


# Finding an exchange


@inlined_helper
def _walk(web: Web, circuit: Circuit, crossings: Crossings, room: Room, root: int, heat: float) -> int:
    """Look for an exchange that may be made. Return how many links it drops, with its images, or else 0."""
    squares, links, counts, random = circuit.squares, circuit.links, crossings.counts, room.random
    end = 2 * room.places[root] - random_below(random, 2)
    loose = squares[((end ^ 1) + 1) >> 1]  # The square that lacks a link.
    if links[end >> 1] < 0 or loose == web.hub:
        return 0
    room.dropped[0] = end
    weighs = len(counts) > 0
    spare = 0  # The crossings that may yet be lost.
    hope = 0  # Those that the move back to the root might bring: as many as the first move had.
    if weighs:
        spare = int(heat * random_slack(random)) - counts[links[end >> 1]]
        hope = counts[links[end >> 1]]
    drops, missteps = 1, 0
    while drops < _MOST_DROPS and missteps < _MISSTEPS and loose != web.hub:
        # One draw chooses both a move, and which link its far square gives up.
        choice = random_below(random, 2 * (web.starts[loose + 1] - web.starts[loose]))
        arc = web.starts[loose] + (choice >> 1)
        move, place = web.moves[arc], room.places[web.heads[arc]]
        end = 2 * place - (choice & 1)
        if place <= 0 or links[place] == move or links[place - 1] == move or links[end >> 1] < 0:
            missteps += 1
            continue
        if weighs:
            gain = counts[move] - counts[links[end >> 1]]
            if spare + gain + hope < 0:
                missteps += 1
                continue
            spare += gain
        room.added[drops - 1] = move
        room.dropped[drops] = end
        drops += 1
        loose = squares[((end ^ 1) + 1) >> 1]
        home = _move_to_root(web, room, root, loose)
        if home == NO_MOVE:
            continue
        room.added[drops - 1] = home
        if weighs and not _is_affordable(circuit, crossings, room, drops, spare + counts[home]):
            continue
        if _is_sound(web, circuit, room, drops):
            return drops * web.period
    return 0


@inlined_helper
def _move_to_root(web: Web, room: Room, root: int, square: int) -> int:
    """From the hub there always is one: the root becomes an end of the tour."""
    if square == web.hub:
        return web.hub_move
    arc = room.arcs[square]
    if web.starts[root] <= arc < web.starts[root + 1]:
        return web.moves[arc]  # type: ignore[no-any-return]
    return NO_MOVE


# Judging it


@inlined_helper
def _is_affordable(circuit: Circuit, crossings: Crossings, room: Room, drops: int, spare: int) -> bool:
    """`spare` has weighed each move against the old tour. That leaves the crossings among the moves themselves."""
    if spare + _NEAR_MISS < 0:
        return False
    for one in range(drops):
        gone, new = circuit.links[room.dropped[one] >> 1], room.added[one]
        for other in range(drops):
            other_gone = circuit.links[room.dropped[other] >> 1]
            spare -= cross(crossings, new, other_gone)
            if other < one:
                spare += cross(crossings, new, room.added[other]) + cross(crossings, gone, other_gone)
    return spare >= 0


@inlined_helper
def _is_sound(web: Web, circuit: Circuit, room: Room, drops: int) -> bool:
    """Whether the exchange and its images leave one circuit, with the clues at their steps."""
    if not (_add_images(web, circuit, room, drops) and _pair_ends(room, drops, drops * web.period)):
        return False
    last_end = 2 * drops * web.period - 1
    step = room.steps[room.cuts[0]] + 1
    pieces = 1
    entry = room.partners[0]
    while entry != last_end:
        way_out = _far_end(entry)
        if len(circuit.lengths) > 0:
            first, last = _place_of(room, entry), _place_of(room, way_out)
            has_clue = room.clues[max(first, last) + 1] > room.clues[min(first, last)]
            if has_clue and (last < first or room.steps[first] != step):
                return False
            step += abs(room.steps[last] - room.steps[first]) + 1
        pieces += 1
        entry = room.partners[way_out]
    return pieces == drops * web.period


@inlined_helper
def _add_images(web: Web, circuit: Circuit, room: Room, drops: int) -> bool:
    """False if the image of a dropped link must stay."""
    squares, links = circuit.squares, circuit.links
    for index in range(drops * (web.period - 1)):
        end = room.dropped[index]
        place = room.places[web.images[squares[(end + 1) >> 1]]]
        if place <= 0:
            return False
        move = web.move_images[links[end >> 1]]
        if links[place] == move:
            room.dropped[drops + index] = 2 * place
        elif links[place - 1] == move:
            room.dropped[drops + index] = 2 * place - 1
        else:
            return False
        room.added[drops + index] = web.move_images[room.added[index]]
    return True


@inlined_helper
def _pair_ends(room: Room, drops: int, total: int) -> bool:
    """Put the exchange in the order of the circuit. False if it drops a link twice."""
    dropped, ranks = room.dropped, room.ranks
    for index in range(total):
        cut = dropped[index] >> 1
        rank = 0
        for other in range(total):
            if dropped[other] >> 1 < cut:
                rank += 1
        ranks[index] = rank
        room.cuts[rank] = cut
    rank_sum = 0
    for index in range(total):
        rank_sum += ranks[index]
        following = index + 1 if (index + 1) % drops else index + 1 - drops
        one = 2 * ranks[index] + 1 - (dropped[index] & 1)
        other = 2 * ranks[following] + (dropped[following] & 1)
        room.partners[one] = other
        room.partners[other] = one
        room.joins[one] = room.joins[other] = room.added[index]
    return 2 * rank_sum == total * (total - 1)  # Equal cuts share the lower rank.


@inlined_helper
def _far_end(end: int) -> int:
    """The other end of the piece that begins here."""
    return end + 1 if end & 1 else end - 1


@inlined_helper
def _place_of(room: Room, end: int) -> int:
    return room.cuts[end >> 1] + (end & 1)  # type: ignore[no-any-return]


@inlined_helper
def _count_steps(web: Web, circuit: Circuit, room: Room) -> None:
    room.steps[0] = room.clues[0] = 0
    for place in range(len(circuit.links)):
        link = circuit.links[place]
        room.steps[place + 1] = room.steps[place] + 1
        room.clues[place + 1] = room.clues[place] + web.is_clue[circuit.squares[place]]
        if link < 0:
            room.steps[place + 1] += circuit.lengths[~link] - 1
            room.clues[place + 1] += circuit.clues[~link]


# Making it


@inlined_helper
def _make(circuit: Circuit, crossings: Crossings, room: Room, drops: int) -> None:
    """Only the places between the first cut and the last change."""
    squares, links, new_squares, new_links = circuit.squares, circuit.links, room.new_squares, room.new_links
    for index in range(drops):
        enter(crossings, links[room.cuts[index]], -1)
        enter(crossings, room.added[index], 1)
    filled = room.cuts[0]
    entry = room.partners[0]
    for _ in range(drops - 1):
        way_out = _far_end(entry)
        first, last = _place_of(room, entry), _place_of(room, way_out)
        way, behind = (1, 1) if entry & 1 else (-1, 0)
        for count in range(abs(last - first) + 1):
            place = first + way * count
            new_links[filled + count] = links[place - behind]
            new_squares[filled + count] = squares[place]
        new_links[filled] = room.joins[entry]
        filled += abs(last - first) + 1
        entry = room.partners[way_out]
    for place in range(room.cuts[0], filled):
        links[place] = new_links[place]
        squares[place + 1] = new_squares[place]
        room.places[new_squares[place]] = place + 1
    links[filled] = room.joins[entry]
