"""A tour as a list, and the shorter list that some of its squares see of it.

    the tour     A - b - c - x - y - z - d - e - A
    a part       A - b - c ============= d - e - A        ===  a bridge

A *bridge* stands for what cannot be changed here: a way through other squares, or a move that must be made.
Any new order of a part that keeps its bridges gives a new order of the tour. So whether an exchange leaves one
circuit is decided on the part alone, at a cost that does not grow with the board.

The list begins and ends with its *anchor*: the hub of an open tour, or any square of a closed one.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array


class Circuit(NamedTuple):
    squares: Array
    links: Array  # What leads on from each square but the last: a move's number, or `~` that of a bridge.
    lengths: Array  # For each bridge, its steps,
    clues: Array  # and the clues within it. Both are empty if the question has no clues.


def part_of(circuit: Circuit, places: Array, is_clue: Array) -> Circuit:
    """The squares at these rising places, which include both ends. Each link is numbered by its place."""
    links = circuit.links[places[:-1]]
    is_bridge = (links < 0) | (places[1:] - places[:-1] > 1)
    links = np.where(is_bridge, ~np.arange(len(links), dtype=np.int32), links)
    squares = circuit.squares[places]
    if len(circuit.lengths) == 0:
        return Circuit(squares, links, circuit.lengths, circuit.clues)
    bridges = np.flatnonzero(circuit.links < 0)
    lengths = np.ones(len(circuit.links), dtype=np.int64)
    lengths[bridges] = circuit.lengths[~circuit.links[bridges]]
    clues = is_clue[circuit.squares[:-1]].astype(np.int64)
    clues[bridges] += circuit.clues[~circuit.links[bridges]]
    clues_within = np.add.reduceat(clues, places[:-1]) - is_clue[squares[:-1]]
    return Circuit(squares, links, np.add.reduceat(lengths, places[:-1]), clues_within)


def with_part(circuit: Circuit, places: Array, part: Circuit) -> Circuit:
    """The circuit in the order that its part, taken at these places, has come to."""
    is_move = part.links >= 0
    bridges = np.where(is_move, 0, ~part.links)
    first, last = places[bridges], places[bridges + 1]
    is_forwards = circuit.squares[first] == part.squares[:-1]
    counts = np.where(is_move, 1, last - first)
    begins = np.cumsum(counts) - counts
    # Each bridge is read out of the old list, forwards or backwards. A move gets a filler, overwritten below.
    ways = np.where(is_forwards, 1, -1)
    offsets = np.where(is_forwards, first, last) - ways * begins
    each_way = np.repeat(ways, counts)
    old_places = np.repeat(offsets, counts) + each_way * np.arange(len(circuit.links))
    squares = np.append(circuit.squares[old_places], circuit.squares[-1])
    links = circuit.links[old_places + np.minimum(each_way, 0)]
    squares[begins] = part.squares[:-1]
    links[begins[is_move]] = part.links[is_move]
    return circuit._replace(squares=squares, links=links)
