"""Find the best tour for a goal, such as the fewest turns.

It stops at the time limit, 60 seconds unless given, or on Ctrl-C, with the
best tour so far. A box has no crossings, and a graph has no turns either.
Exit 0: a tour. 1: there is none. 3: none was found in time.

examples:
  ktsat optimize 6x6 --closed --goal fewest-turns
  ktsat optimize 5x5 --goal longest-uncrossed
"""

import argparse
from functools import partial

from ktsat.cli import common, flags
from ktsat.core.choices import Goal

USAGE = "SIZE|FILE --goal GOAL"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    parser.add_argument(
        "--goal",
        required=True,
        choices=tuple(Goal),
        metavar="GOAL",
        help=f"one of {', '.join(Goal)}; the last two may miss squares",
    )
    parser.add_argument("--costs", metavar="FILE", help="for cheapest: a CSV of two squares and a cost")
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.optimize.optimize import optimize

    return common.exit_code(common.answer(options, partial(optimize, goal=options.goal, cost=options.costs)))
