"""`theorem`: what it finds, what it leaves open, what it refuses, and going on from its file."""

import json
import os
import signal
import subprocess
import sys
import time
from itertools import product

import psutil
import pytest

import ktsat
from ktsat import theorem_checker


def schwenk(m, n):
    return m * n % 2 == 0 and m not in (1, 2, 4) and (m, n) not in [(3, 4), (3, 6), (3, 8)]


def open_knight(m, n):
    return n == 1 or (m > 2 and (m, n) not in [(3, 3), (3, 5), (3, 6), (4, 4)])


def closed_giraffe(m, n):
    return m * n % 2 == 0 and ((m == 5 and (n in (24, 32, 34) or n >= 38)) or (m == 7 and n >= 16) or m >= 9)


def closed_zebra(m, n):
    narrow = (m == 5 and (n == 16 or n >= 20)) or (m == 9 and n >= 20) or (m in (10, 11) and n != 12)
    return m * n % 2 == 0 and (narrow or m >= 13)


def closed_wazir(m, n):
    return m > 1 and m * n % 2 == 0


SIDES = [*range(1, 50), 10**9, 10**9 + 1]


def assert_says(theorem, known):
    assert theorem.status == "settled"
    for m, n in product(SIDES, repeat=2):
        assert theorem.has_tour(m, n) is known(min(m, n), max(m, n)), (m, n)


def stop_after(reports):
    """A progress hook that does what Ctrl-C would."""
    heard = []

    def hook(news):
        heard.append(news)
        if len(heard) == reports:
            raise KeyboardInterrupt

    return hook


def without_stats(theorem):
    return theorem.document | {"stats": None}


@pytest.fixture(scope="module")
def knight():
    return ktsat.theorem(closed=True, workers=1)


def test_it_finds_schwenks_theorem(knight):
    assert_says(knight, schwenk)


def test_no_part_or_extender_is_needless(knight):
    document = knight.document
    for place in range(len(document["parts"])):
        fewer = document | {"parts": document["parts"][:place] + document["parts"][place + 1 :]}
        with pytest.raises(theorem_checker.Fault, match="no part settles"):
            theorem_checker.check_theorem(fewer)
    named = {part.get(key) for part in document["parts"] for key in ("wider", "taller", "corner")}
    assert named - {None} == set(range(len(document["extenders"])))


@pytest.mark.parametrize("closed", [True, False])
@pytest.mark.parametrize("piece", ["camel", "ferz", (3, 6), (2, 100)])
def test_a_leap_that_is_never_connected(piece, closed):
    theorem = ktsat.theorem(piece=piece, closed=closed)
    assert_says(theorem, lambda m, n: n == 1 and not closed)


def test_one_strip_has_its_narrow_boards_too():
    theorem = ktsat.theorem(closed=True, rows=6, workers=1)
    assert theorem.status == "settled"
    assert [n for n in range(1, 99) if not theorem.has_tour(6, n)] == [1, 2, 3, 4]
    assert theorem.has_tour(8, 8) is None


@pytest.mark.slow
def test_an_interrupted_search_keeps_its_parts_and_goes_on(tmp_path):
    file = tmp_path / "knight.json"
    with pytest.raises(KeyboardInterrupt):
        ktsat.theorem(closed=True, workers=1, output=file, progress=stop_after(40))
    partial = ktsat.draw(file)
    assert partial.status == "unknown"
    for m, n in product(range(1, 20), repeat=2):
        assert partial.has_tour(m, n) in (None, schwenk(min(m, n), max(m, n)))
    tours = [part["path"] for part in partial.document["parts"] if "wider" in part]
    assert tours

    whole = ktsat.theorem(closed=True, workers=1, output=file)
    assert_says(ktsat.draw(file), schwenk)
    assert all(tour in [part.get("path") for part in whole.document["parts"]] for tour in tours)
    assert os.listdir(tmp_path) == ["knight.json"]


def test_a_complete_file_is_only_verified(knight, tmp_path):
    file = tmp_path / "knight.json"
    ktsat.save(knight, file)
    before = file.read_bytes()
    assert ktsat.theorem(closed=True, output=file, time_limit=1e-6).status == "settled"
    assert file.read_bytes() == before


