"""Circuits of a quotient that wind round a given number of sheets, where the direction of each edge matters.

An edge climbs so many sheets one way, and descends as many the other way. A sweep knows no directions, so each
node is split into an entrance and an exit, joined by a forced edge. Every other edge leads from an exit to an
entrance. A circuit of that graph is a circuit with a direction, and each of its edges has one climb.
"""

from __future__ import annotations

from typing import NamedTuple

from ktsat.tasks.counting.circuits import Circuits


class Climb(NamedTuple):
    """An edge of a quotient."""

    tail: int
    head: int
    sheets: int  # From the tail to the head.
    is_forced: bool


def with_directions(quotient: Circuits, climbs: list[Climb], sheets: int) -> Circuits:
    """Two circuits for each that these edges have, and whose climb has no factor in common with the sheets."""
    homes = list(range(quotient.nodes))  # The node of the quotient at whose place each stands.
    arcs = []
    for tail, head, climb, is_forced in climbs:
        if is_forced:  # Either direction will do, so it gets a node in its middle.
            arcs += [(tail, len(homes), climb), (len(homes), head, 0)]
            homes.append(tail)
        else:
            arcs.append((tail, head, climb))
    twice = [home for home in homes for _ in range(2)]
    circuits = quotient.on_nodes(twice, dummies=0)
    circuits.modulus = sheets
    for node in range(len(homes)):
        circuits.add_forced((2 * node, 2 * node + 1))
    for tail, head, climb in arcs:
        for leaves, enters, gain in ((tail, head, climb), (head, tail, -climb)):
            circuits.climbs[len(circuits.edges)] = gain % sheets
            circuits.edges.append((2 * leaves + 1, 2 * enters))
    return circuits


def without_repeated_factors(number: int) -> int:
    """The product of its primes, each once. Just the same numbers have a factor in common with it."""
    product = 1
    for factor in range(2, number + 1):
        if number % factor == 0:
            product *= factor
            while number % factor == 0:
                number //= factor
    return product
