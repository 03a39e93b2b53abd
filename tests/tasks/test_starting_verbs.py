"""Every verb begins in plain Python, and a seed's answer is the same however much of it ran compiled."""

import itertools
import os
import subprocess
import sys

import numpy as np
import pytest

import ktsat
from ktsat.cli.main import VERBS, name_of
from ktsat.core.budget import Budget
from ktsat.core.errors import Undecided
from ktsat.solving import jit, pacing
from ktsat.solving.stitching.merge import walk
from ktsat.tasks.optimizing.polishing import Polisher

SMALL = [
    "solve 6x6 --closed --symmetry quarter-turn -o tour.json",
    "solve 8x8 --closed --magic --seed 2",
    "solve 20x20 --clue 1=0,0 --clue 200=9,10",
    "solve 5x5 --texture lace",
    "prove 4x4",
    "check tour.json",
    "count 5x5",
    "list 5x5 --limit 5",
    "starts 5x5",
    "optimize 4x5 --goal fewest-turns",
    "optimize 6x6 --piece king --goal fewest-crossings",
    "repair 3x7 --closed",
    "puzzle 5x5",
    "hint 5x5 --clue 1=0,0 --clue 2=1,2",
    "teach warnsdorff 6x6",
    "survey --rows 3 --cols 3..4 --workers 1",
    "theorem --piece camel --closed --workers 1",
    "draw tour.json -o tour.svg",
    "export 8x8 --closed --to hcp -o board.hcp",
]
MIDDLING = [
    "list 5x5",
    "count 6x6 --closed --up-to-symmetry",
    "optimize 5x5 --goal most-crossings",
    "optimize 6x6 --goal fewest-turns",
    "solve 8x8 --magic",
    "solve 45x45 --clue 1=0,0 --clue 1000=15,16",
    "solve 12x12 --texture lace",
]
RUN_COMMANDS = """
import sys
from ktsat.cli.main import main

for command in sys.argv[1:]:
    assert main(command.split()) in (0, 1), command
    assert "numba" not in sys.modules, command
"""


def run_with_an_empty_cache(commands, folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    arguments = [sys.executable, "-c", RUN_COMMANDS, *commands]
    return subprocess.run(arguments, env=environment, cwd=folder, capture_output=True, text=True)


def test_no_verb_loads_numba_for_a_small_job(tmp_path):
    assert {command.split()[0] for command in SMALL} == set(map(name_of, VERBS))
    done = run_with_an_empty_cache(SMALL, tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("command", MIDDLING)
def test_nor_for_one_that_plain_python_soon_finishes(command, tmp_path):
    done = run_with_an_empty_cache([command], tmp_path)
    assert done.returncode == 0, done.stderr


def solved(board, **question):
    return list(ktsat.solve(board, **question).tour)


def listed(board, limit, **question):
    return [list(tour) for tour in itertools.islice(ktsat.tours(board, **question), limit)]


def polished():
    problem = ktsat.Problem(ktsat.Board.rectangle(8, 8), goal="fewest-turns")
    polisher = Polisher(problem, ktsat.solve("8x8").tour.cells, Budget(seed=3))
    list(polisher.cool(12))
    assert polisher.gain > 0
    return np.asarray(polisher.cells()).tolist()


JOBS = {
    "count": lambda: ktsat.count("5x5", start=(0, 0)).value,
    "search": lambda: ktsat.count("3x10", closed=True, clues={9: (0, 0)}).value,
    "list": lambda: listed("5x5", 20, clues={1: (0, 0)}, seed=1),
    "sample": lambda: listed("3x10", 3, closed=True, sample=3, seed=1),
    "magic": lambda: solved("8x8", closed=True, magic=True, seed=2),
    "clues": lambda: solved("18x18", clues={1: (0, 0), 150: (9, 10)}, seed=1),
    "texture": lambda: solved("5x5", texture="random", seed=1),
    "polishing": polished,
}


def answer(job, monkeypatch, plain_calls):
    """With so many calls of kernels in plain Python, cut very short, and the rest compiled."""
    made = 0
    call = jit.Runner.__call__

    def counted(runner, *arguments):
        nonlocal made
        result = call(runner, *arguments)
        made += 1
        return result

    with monkeypatch.context() as patch:
        patch.setattr(pacing, "_PLAIN_CALL", 1e-4)
        patch.setattr(jit, "_account", jit._Account())
        patch.setattr(jit.Runner, "__call__", counted)
        patch.setattr(jit.Runner, "compiles", lambda *_: made >= plain_calls)
        return JOBS[job](), made


@pytest.mark.parametrize("job", ["search", "list", "sample", "polishing"])
def test_short_calls_give_the_answer_of_long_ones(job, monkeypatch):
    def stand_in(function, *_):
        return lambda *arguments: function(*map(jit.as_view, arguments))

    monkeypatch.setattr(jit, "compiled_form", stand_in)
    plain, short_calls = answer(job, monkeypatch, plain_calls=np.inf)
    whole, long_calls = answer(job, monkeypatch, plain_calls=0)
    assert plain == whole
    assert short_calls > long_calls


@pytest.mark.slow
@pytest.mark.parametrize("job", JOBS)
def test_compiling_at_once_or_halfway_changes_no_answer(job, monkeypatch):
    plain, calls = answer(job, monkeypatch, plain_calls=np.inf)
    for plain_calls in (0, calls // 2):
        other, fewer_calls = answer(job, monkeypatch, plain_calls)
        assert other == plain
        assert fewer_calls < calls


def test_plain_python_can_be_stopped_between_pieces(monkeypatch):
    monkeypatch.setattr(jit.Runner, "compiles", lambda *_: False)
    budget = Budget()
    bounds = pacing.pieces(jit.Runner(budget, compiled=False), walk, work=10_000, pace=1e-3)
    first, last = next(bounds)
    assert first == 0 < last < 100
    budget.cancelled.set()
    with pytest.raises(Undecided):
        next(bounds)
