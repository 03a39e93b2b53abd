"""Find and prove which rectangles have a tour, for every size.

The piece is a single leap. -o FILE.json gets the theorem, which "ktsat check"
verifies and "ktsat solve --by" uses. It is saved as the search goes, and the
same command goes on from it.
Exit 0: every size is settled. 3: some are left open.

examples:
  ktsat theorem --closed -o knight.json -o knight.svg
  ktsat theorem --piece giraffe --closed --rows 7 --workers 1
"""

from __future__ import annotations

import argparse
import gc
import os
from pathlib import Path
from typing import Any

from ktsat.cli import common, flags, outputs
from ktsat.cli.console import showing_progress, tell
from ktsat.core.rules import RULES
from ktsat.formats.options import SPELLING_KEYS
from ktsat.runtime.errors import InputError

USAGE = "[--piece PIECE] [--closed]"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _add_what_is_refused(parser)
    group = parser.add_argument_group("the question")
    group.add_argument("--piece", help="a name such as zebra, or a leap such as 1,4; by default, the knight")
    either = group.add_mutually_exclusive_group()
    either.add_argument("--closed", action="store_true", help="the last square is a move from the first")
    either.add_argument("--open", dest="closed", action="store_false", help="the ends are free (the default)")
    parser.set_defaults(closed=False)
    group.add_argument("--rows", type=int, metavar="M", help="only the boards of M rows, of every length")
    flags.add_effort_options(parser)
    flags.add_output_options(parser)


class _Refused(argparse.Action):
    """A flag that other verbs take. It is refused with the reason, where argparse would only not know it."""

    def __call__(
        self, parser: argparse.ArgumentParser, namespace: argparse.Namespace, *_: Any, **__: Any
    ) -> None:
        from ktsat.verbs.theorem.theorem import refuse_other_questions

        refuse_other_questions({self.dest: True})


def _add_what_is_refused(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("board", nargs="?", help=argparse.SUPPRESS)
    named = {f"--{key}": key for key in ("mask", "masks", "cols", "start", "end", "wrap", *SPELLING_KEYS)}
    named |= {kind.flag: kind.keyword for kind in RULES if kind.is_an_option}
    for flag, key in named.items():
        parser.add_argument(flag, dest=key, nargs="?", action=_Refused, help=argparse.SUPPRESS)


def run(options: argparse.Namespace) -> int:
    from ktsat.verbs.theorem.theorem import refuse_other_questions, theorem

    if options.board is not None:
        refuse_other_questions({"mask" if os.path.exists(options.board) else "size": True})
    outputs.check_outputs(options)
    file = _file_to_go_on_from(options)
    try:
        with showing_progress(options.quiet) as hook:
            result = theorem(
                piece="knight" if options.piece is None else options.piece,
                closed=options.closed,
                rows=options.rows,
                output=file,
                progress=hook,
                **common.effort_of(options),
            )
    except KeyboardInterrupt:
        if file is not None and os.path.exists(file):
            tell(f"{file} has what was found: check states it, and the same command goes on from it")
        raise
    finally:
        gc.collect()  # Frees the pool's semaphores, which the quick exit would leave behind.
    options.output = [path for path in options.output if path != file]
    outputs.show(result, options)
    return common.exit_code(result)


def _file_to_go_on_from(options: argparse.Namespace) -> str | None:
    paths: list[str] = [path for path in options.output if Path(path).suffix.lower() == ".json"]
    if len(paths) > 1:
        raise InputError("a theorem writes one .json file at most, which it also goes on from")
    return paths[0] if paths else None
