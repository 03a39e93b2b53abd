"""Covering a folded graph in which colours take turns, except on the seam.

A motion that swaps the colours folds some moves into *odd* ones, which join two nodes of one colour. The flow
of patching/push_relabel.py cannot run over those, and without it each far gap costs a search of the whole graph. So
choose the odd links first, so many that the gaps of the two colours are level, and let the flow do the rest.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.graph import DARK, LIGHT, Moves
from ktsat.core.rules.moves import Use
from ktsat.solver.patching.patcher import Stitcher
from ktsat.solver.patching.slots import HUB, NONE, Links, colours, node_in, slot_of
from ktsat.solver.patching.two_factor import Cover

_NEARBY_STAGES = 2
_STAGES_TO_THE_FLOW = 4
_ROUNDS = 3
_SHAKES = 12
_MOST_SHAKEN_GAPS = 64
_FEW_LINKS = 2  # For so few, searches are cheaper than another round.


class _PartialCover(Cover):
    """It can stop after the first stages."""

    _stage_count: int | None = None

    def lay(self, stages: int) -> Array:
        """Go on from the links that there are, and return the gaps."""
        self._stage_count = stages
        gaps = self.greatest_cover()
        self._stage_count = None
        return gaps

    def _stages(self) -> Iterator[Any]:
        return islice(super()._stages(), self._stage_count)


class LevellingStitcher(_PartialCover, Stitcher):
    """A stitcher for such a graph."""

    def cover(self) -> bool:
        self._cover_by_the_flow()
        for _ in range(_SHAKES):
            gaps = self.greatest_cover(give_up=True)
            if self.wanted(gaps) <= 0:
                return self.tie_ends(gaps.tolist())
            if len(gaps) > _MOST_SHAKEN_GAPS:
                return False
            for gap in gaps.tolist():
                self._shake(gap)
        return super().cover()

    def _shake(self, gap: int) -> None:
        """Move a gap to a random place that it can reach.

        A way to another gap that turns back at the seam mostly meets itself, and the search then misses it.
        """
        if self.links.second[gap] != NONE:
            return
        search = self.failed_search(gap, self.size)
        if search is None:
            return
        entry, steps = int(self.random.for_arrays().integers(search.work)), []
        while entry > 0:
            steps.append((search.takers[entry], search.losers[entry]))
            entry = search.befores[entry]
        for taker, loser in reversed(steps):
            if taker == gap or self.links.is_linked(gap, taker) or not self.links.is_linked(taker, loser):
                break
            self.links.unlink(taker, loser)
            self.links.link(gap, taker)
            gap = loser

    def _cover_by_the_flow(self) -> None:
        graph = self.instance.graph
        assert isinstance(graph, ExplicitGraph)
        even_graph, odd_moves = graph.split_by_colours()
        for turn in range(_ROUNDS):
            gaps = self.lay(_NEARBY_STAGES)
            if self.wanted(gaps) <= (0 if turn == 0 else _FEW_LINKS):
                break
            self._level(gaps, odd_moves)
            # The odd links are no moves of the even graph, and must stay.
            staying = [move for move in odd_moves.pairs() if self.links.is_linked(*self._slots(move))]
            use = Use.of(staying + self.instance.used_moves.pairs(), graph)
            even = replace(self.instance, graph=even_graph, rules=() if use is None else (use,))
            even_cover = _PartialCover(even, self.budget)
            even_cover.links = Links(even_cover.graph, self.links.pairs)
            even_cover.lay(_STAGES_TO_THE_FLOW)

    def _slots(self, move: tuple[int, int]) -> tuple[int, int]:
        return slot_of(self.graph, move[0]), slot_of(self.graph, move[1])

    def _level(self, gaps: Array, odd_moves: Moves) -> None:
        """Link odd moves of the colour that lacks more links. Each makes two gaps of the other colour."""
        graph, lacking = self.instance.graph, self.lacking(gaps)
        is_light = colours(self.graph, graph, gaps) == LIGHT
        surplus = int(lacking[is_light].sum() - lacking[~is_light].sum())
        needier = LIGHT if surplus > 0 else DARK
        wanted = abs(surplus) // 2
        candidates = np.column_stack(odd_moves.where(graph.colour(odd_moves.tails) == needier))
        for move in self.random.for_arrays().permutation(candidates).tolist():
            if wanted == 0:
                break
            a, b = self._slots(move)
            losers = self._loser_at(a), self._loser_at(b)
            if losers[0] is not None and losers[1] is not None and not self.links.is_linked(a, b):
                self.links.unlink(a, losers[0])
                self.links.unlink(b, losers[1])
                self.links.link(a, b)
                wanted -= 1

    def _loser_at(self, slot: int) -> int | None:
        """A slot of the other colour whose link to this one may be dropped."""
        colour = self.instance.graph.colour
        for other in self.links.pairs[slot].tolist():
            may_go = other > HUB and not self.graph.must_stay(slot, other)
            if may_go and colour(node_in(self.graph, other)) != colour(node_in(self.graph, slot)):
                return int(other)
        return None
