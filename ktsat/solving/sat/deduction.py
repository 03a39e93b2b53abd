"""Striking out the candidates and links that no solution can use, as a person would, but everywhere at once."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.solving.sat.trellis import NONE, Trellis


def deduced(trellis: Trellis, budget: Budget) -> Trellis | None:
    """What is left when no rule strikes out any more, or None if a step or a square has no candidate left."""
    while True:
        budget.check()
        if not trellis.has_room():
            return None
        candidates = _linked_both_ways(trellis) & _clear_of_singles(trellis)
        links = _leading_on(trellis)
        if candidates.all() and links.all():
            links = _clear_of_forced_moves(trellis)
            if links.all():
                return trellis
        trellis = trellis.keeping(candidates, links)


def _linked_both_ways(trellis: Trellis) -> Array:
    is_entered = (trellis.arriving() > 0) | trellis.is_first
    is_left = (trellis.leaving() > 0) | trellis.is_last
    return np.asarray(is_entered & is_left)


def _clear_of_singles(trellis: Trellis) -> Array:
    """A step with one square takes that square, and a square with one step takes that step."""
    is_single = (trellis.per_step()[trellis.steps] == 1) | (trellis.per_square()[trellis.squares] == 1)
    singles_met = trellis.per_step(is_single)[trellis.steps] + trellis.per_square(is_single)[trellis.squares]
    # A single meets itself twice. If it meets another, neither stays, and its step or square is left empty.
    return np.asarray(singles_met == np.where(is_single, 2, 0))


def _leading_on(trellis: Trellis) -> Array:
    """A link is of no use if the only way on, or the only way to it, is the same move in reverse."""
    must_turn_back = (trellis.leaving()[trellis.heads] == 1) & (trellis.turns_back != NONE)
    has_turned_back = (trellis.arriving()[trellis.tails] == 1) & (trellis.turned_back != NONE)
    return np.asarray(~(must_turn_back | has_turned_back))


def _clear_of_forced_moves(trellis: Trellis) -> Array:
    """A square with only two usable moves makes both, and so the squares at their other ends make them too."""
    left, entered = trellis.squares[trellis.tails], trellis.squares[trellis.heads]
    ends = np.full((2, trellis.moves.max(initial=0) + 1), trellis.size)  # An unusable move is on no square.
    ends[:, trellis.moves] = np.minimum(left, entered), np.maximum(left, entered)
    may_be_an_end = trellis.per_square(trellis.is_first | trellis.is_last) > 0
    has_no_choice = np.bincount(ends.ravel(), minlength=trellis.size + 1) <= 2
    has_no_choice[:-1] &= ~may_be_an_end
    has_no_choice[-1] = False
    is_forced = has_no_choice[ends[0]] | has_no_choice[ends[1]]
    forced_at = np.bincount(ends[:, is_forced].ravel(), minlength=trellis.size)

    # A link, with the best of the links on the far side of each of its squares, must make all that is forced there.
    makes = is_forced[trellis.moves].astype(np.int64)
    after = trellis.leaving(makes)[trellis.heads] > np.where(trellis.turns_back != NONE, makes, 0)
    before = trellis.arriving(makes)[trellis.tails] > np.where(trellis.turned_back != NONE, makes, 0)
    suits_head = np.where(after, makes + 1, makes) >= forced_at[entered]
    suits_tail = np.where(before, makes + 1, makes) >= forced_at[left]
    return np.asarray(suits_head & suits_tail)