def test_what_the_time_leaves_is_open(cli):
    run = cli("theorem --piece antelope --closed --time-limit 0.000001 -o antelope.json")
    assert run.code == 3
    assert "left open" in run.out
    assert ktsat.draw("antelope.json").has_tour(30, 30) is None


def test_json_on_standard_output(cli):
    run = cli("theorem --closed --rows 3 --workers 1 --json")
    assert run.code == 0
    assert theorem_checker.check_theorem(json.loads(run.out)).has_tour(3, 10)


def test_any_other_file_is_refused_and_kept(cli, knight, tmp_path):
    forged = knight.document
    del forged["parts"][-1]
    cases = [
        ("--closed", "my notes", "not a ktsat theorem"),
        ("--closed", json.dumps({"format": "ktsat/1"}), "not a ktsat theorem"),
        ("--closed", json.dumps(forged), "does not hold"),
        ("--open", json.dumps(knight.document), "another theorem"),
        ("--closed --rows 3", json.dumps(knight.document), "another theorem"),
        ("--closed --piece zebra", json.dumps(knight.document), "another theorem"),
    ]
    file = tmp_path / "x.json"
    for question, text, cause in cases:
        file.write_text(text)
        run = cli(f"theorem {question} -o x.json")
        assert (run.code, file.read_text()) == (2, text)
        assert cause in run.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--piece king", "mix of leaps"),
        ("8x8", "no size"),
        ("--mask board.txt", "no mask"),
        ("--wrap torus", "no wrap"),
        ("--start a1", "no start"),
        ("--symmetry mirror", "no symmetry"),
        ("--magic", "no magic"),
        ("--piece 1,14", "limit of 12"),
        ("--piece 1,101", "limit of 100"),
        ("--rows 201", "limit of 200"),
        ("--rows 0", "from 1 up"),
        ("-o a.json -o b.json", "one .json"),
    ],
)
def test_other_questions_are_refused_by_name(cli, arguments, cause):
    run = cli(f"theorem {arguments}")
    assert run.code == 2
    assert cause in run.err


def test_keywords_are_refused_likewise():
    with pytest.raises(ktsat.InputError, match="no end"):
        ktsat.theorem(end=(0, 0))
    with pytest.raises(TypeError, match="colour"):
        ktsat.theorem(colour="red")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("piece", "closed", "known"),
    [
        ("knight", False, open_knight),
        ("giraffe", True, closed_giraffe),
        ("zebra", True, closed_zebra),
        ("wazir", True, closed_wazir),
        ("wazir", False, lambda m, n: True),
    ],
)
def test_known_theorems(piece, closed, known):
    assert_says(ktsat.theorem(piece=piece, closed=closed, workers=1), known)


@pytest.mark.slow
def test_a_seed_gives_one_file_however_many_workers(knight):
    assert without_stats(ktsat.theorem(closed=True, workers=2)) == without_stats(knight)


@pytest.mark.slow
def test_it_outlives_a_worker(knight):
    before = set(psutil.Process().children())
    killed = []

    def kill_a_worker(news):
        workers = [
            each for each in set(psutil.Process().children()) - before if "popen" in str(each.cmdline())
        ]
        if workers and not killed:
            killed.append(workers[0])
            workers[0].kill()

    assert_says(ktsat.theorem(closed=True, workers=2, progress=kill_a_worker), schwenk)
    assert killed


@pytest.mark.slow
def test_ctrl_c_leaves_a_valid_file(tmp_path):
    file = tmp_path / "antelope.json"
    command = [sys.executable, "-m", "ktsat", "theorem", "--piece", "antelope", "--workers", "2", "-o", file]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not file.exists() and process.poll() is None:
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        saved, last = process.communicate(timeout=60)[1].splitlines()
    assert "the same command goes on" in saved and last == "ktsat: interrupted"
    assert process.returncode == 130
    assert ktsat.draw(file).status == "unknown"


@pytest.mark.slow
def test_a_later_search_passes_over_what_failed_in_its_round(tmp_path):
    file = tmp_path / "strip.json"
    empty = ktsat.theorem(closed=True, rows=6, workers=1, time_limit=1e-6).document
    empty["stats"]["failures"] = ["FindBase 6x7", "Decide 6x7"]
    file.write_text(json.dumps(empty))
    theorem = ktsat.theorem(closed=True, rows=6, workers=1, output=file)
    assert (theorem.status, theorem.stats["effort"]) == ("settled", 2)
