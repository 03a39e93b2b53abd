"""The terms in which a result says what to show. `render/` turns them into text and pictures."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from ktsat.core.board import Array, Name
from ktsat.core.choices import Status
from ktsat.core.figure import Figure, Move
from ktsat.core.graph_board import AnyBoard
from ktsat.core.problem import Problem
from ktsat.core.tour import Tour


@dataclass(frozen=True)
class Paragraph:
    """Words that are wrapped to the screen."""

    text: str


@dataclass(frozen=True)
class StepGrid:
    """A tour as a grid of its steps."""

    tour: Tour
    lists_moves: bool = False  # Each step also gets a line of its own.
    removed: tuple[Name, ...] = ()  # Holes that were squares before a repair.
    bare: bool = False  # The numbers alone, whatever the screen, with no line of options.


@dataclass(frozen=True)
class Mask:
    """A question, as a mask that reads back."""

    problem: Problem
    bare: bool = False  # The board alone.
    summary: str | None = None  # What stands in its place on a screen that is too small, if anything may.


@dataclass(frozen=True)
class Diagram:
    """A figure on its board."""

    figure: Figure
    board: AnyBoard


@dataclass(frozen=True)
class LessonStep:
    """One square of a path, and why a hand method goes there."""

    square: Name
    why: str
    # Each square in reach, as its coordinates and then its onward moves. A graph's node has its name there.
    onward: tuple[tuple[Any, ...], ...] = ()


@dataclass(frozen=True)
class Walkthrough:
    """A lesson's steps, a line each, below the figures that they speak of."""

    board: AnyBoard
    steps: tuple[LessonStep, ...]
    figures: tuple[Figure, ...] = ()
    draws_each_step: bool = False


@dataclass(frozen=True)
class StatusAndBoard:
    """The spreadsheet of an answer that has no tour."""

    status: Status
    board: AnyBoard


@dataclass(frozen=True)
class SizeRow:
    """The boards of so many rows, at every length."""

    rows: int
    # Whether each has a tour, from 1 column to the end of the first period.
    verdicts: tuple[bool | None, ...]
    period: int

    @property
    def repeats_from(self) -> int:
        return len(self.verdicts) - self.period + 1

    def has_tour(self, cols: int) -> bool | None:
        if cols > len(self.verdicts):
            cols = self.repeats_from + (cols - self.repeats_from) % self.period
        return self.verdicts[cols - 1]


@dataclass(frozen=True)
class SizeTable:
    """What a theorem says of each size."""

    rows: tuple[SizeRow, ...]
    large_from: int | None = (
        None  # With both sides so long, the table repeats downwards too. A strip has none.
    )


class Role(Enum):
    """What a move does, where an extender is spliced to a tour."""

    BASE = auto()
    EXTENDER = auto()
    NEXT_HOOK = auto()
    HOOK = auto()
    LINK = auto()


@dataclass(frozen=True)
class Block:
    """A rectangle of squares that may stand any number of times."""

    rows: range
    cols: range


@dataclass(frozen=True)
class Pattern:
    """A figure on a board that stands for many, as its blocks repeat."""

    figure: Figure
    blocks: tuple[Block, ...] = ()
    moves: tuple[tuple[Role, Move], ...] = ()


# One part of an answer's text. A string is one line, as it is.
Passage = str | Paragraph | StepGrid | Mask | Diagram | Walkthrough | SizeTable

Sheet = StepGrid | Mask | StatusAndBoard | SizeTable

# A panel of a picture that is more than a figure on its board.
Exhibit = SizeTable | Pattern


@dataclass(frozen=True)
class Scene:
    """What a picture of a result holds."""

    problem: Problem
    headline: str
    reason: str | None = None
    figures: tuple[Figure, ...] = ()
    path: Array | None = None  # The nodes of the line to draw.
    path_closes: bool = False
    steps: tuple[LessonStep, ...] = ()  # What a player says along that line.
    is_a_no: bool = False  # Then it is about a few squares, which are worth seeing close up.
    shows_clues: bool = True  # They play no part in a proof.
    exhibits: tuple[Exhibit, ...] = ()  # They take the place of the figures.


def path_through(problem: Problem, steps: Iterable[LessonStep]) -> Tour:
    """The path that a lesson takes, for showing. Nothing has verified it, and it may stop short."""
    return Tour(problem, problem.graph.nodes_named(step.square for step in steps))


def puzzle_passages(problem: Problem, solution: Tour | None, verbose: bool) -> Iterator[Passage]:
    """A puzzle keeps its solution back, unless it is asked for."""
    yield Mask(problem)
    if verbose and solution is not None:
        yield ""
        yield "Solution:"
        yield StepGrid(solution, bare=True)
