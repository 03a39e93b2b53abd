"""TSPLIB's Hamiltonian cycle problems, and the tours that solvers write for them.

Nodes count from 1: the squares in reading order, then any hubs. A file cannot force an edge, so a given
start gets a hub of its own that has only two neighbours.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

import numpy as np

from ktsat.checker import need
from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.legacy import moves_from, renumbered
from ktsat.core.problem import Problem, describe
from ktsat.core.tour import CHUNK
from ktsat.formats.digits import digits, joined


def _hubs(problem: Problem) -> int:
    if problem.closed:
        return int(problem.end is not None)
    return 2 if bool(problem.start) != bool(problem.end) else 1


def hcp_text(problem: Problem) -> Iterator[str]:
    if problem.clues or problem.symmetry:
        raise InputError("TSPLIB has no clues or symmetry: drop them, or export --to cpsat")
    cells, cols = np.flatnonzero(problem.board.cells), problem.board.cols
    size, hubs = len(cells), _hubs(problem)
    if size + hubs < 3:
        raise InputError("TSPLIB's cycles have at least three nodes, and this board is too small")
    yield f"NAME : ktsat\nCOMMENT : {describe(problem)}; the display data give row and column, or -1 for a hub\n"
    yield f"TYPE : HCP\nDIMENSION : {size + hubs}\nEDGE_DATA_FORMAT : EDGE_LIST\nDISPLAY_DATA_TYPE : TWOD_DISPLAY\n"
    yield "EDGE_DATA_SECTION\n"
    given = [
        int(np.searchsorted(cells, end[0] * cols + end[1])) + 1 for end in (problem.start, problem.end) if end
    ]
    for first in range(0, size, CHUNK):
        tails, heads = (
            np.searchsorted(cells, each) + 1 for each in moves_from(problem, cells[first : first + CHUNK])
        )
        yield _lines(tails[tails < heads], heads[tails < heads])
        if not problem.closed and len(given) < 2:
            nodes = np.setdiff1d(np.arange(first, min(first + CHUNK, size)) + 1, given)
            yield _lines(nodes, np.full_like(nodes, size + hubs))
    yield from (f"{node} {size + 1}\n" for node in (*given, *[size + 2] * (hubs == 2)) if hubs)
    yield "-1\nDISPLAY_DATA_SECTION\n"
    for first in range(0, size, CHUNK):
        part = cells[first : first + CHUNK]
        yield _lines(np.arange(len(part)) + first + 1, *np.divmod(part, cols))
    yield from (f"{size + hub + 1} -1 -1\n" for hub in range(hubs))
    yield "EOF\n"


def _lines(*columns: Array) -> str:
    parts = [part for column in columns for part in (digits(column, 9), " ")]
    return joined(*parts[:-1], "\n")


def is_tour_file(text: str, problem: Problem | None) -> bool:
    """TSPLIB's form; or Concorde's own, which is the number of nodes and then the nodes from 0."""
    if re.search(r"^\s*TOUR_SECTION", text, re.MULTILINE):
        return True
    first, _, rest = text.strip().partition("\n")
    nodes = 0 if problem is None else len(problem.board) + _hubs(problem)
    return nodes > 0 and first.strip() == str(nodes) and len(rest.split()) == nodes


def tour_file_cells(text: str, problem: Problem) -> Array:
    """Raises `checker.Fault`."""
    _, section, body = text.partition("TOUR_SECTION")
    words = re.split(r"-1\b|EOF", body.lstrip(" :"))[0].split() if section else text.split()[1:]
    need(
        all(re.fullmatch("[0-9]{1,9}", word) for word in words), "the tour holds something that is not a node"
    )
    nodes, cells = np.array(words, dtype=np.int64) - bool(section), np.flatnonzero(problem.board.cells)
    total = len(cells) + _hubs(problem)
    whole = np.array_equal(np.sort(nodes), np.arange(total))
    need(
        whole,
        f"the tour does not visit each of this question's {total:,} nodes once: give the options of the export",
    )
    is_hub = nodes >= len(cells)
    if is_hub.any():
        first = np.flatnonzero(np.roll(is_hub, 1) & ~is_hub)
        need(len(first) == 1, "the two hubs are not side by side")
        nodes = np.roll(nodes, -first[0])[: len(cells)]
    tour = renumbered(problem, cells[nodes])
    return cells[nodes] if tour is None else tour.cells
