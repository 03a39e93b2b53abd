"""The order in which proofs are looked for: the most readable first."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import Argument
from ktsat.core.instance import Instance
from ktsat.core.proof import Refutation
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import need_memory
from ktsat.solver.circuit_graph import Window
from ktsat.solver.proofs.flow import Flow
from ktsat.solver.proofs.forcing import forced_loop
from ktsat.solver.proofs.neighbours import competing, explain_shortage, too_few_neighbours
from ktsat.solver.proofs.pieces import in_pieces, likely_cuts, too_many_pieces
from ktsat.solver.proofs.removal import Removal
from ktsat.solver.proofs.sealed import sealed_region

_COMPARE_UP_TO = 100  # Squares. Up to here, all arguments are tried and the shortest wins.
_BYTES_PER_MOVE = 150


class Prover:
    """Looks for a proof among some nodes, given in rising order, or else on the whole board."""

    def __init__(self, instance: Instance, budget: Budget, nodes: Array | None = None) -> None:
        graph = instance.graph
        if nodes is None:
            nodes = graph.nodes()
        size = _BYTES_PER_MOVE * graph.most_moves_from(nodes)
        purpose = f"Searching so many {graph.noun}s for a proof"
        need_memory(size, purpose, f"Try the suspect part of the {graph.whole} alone.")
        self.window = Window(instance, nodes, budget)
        self.budget = budget

    def classic(self) -> Refutation | None:
        """A proof by one of the arguments that need no LP."""
        self.budget.report("searching for a proof")
        if proof := in_pieces(self.window):
            return proof
        proofs = (proof for proof in self._arguments() if proof is not None)
        if self.window.size <= _COMPARE_UP_TO:
            return min(proofs, key=_effort_to_read, default=None)
        return next(proofs, None)

    def shortage(self, needy: Array, serving: Array) -> Refutation | None:
        """The argument of too few neighbours, for nodes of the graph that are suspected of it."""
        window = self.window
        weighing = competing(window, window.numbers_of(needy), window.numbers_of(serving))
        if not window.closed:
            weighing.weights[window.hub] = -1
        if weighing.is_proof():
            return explain_shortage(weighing)
        return None

    def linear(self, most_cases: int) -> Refutation | Array | None:
        """A proof from the LP, a tour that turned up on the way, or None if so many cases settle nothing."""
        # These load OR-Tools.
        from ktsat.solver.proofs.linear import Relaxation
        from ktsat.solver.proofs.splits import split_cases

        return split_cases(Relaxation(self.window, self.budget), most_cases)

    def _arguments(self) -> Iterator[Refutation | None]:
        window = self.window
        self.budget.check()
        yield window.at_one_go(lambda: forced_loop(window))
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
            if window.whole and not window.closed:
                cut = self._cut_against_closed_tours()
                yield too_many_pieces(window, cut) if len(cut) else None

    def _cut_against_closed_tours(self) -> Array:
        """Free ends give the flow slack, which hides its tight sets, so these are taken from a closed tour's.

        One that leaves a single piece too many rules out no open tour, but several together may.
        """
        self.budget.check()
        closed = Window(Instance(self.window.graph, closed=True), self.window.members, self.budget)
        cut, surplus = np.empty(0, dtype=np.int64), 0
        for suspects in Flow(closed).tight_sets():
            self.budget.check()
            wider = np.union1d(cut, suspects)
            if (raised := Removal(closed, wider).surplus()) > surplus:
                cut, surplus = wider, raised
        return cut


def _effort_to_read(proof: Refutation) -> tuple[bool, int]:
    """An argument in words beats a bare weighing. After that, the fewer squares marked the better."""
    is_bare = proof.argument is Argument.WEIGHING
    marked = sum(len(mark.squares) for figure in proof.figures for mark in figure.marks)
    return is_bare, marked
