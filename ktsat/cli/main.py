"""The entry point, which turns every way of ending into an exit code."""

from __future__ import annotations

import argparse
import contextlib
import gc
import io
import os
import re
import shlex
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
from ktsat.cli.outputs import write
from ktsat.core.words import listed
from ktsat.runtime.dialect import speaking_flags
from ktsat.runtime.errors import InputError, Undecided
from ktsat.runtime.version import __version__, is_compiled

_interrupted = threading.Event()
_OBJECTS_A_COLLECTION = 200_000  # Imports and files make many objects, and hardly any garbage.
_REPEAT_AFTER = 0.05  # Seconds, for the callback that dropped an interrupt to end.


def build_parser() -> argparse.ArgumentParser:
    # argparse cannot group verbs, so it lists nothing here, and the description does.
    parser = argparse.ArgumentParser(
        prog="ktsat",
        usage="ktsat VERB [SIZE|FILE] [options]\n       ktsat --help | --version",
        description=overview(),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=False,
    )
    parser.add_argument("-h", "--help", action="help", help=argparse.SUPPRESS)
    version = f"ktsat {__version__} ({'compiled' if is_compiled() else 'not compiled'})"
    parser.add_argument("--version", action="version", version=version, help=argparse.SUPPRESS)
    verbs = parser.add_subparsers(
        prog="ktsat", dest="verb", metavar="VERB", required=True, help=argparse.SUPPRESS
    )
    flags: dict[str, list[str]] = {}  # Those of each verb.
    parser.set_defaults(flags=flags)
    for verb in VERBS:
        about, _, examples = (verb.__doc__ or "").partition("\n\nexamples:")
        own = verbs.add_parser(
            name_of(verb),
            usage=f"%(prog)s {verb.USAGE} [options]",
            description=about,
            epilog=f"examples:{examples}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,  # A later option must not change what an abbreviation meant.
        )
        # A verb takes a board or a file, and the shared steps look at both.
        own.set_defaults(run=verb.run, board=None, file=None)
        verb.add_arguments(own)
        flags[name_of(verb)] = list(own._option_string_actions)
    return parser


@speaking_flags()
def main(arguments: Sequence[str] | None = None) -> int:
    """Python's own exit code for a crash is 1, which would read as "impossible", so all is caught."""
    try:
        code = _run_verb(sys.argv[1:] if arguments is None else arguments)
        if sys.stdout:
            write([])  # This flushes what argparse has printed.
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


def _run_verb(arguments: Sequence[str]) -> int:
    try:
        options = _parsed(arguments)
        with telling_warnings():
            code: int = options.run(options)
    except SystemExit as stop:  # How argparse ends, after --help or a bad option.
        return int(stop.code or 0)
    return code


def _parsed(arguments: Sequence[str]) -> argparse.Namespace:
    parser = build_parser()
    if not arguments:
        parser.exit(BAD_INPUT, parser.format_help())
    if arguments[0] == "help":
        arguments = [*(word for word in arguments[1:2] if word != "help"), "--help"]
    first = arguments[0]
    if not first.startswith("-") and first not in map(name_of, VERBS):
        raise InputError(instead_of(first))
    options, unknown = parser.parse_known_args(arguments)
    if unknown:
        raise InputError(
            f"unrecognized arguments: {' '.join(unknown)}.{_advice_on(unknown[0], options.verb, options.flags)}\n"
            f'"ktsat {options.verb} --help" lists the options.'
        )
    return options


def _advice_on(word: str, verb: str, flags: dict[str, list[str]]) -> str:
    """Where an unknown word belongs, or the flag that begins as it does, or else the most alike."""
    from difflib import get_close_matches

    flag = word.partition("=")[0]
    names, typed = [each[2:] for each in flags[verb] if each.startswith("--")], flag.lstrip("-").lower()
    if longer := [name for name in names if len(typed) > 2 and name.startswith(typed)]:
        return f" Did you mean --{longer[0]}?"
    if owners := [other for other in flags if flag in flags[other]]:
        return f" {flag} is an option of {listed(owners)}."
    if nearest := get_close_matches(typed, names, n=1, cutoff=0.7):
        return f" Did you mean --{nearest[0]}?"
    return "" if word.startswith("-") else " An option takes one value: repeat it for more."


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
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected, it is a file like any that ktsat writes. Windows would use its own code page.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        code = main()
    except KeyboardInterrupt:
        code = INTERRUPTED
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception, KeyboardInterrupt):
            stream.flush()
    # An orderly exit would wait for a large model to be freed, and for CP-SAT to notice that it was stopped.
    os._exit(code)


# The verbs in their groups, and the words that lead a newcomer to one


# By what people come to do. Each module has `USAGE`, `add_arguments` and `run`. Its docstring is its help, for
# 80 columns, and the first line of that stands beside its name in `ktsat --help`.
GROUPS = {
    "get an answer, and check it": (solve, prove, check),
    "count and explore": (count, list_, starts),
    "design tours, boards and puzzles": (optimize, repair, puzzle),
    "learn": (hint, teach),
    "settle whole families of boards": (survey, theorem),
    "show and share": (draw, export),
}
VERBS = tuple(verb for group in GROUPS.values() for verb in group)

_OPENING = """\
Knight's tours on any board: a tour, or a proof that there is none.
A board is a size such as 8x8 or 4x4x4, or a mask, picture or graph file."""

_CLOSING = """\
examples:
  ktsat solve 8x8 --closed -o tour.json -o tour.svg
  ktsat check tour.json
  ktsat count 5x5

exit codes: 0 yes, 1 no, 2 bad input, 3 undecided, 70 a bug, 130 interrupted
"ktsat help VERB" gives a verb's options, examples and own exit codes."""

_SIZE = re.compile(r"\d+[xX×]\d+")


def name_of(verb: ModuleType) -> str:
    """Such as "list" for ktsat.cli.list_."""
    return verb.__name__.removeprefix("ktsat.cli.").removesuffix("_")


def overview() -> str:
    """The body of `ktsat --help`."""
    width = max(len(name_of(verb)) for verb in VERBS)
    lines = [_OPENING, ""]
    for title, group in GROUPS.items():
        lines.append(f"{title}:")
        for verb in group:
            summary, _, _ = (verb.__doc__ or "").partition("\n")
            lines.append(f"  {name_of(verb):{width}}  {summary}")
    return "\n".join([*lines, "", _CLOSING])


def instead_of(word: str) -> str:
    """What to tell a user whose first word is no verb."""
    from difflib import get_close_matches

    names = [name_of(verb) for verb in VERBS]
    advice = f"The verbs are {', '.join(names)}."
    if nearest := get_close_matches(word.lower(), names, n=1, cutoff=0.7):
        advice = f"Did you mean {nearest[0]}?"
    elif _SIZE.match(word) or os.path.isfile(word):
        advice = f"A verb comes first, as in: ktsat solve {shlex.quote(word)}"
    return f'{word!r} is not a verb. {advice}\n"ktsat --help" says what each verb does.'
