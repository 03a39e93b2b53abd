"""Writes what test_stored_2_0.py opens. At a release:  python tests/release/write_samples.py FOLDER

A release's samples are written once, and never again. At the next, put what is new then in place of these.
"""

import contextlib
import json
import math
import shlex
import sys
from pathlib import Path

import networkx as nx
import numpy as np

import ktsat
from ktsat.cli.main import main

COMMANDS = [
    "solve 5x5 --via c3 --via a1 --via e5 -o solve-via.json -o tour-via.txt",
    "prove 3x4 --start 0,0 --via 2,3 --via 1,2 --via 2,1 --via 0,2 --via 1,0 -o prove-via.json",
    "prove 4x40 --start 0,13 --clue 80=0,12 -o prove-tight-cut.json",
    "prove 8x8 --without c7 --without f5 --without d3 -o prove-dead-end.json",
    "solve in-order.txt -o solve-in-order.json",
    "optimize 3x4 --goal cheapest --costs costs.csv -o optimize-cheapest.json",
    "repair 5x5 --closed --keep-symmetry -o repair-symmetric.json",
    "export 5x5 --via c3 --via a1 --to graphml -o export-via.graphml",
    "list 3x4 --limit 2 -o series.json",
    "theorem --closed --rows 4 --workers 1 -o theorem-strip.json",
]

# The arguments of each survey. Its file is cut off after two cases.
SURVEYS = {"survey-sizes": "--rows 3 --cols 4..7 --without 0,0"}

# The board and the options of each count, and the method in whose midst it is stopped.
COUNTS = {
    "sweep": ("6x6", {"closed": True}, "sweep"),
    "subsets": (nx.complete_graph(13), {"closed": True}, "subsets"),
    "via": ("5x5", {"via": ["c3", "a1", "e5"]}, "search"),
}


def run(command):
    assert main(shlex.split(command)) in (0, 1), command


def write_inputs():
    Path("in-order.txt").write_text(
        "ktsat: --piece wazir --in-order --without 0,3\n1 # # #\n# # 3 #\n# 2 # #\n4 # # #\n"
    )
    moves = enumerate(ktsat.move_graph("3x4").edges)
    Path("costs.csv").write_text(
        "".join(f"{a},{b},{c},{d},{number % 5}.5\n" for number, ((a, b), (c, d)) in moves)
    )


def write_a_conflict():
    model = ktsat.build_model("5x5", start="a1")
    model.cp_model.add(model.step("e5") == 2).with_name("too far")
    ktsat.save(ktsat.solve(model), "solve-conflict.json")


def write_half_a_survey(name, arguments):
    path = Path(f"{name}.jsonl")
    run(f"survey {arguments} --workers 1 -o {path}")
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:2]))


def stopping_after(reports):
    """A progress hook that presses Ctrl-C."""
    left = iter(range(reports))

    def hook(_):
        if next(left, None) is None:
            raise KeyboardInterrupt

    return hook


def header_of(checkpoint):
    with np.load(checkpoint) as archive:
        return json.loads(archive["header"].tobytes())


def write_half_a_count(name, board, options, method):
    """It is stopped ever later, until the part in hand is well under way."""
    path = Path(f"count-{name}.ckpt")
    for reports in range(1, 300):
        path.unlink(missing_ok=True)
        with contextlib.suppress(KeyboardInterrupt):
            ktsat.count(board, checkpoint=path, progress=stopping_after(reports), **options)
        header = header_of(path) if path.exists() else {"state": {}}
        state = header["state"]
        if state.get("method") == method and min(state.get("steps", [math.inf])) > 3:
            return
    raise AssertionError(name)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    with contextlib.chdir(folder):
        write_inputs()
        for command in COMMANDS:
            run(command)
        for name, arguments in SURVEYS.items():
            write_half_a_survey(name, arguments)
        write_a_conflict()
        for name, count in COUNTS.items():
            write_half_a_count(name, *count)
