"""optimize, repair, puzzle, hint, teach and build_model on graphs, boxes and twisted boards."""

import itertools
import math
import random
from dataclasses import dataclass
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest
from sweeps import quick_then_slow

import ktsat
from ktsat.core.goal_values import goal_value
from ktsat.runtime.budget import Budget
from ktsat.solver.local_search.annealer import Annealer
from ktsat.solver.local_search.costs import crossings, turns
from ktsat.verbs.optimize.long_paths import deep_path

KNIGHT, WAZIR, KING = [(1, 2)], [(0, 1)], [(0, 1), (1, 1)]
ODD_NAMES = [0, "hub", frozenset({1, 2}), (3, "x"), "", -7, "_hub", (0, 0), 2.5]
QUICKLY = {"workers": 1}


@dataclass
class Solid:
    """A box or a twisted board, with an arithmetic of its own. Past a seam lie copies of the board."""

    shape: tuple
    leaps: list
    wrap: str | None = None
    holes: tuple = ()

    def cells(self):
        return list(itertools.product(*map(range, self.shape)))

    def copies(self, square, laps=1):
        if self.wrap is None:
            return [square]
        (rows, cols), (row, col) = self.shape, square
        around = range(-laps, laps + 1)
        return [
            ((rows - 1 - row if across % 2 else row) + down * rows, col + across * cols)
            for across in around
            for down in (around if self.wrap == "klein" else [0])
        ]

    def shifts(self, a, b):
        shifts = [tuple(y - x for x, y in zip(a, copy, strict=True)) for copy in self.copies(b, 3)]
        lengths = [[0] * (len(a) - 2) + list(leap) for leap in self.leaps]
        return [shift for shift in shifts if sorted(map(abs, shift)) in lengths]

    def network(self, with_holes=False):
        squares = [cell for cell in self.cells() if with_holes or cell not in self.holes]
        network = nx.Graph()
        network.add_nodes_from(squares)
        network.add_edges_from(pair for pair in itertools.combinations(squares, 2) if self.shifts(*pair))
        return network

    def problem(self, **question):
        board = ktsat.Board.from_array(np.ones(self.shape)).without(self.holes)
        return ktsat.Problem(board, piece=self.leaps, wrap=self.wrap, **question)

    def turns(self, path, closed):
        ring = [*path, *path[:2]] if closed else path
        bends = 0
        for before, here, after in zip(ring, ring[1:], ring[2:], strict=False):
            (back,), (on,) = self.shifts(here, before), self.shifts(here, after)
            bends += back != tuple(-part for part in on)
        return bends

    def crossings(self, path, closed):
        moves = itertools.pairwise([*path, path[0]] if closed else path)
        return sum(self.cross(*pair) for pair in itertools.combinations(moves, 2))

    def cross(self, one, other):
        ((a, b),), ((c, d),) = self.shifts(*one), self.shifts(*other)
        for row, col in self.copies(other[0], 2):
            down = -c if col // self.shape[1] % 2 else c
            e, f = row - one[0][0], col - one[0][1]
            area = a * d - b * down
            if area and 0 < Fraction(e * d - f * down, area) < 1 and 0 < Fraction(e * b - f * a, area) < 1:
                return True
        return False


def paths(network, closed):
    stack = [(node,) for node in network]
    while stack:
        path = stack.pop()
        if not closed or (len(path) > 2 and network.has_edge(path[-1], path[0])):
            yield path
        stack += [(*path, node) for node in network[path[-1]] if node not in path]


def tours(network, closed):
    return [path for path in paths(network, closed) if len(path) == len(network)]


def is_path(network, path, closed):
    path = list(path)
    ring = [*path, path[0]] if closed else path
    return len(set(path)) == len(path) and all(network.has_edge(*move) for move in itertools.pairwise(ring))


def odd_graph(seed, density=0.4):
    chance = random.Random(seed)
    names = chance.sample(ODD_NAMES, chance.randint(4, 8))
    network = nx.Graph()
    network.add_nodes_from(names)
    network.add_edges_from(pair for pair in itertools.combinations(names, 2) if chance.random() < density)
    return network


