"""The kernel of growing.py: small changes to paths that run from clue to clue, among vacant slots.

    a detour takes in one or two vacant slots,        a - b    becomes    a - v - w - b
    and may leave others vacant                   a - x - b    becomes    a - v - b

    a shortcut from a to c frees a piece      a - x ... y - c    becomes    a - c
    which goes wherever it fits                       p - q    becomes    p - x ... y - q

    a reversal only stirs                 a - x ... c - d    becomes    a - c ... x - d

A piece whose ends are a move apart is a loop, and can be opened anywhere. No change moves a clue, so the clues
stay in order. Each slot knows its stretch, so the cost of a change does not grow with the number of clues.
A change is kept by the rule of annealing (see annealing.py).
"""

from __future__ import annotations

from ktsat.solving.jit import inlined_helper, kernel, random_below
from ktsat.solving.stitching.annealing import random_slack
from ktsat.solving.stitching.kernel_graph import NONE, KernelGraph, degree, neighbour, wander
from ktsat.solving.stitching.strands import (
    NO_STRETCH,
    VACANCIES,
    VACANT,
    WORK,
    WRONG,
    Strands,
    lengthen,
    splice,
    strain,
    take_in,
    vacate_between,
)

_DETOUR_SKIPS = 6  # A detour rejoins its stretch within so many moves.
_SHORT_PIECE, _LONG_PIECE = 8, 1 << 14  # Slots.
_NEARBY = 4  # Moves.
_TRY_WORK = 8  # A try costs about as much as so many steps along a path.
_AT_A_STRETCH, _DETOUR = 4, 3  # One try in so many is of this kind.


@kernel
def rework(graph: KernelGraph, strands: Strands, work: int) -> None:
    """Try changes near vacant slots and on stretches of wrong lengths, while there are any.

    It stops once the work in `counts` has come to so much.
    """
    counts, random = strands.counts, strands.random
    while counts[WORK] < work and counts[WRONG] > 0:
        counts[WORK] += _TRY_WORK
        if counts[VACANCIES] == 0 or random_below(random, _AT_A_STRETCH) == 0:
            slot = _next_on_a_wrong_stretch(strands)
            heat = strands.heats[strands.labels[slot]]
        else:
            slot = strands.vacancies[random_below(random, counts[VACANCIES])]
            heat = strands.slot_heats[slot]
            if random_below(random, _DETOUR) == 0 and _try_detour(graph, strands, slot):
                continue
        slot = wander(graph, random, slot, random_below(random, _NEARBY))
        if strands.labels[slot] >= 0:
            _try_shortcut(graph, strands, slot, heat)


@inlined_helper
def _next_on_a_wrong_stretch(strands: Strands) -> int:
    stretch = strands.wrong[random_below(strands.random, strands.counts[WRONG])]
    slot: int = strands.after[strands.cursors[stretch]]
    if strands.labels[slot] != stretch:
        slot = strands.firsts[stretch]
    strands.cursors[stretch] = slot
    return slot


# Detours


@inlined_helper
def _try_detour(graph: KernelGraph, strands: Strands, first: int) -> bool:
    """Lead a path through this vacant slot, and maybe a second. Say whether that was done."""
    after, labels, rents, random = strands.after, strands.labels, strands.rents, strands.random
    last = first
    if random_below(random, 2) == 0:
        last = _vacant_neighbour(graph, strands, first)
    gained = 1
    saved = rents[first]
    if last != first:
        gained = 2
        saved += rents[last]
    allowed = saved + random_slack(random)
    _mark_neighbours(graph, strands, last)
    directions = degree(graph, first)
    offset = random_below(random, directions)
    for turn in range(directions):
        leave = neighbour(graph, first, (offset + turn) % directions)
        stretch = labels[leave]
        if stretch < 0:
            continue
        rejoin = after[leave]
        rent = 0.0
        for skipped in range(_DETOUR_SKIPS):
            if strands.beside[rejoin] == last:
                cost = rent + strain(strands, stretch, gained - skipped)
                if skipped == gained:
                    cost += strands.heights[after[leave]] - strands.heights[first]
                if cost < allowed:
                    vacate_between(strands, leave, rejoin)
                    take_in(graph, strands, leave, first)
                    if last != first:
                        take_in(graph, strands, first, last)
                    lengthen(strands, stretch, gained - skipped)
                    return True
            if strands.pinned[rejoin]:
                break
            rent += rents[rejoin]
            rejoin = after[rejoin]
    return False


@inlined_helper
def _vacant_neighbour(graph: KernelGraph, strands: Strands, slot: int) -> int:
    """One at random, or else the slot itself."""
    directions = degree(graph, slot)
    offset = random_below(strands.random, directions)
    for turn in range(directions):
        other = neighbour(graph, slot, (offset + turn) % directions)
        if strands.labels[other] == VACANT:
            return other
    return slot


