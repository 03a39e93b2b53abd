"""An opened document, or a verdict, is saved so that it can be checked again."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from brute import ROOT

import ktsat
from ktsat import checker, theorem_checker

SAMPLES = ROOT / "tests/samples"
THEOREM = SAMPLES / "1.1.0/theorem-strip.json"
DOCUMENTS = [
    path for path in sorted(SAMPLES.glob("*/*.json")) if "theorem" not in str(path.relative_to(SAMPLES))
]
# These say how the answer was found, written or drawn, and are made afresh.
AFRESH = {"format", "evidence", "tour", "route", "argument", "figures", "stats"}


def stored(value, path):
    ktsat.save(value, path)
    return json.loads(path.read_text(encoding="utf-8"))


def code_of(stand_alone, document, path):
    path.write_text(json.dumps(document))
    return stand_alone.main([str(path)])


@pytest.mark.parametrize("path", DOCUMENTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_verb_keeps_its_keys(path, tmp_path):
    before, opened = json.loads(path.read_text(encoding="utf-8")), ktsat.draw(path)
    after = stored(opened, tmp_path / "again.json")
    assert {key: after[key] for key in before.keys() - AFRESH} == {
        key: before[key] for key in before.keys() - AFRESH
    }
    verdict = ktsat.check(before)
    assert ktsat.check(after).reason == ktsat.check(opened).reason == verdict.reason
    assert (after["evidence"] == "checked") == (verdict.status == "valid")


def test_a_count_that_calls_itself_checked_is_not_opened():
    document = json.loads((SAMPLES / "1.0.0/count.json").read_text())
    with pytest.raises(ktsat.InputError, match="claims to be checked"):
        ktsat.draw(document | {"evidence": "checked"})


def test_an_opened_repair_vouches_for_no_other_question(tmp_path):
    changed = replace(
        ktsat.draw(SAMPLES / "1.0.0/repair.json"), problem=ktsat.Problem(ktsat.Board.rectangle(2, 2))
    )
    assert stored(changed, tmp_path / "changed.json")["status"] == "unknown"


@pytest.mark.parametrize("name", ["solve", "valid-route", "prove", "repair"])
@pytest.mark.parametrize("compact", [False, True])
def test_the_checker_reads_a_verdict(name, compact, tmp_path):
    path = tmp_path / "verdict.json"
    ktsat.save(ktsat.check(SAMPLES / f"1.0.0/{name}.json"), path, compact=compact)
    assert checker.main([str(path)]) == 0


def test_the_checker_does_not_trust_a_verdict(tmp_path):
    path = tmp_path / "verdict.json"
    yes, no = (stored(ktsat.check(SAMPLES / f"1.0.0/{name}.json"), path) for name in ("solve", "prove"))
    short = yes | {"tour": yes["tour"][:-1]}
    assert code_of(checker, short, path) == 1
    assert code_of(checker, short | {"problem": yes["problem"] | {"goal": "longest"}}, path) == 3
    assert code_of(checker, no | {"proof": [{"even": 1}]}, path) == 1
    assert code_of(checker, no | {"tour": yes["tour"]}, path) == 1


def test_a_verdict_holds_its_theorem(tmp_path):
    path, verdict = tmp_path / "verdict.json", ktsat.check(THEOREM)
    document = stored(verdict, path)
    assert ktsat.check(path).reason == ktsat.check(verdict).reason == verdict.reason
    assert ktsat.draw(path).statement == verdict.statement
    assert ktsat.check(document | {"statement": ["Any board has a tour."]}).statement == verdict.statement
    assert ktsat.check(path, "3x10", closed=False).status == "faulty"
    assert theorem_checker.main([str(path)]) == 0
    document["theorem"]["closed"] = False
    assert code_of(theorem_checker, document, path) != 0


def test_a_verdicts_picture_says_it_once(tmp_path):
    ktsat.save(ktsat.check(SAMPLES / "1.0.0/solve.json"), tmp_path / "verdict.svg")
    assert (tmp_path / "verdict.svg").read_text(encoding="utf-8").partition("</title>")[2].count(
        "Valid:"
    ) == 1


@pytest.mark.slow
def test_a_long_reason_is_wrapped_and_reads_back(cli):
    done = cli("draw", SAMPLES / "1.0.0/prove.json", "-o", "proof.json")
    assert "The proof behind these words was checked" in done.out and "-o " not in done.out
    done = cli("repair 4x4 --closed --add --grow")
    assert max(map(len, done.out.splitlines())) <= 100
    Path("repair.txt").write_text(done.out)
    assert "tour of 18 squares" in cli("check repair.txt").out


def test_a_theorem_names_no_flag():
    assert str(ktsat.draw(THEOREM)).endswith("The theorem behind these words was checked.")
