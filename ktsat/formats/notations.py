"""The ways in which people write one square of a list, and which of them a text uses."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

SAMPLE = 20_000  # Characters. So much of a text tells its notation.
_LEAST_SHARE = 0.4  # Of a text's numbers, those in squares. With move numbers, chess names hold a half.

_NUMBER = r"(-?[0-9]{1,18})"
_FIELD = r"""(?:["']?[A-Za-z]+["']? *[:=] *)?"""  # "row=" or '"x": '.
_ANY_NUMBER = re.compile(r"[0-9]+")


@dataclass(frozen=True)
class Notation:
    """Its pattern has a group for a file and one for a rank, or one for each number."""

    pattern: re.Pattern[str]
    is_chess: bool = False
    is_bare: bool = False  # Nothing but their place on a line makes numbers a square.

    def numbers_in(self, text: str) -> int:
        """How many of the text's numbers belong to its squares."""
        squares = len(self.pattern.findall(text))
        return squares if self.is_chess else self.pattern.groups * squares


_CHESS = Notation(
    re.compile(
        r"""(?<![^\W\d])                                  # Not inside a word, but "b1c3" is two squares.
        (?:(?:Kt|[A-Z])(?=[a-z])|[^\W\d_A-Za-z]{1,2})?    # The piece, in any language.
        ([a-z]{1,6}|[A-Z]{1,6})([0-9]{1,18})(?![0-9(])""",
        re.VERBOSE,
    ),
    is_chess=True,
)


@cache
def _in_numbers(axes: int) -> tuple[Notation, ...]:
    """For squares of so many numbers. The examples have two."""

    def numbers(between: str) -> str:
        return between.join([_NUMBER] * axes)

    # "(0, 1)", "[0 1]", "{0; 1}", "sq(0, 1)" or "Point(x=0, y=1)".
    fields = _FIELD + numbers(rf"[\s,;|]++{_FIELD}")
    bracketed = rf"(?:\b[A-Za-z_]\w{{0,30}} ?)?[(\[{{<]\s*+{fields}\s*+[)\]}}>]"
    # "0,1", or Prolog's "0-1" and "0/1", but no part of a longer row.
    later = f"[,/-]{_NUMBER}" * (axes - 1)
    joined = rf"(?<![0-9,])((?:(?<![\w-])-)?[0-9]{{1,18}}){later}(?![0-9]|,\S|\.[0-9])"
    # "0 1" or "0, 1", between arrows, semicolons or the ends of a line, perhaps after a move number.
    spaced = (
        r"(?:^|(?<=[:>→;\[])|(?<=[.)][ \t]))[ \t]*+"
        + numbers(r"[ \t,]++")
        + r"(?=[ \t,]*+(?:$|[;→\]]|[-=]+>))"
    )
    # A line of a spreadsheet that parts its cells with semicolons.
    cells = f"^ *{numbers(' *; *')}[ ;]*$"
    bare = (Notation(re.compile(pattern, re.MULTILINE), is_bare=True) for pattern in (joined, spaced, cells))
    return Notation(re.compile(bracketed)), *bare


@cache
def _after_a_step(axes: int) -> Notation:
    """A table of step, row and column."""
    numbers = rf"[ \t,;]++{_NUMBER}" * axes
    return Notation(re.compile(rf"(?<=[0-9]){numbers}(?=[ \t,;]*+$)", re.MULTILINE), is_bare=True)


def notation_of(text: str, axes: int = 2) -> Notation | None:
    """The notation that accounts for most of the text's numbers, if it accounts for enough of them."""
    sample = text[:SAMPLE]
    notations = list(_in_numbers(axes))
    if axes == 2:
        notations.insert(0, _CHESS)
    if _has_a_column_of_steps(sample, axes):
        notations.append(_after_a_step(axes))
    best = max(notations, key=lambda notation: notation.numbers_in(sample))
    if best.numbers_in(sample) <= _LEAST_SHARE * len(_ANY_NUMBER.findall(sample)):
        return None
    return best


def _has_a_column_of_steps(text: str, axes: int) -> bool:
    first_of_a_row = rf"^ *([0-9]{{1,18}})(?:[ \t,;]+[0-9]+){{{axes}}}[ \t,;]*$"
    steps = [int(step) for step in re.findall(first_of_a_row, text, re.MULTILINE)]
    return len(steps) > 2 and all(after in (before + 1, steps[0]) for before, after in pairwise(steps))
