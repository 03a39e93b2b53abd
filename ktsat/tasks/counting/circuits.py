"""Tours as the Hamiltonian circuits of a multigraph, which is all that the counters know of them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np

from ktsat.core.board import Array, Square, squares_of
from ktsat.core.legacy import adjacency, changes_colour, colour_counts, symmetries
from ktsat.core.problem import Problem, fixed_steps

Edge = tuple[int, int]


@dataclass
class Circuits:
    """The first nodes stand at `places`. Any further ones, such as the hub, stand nowhere."""

    nodes: int
    places: tuple[Square, ...]
    edges: list[Edge]
    forced: set[int] = field(default_factory=set)  # Indices of edges that every circuit uses.
    odd: set[int] | None = None  # If given, a circuit must use an odd number of these edges.


def fixes_numbering(problem: Problem) -> bool:
    return bool(problem.clues or problem.end or (problem.start and not problem.closed))


def circuits_of(problem: Problem) -> Circuits:
    """One circuit for each tour, clues aside."""
    cells, neighbours = adjacency(problem)
    places, size = squares_of(cells, problem.board.cols), len(cells)
    edges = [(a, b) for a in range(size) for b in neighbours[a] if a < b]
    ends = sorted({places.index(end) for end in (problem.start, problem.end) if end})
    if problem.closed:
        return Circuits(size, places, edges, {edges.index((ends[0], ends[1]))} if problem.end else set())
    others = [node for node in _possible_ends(problem, places, ends) if node not in ends]
    forced = set(range(len(edges), len(edges) + len(ends)))
    return Circuits(size + 1, places, edges + [(node, size) for node in ends + others], forced)


def _possible_ends(problem: Problem, places: tuple[Square, ...], given: list[int]) -> list[int]:
    colours = {0, 1} if len(given) < 2 else set()
    if changes_colour(problem):
        even, odd = colour_counts(problem)
        colours -= {int(even > odd)} if even != odd else {sum(places[end]) % 2 for end in given}
    return [node for node, place in enumerate(places) if sum(place) % 2 in colours]


def permutations(problem: Problem) -> list[Array]:
    """The symmetries of the question, as distinct permutations of the squares. The identity comes first."""
    cells = np.flatnonzero(problem.board.cells)
    given = [square for _, square in fixed_steps(problem)] if fixes_numbering(problem) else []
    kept = (
        each
        for each in symmetries(problem.board, problem.wrap)
        if all(each(square) == square for square in given)
    )
    images = (np.searchsorted(cells, each.of_cells(cells, problem.board.cols)) for each in kept)
    return list({image.tobytes(): image for image in images}.values())


def quotient(circuits: Circuits, permutation: Array, reflecting: bool) -> Circuits | None:
    """One circuit for each that the permutation maps onto itself, reflecting it or else turning it.

    A circuit that is turned folds into a circuit of the orbits which does not close after one round, so
    it changes sheets an odd number of times. One that is reflected folds into a path between two fixed
    nodes or moves, which one more node closes.
    """
    image = [*permutation.tolist(), *range(len(permutation), circuits.nodes)]
    orbit, sheet = [-1] * circuits.nodes, [0] * circuits.nodes
    firsts: list[int] = []
    for first in range(circuits.nodes):
        node, turn = first, 0
        while orbit[node] < 0:
            orbit[node], sheet[node] = len(firsts), turn
            node, turn = image[node], turn + 1
        firsts += [first] * (turn > 0)
    fixed = [node for node in firsts if image[node] == node]
    if (max(sheet) > 1 or len(fixed) > 2) if reflecting else fixed:
        return None
    places = tuple(circuits.places[node] for node in firsts if node < len(circuits.places))
    folded = Circuits(len(firsts) + reflecting, places, [], odd=None if reflecting else set())
    seen: set[frozenset[int]] = set()
    for a, b in circuits.edges:
        if frozenset((a, b)) in seen or (a in fixed and b in fixed):
            continue
        if orbit[a] != orbit[b]:
            if folded.odd is not None and (sheet[a] + sheet[b]) % 2:
                folded.odd.add(len(folded.edges))
            folded.edges.append((orbit[a], orbit[b]))
        elif reflecting and len(fixed) < 2:
            folded.edges.append((orbit[a], len(firsts)))
        for _ in range(4):
            a, b = image[a], image[b]
            seen.add(frozenset((a, b)))
    for node in fixed:
        folded.forced.add(len(folded.edges))
        folded.edges.append((orbit[node], len(firsts)))
    return folded
