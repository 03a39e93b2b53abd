"""Draw a saved answer, a numbered grid or a mask.

A tour or proof is verified first. Without -o, the drawing is text.

examples:
  ktsat solve 8x8 --closed -o tour.json
  ktsat draw tour.json -o tour.svg -o tour.html --title "A closed tour"
"""

import argparse

import ktsat
from ktsat.cli import common
from ktsat.cli.console import YES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="what to draw; - is standard input")
    common.add_board_options(parser, positional=False)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    common.check_outputs(options)
    result = common.open_answer(options, ktsat.draw)
    common.show(result, options)
    return YES
