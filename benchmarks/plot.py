"""The comparison as a picture: a mark for each family and solver, at each size."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
from peers import PEERS
from results import ANSWERS, OURS, Mode, Outcome
from standings import MODES, Standing

PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555")
COLOURS = dict(zip((OURS, *PEERS), PALETTE, strict=True))
TITLES = {
    Mode.WARM: "Warm: one call",
    Mode.FIRST: "Whole process",
}
# The outcomes that each mark stands for, by its words. A run that the race skipped has none.
MARKS = {
    "answered": (ANSWERS, {"marker": "o", "s": 14, "alpha": 0.55, "linewidths": 0}),
    "stopped by the race: at least so long": (
        (Outcome.STOPPED,),
        {"marker": "2", "s": 30, "linewidths": 0.8},
    ),
    "gave up, or reached the cap": (
        (Outcome.GAVE_UP, Outcome.CAPPED),
        {"marker": "x", "s": 14, "linewidths": 0.8},
    ),
}
COLUMN_WIDTH = 0.115  # Of one solver, where sizes lie 1 apart.


def plot(standings: list[Standing], cap: float, path: Path) -> None:
    sizes = sorted({standing.size for standing in standings} - {0})
    figure, panels = plt.subplots(1, len(MODES), figsize=(11, 5), sharey=True, layout="constrained")
    for axes, mode in zip(panels, MODES, strict=True):
        for place, size in enumerate(sizes):
            _draw_columns(axes, place, [standing for standing in standings if standing.size == size], mode)
        axes.set(yscale="log", title=TITLES[mode], xlabel="squares", ylim=(None, 2 * cap))
        axes.set_xticks(range(len(sizes)), [f"{size:,}" for size in sizes])
        axes.grid(axis="y", alpha=0.25)
    panels[0].set_ylabel("seconds, median of the seeds")
    keys = [panels[0].scatter([], [], color=colour, label=name) for name, colour in COLOURS.items()]
    keys += [
        panels[0].scatter([], [], color="black", label=words, **look) for words, (_, look) in MARKS.items()
    ]
    figure.legend(handles=keys, loc="outside lower center", ncols=5, frameon=False)
    figure.savefig(path, dpi=100)


def _draw_columns(axes: Any, place: int, standings: list[Standing], mode: Mode) -> None:
    for column, (name, colour) in enumerate(COLOURS.items()):
        across = place + (column - len(COLOURS) // 2) * COLUMN_WIDTH
        medians = [run for standing in standings if (run := standing.median([name], mode))]
        for outcomes, look in MARKS.values():
            seconds = [run.seconds for run in medians if run.outcome in outcomes]
            axes.scatter([across] * len(seconds), seconds, color=colour, **look)
