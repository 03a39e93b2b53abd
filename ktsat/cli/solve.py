"""Find a tour, or prove that there is none.

A tour visits every square once. It is verified before it is printed.
Exit 0: a tour. 1: there is none, or with --unique, more than one.
3: undecided.

examples:
  ktsat solve 8x8 --closed
  ktsat solve 5x5 --start c3 -o tour.json
  ktsat solve 8x8 --without a1 --without h1
  ktsat solve 100x100 --closed --texture lace -o lace.svg
"""

from __future__ import annotations

import argparse
from functools import partial
from typing import TYPE_CHECKING, Unpack

from ktsat.cli import by_theorem, common, flags
from ktsat.cli.console import NO, UNDECIDED, YES
from ktsat.cli.way_forward import show_way_forward

if TYPE_CHECKING:
    from ktsat.core.problem import Problem
    from ktsat.runtime.budget import Effort
    from ktsat.verbs.uniqueness import Uniqueness

USAGE = "SIZE|FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    parser.add_argument(
        "--unique", action="store_true", help="say whether it is the only tour; if not, show a second"
    )
    flags.add_texture_option(parser)
    by_theorem.add_option(parser)
    flags.add_effort_options(parser, engine=True)
    flags.add_output_options(parser)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.solve import solve

    if options.by is not None:
        return common.exit_code(by_theorem.answer(options, options.unique, options.texture))
    if options.unique:
        return _run_unique(options)
    result = common.answer(options, partial(solve, engine=options.engine, texture=options.texture))
    show_way_forward(result, options)
    return common.exit_code(result)


def _run_unique(options: argparse.Namespace) -> int:
    from ktsat.verbs.solve import solve

    def ask(problem: Problem, **effort: Unpack[Effort]) -> Uniqueness:
        return solve(problem, engine=options.engine, unique=True, texture=options.texture, **effort)

    result = common.answer(options, ask)
    if result.unique is None:
        return UNDECIDED
    return YES if result.unique else NO
