"""The one search behind covering and mending: a path whose moves are by turns unused and used.

Swapping the two kinds along such a path keeps two moves at every square inside it.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.jit import helper, random_below
from ktsat.solving.stitching.grid import HUB, NONE, Grid, is_linked, neighbour

# What a search looks for, beside a square that lacks a move: a way back to its root, or a free end.
GAP, ROOT, FREE_END = 0, 1, 2
# How it fails: nothing more can be reached, or it met its limit.
EXHAUSTED, GAVE_UP = -1, 0
# The flags of a node.
QUEUED, ON_PATH, LISTED = 1, 2, 4
FRONT = 6  # How far an aimed search may fall behind its best node, roughly in moves.


class Search(NamedTuple):
    flags: Array
    queue: (
        Array  # Three numbers an entry: the node that lost a move, the node that took it, the entry before.
    )
    path: Array
    random: Array
    work: Array


def new_search(flags: Array, random: Array, limit: int) -> Search:
    queue, path = (np.empty(size, dtype=np.int32) for size in (3 * limit + 400, 2 * limit + 400))
    return Search(flags, queue, path, random, np.zeros(1, dtype=np.int64))


@helper
def _write_path(search: Search, entry: int, length: int) -> int:
    """Append the way back to the root. Return the length, or 0 if the path meets itself."""
    path, flags = search.path, search.flags
    while entry > 0:
        path[length] = search.queue[3 * entry]
        path[length + 1] = search.queue[3 * entry + 1]
        length += 2
        entry = search.queue[3 * entry + 2]
    path[length] = search.queue[0]
    length += 1
    simple = True
    for index in range(1 if path[0] == path[length - 1] else 0, length):
        simple &= not flags[path[index]] & ON_PATH
        flags[path[index]] |= ON_PATH
    for index in range(length):
        flags[path[index]] &= 255 - ON_PATH
    return length if simple else 0


@helper
def distance(grid: Grid, a: int, b: int) -> int:
    down, right = abs(a // grid.width - b // grid.width), abs(a % grid.width - b % grid.width)
    return down + right + max(down, right)


@helper
def find_path(
    grid: Grid, links: Array, search: Search, root: int, first: int, goals: int, limit: int, aim: int
) -> int:
    """Search breadth first from `root`, leaving it by the move to `first` if that is given.

    Return the length of `search.path`, whose first move is to be added, its second dropped, and so on.
    A path that comes back to its root is a cycle, and its last move, to be dropped, leads to its first node.
    With an `aim`, the search keeps to a narrow front that heads for that node.
    """
    queue, path, flags = search.queue, search.path, search.flags
    directions = len(grid.offsets)
    queue[0] = root
    flags[root] |= QUEUED
    entry, size, length = 0, 1, 0
    closest = distance(grid, root, aim) if aim != NONE else 0
    while entry < size and size <= limit and length == 0:
        node = queue[3 * entry]
        if aim != NONE:
            away = distance(grid, node, aim)
            closest = min(closest, away)
            if away > closest + FRONT * grid.top:
                entry += 1
                continue
        direction = random_below(search.random, directions)
        for _ in range(directions):
            direction = direction + 1 if direction + 1 < directions else 0
            other = neighbour(grid, node, direction)
            if (
                other == NONE
                or is_linked(links, node, other)
                or (entry == 0 and first != NONE and other != first)
            ):
                continue
            head = 0
            if links[2 * other + 1] == NONE:
                if other != root or links[2 * root] == NONE:
                    path[0] = other
                    head = 1
            elif goals & ROOT and is_linked(links, other, root):
                path[0] = other
                head = 1
            elif (
                goals & FREE_END
                and is_linked(links, other, HUB)
                and other != grid.fixed_start
                and other != grid.fixed_end
            ):
                # That end is taken up, and a square beside the root becomes an end in its place.
                path[0] = links[2 * root + random_below(search.random, 2)]
                path[1] = HUB
                path[2] = other
                head = 3
            if head:
                length = _write_path(search, entry, head)
                if length:
                    break
            for side in range(2):
                loose = links[2 * other + side]
                if loose > HUB and not flags[loose] & QUEUED:
                    flags[loose] |= QUEUED
                    queue[3 * size] = loose
                    queue[3 * size + 1] = other
                    queue[3 * size + 2] = entry
                    size += 1
        entry += 1
    for index in range(size):
        flags[queue[3 * index]] &= 255 - QUEUED
    search.work[0] += entry + length
    return length if length else EXHAUSTED if entry == size and aim == NONE else GAVE_UP
