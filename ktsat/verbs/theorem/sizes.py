"""The part of a theorem's endless table that is worth showing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ktsat.core.showing import SizeRow, SizeTable
from ktsat.theorem_checker import Table

if TYPE_CHECKING:
    pass


_FEWEST_LARGE_ROWS = 3  # They show how the large boards go on.


def size_table(table: Table) -> SizeTable:
    """The one row of a strip; or all rows, until they repeat."""
    if table.claim.rows is not None:
        return SizeTable((_row(table, table.claim.rows),))
    heights = range(1, table.side + max(table.period, _FEWEST_LARGE_ROWS))
    return SizeTable(tuple(_row(table, rows) for rows in heights), large_from=table.side)


def _row(table: Table, rows: int) -> SizeRow:
    row = table.row(rows)
    return SizeRow(rows, row.verdicts, row.period)
