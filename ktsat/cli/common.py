"""The options that verbs share, and the steps from them to a printed answer."""

from __future__ import annotations

import argparse
import copy
import math
import os
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ktsat.cli.console import NO, UNDECIDED, YES, showing_progress
from ktsat.core.choices import ENGINES
from ktsat.core.errors import InputError
from ktsat.formats.options import add_question_options, question_of

if TYPE_CHECKING:
    from ktsat.core.problem import Problem
    from ktsat.core.result import Result


def add_board_options(
    parser: argparse.ArgumentParser, positional: bool = True, several_pieces: bool = False
) -> None:
    if positional:
        parser.add_argument(
            "board",
            nargs="?",
            metavar="ROWSxCOLS|FILE",
            help="a size, or a mask or picture; - is standard input",
        )
    group = parser.add_argument_group("reading a mask")
    group.add_argument("--mask", metavar="FILE", help="the board: # is a square, and . a hole")
    group.add_argument("--square", metavar="CHARS", help="the marks that are squares")
    group.add_argument("--hole", metavar="CHARS", help="the marks that are holes")
    group.add_argument("--invert", action="store_true", help="swap squares and holes")
    group.add_argument("--size", metavar="ROWSxCOLS", help="scale a picture first")
    add_question_options(parser, several_pieces)


def add_effort_options(parser: argparse.ArgumentParser, engine: bool = False) -> argparse._ArgumentGroup:
    group = parser.add_argument_group("effort")
    group.add_argument("--time-limit", type=float, metavar="SECONDS", help="give up after this long")
    group.add_argument(
        "--seed", type=int, default=0, metavar="N", help="another seed may give another answer"
    )
    group.add_argument("--workers", type=int, metavar="N", help="how many cores to use")
    if engine:
        group.add_argument("--engine", choices=ENGINES, default="auto", help="cpsat models the whole board")
    return group


def add_counting_options(parser: argparse.ArgumentParser, directed: bool = False) -> None:
    if directed:
        parser.add_argument("--directed", action="store_true", help="count a tour and its reverse as two")
    parser.add_argument(
        "--up-to-symmetry", action="store_true", help="rotations and reflections of a tour are one"
    )
    parser.add_argument(
        "--memory", metavar="SIZE", help="stop before using more, such as 8G; by default, what is free"
    )


def add_output_options(
    parser: argparse.ArgumentParser, formats: str = ".txt .json .csv .svg .png .html"
) -> None:
    group = parser.add_argument_group("output")
    group.add_argument("--json", action="store_true", help="print a ktsat document")
    group.add_argument("--compact", action="store_true", help="in JSON, one character a move")
    group.add_argument(
        "-o", "--output", action="append", default=[], metavar="FILE", help=f"write {formats}; repeatable"
    )
    group.add_argument("--title", metavar="TEXT", help="the heading of a picture")
    group.add_argument("-q", "--quiet", action="store_true", help="print no text, progress or notices")
    group.add_argument("-v", "--verbose", action="store_true", help="list the moves too")


def spelling_of(options: argparse.Namespace) -> dict[str, Any]:
    return {key: value for key in ("square", "hole", "invert", "size") if (value := getattr(options, key))}


def problem_of(options: argparse.Namespace, in_progress: bool = False) -> Problem:
    from ktsat.formats import masks

    board = getattr(options, "board", None)
    if (board is None) == (options.mask is None):
        raise InputError("give one board: a size such as 8x8, or a mask as FILE or --mask FILE")
    source = options.mask if board is None else board
    if masks.SIZE.fullmatch(source) and not (options.mask and os.path.exists(source)):
        if spelling := spelling_of(options):
            raise InputError(f"--{min(spelling)} is for reading a file, and {source} is a size")
        return masks.as_problem(source, question_of(options))
    return masks.read_file(source, spelling_of(options) | question_of(options), in_progress)


def effort_of(options: argparse.Namespace) -> dict[str, Any]:
    return {
        key: value
        for key in ("time_limit", "seed", "workers")
        if (value := getattr(options, key)) is not None
    }


def check_outputs(options: argparse.Namespace, suffixes: tuple[str, ...] | None = None) -> None:
    from ktsat.api.saving import SUFFIXES, check_target

    for path in options.output:
        check_target(path, suffixes or SUFFIXES)
        check_not_input(path, options)


def numbered(options: argparse.Namespace, number: int) -> argparse.Namespace:
    """The same options, with a number in the name of each output."""
    own = copy.copy(options)
    own.output = [str(path.with_stem(f"{path.stem}-{number}")) for path in map(Path, options.output)]
    for path in own.output:
        check_not_input(path, options)
    return own


def check_not_input(path: str, options: argparse.Namespace) -> None:
    inputs = (getattr(options, key, None) for key in ("board", "mask", "file"))
    if os.path.exists(path) and any(
        each and os.path.exists(each) and os.path.samefile(each, path) for each in inputs
    ):
        raise InputError(f"{path} is the input, and would be overwritten: choose another name")


def answer(
    options: argparse.Namespace, verb: Callable[..., Result], in_progress: bool = False, **arguments: Any
) -> Result:
    """Read the question, call the verb, and save and print what it returns."""
    check_outputs(options)
    with showing_progress(options.quiet) as hook:
        result = verb(problem_of(options, in_progress), progress=hook, **effort_of(options), **arguments)
    show(result, options)
    return result


def open_answer(options: argparse.Namespace, verb: Callable[..., Result]) -> Result:
    """Call a verb on FILE. The options for reading are about the mask, if there is one."""
    with showing_progress(options.quiet, "checking"):
        if options.mask is None:
            return verb(options.file, **spelling_of(options), **question_of(options))
        return verb(options.file, problem_of(options))


def show(result: Result, options: argparse.Namespace) -> None:
    from ktsat.api.saving import save

    try:
        with showing_progress(options.quiet, "writing"):
            for path in options.output:
                save(result, path, title=options.title, compact=options.compact)
    except InputError:
        print_result(result, options)  # The answer is not lost with the file.
        raise
    print_result(result, options)


def print_result(result: Result, options: argparse.Namespace) -> None:
    from ktsat.formats.document import document_text
    from ktsat.render.text import as_text

    if options.json:
        write(document_text(result, options.compact))
    elif not options.quiet:
        # Where a file has the grid, a huge one is not printed as well.
        width = screen_width(2000 if options.output else math.inf)
        write(as_text(result, width=width, verbose=options.verbose))


def screen_width(otherwise: float = math.inf) -> float:
    return shutil.get_terminal_size().columns if sys.stdout and sys.stdout.isatty() else otherwise


def write(pieces: Iterable[str]) -> None:
    if sys.stdout is None:
        raise BrokenPipeError
    for piece in pieces:
        sys.stdout.write(piece)
    sys.stdout.flush()


def exit_code(result: Result) -> int:
    return {"impossible": NO, "unknown": UNDECIDED}.get(result.status, YES)
