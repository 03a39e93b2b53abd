"""Verify a tour, a proof or a theorem.

FILE is a ktsat document, a numbered grid, a list of squares or nodes, or a
TSPLIB tour. With --mask or options of the question, also verify that it
answers that question. Of a theorem, verify all parts, and print the statement
that follows from them.
Exit 0: it holds. 1: it has a fault. 3: there is nothing to verify.

examples:
  ktsat solve 6x6 --closed -o tour.txt
  ktsat check tour.txt --mask 6x6 --closed
  ktsat solve 2x3x4 -o box.csv
  ktsat check box.csv --mask 2x3x4
"""

import argparse
from functools import partial

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import NO, UNDECIDED, YES
from ktsat.core.choices import Goal, Status

USAGE = "FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the answer; - is standard input")
    flags.add_board_options(parser, positional=False)
    parser.add_argument(
        "--goal",
        choices=tuple(Goal),
        metavar="GOAL",
        help="what optimize was asked for; longest and longest-uncrossed allow a path that misses squares",
    )
    flags.add_output_options(parser, ".txt .json")


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.check import check

    outputs.check_outputs(options, (".txt", ".json"))
    verdict = common.open_answer(options, partial(check, goal=options.goal))
    outputs.show(verdict, options)
    if verdict.status == Status.VALID:
        return YES
    if verdict.status == Status.FAULTY:
        return NO
    return UNDECIDED
