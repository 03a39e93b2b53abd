"""The 2-factors of a graph as a formula in CaDiCaL, which cuts narrow down to its circuits.

Edge `i` is variable `i + 1`, and each vertex has two true edges. That allows several cycles. A *cut* says of
some set of vertices, such as those of one cycle, that a true edge leaves it. No circuit breaks a cut, so a
formula without a solution means a graph without a circuit.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.threads import off_the_main_thread
from ktsat.solver.cuts.vertex_elimination import Elimination, no_cycle_clauses
from ktsat.solver.dense_clues.sat_models import grouped

STAGE = "solving with CaDiCaL and cuts"

_CONFLICTS_A_SLICE = 2000
_CLAUSES_A_SLICE = 20_000
_SPELLED_OUT_UP_TO = 9  # Literals. Past this, a counter takes fewer clauses than all the triples do.


class EdgeFormula:
    """`edges` has a row of two vertices for each edge, and `needed` says which of them must be taken."""

    def __init__(self, edges: Array, needed: Array, budget: Budget) -> None:
        from pysat.solvers import Cadical195

        self._edges = edges
        self._budget = budget
        self._solver = Cadical195()
        self._variables = 0
        self._taken = self._new_variables(len(edges))
        self._add([variable] for variable in self._taken[needed].tolist())
        self._add(self._degree_clauses())

    def _degree_clauses(self) -> Iterator[list[int]]:
        for around in grouped(self._edges.ravel(), np.repeat(self._taken, 2)):
            yield from self._exactly(2, around)

    def _exactly(self, count: int, literals: list[int]) -> Iterator[list[int]]:
        if len(literals) > _SPELLED_OUT_UP_TO:
            from pysat.card import CardEnc

            counter = off_the_main_thread(CardEnc.equals, literals, count, self._variables)
            self._variables = counter.nv
            yield from counter.clauses
            return
        # Any set that leaves out fewer than `count` has a true one, and any `count + 1` have a false one.
        yield from map(list, itertools.combinations(literals, max(0, len(literals) - count + 1)))
        yield from map(list, itertools.combinations([-each for each in literals], count + 1))

    def _new_variables(self, count: int) -> Array:
        self._variables += count
        return np.arange(self._variables - count, self._variables) + 1

    def _add(self, clauses: Iterable[list[int]]) -> None:
        waiting = iter(clauses)
        while batch := list(itertools.islice(waiting, _CLAUSES_A_SLICE)):
            self._budget.report(STAGE)
            self._solver.append_formula(batch)

    @property
    def conflicts(self) -> int:
        """How many it has met so far."""
        return int(self._solver.accum_stats()["conflicts"])

    def solve(self) -> bool | None:
        """Whether a 2-factor is left, or None if one slice of the search does not tell."""
        self._budget.report(STAGE)
        self._solver.conf_budget(_CONFLICTS_A_SLICE)
        verdict: bool | None = off_the_main_thread(self._solver.solve_limited)
        return verdict

    def two_factor(self) -> Array:
        """Its edges, once `solve` has said True."""
        return np.asarray(self._edges[np.array(self._solver.get_model()[: len(self._edges)]) > 0])

    def cut(self, parts: Array) -> None:
        """Add a cut around each part. `parts` has a number for each vertex, and there are several parts."""
        sides = parts[self._edges]
        crosses = sides[:, 0] != sides[:, 1]
        if not crosses.any():  # The graph is in pieces.
            self._add([[1], [-1]])
        for leaving in self._ways_out():
            self._add(grouped(sides[crosses].ravel(), leaving[crosses].ravel()))

    def _ways_out(self) -> list[Array]:
        """Arrays like the edges, of a literal at each end. A cut makes a clause from each array."""
        return [np.column_stack((self._taken, self._taken))]


class ArcFormula(EdgeFormula):
    """Each edge is two arcs. A cut then says more: that one arc leaves the set, and that another enters it."""

    def _degree_clauses(self) -> Iterator[list[int]]:
        self._arcs = self._new_variables(self._edges.size).reshape(-1, 2)  # Each leaves that end of its edge.
        yield from super()._degree_clauses()
        for taken, (forth, back) in zip(self._taken.tolist(), self._arcs.tolist(), strict=True):
            yield from ([-forth, -back], [-forth, taken], [-back, taken], [-taken, forth, back])
        for arcs in self._ways_out():
            for around in grouped(self._edges.ravel(), arcs.ravel()):
                yield from self._exactly(1, around)

    def _ways_out(self) -> list[Array]:
        return [self._arcs, self._arcs[:, ::-1]]

    def forbid_short_cycles(self, elimination: Elimination) -> None:
        """Leave only circuits, so that no cut is needed."""
        arcs = {}
        for (a, b), (forth, back) in zip(self._edges.tolist(), self._arcs.tolist(), strict=True):
            arcs[a, b], arcs[b, a] = forth, back
        self._add(no_cycle_clauses(elimination, arcs, lambda: int(self._new_variables(1)[0])))
