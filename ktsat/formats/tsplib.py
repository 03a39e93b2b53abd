"""TSPLIB's Hamiltonian cycle problems, and the tours that solvers write for them.

Nodes count from 1: the squares in reading order, then any hubs. A graph's nodes count in its own order, or in
rising order if all are numbers, so that those of a TSPLIB or DIMACS file keep theirs.

The first hub is joined to the given ends, and the last hub to every square that may be a free end.
With one end given, these are two hubs, joined to each other.
A hub with only two neighbours forces both of its edges, even in a solver that reads nothing but the graph.

TSPLIB can also force edges by name, in its FIXED_EDGES_SECTION. That holds the moves to use, and clues which run
on from the start. A move to avoid is left out of the edges.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Array
from ktsat.core.graph import Moves
from ktsat.core.graph_board import GraphBoard
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem, describe
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule
from ktsat.core.tour import CHUNK
from ktsat.core.words import listed
from ktsat.formats.digits import digits, joined
from ktsat.formats.written import Written
from ktsat.runtime.errors import InputError

# The line after which a tour's nodes come.
_TOUR_SECTION = re.compile(r"(?:^|\r)[^\S\r\n]*TOUR_SECTION", re.MULTILINE)
_END_OF_TOUR = re.compile(r"-1\b")  # A section may hold several tours.
_END_OF_SECTION = re.compile(r"EOF|^[ \t]*[A-Z_]+(?:_SECTION|[ \t]*:)", re.MULTILINE)  # Or the next keyword.
_MOST_DIGITS = 9  # The limit on cells has so many.
_NODE = re.compile(rf"[0-9]{{1,{_MOST_DIGITS}}}")  # A node's number.


def _hub_count(instance: Instance) -> int:
    given_ends = len(instance.binding_ends)
    if instance.closed and given_ends == 0:
        return 0
    return 2 if given_ends == 1 else 1


def _node_count(instance: Instance) -> int:
    return instance.size + _hub_count(instance)


class _Numbering:
    """What the file calls the squares."""

    def __init__(self, problem: Problem) -> None:
        self.nodes = problem.graph.nodes()  # In the file's order.
        self._ranks = None
        if isinstance(problem.board, GraphBoard):
            labels = list(map(problem.graph.label, problem.board))
            if all(map(_NODE.fullmatch, labels)):
                self.nodes = np.argsort(np.array(labels, dtype=np.int64), kind="stable")
                self._ranks = np.argsort(self.nodes)

    def of(self, nodes: Array) -> Array:
        ranks = np.searchsorted(self.nodes, nodes) if self._ranks is None else self._ranks[nodes]
        return np.asarray(ranks + 1)

    def in_pieces(self) -> Iterator[Array]:
        return (self.nodes[first : first + CHUNK] for first in range(0, len(self.nodes), CHUNK))


# Writing the problem


def hcp_text(problem: Problem) -> Iterator[str]:
    """The file, in pieces."""
    instance = problem.instance
    fixed = _fixed_moves(instance)
    if _node_count(instance) < 3:
        raise InputError(
            f"TSPLIB's cycles have at least three nodes, and this {problem.graph.whole} is too small"
        )
    numbering = _Numbering(problem)
    has_places = not isinstance(problem.board, GraphBoard) or problem.board.positions is not None
    yield (
        "NAME : ktsat\n"
        f"COMMENT : {describe(problem)}; {_how_to_read(problem)}\n"
        "TYPE : HCP\n"
        f"DIMENSION : {_node_count(instance)}\n"
        "EDGE_DATA_FORMAT : EDGE_LIST\n"
        f"DISPLAY_DATA_TYPE : {'TWOD_DISPLAY' if has_places else 'NO_DISPLAY'}\n"
        "EDGE_DATA_SECTION\n"
    )
    yield from _edges(instance, numbering)
    yield "-1\n"
    if len(fixed.tails):
        yield f"FIXED_EDGES_SECTION\n{_lines(numbering.of(fixed.tails), numbering.of(fixed.heads))}-1\n"
    if has_places:
        yield "DISPLAY_DATA_SECTION\n"
        yield from _places(problem, numbering)
    yield "EOF\n"


def _how_to_read(problem: Problem) -> str:
    if isinstance(problem.board, GraphBoard):
        return "its nodes count from 1, in rising order if all are numbers and else in its own; any hubs come last"
    words = "the display data give row and column, or -1 for a hub"
    return words if problem.board.layers is None else f"{words}, with the layers one below another"


def _fixed_moves(instance: Instance) -> Moves:
    """Those of the opening, and the other moves to use."""
    opening = _opening(instance)
    walked = Moves(opening[:-1], opening[1:])
    is_avoided = instance.is_avoided(walked)
    if is_avoided.any():
        step = int(is_avoided.argmax()) + 1
        raise InputError(f"steps {step} and {step + 1} make a move to avoid, so TSPLIB has no edge to fix")
    used = instance.inner_used_moves()
    keys = instance.graph.move_keys
    others = used.where(~np.isin(keys(*used), keys(*walked)))
    return Moves(np.concatenate([walked.tails, others.tails]), np.concatenate([walked.heads, others.heads]))


def _opening(instance: Instance) -> Array:
    """The start and the clues that run on from it, if there are clues. A rule that TSPLIB cannot hold is refused."""
    others = [rule.words() for rule in instance.rules if not isinstance(rule, Clues | MoveRule)]
    if others:
        raise InputError(f"TSPLIB cannot hold {listed(others, 'or')}: ask without, or export --to cpsat")
    clues = instance.clue_steps()
    if not clues:
        return np.empty(0, dtype=np.int64)
    if instance.start is None or [step for step, _ in clues] != list(range(2, len(clues) + 2)):
        raise InputError(
            "TSPLIB holds only clues that run on from a start, step by step: ask without, or export --to cpsat"
        )
    opening = np.array([instance.start, *(node for _, node in clues)], dtype=np.int64)
    is_move = instance.graph.are_moves(opening)
    if not is_move.all():
        step = int(is_move.argmin()) + 1
        raise InputError(f"steps {step} and {step + 1} are no move apart, so TSPLIB has no edge to fix")
    return opening


def _edges(instance: Instance, numbering: _Numbering) -> Iterator[str]:
    first_hub = instance.size + 1
    last_hub = _node_count(instance)
    given_ends = numbering.of(np.array(instance.binding_ends, dtype=np.int64))
    has_a_free_end = not instance.closed and len(given_ends) < 2
    for some in numbering.in_pieces():
        tails, heads = instance.allowed(instance.graph.moves_from(some))
        forward = tails < heads
        yield _lines(numbering.of(tails[forward]), numbering.of(heads[forward]))
        if has_a_free_end:
            free = np.setdiff1d(numbering.of(some), given_ends)
            yield _lines(free, np.full_like(free, last_hub))
    for end in given_ends:
        yield f"{end} {first_hub}\n"
    if last_hub > first_hub:
        yield f"{last_hub} {first_hub}\n"


def _places(problem: Problem, numbering: _Numbering) -> Iterator[str]:
    board = problem.board
    for some in numbering.in_pieces():
        if isinstance(board, GraphBoard) and board.positions is not None:
            points = zip(numbering.of(some).tolist(), board.positions[some].tolist(), strict=True)
            yield "".join(f"{number} {x} {y}\n" for number, (x, y) in points)
        elif places := problem.graph.places(some):
            yield _lines(numbering.of(some), *places)
    for hub in range(len(board) + 1, _node_count(problem.instance) + 1):
        yield f"{hub} -1 -1\n"


def _lines(first: Array, *others: Array) -> str:
    """Columns of numbers, as lines of text."""
    parts: list[Array | str] = [digits(first, _MOST_DIGITS)]
    for column in others:
        parts += [" ", digits(column, _MOST_DIGITS)]
    return joined(*parts, "\n")


# Reading a solver's tour


class Circuit(NamedTuple):
    """A solver's tour, as it is written."""

    words: list[str]
    first_node: int  # What it calls the first square.


