"""The engines for symmetric tours: parity, which can only say no, and the searches of folding/."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.choices import EngineChoice
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule
from ktsat.core.rules.symmetric import Symmetric
from ktsat.runtime.budget import Budget
from ktsat.solver import thresholds
from ktsat.solver.distant_clues.engine import STEERING
from ktsat.solver.engine import (
    ANY_RULE,
    Certified,
    Denied,
    Engine,
    Job,
    NotYet,
    Outcome,
    Refuted,
    Toured,
)
from ktsat.solver.patching.engine import quick_order, stitching_turns
from ktsat.solver.patching.patcher import Stitcher
from ktsat.solver.proofs.obvious import obvious_refutation
from ktsat.solver.symmetry._levelling import LevellingStitcher
from ktsat.solver.symmetry._reusing import order_like
from ktsat.solver.symmetry.laps import Way, ways_of
from ktsat.solver.symmetry.orbits import folds_of
from ktsat.solver.symmetry.parity import parity_certification
from ktsat.solver.symmetry.quotient_graph import Folded
from ktsat.solver.symmetry.sectors import lap_question

# A lap or None for each turn. It ends only once it has shown that there is no lap.
Laps = Iterator[Array | None]

_TRIES_A_DOMAIN = 2
_TRIES_WITH_CLUES = 6  # Each puts the clues at other steps of the lap. The folded graph knows no clues.
_TRIES_TO_MEND = 6
_LATER_SEEDS = 1 << 20


def _if_symmetric(job: Job) -> int:
    return 1 if job.instance.rule(Symmetric) else 0


def _count_by_parity(job: Job) -> Iterator[Outcome]:
    if found := parity_certification(job.instance, folds_of(job.instance)):
        yield Certified(found)


def _share(job: Job) -> int:
    instance = job.instance
    if not _if_symmetric(job) or instance.size < thresholds.FOLD_FROM:
        return 0
    return 1 if instance.size <= thresholds.MODEL_FIRST_UP_TO else thresholds.FOLDING_TURNS


def folds_it_whole(job: Job) -> bool:
    """Whether folding will go on until it has the answer."""
    if job.choice is EngineChoice.CPSAT or not FOLDING.turns_a_round(job):
        return False
    return not any(fold.moves_nothing for fold in folds_of(job.instance))


def _turns(job: Job) -> Iterator[Outcome]:
    """The ways in which the tour could be symmetric take turns."""
    instance = job.instance
    folds = folds_of(instance)
    if any(fold.moves_nothing for fold in folds):
        return
    if job.lead is not None:  # The first seeds had their turns before the lead was sought.
        job = replace(job, budget=job.budget.part(seed=job.budget.seed + _LATER_SEEDS))
    searches = deque((way, _laps(way, job)) for way in ways_of(instance, folds))
    while searches:
        way, laps = searches.popleft()
        for lap in itertools.islice(laps, 1):
            yield NotYet() if lap is None else _numbered(instance, way.unfolded(lap))
            searches.append((way, laps))
    yield Denied()


def _numbered(instance: Instance, tour: Array) -> Outcome:
    order = instance.renumbered(tour)
    return NotYet() if order is None else Toured(order)


def _laps(way: Way, job: Job) -> Laps:
    """First in the sectors, and then on the folded graph, by stitching and by CP-SAT."""
    size = way.instance.size
    may_stitch = job.choice is EngineChoice.AUTO and size > thresholds.MODEL_FIRST_UP_TO
    if may_stitch:
        for sector in way.fold.sectors:
            yield _lap_within(way, sector, job.budget)
    job.budget.report("folding the board")
    folded = Folded(way)
    instance = folded.instance
    if instance is None or obvious_refutation(instance):
        return
    searches = []
    if may_stitch:
        searches += [_by_stitching(folded, instance, job.budget), _in_sectors(way, job.budget)]
    if not may_stitch or instance.size <= thresholds.MODEL_UP_TO:
        searches.append(_by_circuit(folded, instance, job.budget))
    for search in itertools.cycle(searches):
        turns = list(itertools.islice(search, 1))
        if not turns:
            return
        yield turns[0]


def _lap_within(way: Way, domain: Array, budget: Budget) -> Array | None:
    random = np.random.default_rng(budget.seed % 2**32)
    for _ in range(_TRIES_WITH_CLUES if way.instance.clue_steps() else _TRIES_A_DOMAIN):
        question = lap_question(way, domain, random, near_ends=False)
        if question is None:
            continue
        lap = quick_order(question.plain(), budget)
        if lap is not None and not question.is_plain:
            lap = _steered(Job(question, budget, lead=lap))
        if lap is not None:
            return lap
    return None


def _steered(job: Job) -> Array | None:
    """A lap that meets its clues, if one turn of steering finds one."""
    if not STEERING.turns_a_round(job):
        return None
    outcome = next(STEERING.turns(job), None)
    return outcome.order if isinstance(outcome, Toured) else None


def _in_sectors(way: Way, budget: Budget) -> Laps:
    for turn in itertools.count(1):
        for sector in way.fold.sectors:
            yield _lap_within(way, sector, budget.part(seed=budget.seed + turn))


def _by_stitching(folded: Folded, instance: Instance, budget: Budget) -> Laps:
    has_odd_moves = folded.fold.graph.changes_colour and folded.fold.swaps_colours
    kind = LevellingStitcher if has_odd_moves else Stitcher
    for turn, outcome in enumerate(stitching_turns(Job(instance, budget), kind)):
        if isinstance(outcome, Refuted):
            return
        if not isinstance(outcome, Toured):
            yield None
            continue
        path, is_a_lap = folded.lifted(outcome.order)
        yield path if is_a_lap else _mended(folded.way, path, budget.part(seed=budget.seed + turn))


def _mended(way: Way, path: Array, budget: Budget) -> Array | None:
    """A lap on the squares of a path that does not unfold: give it other ends, and keep most of its moves."""
    domain = np.zeros(way.fold.graph.span, dtype=bool)
    domain[path] = True
    random = np.random.default_rng(budget.seed % 2**32)
    for attempt in range(_TRIES_TO_MEND):
        question = lap_question(way, domain, random, near_ends=attempt % 2 == 0)
        if question is None:
            continue
        lap = order_like(path, question.plain(), budget)
        if lap is not None:
            return lap
    return None


def _by_circuit(folded: Folded, instance: Instance, budget: Budget) -> Laps:
    from ktsat.solver.cpsat.runner import LEAN, Ending, run
    from ktsat.solver.symmetry._circuit import lap_model

    model = lap_model(folded, instance, budget)
    for turn in itertools.count():
        budget.report("solving the folded board with CP-SAT")
        # No level wins everywhere: 0 finds tours fastest, and 2 refutes by counting.
        level = 2 if turn % 3 == 2 and instance.size <= thresholds.LINEAR_UP_TO else 0
        conflicts = (1000 + 2 * instance.size) * 2 ** min(turn, 40)
        settings = LEAN | {"linearization_level": level, "max_number_of_conflicts": conflicts}
        ending, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
        if ending is Ending.INFEASIBLE:
            return
        yield folded.lifted(model.order_in(solver))[0] if ending.has_solution else None


PARITY = Engine("parity", ANY_RULE, _if_symmetric, _count_by_parity)
FOLDING = Engine("folding", (Symmetric, Clues, MoveRule), _share, _turns)
