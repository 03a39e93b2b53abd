"""Tours for a whole row of the table, where the corner hook does not serve.

The tours of a long board of the row offer hooks. An extender with some of them is made from a cover of the block
by cycles, or else by CP-SAT, which can also hook a tour's end. Each residue of its period then gets the shortest
base that can be found. Lengths that are left over go round again, for odd and even ones may need different hooks.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ktsat.runtime.budget import Budget
from ktsat.verbs.theorem.corner_hooks import find_base, offers_of
from ktsat.verbs.theorem.hooked_cycles import extender_from_cycles
from ktsat.verbs.theorem.hooks import Hook, Leap, Missing, Stored
from ktsat.verbs.theorem.rectangles import work_of

_FEW_HOOKS = 2
_WIDEST_COVER, _WIDEST_MODEL = 6, 3  # In spans of the leap. Each effort adds to them.
_COVERS = 4  # Of one block, at effort 1.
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
        if not offers:
            return False
        extender = self._from_cycles(offers) or self._from_model(offers)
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

    def _widths(self, spans: int) -> list[int]:
        """Even ones keep the colours of the hooks. Those in use come first, to keep the row's period short."""
        in_use = [extender["cols"] for extender in self.found.extenders]
        return list(dict.fromkeys([*in_use, *range(2, spans * sum(self.leap) + 1, 2)]))

    def _from_cycles(self, offers: list[set[Hook]]) -> Stored | None:
        """Fewer hooks leave more bases, so one that has many is held against some wider ones."""
        found: list[Stored] = []
        tries = _COVERS * work_of(self.effort)
        for cols in self._widths(_WIDEST_COVER + 2 * self.effort):
            if found and (len(found[-1]["hooks"]) <= _FEW_HOOKS or cols > 2 * found[0]["cols"]):
                break
            extender = extender_from_cycles(self.leap, self.rows, cols, offers, self.budget, tries)
            if not isinstance(extender, Missing):
                found.append(extender)
        return min(found, key=lambda extender: len(extender["hooks"]), default=None)

    def _from_model(self, offers: list[set[Hook]]) -> Stored | None:
        from ktsat.verbs.theorem.hook_model import HookModel  # It loads OR-Tools.

        for cols in self._widths(_WIDEST_MODEL + self.effort):
            for count in range(1, _FEW_HOOKS + self.effort):
                model = HookModel(self.leap, self.rows, cols, offers, count)
                extender = model.solve(self.budget, _CONFLICTS * work_of(self.effort))
                if not isinstance(extender, Missing):
                    return extender
        return None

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
