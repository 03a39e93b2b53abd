"""Magic sums: the search, the reasons, and what the verbs make of the rule."""

import json
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from brute import Case, random_case, rectangle

import ktsat
from ktsat import certificate_checker, checker
from ktsat.formats.document import problem_fields
from ktsat.runtime.budget import Budget
from ktsat.solver.engine import Denied, Job, NotYet
from ktsat.solver.magic.engine import by_magic_search, by_sums
from ktsat.solver.magic.pattern_search import Search
from ktsat.solver.magic.patterns import Layout, patterns

KING = [(0, 1), (1, 1)]
ANYWHERE = [(0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 3), (2, 2), (2, 3)]

# The first magic knight's tour, by William Beverley in 1848.
BEVERLEY = """\
 1 30 47 52  5 28 43 54
48 51  2 29 44 53  6 27
31 46 49  4 25  8 55 42
50  3 32 45 56 41 26  7
33 62 15 20  9 24 39 58
16 19 34 61 40 57 10 23
63 14 17 36 21 12 59 38
18 35 64 13 60 37 22 11
"""


def line_sums(tour):
    """The distinct sums of the rows, and those of the columns."""
    rows, columns = Counter(), Counter()
    for step, (row, col) in enumerate(tour, 1):
        rows[row] += step
        columns[col] += step
    return set(rows.values()), set(columns.values())


def is_magic(tour):
    return all(len(sums) == 1 for sums in line_sums(tour))


def searched(problem, seed=0):
    """The answer of the search alone."""
    outcomes = by_magic_search(Job(problem.instance, Budget(seed=seed), None, prove=True))
    return next(outcome for outcome in outcomes if not isinstance(outcome, NotYet))


@pytest.mark.parametrize("closed", [False, True])
def test_the_chessboard_has_one_for_every_seed(closed):
    tours = {tuple(ktsat.solve("8x8", magic=True, closed=closed, seed=seed).tour) for seed in range(-1, 4)}
    assert len(tours) > 2
    assert all(rectangle(8, 8, closed=closed).accepts(tour) for tour in tours)
    assert all(line_sums(tour) == ({260}, {260}) for tour in tours)
    assert tuple(ktsat.solve("8x8", magic=True, closed=closed, seed=2).tour) in tours


def test_the_search_keeps_ends_clues_moves_and_symmetry():
    known = list(ktsat.solve("8x8", magic=True, closed=True, seed=5).tour)

    def solved(**question):
        tour = list(ktsat.solve("8x8", magic=True, **question).tour)
        assert is_magic(tour)
        return tour

    move = frozenset(known[19:21])
    assert solved(start=known[0])[0] == known[0]
    assert solved(end=known[-1])[-1] == known[-1]
    assert solved(closed=True, clues={40: known[39]})[39] == known[39]
    assert move in rectangle(8, 8).moves(solved(use=[tuple(move)]))
    assert move not in rectangle(8, 8).moves(solved(avoid=[tuple(move)]))
    turning = solved(closed=True, symmetry="half-turn")
    assert turning[32:] == [(7 - row, 7 - col) for row, col in turning[:32]]


def small_question(seed):
    """A piece with many moves, so that some boards of 6 to 9 squares have magic tours."""
    chance = random.Random(seed)
    case = rectangle(*chance.choice([(2, 4), (4, 2), (3, 3)]), closed=chance.random() < 0.5)
    case.leaps = chance.sample(ANYWHERE[:5], chance.randint(3, 4))
    case.start = chance.choice(case.squares)
    if chance.random() < 0.4:
        case.clues = {
            chance.randint(2, 8): chance.choice([each for each in case.squares if each != case.start])
        }
    return case


def test_the_search_agrees_with_brute_force():
    verdicts = Counter()
    for seed in range(24):
        case = small_question(seed)
        tours = [tour for tour in case.numberings() if is_magic(tour)]
        problem = case.problem().replace(magic=True)
        if tours and seed % 2 == 0:  # The same question from its other end, with a move to use.
            problem = problem.replace(start=None, closed=False, end=tours[0][-1], use=[tours[0][2:4]])
        outcome = searched(problem, seed)
        assert isinstance(outcome, Denied) == (not tours)
        if tours:
            assert ktsat.check(list(problem.graph.names(outcome.order)), problem).status == "valid"
        verdicts[bool(tours)] += 1
    assert min(verdicts[True], verdicts[False]) >= 5


