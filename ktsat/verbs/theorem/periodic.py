"""Proofs that a strip has no tour at any length, by weighings with a block of columns that repeats.

They have two sources. One is a linear program with the period built in. The other is the classic argument
against one long board, stretched at each place and period until it holds. The weighing with the least to read
wins. Only if neither gives one does the program look for regions of its own, which takes longer.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from ktsat import theorem_checker
from ktsat.core.board import Board
from ktsat.core.problem import Problem
from ktsat.runtime.budget import Budget
from ktsat.solver.proofs.obvious import obvious_proof
from ktsat.solver.proofs.prover import Prover
from ktsat.verbs.theorem.periodic_weighing import Part, PeriodicWeighing, Strip

_LEAPS_IN_AN_END = 2  # The linear program's template has room for so many on each side of the block.
_LEAPS_IN_A_PERIOD = 4  # The longest block that is stretched.


def periodic_parts(leap: tuple[int, int], closed: bool, rows: int, cols: int, budget: Budget) -> list[Part]:
    """Checked parts for as many lengths as can be had. `rows x cols` is a long board that may have no tour."""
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
    from ktsat.verbs.theorem.periodic_program import lightest, with_regions  # It loads SciPy.

    stretched = _stretched(strip, cols, budget)
    if not strip.has_moves:
        return stretched
    frames = [_frame(strip, cols, 1), _frame(strip, cols, 2)]
    found = [stretched, *(lightest(frame, budget) for frame in [*frames, stretched] if frame)]
    if not any(found) and (frame := with_regions(frames[-1], budget)):
        found.append(lightest(frame, budget))
    shortened = (weighing.from_its_shortest() for weighing in found if weighing)
    return min(filter(None, shortened), key=PeriodicWeighing.bulk, default=None)


def _frame(strip: Strip, cols: int, period: int) -> PeriodicWeighing:
    """A template without weights, in step with this length."""
    end = _LEAPS_IN_AN_END * strip.reach
    return PeriodicWeighing.blank(strip, end, period, end + (cols - 2 * end) % period)


def _stretched(strip: Strip, cols: int, budget: Budget) -> PeriodicWeighing | None:
    for weighing in _with_each_block(strip, cols, budget):
        budget.check()
        if weighing.holds_when_long():
            return weighing.from_its_shortest()
    return None


def _with_each_block(strip: Strip, cols: int, budget: Budget) -> Iterator[PeriodicWeighing]:
    """The classic weighing of this board, if it has one. Short blocks come first, and those near the middle."""
    instance = Problem(Board.rectangle(strip.rows, cols), closed=strip.closed, piece=strip.leap).instance
    proof = obvious_proof(instance, budget) or Prover(instance, budget).classic()
    if proof is None:
        return
    ordinary = PeriodicWeighing.of_step(strip, cols, proof)
    for period in range(1, _LEAPS_IN_A_PERIOD * strip.reach + 1):
        for left in sorted(range(cols - period + 1), key=lambda left: abs(2 * left - cols)):
            yield replace(ordinary, left=left, period=period)


def _is_accepted(weighing: PeriodicWeighing) -> bool:
    claim = theorem_checker.Claim({"leap": list(weighing.strip.leap), "closed": weighing.strip.closed})
    try:
        theorem_checker.check_part(claim, weighing.part(), [])
    except (theorem_checker.Fault, theorem_checker.BadInput):
        return False
    return True
