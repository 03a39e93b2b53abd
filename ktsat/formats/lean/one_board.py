"""A tour or a proof of one board, in Lean."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ktsat.checker import HUB
from ktsat.core.board import Array
from ktsat.core.choices import Status
from ktsat.core.graph_board import GraphBoard
from ktsat.core.problem import Problem, describe
from ktsat.core.proof import Proof
from ktsat.core.result import Result, status_of
from ktsat.core.tour import Tour
from ktsat.core.words import listed, with_article
from ktsat.formats.lean.source import (
    BY_THE_KERNEL,
    Square,
    hashable,
    proof_by_cases,
    term,
    whole_file,
    wrapped,
)
from ktsat.runtime.errors import InputError

# Lean's kernel remembers all that it computes, so these bound its memory as well as its time.
MAX_CELLS = 2_500
MAX_SIDE = 500  # A list is walked from its start. A graph's nodes are one such list.
MAX_LANDINGS = (
    30_000  # The squares, times the directions in which the piece leaps; or a graph's edges, both ways.
)
MAX_ASKED_MOVES = 300
MAX_WEIGHED_MOVES = 80_000  # The board's moves, once for each weighing.


class _Board(NamedTuple):
    """A board as Lean knows it."""

    kind: str  # "grid", "box" or "graph"
    place: str  # The type of its squares.
    term: str
    numbers: dict[Square, int]  # As its listing has them.

    def square(self, coordinates: Any) -> str:
        square = hashable(coordinates)
        return term(self.numbers[square] if self.kind == "graph" else square)

    def node(self, coordinates: Any) -> str:
        return "none" if coordinates == HUB else f"(some {self.square(coordinates)})"


def answer_in_lean(result: Result) -> str:
    """Raises `InputError` unless it holds a whole tour or a proof, within the limits."""
    witness = _witness_of(result)
    problem = witness.problem
    _refuse_past_the_limits(witness)
    drawn = problem.board
    board = _graph(problem, drawn) if isinstance(drawn, GraphBoard) else _grid_or_box(problem, drawn.cells)
    listing = f"{board.kind}Listing"
    if isinstance(witness, Tour):
        claim = "∃ route, Answers question route"
        data = wrapped(f"def tour : List ({board.place}) := {term(_squares(problem, board, witness))}", "  ")
        proof = f"⟨tour, question.answered {listing} tour ({BY_THE_KERNEL})⟩"
    else:
        claim = "¬ ∃ route, Answers question route"
        data = f"def proof : Proof ({board.place}) :=\n  {proof_by_cases(witness.steps, board.numbers, board.node)}"
        proof = f"question.refuted {listing} proof ({BY_THE_KERNEL})"
    statement = f"{_question(problem, board)}\n\ndef Statement : Prop := {claim}"
    lemmas = ["Answers", f"{board.kind.capitalize()}Listing"]
    return whole_file(_about(witness), statement, lemmas, [data], proof)


def _witness_of(result: Result) -> Tour | Proof:
    if result.certificate is not None:
        raise InputError(
            "this answer rests on a certificate, which a .lean file cannot hold: save it as .json"
        )
    if result.tour is not None and status_of(result.tour) != Status.FOUND:
        raise InputError("a .lean file holds a whole tour, and this path misses squares")
    witness = result.proof if result.tour is None else result.tour
    if witness is None or not witness.checked:
        raise InputError("a .lean file holds a tour, a proof or a theorem, and this answer has none")
    return witness


def _refuse_past_the_limits(witness: Tour | Proof) -> None:
    def refuse_above(amount: int, most: int, what: str) -> None:
        if amount > most:
            raise InputError(f"{amount:,} {what} are past a .lean file's limit of {most:,}")

    problem, graph = witness.problem, witness.problem.graph
    if isinstance(problem.board, GraphBoard):
        refuse_above(graph.size, MAX_SIDE, "nodes")
    else:
        refuse_above(problem.board.cells.size, MAX_CELLS, "cells")
        refuse_above(max(problem.board.cells.shape), MAX_SIDE, "cells along a side")
    refuse_above(graph.most_moves_from(graph.nodes()), MAX_LANDINGS, "moves to try")
    refuse_above(len(problem.use) + len(problem.avoid), MAX_ASKED_MOVES, "moves to use or avoid")
    if isinstance(witness, Proof):
        moves = len(graph.moves_among(graph.nodes()).tails) + graph.size * (not problem.closed)
        refuse_above(
            moves * (len(witness) + 1) // 2, MAX_WEIGHED_MOVES, "moves in all the cases of the proof"
        )


def _about(witness: Tour | Proof) -> str:
    """It names no node, as the user's text could end the comment."""
    problem = witness.problem
    kept = {key: value for key, value in problem.keywords().items() if key in ("piece", "wrap", "closed")}
    tour = describe(Problem(problem.board, **kept))
    words = f"There is {with_article(tour)}" if isinstance(witness, Tour) else f"There is no {tour}"
    is_plain = problem.start is None and problem.end is None and not problem.use and not problem.avoid
    words += "." if is_plain else ", with the ends and the moves that `question` gives below."
    if others := [rule.noun() for rule in problem.rules if rule.keyword not in ("use", "avoid")]:
        words += f" The statement leaves out the {listed(others)} that ktsat was also given"
        words += "." if isinstance(witness, Tour) else ", as there is no tour even so."
    return wrapped(words)


def _grid_or_box(problem: Problem, cells: Array) -> _Board:
    numbers = {
        tuple(square): int(np.ravel_multi_index(square, cells.shape))
        for square in np.argwhere(cells).tolist()
    }
    sides, leaps = " ".join(map(str, cells.shape)), term([tuple(leap) for leap in problem.piece.leaps])
    mask = term(cells.astype(int).tolist()).replace(" ", "").replace("],", "],\n     ")
    if cells.ndim == 3:
        return _Board("box", "Int × Int × Int", f"box {sides} (leaps := {leaps})\n    {mask}", numbers)
    text = f"grid {sides} .{problem.wrap or 'flat'} (leaps := {leaps})\n    {mask}"
    return _Board("grid", "Int × Int", text, numbers)


def _graph(problem: Problem, board: GraphBoard) -> _Board:
    """A name stands in a comment, with all but plain ASCII escaped. So it cannot end its line."""
    names = problem.graph.stored_all(board)
    later: list[list[int]] = [[] for _ in names]
    for a, b in board.edges.tolist():
        later[min(a, b)].append(max(a, b))
    rows = [f"    {term(sorted(later[number]))},  -- {number}: {name!a}" for number, name in enumerate(names)]
    numbers = {(hashable(name),): number for number, name in enumerate(names)}
    return _Board("graph", "Nat", "\n".join(["graph [", *rows, "  ]"]), numbers)


def _squares(problem: Problem, board: _Board, names: Any) -> list[str]:
    stored = problem.graph.stored_all(names)
    return [board.square([each] if board.kind == "graph" else each) for each in stored]


def _question(problem: Problem, board: _Board) -> str:
    fields = {"board": board.term, "closed": term(problem.closed)}
    for key, end in (("first", problem.start), ("last", problem.end)):
        if end is not None:
            fields[key] = f"some {_squares(problem, board, [end])[0]}"
    for key, asked in (("use", problem.use), ("avoid", problem.avoid)):
        if asked:
            fields[key] = wrapped(term([tuple(_squares(problem, board, move)) for move in asked]), "    ")
    lines = [f"  {key} := {value}" for key, value in fields.items()]
    return "\n".join([f"def question : Question ({board.place}) where", *lines])
