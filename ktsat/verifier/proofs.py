"""Finding the first fault of a proof, by the stand-alone checker."""

from __future__ import annotations

from fractions import Fraction

from ktsat.checker import BadInput, Fault, Node, Question, check_proof, least_cost
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem
from ktsat.core.proof import Step
from ktsat.formats.document import problem_fields
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verifier.bulk_weighing import bulk_sums

_LOOKUPS_A_REPORT = 1 << 14
# Summing in NumPy costs about as much as the checker's visits to so many squares, and one more for so many cells.
_BULK_SETUP_IN_VISITS = 100
_CELLS_A_VISIT = 50


class _TimedQuestion(Question):
    """The checker's question, with an eye on the clock."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.budget = budget
        self.lookups = 0
        super().__init__(problem_fields(problem))

    def square(self, coordinates: object, error: type[Exception] = Fault) -> Node:
        self._pulse()
        return super().square(coordinates, error)

    def neighbours(self, square: Node) -> list[Node]:
        self._pulse()
        return super().neighbours(square)

    def _pulse(self) -> None:
        self.lookups += 1
        if self.lookups % _LOOKUPS_A_REPORT == 0:
            self.budget.report("checking the proof")


def proof_fault(problem: Problem, steps: object, budget: Budget | None = None) -> str | None:
    """The first thing that keeps these steps from proving that the question has no tour."""
    if problem.instance.may_miss_nodes:
        return f"a proof rules out only full tours, and the goal {problem.goal} needs none"
    try:
        check_proof(_TimedQuestion(problem, budget or Budget()), steps)
    except Fault as fault:
        return str(fault)
    except BadInput as error:
        raise InputError(str(error)) from None
    return None


def least_cost_by(problem: Problem, weighing: object, budget: Budget | None = None) -> Fraction:
    """What a weighing with costs shows every tour to cost. Raises `Fault`."""
    try:
        return least_cost(_TimedQuestion(problem, budget or Budget()), weighing)
    except BadInput as error:
        raise InputError(str(error)) from None


def holds_in_bulk(problem: Problem, steps: list[Step], budget: Budget) -> bool:
    """Whether this is one large weighing whose sums, taken in NumPy, prove it. False decides nothing."""
    if len(steps) != 1 or problem.instance.may_miss_nodes or not _is_bulky(steps[0], problem):
        return False
    sums = bulk_sums(problem, steps[0], budget)
    if sums is None:
        return False
    available, required = sums
    return available < required


def _is_bulky(step: Step, problem: Problem) -> bool:
    """Whether passes over the whole board cost less than the checker's visit to each square named."""
    visits = len(step.get("squares", ()))
    for region in step.get("regions", ()):
        visits += len(region.get("squares", ()))
    if isinstance(problem.board, GraphBoard):
        visits += len(problem.board)  # The checker reads all of a graph, however little the proof names.
    return visits > _BULK_SETUP_IN_VISITS + problem.graph.span // _CELLS_A_VISIT
