"""The tours of an `Instance`, on any move graph, as a sum of parts that are counted one by one.

One part is all the tours. An open question has a second: those that are a move from closing.

Counting up to symmetry adds more. By Burnside's lemma, the number of classes is the mean, over the
symmetries, of the number of tours that each maps onto themselves. Of the 9,862 closed tours of 6x6, the
identity keeps all, the half turn 78, each quarter turn 10 and the four mirrors none:
(9862 + 78 + 10 + 10) / 8 = 1245.

Checkpoints hold the parts by name, so those names must stay.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import InputError
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.symmetric import Symmetric
from ktsat.tasks.counting.checkpoint import Checkpoint
from ktsat.tasks.counting.circuits import Circuits, circuits_of, reflected, turned
from ktsat.tasks.counting.conventions import TourKeys, fixes_numbering, symmetry_group
from ktsat.tasks.counting.methods import Methods
from ktsat.tasks.counting.search import every_tour

TAKES = (Clues,)  # The rules under which tours can be counted, listed and sampled.

_TINY = 8  # Nodes. Folding so few by a symmetry can leave too little for a circuit, so they are listed.


def refuse_uncountable(instance: Instance) -> None:
    """Raise `InputError` if the question has a rule that counting does not take."""
    for rule in instance.rules:
        if isinstance(rule, Symmetric):
            raise InputError(
                "symmetric tours can be solved for, but not counted or listed: see --up-to-symmetry"
            )
        if not isinstance(rule, TAKES):
            raise InputError(f"tours with {rule.words()} can be solved for, but not counted or listed")


class Tally(NamedTuple):
    tours: int
    closing: int | None  # How many of them are a move from closing. None if the question is closed.


class Shortcuts:
    """Ways to know, without counting, that a part has no tours. A count is right without any."""

    def refute_at_a_glance(self, instance: Instance) -> bool:
        return False

    def refute_with_effort(self, instance: Instance) -> bool:
        return False


class Counting:
    """One count. It raises `Undecided` if the time or the `memory`, in bytes, runs out."""

    def __init__(
        self,
        instance: Instance,
        budget: Budget,
        memory: int,
        checkpoint: Checkpoint | None = None,
        shortcuts: Shortcuts | None = None,
    ) -> None:
        refuse_uncountable(instance)
        self._instance = instance
        self._budget = budget
        self._checkpoint = checkpoint or Checkpoint()
        self._shortcuts = shortcuts or Shortcuts()
        self._methods = Methods(budget, memory, self._checkpoint)

    @property
    def method(self) -> str:
        """How it has counted so far."""
        return self._methods.name

    def tally(self, *, directed: bool = False, up_to_symmetry: bool = False) -> Tally:
        if self._instance.size <= _TINY:
            return self._by_listing(directed, up_to_symmetry)
        group = symmetry_group(self._instance, up_to_symmetry)
        if self._instance.closed:
            return self._closed_classes(directed, group)
        return self._open_classes(directed, group)

    def _by_listing(self, directed: bool, up_to_symmetry: bool) -> Tally:
        instance = self._instance
        orders = [order for order in every_tour(instance, self._budget) if order is not None]
        if directed and not fixes_numbering(instance):
            orders += [order[::-1] for order in orders]
        keys = TourKeys(instance, directed=directed, up_to_symmetry=up_to_symmetry)
        classes = {keys.key(order): order for order in orders}
        if instance.closed:
            return Tally(len(classes), None)
        closing = [order for order in classes.values() if instance.closes(order)]
        return Tally(len(classes), len(closing))

    # Burnside's sums. A symmetry that keeps a numbering, or the direction of a path, would have to fix every
    # node. So of numbered tours and of directed paths, only the identity keeps any.

    def _closed_classes(self, directed: bool, group: list[Array]) -> Tally:
        kept = self._tours("tours", self._instance)
        if kept == 0 or fixes_numbering(self._instance):
            return Tally(kept // len(group), None)
        for index, symmetry in enumerate(group[1:], 1):
            circuits = circuits_of(self._instance)
            kept += self._folded(f"turned {index}", turned(circuits, symmetry))
            if not directed:  # A reflection reverses the direction.
                kept += self._folded(f"reflected {index}", reflected(circuits, symmetry))
        if directed:
            kept *= 2
        return Tally(kept // len(group), None)

    def _open_classes(self, directed: bool, group: list[Array]) -> Tally:
        kept = self._tours("tours", self._instance)
        if kept == 0:
            return Tally(0, 0)
        closing = self._closing(kept)
        if fixes_numbering(self._instance):
            return Tally(kept // len(group), closing // len(group))
        if directed:
            return Tally(2 * kept // len(group), 2 * closing // len(group))
        for index, symmetry in enumerate(group[1:], 1):
            kept += self._folded(f"reflected {index}", reflected(circuits_of(self._instance), symmetry))
            if closing:
                closing += self._closing_and_reflected(f"closing, reflected {index}", symmetry)
        return Tally(kept // len(group), closing // len(group))

    def _closing(self, tours: int) -> int:
        """How many of the open tours are a move from closing."""
        instance = self._instance
        if instance.start is not None and instance.end is not None:
            return tours if instance.end in instance.graph.neighbours(instance.start) else 0
        if (clues := instance.rule(Clues)) is not None:
            if instance.end is not None:
                steps = dict(clues.steps) | {instance.size: instance.graph.name(instance.end)}
                clues = Clues(tuple(sorted(steps.items())))
            return self._tours("closing", replace(instance, closed=True, end=None, rules=(clues,)))
        # Each is a closed tour less one move: any move, or one of the two at the given end.
        loops = self._tours("closing", replace(instance, closed=True, start=None, end=None))
        if instance.binding_ends:
            return loops * 2
        return loops * instance.size

    def _closing_and_reflected(self, part: str, symmetry: Array) -> int:
        """A reflected loop meets its axis twice, at a node or in a move. It can be opened at each such move."""
        loops = circuits_of(replace(self._instance, closed=True))
        fixed_nodes = int(np.count_nonzero(symmetry == np.arange(len(symmetry))))
        return self._folded(part, reflected(loops, symmetry)) * (2 - fixed_nodes)

    # The parts

    def _tours(self, part: str, instance: Instance) -> int:
        if self._shortcuts.refute_at_a_glance(instance):
            return 0
        return self._checkpoint.count_part(part, lambda: self._count_tours(instance))

    def _count_tours(self, instance: Instance) -> int:
        if self._checkpoint.method is None and self._shortcuts.refute_with_effort(instance):
            return 0
        if instance.clue_steps():
            return self._methods.count_numberings(instance)
        return self._methods.count_circuits(circuits_of(instance))

    def _folded(self, part: str, circuits: Circuits | None) -> int:
        if circuits is None:
            return 0
        return self._checkpoint.count_part(part, lambda: self._methods.count_circuits(circuits))
