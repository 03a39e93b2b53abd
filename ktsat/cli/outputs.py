"""Saving and printing an answer, as the options ask."""

from __future__ import annotations

import argparse
import copy
import math
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ktsat.cli.console import showing_progress
from ktsat.core.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.result import Result

_WIDEST_BESIDE_A_FILE = 2000  # Characters. Where a file has the grid, a huge one is not printed as well.


def check_outputs(options: argparse.Namespace, suffixes: tuple[str, ...] | None = None) -> None:
    """Refuse a bad name before the work, rather than after it. None allows every suffix that `save` knows."""
    from ktsat.api.saving import SUFFIXES, check_target

    for path in options.output:
        check_target(path, suffixes or SUFFIXES)
        check_not_input(path, options)


def check_not_input(path: str, options: argparse.Namespace) -> None:
    if not os.path.exists(path):
        return
    for source in (options.board, options.mask, options.file):
        if source and os.path.exists(source) and os.path.samefile(source, path):
            raise InputError(f"{path} is the input, and would be overwritten: choose another name")


def numbered(options: argparse.Namespace, number: int) -> argparse.Namespace:
    """The same options, with a number in the name of each output."""
    own = copy.copy(options)
    own.output = [str(path.with_stem(f"{path.stem}-{number}")) for path in map(Path, options.output)]
    for path in own.output:
        check_not_input(path, options)
    return own


def show(result: Result, options: argparse.Namespace) -> None:
    """Save it to each output, and print it."""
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
        width = screen_width(otherwise=_WIDEST_BESIDE_A_FILE if options.output else math.inf)
        write(as_text(result, width=width, verbose=options.verbose))


def prints_to_a_screen() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def screen_width(otherwise: float = math.inf) -> float:
    if prints_to_a_screen():
        return shutil.get_terminal_size().columns
    return otherwise


def write(pieces: Iterable[str]) -> None:
    """To standard output, which is None if it was closed before ktsat started."""
    if sys.stdout is None:
        raise BrokenPipeError
    for piece in pieces:
        sys.stdout.write(piece)
    sys.stdout.flush()
