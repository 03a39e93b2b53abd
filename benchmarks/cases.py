"""The questions of the comparison, each made from a size and a seed, and the form in which peers get them."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import boards
import networkx as nx
import numpy as np
from peers.task import Task

import ktsat
from ktsat.core.board import Array
from ktsat.core.grid_graph import as_grid
from ktsat.verbs.arguments import prepare

GRAPH_SUFFIXES = (".hcp", ".edge", ".col", ".dimacs", ".graphml")
REVERSALS_A_SQUARE = 60
PUZZLES = [  # The piece, the side of the board, and the percentage of steps that are given.
    ("knight", 10, 25),
    ("knight", 10, 20),
    ("king", 10, 25),
    ("wazir", 10, 12),
    ("knight", 15, 25),
    ("knight", 15, 20),
    ("knight", 20, 30),
    ("king", 20, 25),
    ("wazir", 20, 12),
    ("knight", 50, 40),
]


class Case(NamedTuple):
    group: str
    family: str
    size: int  # That which was asked for, or 0 where the family has only one.
    make: Callable[[int], ktsat.Problem]  # From a seed.


def all_cases(sizes: list[int], graph_folder: Path | None) -> Iterator[Case]:
    for size in sizes:
        for family in boards.FAMILIES:
            yield Case("flat boards", family, size, partial(_flat, family, size))
        for group, families in SIZED.items():
            for family, make in families.items():
                yield Case(group, family, size, partial(make, size))
    for piece, side, percentage in PUZZLES:
        family = f"{piece} {side}x{side}, {percentage}%"
        yield Case("puzzles", family, 0, partial(_puzzle, piece, side, percentage))
    for path in sorted(graph_folder.iterdir()) if graph_folder else ():
        if path.suffix in GRAPH_SUFFIXES:
            yield Case("graph files", path.stem, 0, partial(_graph_file, path))


def _closed(board: object, **question: object) -> ktsat.Problem:
    return prepare(board, {"closed": True, **question})[0]


def _flat(family: str, squares: int, seed: int) -> ktsat.Problem:
    return boards.problem_of(family, squares, seed + 1)


def _cube(squares: int, _: int) -> ktsat.Problem:
    side = 2 * round(squares ** (1 / 3) / 2)
    return _closed(f"{side}x{side}x{side}")


def _slab(squares: int, _: int) -> ktsat.Problem:
    side = boards.even_side(squares / 2)
    return _closed(f"2x{side}x{side}")


def _twisted(wrap: str, squares: int, _: int) -> ktsat.Problem:
    return _closed(ktsat.Board(boards.square(squares)), wrap=wrap)


def _symmetric(symmetry: str, squares: int, _: int) -> ktsat.Problem:
    """A quarter turn needs sides of 4k + 2, and a mirror an odd number of rows that long."""
    cols = boards.even_side(squares) // 4 * 4 + 2
    rows = cols + 1 if symmetry == "mirror" else cols
    return _closed(f"{rows}x{cols}", symmetry=symmetry)


def _symmetric_ring(squares: int, _: int) -> ktsat.Problem:
    return _closed(ktsat.Board(boards.ring(squares, 0.4)), symmetry="half-turn")


def _shuffled(graph: nx.Graph, seed: int) -> ktsat.Problem:
    """Neither the names nor the order of the edges may give a circuit away."""
    chance = random.Random(seed)
    names = chance.sample(range(len(graph)), len(graph))
    hidden = nx.empty_graph(len(graph))
    hidden.add_edges_from(sorted((names[a], names[b]) for a, b in graph.edges))
    return _closed(hidden)


def _random_regular(degree: int, nodes: int, seed: int) -> ktsat.Problem:
    return _shuffled(nx.random_regular_graph(degree, nodes, seed), seed)


def _graph_file(path: Path, _: int) -> ktsat.Problem:
    return _closed(path)


def _puzzle(piece: str, side: int, percentage: int, seed: int) -> ktsat.Problem:
    """Both ends and a random share of the steps of a tour that is scrambled by reversing its ends."""
    chance = random.Random(f"{piece} {side} {percentage} {seed}")
    first = ktsat.solve(f"{side}x{side}", piece=piece)
    assert first.tour is not None
    neighbours = [sorted(others) for others in first.problem.graph.adjacency()]
    # As a string, with a character for each square, the tour is quick to search and to reverse.
    tour = "".join(chr(row * side + col) for row, col in first.tour)
    for _ in range(REVERSALS_A_SQUARE * len(tour)):
        if chance.random() < 0.5:
            tour = tour[::-1]
        pivot = tour.index(chr(chance.choice(neighbours[ord(tour[-1])])))
        tour = tour[: pivot + 1] + tour[:pivot:-1]
    inner = chance.sample(range(2, len(tour)), len(tour) * percentage // 100 - 2)
    clues = {step: divmod(ord(tour[step - 1]), side) for step in sorted([1, *inner, len(tour)])}
    return first.problem.replace(clues=clues)


SIZED: dict[str, dict[str, Callable[[int, int], ktsat.Problem]]] = {
    "boxes and surfaces": {
        "cube": _cube,
        "box, 2 thick": _slab,
        "Möbius strip": partial(_twisted, "mobius"),
        "Klein bottle": partial(_twisted, "klein"),
    },
    "symmetry": {
        **{symmetry: partial(_symmetric, symmetry) for symmetry in boards.MOTIONS},
        "ring, half-turn": _symmetric_ring,
    },
    "graphs": {f"random, degree {degree}": partial(_random_regular, degree) for degree in (3, 5)},
}


def task_of(problem: ktsat.Problem, seed: int) -> Task:
    instance, graph = problem.instance, problem.graph
    nodes, neighbours = graph.nodes(), graph.adjacency()
    number = {node: index for index, node in enumerate(nodes.tolist())}
    if instance.clue_steps():
        return Task(neighbours, seed, clues=[(step, number[node]) for step, node in instance.given_steps()])
    ends = [number[end] for end in instance.binding_ends]
    hub = None if problem.closed else len(nodes)
    if hub is not None:
        reached = ends if len(ends) == 2 else list(range(hub))
        for node in reached:
            neighbours[node].append(hub)
        neighbours.append(reached)
    used = [(number[a], number[b]) for a, b in instance.used_moves.pairs()]
    return Task(neighbours, seed, hub, ends, used, images=_images(problem), remoteness=_remoteness(problem))


def _images(problem: ktsat.Problem) -> list[int]:
    if problem.symmetry is None:
        return []
    cells = as_grid(problem.graph, "a symmetry").board.cells
    numbers = np.cumsum(cells).reshape(cells.shape) - 1
    images: list[int] = boards.MOTIONS[problem.symmetry](numbers)[cells].tolist()
    return images


def _remoteness(problem: ktsat.Problem) -> list[float]:
    places = problem.graph.places(problem.graph.nodes())
    if places is None:
        return []
    rows, cols = places
    distances: list[float] = np.hypot(rows - rows.mean(), cols - cols.mean()).round(2).tolist()
    return distances


def order_of(problem: ktsat.Problem, task: Task, circuit: list[int]) -> Array:
    """A peer's circuit as ktsat's nodes, from the given start."""
    if task.hub is not None:
        hub = circuit.index(task.hub)
        circuit = circuit[hub + 1 :] + circuit[:hub]
        if task.ends and circuit[0] != task.ends[0]:
            circuit.reverse()
    return np.asarray(problem.graph.nodes()[circuit])
