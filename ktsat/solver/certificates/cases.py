"""The general certificate, for any rules that the checker knows: one case, or one for each motion of a symmetry.

A case is tried by several formulas. Small ones, about short stretches or about moves alone, give short
certificates at any size of board. The last has every step, and is refuted whenever there is no tour.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from ktsat.certificate_checker import BadInput, Case, Square, by_parity, by_search, by_sums
from ktsat.core.certificate import Certification
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour
from ktsat.core.words import listed
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Bug
from ktsat.solver.certificates.lemmas import Ending, Lemmas, Refuter
from ktsat.solver.certificates.stretches import Placer, as_ranges, clash_figure, named, stretches_of
from ktsat.solver.certificates.unsat_core import pared
from ktsat.verifier.certificates import TimedQuestion

MOST_LEMMAS = 30_000  # From one formula, before they are trimmed. Checking so many can take a minute.
MOST_LITERALS = 5_000_000  # In one formula, which then takes about a gigabyte.

_LITERALS_A_PLACE = 10  # A square for a step costs at least about so many.
_LITERALS_A_MOVE = 30  # And so does a move.
_SHORT_STRETCHES = (4, 12, 36)  # The most moves in a stretch, in each of the small formulas.
_FIRST_CONFLICTS = 300
_SEARCH_UP_TO = 4  # Squares. The clauses of moves need a few.

Variables = dict[str, Any]  # The keys "stretches" and "moves" of a case.


def by_cases(problem: Problem, budget: Budget, only: Tour | None = None) -> Certification:
    """Raises `BadInput` past a limit or for a rule that the checker does not know, and `Undecided`."""
    return _Certifier(problem, budget, only).certification()


class _RememberingQuestion(TimedQuestion):
    """Several formulas ask for the same squares' neighbours."""

    stage = "looking for a certificate"

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self._neighbours = functools.cache(super().neighbours)
        super().__init__(problem, budget)

    def neighbours(self, square: Square) -> list[Square]:
        self.pulse()
        return self._neighbours(square)


