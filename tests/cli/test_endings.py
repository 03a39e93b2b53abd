"""Every verb, when its surroundings fail it."""

import errno
import io
import os
import re
import signal
import subprocess
import sys
import threading
import time

import networkx as nx
import numpy as np
import pytest
from brute import ROOT
from sweeps import quick_then_slow

import ktsat
from ktsat.cli.main import main
from ktsat.runtime.budget import Budget
from ktsat.solver.cuts.subtour_cuts import EdgeFormula

KTSAT = [sys.executable, "-m", "ktsat"]
QUICK = [
    "solve é.txt",
    "prove é.txt --closed",
    f"check {ROOT}/tests/samples/1.0.0/valid-tour.json",
    "count é.txt",
    "list é.txt",
    "starts é.txt",
    "optimize é.txt --goal longest",
    "repair é.txt",
    "puzzle é.txt",
    "hint é.txt",
    "draw é.txt",
    "teach warnsdorff é.txt",
    "survey é.txt",
    "export é.txt --to hcp",
]
SLOW = [  # Each takes several times as long as the wait before Ctrl-C.
    "solve 150x150 --engine cpsat",
    "prove 4x1500000 --closed",
    "count 8x8 --closed",
    "starts 4x5000",
    "repair 4x1000 --closed --clue 500=0,100",
    "puzzle 50x50 --difficulty hard",
    "hint 8x10 --magic",
    "solve 2x5000 --closed --piece wazir --unique",
    "teach warnsdorff 500x500",
    "export 300x300 --to cpsat",
]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "é.txt").write_text("■■■■\n" * 3, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize("command", quick_then_slow(QUICK, 3))
def test_no_utf_8_a_closed_pipe_and_an_unwritable_output(command, folder, cli):
    plain = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*KTSAT, *command.split()], cwd=folder, env=plain, capture_output=True)
    assert (done.returncode, bool(done.stdout), b"Traceback" in done.stderr) == (0, True, False)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*KTSAT, *command.split()], cwd=folder, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, b"Error" in done.stderr) == (141, False)
    done = cli(f"{command} -o missing/out.txt")
    assert (done.code, "cannot write" in done.err) == (2, True)


@pytest.mark.slow
@pytest.mark.parametrize("command", SLOW)
def test_ctrl_c(command, tmp_path):
    line = [*KTSAT, *command.split(), "-q", "-o", "out.txt"]
    with subprocess.Popen(line, cwd=tmp_path, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        try:
            code = process.wait(60)
        finally:
            process.kill()
        assert (code, process.stderr.read(), os.listdir(tmp_path)) == (130, b"ktsat: interrupted\n", [])


def test_redirected_output_is_utf_8_whatever_the_code_page(folder):
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    with open(folder / "out.txt", "wb") as file:
        subprocess.run([*KTSAT, "solve", "é.txt"], cwd=folder, env=windows, stdout=file, check=True)
    assert (folder / "out.txt").read_text(encoding="utf-8").startswith("Read é.txt: 3x4, 12 squares; '■'")
    assert ktsat.check(folder / "out.txt").status == "valid"


def test_a_pipe_that_is_closed_as_on_windows(monkeypatch):
    class ClosedPipe(io.StringIO):
        def flush(self):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", ClosedPipe())
    assert [main(line.split()) for line in ("list 3x4", "solve 3x4", "--version")] == [141, 141, 141]


WHERE_A_DEAD_PARENT_KEEPS_ITS_ID = """
import os, sys, time
from ktsat.runtime import workers

os.getppid = lambda: int(sys.argv[1])
workers._start_worker(int(sys.argv[1]))
print(flush=True)
time.sleep(60)
"""


def test_a_worker_ends_with_its_parent_as_on_windows():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as parent:
        line = [sys.executable, "-c", WHERE_A_DEAD_PARENT_KEEPS_ITS_ID, str(parent.pid)]
        with subprocess.Popen(line, stdout=subprocess.PIPE) as worker:
            worker.stdout.readline()
            assert worker.poll() is None
            parent.kill()
            assert worker.wait(30) == 1


def test_python_sat_never_takes_over_ctrl_c(monkeypatch):
    """It does so in any call that finds itself on the main thread."""
    from pysat._utils import MainThread

    on_the_main_thread = []

    def check():
        on_the_main_thread.append(threading.current_thread() is threading.main_thread())
        return False

    monkeypatch.setattr(MainThread, "check", check)
    edges = np.array(nx.complete_graph(12).edges)
    assert EdgeFormula(edges, np.zeros(len(edges), dtype=bool), Budget()).solve()
    assert len(on_the_main_thread) > 12
    assert not any(on_the_main_thread)


IN_A_FINALIZER = """
import signal, time
from ktsat.cli import main, solve

class Doomed:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)

def run(options):
    Doomed()
    for _ in range(500):
        time.sleep(0.01)
    return 0

solve.run = run
main.run()
"""


def test_ctrl_c_in_a_finalizer_is_not_lost():
    done = subprocess.run([sys.executable, "-c", IN_A_FINALIZER, "solve", "8x8"], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"ktsat: interrupted\n")


def test_ctrl_c_while_a_network_is_built_is_not_lost(monkeypatch):
    add_edges_from = nx.Graph.add_edges_from

    def interrupted_once(*_):
        monkeypatch.setattr(nx.Graph, "add_edges_from", add_edges_from)
        raise KeyboardInterrupt

    monkeypatch.setattr(nx.Graph, "add_edges_from", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        ktsat.solve("2x200", closed=True, piece="wazir", unique=True)


def test_no_network_is_given_its_edges_as_it_is_made():
    """NetworkX's constructors swallow Ctrl-C, and go on with the edges that are left. `from_edgelist` does not."""
    with_edges = re.compile(r"nx\.\w*Graph\((?!\))")
    assert [
        path.name for path in (ROOT / "ktsat").rglob("*.py") if with_edges.search(path.read_text("utf-8"))
    ] == []


@pytest.mark.parametrize(
    ("command", "code", "word"),
    [
        ("solve 14143x14143", 2, "limit"),
        ("solve 14000x14000 --closed", 3, "GB"),
        ("solve 2000x2000 --engine cpsat", 3, "GB"),
    ],
)
def test_limits_under_a_cap_on_memory(command, code, word):
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    done = subprocess.run([*KTSAT, *command.split()], preexec_fn=cap, capture_output=True, text=True)
    assert done.returncode == code
    assert word in done.stdout + done.stderr
