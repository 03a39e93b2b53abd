"""What to show of a theorem's proof, ordinary or periodic: a figure for each of its weighings."""

from __future__ import annotations

import math
import string
from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any

from ktsat import theorem_checker as checker
from ktsat.core.figure import Figure, Mark, Move
from ktsat.core.graph import MoveGraph
from ktsat.core.grid_graph import GridGraph
from ktsat.core.words import counted, listed
from ktsat.theorem_checker import HUB, Claim, Decided, Step

_MOST_CASES = 8
_LEAPS_IN_VIEW = 3

_REGIONS = {"regions": "a region of weight {:,}", "copied": "weight {:,}, copied with the block"}
_UNSEEN_WEIGHTS = {
    "even": "Add {:,} on each light square.",
    "odd": "Add {:,} on each dark square.",
    HUB: "The hub weighs {:,}.",
}


def repeats_to_show(claim: Claim, part: dict[str, Any]) -> int:
    """Enough blocks for a few leaps. Copies of a region would hide each other, so those get the template."""
    if any(step.get("copied") for step in part["proof"]):
        return 1
    lacking = _LEAPS_IN_VIEW * claim.leap[1] - part["left"] - part["right"]
    return max(2, math.ceil(lacking / part["period"]))


def figures_of(claim: Claim, part: dict[str, Any], graph: GridGraph, repeats: int = 1) -> Iterator[Figure]:
    """Those of the first cases, if there are many. A periodic proof's block stands `repeats` times."""
    board = checker.Board(claim, graph.rows, graph.cols)
    count = sum("split" not in step for step in part["proof"])
    cases = islice(checker.cases(board, part["proof"]), _MOST_CASES)
    for number, (_, step, decided) in enumerate(cases, 1):
        caption = []
        if decided:
            case = listed(_decision(move, is_used, graph) for move, is_used in decided.items())
            caption.append(f"Case {number} of {count:,}: {case}.")
        if part["by"] == "periodic":
            caption.append(_margins(claim, part, step, decided))
        else:
            caption.append(f"The margin is {checker.weigh(board, step, decided):,}.")
        caption += [words.format(step[key]) for key, words in _UNSEEN_WEIGHTS.items() if step.get(key)]
        shown = step if repeats == 1 else checker.stretched_step(part, step, repeats)
        yield _figure(shown, decided, " ".join(caption))


def _decision(move: checker.Move, is_used: bool, graph: MoveGraph) -> str:
    name = "-".join(f"({graph.label(square)})" for square in sorted(move - {HUB}))
    verb = "is" if is_used else "is not"
    return f"{name} {verb} {'an end' if HUB in move else 'used'}"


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


def _figure(step: Step, decided: Decided, caption: str) -> Figure:
    letters = cycle(string.ascii_lowercase.replace("x", ""))  # An x has a colour of its own.
    marks = [
        Mark(next(letters), meaning.format(region["weight"]), tuple(map(tuple, region["squares"])))
        for key, meaning in _REGIONS.items()
        for region in step.get(key, ())
    ]
    return Figure(
        tuple(marks),
        forced=tuple(_moves(decided, is_used=True)),
        unused=tuple(_moves(decided, is_used=False)),
        numbers=tuple(((row, col), weight) for row, col, weight in step.get("squares", ()) if weight),
        colours=bool(step.get("even") or step.get("odd")),
        caption=caption,
        moves_are="used",
    )


def _moves(decided: Decided, is_used: bool) -> Iterator[Move]:
    for move in decided:
        if decided[move] == is_used and HUB not in move:
            one, other = sorted(move)
            yield one, other
