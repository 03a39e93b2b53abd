"""What to show of a base tour: the tour, each of its extenders once beside it, and where they are joined."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from ktsat.core.board import Square
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.piece import Piece
from ktsat.core.showing import Block, Pattern, Role
from ktsat.verbs.theorem.hooks import path_in

_HUB = "hub"


class Splice(NamedTuple):
    """A hook and the path that replaces it. A hook at the hub is one square: an end of the tour."""

    hook: list[Square]
    path: list[Square]
    next_hook: list[Square]

    @property
    def links(self) -> list[Move]:
        return list(zip(self.hook, (self.path[0], self.path[-1]), strict=False))


@dataclass(frozen=True)
class _Setting:
    """An extender in its place on the board."""

    extender: dict[str, Any]
    top: int
    left: int
    is_turned: bool

    def placed(self, row: int, col: int) -> Square:
        if self.is_turned:
            row, col = col, row
        return self.top + row, self.left + col

    @property
    def block(self) -> Block:
        bottom, right = self.placed(self.extender["rows"], self.extender["cols"])
        return Block(range(self.top, bottom), range(self.left, right))

    def splices(self, piece: Piece) -> Iterator[Splice]:
        for ends, path in zip(self.extender["hooks"], self.extender["paths"], strict=True):
            hook = [end for end in ends if end != _HUB]
            yield Splice(
                hook=[self.placed(row, col) for row, col in hook],
                path=[self.placed(row, col) for row, col in path_in(piece.leaps[0], path)],
                next_hook=[self.placed(row, col + self.extender["cols"]) for row, col in hook],
            )


class Assembly:
    """A tour part of a checked theorem, laid out on one board."""

    def __init__(
        self, part: dict[str, Any], extenders: list[dict[str, Any]], piece: Piece, closed: bool
    ) -> None:
        rows, cols = part["rows"], part["cols"]
        corners = {"wider": (0, cols, False), "taller": (rows, 0, True), "corner": (rows, cols, True)}
        settings = [
            _Setting(extenders[part[key]], *place)
            for key, place in corners.items()
            if part.get(key) is not None
        ]
        self._closed = closed
        self.base = path_in(piece.leaps[0], part["path"])
        self.blocks = tuple(setting.block for setting in settings)
        self.splices = [splice for setting in settings for splice in setting.splices(piece)]
        self.rows = max([rows, *(block.rows.stop for block in self.blocks)])
        self.cols = max([cols, *(block.cols.stop for block in self.blocks)])

    def pattern(self) -> Pattern:
        return Pattern(Figure(self._marks()), self.blocks, tuple(self._moves()))

    def numbered(self) -> Figure:
        """For text, which has no lines: the steps of the base tour, and of each path with its letter."""
        paths = [splice.path for splice in self.splices]
        numbers = [(square, step) for path in (self.base, *paths) for step, square in enumerate(path, 1)]
        marks = [
            Mark(chr(ord("a") + index % 26), "a step of an extender's path", tuple(path))
            for index, path in enumerate(paths)
        ]
        return Figure(tuple(marks), numbers=tuple(numbers))

    def _marks(self) -> tuple[Mark, ...]:
        hooked = [square for splice in self.splices if len(splice.hook) == 2 for square in splice.hook]
        at_hub = [splice for splice in self.splices if len(splice.hook) == 1]
        leads_on = [splice.hook[0] for splice in at_hub]
        ends = [] if self._closed else [self.base[0], self.base[-1]]
        for splice in at_hub:
            if splice.hook[0] in ends:
                ends[ends.index(splice.hook[0])] = splice.path[-1]
        joints = [square for splice in self.splices for _, square in splice.links if square not in ends]
        marks = (
            Mark("H", "a square of a hook", tuple(dict.fromkeys(hooked))),
            Mark("O", "an old end, which is a hook too", tuple(dict.fromkeys(leads_on))),
            Mark("*", "an end of an extender's path", tuple(dict.fromkeys(joints))),
            Mark("E", "an end of the tour", tuple(dict.fromkeys(ends))),
        )
        return tuple(mark for mark in marks if mark.squares)

    def _moves(self) -> Iterator[tuple[Role, Move]]:
        circuit = self.base + self.base[:1] if self._closed else self.base
        roles = {frozenset(move): (Role.BASE, move) for move in pairwise(circuit)}
        for splice in self.splices:
            roles |= {frozenset(move): (Role.EXTENDER, move) for move in pairwise(splice.path)}
            roles |= {frozenset(move): (Role.LINK, move) for move in splice.links}
        for splice in self.splices:
            roles |= {frozenset(move): (Role.HOOK, move) for move in pairwise(splice.hook)}
            # A next hook may be a link as well, and is then drawn as both.
            yield from ((Role.NEXT_HOOK, move) for move in pairwise(splice.next_hook))
        yield from roles.values()
