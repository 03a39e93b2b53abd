"""Turns, crossings and optima, worked out with none of ktsat's code."""

import itertools
from fractions import Fraction

import numpy as np


def cross(p, q, r, s):
    """Whether the segments pq and rs share a point that is inside both."""
    (a, b), (c, d), (e, f) = (np.subtract(*pair).tolist() for pair in ((q, p), (s, r), (r, p)))
    if area := a * d - b * c:
        return 0 < Fraction(e * d - f * c, area) < 1 and 0 < Fraction(e * b - f * a, area) < 1
    low, high = sorted((e * a + f * b, (e + c) * a + (f + d) * b))
    return e * b == f * a and low < a * a + b * b and high > 0


def crossings(case, path):
    return sum(cross(*a, *b) for a, b in itertools.combinations(case.moves(path), 2))


def turns(case, path):
    ring = np.array(path + path[: 2 * case.closed])
    steps = np.diff(ring, axis=0) / np.linalg.norm(np.diff(ring, axis=0), axis=1)[:, None]
    return int((abs(np.diff(steps, axis=0)).sum(axis=1) > 1e-9).sum())


def best_by_brute_force(case, goal):
    if goal.startswith("longest"):
        paths = case.paths(
            lambda path: (
                goal == "longest"
                or not any(cross(*path[-2:], *move) for move in itertools.pairwise(path[:-1]))
            )
        )
        paths = sorted(filter(case.ends_well, paths), key=len, reverse=True)
        return next(
            (len(case.moves(path)) for path in paths if goal == "longest" or not crossings(case, path)), None
        )
    values = [(turns if goal == "fewest-turns" else crossings)(case, path) for path in case.numberings()]
    return (min if goal.startswith("fewest") else max)(values, default=None)
