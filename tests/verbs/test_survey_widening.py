"""Going on from a survey's file with more cases, or with more time."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from brute import ROOT

import ktsat

SAMPLES = ROOT / "tests/samples"
INSTANT = 1e-9  # Seconds.


class Recording(ThreadPoolExecutor):
    def __init__(self):
        super().__init__(1)
        self.names = []

    def submit(self, function, case, task):
        self.names.append(case.name)
        return super().submit(function, case, task)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(output="out.jsonl", **arguments):
    """The result, and the names of the cases that were worked on."""
    with Recording() as executor:
        return ktsat.survey(output=output, executor=executor, **arguments), executor.names


def documents(path="out.jsonl"):
    lines = [json.loads(line) | {"stats": None} for line in Path(path).read_text().splitlines()]
    return sorted(lines, key=lambda each: each["survey"]["case"])


@pytest.mark.parametrize(
    ("first", "more"),
    [
        ({"rows": "2..3", "cols": "3..4"}, {"rows": "1..4", "cols": "2..5"}),
        ({"rows": 3, "cols": "3..4"}, {"pieces": ["wazir", "knight"]}),
        ({"rows": 3, "cols": 4, "pieces": ["king", "wazir"]}, {"pieces": ["wazir", "knight", "king"]}),
        ({"rows": 3, "cols": "1..4", "start": (0, 2)}, {"cols": "1..5", "pieces": ["wazir", "knight"]}),
        ({"rows": 3, "cols": "1..2", "start": (0, 2)}, {"cols": "1..4"}),
        ({"rows": 3, "cols": 4, "count": True, "directed": True}, {"cols": "3..5"}),
        ({"rows": 3, "cols": 3, "remove": 1, "closed": True}, {"cols": "2..4"}),
        ({"board": "3x3", "remove": 1}, {"pieces": ["king", "knight"]}),
        ({"rows": 2, "cols": "1..5..2"}, {"cols": "1,5,3"}),
    ],
)
def test_a_widened_survey_is_the_wide_one_and_does_only_what_is_new(first, more):
    _, old = run(**first)
    widened, new = run(**first | more, csv="out.csv")
    fresh, every = run("fresh.jsonl", **first | more, csv="fresh.csv")
    assert len(old) + len(new) == len(every)
    assert documents() == documents("fresh.jsonl")
    assert Path("out.csv").read_text() == Path("fresh.csv").read_text()
    assert (widened.table, widened.figures) == (fresh.table, fresh.figures)
    assert run(**first | more)[1] == []


def test_files_of_the_first_release_are_widened():
    shutil.copy(SAMPLES / "1.0.0/survey-half.jsonl", "out.jsonl")
    old = {each["survey"]["name"]: each | {"survey": None} for each in documents()}
    assert run(rows="3..4", cols="3..7")[1] == ["3x3", "4x3", "4x6", "4x7"]
    new = {each["survey"]["name"]: each | {"survey": None} for each in documents()}
    assert (len(new), new | old) == (10, new)

    shutil.copy(SAMPLES / "1.0.0/survey-count-half.jsonl", "out.jsonl")
    _, names = run(rows=3, cols="6..10", count=True, start=(0, 0), pieces=["wazir", "knight"])
    assert [name for name in names if "knight" in name] == ["3x6 knight"]


def test_more_masks_and_a_mended_one_but_no_changed_one():
    Path("masks").mkdir()
    Path("masks/b.txt").write_text("####\n" * 3)
    Path("masks/c.txt").write_text("#%\n##\n")
    assert run(masks="masks")[0].tally == {"found": 1, "unknown": 1}
    Path("masks/a.txt").write_text("###\n" * 3)
    Path("masks/c.txt").write_text("##\n##\n")
    assert run(masks="masks")[1] == ["a.txt", "c.txt"]
    assert [each["status"] for each in documents()] == ["impossible", "found", "impossible"]
    Path("masks/b.txt").write_text("#####\n" * 3)
    with pytest.raises(ktsat.InputError, match="its mask has changed"):
        run(masks="masks")


@pytest.mark.parametrize(
    ("first", "then"),
    [
        ({}, {"closed": True}),
        ({}, {"pieces": ["king", "wazir"]}),
        ({}, {"wrap": "torus"}),
        ({}, {"count": True}),
        ({}, {"remove": 1}),
        ({}, {"cols": "4..9"}),
        ({"count": True}, {}),
        ({"count": True}, {"count": True, "up_to_symmetry": True}),
        ({"start": (0, 0)}, {"start": (1, 0)}),
    ],
)
def test_another_question_or_fewer_cases_are_refused(first, then):
    run(rows=3, cols="3..4", **first)
    with open("out.jsonl", "a") as file:
        file.write('{"format":')
    before = Path("out.jsonl").read_bytes()
    with pytest.raises(ktsat.InputError, match="different survey"):
        run(**{"rows": 3, "cols": "3..5"} | then)
    assert Path("out.jsonl").read_bytes() == before


def test_a_failure_while_the_file_is_renumbered_leaves_it_whole(monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    run(rows=3, cols="3..4")
    before = Path("out.jsonl").read_bytes()
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(ktsat.InputError, match="No space"):
        run(rows=3, cols="2..4")
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == {"out.jsonl": before}


def test_a_widened_file_stays_locked():
    def second_survey(_):
        with pytest.raises(ktsat.InputError, match="another survey is writing"):
            run(rows=2, cols="1..2")

    run(rows=2, cols=2)
    assert run(rows=2, cols="1..2", on_line=second_survey)[1] == ["2x1"]


@pytest.mark.parametrize("enough", [None, 600, float("inf")])
def test_only_a_longer_time_limit_tries_again(enough):
    question = {"rows": 3, "cols": "7..8"}
    assert run(**question, time_limit=2 * INSTANT)[0].tally == {"unknown": 2}
    assert run(**question, time_limit=2 * INSTANT)[1] == []
    assert run(**question, time_limit=INSTANT)[1] == []
    assert run(**question, time_limit=3 * INSTANT)[1] == ["3x7", "3x8"]
    assert run(rows=3, cols="7..9", time_limit=3 * INSTANT)[1] == ["3x9"]
    assert run(rows=3, cols="7..9", time_limit=enough)[0].tally == {"found": 3}
    assert [each["status"] for each in documents()] == ["found"] * 3


def test_an_interrupted_second_try_loses_nothing():
    def interrupt(_):
        raise KeyboardInterrupt

    run(rows=3, cols="7..8", time_limit=INSTANT)
    with pytest.raises(KeyboardInterrupt):
        run(rows=3, cols="7..8", on_line=interrupt)
    assert [each["status"] for each in documents()] == ["unknown", "found", "unknown"]
    result, names = run(rows=3, cols="7..8", time_limit=INSTANT)
    assert (result.tally, names) == ({"found": 1, "unknown": 1}, [])
    assert [each["status"] for each in documents()] == ["found", "unknown"]


@pytest.mark.parametrize("sample", ["1.0.0/survey-undecided.jsonl", "survey-undecided.jsonl"])
def test_stored_undecided_cases(sample):
    """Each is from `survey --rows 3 --cols 7..8 --time-limit 1e-9`. The first holds no time limit."""
    shutil.copy(SAMPLES / sample, "out.jsonl")
    assert run(rows=3, cols="7..8", time_limit=INSTANT)[1] == []
    assert run(rows=3, cols="7..8", time_limit=600)[0].tally == {"found": 2}
    assert ktsat.check(Path("out.jsonl")).status == "valid"


def test_a_line_without_a_question_gives_way():
    """It holds no answer, so nothing is lost with it."""
    assert run(rows=3, cols="3..4", start=(0, 4))[0].tally == {"unknown": 2}
    assert run(rows=3, cols="3..4")[1] == ["3x3", "3x4"]
    assert [each["status"] for each in documents()] == ["impossible", "found"]


def test_a_file_of_graphs_is_surveyed_and_may_grow(cli):
    graphs = (ROOT / "tests/files/graphs.g6").read_text().split()
    Path("some.g6").write_text("\n".join(graphs[:2]))
    assert run(board="some.g6", closed=True, count=True)[0].table == (("line 1", "2"), ("line 2", "8"))
    Path("some.g6").write_text("\n".join(graphs))
    result, names = run(masks="some.g6", closed=True, count=True)
    assert (result.table[2], names) == (("line 3", "0"), ["line 3"])
    assert "3 cases: 2 with a tour, 1 impossible" in cli("survey some.g6 --closed --workers 1").out
    assert "ktsat survey" in cli("solve some.g6").err


def test_joined_files_are_whole_only_if_each_is():
    def is_whole(text):
        Path("joined.jsonl").write_text(text)
        return all(claim.checked for claim in ktsat.check(Path("joined.jsonl")).claims)

    run("a.jsonl", rows=3, cols="3..5")
    run("b.jsonl", rows=3, cols="3..5", closed=True)
    first, second = Path("a.jsonl").read_text(), Path("b.jsonl").read_text()
    assert is_whole(first + second)
    assert not is_whole(first + second.partition("\n")[2])
