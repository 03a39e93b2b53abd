"""Whether to sweep a part of a count, or to search it.

A sweep costs the same however many circuits there are, but its states multiply with the width of its frontier.
A search needs no memory, but meets every circuit, so it suits only a graph with few edges. A small graph
with very many is counted by its sets of nodes.
"""

from __future__ import annotations

from collections.abc import Callable

from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.verbs.count.backtrack_runner import search_by_edges
from ktsat.verbs.count.checkpoint import SEARCH, SUBSETS, SWEEP, Checkpoint
from ktsat.verbs.count.circuits import Circuits
from ktsat.verbs.count.edge_backtracker import Branching
from ktsat.verbs.count.layers import Sweeper
from ktsat.verbs.count.subsets import count_by_subsets, suits_subsets
from ktsat.verbs.count.sweep import count_by_sweep
from ktsat.verbs.count.sweep_orders import best_order
from ktsat.verbs.count.sweep_plan import TOO_WIDE

_NARROW = 18  # Up to this frontier a sweep is the better way, however sparse the graph.
_SPARSE_BELOW = 2.5  # Moves for each node.
_SUBSETS_FROM = 12  # Nodes on the frontier. A narrower sweep is quick on any small graph.
_SUBSETS_SHARE = (
    0.55  # Of all nodes. With more on its frontier, a sweep has more transitions than the sets have.
)
_TRIAL_SLICES = 101  # The work that a search gets before a wide sweep takes over.


class Methods:
    """Counts the part in hand. If the checkpoint has begun it, it goes on by the same method."""

    def __init__(self, budget: Budget, memory: int, checkpoint: Checkpoint) -> None:
        self._budget = budget
        self._memory = memory
        self._checkpoint = checkpoint
        self.name = SEARCH  # Until another method has counted a part.

    def count_circuits(self, circuits: Circuits) -> int:
        if circuits.has_a_dead_end():
            return 0
        if self._checkpoint.method == SEARCH or circuits.test is not None:
            return self._search(circuits)
        if self._checkpoint.method == SUBSETS:
            return self._by_subsets(circuits)
        order, width = best_order(circuits, self._budget)
        is_crowded = width >= max(_SUBSETS_FROM, _SUBSETS_SHARE * circuits.nodes)
        if is_crowded and self._checkpoint.method is None and suits_subsets(circuits, self._memory):
            return self._by_subsets(circuits)
        if self._checkpoint.method == SWEEP or width <= _NARROW:
            return self._sweep(circuits, order)
        if len(circuits.moves()) < _SPARSE_BELOW * circuits.nodes:
            return self._wide_and_sparse(circuits, order, width)
        if width >= TOO_WIDE:
            raise Undecided(
                f"The narrowest sweep has a frontier of {width:,} {circuits.noun}s, whose states no memory can "
                f"hold, and a search would meet too many tours. Ask about a narrower {circuits.whole}, or see "
                "some with ktsat list."
            )
        return self._sweep(circuits, order)

    def _wide_and_sparse(self, circuits: Circuits, order: list[int], width: int) -> int:
        count = search_by_edges(circuits, self._budget).count_within(_TRIAL_SLICES, _weight(circuits))
        if count is not None:
            return count
        if width <= 2 * _NARROW:
            return self._sweep(circuits, order)
        return self._search(circuits)

    def _sweep(self, circuits: Circuits, order: list[int]) -> int:
        self.name = SWEEP
        return count_by_sweep(circuits, order, Sweeper(self._budget, self._memory), self._checkpoint)

    def _by_subsets(self, circuits: Circuits) -> int:
        self.name = SUBSETS
        return count_by_subsets(circuits, Sweeper(self._budget, self._memory), self._checkpoint)

    def _search(self, circuits: Circuits) -> int:
        return search_by_edges(circuits, self._budget).count(self._checkpoint, _weight(circuits))


def _weight(circuits: Circuits) -> Callable[[Branching], int] | None:
    """A search keeps to a parity by itself. Any other condition is tested in each circuit that it meets."""
    if circuits.needs_only_parity:
        return None
    return lambda state: 1 if circuits.admits(state.used_edges()) else 0
