"""What is new in 2.0.0 opens whole. That release wrote samples/2.0.0, by write_samples.py."""

import json
import math
import shutil

import networkx as nx
import pytest
from brute import ROOT

import ktsat

SAMPLES = ROOT / "tests/samples/2.0.0"
DOCUMENTS = sorted(path for path in SAMPLES.glob("*.json") if "theorem" not in path.name)


@pytest.fixture
def copies(cli):
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    return cli


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: path.stem)
def test_a_document(path, tmp_path):
    stored = json.loads(path.read_text())
    verdict = ktsat.check(path)
    assert verdict.status == ("empty" if "conflict" in path.name else "valid")
    checked = {claim["kind"] for claim in stored["claims"] if claim["checked"]}
    assert checked <= {claim.kind for claim in verdict.claims if claim.checked}

    ktsat.save(ktsat.draw(path), tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_text())
    keys = stored.keys() - {
        "stats",
        "argument",
        "format",
        "evidence",
    }  # Nobody vouches for a stored solver's word.
    assert {key: again.get(key) for key in keys} == {key: stored[key] for key in keys}


def test_the_questions_in_other_files():
    assert ktsat.check(SAMPLES / "tour-via.txt").problem.via == ((2, 2), (4, 0), (0, 4))
    assert len(ktsat.read(SAMPLES / "export-via.graphml").via) == 2
    assert ktsat.read(SAMPLES / "in-order.txt") == ktsat.read(SAMPLES / "solve-in-order.json")
    cheapest = ktsat.optimize("3x4", "cheapest", cost=SAMPLES / "costs.csv")
    assert cheapest.value == json.loads((SAMPLES / "optimize-cheapest.json").read_text())["value"]


def test_a_theorem():
    assert ktsat.draw(SAMPLES / "theorem-strip.json").has_tour(4, 10**9) is False


def test_a_series_is_still_known_as_ktsats_own(copies, tmp_path):
    assert copies("list 3x4 --limit 1 -o series.json").code == 0
    assert [path.name for path in tmp_path.glob("series-*")] == ["series-1.json"]


def test_a_survey_goes_on(copies, tmp_path):
    assert copies("survey --rows 3 --cols 4..7 --without 0,0 --workers 1 -o survey-sizes.jsonl").code == 0
    lines = (tmp_path / "survey-sizes.jsonl").read_text().splitlines()
    assert len(lines) == 4 and lines[:2] == (SAMPLES / "survey-sizes.jsonl").read_text().splitlines()


@pytest.mark.parametrize(
    ("name", "board", "options", "tours"),
    [
        ("sweep", "6x6", {"closed": True}, 9862),
        ("subsets", nx.complete_graph(13), {"closed": True}, math.factorial(12) // 2),
        ("via", "5x5", {"via": ["c3", "a1", "e5"]}, None),
    ],
)
def test_a_count_goes_on(copies, name, board, options, tours):
    resumed = ktsat.count(board, checkpoint=f"count-{name}.ckpt", **options)
    assert resumed.value == (tours or ktsat.count(board, **options).value)
