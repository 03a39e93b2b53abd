"""The plainest weighing that still proves a case, once its forced moves are known.

Most weights of the LP's weighing only do the work of forced moves. With those moves decided, a small integer
program finds the fewest and lightest weights that are left to explain.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from ktsat.core.board import Array
from ktsat.solver.circuit_graph import Window
from ktsat.solver.proofs.weighing import Decisions, Weighing

_HEAVIEST = 9  # A reader can follow no larger weight.
_COST_OF_A_REGION = 2  # Beside that of a square.
_MOST_BRANCHES = 300
# Nothing can interrupt the integer program, and its first node alone can take many seconds. Only words hang on it.
_MOST_SECONDS = 1.0


def plainest_weighing(window: Window, regions: list[Array], decisions: Decisions) -> Weighing | None:
    """One on these regions in which only moves between two squares of the window can be worth anything."""
    edges = np.arange(len(window.tails))
    used = np.isin(edges, [edge for edge, is_used in decisions.items() if is_used])
    is_open = ~np.isin(edges, list(decisions))
    # A column for each node and each region, with a 1 for each edge that counts towards its two.
    columns = [window.edges_at(node) for node in range(window.bound)] + [
        window.border(each) for each in regions
    ]
    counts = _matrix(columns, len(edges))
    lacking = 2 - counts[used].sum(axis=0)
    counts, open_edges = counts[is_open], edges[is_open]

    # The unknowns: each weight's positive part, its negative part, and each open edge's positive worth.
    most_positive = np.full(len(columns), _HEAVIEST)
    most_negative = np.where(np.arange(len(columns)) < window.bound, _HEAVIEST, 0)
    most_positive[window.hub : window.bound] = 0
    most_worth = np.where(window.heads[open_edges] < window.size, np.inf, 0)
    worths_are_covered = sparse.hstack([counts, -counts, -sparse.eye_array(len(open_edges))])
    margin = np.concatenate([lacking, -lacking, -np.ones(len(open_edges))])
    cost_of_weights = np.where(np.arange(len(columns)) < window.bound, 1, _COST_OF_A_REGION)
    cost = np.concatenate([cost_of_weights, cost_of_weights, np.ones(len(open_edges))])
    best = milp(
        cost,
        constraints=[LinearConstraint(worths_are_covered, ub=0), LinearConstraint(margin[None], lb=1)],
        integrality=np.ones(len(cost)),
        bounds=Bounds(0, np.concatenate([most_positive, most_negative, most_worth])),
        options={"node_limit": _MOST_BRANCHES, "time_limit": _MOST_SECONDS},
    )
    if best.x is None:
        return None
    positive, negative = np.rint(best.x[: 2 * len(columns)]).astype(np.int64).reshape(2, -1)
    weighing = Weighing.blank(window)
    weighing.weights[: window.bound] = (positive - negative)[: window.bound]
    weighted = zip(positive[window.bound :].tolist(), regions, strict=True)
    weighing.regions = [(weight, region) for weight, region in weighted if weight > 0]
    weighing.decisions = decisions
    return weighing if weighing.is_proof() else None


def _matrix(columns: list[Array], height: int) -> sparse.csr_array:
    rows = np.concatenate(columns)
    numbers = np.repeat(np.arange(len(columns)), [len(column) for column in columns])
    return sparse.csr_array((np.ones(len(rows)), (rows, numbers)), shape=(height, len(columns)))
