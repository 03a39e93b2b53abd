"""The cases of a survey. They are made one at a time, since there may be millions."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array, Name
from ktsat.core.graph import Symmetry
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.rules.moves import MoveRule
from ktsat.core.words import square_name
from ktsat.formats import files
from ktsat.formats.content import Content, load_content
from ktsat.formats.reading import Graphs
from ktsat.formats.sizes import full_board
from ktsat.runtime import dialect
from ktsat.runtime.errors import InputError, Undecided

Sides = list[int] | range
# The sides of a rectangle or box, a question, a line of graph6, a file's content, or why that cannot be read.
CaseSource = tuple[int, ...] | Problem | Graphs | Content | InputError

_NODES_A_BATCH = 10_000  # So many nodes of removals are compared with their images at once.


@dataclass(frozen=True)
class Case:
    """One question. It holds all that a worker needs, as a worker may not see the same files."""

    number: int
    name: str
    source: CaseSource
    options: Mapping[str, Any]
    removed: tuple[Name, ...]
    board_name: str  # The name without the piece, which it has only in a survey of several.


class Share(NamedTuple):
    """Stands for a part of the memory that is free on the worker's own machine."""

    run: str  # A worker measures once in each run.
    workers: int | None  # How many share that machine, if the user has said so.


class Counting(NamedTuple):
    """How the tours of each case are counted."""

    directed: bool
    up_to_symmetry: bool
    memory: int | Share  # Bytes, for each worker.
    shifts: bool = False


@dataclass(frozen=True)
class Task:
    """What is done with every case: it is counted, or else solved."""

    counting: Counting | None
    time_limit: float | None
    seed: int
    speaks_flags: bool = field(
        default_factory=dialect.speaks_flags
    )  # A worker is another process, and cannot tell.


@dataclass(frozen=True)
class Plan:
    """All the cases, in a fixed order. The boards come from the sizes, `masks`, `named` or `board`."""

    remove: int
    pieces: list[Piece | None]  # None leaves the piece to the board or mask.
    options: Mapping[str, Any]
    layers: Sides = range(0)  # Only for boxes.
    rows: Sides = range(0)
    cols: Sides = range(0)
    masks: Sequence[Path] = ()
    named: Sequence[tuple[str, Problem | Graphs | InputError]] = ()
    board: Problem | None = None

    @property
    def axes(self) -> list[Sides]:
        """The sizes along each axis of the rectangles or boxes."""
        if self.layers:
            return [self.layers, self.rows, self.cols]
        return [self.rows, self.cols]

    def __iter__(self) -> Iterator[Case]:
        numbers = itertools.count()
        for piece in self.pieces:
            options = dict(self.options)
            if piece is not None:
                options["piece"] = piece
            for board_name, source, removed in self._boards():
                name = board_name
                if piece is not None and len(self.pieces) > 1:
                    name = f"{board_name} {piece.name}"
                yield Case(next(numbers), name, source, options, removed, board_name)

    @cached_property
    def total(self) -> int:
        """How many cases there are."""
        boards = len(self.masks) + len(self.named)
        if self.board is not None:
            boards += _number_of_removals(self.board, self.remove)
        if self.remove:
            boards += sum(map(self._number_of_removals_from, all_sizes(self.axes)))
        else:
            boards += math.prod(map(len, self.axes))
        return len(self.pieces) * boards

    def _number_of_removals_from(self, sides: tuple[int, ...]) -> int:
        problem = self._on_full_board(sides)
        return 1 if problem is None else _number_of_removals(problem, self.remove)

    def _boards(self) -> Iterator[tuple[str, CaseSource, tuple[Name, ...]]]:
        """The name, source and removed squares of each case of one piece."""
        for sides in all_sizes(self.axes):
            for removed in self._removals_from_full_board(sides):
                yield _name("x".join(map(str, sides)), map(square_name, removed)), sides, removed
        for path in self.masks:
            yield path.name, _content(path, self.options.get("encoding")), ()
        for name, board in self.named:
            yield name, board, ()
        if self.board is not None:
            label = self.board.replace(chess_names=False).graph.label
            for removed in _removals(self.board, self.remove):
                yield _name(self.board.board.outline, map(label, removed)), self.board, removed

    def _removals_from_full_board(self, sides: tuple[int, ...]) -> Iterator[tuple[Name, ...]]:
        problem = self._on_full_board(sides) if self.remove else None
        return iter([()]) if problem is None else _removals(problem, self.remove)

    def _on_full_board(self, sides: tuple[int, ...]) -> Problem | None:
        try:
            return Problem(full_board(sides), **self.options)
        except InputError:
            return None  # One case stands for this size, and its answer says what is wrong.


