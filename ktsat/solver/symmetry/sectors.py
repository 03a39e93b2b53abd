"""The quick search: a lap that stays in one domain, which is a board like any other.

Choose the lap's two ends so that it unfolds, level the colours, and find an open tour between the ends.
A failure says nothing, as most laps stay in no such domain.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array, Board
from ktsat.core.graph import LIGHT
from ktsat.core.instance import Instance
from ktsat.core.leaper_graph import LeaperGraph
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import Avoid, Use
from ktsat.solver.symmetry.laps import Way
from ktsat.solver.symmetry.orbits import Fold
from ktsat.solver.symmetry.parity import swapped_moves_needed

_SEAM_SAMPLE = 64  # Squares among whose moves the one that closes a lap is chosen.
_NEAR_SAMPLE = 16


class _Ends(NamedTuple):
    first: int | None  # None if the lap may start anywhere.
    last: int


def lap_question(way: Way, domain: Array, random: np.random.Generator, *, near_ends: bool) -> Instance | None:
    """A question on about this domain, all of whose answers are laps. None if no ends are found for it."""
    fold, graph = way.fold, way.fold.graph
    if way.used & way.avoided:
        return None
    if way.outer_end is not None and not domain[way.outer_end]:
        domain = domain[fold.image]
    in_use = squares_of_used_moves(way, domain)
    domain = traded_in(fold, domain, in_use)
    seam = random.permutation(fold.seam(domain))
    ends = _chosen_ends(way, domain, _nearest_their_images(fold, seam) if near_ends else seam)
    if ends is None:
        return None
    clues = lap_clues(way, domain, ends.first, ends.last, random) if way.instance.clue_steps() else {}
    clue_nodes = np.array(list(clues.values()), dtype=np.int64)
    kept = np.concatenate([in_use, clue_nodes, [end for end in ends if end is not None]])
    domain = with_lanes_to(fold, domain, clue_nodes, kept, random)
    if graph.changes_colour and fold.swaps_colours:
        spare = seam[domain[seam] & ~np.isin(seam, kept)]
        domain = _levelled(fold, domain, spare, _excess(fold, ends, _light_surplus(fold, domain)))
    if not domain[kept].all():
        return None
    question = _question_on(way, domain, ends, clues)
    given = question.given_steps()
    clashes = len({step for step, _ in given}) < len(given) or len({node for _, node in given}) < len(given)
    return None if clashes else question


def _graph_on(fold: Fold, domain: Array) -> LeaperGraph:
    return fold.graph.on(Board(domain.reshape(fold.graph.board.cells.shape)))


def _question_on(way: Way, domain: Array, ends: _Ends, clues: dict[int, int]) -> Instance:
    graph = _graph_on(way.fold, domain)
    rules = (
        Use.of([(a, b) for a, b in way.used if domain[a] and domain[b]], graph),
        Avoid.of([(a, b) for a, b in way.avoided if domain[a] and domain[b]], graph),
        Clues.of({step: graph.name(node) for step, node in clues.items() if step > 1}),
    )
    start = clues.get(1) if ends.first is None else ends.first
    return Instance(
        graph, start=start, end=ends.last, rules=tuple(rule for rule in rules if rule is not None)
    )


def _nearest_their_images(fold: Fold, seam: Array) -> Array:
    """A few nodes of the seam, in its order. A slide's lap that starts at one of them ends close by."""
    gaps = fold.graph.coordinates(seam) - fold.graph.coordinates(fold.image[seam])
    nearest = np.argsort(np.abs(gaps).sum(axis=1), kind="stable")[:_NEAR_SAMPLE]
    return np.asarray(seam[np.sort(nearest)])


def _chosen_ends(way: Way, domain: Array, seam: Array) -> _Ends | None:
    fold = way.fold
    choices = _ends_of_slides(way, domain, seam) if way.slides else _pivots(way, domain, seam)
    if fold.graph.changes_colour:
        choices = _fitting_colours(fold, choices, _light_surplus(fold, domain))
    return choices[0] if choices else None


def _ends_of_slides(way: Way, domain: Array, seam: Array) -> list[_Ends]:
    """The last square must be a move from the image of the first."""
    fold, ends = way.fold, []
    for first in seam[:_SEAM_SAMPLE].tolist():
        image = int(fold.image[first])
        for last in fold.graph.neighbours(image):
            if domain[last] and last != first and (image, last) not in way.avoided:
                ends.append(_Ends(first, last))
    return ends


def _pivots(way: Way, domain: Array, seam: Array) -> list[_Ends]:
    fixed = way.fold.fixed.tolist()
    swapped = []
    if swapped_moves_needed(way.instance, way.fold) > 0:
        swapped = way.fold.beside_their_images(seam)[:_SEAM_SAMPLE].tolist()
    pivots = fixed + [node for node in swapped if (node, int(way.fold.image[node])) not in way.avoided]
    if way.instance.closed:
        return [_Ends(pivots[0], last) for last in pivots[1:]]
    return [_Ends(way.outer_end, last) for last in pivots if last != way.outer_end]


# Colours


def _light_surplus(fold: Fold, domain: Array) -> int:
    light, dark = _graph_on(fold, domain).colour_counts()
    return light - dark


def _fitting_colours(fold: Fold, choices: list[_Ends], surplus: int) -> list[_Ends]:
    """Those whose colours suit the lap's length, the ones that need the fewest trades first."""
    colour = fold.graph.colour
    has_odd_size = surplus % 2 == 1
    fitting = [
        ends
        for ends in choices
        if ends.first is None or (colour(ends.first) == colour(ends.last)) == has_odd_size
    ]
    return sorted(fitting, key=lambda ends: abs(_excess(fold, ends, surplus)))


def _excess(fold: Fold, ends: _Ends, surplus: int) -> int:
    """How many light squares must turn dark for a path with these ends; or if negative, the reverse."""
    if surplus % 2 == 0:
        return surplus // 2
    wanted = 1 if fold.graph.colour(ends.last) == LIGHT else -1
    return (surplus - wanted) // 2


def _levelled(fold: Fold, domain: Array, spare: Array, excess: int) -> Array:
    """The domain, with so many squares of its seam given up for their images, which have the other colour."""
    if excess == 0:
        return domain
    graph = fold.graph
    is_light = graph.colour(spare) == LIGHT
    givers = spare[is_light] if excess > 0 else spare[~is_light]
    # Take the images that have the most moves into the domain.
    moves_in = graph.neighbour_counts(domain)
    images = np.stack(fold.orbit(givers)[1:])
    takers = images[moves_in[images].argmax(axis=0), np.arange(len(givers))]
    best = np.argsort(-moves_in[takers].astype(np.int64), kind="stable")[: abs(excess)]
    return traded_in(fold, domain, takers[best])


# Reshaping a domain, so that a lap in it can keep the moves to use and the clues.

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
    for distance, layer in enumerate(fold.graph.breadth_first(fold.seam(domain), ~domain), 1):
        distances[layer.heads] = distance
    return distances
