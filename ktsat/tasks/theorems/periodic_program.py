"""The lightest periodic weighing, from a linear program with the period built in.

The unknowns are the template's weights. A move on any longer board copies a pair of the template's squares, and
is worth what that pair is. So one more unknown for each pair, at least 0 and at least its worth, makes every
margin a linear sum. Ask for a margin of 1 on one long board and for a slope of at least 0, and minimise the
sizes of the weights, which leaves most of them 0. The solver only suggests: its weights are scaled and rounded,
and the margins are then taken exactly.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.tasks.theorems.periodic_weighing import PeriodicWeighing

_BLOCK_COST = 100  # The block is repeated, so almost any weights at the ends are better than weights in it.
_DRIFT = 1e-2  # Weights cost a little more towards the right and the foot, which gathers them in one corner.
_TOLERANCE = 1e-6
_SCALES = (1, 2, 3, 4, 6, 12, 60)


def lightest(frame: PeriodicWeighing, budget: Budget) -> PeriodicWeighing | None:
    """New weights for the squares and regions of this template, which hold from its `steady_from` repeats on."""
    fractions = _solve(frame, budget)
    if fractions is None:
        return None
    sizes = np.abs(fractions)
    unit = sizes[sizes > _TOLERANCE].min(initial=np.inf)
    for scale in _SCALES:
        weighing = _with_weights(frame, np.rint(scale * fractions / unit).astype(np.int64))
        if weighing.holds_when_long():
            return weighing
    return None


def _with_weights(frame: PeriodicWeighing, weights: Array) -> PeriodicWeighing:
    """The weights are those of the squares, row by row, then of the hub, and then of the regions."""
    hub = frame.weights.size
    regions = zip(weights[hub + 1 :].tolist(), (mask for _, mask in frame.regions), strict=True)
    return replace(
        frame,
        weights=weights[:hub].reshape(frame.weights.shape),
        hub=int(weights[hub]),
        regions=tuple((weight, mask) for weight, mask in regions if weight > 0),
    )


def _solve(frame: PeriodicWeighing, budget: Budget) -> Array | None:
    """The unknowns are each weight's part above 0, its part below 0, and what each pair makes available."""
    nodes, moves = _copies(frame, frame.steady_from)
    more_nodes, more_moves = _copies(frame, frame.steady_from + 1)
    pairs = more_moves + moves
    tails, heads = pairs.nonzero()
    worths = _worths(frame, tails, heads)

    def margin(copies_of_nodes: Array, copies_of_pairs: sparse.csr_array) -> Array:
        required = 2 * np.concatenate([copies_of_nodes, np.ones(len(frame.regions))])
        return np.concatenate([required, -required, -copies_of_pairs[tails, heads]])

    if len(tails) == 0:
        return None
    steady = margin(nodes, moves)
    slope = margin(more_nodes, more_moves) - steady
    costs = _costs(frame)
    most_below = np.where(np.arange(len(costs)) <= frame.weights.size, np.inf, 0)
    budget.check()
    best = milp(
        np.concatenate([costs, costs, np.zeros(len(tails))]),
        bounds=Bounds(
            0, np.concatenate([np.full(len(costs), np.inf), most_below, np.full(len(tails), np.inf)])
        ),
        constraints=[
            LinearConstraint(sparse.hstack([worths, -worths, -sparse.eye_array(len(tails))]), ub=0),
            LinearConstraint(np.array([steady, slope]), lb=[1, 0]),
        ],
        options={"time_limit": budget.remaining},
    )
    budget.check()
    if not best.success:
        return None
    return np.asarray(best.x[: len(costs)] - best.x[len(costs) : 2 * len(costs)])


def _copies(frame: PeriodicWeighing, repeats: int) -> tuple[Array, sparse.csr_array]:
    """How often each node of the template, and each pair of them as a move, stands on a longer board."""
    hub = frame.weights.size
    board = np.arange(hub).reshape(frame.weights.shape)[:, frame.columns(repeats)]
    nodes = np.bincount(board.ravel(), minlength=hub + 1)
    pairs = [np.empty((2, 0), dtype=np.int64)]
    for tails, heads in frame.strip.moves(board.shape[1]):
        pairs.append(np.array([board[tails].ravel(), board[heads].ravel()]))
    if not frame.strip.closed:
        nodes[hub] = 1
        pairs.append(np.array([board.ravel(), np.full(board.size, hub)]))
    starts, ends = np.hstack(pairs)
    return nodes, sparse.csr_array((np.ones(len(starts)), (starts, ends)), shape=(hub + 1, hub + 1))


def _worths(frame: PeriodicWeighing, tails: Array, heads: Array) -> sparse.csr_array:
    """For each pair, how often each weight counts in its worth."""
    nodes = sparse.eye_array(frame.weights.size + 1, format="csr")
    columns = [nodes[tails] + nodes[heads]]
    for _, mask in frame.regions:
        is_inside = np.append(mask, False)
        columns.append(sparse.csr_array((is_inside[tails] != is_inside[heads])[:, np.newaxis]))
    return sparse.hstack(columns, format="csr")


def _costs(frame: PeriodicWeighing) -> Array:
    rows, cols = np.indices(frame.weights.shape)
    squares = 1 + _DRIFT * (cols + rows / frame.strip.rows)
    squares[:, frame.left : frame.left + frame.period] *= _BLOCK_COST
    return np.concatenate([squares.ravel(), [1], [squares[mask].sum() for _, mask in frame.regions]])
