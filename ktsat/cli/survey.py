"""Solve or count many boards.

-o FILE.jsonl gets one ktsat document a line; the same command then does only what that file lacks.
--time-limit is for each case. Exit 0: every case is settled, either way. 3: some case is not.

examples:
  ktsat survey --rows 1..8 --cols 1..12 --closed -o closed.jsonl -o closed.svg
  ktsat survey 3x9 --remove 1 --closed --count
"""

import argparse
import gc
from pathlib import Path

import ktsat
from ktsat.cli import common
from ktsat.cli.console import UNDECIDED, YES, showing_progress
from ktsat.core.errors import InputError
from ktsat.formats.options import question_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the cases")
    group.add_argument("--rows", metavar="SIZES", help="such as 8, 1..20, 7..11..2 or 7,9,11")
    group.add_argument("--cols", metavar="SIZES", help="likewise")
    group.add_argument("--masks", metavar="FOLDER", help="every file in this folder")
    group.add_argument(
        "--remove", type=int, default=0, metavar="K", help="every way to remove K squares, up to symmetry"
    )
    common.add_board_options(parser, several_pieces=True)
    parser.add_argument("--count", action="store_true", help="count the tours of each case")
    common.add_counting_options(parser, directed=True)
    common.add_effort_options(parser).add_argument(
        "--scheduler", metavar="ADDRESS", help="run on this Dask cluster"
    )
    common.add_output_options(parser, ".jsonl .csv .txt .svg .png .html")


def run(options: argparse.Namespace) -> int:
    from ktsat.api.saving import PICTURES

    common.check_outputs(options, (".jsonl", ".csv", ".txt", *PICTURES))
    streams = {
        suffix: [path for path in options.output if Path(path).suffix.lower() == suffix]
        for suffix in (".jsonl", ".csv")
    }
    if any(len(paths) > 1 for paths in streams.values()):
        raise InputError("a survey writes one .jsonl file and one .csv file at most")
    for name in ("board", "mask"):
        if (given := getattr(options, name)) and Path(given).is_dir() and not options.masks:
            options.masks = given
            setattr(options, name, None)
    board = common.problem_of(options) if options.board or options.mask else None
    own = (
        "rows",
        "cols",
        "masks",
        "remove",
        "pieces",
        "count",
        "directed",
        "up_to_symmetry",
        "memory",
        "scheduler",
    )
    arguments = {key: getattr(options, key) for key in own} | common.effort_of(options)
    arguments |= {} if board else common.spelling_of(options) | question_of(options)
    arguments |= {"output": next(iter(streams[".jsonl"]), None), "csv": next(iter(streams[".csv"]), None)}
    try:
        with showing_progress(options.quiet or (options.json and common.screen_width(0) > 0)) as hook:
            on_line = (lambda line: common.write([line])) if options.json else None
            result = ktsat.survey(board, on_line=on_line, progress=hook, **arguments)
    finally:
        gc.collect()  # Frees the pool's semaphores, which the quick exit would leave behind.
    options.output = [path for path in options.output if not any(path in paths for paths in streams.values())]
    options.quiet, options.json = options.quiet or options.json, False
    common.show(result, options)
    return YES if result.status == "settled" else UNDECIDED
