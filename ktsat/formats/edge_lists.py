"""What the readers of graph files share: their result, and columns of node numbers read without a Python loop."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph_board import GraphBoard
from ktsat.core.words import counted, quoted
from ktsat.formats.text import line_number
from ktsat.runtime.errors import InputError

INTEGER = r"[0-9]{1,18}+"  # So many digits fit in 64 bits.
BLANKS = r"[ \t\n]*+"  # Not all that Python calls white space: NumPy knows fewer.
HEAD = 200_000  # Characters. A file shows its format this early.


class GraphReading(NamedTuple):
    """What was found in a graph file."""

    board: GraphBoard
    question: dict[str, Any]  # The keywords that the file itself gives.
    notes: list[str]  # How it was understood, for the user to see.
    weights: Callable[[], Any] | None = None  # Gives the ends and the weight of each edge, if they have any.


def integers(text: str) -> Array:
    """The numbers in a text that is known to hold nothing else."""
    if not text or text.isspace():  # NumPy would read a number from it.
        return np.empty(0, dtype=np.int64)
    return np.fromstring(text, dtype=np.int64, sep=" ")


def check_nodes(numbers: Array, nodes: int, where: str) -> None:
    """Refuse a number that is no node. `where` is what holds them, such as "an edge"."""
    strays = numbers[(numbers < 1) | (numbers > nodes)]
    if len(strays) == 0:
        return
    cure = "this format counts from 1" if strays[0] == 0 else "correct that, or the number of nodes"
    raise InputError(f"{where} names node {strays[0]}, but the nodes run from 1 to {nodes}: {cure}")


def numbered_board(nodes: int, edges: Array, positions: Array | None) -> GraphBoard:
    """The graph on the nodes from 1 up, whose `edges` are pairs of those."""
    check_nodes(edges, nodes, "an edge")
    return GraphBoard(range(1, nodes + 1), edges - 1, positions)


def loop_notes(edges: Array) -> list[str]:
    loops = int(np.count_nonzero(edges[:, 0] == edges[:, 1]))
    return [f"{counted(loops, 'loop')} ignored"] if loops else []


def as_positions(pairs: Any) -> Array | None:
    """Pairs of numbers or of their texts, as an array. None if any is no finite number."""
    try:
        positions = np.array(pairs, dtype=float).reshape(len(pairs), 2)
    except ValueError:
        return None
    return positions if np.isfinite(positions).all() else None


def bad_line(text: str, offset: int, complaint: str) -> InputError:
    """An error that quotes the line on which `offset` lies."""
    first = text.rfind("\n", 0, offset) + 1
    line, _, _ = text[first : offset + 100].partition("\n")
    return InputError(f"line {line_number(text, offset)}, {quoted(line.strip())}, {complaint}")
