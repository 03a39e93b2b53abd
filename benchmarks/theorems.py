"""Theorems beside surveys:  python benchmarks/theorems.py [PIECE ...] [--closed | --open] [--time-limit SECONDS]

For each piece it times the command that finds the theorem and the stand-alone checker, as whole processes.
The peer is a survey of the same question on every board up to 60x60, whose verdicts must all agree.
The targets, for closed tours of the four named pieces, are three minutes to find and one to check.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ktsat
from ktsat import theorem_checker

PIECES = ["knight", "giraffe", "zebra", "antelope"]
COLUMNS = [
    "Piece",
    "Tours",
    "Find (s)",
    "Check (s)",
    "File (kB)",
    "Parts",
    "Complete",
    "Survey (s)",
    "Undecided",
]
VERDICTS = {"found": True, "impossible": False}


def seconds_of(*arguments: object) -> float:
    """Of one Python process. Exit 3, for something left open, is an answer too."""
    began = time.perf_counter()
    code = subprocess.run(
        [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, check=False
    ).returncode
    if code not in (0, 3):
        sys.exit(f"exit {code} from {arguments}")
    return time.perf_counter() - began


def undecided_in(survey: Path, theorem: ktsat.Theorem) -> int:
    """How many boards the survey left. It stops the benchmark if a verdict differs from the theorem's."""
    undecided = 0
    with survey.open(encoding="utf-8") as lines:
        for document in map(json.loads, lines):
            name = document["survey"]["name"]
            rows, cols = map(int, name.split("x"))
            verdict = VERDICTS.get(document["status"])
            if verdict is None:
                undecided += 1
            elif theorem.has_tour(rows, cols) not in (None, verdict):
                sys.exit(f"the survey and the theorem disagree on {name}")
    return undecided


def measure(piece: str, kind: str, options: argparse.Namespace, folder: Path) -> ktsat.Theorem:
    """Print one row of the table."""
    file = folder / f"{ktsat.Piece(piece).name.replace(',', '-')}-{kind}.json"
    file.unlink(missing_ok=True)  # The command would go on from it.
    question = ["--piece", piece, f"--{kind}", "--quiet"]
    finding = seconds_of("-m", "ktsat", "theorem", *question, "--time-limit", options.time_limit, "-o", file)
    checking = seconds_of(theorem_checker.__file__, file)
    theorem = ktsat.draw(file)
    assert isinstance(theorem, ktsat.Theorem)
    cells = [piece, kind, f"{finding:.1f}", f"{checking:.2f}", f"{file.stat().st_size / 1000:,.0f}"]
    cells += [str(len(theorem.document["parts"])), "yes" if theorem.status == "settled" else "no"]
    if options.side:
        with tempfile.TemporaryDirectory() as scratch:
            survey, sides = Path(scratch, "survey.jsonl"), f"1..{options.side}"
            cases = ["--rows", sides, "--cols", sides, "--time-limit", options.case_limit, "-o", survey]
            surveying = seconds_of("-m", "ktsat", "survey", *question, *cases)
            cells += [f"{surveying:.1f}", str(undecided_in(survey, theorem))]
    else:
        cells += ["-", "-"]
    print(f"| {' | '.join(cells)} |", flush=True)
    return theorem


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pieces", nargs="*", default=PIECES, metavar="PIECE", help="such as zebra or 2,5")
    for kind in ("closed", "open"):
        parser.add_argument(
            f"--{kind}", dest="kinds", action="append_const", const=kind, help="by default, both"
        )
    parser.add_argument("--time-limit", type=float, default=180, help="seconds for each theorem")
    parser.add_argument("--side", type=int, default=60, help="of the survey's largest board; 0 leaves it out")
    parser.add_argument("--case-limit", type=float, default=10, help="seconds for each board of the survey")
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="write the theorems here, over any earlier"
    )
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        kinds = options.kinds or ["closed", "open"]
        theorems = [measure(piece, kind, options, folder) for kind in kinds for piece in options.pieces]
    for theorem in theorems:  # A statement says what is left open.
        print("", *theorem.statement, sep="\n")


if __name__ == "__main__":
    main()
