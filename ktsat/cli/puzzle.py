"""Make a puzzle of numbered clues that has exactly one solution.

The puzzle is printed, and saved to .txt, as a mask; -v prints its solution too. A picture comes with a
second file, such as puzzle-solution.svg. With --count, the files are numbered: puzzle-1.txt, puzzle-2.txt and so on.
Exit 0: a puzzle. 1: the board has no tour. 3: none was made.

examples:
  ktsat puzzle 6x6 --difficulty hard -o puzzle.txt
  ktsat puzzle --shape 14 --count 2
"""

import argparse
from pathlib import Path

import ktsat
from ktsat.cli import common
from ktsat.cli.console import UNDECIDED, YES, showing_progress, tell
from ktsat.core.choices import DIFFICULTIES, check_count
from ktsat.formats.options import question_of

_PATIENCE = 50  # Repeats in a row, before giving up on another distinct puzzle.


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    parser.add_argument(
        "--difficulty", choices=DIFFICULTIES, help="medium by default, if the board allows it"
    )
    parser.add_argument("--count", type=int, default=1, metavar="N", help="make N different puzzles")
    parser.add_argument(
        "--shape", type=int, metavar="SQUARES", help="invent a board whose only clue is the start"
    )
    common.add_effort_options(parser)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.api.saving import PICTURES

    common.check_outputs(options)
    check_count("--count", options.count)
    invented = options.shape is not None and options.board is None and options.mask is None
    board = None if invented else common.problem_of(options)
    arguments = common.effort_of(options) | (question_of(options) if invented else {})
    made: set[ktsat.Problem] = set()
    repeats = 0
    while len(made) < options.count and repeats < _PATIENCE:
        with showing_progress(options.quiet) as hook:
            result = ktsat.puzzle(
                board, difficulty=options.difficulty, shape=options.shape, progress=hook, **arguments
            )
        arguments["seed"] += 1_000_003  # Far apart, so that the next --seed makes other puzzles.
        if result.tour is None:
            common.print_result(result, options)
            return common.exit_code(result)
        repeats = repeats + 1 if result.problem in made else 0
        if not repeats:
            common.write("\n" * bool(made and not (options.json or options.quiet)))
            made.add(result.problem)
            own = common.numbered(options, len(made)) if options.count > 1 else options
            common.show(result, own)
            for path in map(Path, own.output):
                if path.suffix.lower() in PICTURES:
                    ktsat.save(result.tour, path.with_stem(f"{path.stem}-solution"), title="Solution")
    if repeats:
        tell(f"only {len(made)} different puzzles turned up: try a larger board")
    return UNDECIDED if repeats else YES