def random_solid(seed):
    """One on which no two leaps make the same move."""
    chance = random.Random(seed)
    shape, leaps, wrap, size = chance.choice(
        [
            ((2, 2, 3), WAZIR, None, 10),
            ((2, 2, 3), KING, None, 7),
            ((2, 3, 3), KNIGHT, None, 14),
            ((3, 3), KING, "mobius", 7),
            ((3, 3), KING, "klein", 6),
            ((3, 4), WAZIR, "klein", 10),
            ((3, 5), KNIGHT, "mobius", 10),
            ((5, 5), KNIGHT, "klein", 10),
        ]
    )
    solid = Solid(shape, leaps, wrap)
    solid.holes = tuple(chance.sample(solid.cells(), math.prod(shape) - size))
    return solid


def any_board(seed, closed, density=0.4):
    """A question, and its graph by the brute force."""
    if seed % 2 == 0:
        network = odd_graph(seed, density)
        return ktsat.Problem(network, closed=closed), network
    solid = random_solid(seed)
    return solid.problem(closed=closed), solid.network()


# optimize


@pytest.mark.parametrize("seed", quick_then_slow(range(40), 4))
def test_the_longest_path(seed):
    closed = seed % 3 == 0
    problem, network = any_board(seed, closed)
    most = max(map(len, paths(network, closed)), default=None)
    best = ktsat.optimize(problem, "longest", **QUICKLY)
    if most is None:
        assert best.status == "impossible"
    else:
        assert (len(best.tour), best.optimal) == (most, True)
        assert is_path(network, best.tour, closed)


@pytest.mark.parametrize("seed", quick_then_slow(range(5), 2))
def test_the_best_turns_and_crossings(seed):
    solid, closed = random_solid(seed), seed % 2 == 0
    every = tours(solid.network(), closed)
    if closed:
        every = [tour for tour in every if tour[0] == min(tour)]
    wanted = {"fewest-turns": min((solid.turns(tour, closed) for tour in every), default=None)}
    if solid.wrap:
        crossings = [solid.crossings(tour, closed) for tour in every if tour[0] < tour[-1]]
        wanted["fewest-crossings"] = min(crossings, default=None)
        wanted["most-crossings"] = max(crossings, default=None)
    for goal, value in wanted.items():
        assert ktsat.optimize(solid.problem(closed=closed), goal, **QUICKLY).value == value, goal


