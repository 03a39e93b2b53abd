"""ktsat beside Graphillion, the slow published counts, and open tours beside closed ones. Prints Markdown tables."""

import argparse
import resource
import time
from functools import partial
from typing import Any

from timing import capped, median_of

import ktsat

CLOSED: dict[str, Any] = {"closed": True}
PUBLISHED: list[tuple[str, dict[str, Any], int | None]] = [
    ("6x8", CLOSED, 55_488_142),
    *((size, CLOSED, None) for size in ("3x1000", "3x10000", "5x100", "5x200")),
    ("7x8", CLOSED, 34_524_432_316),
    ("7x7", {"directed": True}, 165_575_218_320),
    ("8x8", CLOSED, 13_267_364_410_532),
    ("8x8", CLOSED | {"up_to_symmetry": True}, 1_658_420_855_433),
]


def graphillion(size: str) -> int:
    from graphillion import GraphSet

    GraphSet.set_universe(list(ktsat.move_graph(size).edges))
    return int(GraphSet.cycles(is_hamilton=True).len())


def beside_graphillion() -> None:
    """Both are warm, and each time is the median of three."""
    print("| Closed | ktsat, s | Graphillion, s | Ratio |\n|---|---|---|---|")
    for size in ("6x6", "5x10"):
        ours, count = median_of(partial(ktsat.count, size, closed=True))
        theirs, expected = capped(partial(median_of, partial(graphillion, size)), 900) or (300, count.value)
        assert count.value == expected
        print(f"| {size} | {ours:.3f} | {theirs:.1f} | {theirs / ours:.0f} |", flush=True)


def open_beside_closed() -> None:
    print("\n| Board | Closed, s | Open, s | Ratio |\n|---|---|---|---|")
    for size in ("6x6", "5x10", "6x7", "6x8"):
        closed, _ = median_of(partial(ktsat.count, size, closed=True))
        opened, _ = median_of(partial(ktsat.count, size))
        print(f"| {size} | {closed:.3f} | {opened:.3f} | {opened / closed:.0f} |", flush=True)


def published(skip: list[str], checkpoint: str | None) -> None:
    print("\n| Board | Question | Count | Seconds | Peak memory so far, GB |\n|---|---|---|---|---|")
    for size, options, expected in PUBLISHED:
        if size not in skip:
            began = time.perf_counter()
            value = ktsat.count(size, checkpoint=checkpoint if size == "8x8" else None, **options).value
            assert value is not None and expected in (None, value), (size, options, value)
            shown = f"{value:,}" if expected else f"{value.bit_length():,} bits"
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
            question = ", ".join(options).replace("_", " ")
            print(
                f"| {size} | {question} | {shown} | {time.perf_counter() - began:.1f} | {peak:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--skip", nargs="+", default=[], metavar="SIZE", help="such as 8x8")
    parser.add_argument(
        "--checkpoint", metavar="FILE", help="for 8x8; the classes then reuse the count of all tours"
    )
    arguments = parser.parse_args()
    beside_graphillion()
    published(arguments.skip, arguments.checkpoint)
    open_beside_closed()  # Last, as its memory would count towards the peaks.
