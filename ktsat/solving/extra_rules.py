"""Which engine runs when, for what proofs cannot speak of: clues, symmetry and custom rules."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from ktsat.core.budget import Budget
from ktsat.core.graph import changes_colour, colour_counts, is_within_reach
from ktsat.core.problem import Problem, end_clashes, fixed_steps
from ktsat.core.tour import Tour, renumbered
from ktsat.solving.engines import MODEL_UP_TO, ORDINARY, quick_tour
from ktsat.solving.stitching.peeling import peel
from ktsat.solving.stitching.steering import MAX_CLUES, steered
from ktsat.verifying.gate import tour_fault

if TYPE_CHECKING:
    from ktsat.solving.cpsat.model import Model

_STEER_FROM = 80  # Squares. Up to here, CP-SAT takes clues in its stride.
_PEELINGS = 20  # Tries at a walk that leaves a board with a tour.
_NOT_YET = object()


def with_extra_rules(problem: Problem, tour: Tour, budget: Budget, engine: str) -> tuple[Tour | None, str]:
    """From a tour that ignores clues and symmetry, to one that keeps them."""
    size = len(problem.board)
    if (
        engine == "auto"
        and (lucky := renumbered(problem, tour.cells))
        and not tour_fault(problem, lucky.cells)
    ):
        return lucky, "renumbering"
    if _clues_plainly_clash(problem, budget):
        return None, "distances"
    turns = [(_model_turns(problem, budget), "cpsat")]
    if engine == "auto" and not problem.symmetry and size > _STEER_FROM and len(problem.clues) <= MAX_CLUES:
        steering = (_steering_turn(problem, tour, budget, turn) or _NOT_YET for turn in itertools.count())
        turns = [(steering, "steering")] * (4 if size > ORDINARY else 1) + turns * (size <= MODEL_UP_TO)
    outcomes = ((next(turn), name) for turn, name in itertools.cycle(turns))
    return next((outcome, name) for outcome, name in outcomes if outcome is not _NOT_YET)


def _steering_turn(problem: Problem, tour: Tour, budget: Budget, turn: int) -> Tour | None:
    """Each turn begins from a new tour, as one that meets the clues in the wrong order is hard to leave."""
    for attempt in range(_PEELINGS):
        part = budget.part(seed=budget.seed + _PEELINGS * turn + attempt)
        if (peeled := peel(problem, part.seed)) is None:
            break
        if rest := quick_tour(peeled.rest.replace(clues=()), part):
            found = steered(peeled.rest, rest, part, turn) if peeled.rest.clues else rest
            return found and peeled.joined(found)
    fresh = quick_tour(tour.problem, part) if turn else None
    return steered(problem, fresh or tour, part, turn)


def _clues_plainly_clash(problem: Problem, budget: Budget) -> bool:
    """Whether a clue is of the wrong colour, or two in a row are more moves apart than steps."""
    given, size, cols = fixed_steps(problem), len(problem.board), problem.board.cols
    if end_clashes(problem):
        return True
    if changes_colour(problem) and size % 2:
        even, odd = colour_counts(problem)  # The odd steps fall on the colour that has more squares.
        if any((step + sum(square)) % 2 != (even > odd) for step, square in given):
            return True
    for (step, here), (later, there) in itertools.pairwise(
        given + given[: problem.closed and len(given) > 1]
    ):
        gap = (later - step) % size
        if changes_colour(problem) and (gap + sum(here) + sum(there)) % 2:
            return True
        budget.check()
        if not is_within_reach(problem, here[0] * cols + here[1], there[0] * cols + there[1], gap):
            return True
    return False


def tour_by_model(problem: Problem, budget: Budget, model: Model) -> Tour | None:
    return next(each for each in _model_turns(problem, budget, model) if each is not _NOT_YET)  # type: ignore[no-any-return]


def _model_turns(problem: Problem, budget: Budget, model: Model | None = None) -> Iterator[Any]:
    from ktsat.solving.cpsat.model import Model, read_tour
    from ktsat.solving.cpsat.run import LEAN, run

    model = model or Model(problem, budget)
    for turn, settings in enumerate(_portfolio(model, LEAN, budget)):
        budget.report("solving with CP-SAT")
        status, solver = run(model.cp_model, budget.part(seed=budget.seed + turn), settings)
        yield (
            _NOT_YET if status == "unknown" else None if status == "infeasible" else read_tour(model, solver)
        )


def _portfolio(model: Model, lean: dict[str, Any], budget: Budget) -> Iterator[dict[str, Any]]:
    """Settings to try in turn, each with more conflicts than the last."""
    conflicts = 3000
    while True:
        if model.cp_model.has_objective():
            yield {"num_workers": budget.workers or 8}
        yield lean | {"max_number_of_conflicts": conflicts}
        yield {"linearization_level": 0, "max_number_of_conflicts": conflicts}
        yield {"linearization_level": 2, "max_number_of_conflicts": conflicts // 10}
        conflicts = min(4 * conflicts, 1 << 60)
