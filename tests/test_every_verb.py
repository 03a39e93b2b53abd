"""Every verb on small and degenerate boards, under mixes of rules, beside a brute force of all paths."""

import itertools
import random
from collections import Counter
from dataclasses import dataclass, field, replace

import networkx as nx
import numpy as np
import pytest
from brute_any_board import box_moves, surface_moves
from sweeps import quick_then_slow

import ktsat

PIECES = [[(1, 2)], [(0, 1)], [(0, 1)], [(0, 1), (1, 1)], [(1, 1)], [(0, 2)], [(0, 1), (1, 2)], [(1, 3)]]
WITHOUT_MOVES = [[(1, 4)], [(0, 6)], [(3, 5)]]
MOST_SQUARES = 7


@dataclass
class Question:
    cells: np.ndarray | None
    moves: nx.Graph
    options: dict = field(default_factory=dict)

    @property
    def board(self):
        return self.moves if self.cells is None else ktsat.Board(self.cells)

    def made(self, path):
        steps = itertools.pairwise(path + path[:1] if self.options["closed"] else path)
        return frozenset(map(frozenset, steps))

    def paths(self):
        """All that keep the rules, be they whole or not."""
        stack = [(square,) for square in self.moves]
        while stack:
            path = stack.pop()
            stack += [(*path, square) for square in self.moves[path[-1]] if square not in path]
            if self.accepts(path):
                yield path

    def tours(self):
        return [path for path in self.paths() if len(path) == len(self.moves)]

    def accepts(self, path):
        asked, made = self.options, self.made(path)
        given = {1: asked.get("start"), **asked.get("clues", {})}
        return (
            (not asked["closed"] or (len(path) > 2 and self.moves.has_edge(path[0], path[-1])))
            and all(square is None or path[step - 1 : step] == (square,) for step, square in given.items())
            and asked.get("end") in (None, path[-1])
            and made.issuperset(map(frozenset, asked.get("use", ())))
            and made.isdisjoint(map(frozenset, asked.get("avoid", ())))
            and ("symmetry" not in asked or self.is_symmetric(path))
            and ("magic" not in asked or self.is_magic(path))
        )

    def half_turn(self, square):
        low, high = np.min(list(self.moves), axis=0), np.max(list(self.moves), axis=0)
        return tuple((low + high - square).tolist())

    def is_symmetric(self, path):
        image = tuple(map(self.half_turn, path))
        return set(image) == set(path) and self.made(image) == self.made(path)

    def is_magic(self, path):
        for axis in range(self.cells.ndim):
            sums = Counter()
            for square in self.moves:
                sums[square[:axis] + square[axis + 1 :]] += path.index(square) + 1 if square in path else 0
            if len(set(sums.values())) > 1:
                return False
        return True

    def distinct(self, tours):
        asked = self.options
        is_numbered = asked.keys() & {"end", "clues", "magic"} or ("start" in asked and not asked["closed"])
        return len(set(tours if is_numbered else map(self.made, tours)))


def random_board(chance):
    kind = chance.choice([None] * 4 + ["cylinder", "torus", "mobius", "klein", "box", "graph"])
    if kind == "graph":
        return Question(
            None, nx.gnp_random_graph(chance.randint(1, 6), chance.choice([0, 0.5, 0.8]), seed=chance)
        )
    shape = [chance.randint(1, 2 if kind == "box" else 3) for _ in range(3 if kind == "box" else 2)]
    cells = np.zeros(shape, dtype=bool)
    size = min(MOST_SQUARES, max(1, cells.size - chance.choice([0, 0, 0, 1, 2])))
    cells.flat[chance.sample(range(cells.size), size)] = True
    leaps = chance.choice(PIECES if chance.random() < 0.8 else WITHOUT_MOVES)
    wrap = None if kind == "box" else kind
    return Question(cells, moves_of(cells, leaps, wrap), {"piece": leaps, "wrap": wrap})


def moves_of(cells, leaps, wrap):
    if wrap is not None:
        return surface_moves(cells, leaps, wrap)
    if cells.ndim == 3:
        return box_moves(cells, leaps)
    return nx.relabel_nodes(box_moves(cells[None], leaps), lambda square: square[1:])


def random_question(chance):
    """Its rules mostly come from a path that exists, so that many questions have an answer."""
    question = random_board(chance)
    asked = question.options
    asked["closed"] = chance.random() < 0.3
    if question.cells is not None and chance.random() < 0.1:
        asked["magic"] = True
    is_flat = question.cells is not None and question.cells.ndim == 2 and asked["wrap"] is None
    if (
        is_flat
        and set(map(question.half_turn, question.moves)) == set(question.moves)
        and chance.random() < 0.4
    ):
        asked["symmetry"] = "half-turn"
    path = chance.choice(question.tours() or list(question.paths()) or [tuple(question.moves)[:1]])
    moves = list(question.moves.edges)
    chance.shuffle(moves)
    rules = {
        "start": path[0],
        "end": path[-1] if not asked["closed"] and (len(path) > 1 or len(question.moves) == 1) else None,
        "clues": {2: path[1]} if len(path) > 2 else None,
        "use": moves[:1] or None,
        "avoid": moves[1:3] or None,
    }
    asked |= {key: value for key, value in rules.items() if value is not None and chance.random() < 0.25}
    return question


# The verbs. Each returns its result.


def solve(question, chance):
    result = ktsat.solve(
        question.board, **question.options, unique=True, engine=chance.choice(["auto", "cpsat"])
    )
    tours = question.tours()
    assert (result.status, result.unique) == (
        "found" if tours else "impossible",
        question.distinct(tours) == 1,
    )
    assert all(each is None or tuple(each) in tours for each in (result.tour, result.second))
    return result


