"""A message names an option as its reader types it: a flag on the command line, and a keyword in Python.

Messages are written with flags. Errors and warnings pass through `as_typed` when they are shown, and other words
where they are made.
"""

import contextlib
import re
from collections.abc import Iterator
from contextvars import ContextVar

_speaks_flags = ContextVar("speaks_flags", default=False)

# What is not simply the flag's name with underscores.
_IN_PYTHON = {
    "--open": "`closed=False`",
    "--clue": "`clues`",
    "--costs": "`cost`",
    "--mask": "the second argument",
    "--add": "`change='add'`",
    "--either": "`change='either'`",
}
_SWITCHES = (
    "adjacency|closed|count|directed|grow|in-order|invert|keep-symmetry|magic|shifts|unique|up-to-symmetry"
)
_FUNCTIONS = {"list": "tours"}

_OPTION = re.compile(
    rf"""
    (?<!\w)(?P<quoted>'[^'\n]*')                                  # The user's text, or a line of a file.
    | (?<![\w-])--(?:
        (?P<switch>{_SWITCHES})
        | (?P<choice>engine|goal|style|to|wrap)[ ](?P<word>[a-z][\w-]*)
        | (?P<sized>size)[ ](?P<size>\d+x\d+)
        | (?P<marking>square|hole)[ ](?:'(?P<quoted_mark>.)'|(?P<mark>\S))(?=[ ,]|$)
        | (?P<other>[a-z]+(?:-[a-z]+)*)
    )(?![\w-]|\.\w)
    | \bktsat[ ](?P<verb>solve|check|hint|list|survey|theorem|export)\b
    """,
    re.VERBOSE,
)


@contextlib.contextmanager
def speaking_flags(speaks: bool = True) -> Iterator[None]:
    token = _speaks_flags.set(speaks)
    try:
        yield
    finally:
        _speaks_flags.reset(token)


def speaks_flags() -> bool:
    return _speaks_flags.get()


def as_typed(message: str) -> str:
    return message if speaks_flags() else _OPTION.sub(_in_python, message)


def _in_python(found: re.Match[str]) -> str:
    if found["quoted"]:
        return found[0]
    if verb := found["verb"]:
        return f"ktsat.{_FUNCTIONS.get(verb, verb)}"
    if found[0] in _IN_PYTHON:
        return _IN_PYTHON[found[0]]
    name = found["switch"] or found["choice"] or found["sized"] or found["marking"] or found["other"]
    value = found["word"] or found["size"] or found["quoted_mark"] or found["mark"]
    keyword = name.replace("-", "_")
    if found["switch"]:
        return f"`{keyword}=True`"
    return f"`{keyword}`" if value is None else f"`{keyword}={value!r}`"
