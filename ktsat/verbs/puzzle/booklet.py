"""`booklet`: graded puzzles, of which no two share a solution, and the one file that holds them all."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeGuard, Unpack

from ktsat.core.choices import Difficulty, Status, Style, check_count, choose
from ktsat.core.claims import Claim, Tally
from ktsat.core.problem import Problem
from ktsat.core.result import Result, stats_of
from ktsat.core.showing import Paragraph, Passage, Scene
from ktsat.core.words import counted, listed
from ktsat.formats.reading import Source
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import InputError
from ktsat.verbs.arguments import Options

if TYPE_CHECKING:
    from ktsat.verbs.puzzle.puzzle import Puzzle, Setter


def booklet(
    board: Source | None = None,
    *,
    count: int,
    difficulty: str | Iterable[str] | None = None,
    shape: int | None = None,
    **options: Unpack[Options],
) -> Booklet:
    """Make graded puzzles, of which no two share a solution. `save` writes them all to one `.pdf`.

    A tour's reverse, its renumberings, and its rotations and reflections count as the same solution.

    Args:
        board: As for `puzzle`.
        count: How many puzzles in all, up to 500. The difficulties share them equally, and the easiest get
            those that are left over.
        difficulty: `"easy"`, `"medium"` or `"hard"`; or several, as a list or as `"easy,hard"`. None is as for
            `puzzle`.
        shape: Instead of taking a board, invent one of so many squares for each puzzle.
        **options: The question and the effort. The `time_limit` is for all the puzzles together.

    Returns:
        A `Result` whose status is `"found"`, `"impossible"` if the board has no tour, or `"unknown"` if some
        puzzles are missing, as after Ctrl-C. Then its `reason` says why, and those that were made can still
        be saved. It adds:

        - `puzzles`: What `puzzle` would return for each, from easy to hard.

    Raises:
        InputError: As for `puzzle`, or the count is past its limit.

    >>> [each.difficulty for each in booklet("5x5", count=3, difficulty=["easy", "medium"]).puzzles]
    ['easy', 'easy', 'medium']
    """
    from ktsat.verbs.puzzle.puzzle import prepare_setter

    grades = grades_of(difficulty)
    count = check_count("a booklet's count", count, 1, MAX_PUZZLES)
    setter, budget = prepare_setter(board, shape, options)
    return make_booklet(setter, grades, count, budget)


def grades_of(difficulty: str | Iterable[str] | None) -> list[Grade]:
    """Each once, from easy to hard."""
    if difficulty is None:
        return [None]
    if isinstance(difficulty, str):
        difficulty = [word.strip() for word in difficulty.split(",")]
    if not isinstance(difficulty, Iterable):
        difficulty = [difficulty]
    chosen = {choose(Difficulty, "difficulty", word) for word in difficulty}
    if not chosen:
        raise InputError("give at least one difficulty: easy, medium or hard")
    return [grade for grade in Difficulty if grade in chosen]


def has_pages(result: Result) -> TypeGuard[Booklet]:
    """Whether it is a booklet with puzzles. One without is saved as the answer that says why."""
    return isinstance(result, Booklet) and bool(result.puzzles)


def refuse_paper(result: Result, paper: str | None) -> None:
    if paper is not None and not isinstance(result, Booklet):
        raise InputError("only a booklet has a paper: give a picture a width instead")


def booklet_as_pdf(made: Booklet, title: str | None, paper: str | None) -> bytes:
    """It must have puzzles."""
    from ktsat.render.booklet import Book, Entry, booklet_pdf, paper_of
    from ktsat.verbs.puzzle.instructions import grade_in_words, instructions, usual_title
    from ktsat.verifier.gate import vouched

    entries = []
    for number, puzzle in enumerate(made.puzzles, 1):
        solution = vouched(puzzle).tour
        if solution is None or puzzle.difficulty is None:
            raise InputError(f"puzzle {number} of the booklet has no solution that holds")
        entries.append(Entry(puzzle.difficulty, solution))
    questions = [entry.solution.problem for entry in entries]
    # Invented shapes differ, and the rules must speak of gaps if any has one.
    question = min(questions, key=lambda each: each.graph.size / each.graph.span)
    grades = dict.fromkeys(entry.grade for entry in entries)
    book = Book(
        title=usual_title(question) if title is None else title,
        subtitle=f"{made.contents}. The solutions are at the back.",
        rules=instructions(question),
        grades=[grade_in_words(grade, question) for grade in grades],
        entries=entries,
    )
    return booklet_pdf(book, paper_of(paper))


def check_printable(question: Problem | None, title: str | None, paper: str | None) -> None:
    """Refuse before the work what saving would refuse after it. Invented shapes have no question yet."""
    from ktsat.render.booklet import check_fit, check_title, paper_of

    check_title(title or "")
    if question is not None:
        check_fit(question, paper_of(paper))


def refuse_looks(style: str, width: str | None) -> None:
    if style not in (Style.STEPS, Style.NUMBERS):
        raise InputError(f"a booklet is drawn in numbers alone: drop --style {style}")
    if width is not None:
        raise InputError("a booklet is as wide as its --paper: drop --width")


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