def is_tour_file(text: str, problem: Problem | None) -> bool:
    """TSPLIB's form; or Concorde's own, which is the number of nodes and then the nodes from 0."""
    if _TOUR_SECTION.search(text):
        return True
    if problem is None:
        return False
    first_line = text.lstrip().partition("\n")[0].strip()
    if first_line not in map(str, _lengths(problem)):
        return False
    total, words = int(first_line), text.split()
    if isinstance(problem.board, GraphBoard) and (
        "0" not in words or (total in problem.board and 0 in problem.board)
    ):
        return False  # These numbers may be the names of its nodes.
    counts = set(words[:: total + 1])
    return len(words) % (total + 1) == 0 and counts == {str(total)} and all(map(_NODE.fullmatch, words))


def _lengths(problem: Problem) -> set[int]:
    """How many nodes a circuit may have. A graph may have gone to the solver as it is, with no hubs."""
    lengths = {_node_count(problem.instance)}
    if isinstance(problem.board, GraphBoard):
        lengths.add(len(problem.board))
    return lengths


def solvers_tours(text: str, problem: Problem | None) -> list[Written]:
    """For a text that `is_tour_file`."""
    if problem is None:
        raise InputError(
            "a TSPLIB tour names only nodes: give the graph or board as --mask, and the options of any export"
        )
    return [_as_written(circuit, problem) for circuit in _circuits_in(text)]


