"""Clues that lie a few steps from an end, or from each other: walk those steps, and tour what is left.

Steering changes a tour here and there, and seldom hits on a stretch that is short and exact.
"""

from __future__ import annotations

import random
from dataclasses import dataclass

import numpy as np

from ktsat.core.board import Array, Board, Square
from ktsat.core.instance import Instance
from ktsat.core.legacy import landings, problem_of
from ktsat.core.problem import Problem, fixed_steps

_SHORT = 60  # Steps.
_TRIES = 50


@dataclass(frozen=True)
class Peeled:
    """`rest` is an open question on fewer squares. Its tour goes between the cells `before` and `after`."""

    whole: Problem
    rest: Instance
    before: list[int]
    after: list[int]

    def joined(self, order: Array) -> Array | None:
        return self.whole.instance.renumbered(np.array([*self.before, *order.tolist(), *self.after]))


def peel(instance: Instance, seed: int) -> Peeled | None:
    """None if no short stretch could be walked."""
    problem = problem_of(instance)
    size, cols = len(problem.board), problem.board.cols
    given = {step: row * cols + col for step, (row, col) in fixed_steps(problem)}
    if problem.closed:
        # Cut the circuit at the clue that begins the shortest stretch, so that this is both first and last.
        order = sorted(given)
        cut = min(zip(order, order[1:] + order[:1], strict=True), key=lambda two: (two[1] - two[0]) % size)[0]
        given = {(step - cut) % size + 1: cell for step, cell in given.items()}
        size += 1
        given[size] = given[1]
    walker = _Walker(problem, set(given.values()), random.Random(seed), min(_SHORT, size // 4))
    head = walker.from_end(given, size // 3)
    tail = walker.from_end({size + 1 - step: cell for step, cell in given.items()}, size // 3)
    if len(head) < 2 and len(tail) < 2:
        return None
    before, after = head[:-1], tail[-2::-1]
    if problem.closed:
        after = after[:-1]
        if len(tail) == 1:  # The cut square cannot be both ends: it stays, as the last.
            before = before[1:]
            return _peeled(problem, given, size, before, after, len(head) - 1)
    return _peeled(problem, given, size - max(0, len(tail) - 1), before, after, max(0, len(head) - 1))


def _peeled(
    problem: Problem, given: dict[int, int], last: int, before: list[int], after: list[int], skipped: int
) -> Peeled:
    cells = problem.board.cells.copy()
    cells.flat[before + after] = False
    clues: dict[int, Square] = {
        step - skipped: divmod(cell, problem.board.cols)
        for step, cell in given.items()
        if skipped < step <= last
    }
    ends = {"start": clues.pop(1, None), "end": clues.pop(last - skipped, None)}
    rest = problem.replace(board=Board(cells), closed=False, clues=clues, **ends)
    return Peeled(problem, rest.instance, before, after)


class _Walker:
    def __init__(self, problem: Problem, taken: set[int], chance: random.Random, short: int) -> None:
        self.problem, self.taken, self.chance, self.short = problem, taken, chance, short
        self._beside: dict[int, list[int]] = {}

    def from_end(self, given: dict[int, int], most: int) -> list[int]:
        """The cells of steps 1, 2, ... up to a given one, for as long as the stretches are short."""
        path: list[int] = []
        for step in sorted(given):
            if step - len(path) > self.short or step > most:
                break
            moves, target = step - len(path) - 1, path[-1:]
            away = self._distances(target, moves) if target else {}
            tries = (self._walk(given[step], moves, target, away) for _ in range(_TRIES))
            if (stretch := next(filter(None, tries), None)) is None:
                break
            self.taken.update(stretch)
            path += stretch[::-1]
        return path

    def beside(self, cell: int) -> list[int]:
        if cell not in self._beside:
            row: Array = landings(self.problem, np.array([cell]))[0]
            self._beside[cell] = row[row >= 0].tolist()
        return self._beside[cell]

    def _walk(self, cell: int, moves: int, target: list[int], away: dict[int, int]) -> list[int] | None:
        """So many moves over free squares, ending beside the target if there is one."""
        path = [cell]

        def exits(cell: int) -> int:
            return sum(each not in self.taken and each not in path for each in self.beside(cell))

        for left in range(moves, 0, -1):
            free = [each for each in self.beside(path[-1]) if each not in self.taken and each not in path]
            if not (free := [each for each in free if not target or away.get(each, left + 1) <= left]):
                return None
            # Mostly Warnsdorff's rule, which leaves few squares stranded.
            path.append(min(free, key=lambda each: exits(each) + 3 * self.chance.random()))
        return path if not target or target[0] in self.beside(path[-1]) else None

    def _distances(self, layer: list[int], most: int) -> dict[int, int]:
        away: dict[int, int] = {}
        for distance in range(1, most + 1):
            reached = np.unique(landings(self.problem, np.array(layer, dtype=np.int64))).tolist()
            layer = [cell for cell in reached if cell >= 0 and cell not in away and cell not in self.taken]
            away |= dict.fromkeys(layer, distance)
        return away
