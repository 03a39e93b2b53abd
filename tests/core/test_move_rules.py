"""`use` and `avoid` as parts of the question: reading them, and every verb and file that has them."""

import itertools
import json

import brute
import networkx as nx
import pytest

import ktsat
from ktsat import checker
from ktsat.core.problem import on_board
from ktsat.runtime.budget import Budget
from ktsat.solver.local_search.annealer import Annealer
from ktsat.solver.local_search.costs import turns
from ktsat.verbs.survey.cases import Plan
from ktsat.verbs.survey.worker import problem_of

USE, AVOID = ((2, 2), (3, 4)), ((1, 1), (2, 3))
ASKED = {"use": [USE], "avoid": [AVOID]}


def moves_of(tour):
    return set(map(frozenset, itertools.pairwise(tour)))


def keeps(tour):
    return frozenset(USE) in moves_of(tour) and frozenset(AVOID) not in moves_of(tour)


def question(size=(6, 6), **more):
    return ktsat.Problem(ktsat.Board.rectangle(*size), **ASKED | more)


@pytest.mark.parametrize(
    "use", [["2,2:3,4"], "3,4:2,2", ["c4:e3", USE], [("e3", [2, 2])], iter([USE])], ids=range(5)
)
def test_each_spelling_is_one_move(use):
    assert question(use=use).use == (USE,)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"use": ["0,0:1,1"]}, "cannot use 0,0:1,1, which is not a knight's move"),
        ({"avoid": ["a1:a1"]}, "cannot avoid a1:a1"),
        ({"use": ["a1:b9"]}, "b9 is off the board"),
        ({"use": [((0, 5), (1, 7))]}, "1,7 is off the board"),
        ({"use": [((0, 0), (-1, 2))]}, "-1,2 is off the board"),
        ({"use": ["a1"]}, "is SQ:SQ"),
        ({"use": [(0, 0), (1, 2)]}, "is not a square"),
        ({"use": 3}, "a list of moves"),
        ({"avoid": [USE[::-1]]}, "2,2:3,4 is both used and avoided"),
        ({"closed": True, "start": AVOID[1], "end": AVOID[0]}, "returns from its end by 1,1:2,3"),
    ],
)
def test_bad_moves_are_refused(keywords, words):
    with pytest.raises(ktsat.InputError, match=words):
        question(**keywords)


def test_given_moves_join_a_files_and_none_clears_them(tmp_path):
    ktsat.save(question(), tmp_path / "board.txt")
    assert ktsat.solve(tmp_path / "board.txt", use=["0,0:1,2"]).problem.use == (((0, 0), (1, 2)), USE)
    assert ktsat.solve(tmp_path / "board.txt", use=[]).problem == question(use=[])


@pytest.mark.parametrize("name", ["board.txt", "board.csv", "board.json"])
def test_a_question_reads_back(name, tmp_path):
    every_move = sorted(ktsat.move_graph("12x12").edges)
    problem = question((12, 12), use=every_move[:200], avoid=every_move[200:], clues={5: (3, 3)})
    ktsat.save(problem, tmp_path / name)
    assert ktsat.read(tmp_path / name) == problem


def test_both_checkers_judge_a_tour(tmp_path):
    result = ktsat.solve(question(closed=True))
    ktsat.save(result, tmp_path / "tour.json")
    document = json.loads((tmp_path / "tour.json").read_text())
    assert checker.check_document(document).startswith("Verified")
    closing_move = [document["tour"][-1], document["tour"][0]]
    for changes in ({"use": [AVOID], "avoid": []}, {"use": [], "avoid": [USE]}, {"avoid": [closing_move]}):
        changed = json.loads(json.dumps(document | {"problem": document["problem"] | changes}))
        with pytest.raises(checker.Fault):
            checker.check_document(changed)
        assert ktsat.check(list(result.tour), question(closed=True, **changes)).status == "faulty"


