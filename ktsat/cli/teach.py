"""Show a hand method step by step, each step with its reason.

The board is 8x8 unless given. -v draws it after every step, and -o FILE.html
makes a page that plays the lesson.
Exit 0: the method finished. 3: it got stuck.

examples:
  ktsat teach warnsdorff 5x5
  ktsat teach diamonds --start d4 -o lesson.html
"""

import argparse
from functools import partial

from ktsat.cli import common, flags
from ktsat.cli.console import UNDECIDED, YES
from ktsat.core.choices import Method, TieBreak

USAGE = "METHOD [SIZE|FILE]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "method",
        choices=tuple(Method),
        metavar="METHOD",
        help="warnsdorff: go to a square with the fewest onward moves; or diamonds: diamonds and squares, on 8x8",
    )
    flags.add_board_options(parser)
    parser.add_argument(
        "--tie-break",
        choices=tuple(TieBreak),
        default=TieBreak.OUTWARD,
        help="how warnsdorff picks among equal squares; outward by default",
    )
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.teach.teach import teach

    if options.board is None and options.mask is None:
        options.board = "8x8"
    result = common.answer(options, partial(teach, options.method, tie_break=options.tie_break))
    return UNDECIDED if result.tour is None else YES
