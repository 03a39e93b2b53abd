"""Random graphs, boxes and twisted boards, and a brute force for them. It shares no arithmetic with ktsat."""

import functools
import itertools
import json
import random
from dataclasses import dataclass, field

import networkx as nx
import numpy as np

import ktsat
from ktsat import checker
from ktsat.formats.document import document_text

PIECES = [
    [(1, 2)],
    [(1, 2)],
    [(0, 1)],
    [(0, 1)],
    [(1, 1), (0, 1)],
    [(1, 2), (0, 1)],
    [(1, 1), (1, 2)],
    [(2, 3)],
]
# Names that are false, that cannot be sorted together, or that a proof might take for something else.
NAMES = [0, "", "hub", "0", (0, 0), ("hub",), frozenset([1]), 2.5, -1, "a1", (1, (2, "x")), "1,2"]


def box_moves(cells, leaps):
    """Two squares are joined if they agree along one axis, and differ by a leap along the others."""
    graph = nx.Graph()
    graph.add_nodes_from(map(tuple, np.argwhere(cells).tolist()))
    gaps = [sorted((0, *leap)) for leap in leaps]
    for a, b in itertools.combinations(graph, 2):
        if sorted(abs(x - y) for x, y in zip(a, b, strict=True)) in gaps:
            graph.add_edge(a, b)
    return graph


def surface_moves(cells, leaps, wrap):
    """Each leap is walked one cell at a time: first up or down, and then sideways."""
    rows, cols = cells.shape
    graph = nx.Graph()
    graph.add_nodes_from(map(tuple, np.argwhere(cells).tolist()))

    def landing(row, col, down, right):
        row += down
        if wrap in ("torus", "klein"):
            row %= rows
        for _ in range(abs(right)):
            col += 1 if right > 0 else -1
            if col in (-1, cols):
                col = cols - 1 if col == -1 else 0
                if wrap in ("mobius", "klein"):
                    row = rows - 1 - row
        return row, col

    for square, leap in itertools.product(list(graph), leaps):
        for a, b in (leap, leap[::-1]):
            for down, right in itertools.product((a, -a), (b, -b)):
                other = landing(*square, down, right)
                if other in graph and other != square:
                    graph.add_edge(square, other)
    return graph


@dataclass
class Question:
    moves: nx.Graph
    board: object  # As ktsat is given it.
    options: dict = field(default_factory=dict)
    closed: bool = False
    start: object = None
    end: object = None
    use: list = field(default_factory=list)
    avoid: list = field(default_factory=list)

    def problem(self):
        asked = {key: getattr(self, key) for key in ("closed", "start", "end", "use", "avoid")}
        return ktsat.Problem(self.board, **self.options, **asked)

    def accepts(self, tour):
        tour = list(tour)
        steps = list(itertools.pairwise([*tour, tour[0]] if self.closed else tour))
        made = set(map(frozenset, steps))
        return (
            len(tour) == len(self.moves)
            and set(tour) == set(self.moves)
            and (len(tour) > 2 or not self.closed)
            and all(self.moves.has_edge(*step) for step in steps)
            and self.start in (None, tour[0])
            and self.end in (None, tour[-1])
            and made.issuperset(map(frozenset, self.use))
            and made.isdisjoint(map(frozenset, self.avoid))
        )

    def solvable(self):
        use, avoid = set(map(frozenset, self.use)), set(map(frozenset, self.avoid))

        @functools.cache
        def can_finish(first, here, left, unmade):
            if not left and self.closed:
                back = frozenset((here, first))
                closes = len(self.moves) > 2 and self.moves.has_edge(here, first) and back not in avoid
                return closes and self.end in (None, here) and unmade <= {back}
            if not left:
                return self.end in (None, here) and not unmade
            onward = {there: frozenset((here, there)) for there in self.moves[here] if there in left}
            return any(
                can_finish(first, there, left - {there}, unmade - {move})
                for there, move in onward.items()
                if move not in avoid
            )

        firsts = list(self.moves) if self.start is None else [self.start]
        if self.closed:
            firsts = firsts[:1]
        return any(can_finish(each, each, frozenset(self.moves) - {each}, frozenset(use)) for each in firsts)


def random_graph(seed):
    chance = random.Random(seed)
    size = chance.randint(1, 10)
    graph = nx.gnm_random_graph(size, chance.randint(size - 1, 2 * size), seed=chance)
    graph = nx.relabel_nodes(graph, dict(enumerate(chance.sample(NAMES, size))))
    return _with_rules(chance, Question(graph, graph))


def random_box(seed):
    chance = random.Random(seed)
    leaps = chance.choice(PIECES)
    shape = chance.sample([chance.randint(1, 2), chance.randint(2, 3), chance.randint(2, 4)], 3)
    cells = _with_holes(chance, shape, 16 if len(leaps) == 1 else 10)
    question = Question(box_moves(cells, leaps), ktsat.Board.from_array(cells), {"piece": leaps})
    return _with_rules(chance, question)


def random_twisted(seed):
    chance = random.Random(seed)
    leaps, wrap = chance.choice(PIECES), chance.choice(["mobius", "klein"])
    cells = _with_holes(chance, (chance.randint(1, 5), chance.randint(1, 5)), 11)
    options = {"piece": leaps, "wrap": wrap}
    question = Question(surface_moves(cells, leaps, wrap), ktsat.Board.from_array(cells), options)
    return _with_rules(chance, question)


def _with_holes(chance, shape, most):
    cells = np.zeros(shape, dtype=bool)
    size = min(most, max(1, cells.size - chance.choice([0, 0, 1, 2])))
    cells.flat[chance.sample(range(cells.size), size)] = True
    return cells


def _with_rules(chance, question):
    nodes, edges = list(question.moves), list(question.moves.edges)
    chance.shuffle(nodes)
    chance.shuffle(edges)
    question.closed = chance.random() < 0.5
    if chance.random() < 0.35:
        question.start = nodes[0]
    if edges and chance.random() < 0.25:
        if question.closed:
            question.start, question.end = edges.pop()
        else:
            question.end = nodes[1]
    if chance.random() < 0.3:
        question.use = edges[: chance.randint(1, 3)]
    if chance.random() < 0.3:
        question.avoid = edges[3 : chance.randint(4, 6)]
    return question


def assert_checked_alone(result):
    """The stand-alone checker bears the answer out, from the document's text alone."""
    verdict = checker.check_document(json.loads("".join(document_text(result))))
    assert verdict.startswith("Proved" if result.status == "impossible" else "Verified")
    assert result.evidence == "checked"
