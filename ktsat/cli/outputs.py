"""Saving and printing an answer, as the options ask."""

from __future__ import annotations

import argparse
import errno
import itertools
import math
import os
import shutil
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ktsat.cli.console import showing_progress
from ktsat.core.choices import Style
from ktsat.core.words import listed
from ktsat.formats import files
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.result import Result

_OTHER_OUTPUTS = {"--save-mask": "save_mask", "--checkpoint": "checkpoint"}
_WIDEST_BESIDE_A_FILE = 2000  # Characters. Where a file has the grid, a huge one is not printed as well.


def check_outputs(options: argparse.Namespace, suffixes: tuple[str, ...] | None = None) -> None:
    """Refuse a bad name before the work, rather than after it. None allows every suffix that `save` knows."""
    from ktsat.verbs.save import SUFFIXES, check_target

    for path in options.output:
        check_target(path, suffixes or SUFFIXES)
    check_files_differ(options)
    _check_style(options)


def _check_style(options: argparse.Namespace) -> None:
    from ktsat.formats.sizes import width_of
    from ktsat.verbs.save import DRAWINGS

    if options.width is not None:
        width_of(options.width)
    is_styled = options.style != Style.STEPS or options.width is not None
    if is_styled and not any(path.lower().endswith(DRAWINGS) for path in options.output):
        raise InputError(f"--style and --width are for a picture: add -o with {listed(DRAWINGS, 'or')}")


def saving_of(options: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `save`."""
    return {key: getattr(options, key) for key in ("title", "compact", "style", "width")}


def _inputs(options: argparse.Namespace) -> list[str]:
    """The files that the command reads. A board may be a size instead."""
    paths = [getattr(options, key, None) for key in ("board", "mask", "file", "by")]
    return [path for path in paths if path and os.path.exists(path)]


def _written(options: argparse.Namespace) -> list[tuple[str, str]]:
    """Each file that the command names to be written, after its flag."""
    others = [(flag, getattr(options, key, None)) for flag, key in _OTHER_OUTPUTS.items()]
    return [*(("-o", path) for path in options.output), *((flag, path) for flag, path in others if path)]


def named_files(options: argparse.Namespace) -> list[str]:
    return [*_inputs(options), *(path for _, path in _written(options))]


def check_files_differ(options: argparse.Namespace) -> None:
    """No output may take the place of an input, or of another output."""
    options.output = list(dict.fromkeys(options.output))
    written = _written(options)
    for (_, path), source in itertools.product(written, _inputs(options)):
        if files.is_same(path, source):
            raise InputError(
                f"{files.label(path)} is the input, and would be overwritten: choose another name"
            )
    for (flag, path), (other_flag, other) in itertools.combinations(written, 2):
        if files.is_same(path, other):
            both = f"{flag} {files.label(path)} and {other_flag} {files.label(other)}"
            raise InputError(f"{both} are one file, and one would overwrite the other: choose another name")


def show(result: Result, options: argparse.Namespace) -> None:
    """Save it to each output, and print it."""
    from ktsat.verbs.save import save

    refusals = []  # They wait, so that the answer and its other files are not lost with one.
    with showing_progress(options.quiet, "writing"):
        for path in options.output:
            try:
                save(result, path, **saving_of(options))
            except InputError as refusal:
                refusals.append(refusal)
    print_result(result, options)
    if refusals:
        raise refusals[0]


def print_result(result: Result, options: argparse.Namespace) -> None:
    from ktsat.formats.document import document_text
    from ktsat.render.text import as_text

    if options.json:
        write(document_text(result, options.compact))
    elif not options.quiet:
        width = screen_width(otherwise=_WIDEST_BESIDE_A_FILE if options.output else math.inf)
        write(as_text(result, width=width, verbose=options.verbose, reads_back=not prints_to_a_screen()))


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
    try:
        for piece in pieces:
            sys.stdout.write(piece)
        sys.stdout.flush()
    except OSError as error:
        if error.errno == errno.EINVAL:  # How Windows reports a closed pipe.
            raise BrokenPipeError from None
        raise
