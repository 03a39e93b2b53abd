"""Boxes and twisted boards beside the flat board of as many squares, warm:  python benchmarks/any_board.py"""

import argparse
from collections.abc import Iterator
from functools import partial
from typing import Any

import boards
from timing import best_of

import ktsat


def large_boards() -> Iterator[tuple[str, dict[str, Any]]]:
    """About a million squares each, the flat one first."""
    for size in ("1000x1000", "100x100x100", "2x700x700", "3x3x111112", "2x3x166666"):
        yield size, {}
    for wrap in ("mobius", "klein"):
        for size in ("1000x1000", "1001x1000", "1001x1001", "4x250000", "3x333333", "333333x3", "1000000x1"):
            yield size, {"wrap": wrap}


def seconds_to_tour(size: str, question: dict[str, Any]) -> float:
    seconds, result = best_of(partial(ktsat.solve, size, **question), 3, 2)
    assert result.status == "found", (size, question)
    return seconds


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    boards.warm_up()
    print("| Board | Closed, seconds | Against flat | Open, seconds | Against flat |\n" + "|---" * 5 + "|")
    flat: dict[bool, float] = {}
    for size, question in large_boards():
        cells = [" ".join([size, *question.values()])]
        for closed in (True, False):
            seconds = seconds_to_tour(size, question | {"closed": closed})
            cells += [f"{seconds:.3f}", f"{seconds / flat.setdefault(closed, seconds):.1f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
