"""Which engine runs when, for a problem without clues, symmetry or custom rules.

Searching for a tour and searching for a proof take turns, with allowances that grow and are counted in
work, not seconds, so that the same seed gives the same answer.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.core.graph import around
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof
from ktsat.core.tour import Tour
from ktsat.solving.proving.obvious import obvious_proof
from ktsat.solving.stitching.covering import COMPILE_FROM
from ktsat.solving.stitching.stitcher import FIRST_EFFORT, Stitcher

if TYPE_CHECKING:
    from ktsat.solving.proving.prover import Prover

Outcome = Tour | Proof | None

ORDINARY = 300  # Squares. Up to here, the whole board goes to CP-SAT first.
LINEAR_UP_TO = 3000  # Squares in one linear program.
MODEL_UP_TO = 20_000  # Squares. Past this, one model of the whole board is hopeless.


def find(problem: Problem, budget: Budget, engine: str = "auto") -> tuple[Tour | Proof, str]:
    """A tour or a proof, not yet verified, and the name of what found it."""
    if proof := obvious_proof(problem):
        return proof, "prover"
    size = len(problem.board)
    modelled = zip(_by_model(problem, budget), itertools.repeat("cpsat"))
    stitched = zip(_by_stitching(problem, budget), itertools.repeat("stitching"))
    if engine == "cpsat" or size < 4:
        turns = [modelled]
    elif size <= ORDINARY:
        turns = [modelled, stitched]
    else:
        # One turn of CP-SAT on thousands of squares costs as much as many fresh starts of stitching.
        turns = [stitched] * (8 if size >= COMPILE_FROM else 1) + [modelled] * (size <= MODEL_UP_TO)
    for turn in itertools.cycle(turns):
        outcome, name = next(turn)
        if outcome is not None:
            return outcome, "prover" if isinstance(outcome, Proof) else name
    raise AssertionError("unreachable")


def quick_tour(problem: Problem, budget: Budget, effort: int = 16 * FIRST_EFFORT) -> Tour | None:
    """A tour by stitching alone, if one comes easily. None says nothing about the board."""
    if len(problem.board) < 4 or obvious_proof(problem):
        return None
    stitcher = Stitcher(problem, budget)
    if not stitcher.cover():
        return None
    stitcher.merge()
    for _ in stitcher.stalls(effort):
        pass
    return stitcher.tour() if stitcher.cycles == 1 else None


def _prover(problem: Problem, budget: Budget, cells: Array | None = None) -> Prover:
    from ktsat.solving.proving.prover import Prover

    return Prover(problem, budget, cells)


def _by_model(problem: Problem, budget: Budget) -> Iterator[Outcome]:
    from ktsat.solving.cpsat.model import Model, read_tour
    from ktsat.solving.cpsat.run import LEAN, run

    model = Model(problem, budget)
    size = len(problem.board)
    prover = None
    for turn in itertools.count():
        budget.report("solving with CP-SAT")
        # No level wins everywhere: 0 finds tours fastest, and 2 refutes by counting.
        level = 2 if turn % 3 == 2 and size <= LINEAR_UP_TO else 0
        settings = LEAN | {
            "linearization_level": level,
            "max_number_of_conflicts": (200 + 2 * size) * 3**turn,
        }
        status, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
        if status == "optimal":
            yield read_tour(model, solver)
        if status == "unknown" and not turn:
            yield None  # Stitching finds most tours sooner than a proof fails.
        if prover is None:
            prover = _prover(problem, budget)
            if proof := prover.classic():
                yield proof
        if status == "infeasible":
            # Its word is not enough: it has been wrong before.
            if (outcome := prover.linear(10**6)) is None:
                raise Undecided(
                    "CP-SAT finds no tour, but a proof would be past the limit of 1,000,000 steps."
                )
            yield outcome
        yield prover.linear(8 * 3**turn) if size <= LINEAR_UP_TO else None


def _by_stitching(problem: Problem, budget: Budget) -> Iterator[Outcome]:
    for turn in itertools.count():
        stitcher = Stitcher(problem, budget.part(seed=budget.seed + turn))
        if stitcher.cover():
            stitcher.merge()
            yield _mend(stitcher, min(max(2000, 8 * len(problem.board)) << turn, 1 << 26))
        else:
            yield _proof_near(stitcher)
        if not turn and ORDINARY < len(problem.board) <= 20 * MODEL_UP_TO:
            yield _prover(problem, budget).classic()  # What holds a cycle shut can lie far from it.


def _proof_near(stitcher: Stitcher) -> Proof | None:
    """Where there is no cover, a small window often shows why. If not, the failed search has the reason."""
    problem, budget = stitcher.problem, stitcher.budget
    if proof := _prover(problem, budget, around(problem, stitcher.trouble[:4], 64)).classic():
        return proof
    needy, serving = stitcher.shortage()
    if len(needy) and (
        proof := _prover(problem, budget, np.union1d(needy, serving)).shortage(needy, serving)
    ):
        return proof
    return _prover(problem, budget).classic()


def _mend(stitcher: Stitcher, most_effort: int) -> Outcome:
    """Mend until one cycle is left. Each time that stalls, look there for a proof, then ask CP-SAT."""
    problem, budget = stitcher.problem, stitcher.budget
    for effort in stitcher.stalls(most_effort):
        stuck = stitcher.smallest_cycle(16 * effort)
        cells = around(problem, stuck, 2 * len(stuck) + effort // 32)
        if proof := _prover(problem, budget, cells).classic():
            return proof
        if effort >= 64 * FIRST_EFFORT:
            from ktsat.solving.stitching.windows import mend_window

            cells = around(problem, stitcher.trouble, min(int(np.sqrt(effort) / 2), LINEAR_UP_TO))
            if mend_window(stitcher, cells, effort // 100):
                continue
            if (outcome := _prover(problem, budget, cells).linear(8)) is not None:
                return outcome
    return stitcher.tour() if stitcher.cycles == 1 else None
