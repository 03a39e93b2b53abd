"""Squares in order, against a brute force; and masks whose numbers give that order."""

import itertools
import json
import random
from pathlib import Path

import networkx as nx
import pytest
from brute import random_case, rectangle
from sweeps import quick_then_slow

import ktsat
from ktsat import certificate_checker, checker

ZIP = "1 . . .\n. . 3 .\n. 2 . .\n4 . . .\n"


def is_in_order(path, via):
    return [square for square in path if square in via] == list(via)


def document_of(result, tmp_path):
    ktsat.save(result, tmp_path / "answer.json")
    return json.loads((tmp_path / "answer.json").read_text())


def random_question(seed):
    chance = random.Random(seed)
    if seed % 2:
        case = random_case(seed, clues=seed % 3 == 0)
    else:
        rows, cols, leaps = chance.choice(
            [(4, 4, [(0, 1)]), (3, 4, [(0, 1)]), (3, 7, [(1, 2)]), (3, 3, [(0, 1), (1, 1)])]
        )
        case = rectangle(rows, cols, leaps=leaps, closed=chance.random() < 0.4)
        case.start = chance.choice([None, chance.choice(case.squares)])
    return case, chance.sample(case.squares, min(len(case.squares), chance.randint(1, 6)))


@pytest.mark.parametrize("seed", quick_then_slow(range(400), 50))
def test_every_verb_agrees_with_brute_force(seed, tmp_path):
    case, via = random_question(seed)
    problem = case.problem().replace(via=via)
    fitting = [path for path in case.numberings() if is_in_order(path, via)]
    is_numbered = problem.clues or case.end or (problem.start and not case.closed)
    tours = {path if is_numbered else case.moves(path) for path in fitting}

    result = ktsat.solve(problem, unique=True, time_limit=60)
    assert result.status == ("found" if fitting else "impossible")
    assert result.unique == (len(tours) == 1)
    assert result.tour is None or tuple(result.tour) in fitting
    assert all(claim.checked for claim in result.claims), result.reason
    if result.certificate:
        assert certificate_checker.check_document(document_of(result, tmp_path)).startswith("Proved")

    assert ktsat.count(problem).value == len(tours)
    listed = [tuple(tour) for tour in ktsat.tours(problem)]
    assert len(listed) == len(tours) and set(listed) <= set(fitting)
    if not is_numbered and len(case.squares) > 2:
        directed = {frozenset(zip(path, path[1:] + path[: case.closed], strict=False)) for path in fitting}
        assert ktsat.count(problem, directed=True).value == len(directed)
    if problem.start is None and case.end is None:
        assert set(ktsat.starts(problem).starts) == {path[0] for path in fitting}


def test_a_tour_is_not_reversed_to_fit_the_order_where_an_end_is_given():
    question = {"piece": "king", "end": (0, 0)}
    everything, via = list(ktsat.tours("3x3", **question)), [(0, 2), (2, 2), (1, 1)]
    fitting = {tuple(tour) for tour in everything if is_in_order(tour, via)}
    assert 0 < ktsat.count("3x3", via=via, **question).value == len(fitting) < len(everything)
    assert set(map(tuple, ktsat.tours("3x3", via=via, **question))) == fitting


def test_a_certificate_does_not_hold_for_another_order(tmp_path):
    corners = [(0, 0), (3, 3), (0, 3), (3, 0)]  # The paths between them would cross.
    no = ktsat.solve("4x4", piece="wazir", closed=True, via=corners)
    document = document_of(no, tmp_path)
    assert no.evidence == "checked" and "4 squares in order" in certificate_checker.check_document(document)
    document["problem"]["via"] = [[0, 0], [0, 3], [3, 3], [3, 0]]
    with pytest.raises(certificate_checker.Fault):
        certificate_checker.check_document(document)


def test_both_checks_hold_a_tour_to_the_order(tmp_path):
    result = ktsat.solve("6x6", via=["a1", "f6", "c3"])
    document = document_of(result, tmp_path)
    assert "3 squares in order" in checker.check_document(document)
    document["problem"]["via"].reverse()
    with pytest.raises(checker.Fault, match="order"):
        checker.check_document(document)
    assert "should come after" in ktsat.check(document).reason


@pytest.mark.parametrize("closed", [False, True])
def test_twenty_squares_on_a_large_board(closed):
    via = random.Random(1).sample(list(itertools.product(range(60), repeat=2)), 20)
    result = ktsat.solve("60x60", via=via, closed=closed, time_limit=100)
    assert result.stats["engine"] == "steering" and is_in_order(result.tour, via)


