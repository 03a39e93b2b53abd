"""Striking out the candidates and links that no solution can use, as a person would, but everywhere at once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.traversal import components
from ktsat.runtime.budget import Budget
from ktsat.solver.dense_clues.trellis import NONE, Trellis, trellis_of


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


# What deduction leaves of a puzzle, in parts that share no square, and so can be solved one by one.

_SHORTEST_CIRCUIT = 3


@dataclass(frozen=True)
class Part:
    """A puzzle of its own, whose steps and squares are numbered afresh."""

    trellis: Trellis
    steps: Array  # For each of its steps, the place in the tour's order.
    nodes: Array  # For each of its squares, the node. They rise.


@dataclass(frozen=True)
class Remainder:
    order: Array  # The node of each step that is placed. The parts' steps are still to be filled in.
    parts: list[Part]  # The smallest first.


def remainder_of(instance: Instance, budget: Budget, most_candidates: int) -> Remainder | None:
    """None if deduction shows that there is no solution. Raises `TooLarge`."""
    given = instance.given_steps()
    if len({step for step, _ in given}) < len(given) or len({node for _, node in given}) < len(given):
        return None
    if instance.closed and instance.size < _SHORTEST_CIRCUIT:
        return None
    trellis = deduced(trellis_of(instance, budget, most_candidates), budget)
    if trellis is None:
        return None
    nodes = instance.graph.nodes()
    is_open = trellis.per_step()[trellis.steps] > 1
    order = np.full(instance.size, NONE)
    order[trellis.steps[~is_open]] = nodes[trellis.squares[~is_open]]
    # After deduction, a candidate beside a placed step has a link to it, so those links can be left out.
    parts = _split(trellis.keeping(is_open), nodes, budget)
    if any(len(part.steps) != len(part.nodes) for part in parts):
        return None
    return Remainder(order, sorted(parts, key=lambda part: len(part.trellis.steps)))


def _split(trellis: Trellis, nodes: Array, budget: Budget) -> list[Part]:
    if not len(trellis.steps):
        return []
    labels = _labels(trellis, budget)[trellis.steps]
    is_first = trellis.arriving() == 0
    is_last = trellis.leaving() == 0
    by_part = np.argsort(labels, kind="stable")
    links_by_part = np.argsort(labels[trellis.tails], kind="stable")
    later_labels = np.unique(labels)[1:]
    all_candidates = np.split(by_part, np.searchsorted(labels[by_part], later_labels))
    all_links = np.split(links_by_part, np.searchsorted(labels[trellis.tails[links_by_part]], later_labels))
    parts = []
    for candidates, links in zip(all_candidates, all_links, strict=True):
        budget.check()
        steps, own_steps = np.unique(trellis.steps[candidates], return_inverse=True)
        squares, own_squares = np.unique(trellis.squares[candidates], return_inverse=True)
        turns_back = trellis.turns_back[links]
        own = Trellis(
            size=len(steps),
            steps=own_steps,
            squares=own_squares,
            is_first=is_first[candidates],
            is_last=is_last[candidates],
            tails=np.searchsorted(candidates, trellis.tails[links]),
            heads=np.searchsorted(candidates, trellis.heads[links]),
            moves=trellis.moves[links],
            turns_back=np.where(turns_back == NONE, NONE, np.searchsorted(links, turns_back)),
        )
        parts.append(Part(own, steps, nodes[squares]))
    return parts


def _labels(trellis: Trellis, budget: Budget) -> Array:
    """For each step, a number that it shares with those to which links and shared squares join it."""
    a_step_on = np.zeros(trellis.size, dtype=np.int64)
    a_step_on[trellis.squares] = trellis.steps
    ones = np.concatenate((trellis.steps, trellis.steps[trellis.tails]))
    others = np.concatenate((a_step_on[trellis.squares], trellis.steps[trellis.heads]))
    return components(trellis.size, ones, others, budget)
