"""The hot loops give the same answers compiled as in plain Python. .ci/run runs this with bounds checks too."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
from brute import ROOT

import ktsat
from ktsat.runtime.budget import Budget
from ktsat.runtime.version import is_compiled
from ktsat.solver.local_search.annealer import Annealer
from ktsat.solver.local_search.costs import crossings, turns

OUT_OF_TIME = 3  # An exit code.


def solved(board, **question):
    return ktsat.solve(board, **question).tour.cells.tolist()


def listed(board, **question):
    return [tour.cells.tolist() for tour in ktsat.tours(board, **question)]


def annealed(board, cost_of, **question):
    """`optimize` stops by the clock, so no two runs of it agree."""
    tour = ktsat.solve(board, **question).tour
    graph = tour.problem.graph
    annealer = Annealer(tour.problem.instance, tour.cells, cost_of(graph), Budget(seed=3))
    annealer.anneal(graph.nodes(), 3, 0.5, 0.1)
    assert annealer.cost < 0
    return annealer.order().tolist()


def ring(side):
    rows, cols = np.ogrid[:side, :side]
    distances = np.hypot(rows - (side - 1) / 2, cols - (side - 1) / 2)
    return ktsat.Board((side / 5 < distances) & (distances < side / 2))


JOBS = {
    "square": lambda: solved("50x51", seed=3),
    "strip": lambda: solved("3x700", closed=True),
    "ring": lambda: solved(ring(120), closed=True),
    "planted": lambda: solved(ROOT / "tests/boards/planted_100.txt", closed=True),
    "box": lambda: solved("14x14x14", closed=True),
    "klein": lambda: solved("51x54", wrap="klein", closed=True, seed=1),
    "asked moves": lambda: solved("50x50", use=["5,5:6,7"], avoid=["9,9:10,11"], closed=True),
    "symmetry": lambda: solved("62x62", closed=True, symmetry="quarter-turn"),
    "graph": lambda: solved(nx.random_regular_graph(3, 3000, seed=1), closed=True),
    "clues": lambda: solved("18x18", clues={1: (0, 0), 150: (9, 10)}, seed=1),
    "texture": lambda: solved("6x6", texture="lace", seed=1),
    "magic": lambda: solved("8x8", closed=True, magic=True, seed=2),
    "turns": lambda: annealed("22x22", turns),
    "crossings": lambda: annealed("8x8", lambda graph: crossings(graph, -1), wrap="torus"),
    "count": lambda: ktsat.count("6x6", closed=True, up_to_symmetry=True).value,
    "open count": lambda: ktsat.count("5x5", start=(0, 0)).value,
    "count past 64 bits": lambda: ktsat.count("3x140", closed=True, piece="wazir").value,
    "count with a clue": lambda: ktsat.count("3x10", closed=True, clues={9: (0, 0)}).value,
    "list": lambda: listed("5x5", limit=20, seed=1),
    "sample": lambda: listed("3x10", closed=True, sample=3, seed=1),
}


@pytest.fixture(scope="module")
def uncompiled(tmp_path_factory):
    """Runs Python on a copy of the package that has only its source."""
    folder = tmp_path_factory.mktemp("uncompiled")
    built = shutil.ignore_patterns("*.so", "*.pyd")
    shutil.copytree(Path(ktsat.__file__).parent, folder / "ktsat", ignore=built)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), str(ROOT / "tests")])}

    def run(*arguments):
        command = [sys.executable, *arguments]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode in (0, OUT_OF_TIME), done.stderr
        return done

    return run


@pytest.mark.skipif(not is_compiled(), reason="there is nothing to compare")
def test_plain_python_gives_the_same_answers(uncompiled):
    code = "import json, test_compiled as t; print(json.dumps([t.is_compiled(), *(j() for j in t.JOBS.values())]))"
    was_compiled, *answers = json.loads(uncompiled("-c", code).stdout)
    assert not was_compiled
    assert [name for name, plain in zip(JOBS, answers, strict=True) if JOBS[name]() != plain] == []


def test_the_version_says_which_it_is(uncompiled, cli):
    assert uncompiled("-m", "ktsat", "--version").stdout.endswith("(not compiled)\n")
    has_machine_code = Path(sys.modules["ktsat.runtime.random_numbers"].__file__).suffix != ".py"
    assert cli("--version").out.endswith("(compiled)\n") == has_machine_code


def test_only_a_large_job_gets_the_notice_and_only_once(uncompiled):
    assert uncompiled("-m", "ktsat", "solve", "50x50").stderr == ""
    large = uncompiled("-m", "ktsat", "solve", "1000x1000", "--time-limit", "1")
    assert large.stderr.count("without a C compiler") == 1
