"""A piece: a set of leaps, each taken in all its directions."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ktsat.core.words import quoted
from ktsat.runtime.errors import InputError

Leap = tuple[int, int]

MAX_LEAPS = 8
MAX_LEAP_LENGTH = 10**9
NAMED: dict[str, tuple[Leap, ...]] = {
    "knight": ((1, 2),),
    "camel": ((1, 3),),
    "giraffe": ((1, 4),),
    "zebra": ((2, 3),),
    "antelope": ((3, 4),),
    "wazir": ((0, 1),),
    "ferz": ((1, 1),),
    "dabbaba": ((0, 2),),
    "alfil": ((2, 2),),
    "king": ((0, 1), (1, 1)),
    "gnu": ((1, 2), (1, 3)),
    "fiveleaper": ((0, 5), (3, 4)),
}


@dataclass(frozen=True, init=False)
class Piece:
    """A leaper: a piece that jumps by fixed leaps, in all their directions.

    Args:
        piece: A name such as `"zebra"`, a text such as `"1,2+0,3"`, one leap or several.

    Raises:
        InputError: The name is unknown, a leap goes nowhere, or the leaps are past their limits.

    >>> Piece("3,2") == Piece("zebra") == Piece((2, 3))
    True
    """

    leaps: tuple[Leap, ...]

    def __init__(self, piece: PieceLike = "knight") -> None:
        try:
            pairs = [(abs(operator.index(a)), abs(operator.index(b))) for a, b in _leaps_of(piece)]
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError(f"{quoted(piece)} is not a piece: a leap is two whole numbers") from None
        leaps = tuple(sorted({(min(pair), max(pair)) for pair in pairs}))
        if not leaps or (0, 0) in leaps:
            raise InputError("a piece needs a leap that goes somewhere, such as 1,2")
        if len(leaps) > MAX_LEAPS:
            raise InputError(f"a piece of {len(leaps)} leaps is past the limit of {MAX_LEAPS}")
        if max(long for _, long in leaps) > MAX_LEAP_LENGTH:
            raise InputError(f"a leap is past the limit of {MAX_LEAP_LENGTH:,} cells")
        object.__setattr__(self, "leaps", leaps)

    @property
    def name(self) -> str:
        """The piece as `--piece` takes it."""
        for name, leaps in NAMED.items():
            if leaps == self.leaps:
                return name
        return "+".join(f"{short},{long}" for short, long in self.leaps)

    def shifts(self) -> set[Leap]:
        """Every way to take a leap.

        Returns:
            Pairs of rows down and columns to the right: eight for the knight.
        """
        found = set()
        for short, long in self.leaps:
            for down, right in ((short, long), (long, short)):
                found |= {(down, right), (down, -right), (-down, right), (-down, -right)}
        return found

    def __str__(self) -> str:
        return self.name if self.name in NAMED else f"({self.name})-leaper"


PieceLike = Piece | str | Leap | Iterable[Leap]


def _leaps_of(piece: PieceLike) -> list[Leap]:
    if isinstance(piece, Piece):
        return list(piece.leaps)
    if isinstance(piece, str):
        return _leaps_in(piece)
    items: list[Any] = list(piece)
    is_one_leap = len(items) > 0 and not isinstance(items[0], Iterable)
    if is_one_leap:
        return [tuple(items)]
    return items


def _leaps_in(text: str) -> list[Leap]:
    leaps: list[Leap] = []
    for part in text.lower().split("+"):
        if found := re.fullmatch(r"[\s(]*(-?\d{1,18})(?:\.0*)?\s*,\s*(-?\d{1,18})(?:\.0*)?[\s)]*", part):
            leaps.append((int(found[1]), int(found[2])))
        elif part.strip() in NAMED:
            leaps += NAMED[part.strip()]
        else:
            raise InputError(
                f"unknown piece {quoted(part)}: give a leap such as 1,4, a mix such as 1,2+0,3, "
                f"or one of {', '.join(NAMED)}"
            )
    return leaps
