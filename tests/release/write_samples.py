"""Writes what test_stored_1_1.py opens. At a release:  python tests/release/write_samples.py FOLDER

A release's samples are written once, and never again. Its tests keep their own copy of each question.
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

BOX = "2x3x4"
MOVES = "--use 0,0:1,2 --avoid 2,2:0,1"

COMMANDS = [
    # Documents.
    f"solve 5x5 {MOVES} -o solve-moves.json -o tour-moves.txt",
    "solve 2x4 --piece king --magic -o solve-magic.json -o tour-magic.txt",
    "solve 6x6 --closed --texture lace -o solve-texture.json",
    "prove 8x8 --closed --use b3:d4 --use d4:c2 -o prove-moves.json",
    "prove 5x5 --magic -o prove-magic.json",
    f"solve {BOX} --closed -o solve-box.json -o tour-box.txt -o tour-box.csv",
    "solve wheel.graphml --closed -o solve-graph.json -o tour-graph.txt -o tour-graph.csv",
    "solve 3x6 --closed --wrap mobius -o tour-mobius.txt -o tour-mobius.csv",
    "count 3x6 --closed --wrap mobius --up-to-symmetry --shifts -o count-shifts.json",
    "count wheel.graphml --closed --up-to-symmetry -o count-graph.json",
    "starts wheel.graphml -o starts-graph.json",
    "optimize 2x3x3 --goal longest -o optimize-box.json",
    "repair 2x3x3 -o repair-box.json",
    "repair petersen.edge --closed -o repair-graph.json",
    f"puzzle {BOX} -o puzzle-box.json -o puzzle-box.txt",
    f"puzzle 5x5 {MOVES} -o puzzle-moves.json -o puzzle-moves.txt",
    "puzzle 3x6 --wrap klein -o puzzle-klein.json -o puzzle-klein.txt",
    "puzzle wheel.graphml -o puzzle-graph.json -o puzzle-graph.txt",
    "puzzle petersen.edge -o puzzle-dimacs.json -o puzzle-dimacs.txt",
    "hint puzzle-box.txt -o hint-box.json",
    "teach warnsdorff wheel.graphml -o teach-graph.json",
    "check prove-magic.json -o check-certificate.json",
    "list wheel.graphml --closed --limit 3 -o list-graph.jsonl",
    # Theorems.
    "theorem --closed --rows 3 --workers 1 -o theorem-strip.json",
    "check theorem-strip.json -o check-theorem.json",
    "solve 3x14 --closed --by theorem-strip.json -o solve-by.json",
    "prove 3x8 --closed --by theorem-strip.json -o prove-by.json",
    # Exports.
    f"export 5x5 --start 0,0 {MOVES} --to graphml -o export.graphml",
    "export 3x4 --use 0,0:1,2 --to hcp -o export.hcp",
]

# The arguments of each survey. Its file is cut off after two cases.
SURVEYS = {
    "survey-boxes": "--layers 2..3 --rows 3 --cols 3..4 --closed",
    "survey-moves": "--rows 3 --cols 4..7 --use 0,0:1,2 --avoid 0,2:1,0",
    "survey-shifts": "--rows 3 --cols 3..6 --closed --wrap mobius --count --up-to-symmetry --shifts",
    "survey-removals": "petersen.edge --remove 1 --closed",
    "survey-masks": "--masks masks",
}

CLOSED = {"closed": True}
# The board and the options of each count, and the method in whose midst it is stopped.
COUNTS = {
    "box": (BOX, CLOSED, "sweep"),
    "box-classes": (BOX, CLOSED | {"up_to_symmetry": True}, "sweep"),
    "mobius-shifts": ("3x6", CLOSED | {"wrap": "mobius", "up_to_symmetry": True, "shifts": True}, "sweep"),
    "klein": ("3x4", CLOSED | {"wrap": "klein"}, "sweep"),
    "moves": ("6x6", CLOSED | {"use": ["2,2:0,1"], "avoid": ["3,3:1,2"]}, "sweep"),
    "symmetric": ("6x6", CLOSED | {"symmetry": "half-turn"}, "sweep"),
    "graph": (nx.circular_ladder_graph(9), CLOSED, "sweep"),
    "subsets": (nx.complete_graph(13), CLOSED, "subsets"),
    "magic": ("2x6", {"piece": "king", "magic": True}, "search"),
    "mobius-clues": ("3x6", {"wrap": "mobius", "clues": {5: (0, 0)}}, "search"),
}


def run(command, output=None):
    with contextlib.redirect_stdout(output or sys.stdout):
        assert main(shlex.split(command)) in (0, 1), command


def write_inputs():
    wheel = nx.relabel_nodes(nx.wheel_graph(6), dict(enumerate(["axle", "a", "b", "New York", "d", "é"])))
    nx.write_graphml(wheel, "wheel.graphml")
    edges = [f"e {a + 1} {b + 1}\n" for a, b in nx.petersen_graph().edges]
    Path("petersen.edge").write_text("".join(["p edge 10 15\n", *edges]))
    ktsat.save(ktsat.Problem(ktsat.Board.rectangle(4, 4), piece="king", magic=True), "mask-magic.txt")
    Path("masks").mkdir()
    Path("masks/a.txt").write_text("ktsat: --layers 2\n####\n####\n####\n\n####\n####\n###.\n")
    Path("masks/b.edge").write_text("p edge 3 2\ne 1 2\ne 2 3\n")
    Path("masks/c.txt").write_text("ktsat: --wrap mobius --closed\n####\n####\n####\n")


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
        is_late_enough = bool(header.get("finished")) or "up_to_symmetry" not in options
        if state.get("method") == method and min(state.get("steps", [math.inf])) > 3 and is_late_enough:
            return
    raise AssertionError(name)


def write_half_a_theorem():
    with contextlib.suppress(KeyboardInterrupt):
        ktsat.theorem(closed=True, rows=3, workers=1, output="theorem-half.json", progress=stopping_after(8))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    with contextlib.chdir(folder):
        write_inputs()
        for command in COMMANDS:
            run(command)
        with open("booklet.jsonl", "w") as lines:
            run("puzzle 5x5 --count 2 --difficulty easy,medium --json", lines)
        for name, arguments in SURVEYS.items():
            write_half_a_survey(name, arguments)
        write_half_a_theorem()
        for name, count in COUNTS.items():
            write_half_a_count(name, *count)
