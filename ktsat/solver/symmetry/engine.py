"""The engines for symmetric tours: parity, which can only say no, and the searches for a lap.

This folder's `__init__.py` explains laps, ways, folds and sectors.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import Moves
from ktsat.runtime.budget import Budget
from ktsat.solver.engine import (
    CP_SAT_UP_TO,
    Certified,
    Denied,
    Job,
    NotYet,
    Outcome,
    Toured,
    in_turns,
    outcome_of,
)
from ktsat.solver.patching.patcher import patched_tour
from ktsat.solver.proofs.obvious import obvious_proof
from ktsat.solver.symmetry.laps import Way, ways_of
from ktsat.solver.symmetry.orbits import folds_of
from ktsat.solver.symmetry.parity import parity_certification
from ktsat.solver.symmetry.quotient_graph import Folded
from ktsat.solver.symmetry.sectors import lap_question

_TRIES_A_SECTOR = 2
_TRIES_WITH_CLUES = 6  # Each puts the clues at other steps of the lap. The folded graph knows no clues.
_TRIES_TO_MEND = 6


def by_parity(job: Job) -> Iterator[Outcome]:
    if found := parity_certification(job.instance, folds_of(job.instance)):
        yield Certified(found)


def by_laps(job: Job) -> Iterator[Outcome]:
    """For a large board."""
    return _tours(job, _laps_by_any_means)


def by_cp_sat_on_laps(job: Job) -> Iterator[Outcome]:
    return _tours(job, lambda way, job: _laps_by_cp_sat(Folded(way), job.budget))


def _tours(job: Job, laps_of: Callable[[Way, Job], Iterator[Outcome]]) -> Iterator[Outcome]:
    """The ways that parity leaves open take turns."""

    def tours_of(way: Way) -> Iterator[Outcome]:
        for lap in laps_of(way, job):
            if not isinstance(lap, Toured | NotYet):
                return
            yield (
                outcome_of(job.instance.renumbered(way.unfolded(lap.order)))
                if isinstance(lap, Toured)
                else lap
            )

    folds = folds_of(job.instance)
    if any(fold.moves_nothing for fold in folds):  # Then every tour is symmetric, and the lead will do.
        return
    yield from in_turns((tours_of(way), 1) for way in ways_of(job.instance, folds))
    yield Denied()


# The outcomes below speak of one way for the tour to be symmetric: each order is a lap, and a "no" ends that way.


def _laps_by_any_means(way: Way, job: Job) -> Iterator[Outcome]:
    """First in the sectors, and then on the folded graph too."""
    in_sectors = _laps_in_sectors(way, job)
    yield from itertools.islice(in_sectors, len(way.fold.sectors))
    job.budget.report("folding the board")
    folded = Folded(way)
    searches = [_laps_by_the_portfolio(folded, job), in_sectors]
    if len(folded.squares) <= CP_SAT_UP_TO:
        searches.append(_laps_by_cp_sat(folded, job.budget))
    yield from in_turns((search, 1) for search in searches)


def _laps_in_sectors(way: Way, job: Job) -> Iterator[Outcome]:
    tries = _TRIES_WITH_CLUES if way.instance.clue_steps() else _TRIES_A_SECTOR
    for seed in itertools.count(job.budget.seed):
        for sector in way.fold.sectors:
            random, budget = np.random.default_rng(seed % 2**32), job.budget.part(seed=seed)
            questions = filter(
                None, (lap_question(way, sector, random, near_ends=False) for _ in range(tries))
            )
            yield outcome_of(_first(job.quick_tour(question, budget) for question in questions))


def _laps_by_the_portfolio(folded: Folded, job: Job) -> Iterator[Outcome]:
    if folded.instance is None:
        yield Denied()
        return
    for effort in itertools.count(2):
        # Past all earlier turns' seeds.
        budget = job.budget.part(seed=job.budget.seed + effort * (effort - 1) // 2)
        outcome = job.search(folded.instance, budget, effort)
        if isinstance(outcome, Toured):
            path, is_a_lap = folded.lifted(outcome.order)
            outcome = outcome_of(path if is_a_lap else _mended(folded.way, path, budget))
        yield outcome


def _mended(way: Way, path: Array, budget: Budget) -> Array | None:
    """A lap on the squares of a path that does not unfold: give it other ends, and keep most of its moves."""
    domain = np.zeros(way.fold.graph.span, dtype=bool)
    domain[path] = True
    random = np.random.default_rng(budget.seed % 2**32)
    asked = (
        lap_question(way, domain, random, near_ends=attempt % 2 == 0) for attempt in range(_TRIES_TO_MEND)
    )
    questions = (question.plain() for question in asked if question is not None)
    return _first(
        patched_tour(each, budget, start=Moves(path[:-1], path[1:]))
        for each in questions
        if not obvious_proof(each, budget)
    )


def _first(laps: Iterator[Array | None]) -> Array | None:
    return next((lap for lap in laps if lap is not None), None)


def _laps_by_cp_sat(folded: Folded, budget: Budget) -> Iterator[Outcome]:
    instance = folded.instance
    if instance is not None and not obvious_proof(instance, budget):
        from ktsat.solver.cpsat.runner import Ending, circuit_settings, run

        model = folded.model(instance, budget)
        for turn in itertools.count():
            budget.report("solving the folded board with CP-SAT")
            settings = circuit_settings(instance.size, turn + 1)
            ending, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
            if ending is Ending.INFEASIBLE:
                break
            yield outcome_of(folded.lifted(model.order_in(solver))[0] if ending.has_solution else None)
    yield Denied()
