"""The jobs that jobs.py times: every verb, small and large. Boards have a seed that no other benchmark uses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import boards
import networkx as nx
import questions

import ktsat


class File(NamedTuple):
    """An argument that is made, and saved, before the clock starts."""

    name: str
    make: Callable[[], object]
    suffix: str = ".txt"


class Code(str):
    """An argument that has no file: it is evaluated for each of five seeds, and the worst call counts."""


class Job:
    """A verb with its arguments and keywords, from which both the command and the call are made."""

    def __init__(
        self,
        verb: str,
        *arguments: str | File,
        save: str = "",
        value: int | None = None,
        peer: str = "",
        **options: Any,
    ) -> None:
        """`save` is an output's suffix, `value` the published answer, and `peer` a function of peers/others.py."""
        self.verb, self.arguments, self.options = verb, arguments, options
        self.save, self.value, self.peer = save, value, peer


def family(name: str, squares: int) -> File:
    return File(f"{name}, {squares:,}", partial(boards.problem_of, name, squares, 24))


def cubic_graph(nodes: int) -> File:
    def make() -> ktsat.Problem:
        return ktsat.Problem(nx.random_regular_graph(3, nodes, seed=24), closed=True)

    return File(f"cubic graph, {nodes:,}", make, ".json")


def tour(size: str, suffix: str = ".json") -> File:
    return File(f"{size} tour, {suffix}", partial(ktsat.solve, size), suffix)


def symmetric(shape: str, symmetry: str) -> File:
    return File(f"{shape}, {symmetry}, 250,000", partial(questions.symmetric, shape, symmetry, 250_000))


UNIT = Job("solve", "44x44")
PIECES = ("knight", "giraffe", "zebra", "antelope", "1,6", "2,5", "4,5")

QUICK = {
    "Solving": [
        Job("solve", "8x8", closed=True),
        Job("solve", "1000x1000", closed=True),
        Job("solve", "100x100x100", closed=True),
        Job("solve", "1001x1000", wrap="klein"),
        Job("solve", family("ring", 5000)),
        *(Job("solve", family(name, 500_000)) for name in ("ring", "maze 4", "planted 30%", "no: strip 4")),
        Job("solve", cubic_graph(5000)),
        Job("solve", cubic_graph(50_000)),
        Job("prove", "4x4"),
        Job("prove", "11x11", piece="giraffe"),
    ],
    "Rules": [
        Job("solve", "1002x1002", closed=True, symmetry="quarter-turn"),
        Job("solve", symmetric("ring", "mirror")),
        Job("solve", symmetric("maze", "half-turn")),
        Job("solve", symmetric("planted", "quarter-turn")),
        Job("solve", "3x12", closed=True, symmetry="half-turn"),
        Job("solve", File("1000x1000, 5,000 moves", partial(questions.asked_moves, 1000, 2500, 1), ".json")),
        Job("solve", File("100x100, 12 clues", partial(questions.few_clues, 100, 10))),
        Job("solve", File("20x20, spoilt puzzle", partial(questions.spoilt, 20, "knight", 0.4))),
        Job(
            "solve",
            File("10x10, hard puzzle", lambda: ktsat.puzzle("10x10", difficulty="hard").problem),
            unique=True,
        ),
        Job("solve", "8x8", magic=True),
        Job("solve", "8x12", magic=True),
        Job("solve", "40x40", texture="lace"),
        Job("solve", "200x200", texture="random"),
        Job("solve", "200x200", texture="lace"),
    ],
    "Counting": [
        Job("count", "6x6", closed=True, value=9862, peer="graphillion"),
        Job("count", "6x8", closed=True, value=55_488_142),
        Job("count", "5x8"),
        Job("count", "5x100", closed=True),
        Job("count", "8x8", closed=True, symmetry="half-turn", value=2_432_932),
        Job("list", "6x6", closed=True, limit=1000),
        Job("starts", "20x20"),
    ],
    "Designing": [
        Job("optimize", "6x6", closed=True, goal="fewest-turns"),
        Job("optimize", "8x8", closed=True, goal="fewest-turns", value=45),
        Job("repair", "301x301", closed=True),
        Job(
            "repair",
            File("silhouette, 300x300", lambda: ktsat.Board(boards.silhouette(300, 24))),
            closed=True,
        ),
        Job("puzzle", "8x8"),
        Job("puzzle", "20x20"),
        Job("hint", "8x8", start="a1"),
        Job("hint", File("30x30, stuck", partial(questions.wandered, 30, False))),
        Job("teach", "warnsdorff", "30x30"),
        Job("survey", rows="3..9", cols="3..9"),
        Job("theorem", closed=True),
    ],
    "Files": [
        Job("check", tour("1000x1000")),
        Job("check", tour("500x500", ".csv")),
        Job("export", "300x300", to="hcp", save=".hcp"),
        *(Job("draw", tour("8x8"), save=suffix) for suffix in (".svg", ".png", ".pdf")),
        *(Job("draw", tour("100x100"), save=suffix) for suffix in (".html", ".png")),
    ],
}

