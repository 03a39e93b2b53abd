"""TSPLIB's Hamiltonian cycle problems, and the tours that solvers write for them.

Nodes count from 1: the squares in reading order, then any hubs. A file cannot force an edge, but a hub with
only two neighbours forces both of its own. So the first hub is joined to the given ends, and the last hub to
every square that may be a free end. With one end given, these are two hubs, joined to each other.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ktsat.checker import Fault
from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.instance import Instance
from ktsat.core.problem import Problem, describe
from ktsat.core.tour import CHUNK
from ktsat.core.words import listed
from ktsat.formats.digits import digits, joined

_TOUR_SECTION = re.compile(r"^\s*TOUR_SECTION", re.MULTILINE)  # The line after which a tour's nodes come.
_END_OF_SECTION = re.compile(r"-1\b|EOF")  # Either word ends them.
_MOST_DIGITS = 9  # The limit on cells has so many.
_NODE = re.compile(rf"[0-9]{{1,{_MOST_DIGITS}}}")  # A node's number.


def _hub_count(instance: Instance) -> int:
    given_ends = len(instance.binding_ends)
    if instance.closed and given_ends == 0:
        return 0
    return 2 if given_ends == 1 else 1


def _node_count(instance: Instance) -> int:
    return instance.size + _hub_count(instance)


# Writing the problem


def hcp_text(problem: Problem) -> Iterator[str]:
    """The file, in pieces."""
    instance = problem.instance
    if instance.rules:
        rules = listed((rule.words() for rule in instance.rules), "or")
        raise InputError(f"TSPLIB cannot hold {rules}: ask without, or export --to cpsat")
    if _node_count(instance) < 3:
        raise InputError("TSPLIB's cycles have at least three nodes, and this board is too small")
    squares = problem.graph.nodes()
    yield (
        "NAME : ktsat\n"
        f"COMMENT : {describe(problem)}; the display data give row and column, or -1 for a hub\n"
        "TYPE : HCP\n"
        f"DIMENSION : {_node_count(instance)}\n"
        "EDGE_DATA_FORMAT : EDGE_LIST\n"
        "DISPLAY_DATA_TYPE : TWOD_DISPLAY\n"
        "EDGE_DATA_SECTION\n"
    )
    yield from _edges(instance, squares)
    yield "-1\nDISPLAY_DATA_SECTION\n"
    yield from _places(problem, squares)
    yield "EOF\n"


def _edges(instance: Instance, squares: Array) -> Iterator[str]:
    first_hub = instance.size + 1
    last_hub = _node_count(instance)
    given_ends = _numbers(np.array(instance.binding_ends, dtype=np.int64), squares)
    has_a_free_end = not instance.closed and len(given_ends) < 2
    for first in range(0, len(squares), CHUNK):
        some = squares[first : first + CHUNK]
        tails, heads = instance.graph.moves_from(some)
        forward = tails < heads
        yield _lines(_numbers(tails[forward], squares), _numbers(heads[forward], squares))
        if has_a_free_end:
            free = np.setdiff1d(_numbers(some, squares), given_ends)
            yield _lines(free, np.full_like(free, last_hub))
    for end in given_ends:
        yield f"{end} {first_hub}\n"
    if last_hub > first_hub:
        yield f"{last_hub} {first_hub}\n"


def _places(problem: Problem, squares: Array) -> Iterator[str]:
    for first in range(0, len(squares), CHUNK):
        some = squares[first : first + CHUNK]
        yield _lines(_numbers(some, squares), *problem.graph.places(some))
    for hub in range(len(squares) + 1, _node_count(problem.instance) + 1):
        yield f"{hub} -1 -1\n"


def _numbers(some: Array, squares: Array) -> Array:
    """What the file calls some of the squares."""
    return np.asarray(np.searchsorted(squares, some) + 1)


def _lines(first: Array, *others: Array) -> str:
    """Columns of numbers, as lines of text."""
    parts: list[Array | str] = [digits(first, _MOST_DIGITS)]
    for column in others:
        parts += [" ", digits(column, _MOST_DIGITS)]
    return joined(*parts, "\n")


# Reading a solver's tour


def is_tour_file(text: str, problem: Problem | None) -> bool:
    """TSPLIB's form; or Concorde's own, which is the number of nodes and then the nodes from 0."""
    if _TOUR_SECTION.search(text):
        return True
    if problem is None:
        return False
    first_line, _, rest = text.strip().partition("\n")
    total = _node_count(problem.instance)
    return first_line.strip() == str(total) and len(rest.split()) == total


def tour_file_cells(text: str, problem: Problem) -> Array:
    """The solver's circuit as an order of squares, from the start if one is given. Raises `Fault`."""
    instance = problem.instance
    circuit = _circuit_in(text)
    total = _node_count(instance)
    if not np.array_equal(np.sort(circuit), np.arange(total)):
        raise Fault(
            f"the tour does not visit each of this question's {total:,} nodes once: "
            "give the options of the export"
        )
    order = problem.graph.nodes()[_without_hubs(circuit, instance.size)]
    fitted = instance.renumbered(order)
    return order if fitted is None else fitted


def _circuit_in(text: str) -> Array:
    """The nodes, counted from 0."""
    _, heading, section = text.partition("TOUR_SECTION")
    if not heading:
        return _as_numbers(text.split()[1:])
    section = _END_OF_SECTION.split(section.lstrip(" :"))[0]
    return _as_numbers(section.split()) - 1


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
