"""Map the squares from which a tour can begin; with --start, those where it can end.

Exit 0: some can. 1: there is no tour. 3: some squares are undecided.

examples:
  ktsat starts 3x7
  ktsat starts 5x5 --start 0,0
"""

import argparse

import ktsat
from ktsat.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    common.add_effort_options(parser)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    return common.exit_code(common.answer(options, ktsat.starts))
