"""List distinct tours, or draw some at random.

With --json, or in a .jsonl file, each tour is a ktsat document on a line of its own.
Exit 0: some tours. 1: there is none. 3: out of time or memory first.

examples:
  ktsat list 3x10 --closed --up-to-symmetry
  ktsat list 5x5 --sample 3 --json
"""

import argparse
import contextlib

import ktsat
from ktsat.cli import common
from ktsat.cli.console import UNDECIDED, YES, showing_progress, tell
from ktsat.core.errors import Undecided
from ktsat.core.words import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    common.add_board_options(parser)
    parser.add_argument("--limit", type=int, metavar="N", help="stop after N tours")
    parser.add_argument("--sample", type=int, metavar="N", help="draw N uniformly; a tour may come twice")
    common.add_counting_options(parser)
    common.add_effort_options(parser)
    common.add_output_options(parser, ".txt .jsonl; or numbered .json .csv .svg .png .html")


def run(options: argparse.Namespace) -> int:
    from ktsat.api.saving import SUFFIXES
    from ktsat.cli.streams import Stream
    from ktsat.render.scene import as_result

    common.check_outputs(options, (*SUFFIXES, ".jsonl"))
    own = {key: getattr(options, key) for key in ("limit", "sample", "up_to_symmetry", "memory")}
    problem, code = common.problem_of(options), YES
    with Stream(options) as stream, contextlib.ExitStack() as progress:
        hook = progress.enter_context(showing_progress(options.quiet))
        try:
            for tour in ktsat.tours(problem, progress=hook, **common.effort_of(options), **own):
                progress.close()  # From here on, the tours are the progress.
                stream.add(as_result(tour))
        except Undecided as stop:
            progress.close()
            tell(f"{stop} The list stops after {counted(stream.length, 'tour')}.")
            code = UNDECIDED
        if code == YES and not stream.length:
            result = ktsat.solve(problem, progress=hook, **common.effort_of(options))
            progress.close()
            stream.add(result)
            code = common.exit_code(result)
    return code
