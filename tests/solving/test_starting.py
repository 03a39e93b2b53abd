"""A process compiles only when its work pays for that, and the answer is the same either way."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest

import ktsat
from ktsat.core.budget import Budget
from ktsat.solving import jit, thresholds
from ktsat.solving.stitching.cover import cover_greedily
from ktsat.solving.stitching.mend import mend_cycles
from ktsat.solving.stitching.merge import merge_cycles, walk
from ktsat.solving.stitching.stitcher import FIRST_EFFORT, Stitcher


@pytest.fixture
def fresh(monkeypatch):
    """As in a new process, with an empty cache."""
    monkeypatch.setattr(jit, "_loaded", {})
    monkeypatch.setattr(jit, "_account", jit._Account())
    monkeypatch.setattr(jit, "_is_cached", lambda function: False)


@pytest.fixture
def compiled(fresh, monkeypatch):
    """The names of the kernels that were sent to the compiler. They still run as plain Python."""
    names = []

    def compile_kernel(function, _):
        names.append(function.__name__)
        return lambda *args: function(*map(jit.as_view, args))

    monkeypatch.setattr(jit, "_compile_kernel", compile_kernel)
    return names


def stages(instance, seed, in_bulk):
    """The links and the number of cycles after each stage, and the tour if there is one."""
    jit._account = jit._Account()
    stitcher = Stitcher(instance, Budget(seed=seed))
    assert stitcher.in_bulk
    stitcher.in_bulk = in_bulk
    is_covered = stitcher.cover()
    seen = [stitcher.links.tolist()]
    if is_covered:
        stitcher.merge()
        seen += [stitcher.links.tolist(), stitcher.cycles]
        list(stitcher.stalls(4 * FIRST_EFFORT))
    if stitcher.cycles == 1:
        seen.append(stitcher.order().tolist())
    return seen


@pytest.mark.parametrize(
    ("seed", "question"),
    [(0, {"closed": True}), (1, {}), (0, {"start": (5, 5), "end": (40, 41)}), (2, {"piece": "king"})],
)
def test_numpy_lays_the_links_that_the_kernels_do(compiled, seed, question):
    instance = ktsat.Problem(ktsat.Board.rectangle(70, 65), **question).instance
    assert stages(instance, seed, in_bulk=True) == stages(instance, seed, in_bulk=False)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_likewise_with_holes_and_other_pieces(compiled, seed):
    chance = np.random.default_rng(seed)
    cells = np.ones(chance.integers(64, 130, size=2), dtype=bool)
    for row, col in chance.integers(8, 56, size=(seed % 7, 2)):
        cells[row, col : col + 2] = False
    piece = ["knight", "king", "giraffe", "wazir", "zebra"][seed % 5]
    instance = ktsat.Problem(ktsat.Board(cells), piece=piece, closed=seed % 4 == 0).instance
    assert stages(instance, seed % 3, in_bulk=True) == stages(instance, seed % 3, in_bulk=False)


def test_one_board_compiles_nothing_and_many_do(compiled, monkeypatch):
    monkeypatch.setattr(jit, "_seconds_to_compile", lambda function: 0.005)
    first = np.asarray(ktsat.solve("100x100", closed=True).tour)
    assert not {"cover_greedily", "merge_cycles", "walk"} & set(compiled)
    for _ in range(4):
        last = np.asarray(ktsat.solve("100x100", closed=True).tour)
    assert {"cover_greedily", "merge_cycles", "walk"} <= set(compiled)
    assert np.array_equal(first, last)


def test_many_small_boards_earn_the_compiled_loops_too(compiled, monkeypatch):
    monkeypatch.setattr(jit, "_seconds_to_compile", lambda function: 0.005)
    for seed in range(100):
        if "merge_cycles" not in compiled:
            ktsat.solve("30x30", seed=seed)
    assert "merge_cycles" in compiled


def ragged(side, seed):
    """A board with holes two squares wide, which leaves gaps to fill and cycles to mend."""
    cells = np.ones((side, side), dtype=bool)
    for row, col in np.random.default_rng(seed).integers(1, side // 4 - 1, size=(side, 2)):
        cells[4 * row, 4 * col : 4 * col + 2] = False
    return ktsat.Board(cells)


def test_only_the_busy_loop_is_compiled(compiled):
    run = jit.runner_by_loop(walk, 100, Budget())
    run.foresee(mend_cycles, 2)
    run.foresee(merge_cycles, 2)
    assert [run.compiles(each) for each in (walk, mend_cycles, merge_cycles)] == [False, False, True]


def test_a_pass_is_judged_by_what_is_left_of_it(compiled):
    for done, pays in ((900, False), (10, True)):
        run = jit.Runner(Budget(), compiled=False)
        forecast = jit.Forecast(run, merge_cycles, total=1000)
        run.charge(merge_cycles, 0.1)
        forecast.reach(done)
        assert run.compiles(merge_cycles) == pays


def test_one_cached_loop_does_not_bring_on_the_others(compiled, monkeypatch):
    monkeypatch.setattr(jit, "_is_cached", lambda function: function is cover_greedily)
    monkeypatch.setattr(thresholds, "SECONDS_TO_LOAD", 0.001)
    assert ktsat.solve("60x60", wrap="torus").tour is not None
    assert compiled == ["cover_greedily"]


def test_a_time_limit_brings_on_a_loop_that_would_use_it_up(compiled):
    run = jit.runner_by_loop(walk, 0, Budget(time_limit=2))
    run.foresee(mend_cycles, 1)
    assert run.compiles(mend_cycles)


QUESTIONS = {
    "ragged": lambda side: ktsat.Problem(ragged(side, 1), closed=True),
    "strip": lambda side: ktsat.Problem(ktsat.Board.rectangle(3, side * side // 6 * 2), closed=True),
    "torus": lambda side: ktsat.Problem(ktsat.Board.rectangle(side + 1, side + 1), wrap="torus"),
    "box": lambda side: ktsat.Problem(ktsat.Board.box(4, side // 2, side // 2), closed=True),
}


def tour_at_prices(monkeypatch, problem, seed, price):
    monkeypatch.setattr(jit, "_loaded", {})
    monkeypatch.setattr(jit, "_account", jit._Account())
    monkeypatch.setattr(jit, "_seconds_to_compile", price)
    return ktsat.solve(problem, seed=seed).tour.cells.tolist()


@pytest.mark.parametrize(
    ("name", "side", "seed"),
    [("ragged", 64, 0), *(pytest.param(name, 140, 1, marks=pytest.mark.slow) for name in QUESTIONS)],
)
def test_the_tour_is_the_same_whichever_loops_are_compiled(compiled, monkeypatch, name, side, seed):
    problem = QUESTIONS[name](side)
    plain = tour_at_prices(monkeypatch, problem, seed, lambda function: math.inf)
    assert compiled == []
    assert tour_at_prices(monkeypatch, problem, seed, lambda function: -1) == plain
    assert {"cover_greedily", "fill_gaps", "merge_cycles", "walk"} <= set(compiled)
    # At this price, the busier loops change over in the middle of their work.
    assert tour_at_prices(monkeypatch, problem, seed, lambda function: 0.01) == plain


@pytest.mark.skipif(sys.platform != "linux", reason="the folder differs")
def test_the_cache_of_a_read_only_installation_is_seen(tmp_path, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda *_: False)
    look = jit._is_cached.__wrapped__
    assert not look(walk)
    folder = tmp_path / "numba" / "stitching_0"
    folder.mkdir(parents=True)
    (folder / f"merge.{jit._name_in_cache(walk)}-1.py312.nbi").touch()
    assert look(walk)


def test_a_filled_cache_lowers_the_price(fresh, monkeypatch):
    seconds = 1.1 * thresholds.SECONDS_TO_LOAD
    assert not jit.runner_by_loop(walk, seconds, Budget()).compiles(walk)
    monkeypatch.setattr(jit, "_is_cached", lambda function: True)
    assert jit.runner_by_loop(walk, seconds, Budget()).compiles(walk)


def test_plain_python_does_not_use_up_a_time_limit(fresh):
    for time_limit, compiles_all in ((60, False), (2, True)):
        run = jit.runner_by_loop(walk, 0, Budget(time_limit=time_limit))
        run.charge(walk, 1)
        assert run.compiles(mend_cycles) == compiles_all


def printed(code, cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    done = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_a_first_large_board_does_not_load_numba(tmp_path):
    code = "import sys, ktsat; ktsat.solve('300x300', closed=True); print('numba' in sys.modules)"
    assert printed(code, tmp_path) == "False"


def test_a_plain_mask_loads_no_heavy_library(tmp_path):
    mask = tmp_path / "mask.txt"
    mask.write_text(("#" * 50 + "\n") * 50)
    code = (
        f"import sys; from ktsat.cli.main import main; code = main(['solve', {str(mask)!r}, '-q']); "
        "print(code, *{'matplotlib', 'numba', 'ortools', 'scipy', 'rich', 'PIL'} & set(sys.modules))"
    )
    assert printed(code, tmp_path) == "0"


@pytest.mark.slow
def test_the_cache_is_seen_without_numba(tmp_path):
    imports = "import ktsat; from ktsat.solving import jit; from ktsat.solving.stitching.merge import walk; "
    look = imports + "print(jit._is_cached(walk))"
    assert printed(look, tmp_path) == "False"
    printed(imports + "jit.compile_large_jobs(); ktsat.solve('50x50')", tmp_path)
    assert printed(look, tmp_path) == "True"
