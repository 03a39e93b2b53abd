"""A program that follows a release's user docs keeps working. surface-*.json has the names that they show."""

import json
import re
from pathlib import Path

import pytest
import surface

import ktsat

RELEASES = sorted(Path(__file__).parent.glob("surface-*.json"))
CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"

# What was taken away for the users' good: a function with its parameter, or a verb with its flag.
BREAKS = {("export", "strict"), ("export", "--strict")}


@pytest.fixture(params=RELEASES, ids=lambda path: path.stem)
def released(request):
    shown = json.loads(request.param.read_text())
    for owner, name in BREAKS:
        shown["flags" if name.startswith("-") else "parameters"][owner].pop(name, None)
    return shown


def test_each_release_is_held():
    releases = re.findall(r"^## (\d+\.\d+\.\d+)$", CHANGELOG.read_text(encoding="utf-8"), re.MULTILINE)
    assert {path.name for path in RELEASES} == {f"surface-{release}.json" for release in releases}
    assert ktsat.__version__ in releases or ".dev" in ktsat.__version__


@pytest.mark.parametrize(("owner", "name"), sorted(BREAKS))
def test_the_changelog_has_each_break(owner, name):
    upgrading = CHANGELOG.read_text(encoding="utf-8").partition("### Upgrading")[2]
    assert re.search(rf"`{owner}[ (][^`]*{name}", upgrading)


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
