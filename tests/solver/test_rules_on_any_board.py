"""Clues, uniqueness, symmetry and magic sums on graphs, boxes and twisted boards, with their certificates.

The brute force here has its own arithmetic of moves, motions and lines.
"""

import itertools
import json
import random
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from brute import ROOT

import ktsat
from ktsat import certificate_checker as checker

KNIGHT, WAZIR, KING = [(1, 2)], [(0, 1)], [(0, 1), (1, 1)]
PIECES = [KNIGHT, KNIGHT, WAZIR, WAZIR, KING, [(0, 1), (1, 2)], [(0, 1), (0, 3)], [(1, 1), (0, 3)], [(2, 3)]]
NAMES = [0, "", "hub", "0", (0, 1), ("hub",), frozenset({1}), 1.5, "1.5", -7, (), "a b"]
KINDS = ["half-turn", "quarter-turn", "mirror"]
SURFACES = ["mobius", "klein", "box"]
SHORT_ARGUMENTS = ["repeats", "moves", "colours", "distance", "no-way", "parity", "sums"]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@dataclass
class Case:
    surface: str  # One of SURFACES, or "graph".
    squares: list
    shape: tuple = ()
    leaps: list = field(default_factory=list)
    edges: list = field(default_factory=list)
    asked: dict = field(default_factory=dict)

    def joined(self, a, b):
        if self.surface == "graph":
            return (a, b) in self.edges or (b, a) in self.edges
        if self.surface == "box":
            gaps = sorted(abs(x - y) for x, y in zip(a, b, strict=True))
            return any(gaps == sorted((0, *leap)) for leap in self.leaps)
        # Lay copies of the board side by side, every other one upside down.
        rows, cols = self.shape
        for across, below in itertools.product(
            range(-3, 4), range(-3, 4) if self.surface == "klein" else [0]
        ):
            row = rows - 1 - b[0] if across % 2 else b[0]
            gaps = sorted((abs(row + below * rows - a[0]), abs(b[1] + across * cols - a[1])))
            if a != b and tuple(gaps) in self.leaps:
                return True
        return False

    @cached_property
    def near(self):
        return {a: [b for b in self.squares if self.joined(a, b)] for a in self.squares}

    def maps(self, kind):
        if self.surface != "box":
            rows, cols = self.shape
            flips = {
                "half-turn": [(True, True)],
                "quarter-turn": [],
                "mirror": [(True, False), (False, True)],
            }
            maps = [
                {(r, c): (rows - 1 - r if down else r, cols - 1 - c if right else c) for r, c in self.squares}
                for down, right in flips[kind]
            ]
        else:
            points = np.array(self.squares)
            middle = (points.min(axis=0) + points.max(axis=0)) / 2
            images = (((points - middle) @ matrix + middle).tolist() for matrix in MATRICES[kind])
            maps = [dict(zip(self.squares, map(tuple, image), strict=True)) for image in images]
        return [image for image in maps if set(image.values()) == set(self.squares)]

    @cached_property
    def asked_maps(self):
        return self.maps(self.asked["symmetry"])

    def moves(self, tour):
        return frozenset(
            map(frozenset, itertools.pairwise(tour + tour[:1] if self.asked.get("closed") else tour))
        )

    def accepts(self, tour):
        asked, moves = self.asked, self.moves(tour)
        if len(tour) != len(self.squares) or set(tour) != set(self.squares):
            return False
        if not all(b in self.near[a] for a, b in itertools.pairwise(tour)):
            return False
        if asked.get("closed") and (len(tour) < 3 or tour[0] not in self.near[tour[-1]]):
            return False
        if any(tour[step - 1] != square for step, square in asked.get("clues", {}).items()):
            return False
        if asked.get("start", tour[0]) != tour[0] or asked.get("end", tour[-1]) != tour[-1]:
            return False
        if any(frozenset(move) not in moves for move in asked.get("use", [])):
            return False
        if any(frozenset(move) in moves for move in asked.get("avoid", [])):
            return False
        if asked.get("magic") and not is_magic(tour):
            return False
        images = (
            (self.moves(tuple(map(image.get, tour))) for image in self.asked_maps)
            if "symmetry" in asked
            else [moves]
        )
        return moves in images

    def tours(self):
        stack = [(square,) for square in self.squares]
        while stack:
            path = stack.pop()
            if self.asked.get("clues", {}).get(len(path), path[-1]) != path[-1]:
                continue
            if len(path) == len(self.squares) and self.accepts(path):
                yield path
            stack += [(*path, square) for square in self.near[path[-1]] if square not in path]

    def problem(self):
        if self.surface == "graph":
            network = nx.Graph()
            network.add_nodes_from(self.squares)
            network.add_edges_from(self.edges)
            return ktsat.Problem(network, **self.asked)
        cells = np.zeros(self.shape, dtype=bool)
        cells[tuple(np.transpose(self.squares))] = True
        wrap = None if self.surface == "box" else self.surface
        return ktsat.Problem(ktsat.Board.from_array(cells), piece=self.leaps, wrap=wrap, **self.asked)


