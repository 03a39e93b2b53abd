from pathlib import Path

import pytest
from brute import SHAPES, Case, brute_classes, random_case, rectangle

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.verbs.puzzle.hint import hint_in_play


def solutions(problem, most=2):
    """A counter of its own: fill the gaps between clues, shortest first."""
    case = Case(problem.board.rows, problem.board.cols, list(problem.board))
    size, near = len(case.squares), {a: [b for b in case.squares if case.joined(a, b)] for a in case.squares}

    def count(at):
        used, fewest = set(at.values()), None
        if len(at) == size:
            return 1
        reach = {step: {at[step]} if step in at else set(near) - used for step in range(1, size + 1)}
        for step, other in [
            *((n, n - 1) for n in range(2, size + 1)),
            *((n, n + 1) for n in range(size - 1, 0, -1)),
        ]:
            reach[step] &= {b for a in reach[other] for b in near[a]}
        if problem.closed and 1 in at:
            reach[size] &= set(near[at[1]])
        if problem.closed and size in at:
            reach[1] &= set(near[at[size]])
        if len(set().union(*reach.values())) < size:
            return 0
        fewest = min((step for step in reach if step not in at), key=lambda step: len(reach[step]))
        total = 0
        for square in reach[fewest]:
            if (total := total + count(at | {fewest: square})) >= most:
                break
        return total

    return count(dict(problem.clues) | ({1: problem.start} if problem.start else {}))


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
@pytest.mark.parametrize(("board", "closed"), [("5x5", False), ("6x6", True), ("8x8", False)])
def test_puzzles_have_one_solution_and_no_spare_clue(board, closed, difficulty, tmp_path):
    from ktsat.runtime.budget import Budget
    from ktsat.verbs.puzzle.deducer import Deducer

    made = ktsat.puzzle(board, closed=closed, difficulty=difficulty)
    assert (made.difficulty, solutions(made.problem)) == (difficulty, 1)
    for name in ("puzzle.txt", "puzzle.csv"):
        ktsat.save(made, tmp_path / name)
        assert ktsat.read(tmp_path / name) == made.problem
    solved = ktsat.solve(tmp_path / "puzzle.txt", unique=True)
    assert (solved.tour, solved.unique) == (made.tour, True)
    clues = dict(made.problem.clues) | ({1: made.problem.start} if made.problem.start else {})
    deducer = Deducer(made.problem, Budget())
    assert not any(
        deducer.solves({k: v for k, v in clues.items() if k != step}, difficulty) for step in clues
    )


@pytest.mark.parametrize("difficulty", ["easy", "medium", "hard"])
def test_hints_lead_through_a_puzzle(difficulty):
    made = ktsat.puzzle("5x5", difficulty=difficulty, seed=3)
    problem, whys = made.problem, []
    while (hint := ktsat.hint(problem)).step:
        assert hint.squares == (made.tour[hint.step - 1],)
        whys.append(hint.reason)
        problem = problem.replace(clues=(*problem.clues, (hint.step, hint.squares[0])))
    assert len(problem.clues) == 24
    assert any(f"({difficulty})" in why for why in whys)


@pytest.mark.parametrize("squares", [2, 12, 16, 30])
def test_invented_shapes(squares):
    problem = ktsat.puzzle(shape=squares).problem
    assert (len(problem.board), problem.clues, solutions(problem)) == (squares, (), 1)


def test_several_puzzles(cli):
    assert cli("puzzle 5x5 --count 3 -o p.txt").code == 0
    assert len({ktsat.read(f"p-{number}.txt") for number in (1, 2, 3)}) == 3
    assert cli("solve p-2.txt --unique").code == 0
    assert cli("puzzle 4x4").code == 1


def test_uniqueness_agrees_with_brute_force():
    for case in map(random_case, range(300, 400)):
        key, tours = brute_classes(case)
        result = ktsat.solve(case.problem(), unique=True)
        assert result.unique == (len(tours) == 1), case
        assert len(tours) < 2 or (
            case.accepts(result.second) and key(tuple(result.second)) != key(tuple(result.tour))
        )


def test_a_second_solution_is_shown(cli):
    done = cli("solve --unique", SHAPES / "puzzle_4.txt")
    assert done.code == 1
    assert "A second solution" in done.out


@pytest.mark.parametrize("closed", [False, True])
def test_hints_find_where_a_tour_went_wrong(closed):
    case = rectangle(4, 4, leaps=[(0, 1)], closed=closed, start=(0, 0))
    tours = list(case.numberings())
    for path in [path for path in case.paths() if len(path) == 7][::4]:
        hint = ktsat.hint(case.problem(), clues=dict(enumerate(path, 1)))
        wrong = next((n for n in range(1, 8) if not any(tour[:n] == path[:n] for tour in tours)), None)
        if wrong:
            assert (hint.status, hint.step) == ("impossible", wrong)
        else:
            assert set(hint.squares) == {tour[hint.step - 1] for tour in tours if tour[:7] == path}


def test_a_tour_in_progress_is_read_by_hint_alone(cli):
    Path("going.txt").write_text("1 . . .\n. . 2 .\n. . . .\n")
    assert (cli("solve going.txt").code, cli("hint going.txt").code) == (2, 0)
    assert ktsat.hint("1,,,\n,,2,\n,,,\n").step == 3


def test_a_stored_puzzle_keeps_its_rules_under_a_title(tmp_path):
    ktsat.save(ktsat.puzzle("5x5"), tmp_path / "puzzle.json")
    ktsat.save(ktsat.draw(tmp_path / "puzzle.json"), tmp_path / "puzzle.svg", title="Sunday")
    assert "Write the numbers" in (tmp_path / "puzzle.svg").read_text()


def test_a_hint_in_play_does_not_call_the_steps_played_clues():
    hint = hint_in_play(ktsat.Problem(ktsat.Board.rectangle(5, 5), closed=True), [(0, 0), (1, 2)], Budget())
    assert hint.headline == "Impossible: there is no closed knight's tour of the 5x5 board."