def all_sizes(axes: list[Sides]) -> Iterator[tuple[int, ...]]:
    """As `itertools.product`, which would first copy each range."""
    first, *others = axes
    for side in first:
        for rest in all_sizes(others) if others else [()]:
            yield side, *rest


def symmetries_of(problem: Problem) -> list[Symmetry]:
    """Those that keep the given steps, and the moves to use and to avoid."""
    graph = problem.graph
    move_rules = [rule for rule in problem.rules if isinstance(rule, MoveRule)]
    fixing = graph.symmetries_fixing(node for _, node in problem.instance.given_steps())
    return [each for each in fixing if all(rule.is_kept_by(each, graph) for rule in move_rules)]


def _removals(problem: Problem, how_many: int) -> Iterator[tuple[Name, ...]]:
    """The sets of so many squares. Of those that a symmetry of the question makes alike, only the least."""
    if how_many == 0:
        yield ()
        return
    graph = problem.graph
    symmetries = symmetries_of(problem)
    free = _removable(problem).tolist()
    if how_many > len(free):
        return
    choices = itertools.combinations(free, how_many)
    while batch := list(itertools.islice(choices, 1 + _NODES_A_BATCH // how_many)):
        sets = np.array(batch)
        for symmetry in symmetries:
            sets = sets[~_has_a_lesser_image(sets, symmetry)]
        yield from map(graph.names, sets)


def _removable(problem: Problem) -> Array:
    return np.setdiff1d(problem.graph.nodes(), problem.instance.needed_nodes())


def _number_of_removals(problem: Problem, how_many: int) -> int:
    """By Burnside's lemma: the mean, over the symmetries, of the number of sets that each maps onto itself."""
    if how_many == 0:
        return 1
    free, symmetries = _removable(problem), symmetries_of(problem)
    # To choose the squares that go is to choose those that stay.
    how_many = min(how_many, len(free) - how_many)
    if how_many < 0:
        return 0
    return sum(_sets_kept_by(each, free, how_many) for each in symmetries) // len(symmetries)


def _sets_kept_by(symmetry: Symmetry, nodes: Array, size: int) -> int:
    """Such a set is made of whole cycles of the symmetry."""
    ways = [1] + [0] * size  # To make a set of each size, from the cycles so far.
    moved = nodes
    for length in range(1, size + 1):
        moved = symmetry.image(moved)
        is_back = moved == nodes
        cycles = int(is_back.sum()) // length
        ways = [
            sum(
                math.comb(cycles, taken) * ways[total - taken * length]
                for taken in range(total // length + 1)
            )
            for total in range(size + 1)
        ]
        nodes, moved = nodes[~is_back], moved[~is_back]
    return ways[size]


def _has_a_lesser_image(sets: Array, symmetry: Symmetry) -> Array:
    """For each row of rising nodes."""
    differences = np.sort(symmetry.image(sets.ravel()).reshape(sets.shape), axis=1) - sets
    first_to_differ = (differences != 0).argmax(axis=1)
    return np.asarray(differences[np.arange(len(sets)), first_to_differ] < 0)


def _name(outline: str, removed: Iterable[str]) -> str:
    labels = " ".join(removed)
    return f"{outline} less {labels}" if labels else outline


def _content(path: Path, encoding: str | None) -> Content | InputError:
    """A file that cannot be read costs its own case, and not the survey."""
    try:
        return replace(load_content(path, encoding), name=files.label(path.name))
    except (InputError, Undecided) as error:
        return InputError(str(error))


def extremes(sides: Sides) -> tuple[int, int]:
    """The least and the greatest, without going through a long range."""
    if isinstance(sides, range):
        sides = [sides[0], sides[-1]]
    return min(sides), max(sides)
