"""The part of a theorem that settles one size, in words and as a picture."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple

from ktsat.core import claims
from ktsat.core.board import Board
from ktsat.core.choices import ClaimKind, Status
from ktsat.core.figure import Figure, Mark
from ktsat.core.graph import MoveGraph
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.result import Result
from ktsat.core.showing import Block, Diagram, Exhibit, Paragraph, Passage, Pattern, Scene
from ktsat.core.words import counted, listed, with_article
from ktsat.runtime.budget import Budget
from ktsat.solver.explain.bare_weights import how_to_weigh
from ktsat.solver.explain.reasons import explain
from ktsat.theorem_checker import Claim, Family, Table
from ktsat.verbs.theorem.sizes import size_table
from ktsat.verbs.theorem.splice_figures import Assembly, Splice
from ktsat.verbs.theorem.weighing_figures import figures_of, named_argument, repeats_to_show

_LARGEST_EXAMPLE = 9  # The side of the board that shows an argument about all boards. It is odd.
_LONGEST_NUMBER = 10**30  # A side may have more digits than Python will print.


@dataclass(frozen=True, kw_only=True, repr=False)
class TheoremPart(Result):
    """The part of a theorem that settles a size. It prints and draws itself; `Theorem.why` makes it.

    The status is "settled", or "unknown" if the theorem leaves that size open. `problem` is only the ground that
    the part is drawn on, which stays small however large the size is.

    - `by`: `"tour"` for a base tour with any extenders, `"proof"` for the proof of one board, `"periodic"` for a
      periodic weighing, `"colours"` or `"apart"`; or None if no part settles the size.
    - `index`: Its place among the `"parts"` of the theorem's file, counted from 0, or None.
    """

    by: str | None
    index: int | None
    _summary: str
    _exhibits: tuple[Exhibit, ...]

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        return self._summary

    def _claims(self, is_checked: bool) -> tuple[claims.Claim, ...]:
        """Only a checked theorem makes a part, and what it says stands in words that no field changes."""
        return (claims.claim(ClaimKind.THEOREM, True),) if self._exhibits else ()

    def _body(self, verbose: bool) -> Iterator[Passage]:
        yield Paragraph(self.reason or "")
        for figure in self.figures:
            yield ""
            yield Diagram(figure, self.problem.board)

    def _scene(self) -> Scene:
        return Scene(self.problem, self.headline, self.reason, exhibits=self._exhibits)

    def _stored(self) -> dict[str, Any]:
        return {"summary": self.headline, "by": self.by, "index": self.index}

    def __repr__(self) -> str:
        return f"<TheoremPart: {self.headline}>"


class _Size(NamedTuple):
    rows: int
    cols: int

    def __str__(self) -> str:
        return f"{_number(self.rows)}x{_number(self.cols)}"


class _Telling(NamedTuple):
    """How a part is shown."""

    ground: Problem
    name: str
    reason: str
    patterns: tuple[Pattern, ...]
    figures: tuple[Figure, ...] = ()  # For text, if those of the patterns would not do.


def part_that_settles(document: dict[str, Any], table: Table, rows: int, cols: int) -> TheoremPart:
    """`table` is what the checker has derived from the document."""
    claim, asked = table.claim, _Size(rows, cols)
    tour = f"{'closed' if claim.closed else 'open'} {Piece([claim.leap])}'s tour"
    for (index, family), size in product(enumerate(table.families), (asked, _Size(cols, rows))):
        if family.covers(*size):
            part = document["parts"][index]
            telling = _told(claim, part, document.get("extenders", []), family, size)
            turned = "" if size == asked else f"On its side, the board is {size}. "
            verdict = with_article(tour) if family.has_tour else f"no {tour}"
            return TheoremPart(
                problem=telling.ground,
                status=Status.SETTLED,
                reason=turned + telling.reason,
                figures=telling.figures or tuple(pattern.figure for pattern in telling.patterns),
                by=part["by"],
                index=index,
                _summary=f"{asked} has {verdict}, by {telling.name}.",
                _exhibits=telling.patterns,
            )
    return TheoremPart(
        problem=_ground(claim, 1, 1),
        status=Status.UNKNOWN,
        reason="No part of the theorem settles that size.",
        by=None,
        index=None,
        _summary=f"Unknown: {asked} may or may not have {with_article(tour)}.",
        _exhibits=(size_table(table),),
    )


def _told(claim: Claim, part: dict[str, Any], extenders: list[Any], family: Family, size: _Size) -> _Telling:
    match part["by"]:
        case "tour":
            return _of_a_tour(
                claim, Assembly(part, extenders, Piece([claim.leap]), claim.closed), family, size
            )
        case "proof":
            return _of_a_proof(claim, part, size)
        case "periodic":
            return _of_a_periodic_proof(claim, part, family, size)
        case "colours":
            return _of_colours(claim, size)
        case _:
            return _of_squares_apart(claim, size)


def _ground(claim: Claim, rows: int, cols: int) -> Problem:
    return Problem(Board.rectangle(rows, cols), piece=Piece([claim.leap]), closed=claim.closed)


def _number(number: int) -> str:
    return str(number) if number < _LONGEST_NUMBER else f"(about 10^{round(math.log10(number))})"


def _times(length: int, first: int, step: int) -> str:
    repeats = (length - first) // step
    return {1: "once", 2: "twice"}.get(repeats, f"{_number(repeats)} times")


def _lengths(first: int, step: int) -> str:
    return f"{first}, {first + step}, {first + 2 * step} and so on"


def _of_a_tour(claim: Claim, assembly: Assembly, family: Family, size: _Size) -> _Telling:
    ground = _ground(claim, assembly.rows, assembly.cols)
    base = f"{family.rows}x{family.cols}"
    name, reason = "a tour of its own", f"The theorem holds this tour of {base}."
    if family.col_step:
        name = f"a base tour of {base} and {'three extenders' if family.row_step else 'an extender'}"
        splices = [_splice_in_words(splice, ground.graph) for splice in assembly.splices]
        reason = "\n".join([*splices, _growth_in_words(family, size)])
    return _Telling(ground, name, reason, (assembly.pattern(),), (assembly.numbered(),))


def _splice_in_words(splice: Splice, graph: MoveGraph) -> str:
    def named(squares: Any) -> str:
        return "-".join(f"({graph.label(square)})" for square in squares)

    links = listed(map(named, splice.links))
    path = f"a path of {counted(len(splice.path), 'square')}"
    if len(splice.hook) == 1:
        return f"Go on from the end {named(splice.hook)}, by the link {links}, along {path}."
    return f"Cut the hook {named(splice.hook)}, and go round by the links {links}, along {path}."


def _growth_in_words(family: Family, size: _Size) -> str:
    across = _times(size.cols, family.cols, family.col_step)
    again = "The new tour has each hook again, one block further on, so this can be done for ever"
    if not family.row_step:
        lengths = _lengths(family.cols, family.col_step)
        return (
            f"{again}: it gives {family.rows} x n for n = {lengths}. For {size}, the block stands {across}."
        )
    down = _times(size.rows, family.rows, family.row_step)
    return (
        f"{again}: it gives m x n for m = {_lengths(family.rows, family.row_step)}, and n = "
        f"{_lengths(family.cols, family.col_step)}. For {size}, the blocks stand {across} across and {down} down."
    )


def _weighed(
    claim: Claim, part: dict[str, Any], ground: Problem, blocks: tuple[Block, ...]
) -> tuple[Pattern, ...]:
    figures = figures_of(claim, part, ground.instance, len(blocks))
    return tuple(Pattern(figure, blocks) for figure in figures)


def _how_to_weigh(ground: Problem, part: dict[str, Any]) -> str:
    has_regions = any(step.get("regions") or step.get("copied") for step in part["proof"])
    return (
        how_to_weigh(ground.instance, has_regions)
        + "All the moves that could help fall short, by the margin."
    )


def _of_a_proof(claim: Claim, part: dict[str, Any], size: _Size) -> _Telling:
    ground = _ground(claim, *size)
    _, words, figures = explain(ground.instance, part["proof"], Budget())
    return _Telling(ground, "a proof of its own", words, tuple(map(Pattern, figures)))


def _of_a_periodic_proof(claim: Claim, part: dict[str, Any], family: Family, size: _Size) -> _Telling:
    rows, period = family.rows, family.col_step
    repeats = repeats_to_show(claim, part)
    ground = _ground(claim, rows, family.cols + repeats * period)
    firsts = range(part["left"], part["left"] + repeats * period, period)
    blocks = tuple(Block(range(rows), range(first, first + period)) for first in firsts)
    columns = f"column {firsts[0]}" if period == 1 else f"columns {firsts[0]} to {firsts[0] + period - 1}"
    reason = (
        f"On {ground.board.outline}, a block of {columns} is shown {_times(repeats, 0, 1)}. "
        f"It may stand any number of times, or be left out, which rules out {rows} x n for "
        f"n = {_lengths(family.cols, period)}. For {size}, it stands {_times(size.cols, family.cols, period)}.\n"
    )
    if named := named_argument(part, ground.instance, repeats):
        caption = "These marks repeat with the block, and were checked to rule out each of those lengths."
        patterns = tuple(Pattern(replace(figure, caption=caption), blocks) for figure in named.figures)
        words = f"{reason}{named.words}"
        return _Telling(ground, "an argument that repeats", words, patterns)
    return _Telling(
        ground,
        "a periodic weighing",
        reason + _how_to_weigh(ground, part),
        _weighed(claim, part, ground, blocks),
    )


def _of_colours(claim: Claim, size: _Size) -> _Telling:
    example = _Size(*(min(side, _LARGEST_EXAMPLE) for side in size))
    reason = (
        "Every move changes colour, so a closed tour has as many light squares as dark ones. "
        "A board with two odd sides has one light square more."
    )
    figure = Figure(colours=True, caption=f"The colours of {example}.")
    return _Telling(_ground(claim, *example), "its colours", reason, (Pattern(figure),))


def _of_squares_apart(claim: Claim, size: _Size) -> _Telling:
    stride = math.gcd(*claim.leap)
    example = _Size(*(min(side, max(_LARGEST_EXAMPLE, stride + 1)) for side in size))
    caption = f"The squares of {example}."
    if stride == 1:
        figure, cause = Figure(colours=True, caption=caption), "Every move stays on its colour"
    else:
        in_step = tuple(product(range(0, example.rows, stride), range(0, example.cols, stride)))
        figure = Figure((Mark("*", "no move leads out of these", in_step),), caption=caption)
        cause = f"Every move changes the row and the column by multiples of {stride}"
    reason = f"{cause}, so no path joins two squares that lie side by side."
    return _Telling(_ground(claim, *example), "squares that no path joins", reason, (Pattern(figure),))
