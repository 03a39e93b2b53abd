"""A lesson's words about a tie say what decided it."""

import itertools

import networkx as nx
import pytest

import ktsat

BOARDS = [f"{rows}x{cols}" for rows in range(3, 9) for cols in range(rows, 10)] + ["3x4x4", "4x4x4"]


def ties(lesson):
    """Each step that broke a tie, the tied squares, and those visited before."""
    for index, step in enumerate(lesson.steps[1:], 1):
        fewest = min(entry[-1] for entry in step.onward)
        tied = [entry[:-1] for entry in step.onward if entry[-1] == fewest]
        assert (" tie " in step.why) == (len(tied) > 1)
        if len(tied) > 1:
            yield step, tied, {earlier.square for earlier in lesson.steps[:index]}


def nearness(problem, square, visited):
    sides = problem.board.cells.shape
    return -sum((2 * place + 1 - side) ** 2 for place, side in zip(square, sides, strict=True))


def two_moves_on(problem, square, visited):
    onward = set(problem.neighbours(square)) - visited
    return sum(len(set(problem.neighbours(other)) - visited) for other in onward)


@pytest.mark.parametrize(
    ("tie_break", "rank", "word"), [("outward", nearness, "farthest"), ("look-ahead", two_moves_on, "fewest")]
)
def test_the_words_name_what_decided(tie_break, rank, word):
    seen = set()
    for board in BOARDS:
        lesson = ktsat.teach("warnsdorff", board, tie_break=tie_break)
        for step, tied, visited in ties(lesson):
            ranks = {square: rank(lesson.problem, square, visited) for square in tied}
            best = sorted(square for square in tied if ranks[square] == min(ranks.values()))
            assert step.square == best[0]
            said = (word in step.why, "equally" in step.why, "first in reading order" in step.why)
            assert said == (len(best) < len(tied), len(best) == len(tied), len(best) > 1), step.why
            assert (f"Of the {len(best)} " in step.why) == (1 < len(best) < len(tied))
            seen.add(said)
    assert len(seen) == 3


@pytest.mark.parametrize(("tie_break", "words"), [("first", "first in reading order"), ("random", "by lot")])
def test_a_tie_break_that_always_decides(tie_break, words):
    lessons = (ktsat.teach("warnsdorff", board, tie_break=tie_break) for board in BOARDS[::4])
    broken = list(itertools.chain.from_iterable(map(ties, lessons)))
    assert broken
    for step, tied, _ in broken:
        assert step.why.endswith(f"{words}.")
        assert tie_break == "random" or step.square == min(tied)


def test_nodes_on_a_circle_are_equally_far():
    graph = nx.complete_graph(4)
    assert "equally many edges from the start" in ktsat.teach("warnsdorff", graph).steps[1].why
    nx.set_node_attributes(graph, {0: (0.1, 0.4), 1: (0.4, 0.7), 2: (0.7, 0.4), 3: (0.4, 0.1)}, "pos")
    assert "equally far from the centre" in ktsat.teach("warnsdorff", graph).steps[1].why
