"""Forced moves in sentences: one for each round of deductions, and one for the dead end that they come to."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterable

from ktsat.core.graph import DARK, LIGHT
from ktsat.core.words import counted, listed
from ktsat.solver.circuit_graph import CircuitGraph
from ktsat.solver.explain.terms import COLOUR_NAMES, colour_tally, move_name, named, opening, terms_of
from ktsat.solver.proofs.forced_moves import DeadEnd, Fact, Trouble, Why

_MOST_ROUNDS_TOLD = 9
_MOST_NAMED = 10  # Squares or moves in one sentence.


class Narrator:
    """An edge at the hub is no move. Where one is used, the tour has an end."""

    def __init__(self, window: CircuitGraph) -> None:
        self.window, self.graph = window, window.graph
        self.square, self.move = terms_of(window.graph)
        self._without_ends: set[int] = set()  # The squares whose colour has been told to have no end.

    def rounds(self, facts: list[Fact]) -> list[str]:
        tell = {
            Why.NO_CHOICE: self._without_choice,
            Why.FULL: self._full,
            Why.LOOP: self._loops,
            Why.COLOUR: self._colours,
        }
        deduced = (fact for fact in facts if fact.why is not Why.GIVEN)
        rounds = [list(group) for _, group in itertools.groupby(deduced, key=lambda fact: fact.round)]
        steps = [" ".join(tell[each[0].why](each)) for each in rounds[:_MOST_ROUNDS_TOLD]]
        if len(rounds) > _MOST_ROUNDS_TOLD:
            untold = len(rounds) - _MOST_ROUNDS_TOLD + 1
            steps[-1] = f"The same rules, {untold:,} times more, give the other {self.move}s that are drawn."
        if self.window.closed and len(self.window.ends):
            closing = self.window.edge_between(*self.window.in_graph(self.window.ends).tolist())
            steps.insert(0, f"The tour returns to its start by {self.moves([closing])}, which is forced.")
        return steps

    def dead_end(self, dead_end: DeadEnd) -> str:
        if dead_end.trouble is Trouble.LOOP:
            return self._early_loop(dead_end.nodes)
        (node,), edges = dead_end.nodes, dead_end.leans_on
        is_crowded = dead_end.trouble is Trouble.TOO_MANY
        if node == self.window.hub and is_crowded:
            return f"That makes ends of {self._squares(self._ends_among(edges))}, but a tour has only two."
        if node == self.window.hub:
            return f"That leaves fewer than two {self.square}s to be the tour's ends."
        square, moves = self._squares([node]), self._moves_among(edges)
        if is_crowded and len(moves) == 2:
            return f"That forces both {self.moves(moves)}, but {square} is an end, and has room for only one."
        if is_crowded:
            return f"That forces {self.moves(moves)}, but {square} has room for only two."
        if len(moves) == len(self._moves_among(self.window.edges_at(node).tolist())):
            return f"That leaves {square} without any {self.move}."
        is_no_end = "" if self.window.closed else "is not an end, and "
        return f"That leaves {square} with only one {self.move}, but it {is_no_end}needs two."

    def moves(self, edges: Iterable[int]) -> str:
        def name(edge: int) -> str:
            graph, ends = self.graph, self.window.in_graph(self.window.ends_of(edge))
            if self.window.hub in self.window.ends_of(edge):
                return f"an end at {named(graph, ends.tolist())}" if len(ends) else "an end elsewhere"
            if len(ends) == 1:
                return f"one more {self.move} of {named(graph, ends.tolist())}"
            return move_name(graph, *graph.names(ends))

        return listed(map(name, edges), most=_MOST_NAMED)

    # The rounds

    def _without_choice(self, facts: list[Fact]) -> Iterable[str]:
        """Each fact leans on the edges that its node has lost."""
        lost = self._by_square(facts)
        ends = [] if self.window.closed else [node for node in lost if not self._ends_among(lost[node])]
        others = [node for node in lost if node not in ends]

        def left(nodes: list[int]) -> str:
            return " left" if any(self._moves_among(lost[node]) for node in nodes) else ""

        if ends:
            yield f"{self._have(ends)} only one {self.move}{left(ends)}, which is forced, and the tour ends there."
        if others:
            moves = f"two {self.move}s{left(others)}{self._why_no_ends(others)}"
            yield f"{self._have(others)} only {moves}, so both {self.move}s are forced."
        if at_hub := [fact.edge for fact in facts if fact.node == self.window.hub]:
            yield f"Only two places are left for the tour's ends, which forces {self.moves(at_hub)}."

    def _why_no_ends(self, nodes: list[int]) -> str:
        if self.window.closed:
            return ""
        verb, not_ends = ("is", "not an end") if len(nodes) == 1 else ("are", "not ends")
        if not self._without_ends.issuperset(nodes):
            return f", and {verb} {not_ends}"
        return f", and being {self._colour_of(nodes[0])} {verb} {not_ends}"

    def _colour_of(self, node: int) -> str:
        return COLOUR_NAMES[int(self.graph.colour(int(self.window.members[node])))]

    def _full(self, facts: list[Fact]) -> Iterable[str]:
        """Each fact leans on the two edges that its node uses."""
        used = self._by_square(facts)
        ends = [node for node in used if self._ends_among(used[node])]
        if ends:
            yield f"{self._have(ends)} the one {self.move} of an end now, which rules out any other there."
        if others := [node for node in used if node not in ends]:
            yield f"{self._have(others)} two forced {self.move}s now, which rules out any other there."
        if at_hub := next((fact for fact in facts if fact.node == self.window.hub), None):
            both = self._squares(self._ends_among(at_hub.leans_on))
            yield f"The tour's two ends are {both}, so no other {self.square} is one."

    def _loops(self, facts: list[Fact]) -> Iterable[str]:
        """Each fact leans on the path that its edge would close."""
        ending = [fact.edge for fact in facts if self._ends_among([fact.edge, *fact.leans_on])]
        closing = [fact.edge for fact in facts if fact.edge not in ending]
        for edges, harm in ((closing, "close a loop that misses"), (ending, "finish the tour, and miss")):
            if edges:
                each = "It" if len(edges) == 1 else "Each"
                yield f"Rule out {self.moves(edges)}. {each} would {harm} some {self.square}s."

    def _colours(self, facts: list[Fact]) -> Iterable[str]:
        """Each fact leans on the end that its colour has already, if it may have one."""
        graph = self.graph
        colour = int(graph.colour(self.window.in_graph(self._ends_among([facts[0].edge]))[0]))
        other = LIGHT + DARK - colour
        yield f"A {graph.mover} changes colour with every move, and there are {colour_tally(graph, other)}."
        if ends := self._ends_among(facts[0].leans_on):
            its_end = f"its {COLOUR_NAMES[colour]} end is {self._squares(ends)}"
            yield f"So the tour has one end on each colour, and {its_end}."
        else:
            self._without_ends.update(self._ends_among(fact.edge for fact in facts))
            yield f"So both ends of the tour are {COLOUR_NAMES[other]}."

    def _early_loop(self, nodes: list[int]) -> str:
        visited = len(self.window.in_graph(nodes))
        if visited == self.graph.size:
            return f"The forced {self.move}s close a loop of all the {self.square}s, so the tour has no ends."
        what = "join the tour's two ends after" if self.window.hub in nodes else "close a loop of"
        missed = self.graph.size - visited
        return f"The forced {self.move}s {what} {counted(visited, self.square)}, and leave out the other {missed:,}."

    # Their parts

    def _by_square(self, facts: list[Fact]) -> dict[int, tuple[int, ...]]:
        deciding = {fact.node: fact.leans_on for fact in facts if fact.node is not None}
        return {node: deciding[node] for node in sorted(deciding) if node != self.window.hub}

    def _moves_among(self, edges: Iterable[int]) -> list[int]:
        return [edge for edge in edges if edge < self.window.move_count]

    def _ends_among(self, edges: Iterable[int]) -> list[int]:
        """The squares that these edges join to the hub."""
        return sorted(int(self.window.tails[edge]) for edge in edges if edge >= self.window.move_count)

    def _squares(self, nodes: Collection[int]) -> str:
        return named(self.graph, self.window.in_graph(list(nodes)).tolist(), _MOST_NAMED)

    def _have(self, nodes: list[int]) -> str:
        """It begins a sentence."""
        return f"{opening(self._squares(nodes))} {'has' if len(nodes) == 1 else 'each have'}"
