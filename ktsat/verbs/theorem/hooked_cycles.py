"""Extenders with many hooks, made from a cover of the block by cycles.

Some blocks cannot be covered by fewer than several cycles, and are too large for CP-SAT. So stitch the block
as far as it goes. A cycle that has a move side by side with a hook can be cut there, and becomes that hook's
path. The cover is an extender if each cycle finds a hook of its own, which the cover has again at its right edge.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise, product

from ktsat.runtime.budget import Budget
from ktsat.verbs.theorem.corner_hooks import extender_of
from ktsat.verbs.theorem.hooks import Hook, Leap, Missing, Square, Stored, landings, mirror_images
from ktsat.verbs.theorem.rectangles import cycles_over

Cycle = list[Square]


def extender_from_cycles(
    leap: Leap, rows: int, cols: int, offers: Sequence[set[Hook]], budget: Budget, tries: int
) -> Stored | Missing:
    """One whose hooks are all from one offer. A failure says nothing of other extenders of this size."""
    if cols < 2 * leap[1]:  # A move that is cut could then be one that must stay as a hook.
        return Missing.NOT_FOUND
    for turn in range(tries):
        cycles = cycles_over(leap, rows, cols, budget.part(seed=budget.seed + turn))
        if not cycles:
            break
        for image in zip(*(mirror_images(cycle, rows, cols) for cycle in cycles), strict=True):
            cover = _Cover(leap, rows, cols, image)
            for offer in offers:
                if paths := cover.paths_for(offer):
                    return extender_of(leap, rows, cols, list(paths), list(paths.values()))
    return Missing.NOT_FOUND


class _Cover:
    def __init__(self, leap: Leap, rows: int, cols: int, cycles: Sequence[Cycle]) -> None:
        self.leap, self.rows, self.cols, self.cycles = leap, rows, cols, cycles
        self.moves = {frozenset(move) for cycle in cycles for move in pairwise([*cycle, cycle[0]])}
        self.cycle_of = {square: number for number, cycle in enumerate(cycles) for square in cycle}

    def paths_for(self, offer: set[Hook]) -> dict[Hook, list[Square]]:
        """A hook for each cycle, and the path that it makes of it. It is empty if some cycle goes without."""
        # A cover has no move to the hub, so this also leaves out the tour's ends.
        hooks = sorted(hook for hook in offer if frozenset(hook.shifted(self.cols)) in self.moves)
        paths: dict[Hook, list[Square]] = {}
        for number, cycle in enumerate(self.cycles):
            cuts = (
                (hook, first, last)
                for hook in hooks
                if hook not in paths
                for first, last in self._moves_beside(hook)
                if self.cycle_of[first] == number
            )
            if (cut := next(cuts, None)) is None:
                return {}
            hook, first, last = cut
            paths[hook] = _opened(cycle, first, last)
        return paths

    def _moves_beside(self, hook: Hook) -> list[tuple[Square, Square]]:
        firsts, lasts = (landings(self.leap, square, self.rows, self.cols) for square in hook.squares)
        return [move for move in product(firsts, lasts) if frozenset(move) in self.moves]


def _opened(cycle: Cycle, first: Square, last: Square) -> list[Square]:
    """The long way round from one square to its neighbour."""
    at = cycle.index(first)
    path = cycle[at:] + cycle[:at]
    return path if path[-1] == last else [first, *reversed(path[1:])]
