"""Simulated annealing on a tour, by exchanges of a few moves.

A random walk from a *root* drops a link, adds a move, drops a link, and so on, as in Lin and Kernighan's heuristic.
Whenever it can get back to its root, it has an exchange. That is made, with its images under the tour's symmetry, if

    the pieces between the dropped links join up into one cycle,
    every piece that holds a clue keeps its steps, and the question's rules on steps still hold, and
    the cost falls; or if it rises by `change`, with the chance exp(-change / heat).

So the tour can climb out of a hollow, and settles as the heat falls (Kirkpatrick, Gelatt and Vecchi, "Optimization
by simulated annealing", 1983). The question's ends, and its moves to use or avoid, are kept throughout.
"""

from __future__ import annotations

import numpy as np

from ktsat.core.board import Array
from ktsat.core.instance import Instance
from ktsat.core.rules.clues import Clues
from ktsat.core.rules.moves import MoveRule
from ktsat.core.rules.rule import Rule
from ktsat.core.rules.symmetric import Symmetric
from ktsat.core.rules.via import Via
from ktsat.runtime.budget import Budget
from ktsat.runtime.compiled import SLICE, Int32s, Int64s, int32s, int64s, notice_if_slow, slices
from ktsat.runtime.memory import need_memory
from ktsat.runtime.random_numbers import Random
from ktsat.solver.local_search.costs import Cost
from ktsat.solver.local_search.exchange import UNSOUND, Exchange
from ktsat.solver.local_search.misfit import Misfit
from ktsat.solver.local_search.price_list import PriceList
from ktsat.solver.patching.cycle_merge import CycleMerge
from ktsat.solver.patching.splay_trees import SplayTrees
from ktsat.solver.symmetry.orbits import fold_of_tour
from ktsat.solver.two_factor.slot_graph import HUB, NONE, Links, SlotGraph, slot_of
from ktsat.solver.two_factor.two_factor import MEMORY_ADVICE, TwoFactor

_WALKS_A_ROOT = 4
_MOST_DROPS = 12  # In one walk.
_MISSTEPS = 8  # A walk ends when so many of its steps have proved impossible or too dear.
_STEPS_A_ROOT = 100  # Roughly.
_ROOTS_A_CYCLE = 150  # At each price, while joining.
_BYTES_PER_SLOT = 40


def keeps(rule: Rule, instance: Instance) -> bool:
    """Whether every exchange keeps this rule of the question."""
    return isinstance(rule, MoveRule | Symmetric | Clues | Via) or bool(rule.step_rules(instance.graph))


