"""The examples in the README, the docs, the help and the docstrings."""

import doctest
import importlib
import pkgutil
import re
import shlex
import shutil

import pytest
from brute import ROOT

import ktsat
from ktsat.cli.main import VERBS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def checkout(cli):
    shutil.copytree(ROOT / "models", "models")
    return cli


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, checkout):
    text = page.read_text()
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for command, expected in re.findall(r"^\$ ktsat (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = checkout("", *shlex.split(command, comments=True))
            assert done.code in (0, 1), (command, done.err)
            assert not expected or doctest.OutputChecker().check_output(expected, done.out, LENIENT), (
                command,
                done.out,
            )
    python = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(python, {}, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=LENIENT).run(examples).failed
    for target in re.findall(r"\]\(([^)#:]+)[)#]", text):
        assert (page.parent / target).exists(), target


@pytest.mark.parametrize("verb", [each.__name__.rpartition(".")[2].rstrip("_") for each in VERBS])
def test_help(verb, checkout):
    examples = re.findall(r"^  ktsat (.*)$", checkout(f"{verb} --help").out, re.MULTILINE)
    assert any(each.startswith(verb) for each in examples)
    for example in examples:
        assert checkout("", *shlex.split(example)).code == 0, example
    assert {"list": "tours"}.get(verb, verb) in ktsat.__all__


def test_docstrings():
    names = [
        each.name for each in pkgutil.walk_packages(ktsat.__path__, "ktsat.") if each.name != "ktsat.api.live"
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in ("ktsat", *names)]
    assert sum(each.attempted for each in results) > 15
    assert not any(each.failed for each in results)


def test_every_public_name_is_in_the_manual():
    manual = (ROOT / "docs/python.md").read_text()
    for name in ktsat.__all__:
        assert getattr(ktsat, name).__name__ == name
        assert f"`{name}" in manual
