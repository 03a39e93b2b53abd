"""Paring clues that cannot all be met down to those that clash."""

from __future__ import annotations

from dataclasses import replace

from ktsat.core.board import Square
from ktsat.core.budget import Budget
from ktsat.core.choices import EngineChoice, Status
from ktsat.core.figure import Figure
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.words import listed
from ktsat.solving.deciding import decide

Clue = tuple[int, Square]

_PARING_SECONDS = 1.5  # Or as long as the answer took, if that is more.
_NOTICE_ABOVE = 2  # Seconds of paring.


def with_clashing_clues(result: Result, budget: Budget, choice: EngineChoice) -> Result:
    """The same "no", with a reason that names only the clues which it needs."""
    problem = result.problem
    if problem.custom_rules or not problem.clues:
        return result
    # The answer stands already, so a hard question about fewer clues must not hold it up.
    seconds = max(_PARING_SECONDS, budget.elapsed)
    if seconds > _NOTICE_ABOVE:
        budget.notify("there is no tour; looking for the clues that are to blame")
    parer = _Parer(problem, budget.part(seconds, quiet=True), choice)
    parer.drop(parer.needed)
    if not parer.needed:
        others = listed(rule.words() for rule in parer.bare.rules)
        return replace(result, reason=f"The solver finds no tour with {others}, whatever the clues.")
    names = listed(
        (f"step {step} at {problem.graph.label(square)}" for step, square in parer.needed), most=1000
    )
    reason = f"The solver finds that no tour has {names}."
    if not parer.is_minimal:
        reason += " Time ran out before these clues were pared down."
    elif len(parer.needed) > 1:
        reason += " Any fewer of these clues can be met."
    numbers = tuple((square, step) for step, square in parer.needed)
    return replace(result, reason=reason, figures=(Figure(numbers=numbers, caption="The clues that clash."),))


class _Parer:
    def __init__(self, problem: Problem, budget: Budget, choice: EngineChoice) -> None:
        self.budget, self.choice = budget, choice
        self.needed: list[Clue] = list(problem.clues)
        self.bare = problem.replace(clues=())
        self.is_minimal = True
        # The start is a clue like any other, unless the end of a closed tour leans on it.
        if problem.start and not (problem.closed and problem.end):
            self.needed.insert(0, (1, problem.start))
            self.bare = self.bare.replace(start=None)

    def drop(self, suspects: list[Clue]) -> None:
        """Drop those that the clash does not need. Halves first: few of many clues are usually to blame."""
        rest = [clue for clue in self.needed if clue not in suspects]
        status = decide(self.bare.replace(clues=rest), self.budget, self.choice).status
        if status is Status.IMPOSSIBLE:
            self.needed = rest
        elif status is Status.UNKNOWN:
            self.is_minimal = False
        elif len(suspects) > 1:
            middle = (len(suspects) + 1) // 2
            self.drop(suspects[:middle])
            self.drop(suspects[middle:])
