"""List distinct tours, or pick some at random.

Without --limit or --sample it lists them all, which on a large board never
ends. With --json, or in a .jsonl file, each tour is a ktsat document on a line
of its own.
Exit 0: some tours. 1: there is none. 3: out of time or memory first.

examples:
  ktsat list 3x10 --closed --up-to-symmetry
  ktsat list 5x5 --sample 3 --json
"""

from __future__ import annotations

import argparse
import contextlib
import math
from typing import TYPE_CHECKING

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import UNDECIDED, YES, showing_progress, tell
from ktsat.core.words import counted
from ktsat.runtime.errors import Undecided

if TYPE_CHECKING:
    from ktsat.cli.streams import Stream
    from ktsat.core.problem import Problem

USAGE = "SIZE|FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    parser.add_argument("--limit", type=int, metavar="N", help="stop after N tours")
    parser.add_argument(
        "--sample", type=int, metavar="N", help="pick N at random, all equally likely; one may come twice"
    )
    flags.add_counting_options(parser)
    flags.add_effort_options(parser)
    flags.add_output_options(parser, ".txt .jsonl; or numbered .json .csv .svg .png .pdf .tex .html .lean")


def run(options: argparse.Namespace) -> int:
    from ktsat.cli.streams import Stream
    from ktsat.verbs.save import SUFFIXES

    outputs.check_outputs(options, (*SUFFIXES, ".jsonl"))
    problem = common.problem_of(options)
    with Stream(options, most=options.limit or options.sample or math.inf) as stream:
        try:
            _add_tours(problem, stream, options)
        except Undecided as stop:
            tell(f"{stop} The list stops after {counted(stream.length, 'tour')}.")
            return UNDECIDED
        if stream.length == 0:
            return _say_why_there_is_none(problem, stream, options)
    return YES


def _add_tours(problem: Problem, stream: Stream, options: argparse.Namespace) -> None:
    from ktsat.render.scene import as_result
    from ktsat.verbs.count.tours import tours

    with contextlib.ExitStack() as progress:
        hook = progress.enter_context(showing_progress(options.quiet))
        found = tours(
            problem,
            limit=options.limit,
            sample=options.sample,
            up_to_symmetry=options.up_to_symmetry,
            shifts=options.shifts,
            memory=options.memory,
            progress=hook,
            **common.effort_of(options),
        )
        for tour in found:
            progress.close()  # From here on, the tours are the progress.
            stream.add(as_result(tour))


def _say_why_there_is_none(problem: Problem, stream: Stream, options: argparse.Namespace) -> int:
    from ktsat.verbs.solve import solve

    with showing_progress(options.quiet) as hook:
        result = solve(problem, progress=hook, **common.effort_of(options))
    stream.add(result)
    return common.exit_code(result)
