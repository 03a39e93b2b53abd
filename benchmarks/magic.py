"""Magic tours by search, beside the plain CP-SAT model of the same question:  python benchmarks/magic.py

The target is an 8x8 knight's tour within a minute, for any seed, open or closed. Times are CPU seconds.
"""

import argparse
import statistics
import time
from typing import Any

import ktsat

TARGET = 60.0  # Seconds.
FIRST_QUESTIONS: list[tuple[str, dict[str, Any]]] = [("8x8", {}), ("8x8", {"closed": True})]
FURTHER_QUESTIONS: list[tuple[str, dict[str, Any]]] = [
    ("8x8", {"start": "a1"}),
    ("8x12", {}),
    ("12x12", {}),
    ("8x8", {"piece": "king"}),
]


def seconds_to_find(board: str, question: dict[str, Any], cap: float, **effort: Any) -> float | None:
    began = time.process_time()
    result = ktsat.solve(board, magic=True, time_limit=cap, workers=1, **question, **effort)
    return time.process_time() - began if result.status == "found" else None


def row(board: str, question: dict[str, Any], seeds: int, peer_cap: float) -> str:
    runs = [seconds_to_find(board, question, TARGET, seed=seed) for seed in range(seeds)]
    found = [seconds for seconds in runs if seconds is not None]
    name = " ".join([board, *(f"{key}={value}" for key, value in question.items())])
    if not found:
        return f"| {name} | 0 of {seeds} | | | | |"
    median = statistics.median(found)
    peer = seconds_to_find(board, question, peer_cap, engine="cpsat")
    if peer is None:
        beside = f"none in {peer_cap:g} | over {peer_cap / median:.1f}"
    else:
        beside = f"{peer:.2f} | {peer / median:.1f}"
    return f"| {name} | {len(found)} of {seeds} | {median:.2f} | {max(found):.2f} | {beside} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100, help="for each question of the target")
    parser.add_argument("--further-seeds", type=int, default=1, help="for each of the other questions")
    parser.add_argument("--peer-cap", type=float, default=5, help="the seconds that CP-SAT gets")
    options = parser.parse_args()
    ktsat.solve("8x8", magic=True)
    print("| Question | Seeds solved | Median, s | Slowest, s | CP-SAT, s | CP-SAT / median |")
    print("|---|---|---|---|---|---|")
    for questions, seeds in ((FIRST_QUESTIONS, options.seeds), (FURTHER_QUESTIONS, options.further_seeds)):
        for board, question in questions:
            print(row(board, question, seeds, options.peer_cap), flush=True)


if __name__ == "__main__":
    main()
