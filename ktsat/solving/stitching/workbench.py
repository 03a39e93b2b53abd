"""The arrays that stitching works on."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.compiled import (
    notice_if_slow,
)
from ktsat.core.instance import Instance
from ktsat.core.memory import need_memory
from ktsat.solving.chance import Random
from ktsat.solving.stitching.alternating import Search
from ktsat.solving.stitching.kernel_graph import HUB, NONE, Links, slot_of
from ktsat.solving.stitching.laying_out import kernel_graph, slot_count

CURE = "Try a smaller board, or a machine with more memory."

_BYTES_PER_SLOT = 18


class Workbench:
    """The links on a graph, from none to two at every node. The used moves must not clash (proving/asked.py)."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.slots = slot_count(instance.graph)
        need_memory(_BYTES_PER_SLOT * self.slots, "Touring this board", CURE)
        self.instance = instance
        self.budget = budget
        self.size = instance.size
        self.graph = kernel_graph(instance)
        notice_if_slow(self.slots, budget)
        self.links = Links(self.graph)
        self.flags = np.zeros(self.slots, dtype=np.uint8)
        self.random = Random(budget.seed)
        self.has_hub = not instance.closed or instance.end is not None
        self.free_ends = 2 - len(instance.binding_ends) if self.has_hub else 0
        for end in instance.binding_ends:
            self.links.link(HUB, slot_of(self.graph, end))
        used = instance.inner_used_moves()
        for a, b in slot_of(self.graph, np.column_stack(used)).tolist():
            self.links.link(a, b)
        self.trouble = np.empty(0, dtype=np.int64)  # The nodes at which the last step failed.

    def wanted(self, gaps: Array) -> int:
        """How many more links the cover needs."""
        return (int(self.lacking(gaps).sum()) - self.free_ends) // 2

    def lacking(self, slots: Array) -> Array:
        """How many links each lacks."""
        both = self.links.pairs.take(slots, axis=0)  # Many times as fast as indexing by rows.
        lacking = np.where(both[:, 1] == NONE, 1, 0)
        lacking[both[:, 0] == NONE] = 2
        return lacking

    def new_search(self, limit: int) -> Search:
        return Search(self.links, self.flags, self.random, limit)
