"""The examples in the README, the docs, the help and the docstrings."""

import doctest
import importlib
import inspect
import pkgutil
import re
import shlex
import shutil

import pytest
import reference
from brute import ROOT
from sweeps import quick_then_slow

import ktsat
from ktsat.cli import outputs
from ktsat.cli.main import VERBS, name_of

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
LENIENT = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


@pytest.fixture
def checkout(cli):
    shutil.copytree(ROOT / "models", "models")
    return cli


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_pages(page, checkout, monkeypatch):
    monkeypatch.setattr(outputs, "prints_to_a_screen", lambda: True)
    monkeypatch.setenv("COLUMNS", "100")
    text = page.read_text()
    for path, content in re.findall(r"^\$ cat (.*)\n((?:[^$`].*\n)*)", text, re.MULTILINE):
        assert (ROOT / path).read_text() == content
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for command, expected in re.findall(r"^\$ ktsat (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = checkout("", *shlex.split(command, comments=True))
            stated = re.search(r"# exits with (\d+)$", command)
            assert done.code == (int(stated[1]) if stated else 0), (command, done.err)
            assert not expected or doctest.OutputChecker().check_output(expected, done.out, LENIENT), (
                command,
                done.out,
            )
    python = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(python, {}, page.name, None, 0)
    assert not doctest.DocTestRunner(optionflags=LENIENT).run(examples).failed
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", text):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors_of(linked), (target, anchor)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_files_that_the_manual_shows():
    page = (ROOT / "docs/masks.md").read_text()
    spellings = re.findall(r"<pre>(.*?)</pre>", page)
    ring = ktsat.Board.rectangle(3, 3).without([(1, 1)])
    assert [ktsat.parse(each.replace("<br>", "\n")).board for each in spellings] == [ring] * 7
    for text in re.findall(r"```text\n(.*?)```", page, re.DOTALL):
        assert ktsat.solve(text).status == "found", text
    (shown,) = re.findall(r"<pre>(.*?)</pre>", (ROOT / "README.md").read_text())
    assert shown.split("<br>") == (ROOT / "models/shapes/puzzle_2.txt").read_text().split()


@pytest.mark.parametrize("verb", quick_then_slow(map(name_of, VERBS), 3))
def test_help(verb, checkout):
    examples = re.findall(r"^  ktsat (.*)$", checkout(f"{verb} --help").out, re.MULTILINE)
    assert any(each.startswith(verb) for each in examples)
    for example in examples:
        assert checkout("", *shlex.split(example)).code == 0, example
    assert {"list": "tours"}.get(verb, verb) in ktsat.__all__


def test_docstrings():
    names = [
        each.name
        for each in pkgutil.walk_packages(ktsat.__path__, "ktsat.")
        if each.name != "ktsat.verbs.explore.live_board"
    ]
    results = [doctest.testmod(importlib.import_module(name)) for name in ("ktsat", *names)]
    assert sum(each.attempted for each in results) > 15
    assert not any(each.failed for each in results)


def test_the_guide_mentions_every_public_name():
    guide = (ROOT / "docs/python.md").read_text()
    for name in ktsat.__all__:
        assert getattr(ktsat, name).__name__ == name
        assert re.search(rf"`{name}\b", guide), name


def test_the_reference_is_what_its_script_makes():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), "run: python docs/reference.py"


@pytest.mark.parametrize("name", reference.public_callables())
def test_every_parameter_is_documented_and_nothing_else(name):
    value = reference.public_callables()[name]
    meanings = reference.documented(value, "param")
    assert list(meanings) == list(reference.parameters(value))
    assert all(meanings.values())
    assert reference.parsed(value).short_description
    shared = {key for group in reference.SHARED_KEYWORDS.values() for key in group.__annotations__}
    for parameter in reference.parameters(value).values():
        assert reference.typed_keywords(value, parameter) <= shared


@pytest.mark.parametrize("name", [name for name in ktsat.__all__ if name.islower()])
def test_every_function_documents_its_result_and_errors(name):
    function = getattr(ktsat, name)
    docstring = reference.parsed(function)
    assert "InputError" in [error.type_name for error in docstring.raises]
    if inspect.signature(function).return_annotation not in (None, "None"):
        assert docstring.returns is not None


@pytest.mark.parametrize("group", reference.SHARED_KEYWORDS.values(), ids=reference.SHARED_KEYWORDS)
def test_every_shared_keyword_has_its_type_and_default(group):
    entries = reference.parsed(group).params
    assert [each.arg_name for each in entries] == list(group.__annotations__)
    for each in entries:
        assert each.type_name, each.arg_name
        assert "Defaults to" in " ".join(each.description.split()), each.arg_name


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["closed", "open"])
@pytest.mark.parametrize("piece", ["knight", "giraffe", "zebra"])
def test_the_page_of_theorems_has_what_its_commands_derive(piece, kind):
    theorem = ktsat.theorem(piece=piece, closed=kind == "closed", workers=1)
    lines = [f"$ ktsat theorem --piece {piece} --{kind}", *theorem.statement, ""]
    assert "\n".join(lines) in (ROOT / "docs/theorem-statements.txt").read_text()