def _matrices():
    found = {kind: [] for kind in KINDS}
    for rows, signs in itertools.product(
        itertools.permutations(np.eye(3)), itertools.product((1, -1), repeat=3)
    ):
        matrix = np.array(rows) * signs
        key = round(np.linalg.det(matrix)), round(matrix.trace())
        if kind := {(1, -1): "half-turn", (1, 1): "quarter-turn", (-1, 1): "mirror"}.get(key):
            found[kind].append(matrix)
    return found


MATRICES = _matrices()


def is_magic(tour):
    for axis in range(len(tour[0])):
        sums = Counter()
        for step, square in enumerate(tour, 1):
            sums[square[:axis], square[axis + 1 :]] += step
        if len(set(sums.values())) > 1:
            return False
    return True


def full(surface, shape, leaps=KNIGHT, **asked):
    return Case(surface, list(np.ndindex(*shape)), shape, leaps, asked=asked)


def random_board(chance, surface, most):
    if surface == "graph":
        nodes = chance.sample(NAMES, chance.randint(2, most))
        pairs = list(itertools.combinations(nodes, 2))
        if chance.random() < 0.4:
            pairs = list(itertools.product(nodes[::2], nodes[1::2]))
        return Case(surface, nodes, edges=chance.sample(pairs, min(len(pairs), 2 * len(nodes) - 2)))
    sides = (1, 2, 2, 2, 3, 3) if surface == "box" else (1, 2, 2, 3, 4, 5)
    shape = tuple(chance.choices(sides, k=3 if surface == "box" else 2))
    case = full(surface, shape, chance.choice(PIECES[2:] if surface == "box" else PIECES))
    # Holes come in images of each other, so that the board keeps some symmetry.
    image = chance.choice([each for kind in KINDS for each in case.maps(kind)])
    squares = set(case.squares)
    while len(squares) > most or (len(squares) > 4 and chance.random() < 0.2):
        hole = chance.choice(sorted(squares))
        squares -= {hole, image[hole], image[image[hole]], image[image[image[hole]]]}
    return replace(case, squares=sorted(squares))


def random_case(seed, most=7):
    chance = random.Random(seed)
    case = random_board(chance, ["graph", *SURFACES][seed % 4], most + seed % 2)
    case.asked = asked = {"closed": chance.random() < 0.4}
    size = len(case.squares)
    order = chance.sample(case.squares, size)
    if chance.random() < 0.6:  # Borrowing from a real tour keeps many questions solvable.
        order = next(case.tours(), order)
    if chance.random() < 0.25:
        asked["start"] = order[0]
    if size > 1 and not asked["closed"] and chance.random() < 0.2:
        asked["end"] = order[-1]
    if size > 3 and chance.random() < 0.5:
        asked["clues"] = {step: order[step - 1] for step in chance.sample(range(2, size), 2)}
    moves = [(a, b) for a, b in itertools.combinations(case.squares, 2) if b in case.near[a]]
    for rule, move in zip(("use", "avoid"), chance.sample(moves, min(2, len(moves))), strict=False):
        if chance.random() < 0.2:
            asked[rule] = [move]
    if case.surface != "graph":
        kinds = [kind for kind in KINDS if case.maps(kind)]
        if kinds and chance.random() < 0.5:
            asked["symmetry"] = chance.choice(kinds)
        asked["magic"] = chance.random() < 0.15
    return case


