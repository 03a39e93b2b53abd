"""The engines that give the whole board to CP-SAT, as one AddCircuit. Each loads OR-Tools when its turn comes."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ktsat.solver.engine import LINEAR_UP_TO, Denied, Job, NotYet, Outcome, Toured, outcome_of

if TYPE_CHECKING:
    from ktsat.solver.cpsat.model import TourModel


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


def by_cp_sat_with_rules(job: Job, model: TourModel | None = None) -> Iterator[Outcome]:
    """On the caller's `model`, if that has more in it than the question."""
    from ktsat.solver.cpsat.model import TourModel
    from ktsat.solver.cpsat.runner import Ending, run

    budget = job.budget
    model = model or TourModel(job.instance, budget)
    for turn, settings in enumerate(_settings_in_turn()):
        budget.report("solving with CP-SAT")
        ending, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
        if ending is Ending.UNKNOWN:
            yield NotYet()
        elif ending is Ending.INFEASIBLE:
            yield Denied()
        else:
            yield Toured(model.order_in(solver))


def _settings_in_turn() -> Iterator[dict[str, Any]]:
    """Each round has more conflicts than the last."""
    from ktsat.solver.cpsat.runner import LEAN

    conflicts = 3000
    while True:
        yield LEAN | {"max_number_of_conflicts": conflicts}
        yield {"linearization_level": 0, "max_number_of_conflicts": conflicts}
        yield {"linearization_level": 2, "max_number_of_conflicts": conflicts // 10}
        conflicts = min(4 * conflicts, 1 << 60)
