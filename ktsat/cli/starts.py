"""Map the squares from which a tour can begin.

With --start, map those where it can end.
Exit 0: some can. 1: there is no tour. 3: some squares are undecided.

examples:
  ktsat starts 3x7
  ktsat starts 5x5 --start 0,0
"""

import argparse

from ktsat.cli import common, flags

USAGE = "SIZE|FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.starts import starts

    return common.exit_code(common.answer(options, starts))
