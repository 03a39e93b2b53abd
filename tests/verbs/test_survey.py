import csv
import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from brute import ROOT, has_closed_tour

import ktsat

KTSAT = [sys.executable, "-m", "ktsat"]
SMALL = "survey --rows 1..6 --cols 1..6 --closed"


def lines(path):
    return [
        {key: value for key, value in json.loads(line).items() if key != "stats"}
        for line in Path(path).read_text().splitlines()
    ]


def wait_for_lines(path, number):
    give_up = time.monotonic() + 120
    while not path.exists() or path.read_bytes().count(b"\n") < number:
        assert time.monotonic() < give_up
        time.sleep(0.01)


@pytest.mark.slow
def test_schwenks_theorem(cli):
    done = cli("survey --rows 1..30 --cols 1..30 --closed -o all.jsonl -o all.csv -o all.png")
    assert (done.code, cli("check all.jsonl --closed").code) == (0, 0)
    with open("all.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len({row["name"] for row in rows}) == len(rows) == 900
    for row in rows:
        assert (row["status"] == "found", row["evidence"]) == (
            has_closed_tour(int(row["rows"]), int(row["cols"])),
            "checked",
        )


def test_counts_pieces_and_any_executor():
    with ThreadPoolExecutor(2) as executor:
        result = ktsat.survey(
            rows=3, cols="4..10..2", pieces=["knight", "wazir"], closed=True, count=True, executor=executor
        )
    assert [outcome for _, outcome in result.table] == ["0", "0", "0", "16", "2", "4", "8", "16"]


def test_removals_are_up_to_symmetry():
    with ThreadPoolExecutor(1) as executor:
        tallies = [ktsat.survey("3x3", remove=k, closed=True, executor=executor).tally for k in (1, 2)]
    assert tallies == [{"found": 1, "impossible": 2}, {"impossible": 8}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "survey one of these"),
        ({"board": "3x3", "rows": 3, "cols": 3}, "survey one of these"),
        ({"rows": 3}, "both `rows` and `cols`"),
        ({"rows": "1..1000000000", "cols": "1..1000000000"}, "limit of 1,000,000,000 cases"),
        ({"rows": range(1, 10**30), "cols": 1}, "limit of 1,000,000,000 cases"),
        ({"rows": "1..14000", "cols": "1..14000", "pieces": [(1, k) for k in range(6)]}, "000 cases"),
        ({"board": "8x8", "remove": 32}, "limit of 1,000,000,000 cases"),
        ({"rows": "1..10000", "cols": "1..10000", "remove": 50_000_000}, "limit of 1,000,000,000 cases"),
        ({"rows": "1..1000", "cols": "1..1000", "remove": 1}, "limit of 1,000,000,000 cases"),
        ({"rows": "5..3", "cols": 3}, "the smaller first"),
        ({"rows": "three", "cols": 3}, "no range"),
        ({"rows": 3, "cols": 3, "wrap": "sphere"}, "unknown wrap"),
        ({"board": "3x3", "invert": True}, "folder of masks"),
        ({"board": "3x3", "directed": True}, "add `count=True`"),
    ],
)
def test_a_mistake_that_every_case_shares_is_refused_at_once(arguments, message):
    with pytest.raises(ktsat.InputError, match=message):
        ktsat.survey(**arguments)


def test_each_mask_is_counted_under_its_own_rules(tmp_path):
    (tmp_path / "plain.txt").write_text("####\n" * 3)
    (tmp_path / "symmetric.txt").write_text("ktsat: --symmetry mirror\n" + "####\n" * 3)
    with ThreadPoolExecutor(1) as executor:
        plain, symmetric = ktsat.survey(masks=tmp_path, count=True, executor=executor).table
    assert plain == ("plain.txt", "8")
    assert symmetric == ("symmetric.txt", "0")


def test_a_bad_mask_costs_one_case_and_names_stay_text(cli):
    os.mkdir("masks")
    for name, text in (("=SUM(A1).txt", "###\n#.#\n###\n"), ("bad.txt", "#%\n##\n"), ("z.txt", "###\n")):
        Path("masks", name).write_text(text)
    done = cli("survey masks -o out.jsonl -o out.csv")
    assert (done.code, cli("check out.jsonl").code) == (3, 3)
    assert [each["status"] for each in lines("out.jsonl")] == ["found", "unknown", "impossible"]
    assert "'%' at line 1" in done.out
    assert next(csv.DictReader(Path("out.csv").read_text().splitlines()))["name"] == "'=SUM(A1).txt"


