"""The engines that give the whole board to CP-SAT, as one AddCircuit. Each loads OR-Tools when its turn comes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import Any

from ktsat.runtime.errors import Undecided
from ktsat.solver.engine import LINEAR_UP_TO, Denied, Job, NotYet, Outcome, Toured, outcome_of

_LIMITS = ("max_time_in_seconds", "max_deterministic_time", "max_number_of_conflicts")


def by_cp_sat(job: Job) -> Iterator[Outcome]:
    """CP-SAT looks for a tour and the prover for a proof, each with three times the work of its last turn."""
    from ktsat.solver.cpsat.model import TourModel
    from ktsat.solver.cpsat.runner import Ending, circuit_settings, run

    instance, budget = job.instance, job.budget
    model = TourModel(instance, budget)
    prover = None
    for turn in itertools.count():
        budget.report("solving with CP-SAT")
        ending, solver = run(
            model.cp_model, budget.part(seed=budget.seed + turn), circuit_settings(instance.size, turn)
        )
        if ending is Ending.OPTIMAL:
            yield Toured(model.order_in(solver))
        if ending is Ending.UNKNOWN and turn == 0:
            yield NotYet()  # Patching finds most tours sooner than a proof fails.
        if prover is None:
            from ktsat.solver.proofs.prover import Prover

            prover = Prover(instance, budget)
            if classic := prover.classic():
                yield outcome_of(classic)
        if ending is Ending.INFEASIBLE:
            yield outcome_of(prover.after_a_no("CP-SAT"))
        else:
            yield outcome_of(prover.linear(8 * 3**turn) if instance.size <= LINEAR_UP_TO else None)


def by_cp_sat_with_rules(job: Job) -> Iterator[Outcome]:
    from ktsat.solver.cpsat.own_model import model_of
    from ktsat.solver.cpsat.runner import Ending, run

    budget, own = job.budget, job.instance.own_model
    model = model_of(job.instance, budget)
    parameters = {} if own is None else own.parameters
    has_a_limit = not parameters.keys().isdisjoint(_LIMITS)
    for turn, settings in enumerate(_settings_in_turn()):
        budget.report("solving with CP-SAT")
        settings = parameters if has_a_limit else settings | parameters
        ending, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
        if ending is Ending.UNKNOWN and has_a_limit:
            budget.check()
            raise Undecided("CP-SAT came to the limit in your parameters.")
        if ending is Ending.UNKNOWN:
            yield NotYet()
        elif ending is Ending.INFEASIBLE:
            yield Denied()
        else:
            order = model.order_in(solver)
            if own is not None:
                own.note(order, solver)
            yield Toured(order)


def _settings_in_turn() -> Iterator[dict[str, Any]]:
    """Each round has more conflicts than the last."""
    from ktsat.solver.cpsat.runner import LEAN

    conflicts, work = 3000, 0.5  # On a large board, few conflicts can take long.
    while True:
        limits = {"max_number_of_conflicts": conflicts, "max_deterministic_time": work}
        yield LEAN | limits
        yield limits | {"linearization_level": 0}
        yield limits | {"linearization_level": 2, "max_number_of_conflicts": conflicts // 10}
        conflicts, work = min(4 * conflicts, 1 << 60), 4 * work
