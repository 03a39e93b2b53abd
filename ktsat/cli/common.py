"""The steps that most verbs take, from the options to an exit code."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ktsat.cli.console import INTERRUPTED, NO, UNDECIDED, YES, showing_progress
from ktsat.cli.inputs import effort_of, problem_of, spelling_of
from ktsat.cli.outputs import check_outputs, show
from ktsat.core.choices import Status
from ktsat.core.errors import InputError, UnclearMarks
from ktsat.formats.options import question_of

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
