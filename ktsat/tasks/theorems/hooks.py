"""Hooks: the moves of a tour that an extender replaces by its paths.

A hook is written in the extender's coordinates, where the tour's last column is -1. An open tour is a circuit
through the hub, so one of its ends makes a hook too.
"""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from ktsat.tasks.theorems.paths import Leap, Square, Stored


class Missing(Enum):
    """Why a search comes back empty. Neither is a proof, and no theorem rests on one."""

    NONE = "a solver says that there is none"
    NOT_FOUND = "none was found with this effort"


class Hook(NamedTuple):
    one: Square
    other: Square | None  # None is the hub.

    @property
    def squares(self) -> list[Square]:
        return [square for square in self if square is not None]

    def shifted(self, cols: int) -> Hook:
        """So many columns to the right. That is also where it lies on a board of this width."""
        return self._of([(row, col + cols) for row, col in self.squares])

    def transposed(self) -> Hook:
        return self._of([(col, row) for row, col in self.squares])

    def stored(self) -> list[list[int] | str]:
        return ["hub" if square is None else list(square) for square in self]

    @staticmethod
    def _of(squares: list[Square]) -> Hook:
        return Hook(squares[0], squares[1] if len(squares) == 2 else None)


def corner_hook(leap: Leap) -> Hook:
    """A corner has only two moves, so every closed tour has this one of the top right corner's."""
    short, long = leap
    return Hook((0, -1), (long, -1 - short))


def hooks_of(extender: Stored) -> list[Hook]:
    return [
        Hook((one[0], one[1]), None if other == "hub" else (other[0], other[1]))
        for one, other in extender["hooks"]
    ]
