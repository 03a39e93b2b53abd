"""Finding which clauses and lemmas a refutation really needs.

The lemmas are added until the clauses contradict each other, and the clauses that made the conflict are marked.
Then the lemmas are taken back, last first. Each marked one is denied, and the clauses that make that conflict
are marked in turn (Heule, Hunt and Wetzler, "Trimming while checking clausal proofs", 2013).
"""

from __future__ import annotations

from collections import defaultdict

from ktsat.certificate_checker import Clause
from ktsat.core.budget import Budget
from ktsat.core.errors import Bug

_CLAUSES_A_REPORT = 1 << 10


def needed_of(axioms: list[Clause], lemmas: list[Clause], budget: Budget) -> set[int]:
    """The numbers of those that are needed, counted from 0 through the axioms and on through the lemmas."""
    tracer = _Tracer()
    trail_before = []
    for number, clause in enumerate([*axioms, *lemmas]):
        if number % _CLAUSES_A_REPORT == 0:
            budget.report("shortening the certificate")
        trail_before.append(len(tracer.trail))
        conflict = tracer.add(clause)
        if conflict is not None:
            tracer.mark(conflict)
            break
    else:
        raise Bug("the lemmas of the SAT solver end in no contradiction")
    last = len(trail_before) - 1
    for number in range(last, len(axioms) - 1, -1):
        tracer.take_back(trail_before[number])
        if number in tracer.needed:
            budget.report("shortening the certificate", last - number, len(lemmas))
            tracer.justify(lemmas[number - len(axioms)])
    return tracer.needed


class _Tracer:
    """Unit propagation with two watched literals, which remembers the clause that forced each literal."""

    def __init__(self) -> None:
        self.clauses: list[Clause] = []
        self.watching: dict[int, list[int]] = defaultdict(list)
        self.cause: dict[int, int | None] = {}  # For each true literal. None if it is only assumed.
        self.trail: list[int] = []
        self.needed: set[int] = set()

    def add(self, literals: Clause) -> int | None:
        """The number of a clause that is false, if one is."""
        cause, number = self.cause, len(self.clauses)
        clause = list(dict.fromkeys(literals))
        undecided = [literal for literal in clause if -literal not in cause]
        if len(undecided) < len(clause):
            clause = undecided + [literal for literal in clause if -literal in cause]
        self.clauses.append(clause)
        if not cause.keys().isdisjoint(undecided):
            return None
        if not undecided:
            return number
        if len(undecided) == 1:
            return self._propagate(undecided, number)
        self.watching[clause[0]].append(number)
        self.watching[clause[1]].append(number)
        return None

    def take_back(self, trail_length: int) -> None:
        """Remove the last clause, and all that was forced since the trail was so long."""
        self.clauses.pop()  # Its watches are dropped when they are next met.
        self._undo(trail_length)

    def justify(self, lemma: Clause) -> None:
        """Mark the clauses by which it follows."""
        length = len(self.trail)
        assumed = [-literal for literal in dict.fromkeys(lemma) if -literal not in self.cause]
        conflict = self._propagate(assumed, None)
        if conflict is None:
            raise Bug("a lemma of the SAT solver does not follow")
        self.mark(conflict)
        self._undo(length)

    def mark(self, conflict: int) -> None:
        """Mark a false clause, and all that made it so."""
        reached, seen = [conflict], {conflict}
        for number in reached:
            for literal in self.clauses[number]:
                earlier = self.cause.get(-literal)
                if earlier is not None and earlier not in seen:
                    seen.add(earlier)
                    reached.append(earlier)
        self.needed |= seen

    def _undo(self, length: int) -> None:
        for literal in self.trail[length:]:
            del self.cause[literal]
        del self.trail[length:]

    def _propagate(self, literals: list[int], because: int | None) -> int | None:
        """Make these true, and all that they force. The number of a clause that turns false, if one does."""
        cause, trail, watching, clauses = self.cause, self.trail, self.watching, self.clauses
        done, alive = len(trail), len(clauses)
        trail += literals
        cause.update(dict.fromkeys(literals, because))
        while done < len(trail):
            false = -trail[done]
            done += 1
            numbers, watching[false] = watching[false], []
            for index, number in enumerate(numbers):
                if number >= alive:
                    continue
                clause = clauses[number]
                if clause[0] == false:
                    clause[0], clause[1] = clause[1], false
                other = clause[0]
                if other not in cause:
                    for place in range(2, len(clause)):
                        if -clause[place] not in cause:  # It can be watched instead.
                            clause[1], clause[place] = clause[place], false
                            break
                    else:
                        if -other in cause:
                            watching[false] += numbers[index:]
                            return number
                        cause[other] = number
                        trail.append(other)
                watching[clause[1]].append(number)
        return None
