"""Make a puzzle that has exactly one solution, or a booklet of them.

A puzzle is a board with some steps given as clues. It is printed, and saved to
.txt, as a mask; -v prints its solution too. A picture comes with a second file,
such as puzzle-solution.svg. With --count, the files are numbered: puzzle-1.txt,
puzzle-2.txt and so on; but a .pdf is one booklet, with the rules, the puzzles
and their solutions. No two puzzles share a solution.
Exit 0: all were made. 1: the board has no tour. 3: some or all are missing.

examples:
  ktsat puzzle 6x6 --difficulty hard -o puzzle.txt
  ktsat puzzle 8x8 --count 12 --difficulty easy,medium,hard -o book.pdf
  ktsat puzzle --shape 14 --count 2
"""

from __future__ import annotations

import argparse
import contextlib
import copy
import itertools
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import UNDECIDED, YES, showing_progress, tell
from ktsat.cli.siblings import SOLUTION, Siblings
from ktsat.core.choices import Difficulty, Paper, Style, check_count
from ktsat.core.words import listed
from ktsat.formats.options import question_of
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.problem import Problem
    from ktsat.core.result import Result
    from ktsat.verbs.puzzle.booklet import Booklet, Grade

USAGE = "(SIZE|FILE | --shape SQUARES)"

_MIXES = [",".join(mix) for size in (1, 2, 3) for mix in itertools.combinations(Difficulty, size)]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    parser.add_argument(
        "--difficulty",
        type=_in_order,
        choices=_MIXES,
        metavar="GRADES",
        help="easy, medium or hard, or several such as easy,hard; medium by default, if the board allows it",
    )
    parser.add_argument(
        "--count",
        type=int,
        metavar="N",
        help="make N puzzles in all, up to 500 in a booklet; by default, one of each difficulty",
    )
    parser.add_argument(
        "--shape",
        type=int,
        metavar="SQUARES",
        help="invent a board of this many squares, whose only clue is the start",
    )
    parser.add_argument("--paper", type=str.lower, choices=tuple(Paper), help="of a booklet; a4 by default")
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


def _in_order(text: str) -> str:
    """The mix of difficulties that these words name, or else the text, for argparse to refuse."""
    words = {word.strip() for word in text.split(",")}
    return next((mix for mix in _MIXES if set(mix.split(",")) == words), text)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.puzzle.booklet import grades_of

    outputs.check_outputs(options)
    grades = grades_of(options.difficulty)
    options = copy.copy(options)
    options.count = check_count("--count", len(grades) if options.count is None else options.count)
    named = outputs.named_files(options)
    books = [path for path in options.output if options.count > 1 and Path(path).suffix.lower() == ".pdf"]
    options.output = [path for path in options.output if path not in books]
    _refuse_idle_options(options, books)
    shelf = _Shelf(options, named)
    if books or len(grades) > 1:
        return _all_at_once(options, grades, books, shelf)
    return _one_by_one(options, grades[0], shelf)


def _refuse_idle_options(options: argparse.Namespace, books: list[str]) -> None:
    if options.paper is not None and not books:
        raise InputError("--paper is for a booklet: give a --count above 1, and -o FILE.pdf")
    if books and not options.output:
        from ktsat.verbs.puzzle.booklet import refuse_looks

        refuse_looks(options.style, options.width)


def _question(options: argparse.Namespace) -> tuple[Problem | None, dict[str, Any]]:
    """The board, unless shapes are to be invented, and the keywords that go with it."""
    if options.shape is None or options.board is not None or options.mask is not None:
        return common.problem_of(options), common.effort_of(options)
    if options.layers is not None:
        raise InputError("an invented shape is flat: drop --layers")
    return None, common.effort_of(options) | question_of(options)


