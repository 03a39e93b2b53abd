"""The move graphs of boxes and surfaces, and the checker's, against arithmetic of their own."""

import itertools
import random

import networkx as nx
import numpy as np
import pytest

import ktsat
from ktsat import checker
from ktsat.core.graph import Moves
from ktsat.formats.document import problem_fields, problem_from

PIECES = ["knight", "king", "zebra", "0,3", "2,2+0,1", "1,9"]


def on_surface(square, shift, rows, cols, wrap):
    """Walk there a column at a time, turning over at each twisted seam."""
    (row, col), (down, right) = square, shift
    row += down
    for _ in range(abs(right)):
        col += 1 if right > 0 else -1
        if wrap and not 0 <= col < cols:
            col %= cols
            if wrap in ("mobius", "klein"):
                row = rows - 1 - row
    return (row % rows if wrap in ("torus", "klein") else row), col


def true_moves(problem):
    squares, moves = set(problem.board), set()
    for square, (a, b) in itertools.product(squares, problem.piece.shifts()):
        if len(square) == 2:
            landings = [on_surface(square, (a, b), *problem.board.cells.shape, problem.wrap)]
        else:
            landings = [tuple(np.add(square, shift).tolist()) for shift in ((0, a, b), (a, 0, b), (a, b, 0))]
        moves |= {(square, landing) for landing in landings if landing in squares and landing != square}
    return moves


def random_problem(seed, wrap):
    chance = random.Random(seed)
    sides = [chance.randint(1, 4) for _ in range(3)] if wrap == "box" else chance.choices(range(1, 8), k=2)
    cells = np.random.default_rng(seed).random(sides) < chance.choice([0.8, 1])
    cells.flat[0] = True
    return ktsat.Problem(
        ktsat.Board(cells), piece=chance.choice(PIECES), wrap=None if wrap == "box" else wrap
    )


