"""The whole question, in the user's terms: a board, a piece, and what the tour must satisfy."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict

from ktsat.core.board import Board, Square, SquareLike, is_chess_name
from ktsat.core.choices import Goal, SymmetryKind, Wrap, choose
from ktsat.core.display import Drawable
from ktsat.core.doubts import Doubts
from ktsat.core.errors import InputError
from ktsat.core.grid_graph import GridGraph
from ktsat.core.instance import Instance
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.rules import RULES
from ktsat.core.rules.clues import read_steps
from ktsat.core.rules.moves import move_label, written_moves
from ktsat.core.rules.rule import Rule
from ktsat.core.words import counted, listed, quoted

CluesLike = Mapping[int, SquareLike] | Iterable[tuple[int, SquareLike]]
MovesLike = Iterable[tuple[SquareLike, SquareLike] | str]

_OWN_KEYWORDS = ("board", "closed", "start", "end", "piece", "wrap", "goal", "reading", "chess_names")


class Question(TypedDict, total=False):
    """The keyword arguments that say what is asked. Each overrides what a mask file says.

    A square is `(row, col)` from 0 at the top left, the text `"row,col"`, or a chess name such as `"a1"`.

    Attributes:
        closed (bool): Whether the last square must be a move from the first. Defaults to False.
        start (square or None): The first square. On a closed tour it only says where the numbering begins.
            Defaults to None.
        end (square or None): The last square. On a closed tour it needs a start one move away.
            Defaults to None.
        clues (mapping or pairs): Steps, counted from 1, with their squares. They join the clues that a mask
            gives for other steps, and an empty value clears those. Defaults to ().
        use (pairs or texts): Moves that the tour must make, in either direction. Each is a pair of squares, or
            a text such as `"a1:b3"`. They join those of a mask, and an empty value clears those.
            Defaults to ().
        avoid (pairs or texts): Moves that the tour must not make, written in the same way. Defaults to ().
        piece (Piece, str or leaps): A name such as `"zebra"`, a text such as `"1,2+0,3"`, one leap or several.
            Defaults to "knight".
        wrap (str or None): `"cylinder"` joins left to right, and `"torus"` also top to bottom.
            Defaults to None.
        symmetry (str or None): `"half-turn"`, `"quarter-turn"` or `"mirror"`: it must map the tour's moves
            onto themselves. Defaults to None.
        magic (bool): Whether the steps must have one sum in all rows that have squares, and one in all such
            columns. A square that a longest path misses adds nothing. Defaults to False.
    """

    closed: bool
    start: SquareLike | None
    end: SquareLike | None
    clues: CluesLike
    use: MovesLike
    avoid: MovesLike
    piece: PieceLike
    wrap: str | None
    symmetry: str | None
    magic: bool


@dataclass(frozen=True, init=False, repr=False)
class Problem(Drawable):
    """An immutable question. Each argument is also an attribute, with squares as `(row, col)`.

    Args:
        board: The squares to visit.
        closed: Whether the last square must be a move from the first.
        start: The first square.
        end: The last square. On a closed tour it needs a start one move away.
        clues: A mapping from step to square, or such pairs. The attribute holds pairs in the order of their
            steps, and step 1 becomes the `start`.
        use: Moves that the tour must make, as pairs of squares or texts such as `"a1:b3"`. The attribute holds
            sorted pairs.
        avoid: Moves that the tour must not make, likewise.
        piece: A `Piece`, or anything that makes one.
        wrap: `"cylinder"`, `"torus"` or None.
        symmetry: `"half-turn"`, `"quarter-turn"`, `"mirror"` or None.
        magic: Whether all rows must have one sum, and all columns one.
        goal: What `optimize` was asked for.
        custom_rules: Whether the answer came from a model with rules of the user's own.
        reading: How the file was read, if there was one. It plays no part in equality.
        chess_names: Whether messages call squares by their chess names. It becomes true if the start, the end,
            a clue or a move is given as one. It plays no part in equality.
        **more_rules: The keyword of any other rule.

    Raises:
        InputError: A square is off the board or a hole, a word is unknown, or two arguments contradict
            each other.

    >>> Problem(Board.rectangle(8, 8), closed=True, start="a1").start
    (7, 0)
    """

    board: Board
    closed: bool
    start: Square | None
    end: Square | None
    clues: tuple[tuple[int, Square], ...]
    use: tuple[tuple[Square, Square], ...]
    avoid: tuple[tuple[Square, Square], ...]
    piece: Piece
    wrap: Wrap | None
    symmetry: SymmetryKind | None
    magic: bool
    goal: Goal | None
    custom_rules: bool
    reading: str | None = field(compare=False)
    chess_names: bool = field(compare=False)
    rules: tuple[Rule, ...] = field(init=False)  # Those that are asked for, in the order of RULES.
    graph: GridGraph = field(init=False, compare=False)
    _doubts: Doubts | None = field(init=False, compare=False)  # How else its file could have been read.

    def __init__(
        self,
        board: Board,
        *,
        closed: bool = False,
        start: SquareLike | None = None,
        end: SquareLike | None = None,
        clues: CluesLike = (),
        use: MovesLike = (),
        avoid: MovesLike = (),
        piece: PieceLike = "knight",
        wrap: str | None = None,
        symmetry: str | None = None,
        magic: bool = False,
        goal: str | None = None,
        custom_rules: bool = False,
        reading: str | None = None,
        chess_names: bool = False,
        **more_rules: Any,
    ) -> None:
        if not isinstance(board, Board):
            raise InputError(f"a Problem needs a Board, not {quoted(board)}")
        if closed not in (True, False):
            raise InputError(f"closed must be True or False, not {quoted(closed)}")
        if isinstance(clues, Iterator):  # They are read twice.
            clues = list(clues)
        moves = {"use": written_moves(use, "use"), "avoid": written_moves(avoid, "avoid")}
        named = itertools.chain([start, end], _squares_in(clues), *moves["use"], *moves["avoid"])
        chess_names = chess_names or any(map(is_chess_name, named))
        more_rules |= moves
        seams = None if wrap is None else choose(Wrap, "wrap", wrap)
        graph = GridGraph(board, Piece(piece), seams, chess_names)
        steps = read_steps(clues, graph, None if start is None else graph.locate(start, "the start"))
        # The class is frozen, so its fields are set through the instance's dictionary.
        vars(self).update(
            board=board,
            graph=graph,
            piece=graph.piece,
            wrap=graph.wrap,
            closed=bool(closed),
            start=steps.pop(1, None),
            end=None if end is None else graph.locate(end, "the end"),
            goal=None if goal is None else choose(Goal, "goal", goal),
            reading=reading,
            chess_names=chess_names,
            _doubts=None,
        )
        self._check_ends()
        more_rules["magic"] = magic
        self._read_rules({"clues": steps, "symmetry": symmetry, "custom_rules": custom_rules, **more_rules})
        self._check_the_return()

    def _check_ends(self) -> None:
        if self.end is None:
            return
        if self.end == self.start and len(self.board) > 1:
            raise InputError(
                f"the start and the end are both {self.graph.label(self.end)}: "
                "for a tour that returns to its start, give --closed and no end"
            )
        if self.closed and (self.start is None or self.end not in self.neighbours(self.start)):
            raise InputError(
                "on a closed tour the end is the last square before the return, "
                "so it needs a start one move away: give such a --start, or ask for --open"
            )

    def _check_the_return(self) -> None:
        if self.closed and self.start and self.end and tuple(sorted([self.start, self.end])) in self.avoid:
            raise InputError(
                f"a closed tour returns from its end by {move_label((self.end, self.start), self.graph)}, "
                "which is a move to avoid: drop that --avoid, or the --end"
            )

    def _read_rules(self, values: dict[str, Any]) -> None:
        """Set `rules`, and one attribute for each kind of rule."""
        rules = []
        for kind in RULES:
            rule = kind.read(values.pop(kind.keyword, kind.absent), self.graph)
            if rule is None:
                vars(self)[kind.keyword] = kind.absent
            else:
                vars(self)[kind.keyword] = rule.value
                rules.append(rule)
        if values:
            raise TypeError(f"unexpected keyword argument {min(values)!r}")
        for rule, other in itertools.permutations(rules, 2):
            rule.refuse_contradiction(other, self.graph)
        vars(self)["rules"] = tuple(rules)

    def keywords(self) -> dict[str, Any]:
        """The question as arguments.

        Returns:
            A dictionary from which `Problem(**keywords)` makes it again.
        """
        names = [*_OWN_KEYWORDS, *(kind.keyword for kind in RULES)]
        return {name: vars(self)[name] for name in names}

    def replace(self, **changes: Any) -> Problem:
        """The same question with some arguments changed.

        Args:
            **changes: Any of the arguments of `Problem`.

        Returns:
            A new question.

        Raises:
            InputError: As for `Problem`.
        """
        changed = Problem(**self.keywords() | changes)
        if changed.board is self.board:
            return changed._doubting(self._doubts)
        return changed

    def _doubting(self, doubts: Doubts | None) -> Problem:
        """Note the other readings of its file. Only for a problem that has just been made."""
        vars(self)["_doubts"] = doubts
        return self

    def neighbours(self, square: Square) -> list[Square]:
        """Where the piece can go.

        Args:
            square: A `(row, col)`.

        Returns:
            The squares one move away.
        """
        return self.graph.squares_beside(square)

    @property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        """The `(rows, cols)` that a move can shift by. On a wrapped board no two land on one cell."""
        return self.graph.offsets

    def shortest(self, down: int, right: int) -> tuple[int, int]:
        """A shift as it looks after wrapping.

        Args:
            down: Rows down.
            right: Columns to the right.

        Returns:
            The shortest shift that lands on the same cell.
        """
        return self.graph.shortest(down, right)

    @cached_property
    def instance(self) -> Instance:
        """The same question, as engines see it."""
        start = None if self.start is None else self.graph.node(self.start)
        end = None if self.end is None else self.graph.node(self.end)
        return Instance(self.graph, self.closed, start, end, self.rules, self.goal)

    def __repr__(self) -> str:
        return f"<Problem: {describe(self)}>"


def _squares_in(clues: CluesLike) -> list[SquareLike]:
    """The squares of the clues, as they were written."""
    if isinstance(clues, Mapping):
        return list(clues.values())
    try:
        return [square for _, square in clues]
    except (TypeError, ValueError):
        return []  # `read_steps` says what is wrong with such clues.


def describe(problem: Problem) -> str:
    """The question as a noun phrase: "closed knight's tour of the 8x8 board from 0,0"."""
    board = problem.board
    kind = "closed" if problem.closed else "open"
    parts = [f"{kind} {problem.piece}'s tour of the {board.rows}x{board.cols} {problem.wrap or 'board'}"]
    if len(board) < board.cells.size:
        parts.append(f"({counted(len(board), 'square')})")
    if problem.start:
        parts.append(f"from {problem.graph.label(problem.start)}")
    if problem.end:
        preposition = "to" if problem.start else "ending at"
        parts.append(f"{preposition} {problem.graph.label(problem.end)}")
    if problem.rules:
        parts.append("with " + listed(rule.words() for rule in problem.rules))
    return " ".join(parts)


def on_board(problem: Problem, board: Board, **changes: Any) -> Problem:
    """The same question on another board. A move that has lost a square needs no avoiding."""
    avoid = [(a, b) for a, b in problem.avoid if a in board and b in board]
    return problem.replace(board=board, avoid=avoid, **changes)


def fixed_steps(problem: Problem) -> list[tuple[int, Square]]:
    """Every step whose square the question gives, the ends of a full tour included."""
    return [(step, problem.graph.name(node)) for step, node in problem.instance.given_steps()]
