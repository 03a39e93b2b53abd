"""The engine for large boards. Wherever stitching stalls, it looks at that place for a proof."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.graph import MoveGraph
from ktsat.core.instance import Instance
from ktsat.core.proof import Refutation
from ktsat.runtime.budget import Budget
from ktsat.runtime.stoppable import stoppably
from ktsat.solver import thresholds
from ktsat.solver.engine import (
    PLAIN_RULES,
    Engine,
    Job,
    NotYet,
    Outcome,
    Refuted,
    Toured,
    listed_edges,
    outcome_of,
)
from ktsat.solver.patching.odd_moves import TwistedStitcher, has_far_odd_seam
from ktsat.solver.patching.patcher import FIRST_EFFORT, Stitcher
from ktsat.solver.proofs.obvious import obvious_refutation

if TYPE_CHECKING:
    from ktsat.solver.proofs.prover import Prover

_QUICK_EFFORT = 16 * FIRST_EFFORT
_WINDOWS_FROM_EFFORT = 64 * FIRST_EFFORT  # Below this, more local search is cheaper than loading CP-SAT.
_THOROUGH_EFFORT = 8  # For each node.
_LEAST_EFFORT, _LARGE_EFFORT, _MOST_EFFORT = 2000, 500_000, 1 << 26  # Of a turn.
_CASES = 8  # Of a proof in a window.
_CASES_IN_A_GRAPH = 48  # A graph may hide a part like Petersen's, which takes about twenty.
_SMALL_WINDOW = 400
_NEARBY = 64  # Nodes.
_SHARD = 5  # Nodes. Merged cycles are seldom so short on average.


def quick_order(instance: Instance, budget: Budget) -> Array | None:
    """A tour of a plain question, if one comes easily. None says nothing about the board."""
    if instance.size < thresholds.STITCH_FROM or obvious_refutation(instance):
        return None
    stitcher = Stitcher(instance, budget)
    if not stitcher.cover():
        return None
    stitcher.merge(may_cover_anew=True)
    for _ in stitcher.stalls(_QUICK_EFFORT):
        pass
    return stitcher.order() if stitcher.cycles == 1 else None


def _share(job: Job) -> int:
    size = job.instance.size
    if job.choice is EngineChoice.CPSAT or size < thresholds.STITCH_FROM:
        return 0
    if size < thresholds.LARGE_FROM or 0 < listed_edges(job) <= thresholds.CUTS_EDGES_UP_TO:
        return 1
    return thresholds.STITCHING_TURNS


def _turns(job: Job) -> Iterator[Outcome]:
    if _seems_bound_to_a_colour(job.instance.graph):
        yield outcome_of(_prover(job.instance, job.budget).classic())
    yield from _turns_by_kind_of_board(job)


def _seems_bound_to_a_colour(graph: MoveGraph) -> bool:
    """Whether the board has both colours, and the moves near its first square reach only one, as a camel's do.

    Such a board is likely to be in pieces, which is much quicker to prove than each piece is to cover.
    """
    if not graph.is_chequered or graph.changes_colour or 0 in graph.colour_counts():
        return False
    colours = graph.colour(graph.around(np.array([graph.first_node()]), _NEARBY))
    return bool(colours.min() == colours.max())


def _turns_by_kind_of_board(job: Job) -> Iterator[Outcome]:
    if has_far_odd_seam(job.instance.graph):
        return stitching_turns(job, TwistedStitcher)
    return stitching_turns(job)


def stitching_turns(job: Job, kind: type[Stitcher] = Stitcher) -> Iterator[Outcome]:
    """Each turn starts afresh, with another seed and twice the effort."""
    instance = job.instance
    may_search_it_whole = thresholds.MODEL_FIRST_UP_TO < instance.size <= thresholds.WHOLE_PROOF_UP_TO
    for turn in itertools.count():
        effort = _first_effort(instance.size) * 2**turn
        budget = job.budget.part(seed=job.budget.seed + turn)
        stitcher = kind(instance, budget)
        if stitcher.cover():
            stitcher.merge(may_cover_anew=True)
            if turn == 0 and _is_shattered(stitcher) and (found := _prover(instance, budget).classic()):
                yield Refuted(found)
            yield _mend(instance, stitcher, min(effort, _MOST_EFFORT))
        else:
            yield outcome_of(_why_no_cover(instance, stitcher))
        if may_search_it_whole and effort >= _THOROUGH_EFFORT * instance.size:
            may_search_it_whole = False
            yield outcome_of(_prover(instance, job.budget).classic())


def _first_effort(size: int) -> int:
    """On a large board it is less than thorough: a fresh start is far cheaper, and often frees a stuck cycle."""
    thorough = max(_LEAST_EFFORT, _THOROUGH_EFFORT * size)
    return min(thorough, max(_LARGE_EFFORT, size))


def _is_shattered(stitcher: Stitcher) -> bool:
    """Whether hardly any cycles have merged, as in a 2x2xN box. One try at each costs more than a proof does."""
    if not thresholds.LARGE_FROM <= stitcher.size <= thresholds.SHATTERED_PROOF_UP_TO:
        return False
    return stitcher.size < _SHARD * stitcher.cycles


def _prover(instance: Instance, budget: Budget, nodes: Array | None = None) -> Prover:
    from ktsat.solver.proofs.prover import Prover  # It loads SciPy, which most tours never need.

    return Prover(instance, budget, nodes)


def _why_no_cover(instance: Instance, stitcher: Stitcher) -> Refutation | None:
    """A small window often shows why. If not, the failed search has the reason."""
    budget = stitcher.budget
    near_the_trouble = instance.graph.around(stitcher.trouble[:4], _NEARBY)
    if found := _prover(instance, budget, near_the_trouble).classic():
        return found
    needy, serving = stitcher.shortage()
    if len(needy) and (
        found := _prover(instance, budget, np.union1d(needy, serving)).shortage(needy, serving)
    ):
        return found
    return _prover(instance, budget).classic()


def _mend(instance: Instance, stitcher: Stitcher, most_effort: int) -> Outcome:
    """Mend until one cycle is left. Each time that stalls, look there for a proof, then ask CP-SAT."""
    graph, budget = instance.graph, stitcher.budget
    for effort in stitcher.stalls(most_effort):
        stuck = stitcher.smallest_cycle(16 * effort)
        size = 2 * len(stuck) + effort // 32
        surroundings = stoppably(partial(graph.around, stuck, size), budget, size)
        if found := _prover(instance, budget, surroundings).classic():
            return Refuted(found)
        if effort < _WINDOWS_FROM_EFFORT:
            continue
        from ktsat.solver.patching._windows import mend_window

        window = graph.around(stitcher.trouble, min(math.isqrt(effort) // 2, thresholds.LINEAR_UP_TO))
        if mend_window(stitcher, window, effort // 100):
            continue
        cases = _CASES if graph.is_chequered or len(window) > _SMALL_WINDOW else _CASES_IN_A_GRAPH
        outcome = outcome_of(_prover(instance, budget, window).linear(cases))
        if not isinstance(outcome, NotYet):
            return outcome
    if stitcher.cycles == 1:
        return Toured(stitcher.order())
    return NotYet()


STITCHING = Engine("stitching", PLAIN_RULES, _share, _turns)
