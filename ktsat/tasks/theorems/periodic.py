"""Proofs that a strip has no tour at any length, by weighings with a block of columns that repeats.

There are two sources. A linear program with the period built in gives the lightest weighing that needs no
region. And the ordinary proof of one long board is stretched, at each place and period, until it holds; the
program then tries to lighten it, with the same regions. The weighing with the least to read wins.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ktsat import theorem_checker
from ktsat.core.board import Board
from ktsat.core.budget import Budget
from ktsat.core.problem import Problem
from ktsat.core.proof import Refutation
from ktsat.tasks.theorems.periodic_weighing import Part, PeriodicWeighing, Strip

_LEAPS_IN_AN_END = 2  # The linear program's template has room for so many on each side of the block.
_LEAPS_IN_A_PERIOD = 4
_MOST_CASES = 8  # For the ordinary prover. A board that has a tour uses them all up.


def periodic_parts(leap: tuple[int, int], closed: bool, rows: int, cols: int, budget: Budget) -> list[Part]:
    """Checked parts for as many lengths as can be had, given a long board `rows x cols` with no tour."""
    strip = Strip(leap, closed, rows)
    found: list[PeriodicWeighing] = []
    length = cols
    while length < cols + math.lcm(2, *(each.period for each in found)):
        if not strip.has_unequal_colours(length) and not any(each.is_in_step(length) for each in found):
            weighing = _best_for(strip, length, budget.part(quiet=True))
            if weighing and _is_accepted(weighing):
                found = [each for each in found if not weighing.includes(each)] + [weighing]
        length += 1
    return [weighing.part() for weighing in found]


def _best_for(strip: Strip, cols: int, budget: Budget) -> PeriodicWeighing | None:
    """The lightest weighing found for long boards whose lengths differ from `cols` by whole periods."""
    weighings = [*_from_programs(strip, cols, budget), *_from_stretching(strip, cols, budget)]
    return min(weighings, key=PeriodicWeighing.bulk, default=None)


def _from_programs(strip: Strip, cols: int, budget: Budget) -> Iterator[PeriodicWeighing]:
    end = _LEAPS_IN_AN_END * strip.reach
    for period in (1, 2):
        weights = np.zeros((strip.rows, 2 * end + period + cols % period), dtype=np.int64)
        if weighing := _lightened(PeriodicWeighing(strip, weights, 0, (), end, period), budget):
            yield weighing
            if weighing.is_local:
                return


def _lightened(frame: PeriodicWeighing, budget: Budget) -> PeriodicWeighing | None:
    from ktsat.tasks.theorems.periodic_program import lightest  # It loads SciPy.

    weighing = lightest(frame, budget)
    return weighing and weighing.from_its_shortest()


def _from_stretching(strip: Strip, cols: int, budget: Budget) -> Iterator[PeriodicWeighing]:
    ordinary = _ordinary_weighing(strip, cols, budget)
    if ordinary is None:
        return
    for period in range(1, _LEAPS_IN_A_PERIOD * strip.reach + 1):
        for left in sorted(range(cols - period + 1), key=lambda left: abs(2 * left - cols)):
            budget.check()
            stretched = replace(ordinary, left=left, period=period)
            if stretched.holds_when_long() and (weighing := stretched.from_its_shortest()):
                yield weighing
                if lighter := _lightened(weighing, budget):
                    yield lighter
                return


def _ordinary_weighing(strip: Strip, cols: int, budget: Budget) -> PeriodicWeighing | None:
    # These load SciPy.
    from ktsat.solving.proving.obvious import obvious_refutation
    from ktsat.solving.proving.prover import Prover

    instance = Problem(Board.rectangle(strip.rows, cols), closed=strip.closed, piece=strip.leap).instance
    prover = Prover(instance, budget)
    proof = obvious_refutation(instance) or prover.classic() or prover.linear(_MOST_CASES)
    if isinstance(proof, Refutation) and len(proof.steps) == 1:
        return PeriodicWeighing.of_step(strip, cols, proof.steps[0])
    return None


def _is_accepted(weighing: PeriodicWeighing) -> bool:
    strip = weighing.strip
    claim = theorem_checker.Claim({"leap": list(strip.leap), "closed": strip.closed})
    try:
        theorem_checker.check_part(claim, weighing.part(), [])
    except (theorem_checker.Fault, theorem_checker.BadInput):
        return False
    return True
