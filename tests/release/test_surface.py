"""A program written against a release keeps working. Each surface-*.json was made by that release."""

import dataclasses
import json
import pickle
from pathlib import Path

import pytest
import surface

import ktsat
from ktsat import checker

RELEASES = sorted(Path(__file__).parent.glob("surface-*.json"))


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text())


def test_there_is_a_release_to_hold():
    held = {path.name for path in RELEASES}
    assert {"surface-1.0.0.json", "surface-1.1.0.json", f"surface-{ktsat.__version__}.json"} <= held


def test_names(released):
    assert set(released["names"]) <= set(ktsat.__all__)
    assert [getattr(ktsat, name).__name__ for name in released["names"]] == released["names"]
    assert issubclass(ktsat.InputError, ValueError)
    assert not issubclass(ktsat.Undecided, ktsat.InputError)


def test_attributes(released):
    now = surface.attributes()
    for kind, names in released["attributes"].items():
        assert set(names) <= set(now[kind]), kind


def test_parameters(released):
    now = surface.parameters()
    for function, parameters in released["parameters"].items():
        assert {name: now[function].get(name) for name in parameters} == parameters, function
        added = now[function].keys() - parameters.keys()
        assert not [name for name in added if now[function][name]["default"] == "required"], function


def test_flags(released):
    now = surface.flags()
    for verb, flags in released["flags"].items():
        for flag, then in flags.items():
            assert set(then["choices"]) <= set(now[verb][flag]["choices"]), (verb, flag)
            assert now[verb][flag] | {"choices": then["choices"]} == then, (verb, flag)
        assert not [flag for flag in now[verb].keys() - flags.keys() if now[verb][flag]["required"]], verb


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("solve 3x4", 0),
        ("solve 4x4", 1),
        ("solve 3x4 --unique", 1),
        ("solve 3x4 --start 0,0 --end 1,0 --unique", 0),
        ("solve 0x4", 2),
        ("solve 3x4 --no-such-flag", 2),
        ("solve 300x300 --engine cpsat --time-limit 0.01", 3),
        ("prove 4x4", 0),
        ("prove 3x4", 1),
        ("prove 300x300 --engine cpsat --time-limit 0.01", 3),
        ("check tour.txt", 0),
        ("check tour.txt --closed", 1),
        ("check posed.json", 3),
        ("count 4x4", 0),
        ("count 100x100 --closed", 3),
        ("list 3x4", 0),
        ("list 4x4", 1),
        ("list 8x8 --time-limit 0.05 -q", 3),
        ("starts 3x4", 0),
        ("starts 4x4", 1),
        ("optimize 3x4 --goal fewest-turns", 0),
        ("optimize 4x4 --goal fewest-turns", 1),
        ("repair 3x3", 0),
        ("repair 3x3 --add", 1),
        ("puzzle 3x4", 0),
        ("puzzle 4x4", 1),
        ("hint 3x4 --start 0,0", 0),
        ("hint 3x4 --start 1,1", 1),
        ("draw tour.txt", 0),
        ("draw missing.txt", 2),
        ("teach warnsdorff 5x5", 0),
        ("teach warnsdorff 4x4", 3),
        ("survey --rows 3 --cols 3..4 --workers 1", 0),
        ("survey --rows 3 --cols 3..4 --start 0,3 --workers 1", 3),
        ("export 3x4 --to hcp", 0),
    ],
)
def test_exit_codes(cli, command, code):
    Path("tour.txt").write_text("1 4 7 10\n12 9 2 5\n3 6 11 8\n")
    ktsat.save(ktsat.Board.rectangle(3, 4), "posed.json")
    assert cli(command).code == code


def test_statuses_and_choices_are_still_strings():
    problem = ktsat.Problem(ktsat.Board.rectangle(6, 6), closed=True, wrap="torus", symmetry="half-turn")
    values = {
        "found": ktsat.solve("3x4").status,
        "impossible": ktsat.solve("4x4").status,
        "checked": ktsat.solve("4x4").evidence,
        "too-many-pieces": ktsat.solve("4x4").proof.argument,
        "cpsat": ktsat.solve("3x4").stats["engine"],
        "valid": ktsat.check(ktsat.solve("3x4")).status,
        "counted": ktsat.count("3x4").status,
        "partial": ktsat.optimize("3x3", "longest").status,
        "longest": ktsat.optimize("3x3", "longest").problem.goal,
        "repaired": ktsat.repair("3x3").status,
        "easy": ktsat.puzzle("3x4", difficulty="easy").difficulty,
        "warnsdorff": ktsat.teach("warnsdorff", "5x5").method,
        "torus": problem.wrap,
        "half-turn": problem.symmetry,
    }
    for text, value in values.items():
        assert isinstance(value, str)
        assert (value, hash(value), str(value), f"{value:>20}") == (text, hash(text), text, f"{text:>20}")
        assert (repr(value), json.dumps(value)) == (repr(text), json.dumps(text))


def test_values_can_be_copied_compared_and_pickled():
    problem = ktsat.Problem(ktsat.Board.rectangle(5, 5), start="a5", clues={25: (2, 2)})
    assert (problem.start, problem.clues) == ((0, 0), ((25, (2, 2)),))
    assert dataclasses.replace(problem, clues=()) == problem.replace(clues=()) != problem
    assert len({problem, problem.replace(reading="from a file")}) == 1
    for result in (ktsat.solve(problem), ktsat.solve("4x4")):
        copied = pickle.loads(pickle.dumps(result))
        assert (copied, str(copied), copied.evidence) == (result, str(result), "checked")
        assert dataclasses.replace(result, reason="mine").evidence == "checked"


def test_the_checker_can_be_imported_as_before():
    document = json.loads((Path(__file__).parent.parent / "samples/1.0.0/prove.json").read_text())
    question = checker.Question(document["problem"])
    assert checker.check_document(document).startswith("Proved")
    ((available, required),) = checker.check_proof(question, document["proof"])
    assert checker.weigh(question, document["proof"][0], {}) == (available, required) == (0, 2)
    with pytest.raises(checker.Fault):
        checker.check_tour(question, [[0, 0]])
    with pytest.raises(checker.BadInput):
        checker.Question({})
