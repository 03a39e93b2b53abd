"""What a newcomer sees first. tests/test_docs.py runs the examples of each verb."""

import importlib
import pkgutil
import re
import shlex
from pathlib import Path

import pytest

import ktsat.cli
from ktsat.cli.main import GROUPS, VERBS, name_of

NAMES = [name_of(verb) for verb in VERBS]


@pytest.fixture(autouse=True)
def eighty_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def test_every_verb_stands_in_exactly_one_group(cli):
    modules = [
        importlib.import_module(each.name) for each in pkgutil.iter_modules(ktsat.cli.__path__, "ktsat.cli.")
    ]
    verbs = [name_of(module) for module in modules if hasattr(module, "add_arguments")]
    groups = dict(re.findall(r"^(\w.*):\n((?:  (?!ktsat )\w+  +\w.*\n)+)", cli("--help").out, re.MULTILINE))
    assert list(groups) == list(GROUPS)
    shown = [line.split()[0] for lines in groups.values() for line in lines.splitlines()]
    assert sorted(shown) == sorted(verbs)


def test_the_overview_fits_a_screen_and_its_examples_run(cli):
    text = cli("--help").out
    assert len(text.splitlines()) <= 36
    assert max(map(len, text.splitlines())) <= 80
    examples = re.findall(r"^  ktsat (.*)$", text, re.MULTILINE)
    assert [cli("", *shlex.split(example)).code for example in examples] == [0, 0, 0]


@pytest.mark.parametrize("verb", NAMES)
def test_a_verbs_help_fits_and_gives_its_exit_codes(cli, verb):
    text = cli(f"{verb} --help").out
    assert text.startswith(f"usage: ktsat {verb} ")
    assert max(map(len, text.splitlines())) <= 80
    assert "\nExit 0: " in text


def test_no_verb_at_all_gets_the_overview(cli):
    done = cli("")
    assert (done.code, done.out, done.err) == (2, "", cli("--help").out)


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("slove 8x8", "Did you mean solve?"),
        ("COUNT 5x5", "Did you mean count?"),
        ("optimise", "Did you mean optimize?"),
        ("8x8 --closed", "ktsat solve 8x8"),
        ("mask.txt", "ktsat solve mask.txt"),
        ("hello", "solve, prove, check"),
    ],
)
def test_a_word_that_is_no_verb(cli, command, advice):
    Path("mask.txt").write_text("###\n")
    done = cli(command)
    assert (done.code, done.out) == (2, "")
    assert advice in done.err
    assert "ktsat --help" in done.err


def test_an_unknown_option_leads_to_the_verbs_help(cli):
    done = cli("count 5x5 --close")
    assert done.code == 2
    assert '"ktsat count --help" lists the options' in done.err


def test_the_version(cli):
    done = cli("--version")
    assert (done.code, done.out.split()[:2]) == (0, ["ktsat", ktsat.__version__])
