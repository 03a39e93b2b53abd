"""Verify a tour or a proof: a ktsat document, or anyone's numbered grid.

With --mask or options of the question, also verify that it answers that question.
Exit 0: it holds. 1: it has a fault. 3: there is nothing to verify.

examples:
  ktsat solve 6x6 --closed -o tour.txt
  ktsat check tour.txt --mask 6x6 --closed
"""

import argparse
from functools import partial

import ktsat
from ktsat.cli import common
from ktsat.cli.console import NO, UNDECIDED, YES
from ktsat.core.choices import GOALS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the answer; - is standard input")
    common.add_board_options(parser, positional=False)
    parser.add_argument(
        "--goal", choices=GOALS, help="the goal asked for; some allow a path that misses squares"
    )
    common.add_output_options(parser, ".txt .json")


def run(options: argparse.Namespace) -> int:
    common.check_outputs(options, (".txt", ".json"))
    verdict = common.open_answer(options, partial(ktsat.check, goal=options.goal))
    common.show(verdict, options)
    return {"valid": YES, "faulty": NO}.get(verdict.status, UNDECIDED)