@pytest.mark.parametrize("wrap", [None, "cylinder", "torus", "mobius", "klein", "box"])
def test_every_way_to_ask_gives_the_true_moves(wrap):
    for seed in range(30):
        problem = random_problem(seed, wrap)
        graph, moves, squares = problem.graph, true_moves(problem), list(problem.board)
        listed = graph.moves_from(graph.nodes())
        assert sorted(zip(*map(graph.names, listed), strict=True)) == sorted(moves), seed
        assert sorted((a, b) for a in squares for b in problem.neighbours(a)) == sorted(moves), seed
        pairs = list(itertools.product(squares, repeat=2))
        judged = graph.are_moves(graph.nodes_named(itertools.chain(*pairs)))[::2]
        assert set(itertools.compress(pairs, judged)) == moves, seed
        counts = graph.neighbour_counts(graph.present)
        assert counts[graph.present].tolist() == [len(problem.neighbours(each)) for each in squares], seed
        kinds = [sum(a) % 2 + sum(b) % 2 for a, b in moves]
        assert not graph.changes_colour or set(kinds) <= {1}, seed
        for symmetry in graph.symmetries():
            assert set(Moves(*map(symmetry.image, listed)).pairs()) == set(listed.pairs()), seed

        question = checker.Question(problem_fields(problem.replace(closed=True)))
        assert sorted((a, b) for a in squares for b in question.neighbours(a)) == sorted(moves), seed
        assert question.moves == [kinds.count(kind) // 2 for kind in range(3)], seed
        assert tuple(question.colours) == graph.colour_counts(), seed


def test_a_cube_has_48_symmetries():
    kinds = [each.kind for each in ktsat.Problem(ktsat.Board.box(3, 3, 3)).graph.symmetries()]
    assert [kinds.count(kind) for kind in ("half-turn", "quarter-turn", "mirror", None)] == [9, 6, 9, 24]


def test_any_hashable_is_a_node_and_is_stored_under_a_name_of_its_own():
    names = [0, "0", "hub", "", (0, 1), (0, (1, "a")), frozenset({1, 2}), "{1, 2}", 1.5, "1.5", "a\nb"]
    network = nx.cycle_graph(names)
    network.add_edges_from([(0, 0), ("hub", "", {"use": True})])
    problem = ktsat.Problem(network, start=0, end="0,1", clues={3: frozenset({1, 2})})
    assert (problem.start, problem.end, problem.use) == (0, (0, 1), (("hub", ""),))
    fields = problem_fields(problem)
    assert fields["nodes"][:6] == [0, "0", "hub", "", [0, 1], [0, [1, "a"]]]
    assert len(set(map(repr, fields["nodes"]))) == len(fields["edges"]) == len(names)
    assert problem_fields(problem_from({"format": "ktsat/3", "problem": fields})) == fields


@pytest.mark.parametrize(
    ("board", "question", "complaint"),
    [
        (nx.DiGraph([(0, 1)]), {}, "directed"),
        (nx.Graph(), {}, "no nodes"),
        (nx.path_graph(3), {"piece": "zebra"}, "takes no piece"),
        (nx.path_graph(3), {"wrap": "torus"}, "no sides"),
        (nx.path_graph(3), {"start": 7}, "the start 7 is no node"),
        (nx.path_graph(3), {"use": [(0, 2)]}, "not an edge"),
        (ktsat.Board.box(2, 3, 4), {"wrap": "klein"}, "this is a box"),
        (ktsat.Board.box(2, 3, 4), {"start": "1,1"}, "LAYER,ROW,COL"),
        (ktsat.Board.box(2, 3, 4), {"start": "2,1,1"}, "outside the box"),
    ],
)
def test_what_makes_no_sense_is_refused(board, question, complaint):
    with pytest.raises(ktsat.InputError, match=complaint):
        ktsat.Problem(board, **question)


@pytest.mark.parametrize("suffix", ["txt", "csv", "json"])
def test_names_that_look_alike_or_hold_a_colon_read_back(suffix, tmp_path):
    names = [1, "1", "a:b", 'say "x"', ((0, 1), 2), (0, (1, 2)), 2.5, "2.5", " a", "a", "a "]
    result = ktsat.solve(nx.complete_graph(names), start=1, end=2.5, use=[("a:b", 'say "x"'), (1, "1")])
    ktsat.save(result, tmp_path / f"tour.{suffix}")
    verdict = ktsat.check(tmp_path / f"tour.{suffix}", nx.complete_graph(names[::-1]))
    assert (verdict.status, list(verdict.tour)) == ("valid", list(result.tour))


def test_a_table_of_numbered_nodes_asks_for_its_graph(tmp_path):
    ktsat.save(ktsat.solve(nx.dodecahedral_graph()), tmp_path / "tour.csv")
    with pytest.raises(ktsat.InputError, match="needs its graph"):
        ktsat.check(tmp_path / "tour.csv")


def test_one_node_of_high_degree_takes_little_memory():
    assert ktsat.move_graph(nx.wheel_graph(40_000)).number_of_edges() == 2 * 39_999


@pytest.mark.parametrize(("mark", "status"), [(np.True_, "impossible"), (1, "impossible"), ("cars", "found")])
def test_an_edge_is_marked_by_any_kind_of_true(mark, status):
    network = nx.cycle_graph(3)
    network.edges[0, 1]["avoid"] = mark
    assert ktsat.solve(network, closed=True).status == status


@pytest.mark.parametrize(
    ("text", "options", "advice"),
    [
        ("#### ####\n" * 4, {"layers": 2}, "side by side"),
        ("1 2\n2 3\n3 4\n4 1\n", {}, "GraphML, DIMACS or TSPLIB"),
        ("\n".join(nx.generate_gml(nx.cycle_graph(4))), {}, "GraphML, DIMACS or TSPLIB"),
    ],
)
def test_a_file_that_is_not_read_says_what_to_write(text, options, advice):
    with pytest.raises(ktsat.InputError, match=advice):
        ktsat.parse(text, **options)


def test_a_hub_in_a_solvers_tour_is_mentioned():
    path = nx.path_graph([1, 2, 3, 4])
    assert "hubs" in ktsat.check("TOUR_SECTION\n1 2 3 4 5 -1\n", path).reason
    assert "hubs" not in ktsat.check("TOUR_SECTION\n1 2 3 4 -1\n", path).reason


def test_the_options_of_a_box_and_of_shifts_are_taken(cli):
    assert cli("solve 2x3x4 --layers 2").code == 0
    assert cli("solve 2x3x4 --layers 3").code == 2
    counted = cli("survey 3x6 --closed --wrap mobius --count --up-to-symmetry --shifts --workers 1 --json")
    assert '"count":"152"' in counted.out
