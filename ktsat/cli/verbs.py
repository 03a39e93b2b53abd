"""The verbs in their groups, and the words that lead a newcomer to one."""

from __future__ import annotations

import os
import re
import shlex
from types import ModuleType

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
"ktsat VERB --help" gives a verb's options, examples and own exit codes."""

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
