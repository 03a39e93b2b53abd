"""What is new in 1.1.0 opens whole. That release wrote samples/1.1.0."""

import json
import math
import shutil
from functools import partial
from pathlib import Path

import networkx as nx
import pytest
from brute import ROOT
from tampering import with_a_bonus, with_doubled_counts, with_doubled_paths, with_more_finished_tours

import ktsat
from ktsat import certificate_checker, checker, theorem_checker

SAMPLES = ROOT / "tests/samples/1.1.0"


def stored_in(name):
    return json.loads((SAMPLES / name).read_text(encoding="utf-8"))


def as_stored(value, tmp_path):
    ktsat.save(value, tmp_path / "again.json")
    return json.loads((tmp_path / "again.json").read_text(encoding="utf-8"))


# Documents

WITH_A_WITNESS = [
    "check-certificate",
    "optimize-box",
    *(f"prove-{kind}" for kind in ("by", "magic", "moves")),
    *(f"puzzle-{kind}" for kind in ("box", "dimacs", "graph", "klein", "moves")),
    *(f"repair-{kind}" for kind in ("box", "graph")),
    *(f"solve-{kind}" for kind in ("box", "by", "graph", "magic", "moves", "texture")),
    "teach-graph",
]
WITHOUT = ["count-graph", "count-shifts", "hint-box", "starts-graph"]


@pytest.mark.parametrize("name", WITH_A_WITNESS + WITHOUT)
def test_a_document(name, tmp_path):
    path, stored = SAMPLES / f"{name}.json", stored_in(f"{name}.json")
    assert ktsat.check(path).status == ("valid" if name in WITH_A_WITNESS else "empty")
    assert as_stored(ktsat.read(path), tmp_path)["problem"] == stored["problem"] | {"goal": None}

    opened = ktsat.draw(path)
    again = as_stored(opened, tmp_path)
    keys = ["status", "reason", "summary", "tour", "proof", "certificate", "difficulty"]
    if name != "repair-graph":  # The repaired graph has no place for the mark of a node that is gone.
        keys.append("figures")
    assert {key: again.get(key) for key in keys} == {key: stored.get(key) for key in keys}
    assert len(opened.steps) == len(stored.get("steps", ()))


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [*WITH_A_WITNESS, *WITHOUT, "check-theorem", "theorem-strip", "theorem-half"]
)
def test_a_document_is_drawn(name, tmp_path):
    ktsat.save(ktsat.draw(SAMPLES / f"{name}.json"), tmp_path / "picture.svg", title="A sample")
    assert "A sample" in (tmp_path / "picture.svg").read_text(encoding="utf-8")


# Neither a repair nor a path that misses squares is for them.
@pytest.mark.parametrize(
    "name", [name for name in WITH_A_WITNESS if not name.startswith(("repair", "optimize"))]
)
def test_the_stand_alone_checkers_read_it(name):
    stand_alone = certificate_checker if "certificate" in stored_in(f"{name}.json") else checker
    assert stand_alone.main([str(SAMPLES / f"{name}.json")]) == 0


@pytest.mark.parametrize(("name", "lines"), [("booklet.jsonl", 2), ("list-graph.jsonl", 3)])
def test_a_document_a_line(name, lines):
    verdict = ktsat.check(SAMPLES / name)
    assert verdict.status == "valid"
    assert f" {lines} documents" in verdict.headline


# Texts and exports


@pytest.mark.parametrize("kind", ["box", "dimacs", "graph", "klein", "moves"])
def test_a_puzzles_text(kind):
    assert ktsat.read(SAMPLES / f"puzzle-{kind}.txt") == ktsat.read(SAMPLES / f"puzzle-{kind}.json")


def test_a_mask_that_asks_for_magic():
    asked = ktsat.Problem(ktsat.Board.rectangle(4, 4), piece="king", magic=True)
    assert ktsat.read(SAMPLES / "mask-magic.txt") == asked


@pytest.mark.parametrize("kind", ["box", "magic", "moves"])
def test_a_tours_text_keeps_its_question(kind):
    text, document = ktsat.draw(SAMPLES / f"tour-{kind}.txt"), ktsat.draw(SAMPLES / f"solve-{kind}.json")
    assert (text.problem, list(text.tour)) == (document.problem, list(document.tour))


def test_a_box_in_a_spreadsheet():
    assert list(ktsat.draw(SAMPLES / "tour-box.csv").tour) == list(
        ktsat.draw(SAMPLES / "solve-box.json").tour
    )


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_a_tour_of_a_mobius_strip(suffix):
    opened = ktsat.draw(SAMPLES / f"tour-mobius.{suffix}")
    assert (opened.problem.wrap, len(opened.tour), opened.tour.closed) == ("mobius", 18, True)


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_a_tour_of_a_graph(suffix):
    opened = ktsat.draw(SAMPLES / f"tour-graph.{suffix}", SAMPLES / "wheel.graphml")
    assert list(opened.tour) == stored_in("solve-graph.json")["tour"]


