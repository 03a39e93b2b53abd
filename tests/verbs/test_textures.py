"""Textures, judged by arithmetic of the tests' own. `ktsat.check` sees to the rules once more."""

import itertools
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest

import ktsat
from ktsat.cli.main import main

TEXTURES = ["random", "lace"]


def moves_of(result):
    squares = list(result.tour)
    return {frozenset(pair) for pair in nx.utils.pairwise(squares, cyclic=result.problem.closed)}


def shared(one, other):
    return len(moves_of(one) & moves_of(other)) / len(moves_of(one))


def slope_shares(moves):
    slopes = Counter((a[0] - b[0]) / (a[1] - b[1]) for a, b in moves)
    return [slopes[slope] / len(moves) for slope in (2, -2, 0.5, -0.5)]


def crossings(result):
    ends = np.array([sorted(move) for move in moves_of(result)]) @ (1, 1j)
    tails, heads = ends[:, :1], ends[:, 1:]

    def side(points):
        return ((heads - tails).conj() * (points.T - tails)).imag

    straddles = side(tails) * side(heads) < 0
    return np.count_nonzero(straddles & straddles.T) // 2


def assert_valid(result):
    assert result.status == "found" and result.evidence == "checked"
    assert ktsat.check(list(result.tour), result.problem).status == "valid"


def test_a_seed_gives_one_tour_and_another_seed_another():
    first, again, other = (ktsat.solve("6x6", texture="random", seed=seed) for seed in (1, 1, 2))
    assert first.tour == again.tour != other.tour
    assert first.stats["texture"] == "random" and "The texture random changed" in first.reason


def test_lace_has_more_crossings():
    assert crossings(ktsat.solve("6x6", texture="lace")) > crossings(ktsat.solve("6x6"))


def test_a_quarter_turn_is_kept():
    result = ktsat.solve("10x10", closed=True, symmetry="quarter-turn", texture="random")
    moves = moves_of(result)
    assert {frozenset((col, 9 - row) for row, col in move) for move in moves} == moves
    assert "changed" in result.reason


def test_a_tour_that_cannot_vary_is_returned_and_said_to_be():
    result = ktsat.solve(nx.cycle_graph(7), closed=True, texture="random")
    assert_valid(result)
    assert "was not applied: no change was found" in result.reason
    assert "nothing to vary" in ktsat.solve("1x1", texture="lace").reason


def test_a_no_stays_a_no():
    assert ktsat.solve("5x5", closed=True, texture="lace").proof.argument == "colour-count"


@pytest.mark.parametrize(
    ("board", "options", "words"),
    [
        ("8x8", {"texture": "tweed"}, "tweed"),
        ("4x4x4", {"texture": "lace"}, "in a box"),
        (nx.cycle_graph(5), {"texture": "lace"}, "on a graph"),
        ("8x8", {"texture": "random", "unique": True}, "drop one"),
    ],
)
def test_what_makes_no_sense_is_refused(board, options, words):
    with pytest.raises(ktsat.InputError, match=words):
        ktsat.solve(board, **options)


def test_an_interrupt_gives_the_tour_so_far():
    def interrupt(news):
        if "texture" in news.stage and news.done > 3:
            raise KeyboardInterrupt

    result = ktsat.solve("6x6", texture="random", progress=interrupt)
    assert_valid(result)
    assert result.stats["interrupted"] and "this is the tour so far" in result.reason


def test_the_command_line(capsys):
    assert main(["solve", "5x5", "--texture", "random"]) == 0
    assert "The texture random changed" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("texture", TEXTURES)
@pytest.mark.parametrize("symmetry", [None, "quarter-turn"])
def test_every_part_of_a_large_board_is_mixed(texture, symmetry):
    one, other = (
        ktsat.solve("90x90", closed=True, symmetry=symmetry, texture=texture, seed=seed) for seed in (0, 1)
    )
    assert shared(one, other) < 0.3
    moves = moves_of(one)
    for block in itertools.product(range(3), repeat=2):
        near = [move for move in moves if (min(move)[0] // 30, min(move)[1] // 30) == block]
        assert all(0.18 < share < 0.32 for share in slope_shares(near))


@pytest.mark.slow
def test_lace_has_nearly_two_crossings_a_square():
    assert crossings(ktsat.solve("40x40", closed=True, texture="lace")) > 1.93 * 1600


@pytest.mark.slow
@pytest.mark.parametrize("texture", TEXTURES)
@pytest.mark.parametrize(
    ("board", "question"),
    [
        ("40x40", {"start": (0, 0), "end": (20, 21)}),
        ("40x40", {"closed": True, "start": (5, 5), "end": (6, 7)}),
        ("41x41", {"symmetry": "half-turn"}),
        ("35x38", {"closed": True, "symmetry": "mirror"}),
        ("40x40", {"closed": True, "symmetry": "half-turn", "use": ["5,5:6,7"], "avoid": ["9,9:10,11"]}),
        ("30x30", {"piece": "zebra"}),
        ("3x400", {"closed": True}),
        *(("30x30", {"wrap": wrap}) for wrap in ("cylinder", "torus", "mobius", "klein")),
    ],
)
def test_the_rules_are_kept(board, question, texture):
    result = ktsat.solve(board, texture=texture, **question)
    assert_valid(result)
    assert shared(result, ktsat.solve(board, texture=texture, seed=1, **question)) < 0.65


@pytest.mark.slow
@pytest.mark.parametrize("board", ["10x10x10", nx.grid_2d_graph(30, 30), nx.complete_graph(50)])
def test_boxes_and_graphs_are_mixed(board):
    result = ktsat.solve(board, closed=True, texture="random")
    assert_valid(result)
    assert shared(result, ktsat.solve(board, closed=True)) < 0.6


@pytest.mark.slow
def test_clues_keep_their_steps():
    from ktsat.runtime.budget import Budget
    from ktsat.verbs.textures import texture_for, textured
    from ktsat.verifier.gate import verified_tour

    chance = random.Random(0)
    for seed in range(24):
        symmetry = chance.choice([None, "half-turn"])
        planted = ktsat.solve("36x36", closed=bool(symmetry) or seed % 2 == 0, symmetry=symmetry, seed=seed)
        steps = chance.sample(range(1, 1297), chance.choice([1, 2, 5, 20]))
        problem = planted.problem.replace(clues={step: planted.tour[step - 1] for step in steps})
        first = ktsat.Result(problem=problem, status="found", tour=verified_tour(problem, planted.tour.cells))
        result = textured(first, texture_for(problem, chance.choice(TEXTURES)), Budget(seed=seed))
        assert all(result.tour[step - 1] == planted.tour[step - 1] for step in steps)
        assert result.tour != planted.tour


@pytest.mark.slow
def test_rules_that_exchanges_would_break_leave_the_tour_alone():
    model = ktsat.build_model("5x5")
    model.cp_model.add(model.step((2, 2)) == 25)
    result = ktsat.solve(model, texture="random")
    assert result.tour[-1] == (2, 2) and "was not applied" in result.reason


@pytest.mark.slow
def test_the_time_limit_gives_a_valid_tour():
    result = ktsat.solve("300x300", texture="lace", time_limit=1.5)
    assert_valid(result)
    assert "time ran out" in result.reason
