"""Which argument proves each impossible case among seeded random masks.

python benchmarks/reasons.py [MASKS]
"""

import sys
from collections import Counter

import numpy as np

import ktsat

GENERAL = ("weighing", "cases")
ONE_PASS = ("too-few-moves", "colour-count")


def main(masks: int) -> None:
    chance, arguments = np.random.default_rng(0), Counter[str]()
    for _ in range(masks):
        cells = chance.random(chance.integers(3, 11, size=2)) >= chance.uniform(0, 0.35)
        cells[0, 0] |= not cells.any()
        for closed in (False, True):
            result = ktsat.solve(ktsat.Board(cells), closed=closed)
            if result.evidence != "checked":
                raise SystemExit(f"not settled:\n{result}")
            if result.proof:
                arguments[result.proof.argument] += 1
    total, general = arguments.total(), sum(arguments[name] for name in GENERAL)
    for name, count in arguments.most_common():
        print(f"{name:20} {count:6,} {count / total:7.1%}")
    harder = total - sum(arguments[name] for name in ONE_PASS)
    print(
        f"classic: {1 - general / total:.1%} of {total:,}; past the first two, {1 - general / harder:.1%} of {harder:,}"
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
