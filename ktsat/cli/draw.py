"""Draw a saved answer, a numbered grid, a list of squares or nodes, a mask or a graph file.

A tour or proof is verified first. Without -o, the drawing is text.

examples:
  ktsat solve 8x8 --closed -o tour.json
  ktsat draw tour.json -o tour.svg -o tour.html --title "A closed tour"
"""

import argparse

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import YES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what to draw; - is standard input")
    flags.add_board_options(parser, positional=False)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.api.loading import draw

    outputs.check_outputs(options)
    outputs.show(common.open_answer(options, draw), options)
    return YES
