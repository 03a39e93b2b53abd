"""Find a tour, or prove that there is none.

Exit 0: a tour. 1: there is none, or with --unique, more than one. 3: undecided.

examples:
  ktsat solve 8x8 --closed
  ktsat solve --mask models/shapes/puzzle_2.txt --start 0,2 -o tour.json
"""

import argparse

import ktsat
from ktsat.cli import common
from ktsat.cli.console import NO, UNDECIDED, YES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    parser.add_argument(
        "--unique", action="store_true", help="say whether it is the only tour; if not, show a second"
    )
    common.add_effort_options(parser, engine=True)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    result = common.answer(options, ktsat.solve, engine=options.engine, unique=options.unique)
    if options.unique:
        return {True: YES, False: NO, None: UNDECIDED}[vars(result)["unique"]]
    return common.exit_code(result)
