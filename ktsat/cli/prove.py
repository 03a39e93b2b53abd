"""Prove that there is no tour.

Exit 0: a checked proof. 1: a tour exists. 3: undecided, or only the solver's word.

examples:
  ktsat prove 4x4
  ktsat prove 11x11 --piece giraffe -o proof.json
"""

import argparse

import ktsat
from ktsat.cli import common
from ktsat.cli.console import NO, UNDECIDED, YES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    common.add_effort_options(parser, engine=True)
    common.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    result = common.answer(options, ktsat.prove, engine=options.engine)
    return YES if result.proof else NO if result.status == "found" else UNDECIDED
