"""Tours for a whole row of the table, where the corner hook does not serve.

A long board of the row offers hooks, and CP-SAT looks for an extender among them. Each residue of its period
then gets the shortest base that can be found. Lengths that are left over go round again, for the odd and the
even ones may need different hooks.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ktsat.core.budget import Budget
from ktsat.tasks.theorems.bases import find_base
from ktsat.tasks.theorems.hooks import Hook, Missing
from ktsat.tasks.theorems.offers import offers_of
from ktsat.tasks.theorems.paths import Leap, Stored
from ktsat.tasks.theorems.rectangles import work_of

_CONFLICTS = 2000  # For one model, at effort 1.
_FAILURES = 2  # At effort 1, it gives up once so many of the longest boards have led to nothing.


class RowTours(NamedTuple):
    extenders: list[Stored]
    parts: list[Stored]  # Their "wider" counts in these extenders.


def settle_row(
    leap: Leap, closed: bool, rows: int, lengths: Iterable[int], budget: Budget, *, effort: int = 1
) -> RowTours:
    """Families of tours with so many rows that reach the longest of `lengths`, and begin as low as may be."""
    row = _Row(leap, closed, rows, budget.part(quiet=True), effort)
    left = sorted(set(lengths))
    failed: set[int] = set()
    for length in reversed(left[len(left) // 2 :]):
        if len(failed) >= _FAILURES * effort:
            break
        if not row.has_residue_of(length):
            budget.report(f"looking for an extender of {rows} rows")
            if not row.grow_from(length, left):
                failed.add(length)
    return row.found


class _Row:
    def __init__(self, leap: Leap, closed: bool, rows: int, budget: Budget, effort: int) -> None:
        self.leap, self.closed, self.rows, self.budget, self.effort = leap, closed, rows, budget, effort
        self.found = RowTours([], [])

    def covers(self, length: int) -> bool:
        return any(length >= part["cols"] and self._is_in_step(part, length) for part in self.found.parts)

    def _is_in_step(self, part: Stored, length: int) -> bool:
        return bool((length - part["cols"]) % self.found.extenders[part["wider"]]["cols"] == 0)

    def has_residue_of(self, length: int) -> bool:
        """If so, it is in a family, or is an exception below one and better settled alone."""
        return any(self._is_in_step(part, length) for part in self.found.parts)

    def grow_from(self, length: int, lengths: list[int]) -> bool:
        """Find an extender that fits this board, and all the bases for it. Say whether there were any."""
        offers = offers_of(self.leap, self.closed, self.rows, length, self.budget, self.effort)
        extender = self._extender(offers) if offers else None
        if extender is None:
            return False
        period = extender["cols"]
        wanted = [cols for cols in lengths if not self.covers(cols)]
        residues = [[cols for cols in wanted if cols % period == residue] for residue in range(period)]
        bases = [base for residue in residues if (base := self._shortest_base(extender, residue))]
        if bases:
            self.found.parts.extend(base | {"wider": len(self.found.extenders)} for base in bases)
            self.found.extenders.append(extender)
        return bool(bases)

    def _extender(self, offers: list[set[Hook]]) -> Stored | None:
        from ktsat.tasks.theorems.hook_model import HookModel  # It loads OR-Tools.

        for cols, count in self._shapes():
            model = HookModel(self.leap, self.rows, cols, offers, count)
            extender = model.solve(self.budget, _CONFLICTS * work_of(self.effort))
            if not isinstance(extender, Missing):
                return extender
        return None

    def _shapes(self) -> Iterator[tuple[int, int]]:
        """Widths and numbers of hooks to try. Even widths keep the colours of the hooks."""
        widths = range(2, (3 + self.effort) * sum(self.leap) + 1, 2)
        periods = [extender["cols"] for extender in self.found.extenders]
        # A row with one period is simpler to state and to check.
        in_order = list(dict.fromkeys([*periods, *widths]))
        for cols in in_order:
            yield from ((cols, 1), (cols, 2))
        for count in range(3, 3 + self.effort):
            for cols in in_order:
                yield cols, count

    def _shortest_base(self, extender: Stored, lengths: list[int]) -> Stored | None:
        """If the longest has none, the others are not tried."""
        if not lengths or (longest := self._base(extender, lengths[-1])) is None:
            return None
        shorter = (self._base(extender, cols) for cols in lengths[:-1])
        return next(filter(None, shorter), longest)

    def _base(self, extender: Stored, cols: int) -> Stored | None:
        base = find_base(
            self.leap, self.closed, self.rows, cols, self.budget, wider=extender, effort=self.effort
        )
        return None if isinstance(base, Missing) else base
