"""A theorem's table of sizes: how it is cut into bands, and its text and CSV. size_picture.py draws it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ktsat.core.showing import SizeRow, SizeTable
from ktsat.render.diagrams import wrapped
from ktsat.render.verdicts import MEANINGS, SYMBOLS

CAPTION = "Boards of m x n: m down, n across. A board of n x m is the same."

_FEWEST_REPEATING = 4  # Columns of each row that show how it goes on.
_WIDEST_TEXT = 100  # Characters.
_ROOM_BESIDE_TEXT = 34  # For a row's number and its ending.
_FEWEST_TEXT_COLS = 10
_TEXT_NUMBERS_EVERY = 5

_CSV_WORDS = {True: "tour", False: "none", None: "undecided"}


class Band(NamedTuple):
    """Some columns of the table, with the rows that still have something new to show in them."""

    rows: list[SizeRow]
    cols: range

    def ending(self, row: SizeRow) -> str | None:
        """How a row goes on for ever; or None, if it goes on in the next band."""
        return _for_ever(row) if _reach(row) <= self.cols[-1] else None


def bands_of(table: SizeTable, most_cols: int) -> Iterator[Band]:
    """A few long rows would make the whole table too wide to read, so they go on below it."""
    last = _last_column(table)
    for first in range(1, last + 1, most_cols):
        rows = [row for row in table.rows if _reach(row) >= first]
        if rows:
            yield Band(rows, range(first, min(last + 1, first + most_cols)))


def _reach(row: SizeRow) -> int:
    """The last column that must be shown: a little past the last exception, and a whole period."""
    return row.repeats_from + max(row.period, _FEWEST_REPEATING) - 1


def _last_column(table: SizeTable) -> int:
    return max(table.large_from or 1, *map(_reach, table.rows))


def _for_ever(row: SizeRow) -> str:
    first = row.repeats_from
    repeated = row.verdicts[first - 1 :]
    if repeated == (False,):
        return "never" if first == 1 else f"none from {first}"
    if repeated == (True,):
        return "always" if first == 1 else f"every n from {first}"
    if repeated == (None,):
        return f"undecided from {first}"
    if row.period == 2 and set(repeated) == {True, False}:
        shortest = first + repeated.index(True)
        return f"{'odd' if shortest % 2 else 'even'} n from {shortest}"
    return f"period {row.period} from {first}"


def large_boards(side: int) -> str:
    return f"both sides {side} or more: repeats across and down"


def size_text(table: SizeTable, width: float) -> Iterator[str]:
    yield CAPTION + "\n"
    most_cols = max(_FEWEST_TEXT_COLS, (int(min(width, _WIDEST_TEXT)) - _ROOM_BESIDE_TEXT) // 2)
    margin = len(str(table.rows[-1].rows))
    for band in bands_of(table, most_cols - most_cols % _TEXT_NUMBERS_EVERY):
        numbers = "".join(f"{col:<{2 * _TEXT_NUMBERS_EVERY}}" for col in band.cols[::_TEXT_NUMBERS_EVERY])
        yield f"{'':{margin}}  {numbers.rstrip()}\n"
        for row in band.rows:
            symbols = " ".join(SYMBOLS[row.has_tour(col)] for col in band.cols)
            ending = band.ending(row)
            yield f"{row.rows:>{margin}}  {symbols}  {f'-> {ending}' if ending else 'continued below'}\n"
    shown = {verdict for row in table.rows for verdict in row.verdicts}
    yield from (f"{symbol}  {MEANINGS[verdict]}\n" for verdict, symbol in SYMBOLS.items() if verdict in shown)
    yield "-> and so on, for ever\n"
    if table.large_from is not None:
        yield wrapped(f"With both sides {table.large_from} or more, the table repeats downwards too.", width)


def size_csv(table: SizeTable) -> Iterator[str]:
    """A line for each row of the table. From column `repeats_from` on, it repeats with its `period`."""
    cols = range(1, _last_column(table) + 1)
    yield ",".join(["rows", "repeats_from", "period", *map(str, cols)]) + "\n"
    for row in table.rows:
        verdicts = (_CSV_WORDS[row.has_tour(col)] for col in cols)
        yield ",".join([str(row.rows), str(row.repeats_from), str(row.period), *verdicts]) + "\n"
