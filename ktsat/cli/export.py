"""Write the question for another tool: CP-SAT, TSPLIB or GraphML.

cpsat    the model, for OR-Tools; binary if FILE ends in .pb or .bin, else text
hcp      the graph in TSPLIB's form; "ktsat check" with --mask reads a solver's
         tour back
graphml  the move graph

Exit 0: written.

examples:
  ktsat export 8x8 --closed --to hcp -o board.hcp
  ktsat export 5x5 --to graphml
"""

import argparse

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import YES, showing_progress, tell
from ktsat.core.choices import ExportFormat

USAGE = "SIZE|FILE --to FORMAT"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_board_options(parser)
    parser.add_argument(
        "--to",
        required=True,
        choices=tuple(ExportFormat),
        metavar="FORMAT",
        help=f"one of {', '.join(ExportFormat)}",
    )
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        default=[],
        metavar="FILE",
        help="write here, instead of standard output",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="print no progress or notices")


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.export import export, exported

    outputs.check_files_differ(options)
    problem = common.problem_of(options)
    if problem.reading and not options.quiet:
        tell(problem.reading)
    for path in options.output:
        with showing_progress(options.quiet, "writing"):
            export(problem, options.to, path)
    if not options.output:
        pieces = exported(problem, ExportFormat(options.to))
        outputs.write(piece.decode() for piece in pieces)
    return YES
