"""The subtour LP, whose dual values are a weighing.

Let each edge be used by a fraction between 0 and 1. Ask that the fractions add up to 2 at each node, and
to at least 2 across the border of each region. Every tour satisfies this linear program, which is that of
Dantzig, Fulkerson and Johnson ("Solution of a large-scale traveling-salesman problem", 1954). There are too
many regions to list. So, as they did, solve with none, find a region whose border is crossed too little,
add its constraint, and solve again.

If no fractions satisfy the constraints, then by Farkas's lemma some multiples of the constraints add up to
a plain contradiction. Those multipliers are a weighing: a node's weight multiplies its constraint, and a
region's multiplies its own. To get them, let every constraint be missed at a cost of 1 a unit, and minimise
the cost. If it stays above 0, the dual values are the multipliers, and the cost is required less available.

The duals are floating-point numbers, and a proof needs integers. A weighing can be scaled at will, so
multiply by 1, 2, 3 and on, round, and take the two sums exactly. Duals are mostly simple fractions, and a
small scale hits them. Failing that, the gap between the sums grows with the scale while the error of
rounding does not. So the LP solver is never trusted: it only suggests the weights.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import networkx as nx
import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.proofs.weighing import Decisions, Weighing

try:
    from ortools.linear_solver.python import pywraplp
except ImportError:  # Before OR-Tools 10.
    from ortools.linear_solver import pywraplp

TOLERANCE = 1e-6
# Small denominators, then numbers with many divisors, then sheer precision.
_SCALES = (1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 36, 60, 120, 840, 10**4, 10**6, 10**9)
_THIN_BELOW = 2 - 1e-4  # A border that falls short of 2 by less may be the solver's rounding.
_FAINT_FRACTIONS = (TOLERANCE, 0.3, 0.55)  # Without edges this faint, the pieces suggest regions.
_MIN_CUT_UP_TO = 250  # Nodes, after merging. NetworkX's minimum cut is slow past that.


class Relaxation:
    """The LP on a window. It keeps its regions and its basis from one case to the next."""

    def __init__(self, window: CircuitGraph, budget: Budget) -> None:
        self.window = window
        self.budget = budget
        self._solver = pywraplp.Solver.CreateSolver("GLOP")
        # Without these, each new region or split would solve from the beginning.
        self._solver.SetSolverSpecificParametersAsString("use_preprocessing: false use_dual_simplex: true")
        self._fractions = [self._solver.NumVar(least, 1, "") for least in window.given.astype(float).tolist()]
        self._at_nodes = [self._exactly_two(window.edges_at(node)) for node in range(window.bound)]
        self._at_regions: dict[bytes, tuple[Array, pywraplp.Constraint]] = {}
        self._decisions: Decisions = {}
        self._solves = 0

    def settle(self, decisions: Decisions, most_solves: int) -> Weighing | Array | None:
        """A weighing that rules out these decisions, or else fractions in which no thin region was found.

        None after so many solves in all: on a large window, new regions can keep coming for minutes.
        """
        self._impose(decisions)
        while self._solves < most_solves:
            cost = self._solve()
            if cost > TOLERANCE:
                weighing = self._rounded_duals()
                if weighing is not None:
                    return weighing
            fractions = np.array([variable.solution_value() for variable in self._fractions])
            if not self._add_regions(_thin_regions(self.window, fractions)):
                return fractions
        return None

    def _impose(self, decisions: Decisions) -> None:
        for edge in self._decisions.keys() - decisions.keys():
            self._fractions[edge].SetBounds(0, 1)
        for edge, is_used in decisions.items():
            fraction = 1.0 if is_used else 0.0
            self._fractions[edge].SetBounds(fraction, fraction)
        self._decisions = dict(decisions)

    def _solve(self) -> float:
        """The least total by which the constraints are missed."""
        self._solves += 1
        self.budget.check()
        if math.isfinite(self.budget.remaining):
            milliseconds = 1 + int(1000 * self.budget.remaining)
            self._solver.SetTimeLimit(milliseconds)
        if self._solver.Solve() != pywraplp.Solver.OPTIMAL:
            self.budget.check()
            raise Undecided(
                "The linear program behind the proof was numerically unstable. Try another --seed."
            )
        return float(self._solver.Objective().Value())

    def _add_regions(self, regions: list[Array]) -> bool:
        """Whether any of them was new."""
        known = len(self._at_regions)
        for region in regions:
            key = region.tobytes()
            if key not in self._at_regions:
                self._at_regions[key] = (region, self._at_least_two(self.window.border(region)))
        return len(self._at_regions) > known

    def _at_least_two(self, edges: Array) -> pywraplp.Constraint:
        constraint = self._solver.Constraint(2, math.inf)
        for edge in edges.tolist():
            constraint.SetCoefficient(self._fractions[edge], 1)
        self._allow_a_miss(constraint, 1)
        return constraint

    def _exactly_two(self, edges: Array) -> pywraplp.Constraint:
        constraint = self._at_least_two(edges)
        constraint.SetUb(2)
        self._allow_a_miss(constraint, -1)
        return constraint

    def _allow_a_miss(self, constraint: pywraplp.Constraint, sign: int) -> None:
        slack = self._solver.NumVar(0, math.inf, "")
        constraint.SetCoefficient(slack, sign)
        self._solver.Objective().SetCoefficient(slack, 1)

    def _rounded_duals(self) -> Weighing | None:
        """The duals at the smallest scale at which they round to a proof."""
        window = self.window
        node_duals = np.zeros(window.span)
        node_duals[: window.bound] = [constraint.dual_value() for constraint in self._at_nodes]
        if not window.whole:
            # The hub has an edge to every square outside, and a positive weight would count at each.
            node_duals[window.hub] = min(0, node_duals[window.hub])
        region_duals = [(constraint.dual_value(), region) for region, constraint in self._at_regions.values()]
        for scale in _SCALES:
            weights = np.rint(scale * node_duals).astype(np.int64)
            rounded = [(round(scale * dual), region) for dual, region in region_duals]
            regions = [(weight, region) for weight, region in rounded if weight > 0]
            weighing = Weighing(window, weights, regions, self._decisions)
            if weighing.is_proof():
                weighing.shrink()
                return weighing
        return None


def _thin_regions(window: CircuitGraph, fractions: Array) -> list[Array]:
    """Regions whose border is crossed less than twice, from the first guess that finds any."""
    for sides in _guess_sides(window, fractions):
        thin = []
        for side in sides:
            region = window.region_for(side)
            if region is not None and fractions[window.border(region)].sum() < _THIN_BELOW:
                thin.append(region)
        if thin:
            return thin
    return []


def _guess_sides(window: CircuitGraph, fractions: Array) -> Iterator[list[Array]]:
    """Sets of nodes that may have a thin border: cheap guesses first, then a minimum cut."""
    hub_to_outside = window.tails == window.hub  # No region can part these two.
    for faint in _FAINT_FRACTIONS:
        labels = window.components((fractions > faint) | hub_to_outside)
        yield [np.flatnonzero(labels == label) for label in np.unique(labels[: window.bound])]
    # Some smallest cut keeps the two ends of every whole move together, so merge them.
    whole_moves = (fractions > 1 - TOLERANCE) & (window.heads < window.size)
    labels = window.components(whole_moves | hub_to_outside)
    merged = _network(labels[window.tails], labels[window.heads], fractions)
    if 1 < len(merged) <= _MIN_CUT_UP_TO and nx.is_connected(merged):
        _, (side, _) = nx.stoer_wagner(merged)
        yield [np.flatnonzero(np.isin(labels, side))]


def _network(tails: Array, heads: Array, fractions: Array) -> nx.Graph:
    """A graph whose edges weigh the sum of the fractions between their ends."""
    network = nx.Graph()
    for tail, head, fraction in zip(tails.tolist(), heads.tolist(), fractions.tolist(), strict=True):
        if tail == head or fraction <= TOLERANCE:
            continue
        if network.has_edge(tail, head):
            network[tail][head]["weight"] += fraction
        else:
            network.add_edge(tail, head, weight=fraction)
    return network
