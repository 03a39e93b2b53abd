"""The marks on a map of which boards have a tour: a survey's, or a theorem's."""

from collections.abc import Iterable, Mapping, Sequence

from ktsat.core.board import Name
from ktsat.core.figure import Figure, Mark

SYMBOLS = {True: "T", False: "x", None: "?"}
MEANINGS = {True: "a tour", False: "no tour", None: "undecided"}


class MapOfSizes(Figure):
    """Its square at row m and column n stands for the board of m x n. It is drawn from its least sizes on."""


def verdict_map(
    places: Mapping[bool | None, Sequence[Name]], caption: str = "", kind: type[Figure] = Figure
) -> Figure:
    """`places` has the squares that stand for boards with a tour, without one, and undecided."""
    marks = [
        Mark(symbol, MEANINGS[verdict], tuple(places[verdict]))
        for verdict, symbol in SYMBOLS.items()
        if places.get(verdict)
    ]
    return kind(tuple(marks), caption=caption)


def verdict_list(cases: Iterable[tuple[str, bool | None]], caption: str) -> Figure:
    """For cases that no map has a place for. Each is a name and its verdict."""
    return Figure(tuple(Mark(SYMBOLS[verdict], name, ()) for name, verdict in cases), caption=caption)