def count(question, chance):
    result = ktsat.count(question.board, **question.options)
    listed = list(map(tuple, ktsat.tours(question.board, **question.options)))
    assert result.value == len(listed) == question.distinct(listed) == question.distinct(question.tours())
    assert set(listed) <= set(question.tours())
    return result


def starts(question, chance):
    question.options.pop("end", None)
    result = ktsat.starts(question.board, **question.options)
    assert set(result.starts) == {tour[-1 if "start" in question.options else 0] for tour in question.tours()}
    return result


def longest(question, chance):
    result, paths = ktsat.optimize(question.board, "longest", **question.options), list(question.paths())
    assert (None if result.tour is None else len(result.tour)) == max(map(len, paths), default=None)
    assert result.status == "impossible" or tuple(result.tour) in paths
    return result


def repair(question, chance):
    asked = question.options = {k: v for k, v in question.options.items() if k not in ("symmetry", "magic")}
    change = "remove" if question.cells is None else chance.choice(["remove", "add", "either"])
    whole = question.moves
    if question.cells is not None:
        whole = moves_of(np.ones_like(question.cells), asked["piece"], asked["wrap"])
    if len(whole) > MOST_SQUARES:
        change = "remove"
    squares = set(question.moves)
    allowed = {"remove": question.moves, "add": whole, "either": whole}[change]
    boards = [set(path) for path in replace(question, moves=allowed).paths()]
    changes = [len(board ^ squares) for board in boards if change != "add" or board >= squares]
    result = ktsat.repair(question.board, **asked, change=change)
    assert result.value == min(changes, default=None)
    return result


def puzzle(question, chance):
    result = ktsat.puzzle(question.board, **question.options)
    assert (result.status == "impossible") == (not question.tours())
    if result.tour is not None:
        given = {"start": result.problem.start, "clues": dict(result.problem.clues) or None}
        posed = replace(
            question, options=question.options | {k: v for k, v in given.items() if v is not None}
        )
        assert posed.distinct(posed.tours()) == 1
    return result


def hint(question, chance):
    result, tours = ktsat.hint(question.board, **question.options), question.tours()
    assert result.status == ("found" if tours else "impossible")
    assert not (tours and result.step) or set(result.squares) & {tour[result.step - 1] for tour in tours}
    return result


@pytest.mark.parametrize("batch", quick_then_slow(range(8)))
@pytest.mark.parametrize("verb", [solve, count, starts, longest, repair, puzzle, hint])
def test_a_verb_agrees_with_the_brute_force_and_its_files_read_back(verb, batch, tmp_path):
    for number in range(40):
        chance = random.Random(f"{verb.__name__} {batch} {number}")
        question = random_question(chance)
        print(question)
        result = verb(question, chance)
        ktsat.save(result, tmp_path / "answer.json")
        verdict = ktsat.check(tmp_path / "answer.json")
        assert verdict.status == ("valid" if result.evidence == "checked" else "empty")
        assert verdict.claims == result.claims == ktsat.draw(tmp_path / "answer.json").claims
        if result.tour is not None:
            path = tmp_path / chance.choice(["tour.txt", "tour.csv"])
            ktsat.save(result.tour, path)
            assert list(ktsat.check(path, result.tour.problem).tour) == list(result.tour)


@pytest.mark.parametrize("shape", [(3, 2), (4, 2), (4, 3), (3, 4)])
@pytest.mark.parametrize("suffix", [".txt", ".csv"])
def test_a_first_row_of_few_steps_is_not_taken_for_a_size(shape, suffix, tmp_path):
    board, path = ktsat.Board.rectangle(*shape), tmp_path / f"puzzle{suffix}"
    for steps in itertools.product([None, 2, 3, 4], repeat=shape[1]):
        clues = {step: (0, col) for col, step in enumerate(steps) if step}
        problem = ktsat.Problem(board, piece="king", clues=clues)
        ktsat.save(problem, path)
        assert ktsat.read(path) == problem, path.read_text()


@pytest.mark.parametrize("board", ["3x3", "1x3", "3x1x1"])
def test_a_path_of_one_square_can_be_symmetric(board):
    for goal in ("longest", "longest-uncrossed")[: 1 if board == "3x1x1" else 2]:
        result = ktsat.optimize(board, goal, symmetry="half-turn")
        assert (result.status, result.value, len(result.tour)) == ("partial", 0, 1)


@pytest.mark.parametrize("piece", ["giraffe", "0,6", "3,3", "2,3"])
@pytest.mark.parametrize("board", ["3x3", "3x2", "1x3", "2x3x3"])
def test_a_board_without_moves_is_repaired_to_one_square(board, piece):
    for change in ("remove", "either"):
        assert len(ktsat.repair(board, piece=piece, change=change).tour) == 1
        assert ktsat.repair(board, piece=piece, change=change, closed=True).status == "impossible"


@pytest.mark.parametrize("suffix", ["csv", "txt"])
@pytest.mark.parametrize("shape", [(1, 3), (3, 1), (2, 3), (3, 2)])
def test_every_tiny_tour_reads_back(shape, suffix, tmp_path):
    path = tmp_path / f"tour.{suffix}"
    for size in (1, 2, 3):
        for cells in itertools.permutations(range(shape[0] * shape[1]), size):
            board = ktsat.Board(np.isin(np.arange(shape[0] * shape[1]), cells).reshape(shape))
            tour = ktsat.Tour(ktsat.Problem(board, piece="0,1+0,2+1,1+1,2"), cells)
            ktsat.save(tour, path)
            for given in (None, tour.problem):
                assert list(ktsat.check(path, given).tour) == list(ktsat.draw(path, given).tour) == list(tour)
