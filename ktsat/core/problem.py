"""The whole question, in the user's terms: a board, a piece, and what the tour must satisfy."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypedDict

from ktsat.core.board import Board, Name, SquareLike, is_chess_name
from ktsat.core.box_graph import BoxGraph
from ktsat.core.choices import Goal, SymmetryKind, Wrap, choose, is_whole_number
from ktsat.core.costs import Costs
from ktsat.core.display import Drawable
from ktsat.core.graph import MoveGraph
from ktsat.core.graph_board import AnyBoard, GraphBoard, is_network, marked_edges
from ktsat.core.grid_graph import GridGraph, as_grid
from ktsat.core.instance import Instance
from ktsat.core.origin import Origin
from ktsat.core.piece import Piece, PieceLike
from ktsat.core.rules import RULES
from ktsat.core.rules.clues import read_steps
from ktsat.core.rules.custom import CustomRules
from ktsat.core.rules.moves import move_label, written_moves
from ktsat.core.rules.rule import Rule
from ktsat.core.words import listed, quoted
from ktsat.runtime.errors import InputError

if TYPE_CHECKING:
    import networkx as nx

CluesLike = Mapping[int, SquareLike] | Iterable[tuple[int, SquareLike]]
MovesLike = Iterable[tuple[SquareLike, SquareLike] | str]

_OWN_KEYWORDS = (
    "board",
    "closed",
    "start",
    "end",
    "piece",
    "wrap",
    "goal",
    "costs",
    "reading",
    "chess_names",
)


class Question(TypedDict, total=False):
    """The keyword arguments that say what is asked. Each overrides what a mask file says.

    A square is `(row, col)` from 0 at the top left, the text `"row,col"`, or a chess name such as `"a1"`.
    In a box it is `(layer, row, col)`, and in a graph it is a node.

    Attributes:
        closed (bool): Whether the last square must be a move from the first. Defaults to False.
        start (square or None): The first square. On a closed tour it only says where the numbering begins.
            Defaults to None.
        end (square or None): The last square. On a closed tour it needs a start one move away.
            Defaults to None.
        clues (mapping or pairs): Steps, counted from 1, with their squares. They join the clues that a mask
            gives for other steps, and an empty value clears those. Defaults to ().
        via (squares): Squares that the tour must pass in this order, at whatever steps. Defaults to ().
        without (squares): Squares to take off the board, or nodes off the graph. Defaults to ().
        use (pairs or texts): Moves that the tour must make, in either direction. Each is a pair of squares, or
            a text such as `"a1:b3"`. They join those of a mask, and an empty value clears those.
            Defaults to ().
        avoid (pairs or texts): Moves that the tour must not make, written in the same way. Defaults to ().
        piece (Piece, str or leaps): A name such as `"zebra"`, a text such as `"1,2+0,3"`, one leap or several.
            Defaults to "knight".
        wrap (str or None): `"cylinder"` joins left to right, and `"torus"` also top to bottom. `"mobius"`
            joins left to right upside down, and `"klein"` also top to bottom. Defaults to None.
        symmetry (str or None): `"half-turn"`, `"quarter-turn"` or `"mirror"`: it must map the tour's moves
            onto themselves. Defaults to None.
        magic (bool): Whether the steps must have one sum in all rows that have squares, and one in all such
            columns. A square that a longest path misses adds nothing. Defaults to False.
    """

    closed: bool
    start: SquareLike | None
    end: SquareLike | None
    clues: CluesLike
    via: Iterable[SquareLike]
    without: Iterable[SquareLike]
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
        board: The squares to visit, or an undirected NetworkX graph. A graph is copied, and takes no piece or
            wrap. Its edges whose attribute `use` or `avoid` is True join those rules.
        closed: Whether the last square must be a move from the first.
        start: The first square.
        end: The last square. On a closed tour it needs a start one move away.
        clues: A mapping from step to square, or such pairs. The attribute holds pairs in the order of their
            steps, and step 1 becomes the `start`.
        via: Squares that the tour must pass in this order.
        without: Squares to take off the board. They are no attribute, as `board` then lacks them.
        use: Moves that the tour must make, as pairs of squares or texts such as `"a1:b3"`. The attribute holds
            sorted pairs.
        avoid: Moves that the tour must not make, likewise.
        piece: A `Piece`, or anything that makes one.
        wrap: `"cylinder"`, `"torus"`, `"mobius"`, `"klein"` or None.
        symmetry: `"half-turn"`, `"quarter-turn"`, `"mirror"` or None.
        magic: Whether all rows must have one sum, and all columns one.
        goal: What `optimize` was asked for.
        costs: What each move costs, for the goal `"cheapest"`. The attribute yields each move's ends and cost.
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

    board: AnyBoard
    closed: bool
    start: Name | None
    end: Name | None
    clues: tuple[tuple[int, Name], ...]
    via: tuple[Name, ...]
    use: tuple[tuple[Name, Name], ...]
    avoid: tuple[tuple[Name, Name], ...]
    piece: Piece
    wrap: Wrap | None
    symmetry: SymmetryKind | None
    magic: bool
    goal: Goal | None
    costs: Costs | None
    custom_rules: bool
    reading: str | None = field(compare=False)
    chess_names: bool = field(compare=False)
    rules: tuple[Rule, ...] = field(init=False)  # Those that are asked for, in the order of RULES.
    graph: MoveGraph = field(init=False, compare=False)
    _origin: Origin | None = field(init=False, compare=False)

    def __init__(
        self,
        board: AnyBoard | nx.Graph,
        *,
        closed: bool = False,
        start: SquareLike | None = None,
        end: SquareLike | None = None,
        clues: CluesLike = (),
        via: Iterable[SquareLike] = (),
        without: Iterable[SquareLike] = (),
        use: MovesLike = (),
        avoid: MovesLike = (),
        piece: PieceLike = "knight",
        wrap: str | None = None,
        symmetry: str | None = None,
        magic: bool = False,
        goal: str | None = None,
        costs: Any = None,
        custom_rules: bool | CustomRules = False,
        reading: str | None = None,
        chess_names: bool = False,
        **more_rules: Any,
    ) -> None:
        if closed not in (True, False):
            raise InputError(f"closed must be True or False, not {quoted(closed)}")
        if isinstance(clues, Iterator):  # They are read twice.
            clues = list(clues)
        if isinstance(via, Iterator | str):
            via = [via] if isinstance(via, str) else list(via)
        moves = {"use": written_moves(use, "use"), "avoid": written_moves(avoid, "avoid")}
        if is_network(board):
            network, board = board, GraphBoard.of(board)
            for keyword, written in moves.items():
                written += marked_edges(network, keyword)
        if not isinstance(board, AnyBoard):
            raise InputError(f"a Problem needs a Board or a NetworkX graph, not {quoted(board)}")
        without = squares_given(without, "without")
        if without and isinstance(board, Board) and all(map(is_whole_number, without)):
            without = [tuple(without)]  # It is one square.
        if without:
            whole, board = board, board.without(without)
            moves["avoid"] = [
                move for move in moves["avoid"] if all(whole.locate(end) in board for end in move)
            ]
        named = itertools.chain([start, end], without, _squares_in(clues), *moves["use"], *moves["avoid"])
        named = itertools.chain(named, via if isinstance(via, Iterable) else ())
        is_flat = isinstance(board, Board) and board.layers is None
        chess_names = is_flat and (chess_names or any(map(is_chess_name, named)))
        more_rules |= moves
        seams = None if wrap is None else choose(Wrap, "wrap", wrap)
        piece = Piece(piece)
        graph = _graph_of(board, piece, seams, chess_names)
        steps = read_steps(clues, graph, None if start is None else graph.locate(start, "the start"))
        # The class is frozen, so its fields are set through the instance's dictionary.
        vars(self).update(
            board=board,
            graph=graph,
            piece=piece,
            wrap=seams,
            closed=bool(closed),
            start=steps.pop(1, None),
            end=None if end is None else graph.locate(end, "the end"),
            goal=None if goal is None else choose(Goal, "goal", goal),
            reading=reading,
            chess_names=chess_names,
            _origin=None,
            _has_lost_squares=bool(without),
        )
        self._check_ends()
        more_rules |= {"magic": magic, "via": via}
        self._read_rules({"clues": steps, "symmetry": symmetry, "custom_rules": custom_rules, **more_rules})
        self._check_the_return()
        vars(self)["costs"] = (
            None if costs is None else Costs.read(costs, graph, graph.moves_named(self.avoid))
        )

    def _check_ends(self) -> None:
        if self.end is None:
            return
        if self.end == self.start and len(self.board) > 1:
            raise InputError(
                f"the start and the end are both {self.graph.label(self.end)}",
                "for a tour that returns to its start, give --closed and no end",
            )
        if self.closed and (self.start is None or self.end not in self.neighbours(self.start)):
            raise InputError(
                "on a closed tour the end is the last square before the return, "
                "so it needs a start one move away",
                "give such a --start, or ask for --open",
            )

    def _check_the_return(self) -> None:
        if self.closed and {(self.start, self.end), (self.end, self.start)}.intersection(self.avoid):
            raise InputError(
                f"a closed tour returns from its end by {move_label((self.end, self.start), self.graph)}, "
                "which is a move to avoid",
                "drop that --avoid, or the --end",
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
        own_rules: dict[str, Any] = {
            "custom_rules": self.instance.rule(CustomRules) or False
        }  # It may hold a model.
        changed = Problem(**self.keywords() | own_rules | changes)
        if changed.board is self.board:
            return changed._read_from(self._origin)
        return changed

    def _read_from(self, origin: Origin | None) -> Problem:
        """Note what its file said. Only for a problem that has just been made."""
        if origin is not None and vars(self)["_has_lost_squares"]:
            origin = replace(origin, swapped=None)  # That would have them again.
        vars(self)["_origin"] = origin
        return self

    def neighbours(self, square: Name) -> list[Name]:
        """Where the piece can go.

        Args:
            square: A `(row, col)`, a square of a box, or a node of a graph.

        Returns:
            The squares one move away.
        """
        graph = self.graph
        if isinstance(graph, GridGraph):  # It takes any place, even one off the board.
            return graph.squares_beside(square)
        return [graph.name(node) for node in graph.neighbours(graph.node(graph.locate(square, "the name")))]

    @property
    def offsets(self) -> tuple[tuple[int, int], ...]:
        """The `(rows, cols)` that a move can shift by, on a flat board. On a cylinder or torus no two agree."""
        return as_grid(self.graph, "a list of offsets").offsets

    @cached_property
    def instance(self) -> Instance:
        """The same question, as engines see it."""
        start = None if self.start is None else self.graph.node(self.start)
        end = None if self.end is None else self.graph.node(self.end)
        return Instance(self.graph, self.closed, start, end, self.rules, self.goal, self.costs)

    def __repr__(self) -> str:
        return f"<Problem: {describe(self)}>"


def _graph_of(board: AnyBoard, piece: Piece, wrap: Wrap | None, chess_names: bool) -> MoveGraph:
    if isinstance(board, Board) and board.layers is None:
        return GridGraph(board, piece, wrap, chess_names)
    if isinstance(board, Board):
        if wrap is not None:
            raise InputError(f"only a flat board can be wrapped, and this is a box: drop --wrap {wrap}")
        return BoxGraph(board, piece)
    if wrap is not None:
        raise InputError(f"a graph has no sides to join: drop --wrap {wrap}")
    if piece != Piece():
        raise InputError("a graph's edges are its moves, so it takes no piece: drop --piece")
    return board.graph


def squares_given(value: Any, keyword: str) -> list[SquareLike]:
    """A text is one square, and anything else must be several."""
    if value is None:
        return []
    if isinstance(value, str):
        return [value]
    if not isinstance(value, Iterable):
        raise InputError(f"{keyword} takes a list of squares, not {quoted(value)}")
    return list(value)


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
    parts = ["closed" if problem.closed else "open", _tour_of_what(problem)]
    if problem.start is not None:
        parts.append(f"from {problem.graph.label(problem.start)}")
    if problem.end is not None:
        preposition = "ending at" if problem.start is None else "to"
        parts.append(f"{preposition} {problem.graph.label(problem.end)}")
    if problem.rules:
        parts.append("with " + listed(rule.words() for rule in problem.rules))
    return " ".join(parts)


def _tour_of_what(problem: Problem) -> str:
    board = problem.board
    if isinstance(board, GraphBoard):
        return f"tour of the graph ({board.extent})"
    frame = "board" if board.layers is None else "box"
    if problem.wrap is not None:
        frame = problem.wrap.surface
    place = f"the {board.outline} {frame}"
    if len(board) < board.cells.size:
        shape = f"the {len(board):,}-square shape"
        place = shape if frame == "board" else f"{shape} {'in' if frame == 'box' else 'on'} {place}"
    return f"{problem.piece}'s tour of {place}"


def on_board(problem: Problem, board: AnyBoard, **changes: Any) -> Problem:
    """The same question on another board. A move that has lost a square needs no avoiding."""
    avoid = [(a, b) for a, b in problem.avoid if a in board and b in board]
    return problem.replace(board=board, avoid=avoid, **changes)


def fixed_steps(problem: Problem) -> list[tuple[int, Name]]:
    """Every step whose square the question gives, the ends of a full tour included."""
    return [(step, problem.graph.name(node)) for step, node in problem.instance.given_steps()]
