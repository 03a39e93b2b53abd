"""Counting, listing and sampling under a symmetry, moves to use and avoid, and magic sums."""

import random
from collections import Counter

import pytest
from brute import maps_of, rectangle
from brute_rules import (
    BOARDS,
    KINDS,
    KING,
    WAZIR,
    image_of,
    is_magic,
    maps_by_kind,
    random_question,
    symmetric_numberings,
)
from sweeps import quick_then_slow

import ktsat


def class_key(case, use, avoid, directed, up_to_symmetry, numbered=False):
    numbered = numbered or case.clues or case.end or (case.start and not case.closed)
    given = [each for each in (case.start, case.end, *case.clues.values()) if each and numbered]
    images = [
        image
        for image in maps_of(case)
        if all(image[square] == square for square in given)
        and (image_of(use, image), image_of(avoid, image)) == (use, avoid)
    ]

    def form(path):
        if numbered or (directed and not case.closed):
            return path
        return frozenset(zip(path, path[1:] + path[:1], strict=True)) if directed else case.moves(path)

    images = images if up_to_symmetry else images[:1]
    return lambda path: frozenset(form(tuple(image[square] for square in path)) for image in images)


def hold_to_the_brute_force(case, use, avoid, paths, numbered=False, **rules):
    problem = case.problem().replace(use=map(tuple, use), avoid=map(tuple, avoid), **rules)
    for directed, classes in ((False, False), (False, True), (True, True)):
        key = class_key(case, use, avoid, directed, classes, numbered)
        expected = {key(path): case.joined(path[0], path[-1]) for path in paths}
        closing = None if case.closed else sum(expected.values())
        counted = ktsat.count(problem, directed=directed, up_to_symmetry=classes)
        assert (counted.value, counted.closing) == (len(expected), closing), (
            case,
            use,
            avoid,
            rules,
            directed,
        )
        if not directed and len(expected) < 100:
            listed = [key(tuple(tour)) for tour in ktsat.tours(problem, up_to_symmetry=classes)]
            assert Counter(listed) == Counter(list(expected)), (case, use, avoid, rules)
    drawn = {key(tuple(tour)) for tour in ktsat.tours(problem, sample=3)}
    assert drawn <= set(expected) and bool(drawn) == bool(expected)


@pytest.mark.parametrize("board", quick_then_slow(range(len(BOARDS)), 10))
def test_symmetries_and_moves_agree_with_brute_force(board, seed=0):
    chance = random.Random(f"{board} {seed}")
    for kind in KINDS:
        if maps_by_kind(BOARDS[board])[kind]:
            paths = symmetric_numberings(board, kind)
            if seed == 0:
                hold_to_the_brute_force(BOARDS[board], set(), set(), paths, symmetry=kind)
            hold_to_the_brute_force(*random_question(board, kind, chance), symmetry=kind)
    hold_to_the_brute_force(*random_question(board, None, chance))


@pytest.mark.parametrize(
    ("board", "symmetry", "tours", "classes"),
    [
        ("8x8", "half-turn", 2_432_932, 608_233),
        ("8x8", "quarter-turn", 0, 0),
        ("8x8", "mirror", 0, 0),
        ("12x12", "quarter-turn", 0, 0),
        ("6x6", "half-turn", 78, 22),
        ("6x6", "quarter-turn", 10, 5),
    ],
)
def test_published_counts(board, symmetry, tours, classes):
    assert ktsat.count(board, closed=True, symmetry=symmetry).value == tours
    assert ktsat.count(board, closed=True, symmetry=symmetry, up_to_symmetry=True).value == classes


@pytest.mark.parametrize(("cols", "classes"), [(10, 4), (12, 0), (14, 24), (16, 24), (18, 276), (20, 176)])
def test_symmetric_strips_as_in_oeis_a169768(cols, classes):
    """No closed knight's tour of these has both kinds."""
    options = {"closed": True, "up_to_symmetry": True}
    counts = [ktsat.count(f"3x{cols}", symmetry=kind, **options).value for kind in ("half-turn", "mirror")]
    assert sum(counts) == classes


def test_a_tour_with_two_mirrors_is_drawn_no_more_often():
    problem = rectangle(4, 4, leaps=WAZIR, closed=True).problem()
    case = rectangle(4, 4, closed=True)
    drawn = Counter(case.moves(tuple(tour)) for tour in ktsat.tours(problem, symmetry="mirror", sample=1200))
    assert len(drawn) == 6  # Two are an H, with two mirrors, and four a U.
    assert all(150 < times < 250 for times in drawn.values())


@pytest.mark.parametrize(
    "case",
    [
        rectangle(2, 4, leaps=KING),
        rectangle(2, 6, leaps=KING, closed=True, start=(1, 5)),
        rectangle(2, 6, leaps=KING, clues={6: (0, 0)}),
        rectangle(2, 4, leaps=[(0, 1), (1, 2), (1, 3)], closed=True),
    ],
)
def test_magic_numberings_agree_with_brute_force(case):
    paths = [path for path in case.numberings() if is_magic(path)]
    assert paths
    hold_to_the_brute_force(case, set(), set(), paths, numbered=True, magic=True)


@pytest.mark.parametrize(
    ("options", "count"),
    [({"up_to_symmetry": True}, 22), ({"clues": {9: (0, 0)}}, 2 * 78)],
)
def test_a_symmetric_count_goes_on_from_its_checkpoint(options, count, tmp_path):
    class Stop(Exception):
        pass

    def stop(progress):
        reports.append(progress)
        if len(reports) == 8:
            raise Stop

    reports = []
    options |= {"closed": True, "symmetry": "half-turn", "checkpoint": tmp_path / "count.ckpt"}
    with pytest.raises(Stop):
        ktsat.count("6x6", progress=stop, **options)
    assert ktsat.count("6x6", **options).value == count


def test_a_move_splits_the_solutions_of_a_dense_puzzle():
    clues = {step: square for step, square in enumerate(ktsat.solve("10x10").tour, 1) if step % 4 == 1}
    solutions = [rectangle(10, 10).moves(tuple(tour)) for tour in ktsat.tours("10x10", clues=clues)]
    move = min(solutions[0] - solutions[1], key=sorted)
    using = len([moves for moves in solutions if move in moves])
    assert ktsat.count("10x10", clues=clues, use=[tuple(move)]).value == using
    assert len(list(ktsat.tours("10x10", clues=clues, avoid=[tuple(move)]))) == len(solutions) - using


def test_a_symmetric_puzzle_past_the_search_has_one_solution():
    made = ktsat.puzzle("10x10", closed=True, symmetry="half-turn", difficulty="easy")
    assert ktsat.count(made.problem).value == 1
    assert list(ktsat.tours(made.problem)) == [made.tour]


def test_on_the_command_line(cli):
    assert cli("count 6x6 --closed --symmetry quarter-turn").out.startswith("10 closed knight's tours")
    cli("list 6x6 --closed --symmetry half-turn --up-to-symmetry -o all.jsonl")
    assert "all 22" in cli("check all.jsonl --closed --symmetry half-turn").out
    assert "78" in cli("survey --rows 6 --cols 6 --closed --count --symmetry half-turn --workers 1").out