def test_without_the_sums_the_complete_search_misses_no_tour():
    """Magic tours are too rare on small boards to put its other prunings to the test."""
    verdicts = Counter()
    for seed in range(50):
        case = random_case(seed)
        moves = [(a, b) for a in case.squares for b in case.squares if a < b and case.joined(a, b)]
        if len(moves) < 2:
            continue
        used, avoided = random.Random(seed).sample(moves, 2)
        instance = case.problem().replace(use=[used], avoid=[avoided]).instance
        layout = Layout(instance.graph)
        pattern = replace(patterns(layout)[-1], digits=np.zeros((1, layout.size), dtype=int))
        search = Search(instance, layout, pattern, np.random.default_rng(seed))
        order = None
        while order is None and not search.is_exhausted:
            order = search.go_on(Budget(), 1000)
        made = map(case.moves, case.numberings())
        exists = any(frozenset(used) in each and frozenset(avoided) not in each for each in made)
        assert (order is not None) == exists
        verdicts[exists] += 1
    assert min(verdicts[True], verdicts[False]) >= 5


@pytest.mark.parametrize("question", [{}, {"start": "d4"}])
def test_a_second_tour_of_the_chessboard_is_found(question):
    result = ktsat.solve("8x8", magic=True, unique=True, **question)
    assert is_magic(result.second)
    assert list(result.second) != list(result.tour)


@pytest.mark.parametrize("engine", ["auto", "cpsat"])
def test_solve_agrees_with_brute_force(engine):
    for seed in range(8):
        case = small_question(seed)
        result = ktsat.solve(case.problem(), magic=True, engine=engine)
        assert (result.status == "found") == any(map(is_magic, case.numberings()))
        assert result.evidence == "checked"


def test_the_counts_are_sound_and_are_those_of_the_checker():
    verdicts = Counter()
    for seed in range(60):
        case = replace(random_case(seed), closed=False, start=None, end=None, clues={})
        if seed % 3 == 0:
            case = rectangle(seed % 7 + 1, seed % 11 + 1)
        problem = case.problem().replace(magic=True)
        is_ruled_out = bool(list(by_sums(Job(problem.instance, Budget(), None, prove=True))))
        question = certificate_checker.Question(problem_fields(problem))
        assert is_ruled_out == certificate_checker.by_sums(certificate_checker.Case(question, [], None), {})
        if is_ruled_out and len(case.squares) <= 7:
            assert not any(map(is_magic, case.numberings()))
        verdicts[is_ruled_out] += 1
    assert min(verdicts.values()) >= 10


@pytest.mark.parametrize(
    ("board", "piece", "words"),
    [
        ("3x4", "knight", "add up to 78. The 4 columns would have to share that evenly"),
        ("1x5", "wazir", "only one square in column 0, and one in column 1"),
        (
            "5x5",
            "knight",
            "If they are light, then row 1 holds 2 odd steps, and so has an even sum, but it needs 65",
        ),
        ("6x6", "knight", "add up to 342. Each of its letters would need 171"),
        ("1001x1001", "knight", "If they are light"),
        ("1002x1006", "knight", "even steps cannot have an odd sum"),
    ],
)
def test_a_board_that_plainly_has_none_is_told_why(board, piece, words):
    result = ktsat.solve(board, piece=piece, magic=True)
    assert (result.status, result.evidence) == ("impossible", "checked")
    assert result.certificate.data == {"cases": [{"by": "sums"}]}
    assert words in result.reason


def test_the_figure_marks_the_odd_steps_of_each_case():
    (figure,) = ktsat.solve("5x5", magic=True).figures
    assert [mark.squares for mark in figure.marks] == [((1, 1), (1, 3)), ((0, 1), (0, 3))]


def test_lines_without_squares_do_not_count():
    case = Case(3, 5, [(row, col) for row in (0, 2) for col in (0, 1, 3, 4)], ANYWHERE)
    assert line_sums(ktsat.solve(case.problem(), magic=True).tour) == ({18}, {9})


