"""Splitting into cases until each has a weighing. Given time, this settles any board."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ktsat.core.board import Array
from ktsat.core.legacy import cells_along
from ktsat.core.proof import Refutation, Step
from ktsat.solving.proving.general import Case, Decisions, explain_weighings
from ktsat.solving.proving.linear import TOLERANCE, Relaxation
from ktsat.solving.proving.pieces import too_many_pieces
from ktsat.solving.proving.weighing import Weighing
from ktsat.solving.proving.window import Window

MAX_STEPS = 1_000_000
_SOLVES_PER_CASE = 6


@dataclass
class _Refuted:
    """A finished sub-proof: splits (as edges) and weighings in order, and the decisions that it leans on."""

    steps: list[int | Weighing]
    leans_on: set[int]


def split_cases(relaxation: Relaxation, most_cases: int) -> Refutation | Array | None:
    """A proof, a tour that turned up on the way, or None if the window or the allowance is too small."""
    window = relaxation.window
    decisions: Decisions = {}
    first_cases: dict[int, _Refuted] = {}
    for tried in range(min(most_cases, MAX_STEPS)):
        relaxation.budget.report("searching for a proof", tried)
        if (outcome := relaxation.settle(decisions, _SOLVES_PER_CASE * most_cases)) is None:
            return None
        if not isinstance(outcome, Weighing):
            doubt = np.minimum(outcome, 1 - outcome) * (window.heads != window.outside)
            if doubt.max() < TOLERANCE:
                return _tour(window, outcome > 0.5) if window.whole else None
            decisions[int(doubt.argmax())] = True
            continue
        worths = outcome.worths()
        done = _Refuted(
            [outcome],
            {edge for edge, used in decisions.items() if (worths[edge] < 0 if used else worths[edge] > 0)},
        )
        while decisions:
            edge, used = decisions.popitem()
            first = first_cases.pop(edge, None)
            if edge not in done.leans_on:
                continue  # This case holds without the split.
            if used or first is None:
                first_cases[edge], decisions[edge] = done, False
                break
            done = _Refuted([edge, *first.steps, *done.steps], (first.leans_on | done.leans_on) - {edge})
        else:
            return _proof(window, done.steps)
    return None


def _proof(window: Window, found: list[int | Weighing]) -> Refutation:
    if isinstance(found[0], Weighing):
        # The LP has often found a classic argument without knowing it.
        weights = found[0].weights
        for limit in np.unique(weights[weights < 0])[-3:]:
            if classic := too_many_pieces(window, np.flatnonzero(weights <= limit)):
                return classic
    steps: list[Step] = []
    cases: list[Case] = []
    decisions: Decisions = {}
    for each in found:
        if isinstance(each, Weighing):
            steps.append(each.step())
            cases.append((each, dict(decisions)))
            while decisions and not decisions[last := next(reversed(decisions))]:
                del decisions[last]
            if decisions:
                decisions[last] = False
        else:
            ends = [list(square) for square in window.squares([window.tails[each], window.heads[each]])]
            steps.append({"split": [*ends, "hub"][:2]})
            decisions[each] = True
    return explain_weighings(window, cases, steps)


def _tour(window: Window, used: Array) -> Array | None:
    edges = zip(window.tails[used].tolist(), window.heads[used].tolist(), strict=True)
    return window.problem.instance.renumbered(cells_along(window.cells, edges))
