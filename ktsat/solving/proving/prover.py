"""The order in which proofs are looked for: the most readable first."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.instance import Instance
from ktsat.core.legacy import problem_of
from ktsat.core.memory import need_memory
from ktsat.core.proof import Refutation
from ktsat.solving.proving.forcing import forced_loop
from ktsat.solving.proving.neighbours import Flow, competing, explain_shortage, too_few_neighbours
from ktsat.solving.proving.pieces import in_pieces, likely_cuts, too_many_pieces
from ktsat.solving.proving.usable import sealed_region
from ktsat.solving.proving.window import Window

_COMPARE_UP_TO = 100  # Squares. Up to here, all arguments are tried and the shortest wins.


class Prover:
    """Looks for a proof among some cells, or on the whole board."""

    def __init__(self, instance: Instance, budget: Budget, cells: Array | None = None) -> None:
        problem = problem_of(instance)
        cells = np.flatnonzero(problem.board.cells) if cells is None else cells
        size = 150 * len(cells) * len(problem.offsets)
        need_memory(size, "Searching so many squares for a proof", "Try the suspect part of the board alone.")
        self.window, self.budget = Window(problem, cells), budget

    def classic(self) -> Refutation | None:
        self.budget.report("searching for a proof")
        if proof := in_pieces(self.window):
            return proof
        proofs = filter(None, self._arguments())
        if self.window.size <= _COMPARE_UP_TO:
            return min(proofs, key=_length, default=None)
        return next(proofs, None)

    def shortage(self, needy: Array, serving: Array) -> Refutation | None:
        """The argument of too few neighbours, for cells that are suspected of it."""
        nodes = (np.searchsorted(self.window.cells, cells) for cells in (needy, serving))
        weighing = competing(self.window, *nodes)
        weighing.weights[self.window.hub] = -(not self.window.problem.closed)
        return explain_shortage(weighing) if weighing.margin() > 0 else None

    def linear(self, most_cases: int) -> Refutation | Array | None:
        from ktsat.solving.proving.linear import Relaxation
        from ktsat.solving.proving.splits import split_cases

        return split_cases(Relaxation(self.window, self.budget), most_cases)

    def _arguments(self) -> Iterator[Refutation | None]:
        window = self.window
        self.budget.check()
        yield forced_loop(window)
        for suspects in likely_cuts(window):
            self.budget.check()
            yield too_many_pieces(window, suspects)
        self.budget.check()
        flow = Flow(window)
        self.budget.check()
        yield too_few_neighbours(flow)
        for suspects in flow.tight_sets():
            self.budget.check()
            yield too_many_pieces(window, suspects)
        if window.size > _COMPARE_UP_TO:
            yield sealed_region(flow)


def _length(proof: Refutation) -> tuple[bool, int]:
    named = sum(len(mark.squares) for figure in proof.figures for mark in figure.marks)
    return proof.argument == "weighing", named
