"""Give the next forced step of a puzzle or a tour in progress, and why.

If it cannot be finished, give the earliest step after which that is so.
Exit 0: a hint. 1: it cannot be finished. 3: out of time.

examples:
  ktsat hint models/shapes/puzzle_2.txt --start 0,2
  ktsat hint 5x5 --clue 1=0,0 --clue 2=1,2 --clue 3=2,4
"""

import argparse

import ktsat
from ktsat.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    common.add_effort_options(parser)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    return common.exit_code(common.answer(options, ktsat.hint, in_progress=True))
