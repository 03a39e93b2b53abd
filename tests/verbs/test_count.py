import json
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from brute import (
    ROOT,
    SHAPE_COUNTS,
    SHAPES,
    SYMMETRIC,
    brute_classes,
    maps_of,
    random_case,
    rectangle,
    shared,
)
from ortools.sat.python import cp_model
from sweeps import quick_then_slow

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.verbs.count.count import count_tours
from ktsat.verbs.count.tours import another_tour, distinct_tours
from ktsat.verbs.count.uniform_samples import sampled_tours

CLOSED, CORNER, CLASSES = {"closed": True}, {"start": (0, 0)}, {"closed": True, "up_to_symmetry": True}


@pytest.mark.parametrize(
    ("board", "options", "count"),
    [
        ("3x4", CORNER, 2),
        ("5x5", CORNER, 304),
        ("3x10", CLOSED, 16),
        ("5x6", CLOSED, 8),
        ("6x5", CLOSED, 8),
        ("6x6", CLOSED, 9862),
        ("6x6", CLOSED | CORNER, 9862),
        ("6x6", CLOSED | {"directed": True}, 19_724),
        ("5x5", {}, 864),
        ("5x5", {"end": (0, 0)}, 304),
        ("5x5", {"directed": True}, 1728),
        ("6x6", {"directed": True}, 6_637_920),
        ("1x1", {"directed": True}, 1),
        ("101x101", CLOSED, 0),
        ("4x5000", CLOSED, 0),
        *((f"3x{n}", CLOSED, count) for n, count in ((12, 176), (14, 1536), (16, 15_424))),
        ("5x8", CLOSED, 44_202),
        ("5x10", CLOSED, 13_311_268),
        ("6x7", CLOSED, 1_067_638),
        ("6x8", CLOSED, 55_488_142),
        *((f"3x{n}", {}, count) for n, count in enumerate((8, 0, 0, 52, 396, 560, 3048), 4)),
        *((f"4x{n}", {}, count) for n, count in enumerate((82, 744, 6378), 5)),
        ("3x10", CLASSES, 6),
        ("6x6", CLASSES, 1245),
    ],
)
def test_published_counts(board, options, count):
    assert ktsat.count(board, **options).value == count


@pytest.mark.parametrize("name", SHAPE_COUNTS)
def test_gallery(name):
    closed, opened = (ktsat.count(SHAPES / f"{name}.txt", closed=each) for each in (True, False))
    assert (closed.value, opened.value) == SHAPE_COUNTS[name]
    assert opened.closing == closed.value * len(closed.problem.board)


def test_holy_knights_tours():
    path = shared("rosetta_holy_8.txt")
    assert (ktsat.count(path, closed=True).value, ktsat.count(path, start=(5, 0)).value) == (5422, 48_422)


def test_the_first_squares_of_a_strip():
    boards = (
        [[5 * col + row < squares for col in range(7)] for row in range(5)] for squares in range(18, 33, 2)
    )
    assert [ktsat.count(ktsat.Board(each), closed=True).value for each in boards] == [
        1,
        0,
        1,
        30,
        0,
        148,
        8,
        78,
    ]


@pytest.mark.parametrize("block", quick_then_slow([0, 4, 1, 2, 3], 2))
def test_counts_and_lists_agree_with_brute_force(block):
    for case in SYMMETRIC if block == 4 else map(random_case, range(block * 40, block * 40 + 40)):
        for directed, classes in ((False, False), (False, True), (True, True)):
            key, expected = brute_classes(case, directed, classes)
            for each in (case, case.turned()):
                counted = ktsat.count(each.problem(), directed=directed, up_to_symmetry=classes)
                assert counted.value == len(expected), (each, directed, classes)
                assert counted.closing == (None if case.closed else sum(expected.values())), each
            if not directed:
                listed = [key(tuple(tour)) for tour in ktsat.tours(case.problem(), up_to_symmetry=classes)]
                assert Counter(listed) == Counter(list(expected)), case


@pytest.mark.parametrize("seed", range(12))
def test_counts_agree_with_cp_sats_enumeration(seed):
    class Tally(cp_model.CpSolverSolutionCallback):
        solutions = 0

        def on_solution_callback(self):
            self.solutions += 1

    problem = random_case(seed + 500, clues=False).problem()
    solver, tally = cp_model.CpSolver(), Tally()
    solver.parameters.enumerate_all_solutions, solver.parameters.num_workers = True, 1
    solver.parameters.catch_sigint_signal = False
    solver.solve(ktsat.build_model(problem).cp_model, tally)
    assert tally.solutions == ktsat.count(problem, directed=True).value


def test_search_agrees_with_the_sweep(monkeypatch):
    monkeypatch.setattr("ktsat.verbs.count.methods._NARROW", 0)
    counted = ktsat.count("6x6", **CLASSES)
    assert (counted.value, counted.stats["engine"]) == (1245, "search")


def test_counts_pass_64_bits():
    """The wazir's tours of 3 x 2n number 2**(n - 1)."""
    assert ktsat.count("3x1000", piece="wazir", closed=True).value == 2**499
    assert ktsat.count("3x140", piece="wazir", closed=True).value == 2**69
    assert ktsat.count("3x100", closed=True).value == ktsat.count("100x3", closed=True).value > 2**130


def test_the_document(cli):
    document = json.loads(cli("count 5x5 --json").out)
    assert (document["status"], document["count"], document["closing"]) == ("counted", "864", "0")
    assert "undirected" in document["convention"]


