"""Each stitching kernel does the same as plain Python and as machine code."""

import copy
import sys

import numpy as np
import pytest
from brute import ROOT

import ktsat
from ktsat.core.budget import Budget
from ktsat.core.explicit_graph import ExplicitGraph
from ktsat.core.instance import Instance
from ktsat.solving import jit
from ktsat.solving.stitching.growing import grown
from ktsat.solving.stitching.steering import steered
from ktsat.solving.stitching.stitcher import FIRST_EFFORT, Stitcher
from ktsat.tasks.optimizing.polishing import Polisher

COVERING = {"cover_greedily", "fill_gaps"}
MERGING = {"label_cycles", "merge_cycles", "walk"}
MENDING = {"plant", "thin_anchors", "mend_cycles"}


def watched(function, call):
    """The call's result, and whether the interpreter ran a line of the function."""
    lines = []

    def notice(frame, event, _):
        if event == "line" and frame.f_code is function.__code__:
            lines.append(frame.f_lineno)
            sys.settrace(None)
        return notice

    tracer = sys.gettrace()
    sys.settrace(notice)
    try:
        return call(), bool(lines)
    finally:
        sys.settrace(tracer)


def same_state(one, other):
    if isinstance(one, tuple):
        return all(same_state(*pair) for pair in zip(one, other, strict=True))
    return np.array_equal(one, other)


@pytest.fixture
def compared(monkeypatch):
    """Makes every call of a kernel run both forms, each on its own copy of the state. It lists their names."""
    names = set()

    def run_both(runner, function, *state):
        twin_state = copy.deepcopy(state)
        machine_code = jit.compiled_form(function, state, runner.budget)
        plain, plain_was_interpreted = watched(function, lambda: function(*map(jit.as_view, twin_state)))
        compiled, compiled_was_interpreted = watched(function, lambda: machine_code(*state))
        assert (plain_was_interpreted, compiled_was_interpreted) == (True, False)
        assert plain == compiled, function.__name__
        assert same_state(twin_state, state), function.__name__
        names.add(function.__name__)
        return compiled

    monkeypatch.setattr(jit.Runner, "__call__", run_both)
    return names


def problem(rows, cols, **question):
    return ktsat.Problem(ktsat.Board.rectangle(rows, cols), **question)


def stitch(instance, seed=0):
    stitcher = Stitcher(instance, Budget(seed=seed))
    assert stitcher.cover()
    stitcher.merge()
    list(stitcher.stalls(256 * FIRST_EFFORT))
    assert stitcher.cycles == 1
    return stitcher.order()


@pytest.mark.parametrize(
    "question", [{}, {"closed": True, "wrap": "torus"}, {"start": (0, 0), "piece": "king"}]
)
def test_cover_and_merge(compared, question):
    stitch(problem(21, 23, **question).instance, seed=1)
    assert compared >= COVERING | MERGING


@pytest.mark.parametrize("closed", [False, True])
def test_mend(compared, closed):
    stitch(problem(3, 200, closed=closed).instance)
    assert compared >= MENDING


def test_flow(compared, monkeypatch):
    # Searches would fill all the gaps of so small a board.
    monkeypatch.setattr(Stitcher, "_fill", lambda *_: None)
    rows = (ROOT / "tests/boards/planted_100.txt").read_text().split()
    board = ktsat.Board(np.array([list(row) for row in rows]) == "#")
    Stitcher(ktsat.Problem(board, closed=True).instance, Budget()).cover()
    assert compared >= {"measure", "push"}


def test_an_explicit_graph(compared):
    ring = np.arange(600)
    chords = np.random.default_rng(0).integers(600, size=(900, 2))
    edges = np.concatenate([np.stack([ring, np.roll(ring, 1)], axis=1), chords])
    shuffle = np.random.default_rng(1).permutation(600)
    stitch(Instance(ExplicitGraph(range(600), shuffle[edges]), closed=True))
    assert compared >= COVERING | MERGING | MENDING


@pytest.mark.parametrize(
    ("side", "goal", "wrap"),
    [(8, "fewest-turns", None), (8, "most-crossings", "torus"), (22, "fewest-crossings", None)],
)
def test_anneal(compared, side, goal, wrap):
    asked = problem(side, side, goal=goal, wrap=wrap)
    polisher = Polisher(asked, stitch(asked.instance), Budget())
    list(polisher.cool(2000 // side**2))
    assert polisher.gain > 0
    assert compared >= {"mark_moves", "anneal"}


@pytest.mark.parametrize("closed", [False, True])
def test_steer(compared, closed):
    instance = problem(12, 12, closed=closed, clues={50: (3, 3), 100: (8, 8)}).instance
    steered(instance, stitch(instance.plain()), Budget(), turn=0)
    assert "steer" in compared


@pytest.mark.parametrize("question", [{}, {"closed": True, "piece": "king"}])
def test_grow(compared, question):
    instance = problem(12, 12, clues={50: (3, 3), 100: (8, 8)}, **question).instance
    assert grown(instance, Budget(), patience=200) is not None
    assert compared >= {"spread", "rework", "read_path"}
