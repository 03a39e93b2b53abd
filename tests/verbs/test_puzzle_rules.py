"""Puzzles that have a symmetry, moves to use and avoid, or magic sums; and large ones."""

import random

import pytest
from brute import rectangle
from brute_rules import BOARDS, KINDS, KING, is_magic, maps_by_kind, random_question

import ktsat
from ktsat.core.choices import Difficulty
from ktsat.core.problem import fixed_steps
from ktsat.runtime.budget import Budget
from ktsat.verbs.puzzle.deducer import Deducer


def fitting(paths, clues):
    return [path for path in paths if all(path[step - 1] == square for step, square in clues.items())]


@pytest.mark.parametrize("board", range(len(BOARDS)))
def test_deductions_are_sound_and_leave_no_spare_clue(board, seed=0):
    chance = random.Random(f"{board} {seed}")
    kinds = [kind for kind in KINDS if maps_by_kind(BOARDS[board])[kind]]
    for kind in (None, *kinds):
        case, use, avoid, paths = random_question(board, kind, chance)
        if not paths:
            continue
        problem = case.problem().replace(use=map(tuple, use), avoid=map(tuple, avoid), symmetry=kind)
        deducer = Deducer(problem, Budget())
        given = [step for step, _ in fixed_steps(problem)]
        for level in Difficulty:
            solution = chance.choice(paths)
            steps = [step for step in range(1, len(solution) + 1) if step not in given]
            chance.shuffle(steps)
            kept = deducer.needed(solution, given, steps, level)
            clues = {step: solution[step - 1] for step in (*given, *kept)}
            assert fitting(paths, clues) == [solution], (case, use, avoid, kind, level)
            for step in kept:
                assert not deducer.solves({each: clues[each] for each in clues if each != step}, level)


@pytest.mark.parametrize(
    ("board", "options"),
    [
        ("6x6", {"closed": True, "symmetry": "quarter-turn"}),
        ("6x6", {"closed": True, "symmetry": "half-turn", "use": ["2,2:3,4"]}),
        ("5x5", {"symmetry": "half-turn", "difficulty": "easy"}),
        ("4x4", {"piece": "king", "closed": True, "symmetry": "mirror"}),
        ("5x5", {"use": ["0,1:2,0", "2,2:0,3"], "avoid": ["1,1:3,2"]}),
    ],
)
def test_a_puzzle_states_its_rules_and_hints_lead_through_it(board, options, tmp_path):
    made = ktsat.puzzle(board, **options)
    assert all(rule.words() in made.headline for rule in made.problem.rules if rule.keyword != "clues")
    ktsat.save(made, tmp_path / "puzzle.txt")
    assert ktsat.read(tmp_path / "puzzle.txt") == made.problem
    assert list(ktsat.tours(made.problem)) == [made.tour]
    clues, whys = dict(fixed_steps(made.problem)), []
    deducer = Deducer(made.problem, Budget())
    while len(clues) < len(made.tour) and (found := deducer.next_step(clues)):
        assert found.square == made.tour[found.step - 1]
        clues[found.step] = found.square
        whys.append(found.why)
    assert len(clues) == len(made.tour)
    assert any("symmetry" in why for why in whys) == ("symmetry" in options)


def test_a_symmetry_saves_clues():
    made = ktsat.puzzle("5x5", symmetry="half-turn")
    clues = dict(fixed_steps(made.problem))
    assert ktsat.count(made.problem).value == 1
    assert not Deducer(made.problem.replace(symmetry=None), Budget()).solves(clues, "hard")


def test_a_magic_puzzle():
    case = rectangle(2, 4, leaps=KING)
    made = ktsat.puzzle(case.problem(), magic=True, difficulty="easy")
    magic = [path for path in case.numberings() if is_magic(path)]
    assert fitting(magic, dict(fixed_steps(made.problem))) == [tuple(made.tour)]
    assert "magic sums" in made.headline


def test_a_large_puzzle():
    made = ktsat.puzzle("20x20", piece="king")
    assert made.difficulty == "medium"
    assert ktsat.solve(made.problem).tour == made.tour
