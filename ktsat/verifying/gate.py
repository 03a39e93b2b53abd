"""Judging tours and proofs. Nothing that an engine returns reaches a user without passing here."""

from __future__ import annotations

import numpy as np

from ktsat import checker
from ktsat.core.board import Array
from ktsat.core.budget import Budget
from ktsat.core.choices import PARTIAL_GOALS
from ktsat.core.errors import Bug, InputError
from ktsat.core.geometry import crossing_pairs, moves_of
from ktsat.core.problem import Problem
from ktsat.core.proof import Proof, Step
from ktsat.core.symmetry import symmetries
from ktsat.core.tour import CHUNK, Tour, offset_indices
from ktsat.core.words import square_name
from ktsat.formats.document import problem_fields
from ktsat.verifying.bulk_weighing import bulk_sums


def tour_fault(
    problem: Problem, cells: Array, first_step: int = 1, budget: Budget | None = None
) -> str | None:
    """The first thing that keeps these cells, in this order, from answering the problem."""
    board = problem.board

    def at(index: int) -> str:
        return (
            f"step {index % len(cells) + first_step} ({square_name(divmod(int(cells[index]), board.cols))})"
        )

    if not len(cells):
        return "the tour has no squares"
    unvisited = board.cells.ravel().copy()
    for first in range(0, len(cells), CHUNK):
        if budget:
            budget.report("checking the tour", first, len(cells))
        unvisited[cells[first : first + CHUNK]] = False
        moves = offset_indices(problem, cells[first : first + CHUNK + 1])
        if len(moves) and moves.min() < 0:
            index = first + int(moves.argmin())
            return f"from {at(index)} to {at(index + 1)} is not a {problem.piece}'s move"
    left = int(np.count_nonzero(unvisited))
    if left != len(board) - len(cells):
        if not (on_board := board.cells.ravel()[cells]).all():
            return f"{at(int(on_board.argmin()))} is a hole"
        again = np.ones(len(cells), dtype=bool)
        again[np.unique(cells, return_index=True)[1]] = False
        return f"{at(int(again.argmax()))} repeats {at(int(np.argmax(cells == cells[again.argmax()])))}"
    if left and problem.goal not in PARTIAL_GOALS:
        return f"the square {square_name(divmod(int(unvisited.argmax()), board.cols))} is never visited"
    tour = Tour(problem, cells)
    if problem.closed and not tour.closed:
        if len(cells) < 3:
            return "a closed tour needs at least three squares"
        return f"the tour is not closed: from {at(-1)} back to {at(0)} is not a {problem.piece}'s move"
    for step, square in ((1, problem.start), *problem.clues, (len(cells), problem.end)):
        if square and step > len(cells):
            return f"the tour ends before the clue at {square_name(square)}"
        if square and tour[step - 1] != square:
            return f"{at(step - 1)} should be at {square_name(square)}"
    if problem.goal == "longest-uncrossed" and len(
        crossed := crossing_pairs(problem, *moves_of(problem, cells))
    ):
        return "the moves from {} and from {} cross".format(*map(at, min(crossed.tolist())))
    if problem.symmetry and not _is_symmetric(problem, cells):
        return f"the tour has no {problem.symmetry} symmetry"
    return None


def _is_symmetric(problem: Problem, cells: Array) -> bool:
    def moves(order: Array) -> Array:
        ends = np.stack([order, np.roll(order, -1)]).astype(np.int64)[:, : None if problem.closed else -1]
        return np.sort(ends.min(axis=0) * problem.board.cells.size + ends.max(axis=0))

    kinds = [each for each in symmetries(problem.board, problem.wrap) if each.kind == problem.symmetry]
    images = (each.of_cells(cells, problem.board.cols) for each in kinds)
    return any(np.array_equal(moves(cells), moves(image)) and image[0] in cells for image in images)


class _TimedQuestion(checker.Question):
    """The checker's question, with an eye on the clock."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.budget, self.calls = budget, 0
        super().__init__(problem_fields(problem))

    def squares(self, cells: list[checker.Node]) -> list[checker.Node]:
        self.calls += 1
        if not self.calls & 0x3FFF:
            self.budget.report("checking the proof")
        return checker.Question.squares(self, cells)


def proof_fault(problem: Problem, steps: object, budget: Budget | None = None) -> str | None:
    try:
        checker.check_proof(_TimedQuestion(problem, budget or Budget()), steps)
    except checker.Fault as fault:
        return str(fault)
    except checker.BadInput as error:
        raise InputError(str(error)) from None
    return None


def _is_bulky(step: Step, problem: Problem) -> bool:
    """Whether passes over the whole grid cost less than the checker's visit to each square named."""
    named = sum(len(each.get("squares", ())) for each in (step, *step.get("regions", ())))
    return named > 100 + problem.board.cells.size // 50


def verified_tour(problem: Problem, cells: Array, budget: Budget | None = None) -> Tour:
    if fault := tour_fault(problem, cells, budget=budget):
        raise Bug(f"an engine returned a faulty tour: {fault}")
    return Tour(problem, cells)


def verified_proof(proof: Proof, budget: Budget | None = None) -> Proof:
    if len(proof) == 1 and _is_bulky(proof.steps[0], proof.problem):
        sums = bulk_sums(proof.problem, proof.steps[0], budget or Budget())
        if sums and sums[0] < sums[1]:
            return proof
    if fault := proof_fault(proof.problem, proof.steps, budget):
        raise Bug(f"a faulty proof was found ({proof.argument}): {fault}")
    return proof
