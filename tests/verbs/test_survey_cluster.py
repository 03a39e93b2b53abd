"""A survey on a Dask cluster that fails. Every scheduler and worker is started here, on loopback."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ktsat

distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
WITHOUT_KTSAT = "import sys; sys.modules['ktsat'] = None"
SMALL = {"rows": 2, "cols": "1..4"}


class Machines:
    def __init__(self, folder):
        self.started = []
        self._file = folder / "scheduler.json"

    def _start(self, setup, *arguments):
        program = f"{setup}\nfrom dask.__main__ import main; main()"
        command = [sys.executable, "-c", program, *arguments, *LOOPBACK, "--scheduler-file", self._file]
        self.started.append(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        return self.started[-1]

    def start_scheduler(self):
        self.scheduler = self._start(WITHOUT_KTSAT, "scheduler", "--port", "0")
        give_up = time.monotonic() + 120
        while not self._file.exists() or not self._file.read_text().endswith("}"):
            assert time.monotonic() < give_up
            time.sleep(0.05)
        self.address = json.loads(self._file.read_text())["address"]

    def start_worker(self, setup="", threads=1):
        return self._start(setup, "worker", "--no-nanny", "--nthreads", str(threads))


@pytest.fixture
def machines(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    machines = Machines(tmp_path)
    try:
        machines.start_scheduler()
        yield machines
    finally:
        for process in machines.started:
            process.kill()
            process.wait()


def be_impatient(monkeypatch):
    monkeypatch.setattr("ktsat.verbs.survey.cluster._SECONDS_BEFORE_NOTICE", 0.5)
    monkeypatch.setattr("ktsat.verbs.survey.cluster._SECONDS_TO_WAIT", 2)


def test_no_worker_gives_a_notice_and_then_an_end(machines, cli, monkeypatch):
    be_impatient(monkeypatch)
    done = cli(f"survey 3x4 --scheduler {machines.address}")
    *_, notice, end = done.err.splitlines()
    assert done.code == 3
    assert "has no worker" in notice
    assert "waiting up to 2 s" in notice
    assert "has no worker" in end

    with distributed.Client(machines.address) as client, pytest.raises(ktsat.Undecided, match="no worker"):
        ktsat.survey(**SMALL, executor=client.get_executor())


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        (WITHOUT_KTSAT, "No module named"),
        ("import ktsat.runtime.version as v; v.__version__ = '0.1'", "version 0.1"),
    ],
)
def test_a_worker_without_this_ktsat_is_named_and_costs_no_case(machines, cli, setup, cause):
    machines.start_worker(setup)
    done = cli(f"survey --rows 2 --cols 1..4 -o out.jsonl --scheduler {machines.address}")
    assert (done.code, Path("out.jsonl").read_text()) == (2, "")
    assert "a worker cannot import ktsat" in done.err
    assert cause in done.err


@pytest.mark.skipif(os.name != "posix", reason="it sends signals")
@pytest.mark.parametrize(
    ("victim", "mishap", "cause"),
    [
        ("scheduler", "SIGKILL", "has stopped"),
        ("scheduler", "SIGTERM", "has stopped"),
        ("scheduler", "SIGSTOP", "does not answer"),
        ("worker", "SIGKILL", "has no worker"),
    ],
)
def test_a_cluster_that_is_lost_midway(machines, monkeypatch, caplog, victim, mishap, cause):
    process = {"scheduler": machines.scheduler, "worker": machines.start_worker()}[victim]
    question = {"rows": 1, "cols": "2..300", "output": "out.jsonl"}  # More than are handed out at a time.

    def strike(_):
        be_impatient(monkeypatch)
        process.send_signal(signal.Signals[mishap])

    with pytest.raises(ktsat.Undecided, match=cause):
        ktsat.survey(**question, scheduler=machines.address, on_line=strike)
    assert "Traceback" not in caplog.text
    kept = Path("out.jsonl").read_text()
    assert ktsat.survey(**question, workers=1).tally == {"impossible": 299}
    assert kept and Path("out.jsonl").read_text().startswith(kept)


def test_workers_share_the_memory_of_their_own_machine(machines):
    small_machine = "import psutil; psutil.virtual_memory = lambda real=psutil.virtual_memory: "
    small_machine += "real()._replace(available=2_000_000)"
    machines.start_worker(small_machine, threads=3)
    result = ktsat.survey("8x8", closed=True, count=True, scheduler=machines.address)
    assert "0.0006 GB allowed" in result.table[0][1]