def test_textures_goals_and_symmetry_keep_it():
    via = [(0, 0), (9, 9), (0, 9), (5, 5)]
    textured = ktsat.solve("10x10", via=via, texture="random")
    assert "changed" in textured.reason and is_in_order(textured.tour, via)
    assert is_in_order(ktsat.solve("10x10", via=via, closed=True, symmetry="half-turn").tour, via)
    longest = ktsat.optimize("4x4", "longest", via=[(0, 0), (3, 3), (0, 3)])
    paths = (path for path in rectangle(4, 4).paths() if is_in_order(path, longest.problem.via))
    assert longest.value == max(map(len, paths)) - 1


@pytest.mark.parametrize("suffix", [".json", ".txt", ".csv"])
def test_it_reads_back(suffix, tmp_path):
    problem = ktsat.Problem(ktsat.Board.rectangle(5, 6), via=[(4, 4), (0, 0), (2, 3)])
    ktsat.save(problem, tmp_path / f"question{suffix}")
    assert ktsat.read(tmp_path / f"question{suffix}") == problem
    ktsat.save(ktsat.solve(problem), tmp_path / f"tour{suffix}")
    assert ktsat.check(tmp_path / f"tour{suffix}").problem.via == problem.via


def test_on_a_graph_and_through_graphml(tmp_path):
    assert list(ktsat.solve(nx.cycle_graph(6), via=[4, 2, 0], closed=True).tour) == [4, 3, 2, 1, 0, 5]
    assert ktsat.solve(nx.cycle_graph(6), via=[0, 3, 1, 4]).evidence == "checked"
    ktsat.export("5x5", "graphml", tmp_path / "board.graphml", via=["e1", "a5"])
    assert ktsat.read(tmp_path / "board.graphml").via == ("r4c4", "r0c0")


def test_a_puzzle_states_it_and_a_picture_shows_it(cli):
    assert cli("puzzle 5x5 --via 0,0 --via 4,4 -o puzzle.html").code == 0
    with open("puzzle.html", encoding="utf-8") as page:
        assert "must rise along these squares: (0,0) and (4,4)" in page.read()
    ktsat.save(ktsat.Problem(ktsat.Board.rectangle(5, 5), via=[(0, 0), (4, 4)]), "question.svg")
    with open("question.svg", encoding="utf-8") as picture:
        assert picture.read().count("to pass in this order") == 2


@pytest.mark.parametrize(
    ("via", "words"),
    [(["a1", "a1"], "given twice"), ([(9, 9)], "off the"), ({(0, 0), (1, 2)}, "in their order"), (3, "list")],
)
def test_bad_orders(via, words):
    with pytest.raises(ktsat.InputError, match=words):
        ktsat.solve("5x5", via=via)


@pytest.mark.parametrize(
    "text", [ZIP, ZIP.replace(".", "#"), ZIP.replace(".", "0"), ZIP.replace(" ", ",").replace(".", "")]
)
def test_a_zip_puzzle(text):
    problem = ktsat.parse(text, in_order=True, piece="wazir")
    assert (problem.start, problem.via, problem.end) == ((0, 0), ((2, 1), (1, 2)), (3, 0))
    assert len(problem.board) == 16


def test_the_usual_code_for_a_start_and_an_end():
    problem = ktsat.parse("[[1,0,0,0],[0,0,0,0],[0,0,2,-1]]\n", in_order=True, piece="wazir")
    assert ktsat.count(problem).value == 2


def test_other_ends_in_order():
    assert ktsat.parse("ktsat: --in-order --closed\n" + ZIP).via == ((2, 1), (1, 2), (3, 0))
    marked = ktsat.parse("S # 7\n# # #\n30 # E\n", in_order=True)
    assert (marked.start, marked.via, marked.end) == ((0, 0), ((0, 2), (2, 0)), (2, 2))


def test_numbers_that_run_on_but_are_no_walk(cli):
    mask = ZIP.replace(".", "#")
    for text in (ZIP, mask):
        with pytest.raises(ktsat.InputError, match="`in_order=True`"):
            ktsat.parse(text)
    assert ktsat.solve("ktsat: --open\n" + mask).status == "impossible"
    assert len(ktsat.parse("1 # #\n# # 2\n3 # #\n").clues) == 2
    assert len(ktsat.parse(mask.replace("4", "9")).clues) == 3
    assert "--in-order is for reading a file" in cli("solve 5x5 --in-order").err


def test_another_end_loses_no_number(cli):
    Path("zip.txt").write_text("ktsat: --piece wazir --in-order\n1 # 2\n# # #\n# # 3\n")
    asked = json.loads(cli("solve zip.txt --start 1,1 --end 2,0 --json").out)["problem"]
    assert (asked["start"], asked["via"], asked["end"]) == ([1, 1], [[0, 0], [0, 2], [2, 2]], [2, 0])
    assert "keep one" in cli("solve zip.txt --via 1,1").err