def document_of(answer):
    ktsat.save(answer, "answer.json")
    return json.loads(Path("answer.json").read_text())


def holds(document):
    try:
        return checker.check_document(document) is not None
    except checker.Fault:
        return False


def forged(case, *arguments):
    return document_of(case.problem()) | {"status": "impossible", "certificate": {"cases": list(arguments)}}


def arguments_of(result):
    return [each["by"] for each in result.certificate.data["cases"]]


# Against the brute force


@pytest.mark.parametrize("seeds", [range(24), pytest.param(range(24, 280), marks=pytest.mark.slow)])
def test_answers_and_their_certificates(seeds):
    seen = Counter()
    for case in map(random_case, seeds):
        tours = list(case.tours())
        result = ktsat.solve(case.problem(), unique=True)
        assert result.status == ("found" if tours else "impossible"), case
        assert result.evidence == "checked", case
        is_unique = len(set(tours if "clues" in case.asked else map(case.moves, tours))) == 1
        if tours:
            assert tuple(result.tour) in tours, case
            assert result.unique == is_unique, case
        if result.proof is None and (is_unique or not tours):
            document = document_of(result)
            assert holds(document), case
            assert ktsat.check("answer.json").status == "valid", case
            # The same certificate must not show that a looser question, which has a tour, has none.
            looser = case if tours else replace(case, asked={"closed": case.asked["closed"]})
            if next(looser.tours(), None):
                assert not holds(forged(looser) | {"certificate": document["certificate"]}), case
            seen[case.surface] += 1
        if case.surface == "graph":
            assert not any(word in result.reason for word in ("square", "board", "knight")), result.reason
    assert len(seen) == 4


@pytest.mark.parametrize("seeds", [range(40), pytest.param(range(40, 400), marks=pytest.mark.slow)])
def test_no_argument_rules_out_a_tour_that_exists(seeds):
    used = Counter()
    for case in map(random_case, seeds):
        exists = next(case.tours(), None) is not None
        document = forged(case)
        question = checker.Question(document["problem"])
        motions = [list(each) for each in question.motions if question.grid.image_under(each)]
        for name in [*SHORT_ARGUMENTS, "search"]:
            cases = [{"by": name, "motion": motion} for motion in motions or [None]]
            if holds(document | {"certificate": {"cases": cases}}):
                assert not exists, (name, case)
                used[name] += 1
            else:
                assert exists or name != "search", case
    assert used.keys() >= {"colours", "distance", "parity", "sums"}


@pytest.mark.parametrize("seeds", [range(24), pytest.param(range(24, 300), marks=pytest.mark.slow)])
def test_the_checker_knows_every_move_and_motion(seeds):
    for seed in seeds:
        case = random_board(random.Random(seed), SURFACES[seed % 3], 18)
        grid = checker.Grid(forged(case)["problem"])
        assert {square: grid.neighbours(square) for square in case.squares} == case.near, case
        for kind in KINDS:
            images = list(filter(None, map(grid.image_under, grid.motions[kind])))
            assert all(image in case.maps(kind) for image in images), case
            images += [{after: before for before, after in image.items()} for image in images]
            assert all(image in images for image in case.maps(kind)), case


@pytest.mark.slow
@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize(
    "case",
    [
        *(full("mobius", shape) for shape in [(3, 4), (2, 7), (6, 2), (4, 3)]),
        *(full(surface, shape, WAZIR) for surface in SURFACES[:2] for shape in [(3, 4), (4, 3), (2, 6)]),
        full("box", (2, 2, 3), WAZIR),
        full("box", (1, 3, 4)),
        full("box", (1, 4, 4), WAZIR),
    ],
    ids=lambda case: f"{case.surface}{case.shape}",
)
def test_boards_that_are_large_enough_to_fold(case, closed):
    for kind in filter(case.maps, KINDS):
        asked = replace(case, asked={"closed": closed, "symmetry": kind})
        result = ktsat.solve(asked.problem())
        assert result.evidence == "checked"
        if result.tour is None:
            assert next(asked.tours(), None) is None, kind
        else:
            assert asked.accepts(tuple(result.tour)), kind


