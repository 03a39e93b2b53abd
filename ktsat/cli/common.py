"""The steps that most verbs take, from the options to an exit code."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from ktsat.cli.console import INTERRUPTED, NO, UNDECIDED, YES, showing_progress
from ktsat.cli.outputs import check_outputs, show
from ktsat.core.choices import Status
from ktsat.formats.options import flag_of, question_of
from ktsat.runtime.errors import InputError, UnclearMarks

if TYPE_CHECKING:
    from ktsat.core.result import Result

AnyResult = TypeVar("AnyResult", bound="Result")


def answer(
    options: argparse.Namespace, verb: Callable[..., AnyResult], in_progress: bool = False
) -> AnyResult:
    """Read the question, call the verb with it and the effort, and save and print what it returns."""
    check_outputs(options)
    with showing_progress(options.quiet) as hook:
        result = verb(problem_of(options, in_progress), progress=hook, **effort_of(options))
    show(result, options)
    return result


def open_answer(options: argparse.Namespace, verb: Callable[..., Result]) -> Result:
    """Call a verb on FILE. The options for reading are about the mask, if it is a file; --encoding, about both."""
    with showing_progress(options.quiet, "checking"):
        if options.mask is None:
            return verb(options.file, **spelling_of(options), **question_of(options))
        problem = problem_of(options)
        if problem.reading is None:  # The mask is a size.
            return verb(options.file, problem, **spelling_of(options))
        try:
            return verb(options.file, problem, encoding=options.encoding)
        except UnclearMarks as error:
            raise InputError(
                f"{error} (and leave out --mask, or the marks that you name are the mask's)"
            ) from None


def exit_code(result: Result) -> int:
    if result.stats.get("interrupted"):
        return INTERRUPTED
    if result.status == Status.IMPOSSIBLE:
        return NO
    if result.status == Status.UNKNOWN:
        return UNDECIDED
    return YES


# From the parsed options to the arguments of a verb


if TYPE_CHECKING:
    from ktsat.core.problem import Problem


def problem_of(options: argparse.Namespace, in_progress: bool = False) -> Problem:
    """The question. With `in_progress`, a mask may be a tour that is partly numbered."""
    from ktsat.formats.layers import layers_of
    from ktsat.formats.reading import as_problem, read_file
    from ktsat.formats.sizes import BOARD_SIZE, board_of_size

    sources = [source for source in (options.board, options.mask) if source is not None]
    if len(sources) != 1:
        raise InputError("give one board: a size such as 8x8, or a mask as FILE or --mask FILE")
    (source,) = sources
    spelling = spelling_of(options)
    # After --mask, a file wins over the size that its name spells.
    is_a_mask_file = options.mask is not None and os.path.exists(source)
    if is_a_mask_file or not BOARD_SIZE.fullmatch(source):
        return read_file(source, spelling | question_of(options), in_progress)
    if options.file is not None:  # The answer to be checked or drawn has an encoding and marks too.
        for key in ("encoding", "square", "hole", "layers"):
            spelling.pop(key, None)
    board = board_of_size(source)
    if layers_of(spelling) == board.layers:  # The options that an answer prints can be given again.
        spelling.pop("layers", None)
    if spelling:
        raise InputError(f"{flag_of(min(spelling))} is for reading a file, and {source} is a size")
    return as_problem(board, question_of(options))


def spelling_of(options: argparse.Namespace) -> dict[str, Any]:
    """The keywords of reading that were given."""
    spelling = {
        "square": options.square,
        "hole": options.hole,
        "invert": options.invert,
        "size": options.size,
        "layers": options.layers,
        "in_order": options.in_order,
        "adjacency": options.adjacency,
        "encoding": options.encoding,
    }
    return {key: value for key, value in spelling.items() if value}


def effort_of(options: argparse.Namespace) -> dict[str, Any]:
    """The keywords of effort that were given. The others are left out, so that a verb's own default holds."""
    effort = {"time_limit": options.time_limit, "seed": options.seed, "workers": options.workers}
    return {key: value for key, value in effort.items() if value is not None}
