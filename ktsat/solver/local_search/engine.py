"""The engine for rules on steps: clues, squares in order, and a user's own. It finds tours, and can never say no.

It takes a *lead*, which is a tour that ignores those rules, and anneals it on how far they are from holding.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.moves import MoveRule
from ktsat.core.rules.rule import StepRule
from ktsat.core.rules.symmetric import Symmetric
from ktsat.runtime.budget import Budget
from ktsat.solver.distant_clues.routes import with_short_routes
from ktsat.solver.engine import Job, NotYet, Outcome, Toured
from ktsat.solver.local_search.annealer import Annealer
from ktsat.solver.local_search.costs import Cost, distance_from_clues
from ktsat.solver.local_search.misfit import Misfit
from ktsat.verifier.tours import tour_fault

_HOT, _COLD = 0.5, 0.1
_FIRST_HEATS = 4  # How many a turn passes through. Each later turn doubles them.
_ROOTS_A_HEAT = 2000
_NEAR_A_RULE = 100  # Nodes.
_EFFORT_FOR_A_LEAD = 8
_NUMBERINGS = 8  # That are tried, of a closed lead.


def by_annealing(job: Job) -> Iterator[Outcome]:
    """Each turn has a new lead, as one that meets the rules' squares in the wrong order can be hard to leave."""
    instance, own = job.instance, job.instance.own_model
    rules = _step_rules(instance)
    kept = replace(
        instance, rules=tuple(rule for rule in instance.rules if isinstance(rule, MoveRule | Symmetric))
    )
    speaks_of_steps = any(isinstance(term, int) for rule in rules for term in rule.factors)
    for turn in itertools.count():
        budget = job.budget.part(seed=job.budget.seed + turn)
        lead = _lead(job, kept, turn, budget)
        heats = min(_FIRST_HEATS * 2**turn, 10**6) if speaks_of_steps else 0
        order = None if lead is None else _steered(instance, kept, rules, lead, budget, heats)
        is_a_tour = order is not None and tour_fault(instance, order) is None
        if order is not None and is_a_tour and (own is None or own.confirms(order, instance, budget)):
            yield Toured(order)
        if not speaks_of_steps and own is not None:  # CP-SAT is quick with rules on arcs.
            return
        yield NotYet()


def _step_rules(instance: Instance) -> list[StepRule]:
    rules = [each for rule in instance.rules for each in rule.step_rules(instance.graph)]
    if instance.clue_steps():
        rules += distance_from_clues(sorted(instance.given_steps()))
    return rules if instance.own_model is None else rules + instance.own_model.step_rules()


def _lead(job: Job, kept: Instance, turn: int, budget: Budget) -> Array | None:
    """A tour with the rules that every exchange keeps."""
    if not kept.is_plain:
        outcome = job.search(kept, budget, _EFFORT_FOR_A_LEAD)
        return outcome.order if isinstance(outcome, Toured) else None
    question = (
        with_short_routes(job.instance, budget) if job.instance.clue_steps() else kept if turn else None
    )
    lead = None if question is None else job.quick_tour(question, budget)
    return job.lead if lead is None else lead


def _steered(
    instance: Instance, kept: Instance, rules: list[StepRule], lead: Array, budget: Budget, heats: int
) -> Array | None:
    order = min(_numberings(instance, lead, budget), key=lambda each: _misfit(instance, rules, each))
    if _misfit(instance, rules, order) == 0:
        return order
    annealer = Annealer(kept, order, Cost(of_steps=rules), budget)
    # A short stretch can change only beside its squares, so half of the roots lie there.
    named = np.unique([term for rule in rules for term in rule.factors if isinstance(term, int)] or order[:1])
    near = instance.graph.around(named, min(_NEAR_A_RULE * len(named), instance.size // 3))
    random = annealer.random.for_arrays()
    for heat in np.geomspace(_HOT, _COLD, heats).tolist():
        budget.report("steering a tour towards the rules")
        roots = np.column_stack([random.choice(each, _ROOTS_A_HEAT // 2) for each in (lead, near)]).ravel()
        heat *= 1 + annealer.misfit.total / len(rules)  # Far from home, it runs hotter.
        annealer.anneal(roots, 1, heat, heat)
        if annealer.misfit.total == 0:
            return annealer.order()
    return None


def _numberings(instance: Instance, lead: Array, budget: Budget) -> Iterator[Array]:
    """Some that the ends allow. The annealer keeps a closed tour's step 1, so that is chosen here."""
    if instance.binding_ends:
        yield lead
    elif not instance.closed:
        yield from (lead, lead[::-1])
    else:
        random = np.random.default_rng(budget.seed % 2**32)
        pins = instance.given_steps()[:1] or [(1, node) for node in instance.ordered_nodes()[:1]]
        for step, node in pins or [(1, node) for node in [lead[0], *random.choice(lead, _NUMBERINGS)]]:
            yield from (np.roll(way, step - 1 - np.argmax(way == node)) for way in (lead, lead[::-1]))


def _misfit(instance: Instance, rules: list[StepRule], order: Array) -> float:
    lowest_step = 1 if instance.closed else 0
    ring = order if instance.closed else np.append(instance.graph.hub, order)
    return Misfit(rules, ring, lowest_step, lowest_step).total
