"""Filling gaps over long distances, where every move changes colour.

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

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import (
    Int32s,
    int32s,
    slices,
)
from ktsat.solver.two_factor.slot_graph import HUB, NONE, Links, SlotGraph

_STRIDE = 1 << 21  # Steps between two looks at the budget.

# A slot's nearness is this less its distance, so that 0, as in fresh memory, means out of reach.
NEAREST = 1 << 30
OUT_OF_REACH = 0

_STEPS_A_TURN = 4  # A mover takes so many in a row, while its surroundings are in the processor's cache.


class PushRelabel:
    """Movers on their way to the targets."""

    graph: SlotGraph
    links: Links
    nearness: Int32s  # For each slot.
    queue: Int32s  # Of the search that measures. It begins with the targets.
    movers: Int32s  # A slot stands here once for each link that it lacks.
    count: int  # The movers that are still out. They stand at the front.
    targets: Array
    stranded: Array  # The movers from which no way leads to a target.

    def __init__(self, links: Links, movers: Array, targets: Array, size: int) -> None:
        """`size` is the number of nodes."""
        self.graph, self.links, self.targets = links.graph, links, targets
        self.movers = int32s(np.repeat(movers, links.lacking(movers)))
        self.count, self.stranded = len(self.movers), movers[:0]
        self.nearness = int32s(np.empty(len(links.pairs), dtype=np.int32))
        self.queue = int32s(np.empty(size, dtype=np.int32))  # The part that is never reached takes no memory.

    def run(self, wanted: int, budget: Budget, *, leave: int = 0, most_stranded: float = np.inf) -> Array:
        """Make at most so many links. Return the movers that are still out, of which it may `leave` a few."""
        while self.count > leave and wanted > 0:
            self._measure(budget)
            if self.count <= leave or len(self.stranded) > most_stranded:
                break
            # After this much pushing, the distances are too stale to go by.
            for first, last in slices(1 + len(self.queue) // 3, budget, "covering", _STRIDE):
                self.count, arrived = self._push(self.count, wanted, last - first)
                wanted -= arrived
        return np.asarray(self.movers)[: self.count]

    def _measure(self, budget: Budget) -> None:
        """Measure afresh, until every mover is reached. Set aside those that cannot be."""
        movers = np.asarray(self.movers)[: self.count]
        self.targets = targets = self.targets[self.links.lacking(self.targets) > 0]
        nearness = np.asarray(self.nearness)
        nearness.fill(OUT_OF_REACH)
        nearness[targets] = NEAREST
        np.asarray(self.queue)[: len(targets)] = targets
        stride = min(_STRIDE, 256 + len(self.queue) // 32)  # Short, so as to stop soon after the last mover.
        at, queued = 0, len(targets)
        while at < queued and not nearness[movers].all():
            budget.report("covering")
            at, queued = self._search_on(at, queued, stride)
        is_reached = nearness[movers] != OUT_OF_REACH
        self.stranded = np.append(self.stranded, movers[~is_reached])
        self.count = int(np.count_nonzero(is_reached))
        movers[: self.count] = movers[is_reached]

    def _search_on(self, at: int, queued: int, work: int) -> tuple[int, int]:
        """Go on with the breadth-first search from the targets. Return the new `at` and `queued`."""
        last = at + work
        while at < queued and at < last:
            slot = self.queue[at]
            at += 1
            near = self.nearness[slot]
            for index in range(self.links.list_unlinked(slot, -1)):
                other = self.links.unlinked[index]
                if self.nearness[other] == OUT_OF_REACH:
                    self.nearness[other] = near - 1
                    for side in range(2):
                        beyond = self.links.both[2 * other + side]
                        if (
                            beyond > HUB
                            and self.nearness[beyond] == OUT_OF_REACH
                            and not self.graph.must_stay(other, beyond)
                        ):
                            self.nearness[beyond] = near - 2
                            self.queue[queued] = beyond
                            queued += 1
        return at, queued

    def _push(self, count: int, wanted: int, work: int) -> tuple[int, int]:
        """Give the first `count` movers turns, until `wanted` have arrived. Those still out stay at the front.

        Return how many are still out, and how many have arrived.
        """
        arrived = 0
        while count > 0 and work > 0 and arrived < wanted:
            still_out = 0
            for index in range(count):
                mover = self.movers[index]
                work -= 1
                for _ in range(_STEPS_A_TURN):
                    if arrived == wanted:
                        break

                    # Find a neighbour with room, or else the one whose link leads nearest to a target.
                    best = OUT_OF_REACH
                    taker = loser = NONE
                    for place in range(self.links.list_unlinked(mover, -1)):
                        other = self.links.unlinked[place]
                        if self.links.second[other] == NONE:
                            best, taker, loser = NEAREST, other, NONE
                            break
                        for side in range(2):
                            beyond = self.links.both[2 * other + side]
                            if self.nearness[beyond] > best and not self.graph.must_stay(other, beyond):
                                best, taker, loser = self.nearness[beyond], other, beyond
                    if taker == NONE:
                        break

                    work -= 1
                    self.nearness[mover] = best - 2
                    if loser != NONE:
                        self.links.unlink(taker, loser)
                    self.links.link(mover, taker)
                    mover = loser
                    if mover == NONE:
                        arrived += 1
                        break
                if mover != NONE:
                    self.movers[still_out] = mover
                    still_out += 1
            count = still_out
        return count, arrived
