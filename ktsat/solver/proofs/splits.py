"""Splitting into cases until each has a weighing. Given time, this settles any board.

Where the LP has a solution in fractions, take the edge that is nearest to a half, and try it as used and
then as unused. The search is depth first. A split that a case's proof does not lean on is dropped, and its
other case is never tried. If that takes many cases, the search starts again in the order of dissection.py.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ktsat.checker import HUB, MAX_STEPS
from ktsat.core.board import Array
from ktsat.core.proof import Step
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.engine import LINEAR_UP_TO
from ktsat.solver.proofs.pieces import too_many_pieces
from ktsat.solver.proofs.subtour_lp import TOLERANCE, Relaxation
from ktsat.solver.proofs.weighing import Decisions, Weighing

_SOLVES_PER_CASE = 6
_CUTS_TRIED = 3
_CASES_BEFORE_DISSECTING = 40  # A proof that can be read has fewer.


@dataclass
class _Subproof:
    """Splits (as edges) and weighings in the order of a proof, and the decided edges that it leans on."""

    steps: list[int | Weighing]
    leans_on: set[int]


def split_cases(relaxation: Relaxation, most_cases: int) -> list[Step] | Array | None:
    """A proof, a tour that turned up on the way, or None if the window or the allowance is too small."""
    window = relaxation.window
    decisions: Decisions = {}
    first_cases: dict[int, _Subproof] = {}  # For each edge that is being tried as unused.
    cases_closed = 0
    ranks = None
    for tried in range(min(most_cases, MAX_STEPS)):
        relaxation.budget.report("searching for a proof", tried)
        outcome = relaxation.settle(decisions, _SOLVES_PER_CASE * most_cases)
        if outcome is None:
            return None
        if isinstance(outcome, Weighing):
            finished = _close_case(_subproof_of(outcome), decisions, first_cases)
            if finished is not None:
                return _proof(window, finished.steps)
            cases_closed += 1
            if cases_closed == _CASES_BEFORE_DISSECTING and window.size <= LINEAR_UP_TO:
                from ktsat.solver.proofs.split_order import dissection_ranks  # It loads SciPy.

                ranks = dissection_ranks(window, relaxation.budget)
                decisions, first_cases = {}, {}
        else:
            edge = _edge_to_split_on(window, outcome, ranks)
            if edge is None:
                return _tour(window, outcome)
            decisions[edge] = True
    return None


def _edge_to_split_on(window: CircuitGraph, fractions: Array, ranks: Array | None) -> int | None:
    """The most doubtful of those that rank first. None if each in the window is used wholly or not at all."""
    doubts = np.minimum(fractions, 1 - fractions)
    doubts[window.heads == window.outside] = 0
    if doubts.max() < TOLERANCE:
        return None
    if ranks is not None:
        doubts[ranks != ranks[doubts >= TOLERANCE].min()] = 0
    return int(doubts.argmax())


def _tour(window: CircuitGraph, fractions: Array) -> Array | None:
    if not window.whole:
        return None
    return window.tour_along(np.column_stack([window.tails, window.heads])[fractions > 0.5])


def _subproof_of(weighing: Weighing) -> _Subproof:
    """A weighing leans on the decisions that lower its available sum."""
    worths = weighing.worths()
    leans_on = set()
    for edge, is_used in weighing.decisions.items():
        if (is_used and worths[edge] < 0) or (not is_used and worths[edge] > 0):
            leans_on.add(edge)
    return _Subproof([weighing], leans_on)


def _close_case(done: _Subproof, decisions: Decisions, first_cases: dict[int, _Subproof]) -> _Subproof | None:
    """Move `decisions` on to the next case that is open. If there is none, return the whole proof."""
    while decisions:
        edge, is_used = decisions.popitem()
        first = first_cases.pop(edge, None)
        if edge not in done.leans_on:
            continue  # This case holds without the split.
        if is_used or first is None:
            first_cases[edge] = done
            decisions[edge] = False
            return None
        done = _Subproof([edge, *first.steps, *done.steps], (first.leans_on | done.leans_on) - {edge})
    return done


def _proof(window: CircuitGraph, found: list[int | Weighing]) -> list[Step]:
    if isinstance(found[0], Weighing):
        return [(_as_pieces(found[0]) or found[0]).step()]
    return [each.step() if isinstance(each, Weighing) else _split_step(window, each) for each in found]


def _as_pieces(weighing: Weighing) -> Weighing | None:
    """The LP has often found too many pieces without knowing it. Try removing its lightest squares."""
    weights = weighing.weights
    for limit in np.unique(weights[weights < 0])[-_CUTS_TRIED:]:
        if proof := too_many_pieces(weighing.window, np.flatnonzero(weights <= limit)):
            return proof
    return None


def _split_step(window: CircuitGraph, edge: int) -> Step:
    ends = window.graph.coordinates(window.in_graph(window.ends_of(edge))).tolist()
    if len(ends) == 1:
        ends.append(HUB)
    return {"split": ends}
