"""Find a tour, or prove that there is none.

Exit 0: a tour. 1: there is none. 3: undecided.

examples:
  ktsat solve 8x8 --closed
  ktsat solve --mask models/shapes/puzzle_2.txt --start 0,2 -o tour.json
"""

import argparse

import ktsat
from ktsat.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    common.add_effort_options(parser, engine=True)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    return common.exit_code(common.answer(options, ktsat.solve, engine=options.engine))
