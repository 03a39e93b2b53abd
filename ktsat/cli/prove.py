"""Prove that there is no tour, in a form that can be checked.

Exit 0: a checked proof or certificate. 1: a tour exists.
3: undecided, or only the solver's word.

examples:
  ktsat prove 4x4
  ktsat prove 8x8 --without a1 --without h8
  ktsat prove 11x11 --piece giraffe -o proof.json
"""

import argparse
from functools import partial

from ktsat.cli import by_theorem, common, flags
from ktsat.cli.console import NO, UNDECIDED, YES
from ktsat.cli.way_forward import show_way_forward
from ktsat.core.choices import Status

USAGE = "SIZE|FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    by_theorem.add_option(parser)
    flags.add_effort_options(parser, engine=True)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.solve import prove

    if options.by is None:
        result = common.answer(options, partial(prove, engine=options.engine))
        show_way_forward(result, options)
    else:
        result = by_theorem.answer(options)
    if result.proof is not None or result.certificate is not None:
        return YES
    if result.status == Status.FOUND:
        return NO
    return UNDECIDED
