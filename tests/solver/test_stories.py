"""A general weighing is told in steps. Here a reader follows them, from the words and figures alone."""

import itertools
import re

import networkx as nx
import pytest
from brute import SHAPES, has_closed_tour

import ktsat

# Boards that no classic argument settles, as closed tours.
HARD = [
    "########/########/########",
    "###/###/###/###/###/###/###/###",
    "#####./..#.##/######/##.###/######/###.##",
    "####.###/######.#/########",
]


def moves_of(pairs):
    return {frozenset(pair) for pair in pairs}


def follows_by_eye(graph, forced, unused, supposed=()):
    """Whether the three rules, used again and again, give all of these moves."""
    known = dict(supposed)
    wanted = dict.fromkeys(forced, True) | dict.fromkeys(unused, False)

    def moves_at(square, is_used):
        return [move for move in moves_of(graph.edges(square)) if known.get(move) is is_used]

    def follows(move):
        if wanted[move]:
            return any(graph.degree[end] - len(moves_at(end, False)) == 2 for end in move)
        paths = nx.Graph(tuple(each) for each in known if known[each])
        closes = any(move <= path and len(path) < len(graph) for path in nx.connected_components(paths))
        return closes or any(len(moves_at(end, True)) == 2 for end in move)

    while found := {move: wanted[move] for move in wanted.keys() - known.keys() if follows(move)}:
        known |= found
    return wanted.items() <= known.items()


def marked(figure, symbol):
    return {square for mark in figure.marks if mark.symbol == symbol for square in mark.squares}


def is_a_dead_end(graph, forced, unused, figure):
    if not marked(figure, "!"):
        loops = map(set, nx.cycle_basis(nx.Graph(map(tuple, forced))))
        return any(
            loop - marked(figure, "o") == marked(figure, "*") and len(loop) < len(graph) for loop in loops
        )
    (square,) = marked(figure, "!")
    left = moves_of(graph.edges(square)) - unused
    return len(left) < 2 or len(left & forced) > 2


def counted_by_eye(graph, forced, unused, figure):
    """What is needed, and the most that there is."""
    times = dict(figure.numbers)
    needs = [({square}, times.get(square, 1)) for square in marked(figure, "+")]
    for mark in figure.marks:
        if "group" in mark.meaning:
            needs.append((set(mark.squares), int(re.sub(r"\D", "", mark.meaning) or 1)))
    room = [({square}, times.get(square, 1)) for square in marked(figure, "x")]

    def served(move, groups):
        return sum(weight for group, weight in groups if len(move & group) == 1)

    def lacking(groups):
        return 2 * sum(weight for _, weight in groups) - sum(served(move, groups) for move in forced)

    gains = {
        move: served(move, needs) - served(move, room) for move in moves_of(graph.edges) - forced - unused
    }
    useful = {move: gain for move, gain in gains.items() if gain > 0}
    assert useful.keys() == moves_of(figure.forced)
    return lacking(needs), lacking(room) + sum(useful.values())


@pytest.mark.parametrize("rows", HARD)
def test_a_story_can_be_followed(rows):
    result = ktsat.prove(rows.replace("/", "\n"), closed=True)
    assert result.proof.argument == "weighing"
    graph, forcing, ending = ktsat.move_graph(result.problem), result.figures[0], result.figures[-1]
    forced, unused = moves_of(forcing.forced), moves_of(forcing.unused)
    assert follows_by_eye(graph, forced, unused)
    assert not follows_by_eye(graph, forced | unused, set())
    if ending is forcing:
        assert is_a_dead_end(graph, forced, unused, ending)
    else:
        needed, most = counted_by_eye(graph, forced, unused, ending)
        assert needed > most
        assert f"So it needs {needed}, and can get at most {most}." in result.reason


def test_each_case_has_its_story():
    result = ktsat.prove(SHAPES / "needs_split.txt", closed=True)
    graph = ktsat.move_graph(result.problem)
    split = frozenset(map(tuple, result.proof.steps[0]["split"]))
    for figure, is_used in zip(result.figures, (True, False), strict=True):
        forced, unused = moves_of(figure.forced), moves_of(figure.unused)
        assert follows_by_eye(graph, forced, unused, {split: is_used})
        assert is_a_dead_end(graph, forced, unused, figure)


def test_an_open_tours_story_speaks_of_its_ends():
    reason = ktsat.prove("########\n##.#####\n########").reason
    assert "(0,0) and (2,0) each have only one move, which is forced, and the tour ends there." in reason
    assert "So it needs 6, and can get at most 4." in reason


def test_every_exception_in_schwenks_theorem_has_a_reason_in_words():
    for rows, cols in itertools.product(range(1, 13), repeat=2):
        if not has_closed_tour(rows, cols):
            result = ktsat.prove(f"{rows}x{cols}", closed=True)
            assert "weigh" not in result.reason and "worth" not in result.reason, (rows, cols)
            assert result.figures
