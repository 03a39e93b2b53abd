"""The quick search: a lap that stays in one domain, which is a board like any other.

Choose the lap's two ends so that it unfolds, level the colours, and stitch an open tour between the ends.
A failure says nothing, as most laps stay in no such domain.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ktsat.core.board import Array
from ktsat.core.graph import LIGHT
from ktsat.core.instance import Instance
from ktsat.solving.folding.fold import Fold
from ktsat.solving.folding.laps import Way
from ktsat.solving.folding.parity import swapped_moves_needed

_SEAM_SAMPLE = 256  # Squares among whose moves the one that closes a lap is chosen.


class _Ends(NamedTuple):
    first: int | None  # None if the lap may start anywhere.
    last: int


def lap_question(way: Way, domain: Array, random: np.random.Generator) -> Instance | None:
    """A question on about this domain, all of whose answers are laps. None if no ends are found for it."""
    fold, graph = way.fold, way.fold.graph
    if way.outer_end is not None and not domain[way.outer_end]:
        domain = domain[fold.image]
    seam = random.permutation(fold.seam(domain))
    choices = _ends_of_slides(fold, domain, seam) if way.slides else _pivots(way, domain, seam)
    if graph.changes_colour:
        surplus = _light_surplus(fold, domain)
        choices = _fitting_colours(fold, choices, surplus)
    if not choices:
        return None
    ends = choices[0]
    if graph.changes_colour and fold.swaps_colours:
        spare = seam[~np.isin(seam, [end for end in ends if end is not None])]
        domain = _traded(fold, domain, spare, _excess(fold, ends, surplus))
    return Instance(graph.without(graph.present & ~domain), start=ends.first, end=ends.last)


def _ends_of_slides(fold: Fold, domain: Array, seam: Array) -> list[_Ends]:
    """The last square must be a move from the image of the first."""
    firsts = seam[:_SEAM_SAMPLE]
    ends = []
    for first, image in zip(firsts.tolist(), fold.image[firsts].tolist(), strict=True):
        ends += [
            _Ends(first, last) for last in fold.graph.neighbours(image) if domain[last] and last != first
        ]
    return ends


def _pivots(way: Way, domain: Array, seam: Array) -> list[_Ends]:
    fixed = way.fold.fixed.tolist()
    swapped = []
    if swapped_moves_needed(way.instance, way.fold) > 0:
        swapped = way.fold.beside_their_images(seam)[:_SEAM_SAMPLE].tolist()
    if not way.instance.closed:
        first, lasts = way.outer_end, fixed + swapped
    else:
        first, *lasts = fixed + swapped
    return [_Ends(first, last) for last in lasts if last != first]


# Colours


def _light_surplus(fold: Fold, domain: Array) -> int:
    light, dark = fold.graph.without(~domain).colour_counts()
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


def _traded(fold: Fold, domain: Array, spare: Array, excess: int) -> Array:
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
    traded = domain.copy()
    traded[givers[best]] = False
    traded[takers[best]] = True
    return traded
