"""The weighing that docs/proofs.md works through, against the checker."""

import json
import re
import runpy

import pytest
from brute import ROOT

from ktsat.checker import Question, weigh
from ktsat.render.svg import as_svg

DOCS = ROOT / "docs"
PAGE = (DOCS / "proofs.md").read_text(encoding="utf-8").replace("−", "-")
OPEN_4X4 = Question({"rows": ["####"] * 4, "leaps": [[1, 2]], "closed": False})


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(DOCS / "pictures/weighing.py"))


@pytest.fixture(scope="module")
def weighing():
    """The example of docs/proofs.md."""
    blocks = re.findall(r"```json\n(.*?)```", (DOCS / "proofs.md").read_text(encoding="utf-8"), re.DOTALL)
    return json.loads(next(block for block in blocks if '"hub": -1' in block))


def worth(weighing, move):
    """The checker counts a used move in full, and an unused one not at all."""
    if_used, _ = weigh(OPEN_4X4, weighing, {frozenset(move): True})
    if_unused, _ = weigh(OPEN_4X4, weighing, {frozenset(move): False})
    return if_used - if_unused


def test_the_two_sums_are_the_checkers(script, weighing):
    available, required = weigh(OPEN_4X4, weighing, {})
    assert available < required
    assert (script["AVAILABLE"], script["REQUIRED"]) == (available, required)
    assert f"**available is {available}**" in PAGE
    assert f"**required is {required}**" in PAGE


def test_the_weights_drawn_are_those_of_the_example(script, weighing):
    weights = {(row, col): weight for row, col, weight in weighing["squares"]} | {"hub": weighing["hub"]}
    assert {node: weight for node, weight in script["WEIGHTS"].items() if weight} == weights
    assert weighing["regions"] == [
        {"weight": script["REGION_WEIGHT"], "squares": [list(square) for square in region]}
        for region in script["REGIONS"].values()
    ]


def test_the_table_has_every_move_once_at_the_checkers_worth(script, weighing):
    listed = []
    for kind in script["KINDS"]:
        for move in kind.moves:
            tail, head, *borders = script["terms"](move)
            assert tail + head + sum(borders) == worth(weighing, move)
            cells = kind.name, len(kind.moves), f"{tail} and {head}", len(borders), worth(weighing, move)
            assert "| {} | {} | {} | {} | {} |".format(*cells) in PAGE
            listed.append(frozenset(move))
    squares = [(row, col) for row in range(4) for col in range(4)]
    moves = {frozenset((a, b)) for a in squares for b in OPEN_4X4.neighbours(a)}
    assert set(listed) == moves
    assert len(listed) == len(moves)
    assert f"{len(moves)} moves are of six kinds" in PAGE


def test_the_pictures_are_what_the_script_draws(script):
    drawn = {name: as_svg(drawing) for name, drawing in script["pictures"]().items()}
    shown = re.findall(r"\]\(pictures/(.*?)\)", PAGE)
    assert {name: (DOCS / "pictures" / name).read_text(encoding="utf-8") for name in shown} == drawn