def _as_written(circuit: Circuit, problem: Problem) -> Written:
    try:
        order = _circuit_cells(circuit, problem)
    except Fault as fault:
        return Written(problem, np.empty(0, dtype=np.int32), fault=str(fault))
    size = len(problem.board)
    if isinstance(problem.board, GraphBoard) and len(set(circuit.words)) > size:
        return Written(
            problem,
            order,
            remark=f"Numbers past its {size:,} nodes were taken for the hubs that an export adds.",
        )
    return Written(problem, order)


def _circuits_in(text: str) -> list[Circuit]:
    """There is at least one, though it may be empty."""
    _, *sections = _TOUR_SECTION.split(text)
    if not sections:
        words = text.split()
        total = int(words[0])
        return [Circuit(words[first : first + total], 0) for first in range(1, len(words), total + 1)]
    circuits = []
    for section in sections:
        *ended, rest = _END_OF_TOUR.split(_END_OF_SECTION.split(section.lstrip(" :"))[0])
        tours = [words for words in map(str.split, ended) if words]
        last = rest.split()
        # The last tour may lack its -1. Other words after a -1 are a solver's remarks.
        if not tours or (last and _NODE.fullmatch(last[0])):
            tours.append(last)
        circuits += [Circuit(words, 1) for words in tours]
    return circuits


def _circuit_cells(written: Circuit, problem: Problem) -> Array:
    """The solver's circuit as an order of squares, from the start if one is given. Raises `Fault`."""
    instance = problem.instance
    circuit = _as_numbers(written.words) - written.first_node
    total = _node_count(instance)
    nodes = _Numbering(problem).nodes
    if isinstance(problem.board, GraphBoard) and not (len(circuit) == total > instance.size):
        return _circuit_of_a_graph(circuit, written, nodes, instance)
    if not np.array_equal(np.sort(circuit), np.arange(total)):
        raise Fault(
            f"the tour does not visit each of this question's {total:,} nodes once: "
            "give the options of the export"
        )
    order = nodes[_without_hubs(circuit, instance.size)]
    fitted = instance.renumbered(order)
    return order if fitted is None else fitted


def _circuit_of_a_graph(circuit: Array, written: Circuit, nodes: Array, instance: Instance) -> Array:
    """It has no hubs, so whatever else is wrong with it can be told in the graph's own names."""
    outside = np.flatnonzero((circuit < 0) | (circuit >= len(nodes)))
    if len(outside):
        entry = outside[0]
        raise Fault(
            f"entry {entry + 1} of the tour, {written.words[entry]}, is no node of the graph: "
            f"in this format they count from {written.first_node} to {len(nodes) - 1 + written.first_node}"
        )
    order = nodes[circuit]
    if len(order) > len(nodes) and order[0] == order[-1]:
        order = order[:-1]
    fitted = replace(instance, closed=instance.closed or instance.closes(order)).renumbered(order)
    return order if fitted is None else fitted


def _as_numbers(words: list[str]) -> Array:
    if not all(map(_NODE.fullmatch, words)):
        raise Fault("the tour holds something that is not a node")
    return np.array(words, dtype=np.int64)


def _without_hubs(circuit: Array, size: int) -> Array:
    """The circuit, cut open at its hubs."""
    is_hub = circuit >= size
    if not is_hub.any():
        return circuit
    after_a_hub = np.flatnonzero(np.roll(is_hub, 1) & ~is_hub)
    if len(after_a_hub) != 1:
        raise Fault("the two hubs are not side by side")
    return np.roll(circuit, -after_a_hub[0])[:size]
