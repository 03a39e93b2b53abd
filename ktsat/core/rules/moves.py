"""Moves that the tour must make, and moves that it must not. Neither has a direction."""

from __future__ import annotations

import argparse
import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ktsat.core.rules.rule import Constrainable, Rule, Walk
from ktsat.core.words import counted, quoted
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    from ktsat.core.board import Array
    from ktsat.core.graph import MoveGraph, Moves, Name, Symmetry


@dataclass(frozen=True)
class MoveRule(Rule):
    """What `Use` and `Avoid` share: a set of moves."""

    moves: tuple[tuple[Name, Name], ...]  # Each once, with its lower node first, in rising order.

    help: ClassVar[str]
    absent = ()
    ignores_numbering = True

    @classmethod
    def read(cls, value: Any, graph: MoveGraph) -> Self | None:
        written = [end for move in written_moves(value, cls.keyword) for end in move]
        if not written:
            return None
        ends = graph.locate_nodes(written, f"in a move to {cls.keyword},")
        cls._refuse_what_is_no_move(ends, graph)
        return cls.of(ends.reshape(-1, 2).tolist(), graph)

    @classmethod
    def of(cls, pairs: Iterable[Sequence[int]], graph: MoveGraph) -> Self | None:
        """From pairs of nodes that are known to be moves."""
        import numpy as np

        ends = np.array(list(pairs), dtype=np.int64).reshape(-1, 2)
        if len(ends) == 0:
            return None
        _, firsts = np.unique(graph.move_keys(ends[:, 0], ends[:, 1]), return_index=True)
        lower, higher = np.sort(ends[firsts], axis=1).T
        return cls(tuple(zip(graph.names(lower), graph.names(higher), strict=True)))

    @classmethod
    def _refuse_what_is_no_move(cls, ends: Array, graph: MoveGraph) -> None:
        are_moves = graph.are_moves(ends)[::2]
        if not are_moves.all():
            one, other = graph.names(ends.reshape(-1, 2)[are_moves.argmin()])
            move = move_label((one, other), graph)
            raise InputError(
                f"cannot {cls.keyword} {move}, which is not {graph.a_move}: "
                f"give two {graph.noun}s that are one move apart"
            )

    @classmethod
    def joined(cls, own: Any, given: Any) -> Any:
        """The given moves join the file's. No moves at all clears them."""
        moves = written_moves(given, cls.keyword)
        if not moves:
            return moves
        return [*written_moves(own, cls.keyword), *moves]

    @property
    def value(self) -> tuple[tuple[Name, Name], ...]:
        return self.moves

    def stored(self, graph: MoveGraph) -> list[list[Any]]:
        return [[graph.stored(a), graph.stored(b)] for a, b in self.moves]

    @classmethod
    def from_stored(cls, stored: Any, graph: MoveGraph) -> list[tuple[Name, Name]]:
        return [(graph.from_stored(a), graph.from_stored(b)) for a, b in stored]

    @classmethod
    def add_option(cls, group: argparse._ArgumentGroup) -> None:
        group.add_argument(cls.flag, metavar="SQ:SQ", action="append", help=cls.help)

    def options(self, graph: MoveGraph) -> list[str]:
        return [f"{self.flag} {move_label(move, graph)}" for move in self.moves]

    def words(self) -> str:
        return f"{counted(len(self.moves), 'move')} to {self.keyword}"

    def noun(self) -> str:
        return f"moves to {self.keyword}"

    def nodes(self, graph: MoveGraph) -> Moves:
        """Its moves, between the graph's numbers."""
        return graph.moves_named(self.moves)

    def is_kept_by(self, symmetry: Symmetry, graph: MoveGraph) -> bool:
        own = self.nodes(graph)
        images = graph.move_keys(symmetry.image(own.tails), symmetry.image(own.heads))
        return set(images.tolist()) == set(graph.move_keys(*own).tolist())

    def _made_by(self, walk: Walk) -> Array:
        """For each of its moves, whether the walk makes it."""
        import numpy as np

        tails, heads = self.nodes(walk.graph)
        after = np.full(walk.graph.span, -1, dtype=np.int32)
        after[walk.order[:-1]] = walk.order[1:]
        if walk.closed:
            after[walk.order[-1]] = walk.order[0]
        return np.asarray((after[tails] == heads) | (after[heads] == tails))


@dataclass(frozen=True)
class Use(MoveRule):
    keyword = "use"
    flag = "--use"
    help = "a move that the tour must make; repeatable"

    def used_moves(self) -> tuple[tuple[Name, Name], ...]:
        return self.moves

    def fault(self, walk: Walk) -> str | None:
        made = self._made_by(walk)
        if made.all():
            return None
        return f"the tour does not make the move {move_label(self.moves[made.argmin()], walk.graph)}"

    def constrain(self, model: Constrainable) -> None:
        for a, b in self.nodes(model.graph).pairs():
            model.cp_model.add_bool_or([model.uses(a, b)])


@dataclass(frozen=True)
class Avoid(MoveRule):
    keyword = "avoid"
    flag = "--avoid"
    help = "a move that the tour must not make; repeatable"

    def avoided_moves(self) -> tuple[tuple[Name, Name], ...]:
        return self.moves

    def refuse_contradiction(self, other: Rule, graph: MoveGraph) -> None:
        both = set(self.moves).intersection(other.used_moves())
        if both:
            raise InputError(f"the move {move_label(min(both), graph)} is both used and avoided: keep one")

    def fault(self, walk: Walk) -> str | None:
        made = self._made_by(walk)
        if not made.any():
            return None
        move = move_label(self.moves[made.argmax()], walk.graph)
        return f"the tour makes the move {move}, which it must avoid"

    def constrain(self, model: Constrainable) -> None:
        for a, b in self.nodes(model.graph).pairs():
            model.cp_model.add_bool_or([~model.uses(a, b)])


def move_label(move: tuple[Name, Name], graph: MoveGraph) -> str:
    """A move as the command line takes it: "0,0:1,2". A node's name that holds a colon is quoted as in CSV."""
    line = io.StringIO()
    csv.writer(line, delimiter=":", lineterminator="").writerow(graph.label(end) for end in move)
    return line.getvalue()


def written_moves(value: Any, keyword: str) -> list[tuple[Any, Any]]:
    """The two ends of each move, as the user wrote them. A text alone is one move."""
    if value is None:
        return []
    if isinstance(value, str):
        value = [value]
    if not isinstance(value, Iterable):
        raise InputError(f"{keyword} takes a list of moves, such as [((0, 0), (1, 2))], not {quoted(value)}")
    return [_ends_of(move, keyword) for move in value]


def _fields_of(move: str) -> list[str]:
    try:
        return next(csv.reader([move], delimiter=":"))
    except csv.Error:
        return []


def _ends_of(move: Any, keyword: str) -> tuple[Any, Any]:
    if isinstance(move, str):
        squares = [square.strip() for square in _fields_of(move)]
        if len(squares) != 2 or not all(squares):
            raise InputError(f"a move to {keyword} is SQ:SQ, such as 0,0:1,2 or a1:b3, not {quoted(move)}")
        return squares[0], squares[1]
    try:
        one, other = move
    except (TypeError, ValueError):
        raise InputError(
            f"a move to {keyword} is a pair of squares, such as ((0, 0), (1, 2)), not {quoted(move)}"
        ) from None
    return one, other
