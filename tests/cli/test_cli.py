import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from brute import SHAPES

KTSAT = [sys.executable, "-m", "ktsat"]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("solve 5x5", 0),
        ("solve 4x4", 1),
        ("solve 300x300 --engine cpsat --time-limit 0.05", 3),
        ("prove 4x4", 0),
        ("prove 5x5", 1),
        ("prove 5x5 --start 0,0 --clue 2=0,1", 0),
    ],
)
def test_exit_codes(cli, command, code):
    assert cli(command).code == code


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve --mask missing.txt", "no file missing.txt"),
        ("solve --mask empty.txt", "empty"),
        ("solve --mask binary.dat", "binary"),
        ("solve .", "folder"),
        ("solve", "give one board"),
        ("solve 0x5", "at least one row"),
        ("solve 5x5 --piece bishop", "unknown piece"),
        ("solve 5x5 --start 9,9", "off the board"),
        ("solve 5x5 --clue 3", "STEP=SQ"),
        ("solve 5x5 -o tour.doc", ".json"),
        ("solve 5x5 -o nowhere/tour.txt", "folder does not exist"),
        ("solve mask.txt -o mask.txt", "overwritten"),
        ("check mask.txt", "ktsat solve"),
    ],
)
def test_bad_input(cli, command, message):
    Path("empty.txt").touch()
    Path("binary.dat").write_bytes(bytes(range(256)))
    Path("mask.txt").write_text("###\n")
    done = cli(command)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_what_is_printed_and_saved_checks(cli):
    done = cli("solve -v -o a.txt -o a.json -o a.csv --start c5 --mask", SHAPES / "puzzle_2.txt")
    assert "5x4, 12 squares; '#' is a square, '.' is a hole" in done.out.splitlines()[0]
    assert "step  1: 0,2" in done.out
    Path("printed.txt").write_text(done.out)
    for name in ("a.txt", "a.json", "a.csv", "printed.txt"):
        assert cli(f"check {name} --start 0,2 --mask", SHAPES / "puzzle_2.txt").code == 0
        assert cli(f"check {name} --start 1,1").code == 1


def test_the_document(cli):
    document = json.loads(cli("solve 5x5 --closed --json").out)
    question = {
        "rows": ["#####"] * 5,
        "leaps": [[1, 2]],
        "wrap": None,
        "closed": True,
        "start": None,
        "end": None,
    }
    assert document["problem"] == question | {
        "clues": [],
        "symmetry": None,
        "goal": None,
        "custom_rules": False,
    }
    assert (document["format"], document["evidence"], document["proof"]) == (
        "ktsat/3",
        "checked",
        [{"even": 1, "odd": -1}],
    )


@pytest.mark.slow
def test_a_huge_tour_is_a_route(cli):
    assert cli("solve 1500x1500 -q -o big.json").code == cli("check big.json").code == 0
    document = json.loads(Path("big.json").read_text())
    assert (document["tour"], len(document["route"]["moves"])) == (None, 1500**2 - 1)


def test_a_bug_is_not_a_no(cli, monkeypatch):
    monkeypatch.setattr("ktsat.solver.answers.search", lambda *_, **__: 1 / 0)
    assert cli("solve 5x5").code == 70


def test_a_failed_write_leaves_the_old_file(cli, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    Path("tour.txt").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    done = cli("solve 5x5 -o tour.txt")
    assert (done.code, os.listdir(), Path("tour.txt").read_text()) == (2, ["tour.txt"], "old")
    assert "Found" in done.out


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import ktsat", {"numpy", "ortools", "networkx", "rich"}),
        (
            "from ktsat.cli.main import main; main(['--help']); main(['--version'])",
            {"numpy", "ortools", "rich"},
        ),
        (
            "import ktsat; ktsat.solve('44x45', closed=True); ktsat.solve('4x400', closed=True)",
            {"rich"},
        ),
        (
            "from ktsat.cli.main import main; main(['solve', '50x50', '-q'])",
            {"matplotlib", "networkx", "ortools", "scipy", "rich", "PIL"},
        ),
    ],
)
def test_heavy_libraries_load_only_when_needed(code, unwanted):
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True, text=True
    )
    assert "ktsat" in done.stdout.split()
    assert not unwanted & set(done.stdout.split())


def test_standard_input_and_a_closed_pipe():
    assert (
        subprocess.run([*KTSAT, "solve", "-"], input=b"###\n#.#\n###\n", capture_output=True).returncode == 0
    )
    with subprocess.Popen(
        [*KTSAT, "solve", "400x400"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert process.wait() == 141
        assert b"Traceback" not in process.stderr.read()
