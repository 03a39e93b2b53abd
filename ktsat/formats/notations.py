"""The ways in which people write one square of a list, and which of them a text uses."""

from __future__ import annotations

import re
from dataclasses import dataclass
from itertools import pairwise

SAMPLE = 20_000  # Characters. So much of a text tells its notation.
_LEAST_SHARE = 0.4  # Of a text's numbers, those in squares. With move numbers, chess names hold a half.

_NUMBER = r"(-?[0-9]{1,18})"
_FIELD = r"""(?:["']?[A-Za-z]+["']? *[:=] *)?"""  # "row=" or '"x": '.
_ANY_NUMBER = re.compile(r"[0-9]+")
_FIRST_OF_THREE = re.compile(r"^ *([0-9]{1,18})(?:[ \t,;]+[0-9]+){2}[ \t,;]*$", re.MULTILINE)


@dataclass(frozen=True)
class Notation:
    """Its pattern has two groups: a file and a rank, or two numbers."""

    pattern: re.Pattern[str]
    is_chess: bool = False
    is_bare: bool = False  # Nothing but their place on a line makes two numbers a pair.

    def numbers_in(self, text: str) -> int:
        """How many of the text's numbers belong to its squares."""
        squares = len(self.pattern.findall(text))
        return squares if self.is_chess else 2 * squares


_CHESS = Notation(
    re.compile(
        r"""(?<![^\W\d])                                  # Not inside a word, but "b1c3" is two squares.
        (?:(?:Kt|[A-Z])(?=[a-z])|[^\W\d_A-Za-z]{1,2})?    # The piece, in any language.
        ([a-z]{1,6}|[A-Z]{1,6})([0-9]{1,18})(?![0-9(])""",
        re.VERBOSE,
    ),
    is_chess=True,
)
# "(0, 1)", "[0 1]", "{0; 1}", "sq(0, 1)" or "Point(x=0, y=1)".
_BRACKETED = Notation(
    re.compile(
        rf"(?:\b[A-Za-z_]\w{{0,30}} ?)?[(\[{{<]\s*+{_FIELD}{_NUMBER}[\s,;|]++{_FIELD}{_NUMBER}\s*+[)\]}}>]"
    )
)
# "0,1", or Prolog's "0-1" and "0/1", but no part of a longer row.
_JOINED = Notation(
    re.compile(rf"(?<![0-9,])((?:(?<![\w-])-)?[0-9]{{1,18}})[,/-]{_NUMBER}(?![0-9]|,\S|\.[0-9])"),
    is_bare=True,
)
# "0 1" or "0, 1", between arrows, semicolons or the ends of a line, perhaps after a move number.
_SPACED = Notation(
    re.compile(
        rf"""(?:^|(?<=[:>→;\[])|(?<=[.)][ \t]))[ \t]*+
        {_NUMBER}[ \t,]++{_NUMBER}
        (?=[ \t,]*+(?:$|[;→\]]|[-=]+>))""",
        re.MULTILINE | re.VERBOSE,
    ),
    is_bare=True,
)
# A line of a spreadsheet that parts its cells with semicolons.
_TWO_CELLS = Notation(re.compile(rf"^ *{_NUMBER} *; *{_NUMBER}[ ;]*$", re.MULTILINE), is_bare=True)
# A table of step, row and column.
_AFTER_A_STEP = Notation(
    re.compile(rf"(?<=[0-9])[ \t,;]++{_NUMBER}[ \t,;]++{_NUMBER}(?=[ \t,;]*+$)", re.MULTILINE), is_bare=True
)


def notation_of(text: str) -> Notation | None:
    """The notation that accounts for most of the text's numbers, if it accounts for enough of them."""
    sample = text[:SAMPLE]
    notations = [_CHESS, _BRACKETED, _JOINED, _SPACED, _TWO_CELLS]
    if _has_a_column_of_steps(sample):
        notations.append(_AFTER_A_STEP)
    best = max(notations, key=lambda notation: notation.numbers_in(sample))
    if best.numbers_in(sample) <= _LEAST_SHARE * len(_ANY_NUMBER.findall(sample)):
        return None
    return best


def _has_a_column_of_steps(text: str) -> bool:
    steps = [int(step) for step in _FIRST_OF_THREE.findall(text)]
    return len(steps) > 2 and all(after in (before + 1, steps[0]) for before, after in pairwise(steps))
