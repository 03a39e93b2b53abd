"""The sums of a large weighing, taken in NumPy."""

import json
import random

import networkx as nx
import pytest
from brute import random_case
from brute_any_board import random_box, random_graph, random_twisted
from sweeps import quick_then_slow
from weighings import circuit_moves, given_moves, random_weighing, sums_by_definition

import ktsat
from ktsat import checker
from ktsat.formats.document import problem_fields
from ktsat.runtime.budget import Budget
from ktsat.verifier.bulk_weighing import bulk_sums


@pytest.mark.parametrize("seeds", quick_then_slow([range(100), range(100, 600)]))
def test_the_sums_are_those_of_the_definition(seeds):
    for seed in seeds:
        case = random_case(seed, clues=False)
        weighing = random_weighing(random.Random(seed), case)
        moves = circuit_moves(case.squares, case.joined, case.closed)
        decided = given_moves(case.closed, case.start, case.end)
        expected = sums_by_definition(case.squares, moves, weighing, decided)
        assert bulk_sums(case.problem(), weighing, Budget()) == expected, case


@pytest.mark.parametrize(
    "step",
    [
        {"squares": [[0, 0, 1], [0, 0, 1]]},
        {"squares": [[-1, 0, 1]]},
        {"squares": [[0, 1, 1]]},
        {"squares": [[0, 0, 1.0]]},
        {"squares": [[0, 0, 2**40]]},
        {"hub": -1},
        {"novel": 1},
        {"regions": [{"weight": -1, "squares": [[0, 0]]}]},
        {"regions": [{"weight": 1, "squares": []}]},
        {"regions": [{"weight": 1, "squares": [[0, 0], [1, 0], [1, 1]]}]},
    ],
)
def test_an_unsound_large_weighing_is_left_to_the_checker(step):
    assert bulk_sums(ktsat.parse("#.\n##", closed=True), step, Budget()) is None


def weighing_on(problem, chance):
    graph = problem.graph
    squares = graph.coordinates(graph.nodes()).tolist()
    keys = ["even", "odd"] if graph.is_chequered else []
    weighing = {key: chance.randint(-2, 2) for key in (keys if problem.closed else [*keys, "hub"])}
    weighing["squares"] = [[*square, chance.randint(-2, 2)] for square in squares if chance.random() < 0.6]
    regions = [chance.sample(squares, size) for size in range(1, len(squares), 4)]
    weighing["regions"] = [{"weight": chance.randint(1, 2), "squares": region} for region in regions]
    return weighing


@pytest.mark.parametrize("random_question", [random_graph, random_box, random_twisted])
def test_the_sums_are_the_checkers_on_any_board(random_question):
    for seed in range(150):
        problem = random_question(seed).problem()
        weighing = weighing_on(problem, random.Random(seed))
        question = checker.Question(json.loads(json.dumps(problem_fields(problem))))
        decided = dict.fromkeys([*checker.given_moves(question), *question.use], True)
        decided |= dict.fromkeys(question.avoid, False)
        assert bulk_sums(problem, weighing, Budget()) == checker.weigh(question, weighing, decided), seed


@pytest.mark.parametrize(
    "step",
    [
        {"squares": [[0, 1], [0, 1]]},
        {"squares": [[7, 1]]},
        {"squares": [["0", 1]]},
        {"squares": [[True, 1]]},
        {"squares": [[0, 1, 1]]},
        {"squares": [[]]},
        {"odd": 1},
        {"regions": [{"weight": 1, "squares": [[0], [1], [2]]}]},
    ],
)
def test_an_unsound_weighing_of_a_graph_is_left_to_the_checker(step):
    assert bulk_sums(ktsat.Problem(nx.path_graph(3), closed=True), step, Budget()) is None
