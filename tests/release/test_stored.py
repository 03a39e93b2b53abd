"""What a release stored opens whole. The files in samples/1.0.0 were written by that release."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from brute import ROOT, rectangle
from tampering import with_a_bonus, with_doubled_counts

import ktsat
from ktsat import certificate_checker, checker

SAMPLES = ROOT / "tests/samples/1.0.0"
WITH_A_WITNESS = [
    "solve",
    "solve-unique",
    "solve-symmetry",
    "solve-torus",
    "prove",
    "prove-cases",
    "optimize",
    "repair",
    "puzzle",
    "teach",
    "teach-stuck",
    "draw",
    "check",
    "valid-proof",
    "valid-route",
    "valid-tour",
]
WITHOUT = ["solve-clash", "count", "starts", "hint", "posed"]


@pytest.mark.parametrize("name", WITH_A_WITNESS + WITHOUT)
def test_a_document_of_every_verb(name, tmp_path):
    path = SAMPLES / f"{name}.json"
    stored = json.loads(path.read_text())
    assert ktsat.check(path).status == ("valid" if name in WITH_A_WITNESS else "empty")

    ktsat.save(ktsat.read(path), tmp_path / "question.json")
    assert json.loads((tmp_path / "question.json").read_text())["problem"] == stored["problem"] | {
        "goal": None
    }

    opened = ktsat.draw(path)
    assert (opened.status, opened.reason) == (stored["status"], stored["reason"])
    if stored["tour"]:
        assert np.asarray(opened.tour).tolist() == stored["tour"]
    if stored["proof"]:
        assert opened.proof.steps == stored["proof"]
    if "figures" in stored:
        assert len(opened.figures) == len(stored["figures"])
    ktsat.save(opened, tmp_path / "picture.svg")


@pytest.mark.parametrize("name", ["list.jsonl", "survey-half.jsonl", "valid-survey.jsonl", "valid-tour.txt"])
def test_lists_and_grids(name):
    assert ktsat.check(SAMPLES / name).status == "valid"


@pytest.mark.parametrize("name", ["puzzle.txt", "puzzle.csv"])
def test_a_puzzles_mask(name):
    assert ktsat.read(SAMPLES / name) == ktsat.read(SAMPLES / "puzzle.json")


@pytest.mark.parametrize(
    ("name", "options", "count"),
    [("search-edges", {}, 9862), ("search-steps", {"clues": {9: (0, 0)}}, 19_724)],
)
def test_a_search_goes_on_from_its_checkpoint(name, options, count, tmp_path):
    plain, marked = (shutil.copy(SAMPLES / f"{name}.ckpt", tmp_path / copy) for copy in "ab")
    with_a_bonus(marked, 1000)
    assert ktsat.count("6x6", closed=True, checkpoint=plain, **options).value == count
    assert ktsat.count("6x6", closed=True, checkpoint=marked, **options).value == count + 1000


@pytest.mark.parametrize(
    ("name", "options", "count", "doubled"),
    [
        ("sweep", {}, 9862, 2 * 9862),
        # The part in hand is the 78 tours that a half turn keeps. It enters Burnside's mean over 8 symmetries.
        ("sweep-folded", {"up_to_symmetry": True}, 1245, 1245 + 78 // 8),
    ],
)
def test_a_sweep_goes_on_from_its_checkpoint(name, options, count, doubled, tmp_path):
    plain, marked = (shutil.copy(SAMPLES / f"{name}.ckpt", tmp_path / copy) for copy in "ab")
    with_doubled_counts(marked)
    assert ktsat.count("6x6", closed=True, checkpoint=plain, **options).value == count
    assert ktsat.count("6x6", closed=True, checkpoint=marked, **options).value == doubled


def resumed(cli, name, arguments):
    """The documents of a half-done survey once it is finished. Its old lines must stay as they were."""
    stored = (SAMPLES / name).read_text()
    Path(name).write_text(stored)
    assert cli(f"survey {arguments} --workers 1 -o {name}").code == 0
    assert Path(name).read_text().startswith(stored)
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def test_a_half_done_survey(cli):
    documents = resumed(cli, "survey-half.jsonl", "--rows 3..5 --cols 4..7")
    assert [each["survey"]["case"] for each in documents] == list(range(12))
    assert [each["survey"]["name"] for each in documents if each["status"] != "found"] == [
        "3x5",
        "3x6",
        "4x4",
    ]


def test_a_half_done_survey_of_counts(cli):
    arguments = "--rows 3 --cols 7..10 --count --piece knight --piece wazir --start 0,0"
    documents = resumed(cli, "survey-count-half.jsonl", arguments)
    cases = [rectangle(3, cols, leaps=[(0, 1)], start=(0, 0)) for cols in range(7, 11)]
    assert [int(each["count"]) for each in documents[4:]] == [len(list(case.numberings())) for case in cases]


# A repair is not for the stand-alone checkers.
OTHER_BOARDS = sorted(path for path in (SAMPLES.parent / "ktsat-3").iterdir() if "repair" not in path.stem)


@pytest.mark.parametrize("path", OTHER_BOARDS, ids=lambda path: path.stem)
def test_a_document_of_every_other_board(path, tmp_path):
    stored = json.loads(path.read_text())
    stand_alone = certificate_checker if "certificate" in stored else checker
    assert stand_alone.main([str(path)]) == 0
    opened = ktsat.draw(path)
    assert (opened.status, opened.evidence) == (stored["status"], "checked")
    ktsat.save(opened.problem, tmp_path / "question.json")
    assert json.loads((tmp_path / "question.json").read_text())["problem"] == stored["problem"]