def test_hints():
    arguments = Counter()
    ladder = nx.relabel_nodes(nx.circular_ladder_graph(6), dict(enumerate(NAMES)))
    boards = [
        Case("graph", list(ladder), edges=list(ladder.edges)),
        full("box", (2, 2, 3), WAZIR),
        full("mobius", (3, 4), WAZIR),
    ]
    for seed, case in itertools.product(range(8), boards):
        chance = random.Random(seed)
        path = [chance.choice(case.squares)]
        while len(path) < 9 and (onward := [each for each in case.near[path[-1]] if each not in path]):
            path.append(chance.choice(onward))
        case = replace(case, asked={"closed": seed % 2 == 0, "clues": dict(enumerate(path, 1))})
        hint = ktsat.hint(case.problem())
        assert (hint.status == "impossible") == (next(case.tours(), None) is None), case
        if hint.status == "impossible":
            document = document_of(hint)
            assert holds(document), case
            assert not holds(document | {"step": hint.step - 1})
            arguments.update(arguments_of(hint))
    assert arguments.keys() >= {"dead-ends", "remainder"}


# Symmetry and magic sums


@pytest.mark.parametrize(
    ("surface", "shape", "kind", "closed"),
    [
        ("mobius", (20, 21), "half-turn", False),
        ("klein", (20, 20), "mirror", True),
        ("box", (6, 7, 8), "half-turn", True),
        pytest.param("mobius", (150, 150), "half-turn", True, marks=pytest.mark.slow),
        pytest.param("box", (30, 30, 30), "half-turn", True, marks=pytest.mark.slow),
        pytest.param("box", (31, 30, 30), "quarter-turn", True, marks=pytest.mark.slow),
    ],
)
def test_large_symmetric_tours(surface, shape, kind, closed):
    case = full(surface, shape, symmetry=kind, closed=closed)
    result = ktsat.solve(case.problem())
    tour = tuple(result.tour)
    assert result.stats["engine"] == "folding"
    assert case.moves(tour) in (case.moves(tuple(map(image.get, tour))) for image in case.maps(kind))


def test_a_box_needs_a_case_for_each_motion():
    result = ktsat.solve("4x4x4", closed=True, symmetry="mirror")
    assert arguments_of(result) == ["parity"] * 9
    assert "the mirror between the first layer and the last" in result.reason.lower()
    document = document_of(result)
    cases = document["certificate"]["cases"]
    assert holds(document)
    for left_out in cases:
        assert not holds(document | {"certificate": {"cases": [each for each in cases if each != left_out]}})


def test_a_twist_can_undo_an_argument_by_colours():
    clues = {1: (0, 0), 9: (0, 1)}
    document = document_of(ktsat.solve("6x6", wrap="cylinder", clues=clues))
    assert document["certificate"]["cases"] == [{"by": "colours"}]
    for wrap in ("mobius", "klein"):
        assert ktsat.solve("6x6", wrap=wrap, clues=clues).status == "found"
        assert not holds(document | {"format": "ktsat/3", "problem": document["problem"] | {"wrap": wrap}})
    assert arguments_of(ktsat.solve("6x7", wrap="mobius", clues=clues)) == ["colours"]


@pytest.mark.slow
@pytest.mark.parametrize("closed", [False, True])
def test_a_magic_cube(closed):
    result = ktsat.solve("4x4x4", magic=True, closed=closed)
    assert full("box", (4, 4, 4), magic=True, closed=closed).accepts(tuple(result.tour))
    assert "every pillar" in str(result)
    assert not holds(forged(full("box", (4, 4, 4), magic=True), {"by": "sums"}))


@pytest.mark.parametrize(
    ("board", "question", "words"),
    [
        ("3x4x4", {}, "The 16 pillars would have to share that evenly"),
        ("1x8x8", {}, "The 64 pillars"),
        ("5x5x5", {}, "row 1 of layer 0"),
        ("5x6", {"wrap": "mobius"}, "The 6 columns"),
    ],
)
def test_sums_that_cannot_be(board, question, words):
    result = ktsat.solve(board, magic=True, **question)
    assert words in result.reason
    assert holds(document_of(result))


