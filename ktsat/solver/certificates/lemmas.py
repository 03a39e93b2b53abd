"""Glucose on the checker's own clauses. What it learns on the way to a contradiction are the lemmas."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ktsat.certificate_checker import HUB, BadInput, Case, Clause, Formula, Node
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Bug

MOST_IN_REGIONS = (
    300_000  # Squares. On a long, thin board their number can grow with the square of its length.
)

_CONFLICTS_A_SLICE = 500  # Ctrl-C and the time limit wait for one slice.
_PROPAGATIONS_A_SLICE = 2_000_000
_CONFLICTS_A_COVER = 10  # What a solution that falls into several cycles counts as.
_CLAUSES_A_REPORT = 1 << 14


class Ending(Enum):
    REFUTED = auto()
    SATISFIED = auto()  # These clauses are too weak, or there is a tour.
    UNDECIDED = auto()


@dataclass(frozen=True)
class Lemmas:
    argument: dict[str, Any]  # As a case of a certificate.
    steps: set[int]  # Those whose variables it speaks of.


class Refuter:
    """One formula in one solver. Close it after use."""

    def __init__(self, case: Case, variables: dict[str, Any], budget: Budget) -> None:
        """`variables` has the keys "stretches" and "moves" of a case. Raises `BadInput` past a limit."""
        from pysat.solvers import Glucose4

        self.variables, self.budget = variables, budget
        self.formula = Formula(case, variables)
        self.regions: list[list[list[Any]]] = []
        self.covers = 0
        self.solver = Glucose4(with_proof=True)
        for number, clause in enumerate(self.formula.clauses):
            if number % _CLAUSES_A_REPORT == 0:
                budget.report("looking for a certificate")
            self.solver.add_clause(clause)

    def close(self) -> None:
        self.solver.delete()

    @property
    def conflicts(self) -> int:
        """The work so far."""
        return int(self.solver.accum_stats()["conflicts"]) + self.covers * _CONFLICTS_A_COVER

    def run(self, conflicts: int) -> Ending:
        """Search until the work so far is about so many conflicts. Raises `BadInput` past a limit."""
        while self.conflicts < conflicts:
            self.budget.report("looking for a certificate")
            self.solver.conf_budget(min(_CONFLICTS_A_SLICE, conflicts))
            self.solver.prop_budget(_PROPAGATIONS_A_SLICE)
            # Or python-sat would take over Ctrl-C, and hold up every other thread.
            has_solution = self.solver.solve_limited(expect_interrupt=True)
            if has_solution is False:
                return Ending.REFUTED
            if has_solution and not self._forbid_cycles():
                return Ending.SATISFIED
        return Ending.UNDECIDED

    def _forbid_cycles(self) -> bool:
        """If the solution's moves fall into several cycles, add that a tour must leave them."""
        true = set(self.solver.get_model())
        cycles = _cycles_of([move for move, literal in self.formula.uses.items() if literal in true])
        if len(cycles) < 2:
            return False
        self.covers += 1
        cycles.remove(max(cycles, key=lambda cycle: (HUB in cycle, len(cycle))))
        for cycle in sorted(map(sorted, cycles)):
            region = list(map(self.formula.question.board.written, cycle))
            self.regions.append(region)
            self.solver.add_clause(self.formula.border(region))
        if sum(map(len, self.regions)) > MOST_IN_REGIONS:
            raise BadInput(f"past the limit of {MOST_IN_REGIONS:,} squares in regions")
        return True

    def lemmas(self) -> Lemmas:
        """Once it is refuted: the regions and lemmas that the contradiction needs."""
        formula = self.formula
        axioms = formula.clauses + [formula.border(region) for region in self.regions]
        learnt = self._learnt()
        needed = needed_of(axioms, learnt, self.budget)
        written: list[Any] = [{"region": region} for region in self.regions] + learnt
        lemmas = [lemma for number, lemma in enumerate(written, len(formula.clauses)) if number in needed]
        used = {abs(literal) for number in needed if number < len(axioms) for literal in axioms[number]}
        steps = {step for step, here in formula.at.items() if not here or not used.isdisjoint(here.values())}
        return Lemmas({"by": "clauses", **self.variables, "lemmas": lemmas}, steps)

    def _learnt(self) -> list[Clause]:
        """Each line of the solver's proof is a clause and a 0. A "d" begins one that it has deleted."""
        lines = [line.split()[:-1] for line in self.solver.get_proof() if not line.startswith("d")]
        return [[int(word) for word in line] for line in lines]


def _cycles_of(moves: list[frozenset[Node]]) -> list[set[Node]]:
    import networkx as nx

    return list(nx.connected_components(nx.from_edgelist(map(tuple, moves))))


# Finding which clauses and lemmas a refutation really needs.
#
# The lemmas are added until the clauses contradict each other, and the clauses that made the conflict are marked.
# Then the lemmas are taken back, last first. Each marked one is denied, and the clauses that make that conflict
# are marked in turn (Heule, Hunt and Wetzler, "Trimming while checking clausal proofs", 2013).

_CHECKED_CLAUSES_A_REPORT = 1 << 10


def needed_of(axioms: list[Clause], lemmas: list[Clause], budget: Budget) -> set[int]:
    """The numbers of those that are needed, counted from 0 through the axioms and on through the lemmas."""
    tracer = _Tracer()
    trail_before = []
    for number, clause in enumerate([*axioms, *lemmas]):
        if number % _CHECKED_CLAUSES_A_REPORT == 0:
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
