import pytest

import ktsat


def test_a_slow_solve_never_overwrites_a_newer_answer():
    pytest.importorskip("anywidget", reason="the notebook extra is not installed")
    live = ktsat.explore("60x60", clues={900: (5, 5)}, symmetry="half-turn")
    live.question = live.question | {"rows": ["####"] * 4}
    assert live.wait(60).status == "impossible"
    assert (len(live.board), live.answer["question"]) == (16, live.question)
    live.question = live.question | {"piece": "rook"}
    assert live.wait(60) is None
    assert "Unknown piece" in live.answer["headline"]