@pytest.mark.parametrize("wrap", ["mobius", "klein"])
def test_sums_by_colours_do_not_hold_across_a_twist(wrap):
    assert holds(document_of(ktsat.solve("6x6", magic=True, wrap="torus")))
    assert not holds(forged(full(wrap, (6, 6), magic=True), {"by": "sums"}))


@pytest.mark.parametrize(
    ("rule", "keyword"), [({"magic": True}, "`magic"), ({"symmetry": "mirror"}, "`symmetry")]
)
def test_a_graph_refuses_what_needs_a_grid(rule, keyword):
    with pytest.raises(ktsat.InputError, match=f"a graph has no .*: drop {keyword}"):
        ktsat.solve(nx.cycle_graph(6), **rule)


def test_a_twisted_board_has_no_quarter_turn():
    with pytest.raises(ktsat.InputError, match="no quarter-turn symmetry"):
        ktsat.solve("6x6", wrap="klein", symmetry="quarter-turn")


@pytest.mark.slow
def test_a_large_symmetric_tour_meets_its_clues():
    clues = {1: (0, 0), 1001: (10, 10)}
    result = ktsat.solve("100x101", wrap="mobius", symmetry="half-turn", closed=True, clues=clues)
    assert {step: result.tour[step - 1] for step in clues} == clues


# Stored and damaged documents


@pytest.mark.parametrize("board", ["graph", "box", "mobius"])
def test_stored_certificates_still_hold(board):
    sample = ROOT / f"tests/samples/ktsat-3/certificate-{board}.json"
    assert holds(json.loads(sample.read_text()))
    assert ktsat.check(sample).status == "valid"


SQUARE = {
    "nodes": [1, "hub", [2], "1"],
    "edges": [[1, "hub"], ["hub", [2]], [[2], "1"], ["1", 1]],
    "closed": True,
}
CUBE = {"rows": ["##"] * 4, "layers": 2, "leaps": [[0, 1]], "closed": True}


@pytest.mark.parametrize(
    "problem",
    [
        SQUARE | {"nodes": [1, 1, "hub", [2], "1"]},
        SQUARE | {"nodes": [], "edges": []},
        SQUARE | {"nodes": [None], "edges": []},
        SQUARE | {"edges": [[True, "hub"]]},
        SQUARE | {"edges": [[1]]},
        SQUARE | {"edges": None},
        SQUARE | {"start": 2},
        SQUARE | {"clues": [[2]]},
        SQUARE | {"clues": [[]]},
        SQUARE | {"use": [[1, [2]]]},
        SQUARE | {"magic": True},
        SQUARE | {"symmetry": "mirror"},
        SQUARE | {"rows": ["##"]},
        CUBE | {"layers": 3},
        CUBE | {"layers": 0},
        CUBE | {"layers": True},
        CUBE | {"wrap": "mobius"},
        CUBE | {"start": [0, 0]},
        CUBE | {"start": [0, 2, 0]},
        CUBE | {"edges": []},
    ],
)
def test_a_question_that_cannot_be_read(problem):
    with pytest.raises(checker.BadInput):
        checker.Question(problem)


@pytest.mark.parametrize("junk", [None, 1, "hub", [], [[]], ["hub", 1], [[1], 1], [1, 1, 1], {"a": 1}])
@pytest.mark.parametrize("problem", [SQUARE | {"start": 1}, CUBE | {"start": [0, 0, 0]}])
def test_damaged_arguments(problem, junk):
    document = {"format": "ktsat/3", "status": "impossible", "problem": problem | {"closed": False}}
    for argument in (
        {"by": "dead-ends", "squares": [junk]},
        {"by": "remainder", "proof": [{"squares": [junk]}]},
        {"by": "remainder", "proof": [{"split": [junk, "hub"]}]},
        {"by": "clauses", "moves": True, "lemmas": [{"region": [junk]}]},
        {"by": "parity", "motion": junk},
    ):
        assert not holds(document | {"certificate": {"cases": [argument]}})