# Each of these is run once, as a call in a fresh process.
SLOW = {
    "Records": [
        Job("optimize", "6x6", closed=True, goal="fewest-crossings", value=52),
        Job("optimize", "8x8", closed=True, goal="fewest-crossings", time_limit=3, value=69),
        Job("optimize", "8x8", closed=True, goal="most-crossings", time_limit=3, value=126),
        Job("optimize", "7x7", goal="longest-uncrossed", time_limit=3, value=24),
        Job("optimize", "8x8", goal="longest-uncrossed", time_limit=10, value=35),
        *(
            Job("optimize", size, closed=True, goal=goal)
            for size in ("24x24", "48x48")
            for goal in ("fewest-turns", "fewest-crossings")
        ),
        Job("solve", "12x12", magic=True),
    ],
    "Own rules": [
        Job("solve", Code("halves.halves(20)")),
        Job("solve", Code("in_order.in_order(50, questions.stops(50, 12, seed))")),
        Job("solve", Code("questions.rings_early(50)")),
        Job("solve", Code("questions.squares_on_a_rank()")),
        Job("solve", Code("whirling.whirling(30)")),
        Job("count", Code("whirling.whirling(8)"), value=1120),
        Job("solve", Code("no_three_equal.no_three_equal(30)")),
        Job("solve", Code("questions.in_order(100, 20, seed)")),
    ],
    "Costs": [
        *(
            Job(
                "optimize",
                Code(f"questions.random_costs(50, {costs})"),
                goal="cheapest",
                time_limit=1.2,
                peer="lkh",
            )
            for costs in range(4)
        ),
        Job("optimize", Code("questions.random_costs(100)"), goal="cheapest", time_limit=3),
        Job(
            "optimize",
            File("300x300", partial(questions.random_costs, 300), ".json"),
            goal="cheapest",
            time_limit=25,
        ),
    ],
    "Theorems": [Job("theorem", piece=piece, closed=closed) for closed in (True, False) for piece in PIECES],
    "Large counts": [
        Job("count", "5x10", closed=True, peer="graphillion"),
        Job("count", "3x10000", closed=True),
        Job("count", "7x8", closed=True, value=34_524_432_316),
        Job("count", "7x7", directed=True, value=165_575_218_320),
        Job("count", "8x8", closed=True, value=13_267_364_410_532),
    ],
}

# For --limits.
HUGE = [
    Job("solve", "2828x2828", closed=True),
    Job("solve", "2828x2828", closed=True, symmetry="half-turn"),
    Job("solve", "2829x2829", closed=True, wrap="torus"),
    Job("solve", "4x2000000", closed=True),
    Job("solve", "2x2x500000", closed=True),
    Job("solve", "1500x1500", piece="camel"),
    *(Job("solve", family(name, 4_000_000)) for name in ("strip 3", "maze 5", "maze 6", "random holes 2%")),
    Job("solve", "700x700", texture="lace"),
    Job("repair", "2001x2001", closed=True),
    Job("count", "3x20000", closed=True),
]