def test_a_board_that_only_a_search_settles():
    assert ktsat.solve("4x4", piece="king", magic=True).certificate.data["cases"] == [{"by": "search"}]
    assert isinstance(searched(ktsat.Problem(ktsat.Board.rectangle(4, 8), magic=True)), Denied)


def test_a_certificate_by_search_fails_just_where_there_is_a_tour():
    for seed in range(10):
        case = small_question(seed)
        question = certificate_checker.Question(problem_fields(case.problem().replace(magic=True)))
        has_none = certificate_checker.by_search(certificate_checker.Case(question, question.given, None), {})
        assert has_none != any(map(is_magic, case.numberings()))


def test_a_board_past_the_limit_is_unknown():
    result = ktsat.solve("36x36", magic=True)
    assert result.status == "unknown"
    assert "at most 1,024 squares" in result.reason


def test_the_text_picture_and_document_have_the_rule(cli):
    sums = "every row and every column adds up to 260"
    assert sums in cli("solve 8x8 --magic -o tour.json -o tour.txt -o tour.html").out
    assert sums in Path("tour.html").read_text()
    assert ktsat.check("tour.txt").problem.magic
    document = json.loads(Path("tour.json").read_text())
    assert (document["format"], document["problem"]["magic"]) == ("ktsat/3", True)
    assert "with magic sums" in checker.check_document(document)
    document["tour"] = [list(square) for square in ktsat.solve("8x8").tour]
    with pytest.raises(checker.Fault, match="rows differ"):
        checker.check_document(document)


def test_a_fault_names_two_lines():
    assert ktsat.check("1 4 7 10\n12 9 2 5\n3 6 11 8\n", magic=True).reason == (
        "Fault: row 0 adds up to 22, and row 1 to 28."
    )
    assert ktsat.check("1 4\n2 3\n", piece="wazir", magic=True).reason == (
        "Fault: column 0 adds up to 3, and column 1 to 7."
    )


def test_a_square_that_a_path_misses_adds_nothing():
    case = rectangle(2, 3, leaps=KING)
    case.squares.remove((1, 2))
    for each in (case, rectangle(2, 4, leaps=KING), Case(2, 3, [(0, 0), (0, 1), (1, 1), (1, 2)], KING)):
        lines = [len(set(places)) for places in zip(*each.squares, strict=True)]
        magic = [path for path in each.paths() if is_magic(path)]
        magic = [path for path in magic if [len(set(places)) for places in zip(*path, strict=True)] == lines]
        result = ktsat.optimize(each.problem(), "longest", magic=True)
        assert len(result.tour or ()) == max(map(len, magic), default=0)


@pytest.mark.parametrize("command", ["repair 8x8", "export 8x8 --to hcp"])
def test_a_verb_that_cannot_keep_it_says_so(cli, command):
    done = cli(f"{command} --magic")
    assert done.code == 2
    assert "magic sums" in done.err


def test_magic_is_true_or_false():
    with pytest.raises(ktsat.InputError, match="magic must be True or False"):
        ktsat.solve("8x8", magic="yes")


@pytest.mark.parametrize(
    ("tour", "question", "remark"),
    [
        (BEVERLEY, {}, "It is semi-magic: every row and every column adds up to 260."),
        (
            "8 1 6\n3 5 7\n4 9 2\n",
            {"piece": ANYWHERE},
            "and both diagonals add up to 15. It has half-turn symmetry.",
        ),
        ("7 0 5\n2 4 6\n3 8 1\n", {"piece": ANYWHERE}, "Numbered from 1, it is fully magic"),
        ("1 7 6 4\n8 2 3 5\n", {"piece": ANYWHERE}, "every row adds up to 18, and every column to 9."),
        (
            "1 2\n4 3\n",
            {"piece": "wazir"},
            "With the move that closes it, it has half-turn, quarter-turn and mirror",
        ),
        (
            "1 2\n4 3\n",
            {"piece": "wazir", "closed": True},
            ". It has half-turn, quarter-turn and mirror symmetry.",
        ),
    ],
)
def test_check_remarks_on_sums_and_symmetry(tour, question, remark):
    assert remark in ktsat.check(tour, **question).reason


def test_check_makes_no_remark_on_an_ordinary_tour():
    assert ktsat.check("1 4 7 10\n12 9 2 5\n3 6 11 8\n").reason.count(".") == 1
