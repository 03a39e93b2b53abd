"""Cover: give every square exactly two moves."""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.solving.jit import helper, kernel
from ktsat.solving.stitching.alternating import EXHAUSTED, GAP, Search, distance, find_path
from ktsat.solving.stitching.grid import NONE, SQUARE, Grid, colour, is_linked, link, neighbour, unlink

_NEARBY_GAPS = 2000


@kernel
def cover_greedily(grid: Grid, links: Array, first: int, last: int, gaps: Array) -> int:
    """Link each square to the nearest ones ahead that have room. List those left short, once a move."""
    directions = len(grid.offsets)
    count = 0
    for node in range(first, last):
        if grid.kinds[node] != SQUARE or links[2 * node + 1] != NONE:
            continue
        for direction in range(directions // 2, directions):
            other = neighbour(grid, node, direction)
            if other > node and links[2 * other + 1] == NONE and not is_linked(links, node, other):
                link(links, node, other)
                if links[2 * node + 1] != NONE:
                    break
        if links[2 * node + 1] == NONE:
            gaps[count] = node
            count += 1
    return count


@helper
def _nearest_partner(grid: Grid, links: Array, gaps: Array, at: int) -> int:
    """The nearest gap of the other colour, if there is one. The gaps are in reading order."""
    node = gaps[at]
    best, least = NONE, len(grid.kinds) * 3
    for way in range(-1, 2, 2):
        for index in range(at, min(max(at + way * _NEARBY_GAPS, -1), len(gaps)), way):
            other = gaps[index]
            if 2 * abs(other - node) > least * grid.width:
                break
            if links[2 * other + 1] == NONE and colour(grid, other) != colour(grid, node):
                away = distance(grid, node, other)
                if away < least:
                    best, least = other, away
    return best


@kernel
def fill_gaps(
    grid: Grid,
    links: Array,
    search: Search,
    gaps: Array,
    hopeless: Array,
    at: int,
    limit: int,
    aimed: bool,
    spare: int,
    work: int,
) -> tuple[int, int]:
    """Pair off the squares that lack a move, until only `spare` more pairs are wanted or the work is done.

    Return where to go on, and how many pairs were made.
    """
    search.work[0] = 0
    made = 0
    while at < len(gaps) and made < spare and search.work[0] < work:
        node = gaps[at]
        length = 0
        if links[2 * node + 1] == NONE and not hopeless[at]:
            length = find_path(
                grid,
                links,
                search,
                node,
                NONE,
                GAP,
                limit,
                _nearest_partner(grid, links, gaps, at) if aimed else NONE,
            )
            hopeless[at] = length == EXHAUSTED
        if length <= 0:
            at += 1
            continue
        for index in range(1, length - 1, 2):
            unlink(links, search.path[index], search.path[index + 1])
        for index in range(0, length, 2):
            link(links, search.path[index], search.path[index + 1])
        made += 1
    return at, made
