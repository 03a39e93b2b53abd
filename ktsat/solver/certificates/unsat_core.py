"""Paring a refutation down to the given steps that clash. The work is counted, so that it stays short."""

from __future__ import annotations

import contextlib

from ktsat.certificate_checker import BadInput, Case
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.certificates.lemmas import Ending, Lemmas, Refuter
from ktsat.solver.certificates.stretches import as_ranges

_ALLOWANCE = 600_000  # Literals, in all the formulas that are tried.
_LITERALS_A_TRY = 2000  # What a try costs beside its formula.
_CONFLICTS_A_TRY = 1000


def pared(case: Case, found: Lemmas, budget: Budget) -> tuple[list[int], Lemmas]:
    """Fewer given steps that still clash, with their lemmas."""
    with contextlib.ExitStack() as solvers, contextlib.suppress(Undecided, BadInput):
        parer = _Parer(case, found, budget, solvers)
        parer.narrow()
        parer.drop(parer.needed)
        if parer.best is not None:
            return parer.needed, parer.best.lemmas()
    return [step for step, _ in case.given], found


class _Parer:
    def __init__(self, case: Case, found: Lemmas, budget: Budget, solvers: contextlib.ExitStack) -> None:
        self.case, self.found, self.budget, self.solvers = case, found, budget, solvers
        self.best: Refuter | None = None  # The last that was refuted. Only its lemmas are trimmed.
        self.needed = [step for step, _ in case.given]
        self.step_beside = case.question.step_beside
        self.allowance = _ALLOWANCE
        stretches = found.argument.get("stretches", [])
        self.steps = {step for first, last in stretches for step in range(first, last + 1)}

    def narrow(self) -> None:
        """Keep only the stretches that the lemmas speak of; and if that is enough, only their ends."""
        given = set(self.needed)
        spoken_of = set(self.found.steps)
        for way in (1, -1):
            for step in sorted(spoken_of - given):
                beside = self.step_beside(step, way)
                while beside in self.steps and beside not in spoken_of:
                    spoken_of.add(beside)
                    if beside in given:
                        break
                    beside = self.step_beside(beside, way)
        if not self._holds(sorted(given & spoken_of), spoken_of):
            self._holds(self.needed, spoken_of)

    def drop(self, suspects: list[int]) -> None:
        """Drop those that the clash does not need. Halves first: few of many clues are usually to blame."""
        if not suspects or self.allowance <= 0:
            return
        rest = sorted(set(self.needed) - set(suspects))
        if not self._holds(rest, self.steps) and len(suspects) > 1:
            middle = (len(suspects) + 1) // 2
            self.drop(suspects[:middle])
            self.drop(suspects[middle:])

    def _anchored(self, given: set[int], steps: set[int]) -> set[int]:
        """Those of the steps that run on from a given one. The others could be anywhere."""
        reached = sorted(given & steps)
        seen = set(reached)
        for step in reached:
            fresh = {self.step_beside(step, 1), self.step_beside(step, -1)} & steps - seen
            seen |= fresh
            reached += fresh
        return seen

    def _holds(self, given: list[int], steps: set[int]) -> bool:
        """Whether these given steps clash within these steps. If so, they take the place of the others."""
        kept = set(given)
        steps = self._anchored(kept, steps)
        if given == self.needed and steps == self.steps:
            return True
        case = Case(self.case.question, [each for each in self.case.given if each[0] in kept], None)
        case.most_literals = self.allowance
        variables = {"stretches": as_ranges(steps), "moves": self.found.argument.get("moves", False)}
        try:
            refuter = Refuter(case, variables, self.budget)
        except BadInput:
            self.allowance = 0
            return False
        self.solvers.callback(refuter.close)
        self.allowance -= refuter.formula.literals + _LITERALS_A_TRY + len(self.case.given)
        if refuter.run(_CONFLICTS_A_TRY) is not Ending.REFUTED:
            return False
        self.best, self.needed, self.steps = refuter, given, steps
        return True