class Annealer:
    """A tour that changes with each call of `anneal`."""

    factor: TwoFactor
    graph: SlotGraph
    links: Links
    random: Random
    exchange: Exchange
    moves: Int64s  # For each end of the exchange, the number of its link if it is even, and else of its new move.

    beside: Int32s  # For each slot, the latest root that it is a move from.
    price_list: PriceList
    misfit: Misfit
    must_fit: bool  # Whether its rules are the question's, which hold throughout, and not the cost's.
    cycle_price: float  # What each further cycle costs, while there may be several. Else 0.
    cycles: int
    cost: float  # By the prices, less that at first.
    least_cost: float  # With one cycle.
    best: Int32s  # The links at that cost, if the tour may come apart.

    period: int  # How many images a slot has under the symmetry, itself included.
    images: Int32s  # For each slot.
    clues_up_to: Int32s  # For each place along the tour. It is empty without clues.
    moves_the_ends: bool  # Whether the hub is a root too, each time. Steps hang on the ends.
    first_order: Array
    first_place: int
    is_whole: bool  # Ctrl-C can stop plain Python in the middle of an exchange.

    def __init__(
        self, instance: Instance, order: Array, cost: Cost, budget: Budget, cycle_price: float = 0
    ) -> None:
        """`order` must answer the question. On a closed tour without a hub, one node keeps its step."""
        self.factor = factor = TwoFactor(instance, budget)
        need_memory(_BYTES_PER_SLOT * factor.slots, "Reworking this tour", MEMORY_ADVICE)
        factor.take_tour(order)
        self.graph, self.links, self.random = factor.graph, factor.links, factor.random
        self.first_order, self.is_whole = order, True
        self._keep_the_symmetry(instance, order, budget)
        self._plant_the_trees(slot_of(self.graph, order[:1]))
        self.moves = int64s(np.zeros(len(self.exchange.slots), dtype=np.int64))
        self.beside = int32s(np.zeros(factor.slots, dtype=np.int32))
        self._follow_the_steps(instance, order, cost)

        self.price_list = PriceList(self.graph, instance.graph, cost, budget)
        for first, last in slices(factor.slots if cost.of_pairs else 0, budget, length=SLICE // 8):
            self._enter_links(first, last)
        self.cycle_price, self.cycles, self.cost, self.least_cost = cycle_price, 1, 0, 0
        self.best = int32s(self.links.pairs.copy() if cycle_price else [])

    def _plant_the_trees(self, anchors: Array) -> None:
        trees = SplayTrees(self.links, anchors, np.empty(self.factor.size + 2, dtype=np.int32))
        self.exchange = Exchange(trees, _MOST_DROPS * self.period)

    def _keep_the_symmetry(self, instance: Instance, order: Array, budget: Budget) -> None:
        fold = fold_of_tour(instance, order, budget)
        self.period, self.images = 1, int32s([])
        if fold is not None:
            images = np.arange(len(self.graph.kinds), dtype=np.int32)
            images[slot_of(self.graph, order)] = slot_of(self.graph, fold.image[order])
            self.period, self.images = fold.period, int32s(images)
            # No move can be made whose image must be avoided.
            avoided = np.concatenate(fold.orbit(np.column_stack(instance.avoided_moves)))
            self.graph.settle(avoided[:0], slot_of(self.graph, avoided))

    def _follow_the_steps(self, instance: Instance, order: Array, cost: Cost) -> None:
        """Places are counted from an *anchor*: the hub, or else the first node whose step is given."""
        clues = np.array([step - 1 for step, _ in instance.clue_steps()], dtype=np.int64)
        has_hub = self.factor.has_hub
        self.first_place = int(clues[0]) if len(clues) and not has_hub and instance.start is None else 0
        kept = [each for rule in instance.rules for each in rule.step_rules(instance.graph)]
        assert not (kept and cost.of_steps)
        ring = np.append(instance.graph.hub, order) if has_hub else np.roll(order, -self.first_place)
        lowest_step = 0 if has_hub else 1
        self.misfit = Misfit(kept or cost.of_steps, ring, lowest_step, lowest_step + self.first_place)
        self.must_fit = not cost.of_steps
        self.moves_the_ends = bool(cost.of_steps) and self.factor.free_ends > 0
        self.clues_up_to = int32s([])
        if len(clues):
            places = (clues - self.first_place) % len(order) + has_hub
            self.clues_up_to = int32s(np.cumsum(np.bincount(places, minlength=len(order) + has_hub)))
        if len(clues) or kept or cost.of_steps:
            way = [HUB] * has_hub + slot_of(self.graph, np.roll(order, -self.first_place)[:2]).tolist()
            self.exchange.count_from(way[0], way[1])

    def _enter_links(self, first: int, last: int) -> None:
        for index in range(2 * first, 2 * last):
            if self.links.both[index] > index // 2:
                self.price_list.add(self.price_list.move_between(index // 2, self.links.both[index]))

    # Running

    def anneal(self, nodes: Array, sweeps: int, hot: float, cold: float) -> None:
        """Walk from each of these nodes in turn, so many times, while the heat falls evenly.

        It ends early if the cost has rules on steps, once they all hold.
        """
        budget, roots = self.factor.budget, int32s(slot_of(self.graph, nodes))
        total = sweeps * len(nodes)
        notice_if_slow(_STEPS_A_ROOT * total, budget)
        steps_a_root = _STEPS_A_ROOT + len(self.misfit.tails) + len(self.price_list.offsets)
        for first, last in slices(total, budget, length=1 + 16 * SLICE // steps_a_root):
            self._walk_from(roots, first, last, hot, (cold - hot) / total)
            if self.misfit.total == 0 and not self.must_fit:
                return

    def join_cycles(self, links: Links, prices: list[float]) -> bool:
        """Begin again from a 2-factor of a plain question, and say whether it has become one cycle.

        A cycle is worth each of these rising prices in turn, so that the cheapest joins are made first.
        """
        budget, nodes = self.factor.budget, self.factor.instance.graph.nodes()
        self.is_whole, self.links.pairs[:] = False, links.pairs
        anchors = CycleMerge(self.links, budget).anchors(budget)
        self._plant_the_trees(anchors)
        self.cycles = len(anchors)
        for price in prices:
            if self.cycles > 1:
                self.cycle_price = price
                leaders = CycleMerge(self.links, budget).leader_of_each()[slot_of(self.graph, nodes)]
                sizes = np.bincount(leaders)[leaders]
                is_lesser = leaders != leaders[sizes.argmax()]
                self.anneal(np.repeat(nodes, is_lesser * (1 + _ROOTS_A_CYCLE // sizes)), 1, 0, 0)
        self.cycle_price, self.is_whole = 0, self.cycles == 1
        return self.is_whole

    def order(self) -> Array:
        """The tour as it stands; or if it may come apart, the best so far. It works after the deadline."""
        if not self.is_whole:
            return self.first_order
        links = Links(self.graph, np.asarray(self.best).reshape(-1, 2)) if len(self.best) else self.links
        if self.exchange.anchor == NONE:
            return self.factor.order(Budget(), links)
        anchor, after_anchor = self.exchange.anchor, self.exchange.after_anchor
        order = links.walk(anchor, after_anchor, self.factor.size, Budget())
        return order if anchor == HUB else np.roll(order, self.first_place + 1)

    def _walk_from(self, roots: Int32s, first: int, last: int, hot: float, cooling: float) -> None:
        for visit in range(first, last):
            root = roots[visit % len(roots)]
            for direction in range(self.graph.degree(root)):
                self.beside[self.graph.neighbour(root, direction)] = root
            for walk in range(_WALKS_A_ROOT + self.moves_the_ends):
                self._walk(root if walk < _WALKS_A_ROOT else HUB, hot + cooling * visit)
                self.exchange.trees.tidy()
                if self.misfit.total == 0 and not self.must_fit:
                    return

    # Finding an exchange

    def _walk(self, root: int, heat: float) -> None:
        """Make the first exchange that may be made, if the walk meets one."""
        loose = self.links.both[2 * root + self.random.below(2)]  # The slot that lacks a link.
        if loose == HUB or not self._may_go(root, loose):
            return
        has_prices = len(self.price_list.prices) > 0
        allowed: float = heat * self.random.slack() if heat > 0 else 0
        spare: float = allowed + (self.cycle_price if self.cycles > 1 else 0)
        self.exchange.located = 0
        self._set_link(0, root, loose)
        drops, missteps = 1, 0
        while drops < _MOST_DROPS and missteps < _MISSTEPS and loose != HUB:
            # One draw chooses both a move, and which link its far slot gives up.
            choice = self.random.below(2 * self.graph.degree(loose))
            taker = self.graph.neighbour(loose, choice >> 1)
            loser = self.links.both[2 * taker + (choice & 1)]
            if taker == NONE or self.links.is_linked(loose, taker) or not self._may_go(taker, loser):
                missteps += 1
                continue
            self._set_link(drops, taker, loser)
            if has_prices:
                # Of a good exchange, some rotation is good all the way: so no walk need fall behind.
                self.moves[2 * drops - 1] = self.price_list.numbers[self.graph.arc(loose, choice >> 1)]
                change: float = self._price(2 * drops - 1) - self._price(2 * drops)
                if change > spare:
                    missteps += 1
                    continue
                spare -= change
            drops += 1
            loose = loser
            if not self._may_join(root, loose):
                continue
            if has_prices:
                self.moves[2 * drops - 1] = self.price_list.move_between(root, loose)
                # The prices know nothing of the pairs among the exchange's own moves, so a near miss may yet pass.
                if self._price(2 * drops - 1) - self._price(0) > spare + self.price_list.doubt:
                    continue
            if self._make_if_good(drops, allowed):
                return

    def _may_go(self, slot: int, other: int) -> bool:
        """Whether a link may be dropped."""
        if min(slot, other) == HUB:
            return max(slot, other) != self.graph.fixed_start and max(slot, other) != self.graph.fixed_end
        return not self.graph.must_stay(slot, other)

    def _may_join(self, root: int, loose: int) -> bool:
        is_a_move = self.beside[loose] == root or min(root, loose) == HUB
        return is_a_move and root != loose and not self.links.is_linked(root, loose)

    def _set_link(self, link: int, slot: int, other: int) -> None:
        self.exchange.slots[2 * link], self.exchange.slots[2 * link + 1] = slot, other
        if len(self.price_list.prices) > 0:
            self.moves[2 * link] = self.price_list.move_between(slot, other)

    def _price(self, end: int) -> float:
        return self.price_list.prices[self.moves[end]]

    # Judging it

    def _make_if_good(self, drops: int, allowed: float) -> bool:
        if not self._add_images(drops):
            return False
        change: float = self._enter_prices(1) / self.period
        misfit: float = self.misfit.total
        more_cycles = UNSOUND
        if change - self.cycle_price * (self.cycles > 1) <= allowed:
            more_cycles = self.exchange.more_cycles()
            self.exchange.located = min(self.exchange.located, drops)  # The next step writes over the images.
        is_good = more_cycles <= 0 or (more_cycles < _MOST_DROPS and len(self.best) > 0)
        if is_good and self.exchange.anchor != NONE:
            self.exchange.renumber()
            misfit = self.misfit.after(self.exchange)
            is_good = self._keeps_the_clues() and not (self.must_fit and misfit > 0)
        if not is_good or change + self.cycle_price * more_cycles + misfit - self.misfit.total > allowed:
            self._enter_prices(0)
            return False

        self.is_whole = False
        self.exchange.make()
        self.misfit.accept(misfit)
        self.cost += change * self.period
        self.cycles += more_cycles
        if self.cycles == 1 and self.cost < self.least_cost:
            self.least_cost = self.cost
            for index in range(len(self.best)):
                self.best[index] = self.links.both[index]
        self.is_whole = self.cycles == 1 or len(self.best) > 0
        return True

    def _add_images(self, drops: int) -> bool:
        """And join up the ends. False if the image of a dropped link must stay."""
        self.exchange.count = drops * self.period
        for link in range(drops, self.exchange.count):
            slot = self.images[self.exchange.slots[2 * (link - drops)]]
            other = self.images[self.exchange.slots[2 * (link - drops) + 1]]
            if not self._may_go(slot, other):
                return False
            self._set_link(link, slot, other)
        for first in range(self.period):
            for link in range(first * drops, first * drops + drops):
                end = 2 * link + 1
                following = end + 1 if link + 1 < first * drops + drops else 2 * first * drops
                self.exchange.joined_to[end], self.exchange.joined_to[following] = following, end
                if first > 0 and len(self.price_list.prices) > 0:
                    self.moves[end] = self.price_list.move_between(
                        self.exchange.slots[end], self.exchange.slots[following]
                    )
        return True

    def _enter_prices(self, added: int) -> float:
        """Add the moves at the odd ends, if `added` is 1, and drop the others. With 0, take that back."""
        change: float = 0
        for link in range(self.exchange.count if len(self.price_list.prices) > 0 else 0):
            change += self.price_list.drop(self.moves[2 * link + 1 - added])
            change += self.price_list.add(self.moves[2 * link + added])
        return change

    def _keeps_the_clues(self) -> bool:
        for piece in range(self.exchange.count - 1 if len(self.clues_up_to) > 0 else 0):
            before, last = self.exchange.last_before(piece), self.exchange.last_before(piece + 1)
            stays = self.exchange.shifts[piece] == 0 and self.exchange.signs[piece] == 1
            if not stays and self.clues_up_to[last] > self.clues_up_to[before]:
                return False
        return True