# Shortcuts and reversals


@inlined_helper
def _try_shortcut(graph: KernelGraph, strands: Strands, start: int, heat: float) -> None:
    """Follow the path until it comes back beside `start`, and reverse or move the piece between."""
    after, piece, random = strands.after, strands.piece, strands.random
    # The chance of a long piece is inverse to its length, so that all scales get the same work.
    fewest = _LONG_PIECE // (1 + random_below(random, _LONG_PIECE))
    _mark_neighbours(graph, strands, start)
    size = 0
    slot = after[start]
    while size < 2 * fewest + _SHORT_PIECE and not strands.pinned[slot]:
        piece[size] = slot
        size += 1
        slot = after[slot]
        strands.counts[WORK] += 1
        if size < fewest or strands.beside[slot] != start:
            continue
        may_reverse = not strands.pinned[slot] and _is_move(graph, piece[0], after[slot])
        if may_reverse and random_below(random, 2) == 0:
            _reverse(strands, start, size)
            return
        if _move_piece(graph, strands, start, size, heat) or size > _SHORT_PIECE:
            return


@inlined_helper
def _reverse(strands: Strands, start: int, size: int) -> None:
    """Turn round the piece together with the slot after it."""
    after, piece = strands.after, strands.piece
    last = after[piece[size - 1]]
    after[piece[0]] = after[last]
    for index in range(1, size):
        after[piece[index]] = piece[index - 1]
    after[last] = piece[size - 1]
    after[start] = last


@inlined_helper
def _move_piece(graph: KernelGraph, strands: Strands, start: int, size: int, heat: float) -> bool:
    """Put the piece that follows `start` in another stretch, or elsewhere in its own, or leave it vacant."""
    after, labels, piece = strands.after, strands.labels, strands.piece
    own = labels[start]
    allowed = heat * random_slack(strands.random) - strain(strands, own, -size)
    for index in range(size):
        labels[piece[index]] = NO_STRETCH
    host, entry, way = _find_host(graph, strands, start, size, allowed)
    if host != NONE:
        after[start] = after[piece[size - 1]]
        lengthen(strands, own, -size)
        splice(strands, host, size, entry, way)
        return True
    rent = 0.0
    for index in range(size):
        labels[piece[index]] = own
        rent += strands.rents[piece[index]]
    if size > 2 or rent >= allowed:  # A detour could not take in more than two.
        return False
    vacate_between(strands, start, after[piece[size - 1]])
    lengthen(strands, own, -size)
    return True


@inlined_helper
def _find_host(
    graph: KernelGraph, strands: Strands, start: int, size: int, allowed: float
) -> tuple[int, int, int]:
    """Where the piece fits, as `splice` wants it, or else NONE. Another stretch comes before its own."""
    labels, piece = strands.labels, strands.piece
    strands.counts[WORK] += _TRY_WORK
    openings = 1
    if size > 2 and _is_move(graph, piece[0], piece[size - 1]):
        openings = size
    offset = random_below(strands.random, openings)
    host = NONE
    host_entry = host_way = 0
    for turn in range(2 * openings):
        strands.counts[WORK] += 2
        # Each opening is tried forwards and backwards.
        entry = (offset + turn // 2) % openings
        far_end = (entry + size - 1) % size
        way = 1
        if turn % 2 == 1:
            entry, far_end = far_end, entry
            way = size - 1
        for direction in range(degree(graph, piece[entry])):
            other = neighbour(graph, piece[entry], direction)
            stretch = labels[other]
            if stretch < 0 or other == start:
                continue
            is_own = stretch == labels[start]
            is_wanted = host == NONE if is_own else strain(strands, stretch, size) < allowed
            if is_wanted and _is_move(graph, piece[far_end], strands.after[other]):
                if not is_own:
                    return other, entry, way
                host = other
                host_entry = entry
                host_way = way
    return host, host_entry, host_way


# Moves


@inlined_helper
def _mark_neighbours(graph: KernelGraph, strands: Strands, slot: int) -> None:
    """Make `beside[other] == slot` true of exactly the slot's neighbours. Old marks stay true, so none is wiped."""
    for direction in range(degree(graph, slot)):
        strands.beside[neighbour(graph, slot, direction)] = slot


@inlined_helper
def _is_move(graph: KernelGraph, a: int, b: int) -> bool:
    for direction in range(degree(graph, a)):  # noqa: SIM110 (numba compiles no generators)
        if neighbour(graph, a, direction) == b:
            return True
    return False
