"""Find the best tour for a goal.

It stops at the time limit, 60 seconds unless given, or on Ctrl-C, with the best tour so far.
Exit 0: a tour. 1: there is none. 3: none was found in time.

examples:
  ktsat optimize 6x6 --closed --goal fewest-turns
  ktsat optimize 5x5 --goal longest-uncrossed
"""

import argparse

import ktsat
from ktsat.cli import common
from ktsat.cli.console import INTERRUPTED
from ktsat.core.choices import GOALS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    parser.add_argument(
        "--goal", required=True, choices=GOALS, help="longest and longest-uncrossed may miss squares"
    )
    common.add_effort_options(parser)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    result = common.answer(options, ktsat.optimize, goal=options.goal)
    return INTERRUPTED if result.stats.get("interrupted") else common.exit_code(result)
