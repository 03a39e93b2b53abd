"""The engines that give the whole board to CP-SAT, as one AddCircuit."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ktsat.checker import MAX_STEPS
from ktsat.core.choices import EngineChoice
from ktsat.runtime.errors import Undecided
from ktsat.solver import thresholds
from ktsat.solver.distant_clues.engine import STEERING
from ktsat.solver.engine import (
    ANY_RULE,
    PLAIN_RULES,
    Denied,
    Engine,
    Job,
    NotYet,
    Outcome,
    Refuted,
    Toured,
    listed_edges,
    outcome_of,
)
from ktsat.solver.symmetry.engine import folds_it_whole

if TYPE_CHECKING:
    from ktsat.solver.proofs.prover import Prover


def _if_small_or_asked_for(job: Job) -> int:
    size = job.instance.size
    is_dense = listed_edges(job) > thresholds.MODEL_FIRST_EDGES_UP_TO
    is_small = (size <= thresholds.MODEL_FIRST_UP_TO and not is_dense) or size < thresholds.STITCH_FROM
    return 1 if is_small or job.choice is EngineChoice.CPSAT else 0


def _if_middling(job: Job) -> int:
    if _if_small_or_asked_for(job):
        return 0
    return 1 if job.instance.size <= thresholds.MODEL_UP_TO else 0


def _plain_turns(job: Job) -> Iterator[Outcome]:
    """CP-SAT looks for a tour and the prover for a proof, each with three times the work of its last turn."""
    from ktsat.solver.cpsat.model import TourModel
    from ktsat.solver.cpsat.runner import LEAN, Ending, run

    instance, budget = job.instance, job.budget
    model = TourModel(instance, budget)
    fits_an_lp = instance.size <= thresholds.LINEAR_UP_TO
    prover = None
    for turn in itertools.count():
        budget.report("solving with CP-SAT")
        # No level wins everywhere: 0 finds tours fastest, and 2 refutes by counting.
        level = 2 if turn % 3 == 2 and fits_an_lp else 0
        conflicts = (200 + 2 * instance.size) * 3**turn
        settings = LEAN | {"linearization_level": level, "max_number_of_conflicts": conflicts}
        ending, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
        if ending is Ending.OPTIMAL:
            yield Toured(model.order_in(solver))
        if ending is Ending.UNKNOWN and turn == 0:
            yield NotYet()  # Stitching finds most tours sooner than a proof fails.
        if prover is None:
            from ktsat.solver.proofs.prover import Prover

            prover = Prover(instance, budget)
            if classic := prover.classic():
                yield Refuted(classic)
        if ending is Ending.INFEASIBLE:
            yield proof_after_a_no(prover, "CP-SAT")
        elif fits_an_lp:
            yield outcome_of(prover.linear(8 * 3**turn))
        else:
            yield NotYet()


def proof_after_a_no(prover: Prover, solver_name: str) -> Outcome:
    """A solver's word is not enough: they have been wrong before."""
    found = prover.linear(MAX_STEPS)
    if found is None:
        raise Undecided(
            f"{solver_name} finds no tour, but a proof would be past the limit of {MAX_STEPS:,} steps."
        )
    return outcome_of(found)


def _if_there_are_rules(job: Job) -> int:
    """However large the board, if no other engine takes those rules."""
    if job.instance.is_plain:
        return 0
    is_hopeless = job.instance.size > thresholds.MODEL_UP_TO
    if is_hopeless and folds_it_whole(job):
        return 0
    return 0 if is_hopeless and STEERING.turns_a_round(job) else 1


def _turns_with_rules(job: Job) -> Iterator[Outcome]:
    from ktsat.solver.cpsat.model import TourModel
    from ktsat.solver.cpsat.runner import Ending, run

    budget = job.budget
    model = job.model or TourModel(job.instance, budget)
    for turn, settings in enumerate(_portfolio()):
        budget.report("solving with CP-SAT")
        ending, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
        if ending is Ending.UNKNOWN:
            yield NotYet()
        elif ending is Ending.INFEASIBLE:
            yield Denied()
        else:
            yield Toured(model.order_in(solver))


def _portfolio() -> Iterator[dict[str, Any]]:
    """Settings to try in turn, each round with more conflicts than the last."""
    from ktsat.solver.cpsat.runner import LEAN

    conflicts = 3000
    while True:
        yield LEAN | {"max_number_of_conflicts": conflicts}
        yield {"linearization_level": 0, "max_number_of_conflicts": conflicts}
        yield {"linearization_level": 2, "max_number_of_conflicts": conflicts // 10}
        conflicts = min(4 * conflicts, 1 << 60)


CIRCUIT_FIRST = Engine("cpsat", PLAIN_RULES, _if_small_or_asked_for, _plain_turns)
CIRCUIT_LAST = Engine("cpsat", PLAIN_RULES, _if_middling, _plain_turns)
CIRCUIT_WITH_RULES = Engine("cpsat", ANY_RULE, _if_there_are_rules, _turns_with_rules)
