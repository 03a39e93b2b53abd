"""The cheapest ways from some slots, where entering a slot may cost a toll."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.compiled import (
    Int32s,
    int32s,
)
from ktsat.solver.two_factor.slot_graph import NONE, SlotGraph

UNREACHED = -1
BARRED = -1  # As a toll.


class Flood:
    """It runs over *states*: slots, with or without a last bit that says whether the way there is odd."""

    graph: SlotGraph
    tolls: Int32s  # For each slot, what entering it costs beyond the move.
    costs: Int32s  # For each state, the cost of the way to it, or UNREACHED.
    before: Int32s  # For each state, the one before it on that way.
    queue: Int32s  # A ring.
    parity_bits: int  # 0 or 1.

    def __init__(self, graph: SlotGraph, parity_bits: int = 0) -> None:
        self.graph, self.parity_bits = graph, parity_bits
        self.tolls = int32s(np.zeros(len(graph.kinds), dtype=np.int32))
        self.costs, self.before, self.queue = map(
            int32s, np.zeros((3, len(graph.kinds) << parity_bits), np.int32)
        )

    def spread(self, sources: Array, target: int) -> None:
        """Find the cheapest ways from the sources, until the target has one."""
        np.asarray(self.costs).fill(UNREACHED)
        self._spread(int32s(sources), target)

    def _spread(self, sources: Int32s, target: int) -> None:
        """A state waits out its toll in the queue."""
        room = len(self.queue)
        for index in range(len(sources)):
            self.queue[index] = sources[index]
            self.costs[sources[index]] = 0
        head = 0
        tail = len(sources)
        clock = 0
        while head < tail and self.costs[target] == UNREACHED:
            layer_end = tail
            while head < layer_end:
                state = self.queue[head % room]
                head += 1
                if self.costs[state] > clock:
                    self.queue[tail % room] = state
                    tail += 1
                    continue
                slot = state >> self.parity_bits
                if (
                    slot == target >> self.parity_bits
                ):  # It came with the wrong parity, and cannot come again.
                    continue
                for direction in range(self.graph.degree(slot)):
                    other = self.graph.neighbour(slot, direction)
                    reached = (other << self.parity_bits) | (~state & self.parity_bits)
                    if other != NONE and self.costs[reached] == UNREACHED and self.tolls[other] != BARRED:
                        self.costs[reached] = clock + 1 + self.tolls[other]
                        self.before[reached] = state
                        self.queue[tail % room] = reached
                        tail += 1
            clock += 1
