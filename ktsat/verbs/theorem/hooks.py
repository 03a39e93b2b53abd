"""Squares, moves and paths of a single leap, and how a theorem's file writes them."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import pairwise, product
from typing import Any, NamedTuple

from ktsat.runtime.errors import Bug
from ktsat.theorem_checker import Claim, Fault, check_extender, check_part

Leap = tuple[int, int]  # The shorter side first.
Square = tuple[int, int]
Stored = dict[str, Any]  # A path, an extender or a part, as the file has it.


def shifts_of(leap: Leap) -> list[Square]:
    """Down and right, in the order in which a path's digits count them."""
    sides = (leap, leap[::-1])
    return sorted({(down * i, right * j) for down, right in sides for i, j in product((1, -1), repeat=2)})


def squares_of(rows: int, cols: int) -> list[Square]:
    return list(product(range(rows), range(cols)))


def landings(leap: Leap, square: Square, rows: int, cols: int) -> list[Square]:
    """The squares of rows x cols that are a move from this one, which may itself lie outside."""
    reached = ((square[0] + down, square[1] + right) for down, right in shifts_of(leap))
    return [(row, col) for row, col in reached if 0 <= row < rows and 0 <= col < cols]


def mirror_images(squares: list[Square], rows: int, cols: int) -> list[list[Square]]:
    """As they are, upside down, and each of those from right to left."""
    upside_down = [(rows - 1 - row, col) for row, col in squares]
    reversals = [[(row, cols - 1 - col) for row, col in each] for each in (squares, upside_down)]
    return [squares, upside_down, *reversals]


def stored_path(leap: Leap, path: Sequence[Square]) -> Stored:
    digits = {shift: str(index) for index, shift in enumerate(shifts_of(leap))}
    moves = (digits[there[0] - here[0], there[1] - here[1]] for here, there in pairwise(path))
    return {"from": list(path[0]), "moves": "".join(moves)}


def path_in(leap: Leap, stored: Stored) -> list[Square]:
    shifts = shifts_of(leap)
    row, col = stored["from"]
    path = [(row, col)]
    for digit in stored["moves"]:
        down, right = shifts[int(digit)]
        row, col = row + down, col + right
        path.append((row, col))
    return path


# Hooks: the moves of a tour that an extender replaces by its paths.
#
# A hook is written in the extender's coordinates, where the tour's last column is -1. An open tour is a circuit
# through the hub, so one of its ends makes a hook too.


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


# What the searches for tours find goes through the theorem's checker before they return it.


def checked_extender(leap: Leap, extender: Stored) -> Stored:
    closed = all(other != "hub" for _, other in extender["hooks"])
    with _fault_as_bug("an extender"):
        check_extender(_claim(leap, closed), extender)
    return extender


def checked_base(
    leap: Leap, closed: bool, part: Stored, wider: Stored | None, taller: Stored | None
) -> Stored:
    """The corner that joins the two extenders is not known here, so each is checked alone."""
    _check_tour(_claim(leap, closed), part, wider)
    if taller is not None:
        path = stored_path(leap, [(col, row) for row, col in path_in(leap, part["path"])])
        transposed = part | {"rows": part["cols"], "cols": part["rows"], "path": path}
        _check_tour(_claim(leap, closed), transposed, taller)
    return part


def _check_tour(claim: Claim, part: Stored, wider: Stored | None) -> None:
    with _fault_as_bug("a base tour"):
        if wider is None:
            check_part(claim, part, [])
        else:
            check_part(claim, part | {"wider": 0}, [wider])


def _claim(leap: Leap, closed: bool) -> Claim:
    return Claim({"leap": list(leap), "closed": closed, "rows": None})


@contextlib.contextmanager
def _fault_as_bug(what: str) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Bug(f"{what} fails its check: {fault}") from None
