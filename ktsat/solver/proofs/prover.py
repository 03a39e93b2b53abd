"""The order in which proofs are looked for: the most readable first."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ktsat.checker import MAX_STEPS
from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.proof import Step
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.runtime.memory import need_memory
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.forced_moves import forced_loop
from ktsat.solver.proofs.hall_violators import Flow, competing, sealed_region, too_few_neighbours
from ktsat.solver.proofs.pieces import in_pieces, likely_cuts, too_many_pieces
from ktsat.solver.proofs.removal import Removal
from ktsat.solver.proofs.weighing import Weighing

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
        self.window = CircuitGraph(instance, budget, nodes)
        self.budget = budget

    def classic(self) -> Step | None:
        """A proof by one of the arguments that need no LP."""
        self.budget.report("searching for a proof")
        found = in_pieces(self.window)
        proofs = filter(None, self._arguments())
        if found is None and self.window.size <= _COMPARE_UP_TO:
            found = min(proofs, key=Weighing.squares_named, default=None)
        elif found is None:
            found = next(proofs, None)
        return None if found is None else found.step()

    def shortage(self, needy: Array, serving: Array) -> Step | None:
        """The argument of too few neighbours, for nodes of the graph that are suspected of it."""
        window = self.window
        weighing = competing(window, window.numbers_of(needy), window.numbers_of(serving))
        if not window.closed:
            weighing.weights[window.hub] = -1
        if not weighing.is_proof():
            return None
        weighing.shrink()
        return weighing.step()

    def linear(self, most_cases: int) -> list[Step] | Array | None:
        """A proof from the LP, a tour that turned up on the way, or None if so many cases settle nothing."""
        # These load OR-Tools.
        from ktsat.solver.proofs.splits import split_cases
        from ktsat.solver.proofs.subtour_lp import Relaxation

        return split_cases(Relaxation(self.window, self.budget), most_cases)

    def after_a_no(self, solver_name: str) -> list[Step] | Array:
        """A solver's word is not enough: they have been wrong before."""
        found = self.linear(MAX_STEPS)
        if found is None:
            raise Undecided(
                f"{solver_name} finds no tour, but a proof would be past the limit of {MAX_STEPS:,} steps."
            )
        return found

    def _arguments(self) -> Iterator[Weighing | None]:
        window = self.window
        yield forced_loop(window)
        for suspects in likely_cuts(window):
            yield too_many_pieces(window, suspects)
        flow = Flow(window)
        yield too_few_neighbours(flow)
        for suspects in flow.tight_sets():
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
        closed = CircuitGraph(Instance(self.window.graph, closed=True), self.budget, self.window.members)
        cut, surplus = np.empty(0, dtype=np.int64), 0
        for suspects in Flow(closed).tight_sets():
            wider = np.union1d(cut, suspects)
            if (raised := Removal(closed, wider).surplus()) > surplus:
                cut, surplus = wider, raised
        return cut