def test_exports():
    graphml, hcp = ktsat.read(SAMPLES / "export.graphml"), ktsat.read(SAMPLES / "export.hcp")
    assert (len(graphml.board), graphml.start, graphml.closed) == (25, "0,0", False)
    assert (graphml.use, graphml.avoid) == ((("0,0", "1,2"),), (("0,1", "2,2"),))
    assert (len(hcp.board), hcp.use, hcp.closed) == (3 * 4 + 1, ((1, 7),), True)


# Theorems


def schwenk(cols):
    return cols >= 10 and cols % 2 == 0


def test_a_theorem_on_a_strip():
    theorem = ktsat.draw(SAMPLES / "theorem-strip.json")
    assert theorem.document == stored_in("theorem-strip.json")
    assert [theorem.has_tour(3, cols) for cols in range(1, 60)] == [schwenk(cols) for cols in range(1, 60)]
    assert list(theorem.statement) == stored_in("check-theorem.json")["statement"]
    assert ktsat.check(SAMPLES / "check-theorem.json").status == "valid"
    assert len(ktsat.solve("3x50", closed=True, by=theorem).tour) == 150
    assert theorem_checker.main([str(SAMPLES / "theorem-strip.json")]) == 0


@pytest.mark.slow
def test_a_half_done_theorem(tmp_path):
    path = shutil.copy(SAMPLES / "theorem-half.json", tmp_path)
    half = ktsat.draw(path)
    assert (half.status, half.has_tour(3, 30), half.has_tour(3, 10)) == ("unknown", True, None)

    # A search that began afresh would end in its first round.
    Path(path).write_text(json.dumps(half.document | {"stats": half.stats | {"effort": 2}}))
    whole = ktsat.theorem(closed=True, rows=3, workers=1, output=path)
    assert [whole.has_tour(3, cols) for cols in range(1, 60)] == [schwenk(cols) for cols in range(1, 60)]
    assert (stored_in("theorem-strip.json")["stats"]["effort"], whole.stats["effort"]) == (1, 2)


# Surveys

SURVEYS = {
    "boxes": ("--layers 2..3 --rows 3 --cols 3..4 --closed", 4),
    "moves": ("--rows 3 --cols 4..7 --use 0,0:1,2 --avoid 0,2:1,0", 4),
    "shifts": ("--rows 3 --cols 3..6 --closed --wrap mobius --count --up-to-symmetry --shifts", 4),
    "removals": ("petersen.edge --remove 1 --closed", 10),
    "masks": ("--masks masks", 3),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SURVEYS)
def test_a_half_done_survey(cli, name):
    """Its old lines must stay as they were."""
    arguments, cases = SURVEYS[name]
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    path = Path(f"survey-{name}.jsonl")
    stored = path.read_text()
    assert cli(f"survey {arguments} --workers 1 -o {path}").code == 0
    assert path.read_text().startswith(stored)
    assert [json.loads(line)["survey"]["case"] for line in path.read_text().splitlines()] == list(
        range(cases)
    )


# Checkpoints

CLOSED = {"closed": True}
MOBIUS_CLASSES = {"closed": True, "wrap": "mobius", "up_to_symmetry": True, "shifts": True}
MOVES = {"closed": True, "use": ["2,2:0,1"], "avoid": ["3,3:1,2"]}


@pytest.mark.parametrize(
    ("name", "board", "options", "count", "tamper", "tampered"),
    [
        ("box", "2x3x4", CLOSED, 12_132, with_doubled_counts, 2 * 12_132),
        ("klein", "3x4", CLOSED | {"wrap": "klein"}, 45_968, with_doubled_counts, 2 * 45_968),
        ("moves", "6x6", MOVES, 4624, with_doubled_counts, 2 * 4624),
        ("symmetric", "6x6", CLOSED | {"symmetry": "half-turn"}, 78, with_doubled_counts, 2 * 78),
        ("graph", nx.circular_ladder_graph(9), CLOSED, 9, with_doubled_counts, 2 * 9),
        (
            "subsets",
            nx.complete_graph(13),
            CLOSED,
            math.factorial(12) // 2,
            with_doubled_paths,
            math.factorial(12),
        ),
        ("mobius-clues", "3x6", {"wrap": "mobius", "clues": {5: (0, 0)}}, 15_264, with_a_bonus, 16_264),
        # Burnside's lemma takes the mean over 8 symmetries, and on the strip over 24.
        (
            "box-classes",
            "2x3x4",
            CLOSED | {"up_to_symmetry": True},
            1572,
            partial(with_more_finished_tours, bonus=8),
            1573,
        ),
        ("mobius-shifts", "3x6", MOBIUS_CLASSES, 152, partial(with_more_finished_tours, bonus=24), 153),
        ("magic", "2x6", {"piece": "king", "magic": True}, 4, with_a_bonus, 1004),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.slow
def test_a_count_goes_on_from_its_checkpoint(name, board, options, count, tamper, tampered, tmp_path):
    plain, marked = (shutil.copy(SAMPLES / f"count-{name}.ckpt", tmp_path / copy) for copy in "ab")
    tamper(marked)
    assert ktsat.count(board, checkpoint=plain, **options).value == count
    assert ktsat.count(board, checkpoint=marked, **options).value == tampered
