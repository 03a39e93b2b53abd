"""The engine for hard graphs: CaDiCaL finds a 2-factor, its cycles are merged, and cuts forbid them all.

Patching changes a 2-factor here and there. That fails on a graph whose circuits are few and far apart.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ktsat.runtime.memory import stop_before_memory_ends
from ktsat.runtime.random_numbers import Random
from ktsat.solver.engine import Denied, Job, NotYet, Outcome, outcome_of
from ktsat.solver.patching.cycle_merge import CycleMerge
from ktsat.solver.two_factor.slot_graph import Links, node_in, slot_of
from ktsat.solver.two_factor.slot_layout import slots_of_edges

if TYPE_CHECKING:
    from ktsat.solver.cuts.subtour_cuts import EdgeFormula

# Work is counted in conflicts.
_STINT = 6000  # What one formula gets at a time.
_HEAD_START = 5  # Stints.
# The first turn's work, for each edge; or in all, where a bare "no" will do. Each later turn has three times as much.
_WORK_AN_EDGE, _WORK_ON_THE_WAY = 80, 750
_EDGES_A_CONFLICT = 20  # Reading and merging a 2-factor takes as long as one conflict for so many edges.

_WIDEST = 16  # Of an elimination. Its clauses grow with the square of that.


def by_cuts(job: Job) -> Iterator[Outcome]:
    """No one formula suits every graph. Each goes on where it stopped."""
    search = _Search(job)
    if classic := search.prover.classic():  # Those arguments count, which a SAT solver cannot.
        yield outcome_of(classic)
    formulas = _in_stints(search.formulas())
    for turn in itertools.count():
        work = (_WORK_AN_EDGE * len(search.edges) if job.prove else _WORK_ON_THE_WAY) * 3**turn
        for done in range(0, work, _STINT):
            stop_before_memory_ends()
            outcome = search.go_on(next(formulas), min(_STINT, work - done))
            if not isinstance(outcome, NotYet):
                yield outcome
        yield NotYet()


def _in_stints(formulas: Iterator[EdgeFormula]) -> Iterator[EdgeFormula]:
    """The first and plainest often suffices. Each other one is built only when its first stint comes."""
    plainest = next(formulas)
    yield from itertools.repeat(plainest, _HEAD_START)
    yield from itertools.cycle(itertools.chain([plainest], formulas))


class _Search:
    """Its vertices are the slots of the question's circuit graph, in which the hub is a node like any other."""

    def __init__(self, job: Job) -> None:
        from ktsat.solver.proofs.prover import Prover

        self.job, self.budget = job, job.budget
        self.prover = Prover(job.instance, job.budget)
        self.circuit = circuit = self.prover.window
        possible = np.flatnonzero(circuit.may_be_used())
        self.graph = slots_of_edges(
            circuit.bound, circuit.tails[possible], circuit.heads[possible], self.budget
        )
        if self.budget.seed != 0:  # CaDiCaL has no chance in it, but heeds the order of its variables.
            possible = Random(self.budget.seed).for_arrays().permutation(possible)
        self.edges = slot_of(self.graph, np.column_stack([circuit.tails, circuit.heads])[possible])
        self.needed = circuit.given[possible]
        self.graph.settle(self.edges[self.needed], self.edges[:0])

    def formulas(self) -> Iterator[EdgeFormula]:
        from ktsat.solver.cuts.subtour_cuts import ArcFormula, EdgeFormula
        from ktsat.solver.cuts.vertex_elimination import narrow_elimination

        yield EdgeFormula(self.edges, self.needed, self.budget)
        if elimination := narrow_elimination(self.edges, _WIDEST, self.budget):
            circuits = ArcFormula(self.edges, self.needed, self.budget)
            circuits.forbid_short_cycles(elimination)
            yield circuits
        yield ArcFormula(self.edges, self.needed, self.budget)

    def go_on(self, formula: EdgeFormula, work: int) -> Outcome:
        stop = formula.conflicts + work
        while formula.conflicts < stop:
            verdict = formula.solve()
            if verdict is None:
                continue
            if not verdict:
                return outcome_of(self.prover.after_a_no("CaDiCaL")) if self.job.prove else Denied()
            links = Links(self.graph)
            links.take(formula.two_factor())
            if self._merge_and_cut(links, formula):
                return outcome_of(self.circuit.tour_along(node_in(self.graph, links.edges())))
            stop -= 1 + len(self.edges) // _EDGES_A_CONFLICT
        return NotYet()

    def _merge_and_cut(self, links: Links, formula: EdgeFormula) -> bool:
        """Say whether the links have merged into one cycle."""
        merge = CycleMerge(links, self.budget)
        before, found = merge.leader_of_each(), merge.cycles
        merge.merge(self.budget)
        if merge.cycles == 1:
            return True
        formula.cut(before)
        if merge.cycles < found:
            formula.cut(merge.leader_of_each())
        return False
