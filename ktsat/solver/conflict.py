"""After a "no" to a user's own model: which of their constraints clash.

The search is QuickXplain (Junker, 2004). Split the suspects in two. Find which of the second half are needed beside
all of the first, and then which of the first are needed beside those.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ktsat.core.choices import Evidence, Status
from ktsat.core.instance import Instance
from ktsat.core.result import Result
from ktsat.core.rules.custom import CustomRules
from ktsat.core.words import listed, quoted
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Undecided
from ktsat.solver.answers import settle
from ktsat.solver.engine import NotYet, Toured
from ktsat.solver.portfolio import search

_MOST_NAMED = 12
_EFFORT = 9  # For each set that is tried.


class Conflict(NamedTuple):
    """No tour keeps all of these. If it `is_minimal`, a tour was found without each one."""

    names: tuple[str, ...]
    is_minimal: bool


def with_conflict(result: Result, budget: Budget) -> Result:
    """If it is a "no": the same, with the constraints to blame."""
    instance = result.problem.instance
    if result.status is not Status.IMPOSSIBLE:
        return result
    if instance.own_model is None or result.evidence is Evidence.CHECKED:  # No proof leans on those.
        return replace(result, conflict=())
    names, is_minimal = conflict_of(instance, budget)
    if not names:
        without = settle(result.problem.replace(custom_rules=False), budget)
        reason = f"That is so even without your constraints. {without.reason}"
        return replace(result, conflict=(), reason=reason, figures=without.figures)
    named = listed((quoted(name) for name in names), most=_MOST_NAMED)
    if len(names) == 1:
        reason = f"The solver finds no tour that keeps {named}."
    else:
        reason = f"The solver finds no tour that keeps all of {named}."
    if is_minimal:
        reason += (
            " Without that, it finds one."
            if len(names) == 1
            else " Without any one of those, the others can be kept."
        )
    else:
        reason += " Fewer may clash: the search for those was cut short."
    reason += " There is no certificate: the checker does not know your own constraints."
    return replace(result, conflict=names, reason=reason)


def conflict_of(instance: Instance, budget: Budget) -> Conflict:
    """The question must be known to have no tour. At the time limit, it gives the fewest that clash so far."""
    finder = _Finder(instance, budget)
    try:
        needed = finder.needed([], finder.fewest, may_clash_already=True)
    except (Undecided, MemoryError):
        needed, finder.is_sure = finder.fewest, False
    return Conflict(tuple(name for name in instance.own_model.groups() if name in needed), finder.is_sure)


class _Finder:
    def __init__(self, instance: Instance, budget: Budget) -> None:
        self.instance, self.budget = instance, budget
        self.fewest: list[str] = list(instance.own_model.groups())
        self.is_sure = True

    def needed(self, kept: list[str], suspects: list[str], may_clash_already: bool) -> list[str]:
        """Those of the suspects that make `kept` clash. All of them together do."""
        if not suspects or (may_clash_already and self._clash(kept)):
            return []
        if len(suspects) == 1:
            return suspects
        first, second = suspects[: len(suspects) // 2], suspects[len(suspects) // 2 :]
        of_second = self.needed([*kept, *first], second, may_clash_already=True)
        return [*self.needed([*kept, *of_second], first, may_clash_already=bool(of_second)), *of_second]

    def _clash(self, names: list[str]) -> bool:
        self.budget.report(f"looking for the constraints that clash, among {len(self.fewest):,}")
        own = CustomRules(self.instance.own_model.with_only(set(names)))
        rules = tuple(own if isinstance(rule, CustomRules) else rule for rule in self.instance.rules)
        outcome, _ = search(replace(self.instance, rules=rules), self.budget.part(quiet=True), _EFFORT)
        if isinstance(outcome, NotYet):
            self.is_sure = False
        if isinstance(outcome, NotYet | Toured):
            return False
        self.fewest = min(self.fewest, names, key=len)
        return True
