"""The entry point, which turns every way of ending into an exit code."""

from __future__ import annotations

import argparse
import contextlib
import io
import os
import signal
import sys
import threading
from collections.abc import Sequence
from types import ModuleType
from typing import NoReturn

from ktsat.cli import (
    check,
    count,
    draw,
    export,
    hint,
    list_,
    optimize,
    prove,
    puzzle,
    repair,
    solve,
    starts,
    survey,
    teach,
    theorem,
)
from ktsat.cli.console import BAD_INPUT, BUG, CLOSED_PIPE, INTERRUPTED, UNDECIDED, tell, telling_warnings
from ktsat.core.errors import InputError, Undecided
from ktsat.core.version import __version__

# In the order of --help. Each module has `add_arguments` and `run`, and its docstring is its help.
VERBS = (
    solve,
    prove,
    check,
    count,
    list_,
    starts,
    optimize,
    repair,
    puzzle,
    hint,
    draw,
    teach,
    survey,
    theorem,
    export,
)

_interrupted = threading.Event()
_REPEAT_AFTER = 0.05  # Seconds, for the callback that dropped an interrupt to end.


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ktsat",
        description="Knight's tours on any board: a tour, or a proof that there is none.",
        epilog="example:\n  ktsat solve 8x8 --closed\n\nexit codes: 0 yes, 1 no, 2 bad input, 3 undecided",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"ktsat {__version__}")
    verbs = parser.add_subparsers(title="verbs", metavar="VERB", required=True)
    for verb in VERBS:
        _add_verb(verbs, verb)
    return parser


def _add_verb(verbs: argparse._SubParsersAction[argparse.ArgumentParser], verb: ModuleType) -> None:
    text = verb.__doc__ or ""
    summary, _, _ = text.partition("\n")
    about, _, examples = text.partition("\n\nexample")
    parser = verbs.add_parser(
        name_of(verb),
        help=summary,
        description=about,
        epilog=f"example{examples}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,  # A later option must not change what an abbreviation meant.
    )
    # A verb takes a board or a file, and the shared steps look at both.
    parser.set_defaults(run=verb.run, board=None, file=None)
    verb.add_arguments(parser)


def name_of(verb: ModuleType) -> str:
    """Such as "list" for ktsat.cli.list_."""
    return verb.__name__.removeprefix("ktsat.cli.").removesuffix("_")


def main(arguments: Sequence[str] | None = None) -> int:
    """Python's own exit code for a crash is 1, which would read as "impossible", so all is caught."""
    try:
        code = _run_verb(arguments)
        if sys.stdout:
            sys.stdout.flush()
    except InputError as error:
        return _fail(BAD_INPUT, str(error))
    except Undecided as stop:
        return _fail(UNDECIDED, str(stop))
    except MemoryError:
        return _fail(UNDECIDED, "Memory ran out. Try a smaller board, or a machine with more memory.")
    except BrokenPipeError:
        return CLOSED_PIPE
    except KeyboardInterrupt:
        return _fail(INTERRUPTED, "interrupted")
    except OSError as error:
        return _fail(BAD_INPUT, f"cannot read or write: {error}")
    except Exception as error:
        if _interrupted.is_set():  # Compiled libraries turn an interrupt into errors of their own.
            return _fail(INTERRUPTED, "interrupted")
        return _report_bug(error)
    return code


def _run_verb(arguments: Sequence[str] | None) -> int:
    try:
        options = build_parser().parse_args(arguments)
        with telling_warnings():
            code: int = options.run(options)
    except SystemExit as stop:  # How argparse ends, after --help or a bad option.
        return int(stop.code or 0)
    return code


def _report_bug(error: Exception) -> int:
    if os.environ.get("KTSAT_TRACEBACK"):
        import traceback

        traceback.print_exception(error)
    return _fail(BUG, f"a bug in ktsat, {error!r}. Please report it; KTSAT_TRACEBACK=1 shows where it is.")


def _fail(code: int, message: str) -> int:
    tell(message)
    return code


def _interrupt(*_: object) -> NoReturn:
    _interrupted.set()
    raise KeyboardInterrupt


def _repeat_a_dropped_interrupt(dropped: sys.UnraisableHookArgs) -> None:
    """Python drops what is raised in a finalizer or a callback from C, and Ctrl-C can land in those."""
    if dropped.exc_type is KeyboardInterrupt:
        threading.Timer(_REPEAT_AFTER, signal.raise_signal, [signal.SIGTERM]).start()
    else:
        sys.__unraisablehook__(dropped)


def run() -> NoReturn:
    """`main` as a whole process: with its signals, and a quick exit."""
    # A program that is told to end tidies up as it does on Ctrl-C.
    signal.signal(signal.SIGTERM, _interrupt)
    if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
        signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = _repeat_a_dropped_interrupt
    # ktsat multiplies no matrices, and starting a pool of threads for that takes time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = main()
    except KeyboardInterrupt:
        code = INTERRUPTED
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception, KeyboardInterrupt):
            stream.flush()
    # An orderly exit would wait for a large model to be freed, and for CP-SAT to notice that it was stopped.
    os._exit(code)
