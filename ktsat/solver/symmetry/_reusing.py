"""Stitching that starts from the moves of an earlier path, so that it need change only a few of them."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.solver.patching.patcher import FIRST_EFFORT, Stitcher
from ktsat.solver.patching.slots import NONE, slot_of
from ktsat.solver.proofs.obvious import obvious_refutation

_MOST_EFFORT = 16 * FIRST_EFFORT


def order_like(path: Array, question: Instance, budget: Budget) -> Array | None:
    """A tour of a plain question, if one comes easily. The path must make no move that is to be avoided."""
    if obvious_refutation(question):
        return None
    stitcher = Stitcher(question, budget)
    _link_along(stitcher, path)
    if not stitcher.cover():
        return None
    stitcher.merge()
    for _ in stitcher.stalls(_MOST_EFFORT):
        pass
    return stitcher.order() if stitcher.cycles == 1 else None


def _link_along(stitcher: Stitcher, path: Array) -> None:
    """Lay the path's moves, except at nodes that the question lacks or has linked already."""
    links = stitcher.links.pairs
    slots = slot_of(stitcher.graph, path)
    is_free = stitcher.instance.graph.present[path] & (links[slots, 0] == NONE)
    free_slots = np.pad(np.where(is_free, slots, NONE), 1, constant_values=NONE)
    before, after = free_slots[:-2][is_free], free_slots[2:][is_free]
    # A slot's first link fills first, and NONE is lower than any slot.
    links[slots[is_free], 0] = np.maximum(before, after)
    links[slots[is_free], 1] = np.minimum(before, after)
