"""Make a puzzle of numbered clues that has exactly one solution.

The puzzle is printed, and saved to .txt, as a mask; -v prints its solution too. A picture comes with a
second file, such as puzzle-solution.svg. With --count, the files are numbered: puzzle-1.txt, puzzle-2.txt and so on.
Exit 0: a puzzle. 1: the board has no tour. 3: none was made.

examples:
  ktsat puzzle 6x6 --difficulty hard -o puzzle.txt
  ktsat puzzle --shape 14 --count 2
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ktsat.cli import common, flags, inputs, outputs
from ktsat.cli.console import UNDECIDED, YES, showing_progress, tell
from ktsat.core.choices import Difficulty, check_count
from ktsat.core.errors import InputError
from ktsat.formats.options import question_of

if TYPE_CHECKING:
    from ktsat.core.problem import Problem
    from ktsat.core.result import Result

_MOST_REPEATS = 50  # In a row, before giving up on another distinct puzzle.
_SEED_STRIDE = 1_000_003  # So long that the next --seed makes other puzzles.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    parser.add_argument(
        "--difficulty", choices=tuple(Difficulty), help="medium by default, if the board allows it"
    )
    parser.add_argument("--count", type=int, default=1, metavar="N", help="make N different puzzles")
    parser.add_argument(
        "--shape", type=int, metavar="SQUARES", help="invent a board whose only clue is the start"
    )
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    outputs.check_outputs(options)
    check_count("--count", options.count)
    attempts = _attempts(options)
    made: set[Problem] = set()
    repeats = 0
    while len(made) < options.count:
        result = next(attempts)
        if result.tour is None:
            outputs.print_result(result, options)
            return common.exit_code(result)
        if result.problem not in made:
            made.add(result.problem)
            _show(result, len(made), options)
            repeats = 0
            continue
        repeats += 1
        if repeats == _MOST_REPEATS:
            tell(f"only {len(made)} different puzzles turned up: try a larger {result.problem.graph.whole}")
            return UNDECIDED
    return YES


def _attempts(options: argparse.Namespace) -> Iterator[Result]:
    """Without end, each from another seed."""
    from ktsat.api.designing import puzzle

    keywords = inputs.effort_of(options)
    if options.shape is not None and options.board is None and options.mask is None:
        if options.layers is not None:
            raise InputError("an invented shape is flat: drop --layers")
        board = None
        keywords |= question_of(options)
    else:
        board = inputs.problem_of(options)
    while True:
        with showing_progress(options.quiet) as hook:
            result = puzzle(
                board, difficulty=options.difficulty, shape=options.shape, progress=hook, **keywords
            )
        yield result
        keywords["seed"] += _SEED_STRIDE


def _show(result: Result, number: int, options: argparse.Namespace) -> None:
    """Print and save one puzzle. Each picture of it gets a second file, with the solution."""
    from ktsat.api.saving import PICTURES, save

    if number > 1 and not (options.json or options.quiet):
        outputs.write(["\n"])
    if options.count > 1:
        options = outputs.numbered(options, number)
    outputs.show(result, options)
    for path in map(Path, options.output):
        if result.tour is not None and path.suffix.lower() in PICTURES:
            save(result.tour, path.with_stem(f"{path.stem}-solution"), title="Solution")
