"""Glucose on the checker's own clauses. What it learns on the way to a contradiction are the lemmas."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ktsat.certificate_checker import HUB, BadInput, Case, Clause, Formula, Node
from ktsat.core.budget import Budget
from ktsat.solving.certifying.trimming import needed_of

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
