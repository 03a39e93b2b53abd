"""The engine for large boards. Wherever patching stalls, it looks at that place for a proof."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ktsat.core.board import Array
from ktsat.core.proof import Step
from ktsat.solver.engine import LINEAR_UP_TO, Job, NotYet, Outcome, outcome_of
from ktsat.solver.patching.patcher import FIRST_EFFORT, LIGHT_EFFORT, Patcher
from ktsat.solver.two_factor.odd_moves import complete
from ktsat.solver.two_factor.two_factor import TwoFactor

if TYPE_CHECKING:
    from ktsat.solver.proofs.prover import Prover

# Effort is counted in steps of search for each cycle.
_WINDOWS_FROM_EFFORT = 64 * FIRST_EFFORT  # Below this, more k-opt is cheaper than loading CP-SAT.
_THOROUGH_EFFORT = 8  # For each node.
_WORK_A_CYCLE = 40  # Of one light try at it.
_LEAST_EFFORT, _LARGE_EFFORT, _MOST_EFFORT = 2000, 500_000, 1 << 26  # Of a turn.

# What holds a cycle shut can lie far from it. Up to here, one search of the whole board for that is affordable.
_WHOLE_PROOF_UP_TO = 400_000
_CASES = 8  # Of a proof in a window.
_CASES_IN_A_GRAPH = 48  # A graph may hide a part like Petersen's, which takes about twenty.
_SMALL_WINDOW = 400
_NEARBY = 64  # Nodes.


def by_patching(job: Job) -> Iterator[Outcome]:
    """Each round starts afresh, with another seed and twice the effort."""
    instance = job.instance
    was_searched_whole = False
    for round_number in itertools.count():
        effort = _first_effort(instance.size) * 2**round_number
        factor = TwoFactor(instance, job.budget.part(seed=job.budget.seed + round_number))
        patcher = Patcher(factor, may_start_again=True) if complete(factor) else None
        if round_number == 0 and not job.prove:  # A light try for a tour is often all that is wanted.
            yield outcome_of(None if patcher is None else patcher.tour_after(LIGHT_EFFORT))
        if patcher is None:
            yield outcome_of(_why_no_two_factor(factor))
            continue
        # The whole board is searched for a proof once mending has cost as much, or is about to. The last is so
        # where hardly any cycles have merged, as in a 2x2xN box.
        work_done = effort // 2 if round_number and instance.size <= _WHOLE_PROOF_UP_TO else 0
        work_ahead = _WORK_A_CYCLE * (patcher.cycles - 1)
        if not was_searched_whole and work_done + work_ahead >= _THOROUGH_EFFORT * instance.size:
            was_searched_whole = True
            if found := _prover(factor).classic():
                yield outcome_of(found)
        yield _mend(patcher, min(effort, _MOST_EFFORT))


def _first_effort(size: int) -> int:
    """On a large board it is less than thorough: a fresh start is far cheaper, and often frees a stuck cycle."""
    thorough = max(_LEAST_EFFORT, _THOROUGH_EFFORT * size)
    return min(thorough, max(_LARGE_EFFORT, size))


def _prover(factor: TwoFactor, nodes: Array | None = None) -> Prover:
    from ktsat.solver.proofs.prover import Prover  # Most tours never need it.

    return Prover(factor.instance, factor.budget, nodes)


def _why_no_two_factor(factor: TwoFactor) -> Step | None:
    """A small window often shows why. If not, the failed search has the reason."""
    near_the_trouble = factor.instance.graph.around(factor.trouble[:4], _NEARBY)
    if found := _prover(factor, near_the_trouble).classic():
        return found
    needy, serving = factor.shortage()
    if len(needy) and (found := _prover(factor, np.union1d(needy, serving)).shortage(needy, serving)):
        return found
    return _prover(factor).classic()


def _mend(patcher: Patcher, most_effort: int) -> Outcome:
    """Mend until one cycle is left. Each time that stalls, look there for a proof, then ask CP-SAT."""
    factor = patcher.factor
    graph = factor.instance.graph
    for effort in patcher.stalls(most_effort):
        stuck = patcher.smallest_cycle(16 * effort)
        surroundings = graph.around(stuck, 2 * len(stuck) + effort // 32, factor.budget)
        if found := _prover(factor, surroundings).classic():
            return outcome_of(found)
        if effort < _WINDOWS_FROM_EFFORT:
            continue
        window = graph.around(patcher.trouble, min(math.isqrt(effort) // 2, LINEAR_UP_TO))
        if patcher.mend_window(window, effort // 100):
            continue
        cases = _CASES if graph.is_chequered or len(window) > _SMALL_WINDOW else _CASES_IN_A_GRAPH
        outcome = outcome_of(_prover(factor, window).linear(cases))
        if not isinstance(outcome, NotYet):
            return outcome
    return outcome_of(patcher.tour())
