"""Reshaping a domain, so that a lap in it can keep the moves to use and the clues."""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.solving.folding.fold import Fold
from ktsat.solving.folding.laps import Way

_UNREACHED = np.iinfo(np.int32).max


def traded_in(fold: Fold, domain: Array, nodes: Array) -> Array:
    """The domain with these nodes in place of their images. Of two that are images of each other, the first."""
    images = np.stack(fold.orbit(nodes))
    _, firsts = np.unique(images.min(axis=0), return_index=True)
    traded = domain.copy()
    traded[images] = False
    traded[nodes[firsts]] = True
    return traded


def squares_of_used_moves(way: Way, domain: Array) -> Array:
    """Both ends of each move to use, or of the image of it that lies most in the domain."""
    squares = []
    for move in way.used_orbits:
        images = way.fold.orbit(np.array(move))
        squares += max(images, key=lambda ends: np.count_nonzero(domain[ends])).tolist()
    return np.array(squares, dtype=np.int64)


def lap_clues(
    way: Way, domain: Array, first: int | None, last: int, random: np.random.Generator
) -> dict[int, int]:
    """The nodes at some steps of a lap between these ends, whose tour can then be numbered to meet the clues."""
    instance, fold = way.instance, way.fold
    given, length = instance.given_steps(), int(np.count_nonzero(domain))
    if instance.closed and len(given) == 1:
        return {}
    shift = 0  # The tour's step 1 comes so many steps after the lap's.
    if instance.closed:
        assert first is not None
        shift = _shift_for(way, first, random)
    clues = {}
    for step, node in given:
        laps_before, place = divmod((step - 1 + shift) % instance.size, length)
        if laps_before > 0 and not way.slides:
            # The way back leaves out a last square that stays in place.
            place = length - 1 - place if fold.image[last] != last else length - 2 - place
        clues[place + 1] = int(fold.orbit(np.array([node]))[-laps_before][0])
    return clues


def _shift_for(way: Way, first: int, random: np.random.Generator) -> int:
    """Any that gives the first clue a step of the right colour."""
    step, node = way.instance.given_steps()[0]
    shift = int(random.integers(way.instance.size))
    colour = way.fold.graph.colour
    if (colour(first) + step - 1 + shift) % 2 != colour(node):
        shift += 1
    return shift


def with_lanes_to(fold: Fold, domain: Array, clues: Array, kept: Array, random: np.random.Generator) -> Array:
    """The domain, with a way out to each clue that lies beyond it, and another way back. They spare `kept`."""
    strays = clues[~domain[clues]]
    if len(strays) == 0:
        return domain
    distances = _distances_from(fold, domain)
    taken = np.zeros(len(domain), dtype=bool)
    taken[np.concatenate(fold.orbit(np.concatenate([kept, clues])))] = True
    lanes = strays.tolist()
    for stray in np.repeat(strays, 2).tolist():
        node = stray
        while distances[node] > 0:
            free = [each for each in fold.graph.neighbours(node) if not taken[each]]
            if not free or distances[node] == _UNREACHED:
                break
            node = min(random.permutation(free).tolist(), key=lambda each: distances[each])
            taken[np.concatenate(fold.orbit(np.array([node])))] = True
            lanes.append(node)
    return traded_in(fold, domain, np.array(lanes))


def _distances_from(fold: Fold, domain: Array) -> Array:
    distances = np.where(domain, 0, _UNREACHED)
    layer, distance = fold.seam(domain), 0
    while len(layer) > 0:
        distance += 1
        heads = fold.graph.moves_from(layer).heads
        layer = np.unique(heads[distances[heads] == _UNREACHED])
        distances[layer] = distance
    return distances
