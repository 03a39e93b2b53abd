"""Sweeps over the board, patch by patch. Between any two, the tour is whole and keeps the rules."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import notice_if_slow
from ktsat.runtime.random_numbers import Random
from ktsat.solver.local_search.circuits import Circuit, part_of, with_part
from ktsat.solver.local_search.crossings import Crossings
from ktsat.solver.local_search.exchanges import WALKS_A_ROOT, Exchanges
from ktsat.solver.local_search.patches import patch_count, patches
from ktsat.solver.local_search.web import Numbering, Web

_STEPS_A_SQUARE = 500  # Roughly, in all sweeps.
_SLICE = 1 << 22  # Rough steps between two looks at the budget.
_BRANCHES = 6  # A circuit is taken apart into so many parts, and those again, down to single patches.


class Stirrer:
    """A tour that changes with each `sweep`."""

    def __init__(self, instance: Instance, order: Array, budget: Budget, *, seeks_crossings: bool) -> None:
        self._numbering = numbering = Numbering(instance, order, budget)
        budget.check()
        notice_if_slow(_STEPS_A_SQUARE * len(order), budget)
        self._budget, self._web, self._crossings = budget, Web(numbering), Crossings()
        random = Random(budget.seed)
        self._exchanges = Exchanges(self._web, self._crossings, random)
        self._chance = np.random.RandomState(random.state)  # Its stream is the same in every NumPy.
        self._anchor_place = _anchor_place(instance)
        order = np.roll(order, -self._anchor_place)
        made = numbering.numbers_of(instance.moves_along(order))
        self._circuit = self._circuit_of(order, made)
        budget.check()
        if seeks_crossings:
            self._crossings.count(numbering, made, budget)
        self._patch_count = patch_count(self._web, self._chance, self._budget)

    def _circuit_of(self, order: Array, made: Array) -> Circuit:
        instance, web = self._numbering.instance, self._web
        squares = self._numbering.square_of[order]
        must_stay = instance.is_used(instance.moves_along(order))
        if instance.closed:
            squares, links = np.append(squares, squares[0]), made
            if instance.end is not None:
                must_stay[-1] = True
        else:
            squares = np.pad(squares, 1, constant_values=web.hub)
            links = np.pad(made, 1, constant_values=web.hub_move)
            must_stay = np.concatenate([[instance.start is not None], must_stay, [instance.end is not None]])
        # All bridges are alike here: one step, with no clue within.
        lengths = np.ones(1 if instance.clue_steps() else 0, dtype=np.int64)
        return Circuit(squares, np.where(must_stay, ~0, links), lengths, np.zeros_like(lengths))

    def order(self) -> Array:
        """The tour after the last whole sweep."""
        squares = self._circuit.squares[:-1]
        nodes: Array = self._numbering.nodes[squares[squares != self._web.hub]]
        return np.roll(nodes, self._anchor_place)

    def sweep(self, walks: int, heat: float, report: Callable[[float], None]) -> None:
        """So many walks for each square. `report` is told the share that is done, and may raise to end it all."""
        web, count = self._web, self._patch_count
        patch_of = patches(web, count, self._chance, self._budget)

        def stirred(circuit: Circuit, first: int, stop: int) -> Circuit:
            if stop - first == 1:
                self._exchanges.take_up(circuit)
                for roots in self._slices(circuit, walks):
                    report(first / count)
                    self._exchanges.stir(roots, heat)
                return circuit
            bounds = sorted({first + (stop - first) * branch // _BRANCHES for branch in range(_BRANCHES + 1)})
            for low, high in pairwise(bounds):
                numbers = patch_of[circuit.squares]
                is_kept = (numbers >= low) & (numbers < high)
                is_kept[0] = is_kept[-1] = True
                places = np.flatnonzero(is_kept)
                if len(places) > 2:
                    part = stirred(part_of(circuit, places, np.asarray(web.is_clue)), low, high)
                    circuit = with_part(circuit, places, part)
            return circuit

        # A copy, as Ctrl-C can stop plain Python in the middle of an exchange.
        self._circuit = stirred(Circuit(*map(np.copy, self._circuit)), 0, count)

    def _slices(self, patch: Circuit, walks: int) -> Iterator[int]:
        """The roots for each call. An exchange costs more in a large patch, and for a long leap."""
        size = len(patch.links)
        roots = size * walks // (WALKS_A_ROOT * self._web.period)
        most = 1 + _SLICE // (size + len(self._crossings.offsets))
        for done in range(0, roots, most):
            yield min(most, roots - done)


def _anchor_place(instance: Instance) -> int:
    """The anchor keeps its step. If a closed tour has clues and no start, let that be one of the clues."""
    if instance.closed and instance.start is None and instance.clue_steps():
        return instance.clue_steps()[0][0] - 1
    return 0
