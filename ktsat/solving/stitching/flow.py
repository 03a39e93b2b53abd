"""Covering over long distances, where every move changes colour.

Searching from each gap in turn costs the whole board for each one that is far from a partner. Here one
search from all gaps of one colour, the *targets*, measures every slot's distance to them. The gaps of the
other colour, the *movers*, then run towards them together. A mover takes a link from a slot that is
nearer, and that slot is the mover from then on:

    before    mover . . . taker ===== loser . . . target
    after           ===== taker . . . mover . . . target

Each step changes the distances, so a mover corrects that of the slot that it leaves, and now and then all
are measured afresh. This is push and relabel (Goldberg and Tarjan, "A new approach to the maximum-flow
problem", 1988), with global relabelling.
"""

from __future__ import annotations

from typing import NamedTuple

from ktsat.core.board import Array
from ktsat.solving.jit import kernel
from ktsat.solving.stitching.kernel_graph import HUB, NONE, KernelGraph, must_stay
from ktsat.solving.stitching.links import link, list_unlinked, unlink

# A slot's nearness is this less its distance, so that 0, as in fresh memory, means out of reach.
NEAREST = 1 << 30
OUT_OF_REACH = 0

_STEPS_A_TURN = 4  # A mover takes so many in a row, while its surroundings are in the processor's cache.


class Flow(NamedTuple):
    """What measuring and pushing share."""

    nearness: Array  # For each slot.
    queue: Array  # Of the search that measures. It begins with the targets.
    around: Array  # The unlinked neighbours of the slot in hand.
    movers: Array  # A slot stands here once for each link that it lacks.


@kernel
def measure(graph: KernelGraph, links: Array, flow: Flow, at: int, queued: int, work: int) -> tuple[int, int]:
    """Go on with the breadth-first search from the targets. Return the new `at` and `queued`."""
    nearness, queue = flow.nearness, flow.queue
    last = at + work
    while at < queued and at < last:
        slot = queue[at]
        at += 1
        near = nearness[slot]
        for index in range(list_unlinked(graph, links, slot, -1, flow.around)):
            other = flow.around[index]
            if nearness[other] == OUT_OF_REACH:
                nearness[other] = near - 1
                for side in range(2):
                    beyond = links[2 * other + side]
                    if (
                        beyond > HUB
                        and nearness[beyond] == OUT_OF_REACH
                        and not must_stay(graph, other, beyond)
                    ):
                        nearness[beyond] = near - 2
                        queue[queued] = beyond
                        queued += 1
    return at, queued


@kernel
def push(graph: KernelGraph, links: Array, flow: Flow, count: int, wanted: int, work: int) -> tuple[int, int]:
    """Give the first `count` movers turns, until `wanted` have arrived. Those still out stay at the front.

    Return how many are still out, and how many have arrived.
    """
    nearness, movers = flow.nearness, flow.movers
    arrived = 0
    while count > 0 and work > 0 and arrived < wanted:
        still_out = 0
        for index in range(count):
            mover = movers[index]
            work -= 1
            for _ in range(_STEPS_A_TURN):
                if arrived == wanted:
                    break

                # Find a neighbour with room, or else the one whose link leads nearest to a target.
                best = OUT_OF_REACH
                taker = loser = NONE
                for place in range(list_unlinked(graph, links, mover, -1, flow.around)):
                    other = flow.around[place]
                    if links[2 * other + 1] == NONE:
                        best, taker, loser = NEAREST, other, NONE
                        break
                    for side in range(2):
                        beyond = links[2 * other + side]
                        if nearness[beyond] > best and not must_stay(graph, other, beyond):
                            best, taker, loser = nearness[beyond], other, beyond
                if taker == NONE:
                    break

                work -= 1
                nearness[mover] = best - 2
                if loser != NONE:
                    unlink(links, taker, loser)
                link(links, mover, taker)
                mover = loser
                if mover == NONE:
                    arrived += 1
                    break
            if mover != NONE:
                movers[still_out] = mover
                still_out += 1
        count = still_out
    return count, arrived
