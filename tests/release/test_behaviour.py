"""What the user docs of 1.1.0 promise beside names: exit codes, words, the live board and the checkers."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from brute import ROOT

import ktsat

SAMPLES = ROOT / "tests/samples/1.1.0"
STRIP = "theorem-strip.json"


def slow(command, code):
    return pytest.param(command, code, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("", 2),
        ("--help", 0),
        ("--version", 0),
        ("no-such-verb", 2),
        ("solve 3x4", 0),
        ("solve 4x4", 1),
        ("solve 3x4 --unique", 1),
        ("solve 3x4 --start 0,0 --end 1,0 --unique", 0),
        ("solve 0x4", 2),
        ("solve 3x4 --no-such-flag", 2),
        ("solve 300x300 --engine cpsat --time-limit 0.01", 3),
        ("prove 4x4", 0),
        ("prove 3x4", 1),
        ("prove 300x300 --engine cpsat --time-limit 0.01", 3),
        ("check tour.txt", 0),
        ("check tour.txt --closed", 1),
        ("check posed.json", 3),
        ("count 4x4", 0),
        ("count 100x100 --closed", 3),
        ("list 3x4", 0),
        ("list 4x4", 1),
        ("list 8x8 --time-limit 0.05 -q", 3),
        ("starts 3x4", 0),
        ("starts 4x4", 1),
        ("optimize 3x4 --goal fewest-turns", 0),
        ("optimize 4x4 --goal fewest-turns", 1),
        ("repair 3x3", 0),
        ("repair 3x3 --add", 1),
        ("puzzle 3x4", 0),
        ("puzzle 4x4", 1),
        ("hint 3x4 --start 0,0", 0),
        ("hint 3x4 --start 1,1", 1),
        ("draw tour.txt", 0),
        ("draw missing.txt", 2),
        ("teach warnsdorff 5x5", 0),
        ("teach warnsdorff 4x4", 3),
        ("survey --rows 3 --cols 3..4 --workers 1", 0),
        ("survey --rows 3 --cols 3..4 --start 0,3 --workers 1", 3),
        ("export 3x4 --to hcp", 0),
        slow("theorem --closed --rows 3 --workers 1", 0),
        slow("theorem --piece zebra --workers 1 --time-limit 0.01", 3),
        ("theorem --piece king", 2),
        (f"check {STRIP}", 0),
        ("check theorem-half.json", 0),
        (f"solve 3x12 --closed --by {STRIP}", 0),
        (f"solve 3x8 --closed --by {STRIP}", 1),
        ("solve 3x10 --closed --by theorem-half.json", 3),
        (f"prove 3x8 --closed --by {STRIP}", 0),
        (f"prove 3x12 --closed --by {STRIP}", 1),
        (f"draw {STRIP} --why 3x40", 0),
        ("draw theorem-half.json --why 3x10", 3),
        ("solve 3x4 --use 0,0:1,2", 0),
        ("solve 3x3 --closed --avoid 0,0:1,2", 1),
        ("solve 3x4 --use 0,0:0,1", 2),
        ("solve 2x2 --piece king --magic", 1),
        slow("solve 2x4 --piece king --magic", 0),
        ("prove 5x5 --magic", 0),
        ("check prove-magic.json", 0),
        ("check solve-moves.json --magic", 1),
        ("solve 2x3x4", 0),
        ("solve 2x2x2", 1),
        ("solve 3x4 --wrap mobius", 0),
        ("solve 3x4 --wrap klein", 0),
        ("solve petersen.edge", 0),
        slow("solve petersen.edge --closed", 1),
        ("solve petersen.edge --piece zebra", 2),
        ("solve petersen.edge --encoding cp437", 0),
        ("solve petersen.edge --encoding no-such", 2),
        ("check tour-graph.txt --mask wheel.graphml", 0),
        slow("solve 6x6 --texture random", 0),
        ("count 3x3 --closed --wrap mobius --up-to-symmetry --shifts", 0),
        slow("repair 3x3 --add --grow", 0),
        slow("puzzle 5x5 --count 2 --paper letter -o book.pdf", 0),
        slow("puzzle 3x4 --count 9 -o book.pdf", 3),
        ("puzzle 4x4 --count 2 -o book.pdf", 1),
        ("draw solve-moves.json --style line --width 90mm -o tour.svg", 0),
        ("draw solve-moves.json --width wide -o tour.svg", 2),
        ("export 3x4 --to graphml", 0),
        slow("survey --layers 2 --rows 2 --cols 2..3 --workers 1", 0),
    ],
)
def test_exit_codes(cli, command, code):
    Path("tour.txt").write_text("1 4 7 10\n12 9 2 5\n3 6 11 8\n")
    ktsat.save(ktsat.Board.rectangle(3, 4), "posed.json")
    for word in command.split():
        if (SAMPLES / word).is_file():
            shutil.copy(SAMPLES / word, word)
    assert cli(command).code == code


def test_a_false_theorem_has_a_fault(cli):
    document = json.loads((SAMPLES / "theorem-half.json").read_text())
    Path("false.json").write_text(json.dumps(document | {"complete": True}))
    assert (cli("check false.json").code, cli("draw false.json").code) == (1, 2)


def test_statuses_and_choices_are_strings():
    problem = ktsat.Problem(ktsat.Board.rectangle(6, 6), closed=True, wrap="torus", symmetry="half-turn")
    values = {
        "found": ktsat.solve("3x4").status,
        "impossible": ktsat.solve("4x4").status,
        "checked": ktsat.solve("4x4").evidence,
        "too-many-pieces": ktsat.solve("4x4").proof.argument,
        "valid": ktsat.check(ktsat.solve("3x4")).status,
        "counted": ktsat.count("3x4").status,
        "partial": ktsat.optimize("3x3", "longest").status,
        "longest": ktsat.optimize("3x3", "longest").problem.goal,
        "repaired": ktsat.repair("3x3").status,
        "easy": ktsat.puzzle("3x4", difficulty="easy").difficulty,
        "warnsdorff": ktsat.teach("warnsdorff", "5x5").method,
        "torus": problem.wrap,
        "half-turn": problem.symmetry,
    }
    for text, value in values.items():
        assert isinstance(value, str)
        assert (value, hash(value), str(value), f"{value:>20}") == (text, hash(text), text, f"{text:>20}")
        assert (repr(value), json.dumps(value)) == (repr(text), json.dumps(text))


def test_words_and_kinds():
    theorem = ktsat.draw(SAMPLES / STRIP)
    assert isinstance(theorem, ktsat.Theorem)
    assert isinstance(theorem, ktsat.Result)
    assert isinstance(theorem.why(3, 12), ktsat.TheoremPart)
    assert (theorem.status, theorem.evidence) == ("settled", "checked")
    assert [theorem.why(3, cols).by for cols in (8, 9, 12)] == ["proof", "colours", "tour"]
    assert [ktsat.parse("###\n", wrap=wrap).wrap for wrap in ("mobius", "klein")] == ["mobius", "klein"]
    assert issubclass(ktsat.PictureWarning, UserWarning)


def test_a_problem_on_a_graph_holds_its_nodes():
    board = ktsat.Problem(nx.path_graph("abc")).board
    assert (len(board), list(board), "b" in board, "z" in board) == (3, ["a", "b", "c"], True, False)


@pytest.mark.slow
def test_the_live_board():
    pytest.importorskip("anywidget")
    live = ktsat.explore("3x4")
    try:
        assert live.wait(seconds=None).status == live.result.status == "found"
        assert (live.board, live.problem.closed, live.path) == (ktsat.Board.rectangle(3, 4), False, [])
    finally:
        live.close()


@pytest.mark.parametrize(
    ("script", "sample", "changes", "code"),
    [
        ("checker.py", "prove-moves.json", {}, 0),
        ("checker.py", "prove-moves.json", {"proof": [{}]}, 1),
        ("checker.py", STRIP, {}, 2),
        ("checker.py", "count-graph.json", {}, 3),
        ("certificate_checker.py", "prove-magic.json", {}, 0),
        ("certificate_checker.py", "prove-magic.json", {"status": "found"}, 1),
        ("certificate_checker.py", STRIP, {}, 2),
        ("certificate_checker.py", "solve-moves.json", {}, 3),
        ("theorem_checker.py", STRIP, {}, 0),
        ("theorem_checker.py", "theorem-half.json", {"complete": True}, 1),
        ("theorem_checker.py", "solve-moves.json", {}, 2),
    ],
)
@pytest.mark.slow
def test_a_copy_of_a_checker_runs_anywhere(script, sample, changes, code, tmp_path):
    shutil.copy(ROOT / "ktsat" / script, tmp_path)
    (tmp_path / sample).write_text(json.dumps(json.loads((SAMPLES / sample).read_text()) | changes))
    alone = [sys.executable, "-I", "-S", script, sample]  # With nothing but the standard library.
    assert subprocess.run(alone, cwd=tmp_path, capture_output=True).returncode == code