def test_memory_and_time_end_in_unknown(cli):
    for command, hint in (
        ("count 8x8 --closed --memory 20M", "--memory"),
        ("count 100x100 --closed", "frontier"),
    ):
        done = cli(command)
        assert done.code == 3
        assert hint in done.out
    assert cli("list 8x8 --time-limit 0.2 -q").code == 3


@pytest.mark.parametrize(
    ("board", "options"),
    [("6x7", CLASSES), ("3x60", CLOSED), ("4x5", {"clues": {3: (0, 0)}})],
)
def test_a_count_goes_on_from_any_checkpoint(board, options, tmp_path):
    expected, stops = ktsat.count(board, **options).value, 0

    def interrupt(news):
        nonlocal reports
        reports += news.stage.startswith(("sweeping", "searching,", "joining"))
        if reports > 6:
            raise KeyboardInterrupt

    for stops in range(500):  # noqa: B007
        reports = 0
        try:
            assert (
                ktsat.count(board, checkpoint=tmp_path / "c", progress=interrupt, **options).value == expected
            )
            break
        except KeyboardInterrupt:
            pass
    assert 0 < stops < 499


# It saves after every step, and stands still in the middle of the sweep until it is killed.
COUNT_TO_KILL = """
import sys
import ktsat
from ktsat.verbs.count import checkpoint

def stand_still(news):
    if news.stage.startswith("sweeping") and news.done >= 10:
        print(news.done, flush=True)
        sys.stdin.read()

checkpoint._INTERVAL = checkpoint._WORK_PER_SAVE = 0
ktsat.count("6x6", closed=True, checkpoint=sys.argv[1], progress=stand_still)
"""


def test_a_killed_count_leaves_a_checkpoint_that_works(tmp_path):
    command = [sys.executable, "-c", COUNT_TO_KILL, tmp_path / "c"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        steps_done = int(process.stdout.readline())
        process.kill()
        assert process.wait() == -signal.SIGKILL

    reports = []
    resumed = ktsat.count("6x6", closed=True, checkpoint=tmp_path / "c", progress=reports.append)
    first = next(news for news in reports if news.stage.startswith("sweeping"))
    assert 0 < steps_done == first.done < first.total
    assert resumed.value == 9862


def test_wrong_checkpoints_are_refused_and_kept(cli):
    sample = (ROOT / "tests/samples/1.0.0/sweep.ckpt").read_bytes()
    damaged = bytearray(sample)
    damaged[len(sample) // 2] ^= 1
    for data, board, message in (
        (sample, "5x6", "another question"),
        (damaged, "6x6", "damaged"),
        (sample[:-99], "6x6", "damaged"),
        (b"notes", "6x6", "damaged"),
    ):
        Path("c").write_bytes(data)
        done = cli(f"count {board} --closed --checkpoint c")
        assert (done.code, Path("c").read_bytes()) == (2, data)
        assert message in done.err


@pytest.mark.parametrize("size", ["8x8", "20x20", "3x100", "100x100"])
def test_listing_is_lazy(size):
    tours = list(ktsat.tours(size, limit=20, time_limit=100))
    assert len({min(tuple(tour), tuple(tour)[::-1]) for tour in tours}) == 20


def test_symmetry_classes_of_6x6():
    def stabiliser(tour):
        moves = case.moves(tour)
        return sum(case.moves(tuple(image[square] for square in tour)) == moves for image in images)

    case = rectangle(6, 6, closed=True)
    images = list(maps_of(case))
    assert Counter(stabiliser(tuple(tour)) for tour in ktsat.tours("6x6", **CLASSES)) == {
        4: 5,
        2: 17,
        1: 1223,
    }


@pytest.mark.parametrize(
    ("board", "options", "kinds"),
    [("3x10", CLOSED, 16), ("3x10", CLASSES, 6), ("3x7", {}, 52), ("3x4", {"clues": {12: (1, 0)}}, 4)],
)
def test_samples_are_uniform(board, options, kinds):
    from scipy.stats import chisquare

    drawn = Counter(tuple(tour) for tour in ktsat.tours(board, sample=60 * kinds, **options))
    assert len(drawn) == kinds
    assert chisquare(list(drawn.values())).pvalue > 0.001


def test_list_on_the_command_line(cli):
    assert len(cli("list 3x10 --closed --json -o all.jsonl").out.splitlines()) == 16
    assert "all 16" in cli("check all.jsonl --closed").out
    assert cli("list 4x4").code == cli("list 4x4 --sample 2").code == 1


def test_custom_rules_are_refused_at_once():
    problem = ktsat.Problem(ktsat.Board.rectangle(6, 6), closed=True, custom_rules=True)
    message = "custom rules"
    with pytest.raises(ktsat.InputError, match=message):
        count_tours(problem, Budget(), False, False, 10**9, None)
    with pytest.raises(ktsat.InputError, match=message):
        distinct_tours(problem, Budget(), False)
    with pytest.raises(ktsat.InputError, match=message):
        sampled_tours(problem, Budget(), False, 10**9)


def test_another_tour_is_found_just_where_there_are_two():
    outcomes = set()
    for case in map(random_case, range(120)):
        key, classes = brute_classes(case)
        if classes:
            tour = ktsat.solve(case.problem()).tour
            other = another_tour(tour, Budget())
            assert (other is None) == (len(classes) == 1), case
            assert other is None or key(tuple(other)) != key(tuple(tour)), case
            outcomes.add((bool(case.clues), other is None))
    assert len(outcomes) == 4
