"""The reason for a "no": the plainest way to tell a proof."""

from __future__ import annotations

from ktsat.core.choices import Argument
from ktsat.core.instance import Instance
from ktsat.core.proof import Reason, Step
from ktsat.runtime.budget import Budget
from ktsat.solver.explain import classic_arguments as classic
from ktsat.solver.explain.asked_moves import with_asked_moves
from ktsat.solver.explain.bare_weights import by_bare_weights, by_cases
from ktsat.solver.explain.stored_proof import Case, cases_of
from ktsat.solver.explain.story import MOST_SQUARES, by_a_forced_loop, effort_of, story_of

# Those that a few forced moves may tell more simply.
_LONG_WINDED = (Argument.FORCED_LOOP, Argument.TOO_MANY_PIECES, Argument.TOO_FEW_NEIGHBOURS)


def explain(instance: Instance, steps: list[Step], budget: Budget) -> Reason:
    """The steps must be a proof that this question has no tour."""
    cases = list(cases_of(instance.plain(), steps, budget))
    return with_asked_moves(by_cases(cases) if len(cases) > 1 else _reason_of(cases[0]), cases)


def _reason_of(case: Case) -> Reason:
    """The argument is that of the stored proof, even where a story tells the same more simply."""
    reason = by_a_named_argument(case)
    if reason is None:
        story = story_of(case)
        return story.as_a_reason() if story else by_bare_weights(case)
    if reason.argument not in _LONG_WINDED or case.graph.size > MOST_SQUARES:
        return reason
    story = story_of(case, may_count=False)
    return min(reason, story.as_a_reason(reason.argument), key=effort_of) if story else reason


def by_a_named_argument(case: Case) -> Reason | None:
    """Each way of telling looks whether the weighing has its shape, and whether its words would be true."""
    if reason := classic.by_colours(case):  # Before the weights of a huge board are laid out.
        return reason
    # One weighing can be both. The loop is easier to see, but slow to follow through a long proof.
    loop_and_pieces = [by_a_forced_loop, classic.by_pieces]
    if not 0 < len(case.nodes) <= MOST_SQUARES:
        loop_and_pieces.reverse()
    ways = [
        classic.by_too_many_moves,
        classic.by_too_few_moves,
        classic.by_a_used_loop,
        *loop_and_pieces,
        classic.by_too_few_neighbours,
    ]
    return next(filter(None, (tell(case) for tell in ways)), None)
