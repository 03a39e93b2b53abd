"""What to show of a theorem's periodic proof: its classic argument, or a figure for each of its weighings."""

from __future__ import annotations

import math
import string
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

from ktsat import theorem_checker as checker
from ktsat.core.figure import Figure, Mark
from ktsat.core.grid_graph import as_grid
from ktsat.core.instance import Instance
from ktsat.core.proof import Reason
from ktsat.core.words import counted, listed
from ktsat.runtime.budget import Budget
from ktsat.solver.explain.bare_weights import CASES_SHOWN, decisions_in_words, weights_figure
from ktsat.solver.explain.reasons import by_a_named_argument
from ktsat.solver.explain.stored_proof import cases_of
from ktsat.theorem_checker import Claim, Decided, Step

_LEAPS_IN_VIEW = 3


def repeats_to_show(claim: Claim, part: dict[str, Any]) -> int:
    """Enough blocks for a few leaps. Copies of a region would hide each other, so those get the template."""
    if any(step.get("copied") for step in part["proof"]):
        return 1
    lacking = _LEAPS_IN_VIEW * claim.leap[1] - part["left"] - part["right"]
    return max(2, math.ceil(lacking / part["period"]))


def named_argument(part: dict[str, Any], ground: Instance, repeats: int) -> Reason | None:
    """The argument that its one weighing makes on this board, if that has a name."""
    if len(part["proof"]) > 1 or part["proof"][0].get("copied"):
        return None
    (case,) = cases_of(ground, checker.stretched(part, repeats), Budget())
    return by_a_named_argument(case)


def figures_of(claim: Claim, part: dict[str, Any], ground: Instance, repeats: int) -> Iterator[Figure]:
    """Those of the first cases, if there are many. The block stands `repeats` times."""
    grid = as_grid(ground.graph, "a theorem")
    board = checker.Board(claim, grid.rows, grid.cols)
    count = sum("split" not in step for step in part["proof"])
    shown = part["proof"] if repeats == 1 else checker.stretched(part, repeats)
    cases = zip(cases_of(ground, shown, Budget()), checker.cases(board, part["proof"]), strict=True)
    for number, (case, (_, step, decided)) in enumerate(islice(cases, CASES_SHOWN), 1):
        caption = [f"Case {number} of {count:,}: {decisions_in_words(case)}."] if decided else []
        caption.append(_margins(claim, part, step, decided))
        figure = weights_figure(case, caption)
        copied = (
            Mark(
                letter,
                f"weight {region['weight']:,}, copied with the block",
                tuple(map(tuple, region["squares"])),
            )
            for letter, region in zip(cycle(string.ascii_uppercase), step.get("copied", ()))
        )
        yield replace(figure, marks=(*figure.marks, *copied))


def _margins(claim: Claim, part: dict[str, Any], step: Step, decided: Decided) -> str:
    margins = []
    for repeats in range(checker.steady_from(claim, part, step) + 2):
        board = checker.Board(claim, part["rows"], part["left"] + repeats * part["period"] + part["right"])
        margins.append(checker.weigh(board, checker.stretched_step(part, step, repeats), decided))
    growth = margins[-1] - margins[-2]
    while len(margins) > 1 and margins[-1] - margins[-2] == growth:
        margins.pop()
    if len(margins) == 1 and growth == 0:
        return f"The margin is {margins[0]:,}, at every length."
    first = f"The margin is {listed(f'{margin:,}' for margin in margins)} with "
    first += "no block" if len(margins) == 1 else f"0 to {counted(len(margins) - 1, 'block')}"
    if growth == 0:
        return f"{first}, and then stays at {margins[-1]:,}."
    return f"{first}, and each further block adds {growth:,}."
