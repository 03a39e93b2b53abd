"""No command loses work that is done, or a file that it was not told to write."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import ktsat
from ktsat.cli import streams

KTSAT = [sys.executable, "-m", "ktsat"]


def visible():
    return sorted(name for name in os.listdir() if not name.startswith("."))


# Work that is cut short


@pytest.mark.parametrize("suffix", ["jsonl", "txt"])
def test_a_list_keeps_its_whole_tours(suffix, cli, monkeypatch):
    writer = "document_text" if suffix == "jsonl" else "as_text"
    whole, calls = getattr(streams, writer), []

    def interrupted_in_the_fourth(*arguments, **keywords):
        calls.append(None)
        for piece in whole(*arguments, **keywords):
            yield piece
            if len(calls) == 4:
                raise KeyboardInterrupt

    monkeypatch.setattr(streams, writer, interrupted_in_the_fourth)
    assert cli(f"list 5x5 -q -o all.{suffix}").code == 130
    assert os.listdir() == [f"all.{suffix}"]
    assert ktsat.check(f"all.{suffix}").headline.startswith("Valid: all 3 ")


def test_a_list_without_a_tour_yet_leaves_the_old_file(cli, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    Path("all.jsonl").write_text("mine")
    monkeypatch.setattr(streams, "document_text", interrupted)
    assert cli("list 5x5 -q -o all.jsonl").code == 130
    assert (os.listdir(), Path("all.jsonl").read_text()) == (["all.jsonl"], "mine")


@pytest.mark.parametrize("ending", ["ctrl-c", "closed pipe"])
def test_a_real_list_that_is_cut_short(ending, tmp_path):
    line = [*KTSAT, "list", "8x8", "--json", "-o", "all.jsonl"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        printed = [process.stdout.readline() for _ in range(3)]
        if ending == "ctrl-c":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.wait(60) == (130 if ending == "ctrl-c" else 141)
    assert (tmp_path / "all.jsonl").read_bytes().splitlines(keepends=True)[:3] == printed
    assert (os.listdir(tmp_path), ktsat.check(tmp_path / "all.jsonl").status) == (["all.jsonl"], "valid")


def test_a_surveys_table_keeps_its_rows(tmp_path):
    def interrupted(line):
        if json.loads(line)["survey"]["name"] == "3x5":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ktsat.survey(rows=3, cols="3..9", workers=1, csv=tmp_path / "t.csv", on_line=interrupted)
    names = [row.split(",")[1] for row in (tmp_path / "t.csv").read_text().splitlines()]
    assert names == ["name", "3x3", "3x4", "3x5"]


# Files that were not named


@pytest.mark.parametrize(
    ("command", "mine"),
    [
        ("puzzle 5x5 -o q.svg", "q-solution.svg"),
        ("puzzle 5x5 --count 2 -o q.svg", "q-2-solution.svg"),
        ("puzzle 5x5 --count 2 -o q.txt", "q-2.txt"),
        ("list 3x4 -o q.json", "q-7.json"),
        ("list 3x4 --limit 2 -o q.csv", "q-1.csv"),
    ],
)
def test_a_file_of_someones_own_is_never_overwritten(command, mine, cli):
    Path(mine).write_text("mine")
    done = cli(command)
    assert (done.code, done.out, mine in done.err) == (2, "", True)
    assert (os.listdir(), Path(mine).read_text()) == ([mine], "mine")


def test_the_same_command_replaces_its_own_files_until_one_is_edited(cli):
    solutions = set()
    for seed in range(3):
        assert cli(f"puzzle 5x5 --seed {seed} -o q.svg").code == 0
        solutions.add(Path("q-solution.svg").read_text())
    assert len(solutions) == 3
    Path("q-solution.svg").write_text("edited")
    assert (cli("puzzle 5x5 -o q.svg").code, Path("q-solution.svg").read_text()) == (2, "edited")


def test_an_answer_that_was_saved_by_name_is_no_part_of_a_series(cli):
    cli("solve 5x5 -o t-3.json")
    assert (cli("list 3x4 --limit 2 -o t.json").code, cli("list 3x4 --limit 3 -o t.json").code) == (0, 2)
    assert len(ktsat.check("t-3.json").tour) == 25


def test_a_shorter_series_leaves_nothing_of_the_last(cli):
    cli("list 5x5 --limit 5 -o t.json")
    Path("t-5.json").write_text("edited")
    assert cli("list 3x4 --limit 2 -o t.json").code == 0
    assert visible() == ["t-1.json", "t-2.json", "t-5.json"]
    assert len(ktsat.check("t-2.json").tour) == 12


def test_a_shorter_series_of_puzzles(cli):
    for count in (1, 3, 2):
        assert cli(f"puzzle 5x5 --count {count} -o p.svg").code == 0
    assert visible() == [
        "p-1-solution.svg",
        "p-1.svg",
        "p-2-solution.svg",
        "p-2.svg",
        "p-solution.svg",
        "p.svg",
    ]


def test_a_series_spares_its_input_and_what_its_record_has_no_right_to(cli):
    cli("list 3x4 --limit 3 -o t.json")
    digest = Path(".t.json.ktsat").read_text().split()[0]
    Path("t.other.json").write_bytes(Path("t-1.json").read_bytes())
    with open(".t.json.ktsat", "a") as record:
        record.write(f"{digest} .other\n")
    assert cli("list t-3.json --limit 1 -o t.json").code == 0
    assert visible() == ["t-1.json", "t-3.json", "t.other.json"]


def test_a_series_that_makes_nothing_removes_nothing(cli):
    cli("puzzle 5x5 --count 2 -o p.txt")
    assert (cli("puzzle 4x4 --count 2 -o p.txt").code, visible()) == (1, ["p-1.txt", "p-2.txt"])


# Two outputs on one path


@pytest.mark.parametrize(
    "command",
    [
        "repair 3x3 --save-mask a.txt -o a.txt",
        "repair 3x3 --save-mask a.txt -o ./a.txt",
        "count 3x4 --checkpoint a.json -o a.json",
        "solve 3x4 -o a.txt -o link.json",
        "list 3x4 -o a.txt -o link.json",
        "export 3x4 --to cpsat -o a.txt -o link.json",
    ],
)
def test_two_outputs_on_one_path_are_refused(command, cli):
    os.symlink("a.txt", "link.json")
    done = cli(command)
    assert (done.code, "are one file" in done.err, os.listdir()) == (2, True, ["link.json"])


@pytest.mark.parametrize(
    "command", ["count masks/a.txt --checkpoint masks/a.txt", "survey masks -o masks/a.txt"]
)
def test_no_output_takes_the_place_of_a_mask(command, cli):
    os.mkdir("masks")
    Path("masks/a.txt").write_text("####\n" * 3)
    assert (cli(command).code, Path("masks/a.txt").read_text()) == (2, "####\n" * 3)


def test_a_survey_keeps_its_two_files_apart(tmp_path):
    with pytest.raises(ktsat.InputError, match="one file"):
        ktsat.survey(rows=3, cols=4, output=tmp_path / "a", csv=tmp_path / "a")