class _Certifier:
    def __init__(self, problem: Problem, budget: Budget, only: Tour | None) -> None:
        self.problem, self.instance, self.budget = problem, problem.instance, budget
        self.question = _RememberingQuestion(problem, budget)
        self.known = self.question.squares_of(only)
        self.is_past_a_limit = False

    def certification(self) -> Certification:
        question, case = self.question, self._case()
        if question.magic and by_sums(case, {}):
            return self._about_all_rules([{"by": "sums"}])
        if question.size <= _SEARCH_UP_TO and question.symmetry is None:
            return self._about_all_rules([self._by_search(case)])
        if question.symmetry is None:
            found = self._refute(case, self._formulas(), MOST_LEMMAS)
        else:  # The clues may clash whatever the motion.
            found = self._refute(case, self._short_formulas(), _FIRST_CONFLICTS)
        if found is not None:
            return self._naming_the_clues(case, found)
        if question.symmetry is None:
            return self._about_all_rules([self._by_search(case)])
        return self._about_all_rules(list(self._by_motions()))

    def _case(self) -> Case:
        case = Case(self.question, self.question.given, self.known)
        case.most_literals = MOST_LITERALS
        return case

    def _by_motions(self) -> Iterator[dict[str, Any]]:
        for motion in self.question.motions:
            case = self._case()
            case.image = self.question.grid.image_under(motion)
            if case.image:
                yield {"motion": list(motion), **self._with_a_motion(case)}

    def _with_a_motion(self, case: Case) -> dict[str, Any]:
        if by_parity(case, {}):
            return {"by": "parity"}
        if self.question.size > _SEARCH_UP_TO:
            found = self._refute(case, self._formulas_with_moves(), MOST_LEMMAS)
            if found is not None:
                return found.argument
        return self._by_search(case)

    def _by_search(self, case: Case) -> dict[str, Any]:
        """The last resort, and the only argument that knows every sum of a magic tour."""
        if self.is_past_a_limit and not self.question.magic:
            raise BadInput(f"past the limit of {MOST_LEMMAS:,} lemmas, or of {MOST_LITERALS:,} literals")
        if not by_search(case, {}):
            raise Bug("the solver missed a tour, which the search for a certificate has found")
        return {"by": "search"}

    # The formulas, the smallest first

    def _formulas(self) -> Iterator[Variables]:
        yield from self._short_formulas()
        if self._needs_every_step() and not self.question.use and not self.question.avoid:
            yield from self._with_steps(self.instance.size, moves=False)
        yield from self._formulas_with_moves()

    def _short_formulas(self) -> Iterator[Variables]:
        if self.known is None and self.question.has_clues:
            for longest in _SHORT_STRETCHES:
                yield from self._with_steps(longest, moves=False)

    def _formulas_with_moves(self) -> Iterator[Variables]:
        if self.instance.size * _LITERALS_A_MOVE > MOST_LITERALS:
            self.is_past_a_limit = True
            return
        if not self._needs_every_step():
            yield {"moves": True}
        if self.question.has_clues:
            if self.known is None:
                yield from self._with_steps(_SHORT_STRETCHES[1], moves=True)
            yield from self._with_steps(self.instance.size, moves=True)

    def _needs_every_step(self) -> bool:
        """Under clues, a second solution may differ from the known one by its numbering alone."""
        return self.known is not None and self.question.has_clues

    def _with_steps(self, longest: int, moves: bool) -> Iterator[Variables]:
        """The formula of the stretches of up to so many moves, unless it is plainly too large."""
        given = dict(self.instance.given_steps())
        stretches = stretches_of(self.instance, longest)
        placer = Placer(self.instance, given, self.budget, MOST_LITERALS // _LITERALS_A_PLACE)
        if sum(1 for _ in placer.each(stretches)) < len(stretches):
            self.is_past_a_limit = True
            return
        steps = given.keys() | {step for stretch in stretches for step in stretch}
        yield {"stretches": as_ranges(steps), "moves": moves}

    def _refute(self, case: Case, formulas: Iterator[Variables], most_conflicts: int) -> Lemmas | None:
        """The formulas take turns, each round with more conflicts. None if none is refuted."""
        with contextlib.ExitStack() as solvers:
            waiting = self._refuters(case, formulas, solvers)
            conflicts = _FIRST_CONFLICTS
            while True:
                undecided = []
                for refuter in waiting:
                    ending = refuter.run(conflicts)
                    if ending is Ending.REFUTED:
                        return refuter.lemmas()
                    if ending is Ending.UNDECIDED:
                        undecided.append(refuter)
                if not undecided:
                    return None
                if conflicts >= most_conflicts:
                    self.is_past_a_limit = True
                    return None
                waiting = iter(undecided)
                conflicts = min(3 * conflicts, most_conflicts)

    def _refuters(
        self, case: Case, formulas: Iterator[Variables], solvers: contextlib.ExitStack
    ) -> Iterator[Refuter]:
        """Each is built only when those before it have not sufficed."""
        tried = []
        for variables in formulas:
            if variables in tried:
                continue
            tried.append(variables)
            try:
                yield solvers.enter_context(contextlib.closing(Refuter(case, variables, self.budget)))
            except BadInput:
                self.is_past_a_limit = True

    # The words

    def _about_all_rules(self, arguments: list[dict[str, Any]]) -> Certification:
        asked = listed(rule.words() for rule in self.problem.rules)
        return Certification(
            {"cases": arguments}, f"The {self.instance.graph.whole} has a tour, but none with {asked}."
        )

    def _naming_the_clues(self, case: Case, found: Lemmas) -> Certification:
        if self.known is not None or not self.question.has_clues:
            return self._about_all_rules([found.argument])
        steps, found = pared(case, found, self.budget)
        data = {"steps": steps, "cases": [found.argument]}
        others = ""
        if found.argument.get("moves") and (self.question.use or self.question.avoid):
            others = f" with the {self.instance.graph.move_noun}s to use and avoid"
        if self.question.via:
            others += f" through the given {self.instance.graph.noun}s in order"
        if not steps:
            return Certification(data, f"The solver finds no tour{others}, whatever the clues.")
        node_of = dict(self.instance.given_steps())
        given = [(step, node_of[step]) for step in steps]
        reason = f"The solver finds that no tour{others} has {named(self.instance.graph, given)}."
        return Certification(data, reason, (clash_figure(self.instance.graph, given),))
