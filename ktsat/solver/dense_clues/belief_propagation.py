"""How likely each candidate is, by belief propagation. It is a guess, and only says where to look first.

Between two clues, weights flow along the links in both directions, never turning straight back. What flows
through a candidate is its step's *claim* on that square. A square that other steps claim strongly grows less
attractive, and one that no other step claims more so. After some dozens of rounds, most steps have a few likely
squares left, and a solution is usually to be found among those.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.runtime.budget import Budget
from ktsat.solver.dense_clues.trellis import Trellis, padded

_INERTIA = 0.3  # The share of a link's weight that stays from the round before, against swinging.
_TINY = 1e-20  # No weight falls below this, so that none is ever divided by zero.
_MOST_APPEAL = 1e9


def beliefs(trellis: Trellis, rounds: int, boldness: float, budget: Budget) -> Array:
    """For each candidate, about the share of solutions that have it.

    With a `boldness` of 1 this is belief propagation proper, which on a board's many short cycles grows sure of
    wrong things. Below that, a step's own claim on a square counts a little against it.
    """
    tails, heads = trellis.tails, trellis.heads
    link_steps = trellis.steps[tails]
    forwards = np.ones(len(tails))
    backwards = np.ones(len(tails))
    appeal = np.random.default_rng(abs(budget.seed)).uniform(0.5, 1, len(trellis.steps))
    belief = appeal

    def updated(old: Array, new: Array) -> Array:
        shares = new / np.bincount(link_steps, new)[link_steps]
        return np.asarray(_INERTIA * old + (1 - _INERTIA) * shares)

    for done in range(rounds):
        budget.report("weighing the candidates", done, rounds)
        arriving = trellis.arriving(forwards) + trellis.is_first
        leaving = trellis.leaving(backwards) + trellis.is_last
        ways_on = np.maximum(leaving[heads] - padded(backwards)[trellis.turns_back], _TINY)
        ways_here = np.maximum(arriving[tails] - padded(forwards)[trellis.turned_back], _TINY)

        through = np.where(trellis.is_first, leaving, trellis.arriving(forwards * ways_on))
        weight = np.maximum(through * appeal, _TINY)
        belief = weight / trellis.per_step(weight)[trellis.steps]
        claim = belief / appeal / (1 - boldness * belief)
        rivalry = trellis.per_square(claim)[trellis.squares] - boldness * claim
        # The root takes the mean of the old appeal and the new.
        appeal = np.clip(np.sqrt(appeal / rivalry), 1 / _MOST_APPEAL, _MOST_APPEAL)

        forwards = updated(forwards, appeal[tails] * ways_here)
        backwards = updated(backwards, appeal[heads] * ways_on)
    return belief
