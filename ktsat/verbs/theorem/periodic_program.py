"""Linear programs with the period built in: one finds the lightest weights, and its dual finds regions.

A move on any long board copies a *pair* of the template's nodes, and is worth what that pair is. So an unknown
for each weight, and one for each pair that is at least 0 and at least its worth, make every margin a linear sum.
Ask for a margin of 1 on one long board and for a slope of at least 0, and minimise the sizes of the weights,
which leaves most of them 0. The solver only suggests: its weights are scaled and rounded, and the margins are
then taken exactly.

If there are no such weights, then by Farkas's lemma the pairs can be used by fractions that look like a tour of
a long board, folded onto the template. Where those fall into pieces, each piece is a new region to try, as in
proofs/subtour_lp.py.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse.csgraph import connected_components

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.verbs.theorem.periodic_weighing import PeriodicWeighing

_BLOCK_COST = 100  # The block is repeated, so almost any weights at the ends are better than weights in it.
_DRIFT = 1e-2  # Weights cost a little more towards the right and the foot, which gathers them in one corner.
_TOLERANCE = 1e-6
_THIN_BELOW = 2 - 1e-4  # A border that falls short of 2 by less may be the solver's rounding.
_SCALES = (1, 2, 3, 4, 6, 12, 60)
_MOST_ROUNDS = 40  # Of new regions. On a strip that has tours, they can keep coming for long.


def lightest(frame: PeriodicWeighing, budget: Budget) -> PeriodicWeighing | None:
    """New weights for the squares and regions of this template, which hold from its `steady_from` repeats on."""
    fractions = _Fold(frame, budget).weights([mask for _, mask in frame.regions])
    if fractions is None:
        return None
    sizes = np.abs(fractions)
    unit = sizes[sizes > _TOLERANCE].min()
    for scale in _SCALES:
        weighing = _with_weights(frame, np.rint(scale * fractions / unit).astype(np.int64))
        if weighing.holds_when_long():
            return weighing
    return None


def with_regions(frame: PeriodicWeighing, budget: Budget) -> PeriodicWeighing | None:
    """The template with regions enough for a proof, whose weights are yet to be chosen."""
    fold = _Fold(frame, budget)
    masks: list[Array] = []
    times_used = np.zeros(len(fold.tails))
    for _ in range(_MOST_ROUNDS):
        fractions = fold.fractions(masks, times_used)
        if fractions is None:
            return replace(frame, regions=tuple((1, mask) for mask in masks))
        # Each round shuns the pairs of the earlier ones. So the pieces that they leave together are soon those
        # that nothing can join, which are the regions that matter.
        is_used = fractions > _TOLERANCE
        times_used[is_used] += 1
        pieces = fold.pieces(times_used > 0) + fold.pieces(is_used)
        thin = {mask.tobytes(): mask for mask in pieces if fractions[fold.border(mask)].sum() < _THIN_BELOW}
        if not thin:
            return None
        masks += thin.values()
    return None


def _with_weights(frame: PeriodicWeighing, weights: Array) -> PeriodicWeighing:
    hub = frame.weights.size
    regions = zip(weights[hub + 1 :].tolist(), (mask for _, mask in frame.regions), strict=True)
    return replace(
        frame,
        weights=weights[:hub].reshape(frame.weights.shape),
        hub=int(weights[hub]),
        regions=tuple((weight, mask) for weight, mask in regions if weight > 0),
    )


class _Fold:
    """Long boards, folded onto a template. Weights are in the order of its squares, the hub, and the regions.

    Pair `i` joins `tails[i]` to `heads[i]`. The `copies` of a node or a pair are how often it stands on the
    first steady board, and its `growth` is how many each further repeat adds.
    """

    def __init__(self, frame: PeriodicWeighing, budget: Budget) -> None:
        self.frame = frame
        self.budget = budget
        self.hub = frame.weights.size
        nodes, pairs = self._count(frame.steady_from)
        more_nodes, more_pairs = self._count(frame.steady_from + 1)
        self.tails, self.heads = more_pairs.nonzero()
        self.node_copies = nodes
        self.node_growth = more_nodes - nodes
        self.pair_copies = pairs[self.tails, self.heads]
        self.pair_growth = more_pairs[self.tails, self.heads] - self.pair_copies

    def _count(self, repeats: int) -> tuple[Array, sparse.csr_array]:
        strip, span = self.frame.strip, self.hub + 1
        board = np.arange(self.hub).reshape(self.frame.weights.shape)[:, self.frame.columns(repeats)]
        nodes = np.bincount(board.ravel(), minlength=span)
        pairs = [
            np.array([board[tails].ravel(), board[heads].ravel()])
            for tails, heads in strip.moves(board.shape[1])
        ]
        if not strip.closed:
            nodes[self.hub] = 1
            pairs.append(np.array([board.ravel(), np.full(board.size, self.hub)]))
        starts, ends = np.hstack(pairs)
        return nodes, sparse.csr_array((np.ones(len(starts)), (starts, ends)), shape=(span, span))

    def border(self, mask: Array) -> Array:
        is_inside = np.append(mask, False)
        return np.asarray(is_inside[self.tails] != is_inside[self.heads])

    def pieces(self, is_kept: Array) -> list[Array]:
        """What the squares fall into with only these pairs, if that is more than one piece."""
        moves = is_kept & (self.heads != self.hub)
        ends = self.tails[moves], self.heads[moves]
        graph = sparse.csr_array((np.ones(moves.sum()), ends), shape=(self.hub, self.hub))
        count, labels = connected_components(graph, directed=False)
        if count == 1:
            return []
        return [labels.reshape(self.frame.weights.shape) == label for label in range(count)]

    def weights(self, masks: list[Array]) -> Array | None:
        """The unknowns are each weight's part above 0, its part below 0, and what each pair makes available."""
        worths = self._worths(masks)
        pair_count, weight_count = worths.shape
        required, more_required = self._required(masks)
        margin = np.concatenate([required, -required, -self.pair_copies])
        slope = np.concatenate([more_required, -more_required, -self.pair_growth])
        most = np.full(len(margin), np.inf)
        most[weight_count + self.hub + 1 : 2 * weight_count] = 0  # No region weighs less than 0.
        costs = self._costs(masks)
        best = self._solve(
            np.concatenate([costs, costs, np.zeros(pair_count)]),
            most,
            LinearConstraint(sparse.hstack([worths, -worths, -sparse.eye_array(pair_count)]), ub=0),
            LinearConstraint(np.array([margin, slope]), lb=[1, 0]),
        )
        if best is None:
            return None
        return np.asarray(best[:weight_count] - best[weight_count : 2 * weight_count])

    def fractions(self, masks: list[Array], costs: Array) -> Array | None:
        """The unknowns are how often each pair is used, and how many repeats the board has beyond the first."""
        required, more_required = self._required(masks)
        most = required.copy()
        most[self.hub + 1 :] = np.inf  # A border may be crossed more than twice.
        moves_at = sparse.hstack([self._worths(masks).T, -more_required[:, np.newaxis]])
        uses = sparse.hstack([sparse.eye_array(len(costs)), -self.pair_growth[:, np.newaxis]])
        best = self._solve(
            np.append(costs, 0),
            np.inf,
            LinearConstraint(moves_at, required, most),
            LinearConstraint(uses, ub=self.pair_copies),
        )
        return None if best is None else best[:-1]

    def _solve(self, costs: Array, most: Array | float, *constraints: LinearConstraint) -> Array | None:
        self.budget.check()
        options = {"time_limit": self.budget.remaining}
        best = milp(costs, bounds=Bounds(0, most), constraints=constraints, options=options)
        self.budget.check()
        return np.asarray(best.x) if best.success else None

    def _required(self, masks: list[Array]) -> tuple[Array, Array]:
        """How often each weight counts in the required sum, and how much more with each further repeat."""
        once = np.ones(len(masks))
        return 2 * np.append(self.node_copies, once), 2 * np.append(self.node_growth, 0 * once)

    def _worths(self, masks: list[Array]) -> sparse.csr_array:
        """For each pair, how often each weight counts in its worth."""
        nodes = sparse.eye_array(self.hub + 1, format="csr")
        borders = np.array([self.border(mask) for mask in masks]).reshape(len(masks), len(self.tails))
        return sparse.hstack(
            [nodes[self.tails] + nodes[self.heads], sparse.csr_array(borders.T)], format="csr"
        )

    def _costs(self, masks: list[Array]) -> Array:
        frame = self.frame
        rows, cols = np.indices(frame.weights.shape)
        squares = np.asarray(1 + _DRIFT * (cols + rows / frame.strip.rows))
        squares[:, frame.block] *= _BLOCK_COST
        return np.concatenate([squares.ravel(), [1], [squares[mask].sum() for mask in masks]])