@pytest.mark.parametrize(
    "solid", [Solid((2, 5), KNIGHT, "mobius"), Solid((3, 3), KING, "klein", ((0, 1), (1, 1), (1, 0), (2, 2)))]
)
def test_the_longest_uncrossed_path_on_a_twisted_board(solid):
    every = sorted(paths(solid.network(), False), key=len, reverse=True)
    longest = next(path for path in every if solid.crossings(path, False) == 0)
    best = ktsat.optimize(solid.problem(), "longest-uncrossed", **QUICKLY)
    assert (best.value, best.optimal) == (len(longest) - 1, True)
    assert solid.crossings(list(best.tour), False) == 0


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
@pytest.mark.parametrize("shape", [(4, 1), (3, 2), (4, 3), (4, 4), (2, 6)])
def test_where_two_leaps_make_one_move_a_tour_and_its_reverse_have_one_value(shape, wrap):
    problem = Solid(shape, KNIGHT + WAZIR, wrap).problem()
    order = ktsat.solve(problem).tour.cells
    for goal in ("fewest-turns", "most-crossings"):
        instance = problem.replace(goal=goal).instance
        assert goal_value(instance, order) == goal_value(instance, order[::-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("solid", "goal"),
    [
        (Solid((3, 5, 6), KNIGHT), "fewest-turns"),
        (Solid((8, 8, 8), KNIGHT), "fewest-turns"),
        *itertools.product(
            [Solid((6, 5), KNIGHT, "mobius"), Solid((7, 6), KNIGHT, "klein")],
            ["fewest-turns", "fewest-crossings", "most-crossings"],
        ),
    ],
)
def test_annealing_gains_just_what_it_says(solid, goal):
    problem = solid.problem(closed=True)
    first = ktsat.solve(problem).tour
    sign = -1 if goal == "most-crossings" else 1
    cost = turns(problem.graph) if goal == "fewest-turns" else crossings(problem.graph, sign)
    annealer = Annealer(problem.instance, first.cells, cost, Budget())
    annealer.anneal(problem.graph.nodes(), 300, 0.5, 0.1)
    count = solid.turns if goal == "fewest-turns" else solid.crossings
    before, after = count(list(first), True), count(problem.graph.names(annealer.order()), True)
    assert sign * (after - before) == annealer.cost < 0
    assert goal_value(problem.replace(goal=goal).instance, annealer.order()) == after


@pytest.mark.parametrize("goal", ["fewest-turns", "fewest-crossings", "most-crossings", "longest-uncrossed"])
def test_a_goal_that_makes_no_sense_is_refused_even_without_a_tour(goal):
    with pytest.raises(ktsat.InputError, match=f"{goal} makes no sense on a graph"):
        ktsat.optimize(nx.star_graph(3), goal)
    if goal != "fewest-turns":
        with pytest.raises(ktsat.InputError, match=f"{goal} makes no sense in a box"):
            ktsat.optimize(ktsat.Board.box(2, 2, 2), goal)


def test_a_search_in_depth_finds_a_trees_longest_path_and_a_long_loop():
    tree = nx.random_labeled_tree(500, seed=1)
    longest = ktsat.Problem(tree, goal="longest")
    assert len(deep_path(longest.instance, Budget())) == nx.diameter(tree, usebounds=True) + 1
    way = nx.shortest_path(tree, 7, 300)
    assert deep_path(longest.replace(start=7, end=300).instance, Budget()).tolist() == way
    assert deep_path(longest.replace(closed=True).instance, Budget()) is None
    tree.add_edge(7, 300)
    for start in (None, way[2]):
        loop = ktsat.Problem(tree, goal="longest", closed=True, start=start)
        assert set(deep_path(loop.instance, Budget()).tolist()) == set(way)
    assert ktsat.repair(nx.star_graph(500)).value == 498


# repair


@pytest.mark.parametrize("seed", quick_then_slow(range(40), 4))
def test_the_smallest_repair(seed):
    closed = seed % 3 == 0
    problem, network = any_board(seed, closed)
    keep = list(network)[: seed % 4 // 2]
    most = max((len(path) for path in paths(network, closed) if set(keep) <= set(path)), default=None)
    mended = ktsat.repair(problem, keep=keep)
    if most is None:
        assert mended.status == "impossible"
        return
    assert (len(mended.remove), mended.optimal, mended.evidence) == (len(network) - most, True, "checked")
    assert set(mended.tour) == set(network) - set(mended.remove)
    assert is_path(network, mended.tour, closed)


@pytest.mark.parametrize("change", ["add", "either"])
@pytest.mark.parametrize(
    "solid",
    [
        Solid((2, 2, 3), WAZIR, None, ((0, 0, 1), (1, 1, 1), (1, 0, 0))),
        Solid((2, 5), KNIGHT, "mobius", ((0, 0), (1, 3), (0, 2))),
        Solid((3, 3), WAZIR, "klein", ((0, 0), (1, 1), (2, 1), (1, 2))),
    ],
)
def test_filling_holes(solid, change):
    squares = set(solid.network())
    loops = {frozenset(path) for path in paths(solid.network(with_holes=True), True)}
    fewest = min(len(squares ^ loop) for loop in loops if change == "either" or squares <= loop)
    mended = ktsat.repair(solid.problem(closed=True), change=change)
    assert mended.value == fewest > 0
    assert set(mended.tour) == squares - set(mended.remove) | set(mended.add)


def test_a_square_with_a_move_to_avoid_can_be_removed(tmp_path):
    mended = ktsat.repair("2x2", piece="wazir", avoid=["0,0:0,1", "0,0:1,0"])
    assert (mended.remove, mended.evidence) == (((0, 0),), "checked")
    ktsat.save(mended, tmp_path / "repair.json")
    assert ktsat.check(tmp_path / "repair.json").status == "valid"


def test_a_graph_only_loses_nodes():
    with pytest.raises(ktsat.InputError, match="cannot add to a graph"):
        ktsat.repair(nx.star_graph(3), change="add")
    mended = ktsat.repair(nx.star_graph(3), change="either", keep=[1, "2"])
    assert (mended.remove, mended.add) == ((3,), ())
    assert mended.headline.endswith("remove 1 node.")


@pytest.mark.slow
def test_large_boards_are_repaired():
    network = nx.relabel_nodes(nx.grid_2d_graph(31, 31), str)
    network.add_edges_from([("spur", "(5, 5)"), ("far", "away")])
    avoid = [("spur", "(5, 5)"), ("(9, 9)", "(9, 10)")]
    mended = ktsat.repair(network, closed=True, avoid=avoid, start="(30, 30)")
    assert (mended.value, mended.optimal) == (4, True)
    assert is_path(network, mended.tour, True)
    assert ktsat.optimize(network, "longest", closed=True).value == 31 * 31 - 1
    assert ktsat.repair(ktsat.Board.box(9, 9, 9), closed=True).value == 1
    for solid in (Solid((10, 9, 9), KNIGHT), Solid((30, 31), KNIGHT, "mobius")):
        solid.holes = tuple(cell for cell in solid.cells() if sum(cell) % 2 == 0)[::100]
        mended = ktsat.repair(solid.problem(closed=True), change="add")
        assert (set(mended.add), mended.optimal) == (set(solid.holes), True)


# Puzzles and hints


def fitting(every, clues):
    return [tour for tour in every if all(tour[step - 1] == node for step, node in clues.items())]


@pytest.mark.parametrize("seed", quick_then_slow(range(40), 4))
def test_a_puzzle_has_one_solution(seed):
    closed = seed % 3 == 0
    problem, network = any_board(seed, closed, density=0.6)
    every = tours(network, closed)
    made = ktsat.puzzle(problem, seed=seed)
    if not every:
        assert made.status == "impossible"
        return
    clues = dict(made.problem.clues)
    if made.problem.start is not None:
        clues[1] = made.problem.start
    assert fitting(every, clues) == [tuple(made.tour)]
    assert ktsat.solve(made.problem, unique=True).unique


@pytest.mark.parametrize("seed", quick_then_slow(range(40), 4))
def test_hints_and_second_solutions(seed):
    closed, chance = seed % 3 == 0, random.Random(seed)
    problem, network = any_board(seed, closed, density=0.6)
    every = tours(network, closed)
    walked = chance.choice([path for path in paths(network, False) if 1 < len(path) < len(network)])
    clues = dict(enumerate(walked, 1))
    left = fitting(every, clues)
    assert ktsat.solve(problem, clues=clues, unique=True).unique == (len(left) == 1)
    hint = ktsat.hint(problem, clues=clues)
    if left:
        assert set(hint.squares) == {tour[hint.step - 1] for tour in left}
    elif every:
        lost = next(step for step in clues if not fitting(every, dict(enumerate(walked[:step], 1))))
        assert (hint.status, hint.step, hint.squares) == ("impossible", lost, (walked[lost - 1],))
    else:
        assert (hint.status, hint.step) == ("impossible", None)


@pytest.mark.parametrize("symmetry", ["half-turn", "mirror"])
@pytest.mark.parametrize("solid", [Solid((2, 2, 3), WAZIR), Solid((3, 4), WAZIR, "klein")])
def test_a_symmetric_puzzle_has_one_solution(solid, symmetry):
    made = ktsat.puzzle(solid.problem(closed=True, symmetry=symmetry))
    model = ktsat.build_model(made.problem)
    model.cp_model.add_bool_or([~model.arcs[move] for move in itertools.pairwise(made.tour)])
    assert ktsat.solve(model).status == "impossible"


@pytest.mark.parametrize("names", ["abcdefghij", range(1, 11)])
def test_the_puzzle_of_a_graph_reads_back_from_text(names, tmp_path):
    made = ktsat.puzzle(nx.relabel_nodes(nx.petersen_graph(), dict(enumerate(names))))
    ktsat.save(made, tmp_path / "puzzle.txt")
    assert ktsat.read(tmp_path / "puzzle.txt") == made.problem


def test_an_invented_shape_has_no_layers(cli):
    assert "an invented shape is flat" in cli("puzzle", "--shape", "8", "--layers", "2").err


def test_a_hint_speaks_of_nodes_and_edges():
    ring = nx.cycle_graph(["a", "b", "c", "d", "e"])
    assert "the only free node an edge from step" in ktsat.hint(ring, clues={1: "a", 2: "b"}).reason
    assert "It is no edge from step 1." in ktsat.hint(ring, clues={1: "a", 2: "c"}).reason


# teach


@pytest.mark.parametrize("tie_break", ["outward", "first", "look-ahead", "random"])
@pytest.mark.parametrize("seed", quick_then_slow(range(16), 2))
def test_warnsdorff_takes_the_fewest_onward_moves(seed, tie_break):
    problem, network = any_board(seed, False, density=0.6)
    start = 0 if 0 in network else list(network)[-1]
    lesson = ktsat.teach("warnsdorff", problem, tie_break=tie_break, start=start)
    path = [step.square for step in lesson.steps]
    assert path[0] == start
    assert set(network[path[-1]]) <= set(path)
    for walked, step in enumerate(lesson.steps[1:], 1):
        seen = set(path[:walked])
        counts = {node: len(set(network[node]) - seen) for node in set(network[path[walked - 1]]) - seen}
        assert counts[step.square] == min(counts.values())
        assert {each[0] if len(each) == 2 else each[:-1]: each[-1] for each in step.onward} == counts
    assert lesson.tour_exists == any(tour[0] == start for tour in tours(network, False))


@pytest.mark.parametrize("seed", range(10))
def test_onward_moves_keep_to_the_edges_that_are_not_avoided(seed):
    network = nx.gnp_random_graph(12, 0.6, seed=seed)
    chance = random.Random(seed)
    avoid = chance.sample(list(network.edges), 8)
    lesson = ktsat.teach("warnsdorff", network, avoid=avoid, tie_break="look-ahead")
    network.remove_edges_from(avoid)
    for before, step in itertools.pairwise(lesson.steps):
        in_reach = list(network[before.square])
        network.remove_node(before.square)
        assert dict(step.onward) == dict(network.degree(in_reach))


@pytest.mark.slow
def test_a_node_of_many_edges_is_not_counted_at_every_step():
    assert ktsat.teach("warnsdorff", nx.wheel_graph(30_000), start=1, time_limit=30).status == "found"


def test_outward_on_a_graph_and_in_a_box():
    network = ktsat.move_graph("6x6")
    unplaced = ktsat.teach("warnsdorff", nx.Graph(network.edges))
    assert (
        "nodes tie with 5 onward edges. They are equally many edges from the start" in unplaced.steps[1].why
    )
    nx.set_node_attributes(network, {(row, col): (col, -row) for row, col in network}, "pos")
    assert list(ktsat.teach("warnsdorff", network).tour) == list(ktsat.teach("warnsdorff", "6x6").tour)
    steps = ktsat.teach("warnsdorff", ktsat.Board.box(3, 4, 5)).steps
    for step in steps[1:]:
        tied = [each[:-1] for each in step.onward if each[-1] == min(other[-1] for other in step.onward)]
        assert step.square == max(tied, key=lambda square: math.dist(square, (1, 1.5, 2)))


def test_diamonds_need_the_plain_board():
    twisted = ktsat.Problem(ktsat.Board.rectangle(8, 8), wrap="klein")
    for board in (ktsat.move_graph("8x8"), ktsat.Board.box(1, 8, 8), twisted):
        with pytest.raises(ktsat.InputError, match="plain 8x8 board"):
            ktsat.teach("diamonds", board)


# build_model


@pytest.mark.parametrize("seed", quick_then_slow(range(40), 6))
def test_a_model_in_the_users_own_names(seed):
    closed = seed % 3 == 0
    problem, network = any_board(seed, closed, density=0.7)
    chance = random.Random(seed)
    used, removed = chance.sample(list(network.edges), 2)
    node = chance.choice(list(network))
    model = ktsat.build_model(problem)
    assert set(model.graph) - {model.hub} == set(network)
    assert model.hub not in network
    model.cp_model.add(model.uses(*used) == 1)
    model.cp_model.add(model.step(node) == 2)
    model.graph.remove_edge(*removed)
    network.remove_edge(*removed)
    wanted = [
        tour
        for tour in tours(network, closed)
        if tour[1] == node and set(used) in map(set, itertools.pairwise([*tour, tour[0]] if closed else tour))
    ]
    result = ktsat.solve(model)
    assert tuple(result.tour) in wanted if wanted else result.status == "impossible"


def test_a_node_may_be_called_hub():
    model = ktsat.build_model(nx.cycle_graph(["hub", 0, "_hub", (1, 2)]))
    model.cp_model.add(model.arcs[model.hub, "hub"] == 1)
    model.cp_model.add(model.uses(0, model.hub) == 1)
    assert list(ktsat.solve(model).tour) == ["hub", (1, 2), "_hub", 0]
    with pytest.raises(ktsat.InputError, match="hub to _hub is not an edge of this graph"):
        model.uses("hub", "_hub")
    with pytest.raises(ktsat.InputError, match="no node of the graph"):
        model.step(model.hub)
    assert ktsat.build_model("3x4").hub == "hub"
