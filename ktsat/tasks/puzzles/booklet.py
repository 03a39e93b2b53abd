"""`booklet`: graded puzzles, of which no two share a solution."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ktsat.core.budget import Budget
from ktsat.core.choices import Difficulty, Status
from ktsat.core.claims import Claim, Tally
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import Paragraph, Passage, Scene
from ktsat.core.words import counted, listed

if TYPE_CHECKING:  # Every `save` asks whether it has a booklet, and must not load the solver for that.
    from ktsat.tasks.puzzles.making import Puzzle, Setter

MAX_PUZZLES = 500

Grade = Difficulty | None  # None is whatever suits the board.


@dataclass(frozen=True, kw_only=True, repr=False)
class Booklet(Result):
    """Its puzzles run from easy to hard. Without any, it is the answer that says why."""

    puzzles: tuple[Puzzle, ...] = ()

    @property
    def headline(self) -> str:
        if self.status == Status.IMPOSSIBLE:
            return super().headline
        if not self.puzzles:
            return "Unknown: no puzzle was made."
        return f"A booklet of {self.contents}."

    @property
    def contents(self) -> str:
        """Such as "4 easy and 4 hard puzzles"."""
        grades = Counter(puzzle.difficulty for puzzle in self.puzzles)
        if not grades:
            return "no puzzles"
        *others, (last, number) = grades.items()
        return listed([*(f"{many} {grade}" for grade, many in others), counted(number, f"{last} puzzle")])

    def _has_a_witness(self) -> bool:
        if not self.puzzles:
            return super()._has_a_witness()
        return self.status == Status.FOUND and all(puzzle._is_checked() for puzzle in self.puzzles)

    def _claims(self, is_checked: bool) -> tuple[Claim, ...]:
        if not self.puzzles:
            return super()._claims(is_checked)
        tally = Tally()
        for puzzle in self.puzzles:
            tally.add(puzzle.claims)
        return tally.claims()

    def _body(self, verbose: bool) -> Iterator[Passage]:
        if not self.puzzles:
            yield from super()._body(verbose)
            return
        if self.reason:
            yield Paragraph(self.reason)
        for number, puzzle in enumerate(self.puzzles, 1):
            yield ""
            yield f"{number}. {puzzle.headline}"
            yield from puzzle._body(verbose)

    def _scene(self) -> Scene:
        if not self.puzzles:
            return super()._scene()
        headline = f"{self.headline} This is the first."
        return replace(self.puzzles[0]._scene(), headline=headline)


def make_booklet(setter: Setter, grades: Sequence[Grade], count: int, budget: Budget) -> Booklet:
    """The grades take turns, so that too few tours or too little time cost each of them alike."""
    turns = list(itertools.islice(itertools.cycle(grades), count))
    puzzles: list[Puzzle] = []
    failures: dict[Grade, Puzzle] = {}
    stop: dict[str, bool] = {}
    for done, grade in enumerate(turns):
        if grade in failures:
            continue
        try:
            budget.show(f"making puzzle {done + 1} of {count}", done, count)
            puzzle = setter.make(grade, budget.part(quiet=True))
        except KeyboardInterrupt:
            if not puzzles:
                raise
            stop["interrupted"] = True  # Those that are made are kept.
            break
        if puzzle.status == Status.IMPOSSIBLE:
            return Booklet._extending(puzzle)
        if puzzle.tour is None:
            failures[grade] = puzzle
        else:
            puzzles.append(puzzle)
    puzzles.sort(key=lambda puzzle: list(Difficulty).index(puzzle.difficulty or Difficulty.EASY))
    reasons = list(dict.fromkeys(failure.reason or "" for failure in failures.values()))
    if stop:
        reasons.append("It was interrupted.")
    if puzzles and reasons:
        reasons.insert(0, f"Only {len(puzzles)} of the {count} puzzles could be made.")
    return Booklet(
        problem=setter.question,
        status=Status.UNKNOWN if reasons else Status.FOUND,
        puzzles=tuple(puzzles),
        reason=" ".join(reasons) or None,
        stats=stats_of("puzzle", budget) | stop,
    )
