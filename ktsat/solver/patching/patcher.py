"""From a question to one cycle: a 2-factor, then merging, and then mending with ever more effort."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import Moves
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.patching.cycle_merge import CycleMerge
from ktsat.solver.patching.k_opt import KOpt
from ktsat.solver.patching.splay_trees import FIELDS
from ktsat.solver.two_factor.odd_moves import complete
from ktsat.solver.two_factor.slot_graph import NONE, node_in, slot_of
from ktsat.solver.two_factor.slot_layout import turn_directions
from ktsat.solver.two_factor.two_factor import MEMORY_ADVICE, TwoFactor

FEWEST_NODES = 4  # A circuit needs three, and swapping two of its moves needs four.
FIRST_EFFORT = 500  # Steps of search for each cycle.
LIGHT_EFFORT = 16 * FIRST_EFFORT
_KICK_UP_TO = 8  # Cycles. A kick can cost the whole board, and deals with only one.
_MANY_CYCLES = 100  # Fewer are quick to mend, however short they are.
_SQUARES_A_SHRED = 256  # With cycles shorter than this on average, a new 2-factor costs less than mending.
_BYTES_PER_NUMBER = 4
_MOST_EFFORT_AT_ONCE = 1 << 21  # For one cycle, as the budget is not looked at meanwhile.


def patched_tour(instance: Instance, budget: Budget, start: Moves | None = None) -> Array | None:
    """A tour of a plain question whose used moves do not clash, if a light effort finds one."""
    patcher = patch(instance, budget, LIGHT_EFFORT, start)
    return None if patcher is None else patcher.tour()


def patch(instance: Instance, budget: Budget, effort: int, start: Moves | None = None) -> Patcher | None:
    """As few cycles as so much effort leaves, or None without a 2-factor. Most moves of `start` stay."""
    factor = TwoFactor(instance, budget)
    if start is not None:
        factor.begin_with(start)
    if not complete(factor):
        return None
    patcher = Patcher(factor, may_start_again=start is None)
    patcher.mend_up_to(effort)
    return patcher


class Patcher:
    """A 2-factor on its way to being one cycle. It begins by merging those that run side by side."""

    def __init__(self, factor: TwoFactor, *, may_start_again: bool) -> None:
        self.factor, self.budget = factor, factor.budget
        merge = _merged(factor)
        is_in_shreds = merge.cycles > max(_MANY_CYCLES, factor.size // _SQUARES_A_SHRED)
        if may_start_again and is_in_shreds and factor.graph.is_grid:
            merge = self._or_another_pattern(merge)
        self.cycles = merge.cycles
        self.trouble = factor.trouble  # The nodes at which mending last failed.
        if self.cycles > 1:
            anchors = merge.anchors(self.budget)
            del merge  # The trees need its memory.
            need_memory(
                _BYTES_PER_NUMBER * (FIELDS * factor.slots + 2 * factor.size),
                "Mending this board",
                MEMORY_ADVICE,
            )
            self.k_opt = KOpt(factor.links, factor.flags, factor.random, anchors, factor.size)

    def _or_another_pattern(self, merge: CycleMerge) -> CycleMerge:
        """Begin again with the directions in another order, and keep that if it leaves fewer cycles.

        The greedy pass repeats a pattern. On a strip that can be a short cycle, whose copies do not merge.
        """
        other = TwoFactor(self.factor.instance, self.budget)
        turn_directions(other.graph)
        if not complete(other) or (its_merge := _merged(other)).cycles >= merge.cycles:
            return merge
        self.factor.links.pairs[:] = other.links.pairs
        return its_merge

    def tour(self) -> Array | None:
        """If there is one cycle."""
        return self.factor.order(self.budget) if self.cycles == 1 else None

    # Mending

    def tour_after(self, most_effort: int) -> Array | None:
        self.mend_up_to(most_effort)
        return self.tour()

    def mend_up_to(self, most_effort: int) -> None:
        for _ in self.stalls(most_effort):
            pass

    def stalls(self, most_effort: int) -> Iterator[int]:
        """Mend with ever more effort. Yield the effort whenever raising it has achieved nothing."""
        effort = FIRST_EFFORT
        kick_above = FIRST_EFFORT  # Each kick doubles the effort that the next one waits for.
        just_raised = False
        while self.cycles > 1 and effort <= most_effort:
            before = self.cycles
            self.mend(effort)
            if (
                self.cycles == before
                and self.factor.free_ends > 0
                and effort > kick_above
                and before <= _KICK_UP_TO
            ):
                kick_above *= 2
                self.mend(effort, kick=True)
                self._mend_lightly(down_to=1)
                continue
            self._mend_lightly(down_to=before)  # A daring change may have left more cycles.
            if self.cycles < before:
                just_raised = False
                continue
            if just_raised:
                yield effort
                if self.cycles < before:  # The caller has joined some.
                    continue
            effort *= 4
            just_raised = True

    def _mend_lightly(self, down_to: int) -> None:
        while self.cycles > down_to:
            if not self.mend(FIRST_EFFORT):
                break

    def mend(self, effort: int, *, kick: bool = False) -> bool:
        """Try each cycle but the largest once, or kick the smallest. Say whether there are fewer afterwards."""
        before = self.cycles
        anchors, sizes = self.k_opt.lesser_cycles()
        limit = min(self.factor.size, effort)
        if kick:
            anchors, sizes, limit = anchors[:1], sizes[:1], self.factor.size
        self.k_opt.mend(anchors, sizes, min(effort, _MOST_EFFORT_AT_ONCE), limit, kick, self.budget)
        self.cycles, slot = self.k_opt.cycles, self.k_opt.trouble
        if slot == NONE:  # No cycle has a contact. The higher of an anchor's two links is never the hub.
            slot = self.factor.links.pairs[anchors[0]].max()
        self.trouble = node_in(self.factor.graph, np.array([slot]))
        return self.cycles < before

    def mend_window(self, nodes: Array, conflicts: int) -> bool:
        """The last resort: let CP-SAT join all the cycles through these nodes, changing no link outside them."""
        from ktsat.solver.cpsat.runner import LEAN
        from ktsat.solver.cpsat.windows import WindowModel

        instance, links, trees = self.factor.instance, self.factor.links, self.k_opt.trees
        among = instance.allowed(instance.graph.moves_among(nodes))
        free = among.where(~instance.is_used(among))  # A used move stays linked, as if it lay outside.
        moves = list(map(tuple, slot_of(self.factor.graph, np.column_stack(free)).tolist()))
        new_links = old_links = [(a, b) for a, b in moves if links.is_linked(a, b)]
        opened = sum(trees.cut(a, b) for a, b in old_links)
        if opened > 1:
            moves = [(a, b) for a, b in moves if links.second[a] == NONE and links.second[b] == NONE]
            ends = sorted({slot for move in moves for slot in move if links.first[slot] != NONE})
            outside = {-end: (end, far_end) for end in ends if end < (far_end := trees.far_end(end))}
            circuit = WindowModel(moves, outside, self.budget).solve(
                LEAN | {"max_number_of_conflicts": conflicts}
            )
            if circuit is not None:
                new_links = [(a, b) for a, b in circuit.items() if a > 0 and b > 0]
        closed = sum(trees.join(a, b) for a, b in new_links)
        self.cycles = self.k_opt.cycles = self.cycles + closed - opened
        return closed < opened

    # Reading the cycles

    def stuck_cycles(self) -> Iterator[Array]:
        """The nodes of every cycle but the largest, smallest first."""
        anchors, sizes = self.k_opt.lesser_cycles()
        for anchor, size in zip(anchors.tolist(), sizes.tolist(), strict=True):
            nodes = self.factor.links.walk(self.factor.links.first[anchor], anchor, size, self.budget)
            yield nodes[nodes >= 0]  # The hub is no node.

    def smallest_cycle(self, most: int) -> Array:
        """Its nodes; or if it has more than `most`, just the place where mending last failed."""
        if self.k_opt.lesser_cycles()[1][0] > most:
            return self.trouble
        return next(self.stuck_cycles())


def _merged(factor: TwoFactor) -> CycleMerge:
    merge = CycleMerge(factor.links, factor.budget)
    merge.merge(factor.budget)
    return merge