@pytest.mark.slow
def test_a_second_run_does_only_what_is_missing(cli):
    cli(f"{SMALL} -o whole.jsonl")
    whole = Path("whole.jsonl").read_bytes()
    kept = whole.splitlines(keepends=True)
    for start in (whole[:5], whole[: len(whole) // 2], whole[:-1], b"".join(kept[:3] + kept[5:9])):
        Path("part.jsonl").write_bytes(start)
        assert cli(f"{SMALL} --time-limit 50 -o part.jsonl").code == 0
        assert Path("part.jsonl").read_bytes().startswith(start[: start.rfind(b"\n") + 1])
        assert sorted(lines("part.jsonl"), key=lambda each: each["survey"]["case"]) == lines("whole.jsonl")


def test_other_files_are_refused_and_kept(cli):
    sample = (ROOT / "tests/samples/1.0.0/valid-survey.jsonl").read_bytes()
    for data, message in (
        (sample, "different survey"),
        (b"notes", "no part of a survey"),
        (b'{"a": 1}', "no part"),
    ):
        Path("out.jsonl").write_bytes(data)
        done = cli(f"{SMALL} -o out.jsonl")
        assert (done.code, Path("out.jsonl").read_bytes()) == (2, data)
        assert message in done.err
    Path("out.jsonl").write_bytes(sample)
    assert cli("survey --rows 3 --cols 3..4 -o out.jsonl").code == 0
    assert Path("out.jsonl").read_bytes() == sample


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["ctrl-c", "kill", "dead worker", "full disk"])
def test_nothing_is_lost_or_repeated(mishap, tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    path = tmp_path / "out.jsonl"
    command = [*KTSAT, "survey", "--rows", "5..16", "--cols", "5..16", "-q", "-o", path]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=small_disk if mishap == "full disk" else None
    ) as process:
        wait_for_lines(path, 5)
        if mishap == "dead worker":
            next(
                each
                for each in psutil.Process(process.pid).children()
                if "LokyProcess" in " ".join(each.cmdline())
            ).kill()
        elif mishap != "full disk":
            process.send_signal(signal.SIGINT if mishap == "ctrl-c" else signal.SIGKILL)
        errors = process.communicate(timeout=120)[1].decode()
    assert process.returncode == {"ctrl-c": 130, "kill": -9, "dead worker": 0, "full disk": 2}[mishap]
    if mishap == "dead worker":
        assert errors == ""
    elif mishap != "kill":
        assert len(errors.splitlines()) == 1, errors
    assert subprocess.run(command).returncode == 0
    assert [(each["survey"]["case"], each["status"]) for each in lines(path)] == [
        (case, "found") for case in range(144)
    ]


def test_a_case_that_kills_its_worker_costs_only_itself(tmp_path, monkeypatch):
    def deadly(case, task):
        from ktsat.verbs.survey.worker import answer_case

        return os._exit(9) if case.name == "3x4" else answer_case(case, task)

    monkeypatch.setattr("ktsat.verbs.survey.survey.answer_case", deadly)
    result = ktsat.survey(rows=3, cols="2..7")
    assert result.tally == {"found": 1, "impossible": 4, "unknown": 1}
    assert result.table[2][1].startswith("undecided: The worker failed")


def test_dask_gives_the_same_with_a_worker_killed_midway(tmp_path, cli):
    pytest.importorskip("distributed", reason="the cluster extra is not installed")
    dask = [sys.executable, "-m", "dask"]
    local = [
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
        "--scheduler-file",
        tmp_path / "scheduler.json",
    ]
    started = [subprocess.Popen([*dask, "scheduler", "--port", "0", *local], stderr=subprocess.DEVNULL)]
    try:
        wait_for_lines(tmp_path / "scheduler.json", 5)
        address = json.loads((tmp_path / "scheduler.json").read_text())["address"]
        started += [
            subprocess.Popen(
                [*dask, "worker", "--no-nanny", "--nthreads", "1", *local], stderr=subprocess.DEVNULL
            )
            for _ in range(2)
        ]
        for name, survey in (
            ("a", "--rows 3 --cols 7,9,11 --remove 1 --closed"),
            ("b", "--rows 5..16 --cols 5..16"),
        ):
            command = [*KTSAT, "survey", *survey.split(), "-q", "-o", f"{name}.jsonl", "--scheduler", address]
            started.append(subprocess.Popen(command))
            if name == "b":
                wait_for_lines(tmp_path / "b.jsonl", 10)
                started[1].kill()
            assert started[-1].wait(200) == cli(f"survey {survey} -o local-{name}.jsonl").code == 0
            assert lines(f"{name}.jsonl") == lines(f"local-{name}.jsonl")
    finally:
        for process in started:
            process.kill()
            process.wait()
    assert len(lines("a.jsonl")) == 8 + 10 + 12
