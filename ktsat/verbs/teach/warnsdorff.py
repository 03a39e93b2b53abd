"""Warnsdorff's rule: go to a square with the fewest onward moves."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Board
from ktsat.core.choices import Method, TieBreak, choose
from ktsat.core.graph import MoveGraph, Name
from ktsat.core.problem import Problem
from ktsat.core.showing import LessonStep
from ktsat.core.words import counted
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.teach.lesson import Lesson, conclude

MAX_SQUARES = 250_000

Rank = Callable[[Name], float]  # The lowest wins a tie; and among equals, the first in the board's order.
_SAME_RANK = 1e-13  # Distances that differ by so small a share differ only by rounding.


class _Words(NamedTuple):
    """What is said of a square that wins a tie, of several that share the win, and of a tie that all share."""

    one: str = ""
    several: str = ""
    all: str = ""


_FARTHEST = _Words(
    "is farthest from the centre", "are farthest from the centre", "are equally far from the centre"
)
_MOST_EDGES = _Words(
    "is the most edges from the start",
    "are the most edges from the start",
    "are equally many edges from the start",
)


def warnsdorff(problem: Problem, budget: Budget, tie_break: TieBreak | str) -> Lesson:
    """Follow the rule until no square is in reach."""
    size = len(problem.board)
    if size > MAX_SQUARES:
        raise InputError(
            f"a lesson of {size:,} {problem.graph.noun}s is past the limit of {MAX_SQUARES:,}: use ktsat solve"
        )
    walker = _Walker(problem, choose(TieBreak, "tie-break", tie_break), budget.seed)
    while in_reach := walker.onward(walker.steps[-1].square):
        budget.report("walking", len(walker.steps), size)
        walker.step_to_one_of(in_reach)
    return conclude(problem, Method.WARNSDORFF, walker.steps, budget)


class _Walker:
    """A path that grows by the rule."""

    def __init__(self, problem: Problem, tie_break: TieBreak, seed: int) -> None:
        start = next(iter(problem.board)) if problem.start is None else problem.start
        self.problem = problem
        self.rank, self.words = self._way_to_break_ties(tie_break, start, seed)
        self.steps = [LessonStep(start, "Begin here.")]
        self.visited = {start}
        # The free moves to unvisited squares, for those that were in reach. A graph's hub may always be.
        self.free_moves: dict[Name, int] = {}
        self.avoided = set(map(frozenset, problem.avoid))
        self.partners: dict[Name, list[Name]] = {}  # The other ends of each square's moves to use.
        for a, b in problem.use:
            self.partners.setdefault(a, []).append(b)
            self.partners.setdefault(b, []).append(a)

    def onward(self, square: Name) -> list[Name]:
        """The unvisited squares one move away, by the moves that the question leaves open."""
        unvisited = [other for other in self.problem.neighbours(square) if other not in self.visited]
        if not self.partners and not self.avoided:
            return unvisited
        asked_for = [other for other in unvisited if other in self.partners.get(square, ())]
        if asked_for:
            return asked_for
        return [other for other in unvisited if self._is_free(square, other)]

    def count_onward(self, square: Name) -> int:
        """How many squares are `onward`."""
        if square in self.partners:
            return len(self.onward(square))
        if square not in self.free_moves:
            self.free_moves[square] = len(self.onward(square))
        return self.free_moves[square]

    def _visit(self, square: Name) -> None:
        self.visited.add(square)
        self.free_moves.pop(square, None)
        for other in self.problem.neighbours(square):
            if other in self.free_moves and self._is_free(other, square):
                self.free_moves[other] -= 1

    def _is_free(self, square: Name, other: Name) -> bool:
        """A square with two moves to use can be entered only by one of those."""
        return frozenset((square, other)) not in self.avoided and len(self.partners.get(other, ())) < 2

    def step_to_one_of(self, in_reach: list[Name]) -> None:
        graph = self.problem.graph
        counts = {square: self.count_onward(square) for square in sorted(in_reach, key=graph.node)}
        fewest = min(counts.values())
        tied = [square for square, count in counts.items() if count == fewest]
        best = self._best_of(tied)
        is_asked_for = tied[0] in self.partners.get(self.steps[-1].square, ())
        if is_asked_for and len(counts) == 1:
            why = f"The question asks for this {graph.move_noun}."
        elif len(tied) > 1:
            moves = counted(fewest, f"onward {graph.move_noun}")
            why = f"{len(tied)} {graph.noun}s tie with {moves}{self._what_decides(len(best), len(tied))}."
        elif len(counts) > 1:
            why = f"It has the fewest onward {graph.move_noun}s, {fewest}."
        else:
            why = f"It is the only {graph.noun} in reach."
        chosen = best[0]
        onward = tuple(self._entry(square, count) for square, count in counts.items())
        self.steps.append(LessonStep(chosen, why, onward))
        self._visit(chosen)

    def _best_of(self, tied: list[Name]) -> list[Name]:
        """Those that the tie-break cannot tell apart, in the board's order."""
        ranks = [self.rank(square) for square in tied]
        lowest = min(ranks)
        return [
            square
            for square, rank in zip(tied, ranks, strict=True)
            if math.isclose(rank, lowest, rel_tol=_SAME_RANK)
        ]

    def _what_decides(self, best: int, tied: int) -> str:
        """The rest of the sentence about a tie, of whose squares the tie-break leaves `best`."""
        order = "reading order" if isinstance(self.problem.board, Board) else "the graph's order"
        first = f"it comes first in {order}"
        if best == 1:
            return f", and it {self.words.one}"
        if not self.words.all:
            return f", and {first}"
        if best == tied:
            return f". They {self.words.all}, and {first}"
        return f". Of the {best} that {self.words.several}, {first}"

    def _entry(self, square: Name, count: int) -> tuple[Any, ...]:
        """A square's coordinates, or a node's name, and then the count."""
        return (*square, count) if isinstance(self.problem.board, Board) else (square, count)

    def _way_to_break_ties(self, tie_break: TieBreak, start: Name, seed: int) -> tuple[Rank, _Words]:
        """The rank, and the words for why the lowest wins."""
        match tie_break:
            case TieBreak.OUTWARD:
                return _outward(self.problem, start)
            case TieBreak.FIRST:
                return lambda _: 0, _Words()
            case TieBreak.LOOK_AHEAD:
                later = f"two {self.problem.graph.move_noun}s on"
                return self._two_moves_on, _Words(
                    f"has the fewest {later}", f"have the fewest {later}", f"have equally many {later}"
                )
            case TieBreak.RANDOM:
                chance = random.Random(seed)
                return lambda _: chance.random(), _Words("was drawn by lot")

    def _two_moves_on(self, square: Name) -> int:
        return sum(map(self.count_onward, self.onward(square)))


def _outward(problem: Problem, start: Name) -> tuple[Rank, _Words]:
    """Away from the centre of the board as it is drawn. A graph without positions has none but the start."""
    board, graph = problem.board, problem.graph
    if isinstance(board, Board):
        centre = [(side - 1) / 2 for side in board.cells.shape]
        return lambda square: -math.dist(square, centre), _FARTHEST
    if board.positions is None:
        distances, why = _moves_away(graph, graph.node(start)), _MOST_EDGES
    else:
        middle = (board.positions.min(axis=0) + board.positions.max(axis=0)) / 2
        distances = [math.dist(position, middle) for position in board.positions.tolist()]
        why = _FARTHEST
    return lambda name: -distances[graph.node(name)], why


def _moves_away(graph: MoveGraph, source: int) -> list[float]:
    """For each node, the fewest moves that lead to it."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    tails, heads = graph.moves_from(graph.nodes())
    matrix = csr_array((np.ones(len(tails)), (tails, heads)), shape=(graph.span, graph.span))
    return list(dijkstra(matrix, indices=source, unweighted=True).tolist())
