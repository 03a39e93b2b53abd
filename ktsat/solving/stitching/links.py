"""Links: the moves that are chosen so far, at most two at each slot.

`links[2 * slot]` and `links[2 * slot + 1]` are the slots that it is joined to, or NONE. The first fills first:

    links[2 * slot] == NONE        it has no link
    links[2 * slot + 1] == NONE    it has room for one more

Kernels write these two tests out, as a call would slow their plain Python form.
"""

from __future__ import annotations

from ktsat.core.board import Array
from ktsat.solving.jit import helper, inlined_helper
from ktsat.solving.stitching.kernel_graph import NONE, KernelGraph, degree, neighbour


@helper
def is_linked(links: Array, a: int, b: int) -> bool:
    # Unlike `or`, `|` needs no jump, which the processor would often guess wrong.
    return (links[2 * a] == b) | (links[2 * a + 1] == b)  # type: ignore[no-any-return]


@helper
def link(links: Array, a: int, b: int) -> None:
    """Join two slots that have room."""
    side_of_a = 0 if links[2 * a] == NONE else 1
    links[2 * a + side_of_a] = b
    side_of_b = 0 if links[2 * b] == NONE else 1
    links[2 * b + side_of_b] = a


@helper
def onward(links: Array, previous: int, slot: int) -> int:
    """The link of `slot` that does not lead back to `previous`, or NONE."""
    # The sum of both links, less the one, is the other.
    return links[2 * slot] - previous + links[2 * slot + 1]  # type: ignore[no-any-return]


@helper
def unlink(links: Array, a: int, b: int) -> None:
    """Part two linked slots. Each one's other link, found by the sum as in `onward`, becomes its first."""
    links[2 * a] = links[2 * a] - b + links[2 * a + 1]
    links[2 * a + 1] = NONE
    links[2 * b] = links[2 * b] - a + links[2 * b + 1]
    links[2 * b + 1] = NONE


@inlined_helper
def list_unlinked(graph: KernelGraph, links: Array, slot: int, after: int, found: Array) -> int:
    """List the neighbours that the slot has no link to, going round from the direction `after`. Return how many.

    On a ragged board the processor cannot guess which those are. This loop compiles to one that need not guess.
    """
    directions = degree(graph, slot)
    one, another = links[2 * slot], links[2 * slot + 1]
    count = 0
    direction = after
    for _ in range(directions):
        direction += 1
        if direction == directions:
            direction = 0
        other = neighbour(graph, slot, direction)
        found[count] = other
        if (other != NONE) & (other != one) & (other != another):
            count += 1
    return count
