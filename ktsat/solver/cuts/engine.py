"""The engine for hard graphs: CaDiCaL finds a cover, its cycles are merged, and cuts forbid them all.

Stitching changes a cover here and there. That fails on a graph whose circuits are few and far apart.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.instance import Instance
from ktsat.runtime.budget import Budget
from ktsat.runtime.memory import stop_before_memory_ends
from ktsat.solver import thresholds
from ktsat.solver.cpsat.engine import proof_after_a_no
from ktsat.solver.cuts.subtour_cuts import Covers, DirectedCovers
from ktsat.solver.cuts.vertex_elimination import narrow_elimination
from ktsat.solver.engine import (
    PLAIN_RULES,
    Engine,
    Job,
    NotYet,
    Outcome,
    Refuted,
    Toured,
    listed_edges,
)
from ktsat.solver.patching.cycle_merge import Merging
from ktsat.solver.patching.patcher import Stitcher
from ktsat.solver.patching.slots import HUB, slot_of

# Work is counted in conflicts.
_STINT = 6000  # What one formula gets at a time.
_HEAD_START = 5  # Stints.
_WORK_AN_EDGE = 80  # In the first turn. Each later turn has three times the work of the last.
_EDGES_A_CONFLICT = 20  # Reading and merging a cover takes as long as one conflict for so many edges.
_WIDEST = 16  # Of an elimination. Its clauses grow with the square of that.


def _share(job: Job) -> int:
    """It takes only graphs. On a board, stitching and CP-SAT are enough."""
    if job.choice is EngineChoice.CPSAT or job.instance.size < thresholds.STITCH_FROM:
        return 0
    return 1 if 0 < listed_edges(job) <= thresholds.CUTS_EDGES_UP_TO else 0


def _turns(job: Job) -> Iterator[Outcome]:
    """No one formula suits every graph. Each goes on where it stopped."""
    search = _Search(job.instance, job.budget)
    formulas = _in_stints(search.formulas())
    for turn in itertools.count():
        work = _WORK_AN_EDGE * len(search.edges) * 3**turn
        for done in range(0, work, _STINT):
            stop_before_memory_ends()
            outcome = search.go_on(next(formulas), min(_STINT, work - done))
            if not isinstance(outcome, NotYet):
                yield outcome
        yield NotYet()


def _in_stints(formulas: Iterator[Covers]) -> Iterator[Covers]:
    """The first and plainest often suffices. Each other one is built only when its first stint comes."""
    plainest = next(formulas)
    yield from itertools.repeat(plainest, _HEAD_START)
    yield from itertools.cycle(itertools.chain([plainest], formulas))


class _Search:
    """Its vertices are the slots of a stitcher, with the hub if the tour has ends."""

    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.instance, self.budget = instance, budget
        self.stitcher = Stitcher(instance, budget)
        self.edges, self.needed = self._edges()

    def _edges(self) -> tuple[Array, Array]:
        """The edges, and for each whether every tour has it."""
        instance, stitcher = self.instance, self.stitcher
        nodes = instance.graph.nodes()
        moves = instance.allowed(instance.graph.moves_among(nodes))
        edges = slot_of(stitcher.graph, np.column_stack(moves))
        if stitcher.has_hub:
            ends = slot_of(stitcher.graph, nodes if stitcher.free_ends else np.array(instance.binding_ends))
            edges = np.concatenate((edges, np.column_stack((ends, np.full_like(ends, HUB)))))
        if self.budget.seed != 0:  # CaDiCaL has no chance in it, but heeds the order of its variables.
            edges = stitcher.random.for_arrays().permutation(edges)
        settled = stitcher.links.pairs  # So far it has only the given ends and the used moves.
        return edges, (settled[edges[:, 0]] == edges[:, 1:]).any(axis=1)

    def formulas(self) -> Iterator[Covers]:
        yield Covers(self.edges, self.needed, self.budget)
        if elimination := narrow_elimination(self.edges, _WIDEST, self.budget):
            circuits = DirectedCovers(self.edges, self.needed, self.budget)
            circuits.forbid_short_cycles(elimination)
            yield circuits
        yield DirectedCovers(self.edges, self.needed, self.budget)

    def go_on(self, formula: Covers, work: int) -> Outcome:
        stop = formula.conflicts + work
        while formula.conflicts < stop:
            verdict = formula.solve()
            if verdict is None:
                continue
            if not verdict:
                return self._proof()
            if self._merge_and_cut(formula):
                return Toured(self.stitcher.order())
            stop -= 1 + len(self.edges) // _EDGES_A_CONFLICT
        return NotYet()

    def _proof(self) -> Outcome:
        from ktsat.solver.proofs.prover import Prover  # It loads SciPy, which most tours never need.

        prover = Prover(self.instance, self.budget)
        if classic := prover.classic():
            return Refuted(classic)
        return proof_after_a_no(prover, "CaDiCaL")

    def _merge_and_cut(self, formula: Covers) -> bool:
        """Say whether the formula's cover has merged into one cycle."""
        stitcher = self.stitcher
        stitcher.take(formula.cover())
        merging = Merging(stitcher.links, stitcher.budget)
        before = merging.leader_of_each()
        found = merging.cycles
        merging.merge(stitcher.budget)
        if merging.cycles == 1:
            return True
        formula.cut(before)
        if merging.cycles < found:
            formula.cut(merging.leader_of_each())
        return False


CUTS = Engine("cuts", PLAIN_RULES, _share, _turns)
