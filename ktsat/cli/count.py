"""Count the tours exactly.

Exit 0: a number, 0 included. 3: out of time or memory.

examples:
  ktsat count 6x6 --closed
  ktsat count 5x5 --up-to-symmetry --checkpoint count.ckpt
"""

import argparse

import ktsat
from ktsat.cli import common


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    common.add_counting_options(parser, directed=True)
    parser.add_argument("--checkpoint", metavar="FILE", help="save the work here, and go on from it")
    common.add_effort_options(parser)
    common.add_output_options(parser, ".txt .json .svg .png .html")


def run(options: argparse.Namespace) -> int:
    common.check_outputs(options, (".txt", ".json", ".svg", ".png", ".html"))
    own = {key: getattr(options, key) for key in ("directed", "up_to_symmetry", "memory", "checkpoint")}
    return common.exit_code(common.answer(options, ktsat.count, **own))
