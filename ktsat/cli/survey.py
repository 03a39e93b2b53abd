"""Solve or count many boards: a range of sizes, or a folder of masks.

CASES is --rows with --cols, or --masks, or one board with --remove,
or a graph6 or sparse6 file with a graph on each line.
-o FILE.jsonl gets one ktsat document a line; the same command then does only
what that file lacks. So does one with more sizes, pieces or masks.
--time-limit is for each case, and a longer one tries the undecided cases again.
Exit 0: every case is settled, either way. 3: some case is not.

examples:
  ktsat survey --rows 1..8 --cols 1..12 --closed -o closed.jsonl -o closed.svg
  ktsat survey --layers 2..4 --rows 2..4 --cols 2..6 --closed
  ktsat survey 3x9 --remove 1 --closed --count
"""

from __future__ import annotations

import argparse
import gc
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import UNDECIDED, YES, showing_progress
from ktsat.core.choices import Status
from ktsat.formats.options import question_of
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.result import Result

USAGE = "CASES"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the cases")
    group.add_argument(
        "--rows", metavar="SIZES", help="the heights: 8, or 1..20, or 7,9,11, which is also 7..11..2"
    )
    group.add_argument("--cols", metavar="SIZES", help="the widths, likewise")
    group.add_argument("--masks", metavar="FOLDER", help="every mask or graph file in this folder")
    group.add_argument(
        "--remove",
        type=int,
        default=0,
        metavar="K",
        help="every way to remove K squares, up to symmetry unless it is a graph",
    )
    flags.add_board_options(
        parser,
        several_pieces=True,
        layers_help="with --rows and --cols, the depths of boxes, such as 2..4; else cut each mask into N layers",
    )
    parser.set_defaults(piece=None)  # Here --piece fills `pieces`.
    parser.add_argument("--count", action="store_true", help="count the tours of each case")
    flags.add_counting_options(parser, directed=True)
    effort = flags.add_effort_options(parser)
    effort.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    flags.add_output_options(parser, ".jsonl .csv .txt .svg .png .pdf .tex .html")


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.save import PICTURES
    from ktsat.verbs.survey.survey import check_outside

    outputs.check_outputs(options, (".jsonl", ".csv", ".txt", *PICTURES))
    journal = _only_output(options, ".jsonl")
    table = _only_output(options, ".csv")
    _take_a_folder_as_masks(options)
    if options.masks:
        check_outside(options.masks, options.output)
    try:
        result = _survey(options, journal, table)
    finally:
        gc.collect()  # Frees the pool's semaphores, which the quick exit would leave behind.

    # What remains is the summary, for the other files. It would spoil the lines that --json has printed.
    options.output = [path for path in options.output if path not in (journal, table)]
    if options.json:
        options.json = False
        options.quiet = True
    outputs.show(result, options)
    return YES if result.status == Status.SETTLED else UNDECIDED


def _only_output(options: argparse.Namespace, suffix: str) -> str | None:
    paths: list[str] = [path for path in options.output if Path(path).suffix.lower() == suffix]
    if len(paths) > 1:
        raise InputError("a survey writes one .jsonl file and one .csv file at most")
    return paths[0] if paths else None


def _take_a_folder_as_masks(options: argparse.Namespace) -> None:
    """A folder in the place of the board, or after --mask, can only mean --masks."""
    if options.masks:
        return
    if options.board and Path(options.board).is_dir():
        options.masks = options.board
        options.board = None
    elif options.mask and Path(options.mask).is_dir():
        options.masks = options.mask
        options.mask = None


def _survey(options: argparse.Namespace, journal: str | None, table: str | None) -> Result:
    from ktsat.formats.reading import SeveralGraphs
    from ktsat.verbs.survey.survey import survey

    keywords = common.effort_of(options)
    board: Any = None
    if options.board or options.mask:
        try:
            board = common.problem_of(options)
        except SeveralGraphs as several:
            board = several.graphs
            keywords |= question_of(options)
    else:
        keywords |= common.spelling_of(options) | question_of(options)
    lines_fill_the_screen = options.json and outputs.prints_to_a_screen()
    with showing_progress(options.quiet or lines_fill_the_screen) as hook:
        return survey(
            board,
            rows=options.rows,
            cols=options.cols,
            masks=options.masks,
            remove=options.remove,
            pieces=options.pieces,
            count=options.count,
            directed=options.directed,
            up_to_symmetry=options.up_to_symmetry,
            shifts=options.shifts,
            memory=options.memory,
            output=journal,
            csv=table,
            on_line=_print_line if options.json else None,
            scheduler=options.scheduler,
            progress=hook,
            **keywords,
        )


def _print_line(line: str) -> None:
    outputs.write([line])
