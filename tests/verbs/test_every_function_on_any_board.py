"""Every public function, on a graph with awkward names, in a box and on a Klein bottle."""

import importlib.util
import itertools
from concurrent.futures import ThreadPoolExecutor

import networkx as nx
import pytest

import ktsat

NAMES = [0, "hub", frozenset({1, 2}), (3, "x"), "", -7]


def prism():
    return nx.relabel_nodes(nx.circular_ladder_graph(3), dict(enumerate(NAMES)))


def klein_bottle():
    network = nx.grid_2d_graph(3, 3)
    network.add_edges_from(((0, col), (2, col)) for col in range(3))
    network.add_edges_from(((row, 2), (2 - row, 0)) for row in range(3))
    return network


# A board as users give it, the keywords that go with it, and its graph as NetworkX builds it.
BOARDS = {
    "graph": (prism(), {}, prism()),
    "box": ("2x2x2", {"piece": "wazir"}, nx.hypercube_graph(3)),
    "klein": ("3x3", {"piece": "wazir", "wrap": "klein"}, klein_bottle()),
}


class Visit:
    """One method for each public function."""

    def __init__(self, board, question, network, folder):
        self.board, self.question, self.network, self.folder = board, question, network, folder
        self.first = next(iter(network))
        paths = [(node,) for node in network]
        for _ in range(len(network) - 1):
            paths = [(*path, node) for path in paths for node in network[path[-1]] if node not in path]
        self.every = paths

    def ask(self, verb, *arguments, **more):
        return verb(self.board, *arguments, **self.question, **more)

    def show(self, result):
        """It prints, draws, and comes back from its document as it was."""
        assert result.headline in " ".join(str(result).split())
        ktsat.save(result, self.folder / "answer.svg")
        ktsat.save(result, self.folder / "answer.json")
        assert ktsat.check(self.folder / "answer.json").status != "faulty"
        opened = ktsat.draw(self.folder / "answer.json")
        assert (opened.status, len(opened.tour or ())) == (result.status, len(result.tour or ()))
        assert str(opened)
        return result

    def solve(self):
        result = self.show(self.ask(ktsat.solve, start=self.first, unique=True))
        assert {tuple(result.tour), tuple(result.second)} <= set(self.every)
        assert result.tour[0] == self.first

    def prove(self):
        avoid = list(self.network.edges(self.first))[1:]
        result = self.show(self.ask(ktsat.prove, closed=True, avoid=avoid))
        assert (result.status, result.evidence) == ("impossible", "checked")

    def move_graph(self):
        assert nx.utils.graphs_equal(nx.Graph(list(self.ask(ktsat.move_graph).edges)), self.network)

    def build_model(self):
        model = self.ask(ktsat.build_model)
        model.cp_model.add(model.step(self.first) == 3)
        assert self.show(ktsat.solve(model)).tour[2] == self.first

    def count(self):
        assert self.show(self.ask(ktsat.count, directed=True)).value == len(self.every)

    def tours(self):
        listed = {tuple(tour) for tour in self.ask(ktsat.tours, start=self.first)}
        assert listed == {tour for tour in self.every if tour[0] == self.first}

    def starts(self):
        ends = self.show(self.ask(ktsat.starts, start=self.first)).starts
        assert set(ends) == {tour[-1] for tour in self.every if tour[0] == self.first}

    def optimize(self):
        best = self.show(self.ask(ktsat.optimize, "longest", workers=1))
        assert tuple(best.tour) in self.every

    def repair(self):
        avoid = list(self.network.edges(self.first))
        assert self.show(self.ask(ktsat.repair, avoid=avoid)).remove == (self.first,)

    def puzzle(self):
        made = self.show(self.ask(ktsat.puzzle))
        assert [tuple(tour) for tour in ktsat.tours(made.problem)] == [tuple(made.tour)]

    def booklet(self):
        (made,) = self.ask(ktsat.booklet, count=1).puzzles
        assert [tuple(tour) for tour in ktsat.tours(made.problem)] == [tuple(made.tour)]

    def hint(self):
        tour = self.every[0]
        assert self.show(self.ask(ktsat.hint, clues=dict(enumerate(tour[:-1], 1)))).squares == tour[-1:]
        stranger = next(node for node in tour[1:] if not self.network.has_edge(tour[0], node))
        lost = self.show(self.ask(ktsat.hint, clues={1: tour[0], 2: stranger}))
        assert (lost.step, lost.evidence) == (2, "checked")

    def teach(self):
        lesson = self.show(ktsat.teach("warnsdorff", self.board, **self.question))
        assert all(self.network.has_edge(a.square, b.square) for a, b in itertools.pairwise(lesson.steps))
        opened = ktsat.draw(self.folder / "answer.json")
        assert [(step.why, len(step.onward)) for step in opened.steps] == [
            (step.why, len(step.onward)) for step in lesson.steps
        ]
        ktsat.save(lesson, self.folder / "lesson.html")

    def explore(self):
        if not importlib.util.find_spec("anywidget"):
            pytest.skip("the live board needs the notebook extra")
        if self.question.get("wrap"):
            assert self.ask(ktsat.explore).wait(60).status == "found"
            return
        with pytest.raises(ktsat.InputError, match="explore shows only a flat board"):
            self.ask(ktsat.explore)

    def check(self):
        tour = list(self.every[0])
        assert ktsat.check(tour, self.board, **self.question).status == "valid"
        assert ktsat.check(tour[:-1], self.board, **self.question).status == "faulty"

    def survey(self):
        with ThreadPoolExecutor(1) as executor:
            tally = self.ask(ktsat.survey, remove=1, closed=True, executor=executor).tally
        # Less any one node, the cube has more of one colour, and the other two still have a circuit.
        assert set(tally) == {"impossible" if nx.is_bipartite(self.network) else "found"}

    def theorem(self):
        with pytest.raises(ktsat.InputError, match="whole rectangles"):
            ktsat.theorem(board=self.board)

    def export(self):
        self.ask(ktsat.export, "graphml", self.folder / "board.graphml")
        assert nx.is_isomorphic(nx.read_graphml(self.folder / "board.graphml"), self.network)

    def saved(self):
        result = self.ask(ktsat.solve)
        ktsat.save(result, self.folder / "tour.json")
        return self.folder / "tour.json"

    def save(self):
        assert ktsat.check(self.saved(), self.board, **self.question).status == "valid"

    def plot(self):
        from matplotlib.figure import Figure

        ax = ktsat.plot(self.ask(ktsat.solve), Figure().subplots())
        ax.figure.savefig(self.folder / "tour.svg")
        assert (self.folder / "tour.svg").read_text().count("<path") > 10

    def draw(self):
        assert ktsat.draw(self.saved()).evidence == "checked"

    def read(self):
        assert nx.is_isomorphic(ktsat.move_graph(ktsat.read(self.saved())), self.network)

    def parse(self):
        assert nx.is_isomorphic(ktsat.move_graph(ktsat.parse(self.saved().read_text())), self.network)


@pytest.mark.parametrize("kind", BOARDS)
@pytest.mark.parametrize("function", [name for name in ktsat.__all__ if name.islower()])
def test_every_function_takes_every_board(function, kind, tmp_path):
    getattr(Visit(*BOARDS[kind], tmp_path), function)()
