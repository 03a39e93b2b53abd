import itertools
import os
import sys

import numpy as np
import pytest

from ktsat.runtime.budget import Budget, Progress
from ktsat.runtime.errors import InputError, Undecided
from ktsat.runtime.stoppable import stoppably

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux gets forks")

LARGE = 10**6


class FewLooks(Budget):
    """Its time is up at the fourth look."""

    def __init__(self):
        super().__init__(1000)
        self.looks = 0

    def check(self):
        self.looks += 1
        if self.looks > 3:
            raise Undecided("time is up")


def test_only_a_large_job_with_a_time_limit_needs_a_fork():
    assert stoppably(os.getpid, Budget(1000), 64) == os.getpid()
    assert stoppably(os.getpid, Budget(), LARGE) == os.getpid()
    assert stoppably(os.getpid, Budget(1000), LARGE) != os.getpid()


def test_a_large_array_comes_back_whole_and_writable():
    values = stoppably(lambda: np.arange(500_000), Budget(1000), LARGE)
    assert np.array_equal(values, np.arange(500_000))
    assert values.flags.writeable


def test_an_error_comes_back():
    with pytest.raises(InputError, match="the seed"):
        stoppably(lambda: Budget(seed="x"), Budget(1000), LARGE)


def test_a_call_that_never_returns_is_ended(monkeypatch):
    children, fork = [], os.fork

    def noted_fork():
        children.append(fork())
        return children[-1]

    monkeypatch.setattr(os, "fork", noted_fork)
    with pytest.raises(Undecided):
        stoppably(lambda: any(itertools.repeat(False)), FewLooks(), LARGE)
    with pytest.raises(ChildProcessError):
        os.waitpid(children[0], os.WNOHANG)


def test_a_fork_that_dies_counts_as_lack_of_memory():
    with pytest.raises(MemoryError):
        stoppably(lambda: os._exit(1), Budget(1000), LARGE)


def test_the_call_still_runs_if_no_fork_can_be_made(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert stoppably(os.getpid, Budget(1000), LARGE) == os.getpid()


def test_news_reaches_the_hook_in_this_process():
    heard = []
    budget = Budget(1000, progress=heard.append)
    stoppably(lambda: budget.report("sweeping", 1, 2), budget, LARGE)
    assert heard == [Progress("sweeping", 1, 2)]
