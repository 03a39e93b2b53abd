"""Words for proofs that follow no classic argument: the weights on the board, and the cases of a split."""

from __future__ import annotations

import string

import numpy as np

from ktsat.core.board import Array
from ktsat.core.figure import Figure, Mark
from ktsat.core.proof import Refutation, Step
from ktsat.core.words import listed, square_names
from ktsat.solving.proving.weighing import Weighing
from ktsat.solving.proving.window import Window

Decisions = dict[int, bool]  # edge -> used or unused
Case = tuple[Weighing, Decisions]

_CASES_SHOWN = 8


def decided(window: Window, decisions: Decisions) -> tuple[Array, Array]:
    used, unused = window.given.copy(), np.zeros_like(window.given)
    for edge, choice in decisions.items():
        (used if choice else unused)[edge] = True
    return used, unused


def explain_weighings(window: Window, cases: list[Case], steps: list[Step]) -> Refutation:
    figures = tuple(_figure(case, number) for number, case in enumerate(cases[:_CASES_SHOWN], len(cases) > 1))
    reason = "Give each square the weight shown (0 where there is none), and let a move be worth its two ends"
    if any(weighing.regions for weighing, _ in cases):
        reason += ", plus the weight of each lettered region that it enters or leaves"
    reason += ". A tour has two moves at each square"
    if any(weighing.regions for weighing, _ in cases):
        reason += ", and at least two across each region's border"
    reason += ", so its moves are worth at least twice all the weights. "
    if not window.problem.closed:
        reason += "(Its two ends count as moves to one more point, the hub.) "
    if len(cases) == 1:
        required, available = _sums(cases[0])
        reason += f"That is {required:,}. But the best possible choice of moves is worth only {available:,}."
        return Refutation(steps, "weighing", reason, figures)
    shown = f", of which the first {_CASES_SHOWN} are drawn" if len(cases) > _CASES_SHOWN else ""
    reason = f"Any tour falls under one of {len(cases):,} cases{shown}. {reason}"
    reason += "In every case, the best possible choice of moves is worth less."
    return Refutation(steps, "cases", reason, figures)


def _sums(case: Case) -> tuple[int, int]:
    weighing, decisions = case
    return weighing.required, weighing.required - weighing.margin(*decided(weighing.window, decisions))


def _figure(case: Case, number: int) -> Figure:
    weighing, decisions = case
    window, weights = weighing.window, weighing.weights
    caption = "Required {:,}, available {:,}.".format(*_sums(case))
    if weights[window.hub]:
        caption += f" The hub weighs {weights[window.hub]:,}."
    if decisions:
        caption = (
            f"Case {number}: {listed(_decision(window, *each) for each in decisions.items())}. {caption}"
        )
    marks = tuple(
        Mark(string.ascii_lowercase[index % 26], f"a region of weight {weight:,}", window.squares(region))
        for index, (weight, region) in enumerate(weighing.regions)
    )
    weighed = np.flatnonzero(weights[: window.size])
    used, unused = (
        window.drawn([edge for edge in decisions if decisions[edge] == choice]) for choice in (True, False)
    )
    numbers = tuple(zip(window.squares(weighed), weights[weighed].tolist(), strict=True))
    return Figure(marks, used, unused, numbers, caption=caption, moves_are="used")


def _decision(window: Window, edge: int, used: bool) -> str:
    ends = [square_names([square]) for square in window.squares([window.tails[edge], window.heads[edge]])]
    negation = "" if used else "not "
    return f"{ends[0]} is {negation}an end" if len(ends) == 1 else f"{ends[0]}-{ends[1]} is {negation}used"