def test_starts_agree_with_the_brute_force():
    for rows, cols, leaps in ((3, 4, [(1, 2)]), (3, 4, [(0, 1)]), (2, 4, [(0, 1), (1, 1)])):
        case = brute.rectangle(rows, cols, leaps=leaps)
        tours = list(case.numberings())
        use = list(itertools.pairwise(tours[0][3:6]))
        avoid = sorted(map(sorted, set().union(*map(case.moves, tours)) - case.moves(tours[0])))[:1]
        fitting = [
            tour
            for tour in tours
            if set(map(frozenset, use)) <= case.moves(tour) and frozenset(avoid[0]) not in case.moves(tour)
        ]
        found = ktsat.starts(case.problem(), use=use, avoid=avoid)
        assert set(found.starts) == {tour[0] for tour in fitting}


def test_a_hint_keeps_them():
    assert ktsat.hint("6x6", start=(0, 0), avoid=["0,0:1,2"]).squares == ((2, 1),)


def test_a_hint_on_a_large_board_keeps_them():
    found = ktsat.hint("30x30", start=(9, 9), clues={2: (10, 11)}, use=["10,11:11,13"])
    assert (found.step, found.squares) == (3, ((11, 13),))


def test_warnsdorffs_rule_keeps_them():
    lesson = ktsat.teach("warnsdorff", question((8, 8)))
    assert keeps([step.square for step in lesson.steps])


def test_the_longest_path_and_a_repair_keep_them():
    assert keeps(ktsat.optimize(question((5, 5), start=(0, 1)), "longest").tour)
    for size in ((5, 5), (21, 21)):
        repair = ktsat.repair(question(size, closed=True))
        assert repair.value == 1 and keeps([*repair.tour, repair.tour[0]])
    assert ktsat.repair("8x8", closed=True, avoid=["a1:b3"]).value == 2
    assert ktsat.repair("30x30", use=["d4:b3", "d4:b5", "d4:c2"]).proof.checked


def test_no_path_has_three_moves_at_a_square():
    result = ktsat.optimize("300x300", "longest", use=["d4:b3", "d4:b5", "d4:c2"])
    assert result.status == "impossible" and "too many at (d4)" in result.reason


def test_annealing_keeps_them():
    problem = question((12, 12))
    annealer = Annealer(problem.instance, ktsat.solve(problem).tour.cells, turns(problem.graph), Budget())
    annealer.anneal(problem.graph.nodes(), 10, 0.5, 0.1)
    assert annealer.cost < 0 and keeps(problem.graph.names(annealer.order()))


def test_a_survey_removes_no_square_of_a_used_move_and_takes_no_symmetry_that_breaks_one():
    plan = Plan(1, [None], {}, board=question((3, 3), use=["0,0:1,2"], avoid=["0,1:2,2"]))
    boards = [problem_of(case).board for case in plan]
    assert len(boards) == 7 and all((0, 0) in board and (1, 2) in board for board in boards)


def test_a_move_that_loses_a_square_needs_no_avoiding():
    problem = question()
    assert on_board(problem, problem.board.without([AVOID[0]])).avoid == ()


def test_pictures_show_them(tmp_path):
    ktsat.save(question(), tmp_path / "board.svg")
    picture = (tmp_path / "board.svg").read_text()
    assert ">used moves<" in picture and ">unused moves<" in picture


def test_graphs_mark_them(tmp_path):
    graph = ktsat.move_graph(question())
    assert (graph.edges[USE], graph.edges[AVOID]) == ({"use": True}, {"avoid": True})
    ktsat.export(question(), "graphml", tmp_path / "board.graphml")
    assert nx.read_graphml(tmp_path / "board.graphml").edges["r2c2", "r3c4"] == {"use": True}


def test_tsplib_fixes_and_drops_edges_and_tours_read_back(tmp_path):
    problem = question(closed=True)
    ktsat.export(problem, "hcp", tmp_path / "board.hcp")
    edges, _, rest = (tmp_path / "board.hcp").read_text().partition("FIXED_EDGES_SECTION\n")
    assert rest.startswith("15 23\n-1\n") and "\n15 23\n" in edges and "\n8 16\n" not in edges
    for asked, status in ((problem, "valid"), (question(closed=True, use=[AVOID], avoid=[]), "faulty")):
        nodes = " ".join(str(6 * row + col + 1) for row, col in ktsat.solve(asked).tour)
        (tmp_path / "board.tour").write_text(f"TOUR_SECTION\n{nodes}\n-1\nEOF\n")
        assert ktsat.check(tmp_path / "board.tour", problem).status == status
