"""Count the tours exactly.

A tour and its reverse are one, unless the question fixes the numbering, as
--start does for an open tour. The answer says how it counted.
Exit 0: a number, 0 included. 3: out of time or memory.

examples:
  ktsat count 6x6 --closed
  ktsat count 8x8 --closed --symmetry half-turn
  ktsat count 5x5 --up-to-symmetry --checkpoint count.ckpt
  ktsat count 3x6 --closed --wrap mobius --up-to-symmetry --shifts
"""

import argparse
from functools import partial

from ktsat.cli import common, flags, outputs

USAGE = "SIZE|FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    flags.add_counting_options(parser, directed=True)
    parser.add_argument("--checkpoint", metavar="FILE", help="save the work here, and go on from it")
    flags.add_effort_options(parser)
    flags.add_output_options(parser, ".txt .json .svg .png .pdf .tex .html")


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.count.count import count

    outputs.check_outputs(options, (".txt", ".json", ".svg", ".png", ".pdf", ".tex", ".html"))
    verb = partial(
        count,
        directed=options.directed,
        up_to_symmetry=options.up_to_symmetry,
        shifts=options.shifts,
        memory=options.memory,
        checkpoint=options.checkpoint,
    )
    return common.exit_code(common.answer(options, verb))
