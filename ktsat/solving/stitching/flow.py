"""Covering over long distances, by push and relabel.

Searching from each gap in turn costs the whole board for each one that is far from a partner. Here one
search from all gaps of one colour measures every square's distance to them, and the gaps of the other
colour then run downhill together.
"""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.solving.jit import kernel
from ktsat.solving.stitching.grid import HUB, NONE, Grid, is_linked, link, neighbour, unlink

# A square's nearness is this less its distance, so that 0, as in fresh memory, means out of reach.
NEAREST = 1 << 30


@kernel
def measure(
    grid: Grid, links: Array, nearness: Array, queue: Array, at: int, size: int, work: int
) -> tuple[int, int]:
    """Go on with a breadth-first search, backwards from the squares in the queue."""
    last = at + work
    while at < size and at < last:
        node = queue[at]
        at += 1
        near = nearness[node]
        for direction in range(len(grid.offsets)):
            other = neighbour(grid, node, direction)
            if other != NONE and nearness[other] == 0 and not is_linked(links, node, other):
                nearness[other] = near - 1
                for side in range(2):
                    beyond = links[2 * other + side]
                    if beyond > HUB and nearness[beyond] == 0:
                        nearness[beyond] = near - 2
                        queue[size] = beyond
                        size += 1
    return at, size


@kernel
def push(
    grid: Grid, links: Array, nearness: Array, gaps: Array, count: int, spare: int, work: int
) -> tuple[int, int]:
    """Move the first `count` gaps a few steps each in turn, keeping those still open at the front.

    Return how many those are, and how many pairs were made.
    """
    made = 0
    while count and work > 0 and made < spare:
        kept = 0
        for index in range(count):
            node = gaps[index]
            work -= 1
            for _ in range(4 if made < spare else 0):
                best, taker, loser = 0, NONE, NONE
                for direction in range(len(grid.offsets)):
                    other = neighbour(grid, node, direction)
                    if other == NONE or is_linked(links, node, other):
                        continue
                    if links[2 * other + 1] == NONE:
                        best, taker, loser = NEAREST, other, NONE
                        break
                    for side in range(2):
                        beyond = links[2 * other + side]
                        if nearness[beyond] > best:
                            best, taker, loser = nearness[beyond], other, beyond
                if taker == NONE:
                    break
                work -= 1
                nearness[node] = best - 2
                if loser != NONE:
                    unlink(links, taker, loser)
                link(links, node, taker)
                node = loser
                if node == NONE:
                    made += 1
                    break
            if node != NONE:
                gaps[kept] = node
                kept += 1
        count = kept
    return count, made
