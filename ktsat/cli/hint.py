"""Give the next step of a puzzle or a tour in progress, and why.

Number the steps so far in the mask, or give them with --clue. If the tour
cannot be finished, the hint is the earliest step after which that is so.
Exit 0: a hint. 1: it cannot be finished. 3: out of time.

examples:
  ktsat puzzle 5x5 -q -o puzzle.txt
  ktsat hint puzzle.txt
  ktsat hint 5x5 --clue 1=0,0 --clue 2=1,2 --clue 3=2,4
"""

import argparse

from ktsat.cli import common, flags

USAGE = "SIZE|FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.puzzle.hint import hint

    return common.exit_code(common.answer(options, hint, in_progress=True))