def _one_by_one(options: argparse.Namespace, grade: Grade, shelf: _Shelf) -> int:
    """Each is shown as soon as it is made, and has the time limit to itself."""
    from ktsat.runtime.budget import Budget
    from ktsat.verbs.puzzle.puzzle import prepare_setter

    board, keywords = _question(options)
    setter, _ = prepare_setter(board, options.shape, keywords)
    for made in range(options.count):
        with showing_progress(options.quiet) as hook:
            result = setter.make(grade, Budget(progress=hook, **common.effort_of(options)))
        if result.tour is None and made > 0:
            tell(f"Only {made} of the {options.count} puzzles could be made. {result.reason}")
            return UNDECIDED
        if result.tour is None:
            outputs.print_result(result, options)
            return common.exit_code(result)
        shelf.show(result, made + 1)
    return YES


def _all_at_once(options: argparse.Namespace, grades: list[Grade], books: list[str], shelf: _Shelf) -> int:
    from ktsat.verbs.puzzle.booklet import booklet, check_printable

    board, keywords = _question(options)
    if books:
        check_printable(board, options.title, options.paper)
    if options.count < len(grades):
        left_out = listed(map(str, grades[options.count :]), "or")
        _notice(f"--count {options.count} leaves no puzzle to be {left_out}", options)
    with showing_progress(options.quiet) as hook:
        keywords |= {"count": options.count, "difficulty": options.difficulty, "shape": options.shape}
        made = booklet(board, progress=hook, **keywords)
    if not made.puzzles:
        outputs.print_result(made, options)
        return common.exit_code(made)
    try:
        _save_books(made, books, options)
    except InputError:
        shelf.show_all(made)  # The puzzles are not lost with the file.
        raise
    shelf.show_all(made)
    for path in books:
        _notice(f"wrote {made.contents}, with the solutions, to {path}", options)
    if made.reason:
        tell(made.reason)
    return common.exit_code(made)


def _save_books(made: Booklet, books: list[str], options: argparse.Namespace) -> None:
    from ktsat.verbs.save import save

    with showing_progress(options.quiet, "writing the booklet"):
        for path in books:
            save(made, path, title=options.title, paper=options.paper)


class _Shelf:
    """Where the puzzles go. Several get numbered files, and each picture a second file with the solution."""

    def __init__(self, options: argparse.Namespace, named: list[str]) -> None:
        from ktsat.verbs.save import PICTURES

        self._options = options
        self._pictures = [path for path in options.output if Path(path).suffix.lower() in PICTURES]
        series = options.count if options.count > 1 else 0
        self._siblings = {
            path: Siblings(path, named, series=series, solutions=path in self._pictures)
            for path in options.output
        }

    def show_all(self, made: Booklet) -> None:
        for number, puzzle in enumerate(made.puzzles, 1):
            self.show(puzzle, number)

    def show(self, result: Result, number: int) -> None:
        """Print and save one."""
        options = copy.copy(self._options)
        if number > 1 and not (options.json or options.quiet):
            outputs.write(["\n"])
        if options.style in (
            Style.PATH,
            Style.LINE,
        ):  # That is how the solution is drawn. A puzzle has neither.
            options.style = Style.STEPS
        ending = f"-{number}" if options.count > 1 else ""
        with contextlib.ExitStack() as stack:
            if ending:
                options.output = [
                    stack.enter_context(each.writing(ending)) for each in self._siblings.values()
                ]
            outputs.show(result, options)
        self._save_solutions(result, ending + SOLUTION)

    def _save_solutions(self, result: Result, ending: str) -> None:
        from ktsat.verbs.save import save

        options = self._options
        keywords = outputs.saving_of(options)
        keywords["title"] = f"{options.title}: solution" if options.title else "Solution"
        for picture in self._pictures:
            with showing_progress(options.quiet, "writing"), self._siblings[picture].writing(ending) as path:
                save(result.tour, path, **keywords)
            _notice(f"wrote the solution to {path}", options)


def _notice(message: str, options: argparse.Namespace) -> None:
    if not options.quiet:
        tell(message)
