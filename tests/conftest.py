import contextlib
import io
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from ktsat.cli.main import main

settings.register_profile(
    "ktsat", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("ktsat")


@pytest.fixture(scope="module")
def playwright():
    """A module that asks for it skips itself where that, or Chromium, is missing."""
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        expect.set_options(timeout=40_000)
        yield playwright


@pytest.fixture(scope="module")
def browser(playwright):
    from lab import CHROMIUM

    return playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command line in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        words = arguments[0].split() + [str(each) for each in arguments[1:]]
        out, err = io.StringIO(), io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            code = main(words)
        return SimpleNamespace(code=code, out=out.getvalue(), err=err.getvalue())

    return run
