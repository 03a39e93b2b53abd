"""The engine for clues with long gaps between them. It finds tours, and can never say no."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.moves import Use
from ktsat.runtime.budget import Budget
from ktsat.solver.distant_clues.growth import grown
from ktsat.solver.distant_clues.pins import pinned, with_forced_ends, without_used_moves
from ktsat.solver.distant_clues.routes import with_short_routes
from ktsat.solver.engine import Job, Outcome, outcome_of
from ktsat.solver.local_search.annealer import Annealer
from ktsat.solver.local_search.costs import distance_from_clues
from ktsat.verifier.tours import tour_fault

_PATIENCE, _MOST_PATIENCE = 50, 400  # Rounds of growing without progress. Past that, a fresh start is better.
_GROWING_ALONE = 2  # The first turns, which mostly suffice.


_ANNEAL_MOST_CLUES = 200  # Each exchange looks at every clue.
# From so many nodes it has a turn before any growth, and one more for each doubling.
_ANNEAL_FIRST_FROM = 25_000
_HOT, _COLD = 0.5, 0.1
_FIRST_HEATS = 4  # How many a turn passes through. Each later turn doubles them.
_ROOTS_A_HEAT = 2000
_NEAR_A_CLUE = 100  # Nodes.


def by_growth_and_annealing(job: Job) -> Iterator[Outcome]:
    """Growth is the surer way. But it costs the whole board, and needs short cycles in the graph."""
    annealings = iter(()) if len(job.instance.clue_steps()) > _ANNEAL_MOST_CLUES else _annealings(job)
    head_start = (job.instance.size // _ANNEAL_FIRST_FROM).bit_length()
    yield from map(outcome_of, itertools.islice(annealings, head_start))
    seeds = itertools.count(job.budget.seed)
    for turn in itertools.count():
        order = _grow(job, turn, seeds)
        if order is None and turn >= _GROWING_ALONE:
            order = next(annealings, None)
        yield outcome_of(order)


def _annealings(job: Job) -> Iterator[Array | None]:
    """Each begins from a new tour, as one that meets the clues in the wrong order is hard to leave."""
    assert job.lead is not None
    for turn in itertools.count():
        budget = job.budget.part(seed=job.budget.seed + turn)
        question = with_short_routes(job.instance, budget)
        lead = None if question is None else job.quick_tour(question, budget)
        yield steered(job.instance, job.lead if lead is None else lead, budget, _FIRST_HEATS * 2**turn)


def steered(instance: Instance, lead: Array, budget: Budget, heats: int) -> Array | None:
    """Anneal a tour that ignores the clues, on how far they are from their steps."""
    plain, given = instance.plain(), sorted(instance.given_steps())
    if instance.closed and instance.start is None:  # The annealer keeps step 1, so let that be a clue.
        first_step, first = given[0]
        given = [(step - first_step + 1, node) for step, node in given]
        lead = np.roll(lead, -int(np.argmax(lead == first)))
    cost, orders = distance_from_clues(given), [lead]
    if not instance.binding_ends:
        orders.append(np.roll(lead[::-1], 1 if instance.closed else 0))
    annealer = min(
        (Annealer(plain, order, cost, budget) for order in orders), key=lambda each: each.misfit.total
    )

    # Short stretches can change only beside their clues, so half of the roots lie there.
    near = instance.graph.around(instance.given_nodes(), min(_NEAR_A_CLUE * len(given), instance.size // 3))
    random = annealer.random.for_arrays()
    for heat in np.geomspace(_HOT, _COLD, min(heats, 10**6)).tolist():
        budget.report("steering towards the clues")
        roots = np.column_stack([random.choice(each, _ROOTS_A_HEAT // 2) for each in (lead, near)]).ravel()
        heat *= 1 + annealer.misfit.total / len(given)  # Far from home, it runs hotter.
        annealer.anneal(roots, 1, heat, heat)
        if annealer.misfit.total == 0:
            return instance.renumbered(annealer.order())
    return None


def _grow(job: Job, turn: int, seeds: Iterator[int]) -> Array | None:
    """Each turn makes one attempt more than the last, and with more patience."""
    patience = min(_PATIENCE * (turn + 1), _MOST_PATIENCE)
    for seed in itertools.islice(seeds, turn + 1):
        order = _grown(job.instance, job.budget.part(seed=seed), patience)
        # Steps in a row are joined without a search, and so perhaps by a move to avoid.
        if order is not None and tour_fault(job.instance, order) is None:
            return order
    return None


def _grown(instance: Instance, budget: Budget, patience: int) -> Array | None:
    """Growing keeps off the moves to avoid. Moves to use become clues, with a first tour as the guide."""
    chance = random.Random(budget.seed)
    instance = with_forced_ends(instance, chance)
    if instance.rule(Use) is None:
        return grown(instance, budget, patience)
    guide = grown(without_used_moves(instance), budget, patience)
    if guide is None:
        return None
    by_clues = pinned(instance, guide, chance)
    if by_clues is None:
        return None
    return grown(by_clues, budget, patience)
