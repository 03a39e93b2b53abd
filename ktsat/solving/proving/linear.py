"""The subtour LP, whose dual values are a weighing."""

from __future__ import annotations

import math
from collections.abc import Iterator

import networkx as nx
import numpy as np
from ortools.linear_solver import pywraplp

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.solving.proving.general import Decisions, decided
from ktsat.solving.proving.weighing import Weighing, border
from ktsat.solving.proving.window import Window

TOLERANCE = 1e-6
_SCALES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 36, 60, 120, 840, 10**4, 10**6, 10**9)
_MIN_CUT_UP_TO = 250  # Nodes, after shrinking.


class Relaxation:
    """Each edge is used by some fraction. Every rule has a slack, and the sum of the slacks is minimised."""

    def __init__(self, window: Window, budget: Budget) -> None:
        self.window, self.budget = window, budget
        self.solver = pywraplp.Solver.CreateSolver("GLOP")
        # Without these, each new cut or split would solve from the beginning.
        self.solver.SetSolverSpecificParametersAsString("use_preprocessing: false use_dual_simplex: true")
        self.edges = [self.solver.NumVar(given, 1, "") for given in window.given.astype(float).tolist()]
        self.degrees = [self._rule(window.edges_at(node), exact=True) for node in range(window.bound)]
        self.cuts: dict[bytes, tuple[Array, pywraplp.Constraint]] = {}
        self.decisions: Decisions = {}
        self.solves = 0

    def settle(self, decisions: Decisions, most_solves: int) -> Weighing | Array | None:
        """A weighing that rules out these decisions, or else the fractions of a point that no cut excludes.

        None once `solves` reaches the allowance: on a large window, new cuts can keep coming for minutes.
        """
        for edge in self.decisions.keys() - decisions.keys():
            self.edges[edge].SetBounds(0, 1)
        for edge, used in decisions.items():
            self.edges[edge].SetBounds(float(used), float(used))
        self.decisions = dict(decisions)
        while self.solves < most_solves:
            self.solves += 1
            self.budget.check()
            if math.isfinite(self.budget.remaining):
                self.solver.SetTimeLimit(1 + int(1000 * self.budget.remaining))
            if self.solver.Solve() != pywraplp.Solver.OPTIMAL:
                self.budget.check()
                raise Undecided(
                    "The linear program behind the proof was numerically unstable. Try another --seed."
                )
            if self.solver.Objective().Value() > TOLERANCE and (weighing := self._rounded_duals()):
                return weighing
            fractions = np.array([edge.solution_value() for edge in self.edges])
            known = len(self.cuts)
            for region in self._thin_regions(fractions):
                if region.tobytes() not in self.cuts:
                    self.cuts[region.tobytes()] = region, self._rule(border(self.window, region), exact=False)
            if len(self.cuts) == known:
                return fractions
        return None

    def _rule(self, edges: Array, *, exact: bool) -> pywraplp.Constraint:
        rule = self.solver.Constraint(2, 2 if exact else math.inf)
        for edge in edges.tolist():
            rule.SetCoefficient(self.edges[edge], 1)
        for sign in (1, -1) if exact else (1,):
            slack = self.solver.NumVar(0, math.inf, "")
            rule.SetCoefficient(slack, sign)
            self.solver.Objective().SetCoefficient(slack, 1)
        return rule

    def _rounded_duals(self) -> Weighing | None:
        window, duals = self.window, np.zeros(self.window.nodes)
        duals[: window.bound] = [rule.dual_value() for rule in self.degrees]
        if not window.whole:
            duals[window.hub] = min(
                0, duals[window.hub]
            )  # The hub has more edges outside than are drawn here.
        regions = [(rule.dual_value(), region) for region, rule in self.cuts.values()]
        used, unused = decided(window, self.decisions)
        for scale in _SCALES:
            rounded = [(round(scale * dual), region) for dual, region in regions if round(scale * dual) > 0]
            weighing = Weighing(window, np.rint(scale * duals).astype(np.int64), rounded)
            if weighing.margin(used, unused) > 0:
                weighing.shrink(used, unused)
                return weighing
        return None

    def _thin_regions(self, fractions: Array) -> Iterator[Array]:
        """Regions whose border is crossed less than twice: by cheap guesses first, then by a minimum cut."""
        window, found = self.window, False
        for sides in self._candidate_sides(fractions):
            for side in sides:
                region = window.side(side)
                if region is not None and fractions[border(window, region)].sum() < 2 - 1e-4:
                    found = True
                    yield region
            if found:
                return

    def _candidate_sides(self, fractions: Array) -> Iterator[list[Array]]:
        window = self.window
        joined = window.tails == window.hub  # The hub's edges to the outside.
        for least in (TOLERANCE, 0.3, 0.55):
            labels = window.components((fractions > least) | joined)
            yield [np.flatnonzero(labels == label) for label in np.unique(labels[: window.bound])]
        # Some smallest cut keeps the two ends of every whole move together.
        labels = window.components(((fractions > 1 - TOLERANCE) & (window.heads < window.size)) | joined)
        graph = nx.Graph()
        for a, b, fraction in zip(
            labels[window.tails].tolist(), labels[window.heads].tolist(), fractions.tolist(), strict=True
        ):
            if a != b and fraction > TOLERANCE:
                graph.add_edge(a, b, weight=fraction + graph.get_edge_data(a, b, {"weight": 0})["weight"])
        if 1 < len(graph) <= _MIN_CUT_UP_TO and nx.is_connected(graph):
            yield [np.flatnonzero(np.isin(labels, nx.stoer_wagner(graph)[1][0]))]
