"""The result that says which rectangles have a tour, for every size."""

from __future__ import annotations

import json
import operator
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ktsat.checker import Fault
from ktsat.core.choices import ClaimKind, Evidence, Status
from ktsat.core.claims import Claim, claim
from ktsat.core.piece import Piece
from ktsat.core.problem import Problem
from ktsat.core.result import Result, was_checked
from ktsat.core.showing import Paragraph, Passage, Scene, Sheet
from ktsat.core.words import quoted
from ktsat.formats.written import NOTHING_MORE, Asked
from ktsat.runtime.budget import Budget
from ktsat.runtime.errors import Bug, InputError
from ktsat.theorem_checker import Table
from ktsat.verbs.theorem.parts import TheoremPart, part_that_settles
from ktsat.verbs.theorem.sizes import size_table
from ktsat.verifier.theorems import (
    Derivation,
    answering,
    derived,
    extent_of,
    ground_of,
    statement_of,
    subject_of,
)

if TYPE_CHECKING:
    from ktsat.verbs.theorem.builder import Builder


@dataclass(frozen=True, kw_only=True, repr=False)
class Theorem(Result):
    """Which rectangles have a tour. The status is "settled", or "unknown" if some sizes are left open.

    `ktsat.theorem` makes these, and `ktsat.draw` opens a saved one. All that it says is derived by the checker
    from the parts in its file. One that was changed by hand has no `evidence`, and is shown as "unknown".
    Its `problem` has the piece and the kind of tour, on a board of one square.
    """

    _derivation: Derivation

    def has_tour(self, rows: int, cols: int) -> bool | None:
        """Whether a board of any size has a tour. The order of the sides does not matter.

        Args:
            rows: One side.
            cols: The other.

        Returns:
            True, False, or None if the theorem does not settle that size.

        Raises:
            InputError: A side is not a whole number from 1 up.
        """
        return self._table.has_tour(checked_side(rows, "rows"), checked_side(cols, "cols"))

    def why(self, rows: int, cols: int) -> TheoremPart:
        """The part of the theorem that settles a board of any size. No tour or proof of that board is built.

        Args:
            rows: One side.
            cols: The other.

        Returns:
            A result that prints and draws that part, such as a base tour with its extender, or a periodic
            weighing with its block. Its status is "unknown" if the theorem does not settle that size.

        Raises:
            InputError: A side is not a whole number from 1 up.
        """
        sides = checked_side(rows, "rows"), checked_side(cols, "cols")
        return part_that_settles(self.document, self._table, *sides)

    @property
    def statement(self) -> tuple[str, ...]:
        """The theorem in words, line by line."""
        return statement_of(self._table)

    @property
    def piece(self) -> Piece:
        """The leaper that it is about."""
        return self.problem.piece

    @property
    def closed(self) -> bool:
        """Whether it is about closed tours."""
        return self.problem.closed

    @property
    def rows(self) -> int | None:
        """The height of the one strip that it is about, or None if it is about all rectangles."""
        return self._table.claim.rows

    @property
    def document(self) -> dict[str, Any]:
        """Its file, as a dictionary. Each call makes a new copy."""
        document: dict[str, Any] = json.loads(self._derivation.text)
        return document

    @property
    def headline(self) -> str:
        """The answer in one sentence."""
        return f"This theorem on {subject_of(self._table.claim)} {extent_of(self._table)}."

    @property
    def _table(self) -> Table:
        self._refuse_if_changed()
        return self._derivation.table

    def _refuse_if_changed(self) -> None:
        if not self._is_checked():
            raise InputError("this theorem was changed by hand: open its file again with ktsat.draw")

    @cached_property
    def _builder(self) -> Builder:
        """It is kept, so that the file is read once for any number of boards."""
        from ktsat.verbs.theorem.builder import Builder

        self._refuse_if_changed()
        return Builder(self.document, is_checked=True)

    def _has_a_witness(self) -> bool:
        table = self._derivation.table
        if not self._derivation.checked or self.status != _status_of(table):
            return False
        return self.tour is None and self.proof is None and self.problem == self._ground

    def _claims(self, is_checked: bool) -> tuple[Claim, ...]:
        return (claim(ClaimKind.THEOREM, is_checked),)

    @cached_property
    def _ground(self) -> Problem:
        return ground_of(self._derivation.table.claim)

    def _needs_a_witness(self) -> bool:
        return True

    def _body(self, verbose: bool) -> Iterator[Passage]:
        yield from map(Paragraph, self.statement)
        if verbose:
            yield ""
            yield size_table(self._table)
        yield ""
        yield was_checked("theorem")

    def _scene(self) -> Scene:
        statement = "\n".join(self.statement)
        return Scene(self.problem, self.headline, statement, exhibits=(size_table(self._table),))

    def _sheet(self) -> Sheet:
        return size_table(self._table)

    def _own_document(self) -> str:
        return self._derivation.text

    def __repr__(self) -> str:
        if self.evidence != Evidence.CHECKED:
            return "<Theorem: not verified>"
        return f"<Theorem {self.status}: {subject_of(self._table.claim)}>"


def checked_side(side: Any, name: str) -> int:
    """A side of a board, however long. Raises `InputError`."""
    complaint = f"{name} must be a whole number from 1 up"
    if isinstance(side, bool) or not hasattr(side, "__index__"):
        raise InputError(f"{complaint}, not {quoted(side)}")
    try:
        length = operator.index(side)
    except TypeError:  # An array.
        raise InputError(f"{complaint}, not {quoted(side)}") from None
    if length < 1:
        raise InputError(complaint)
    return length


def verified_theorem(document: dict[str, Any], budget: Budget | None = None) -> Theorem:
    """The result for a file that ktsat has made. A fault in that is a `Bug`."""
    if budget is not None:
        budget.show("checking the theorem")
    try:
        return _result(derived(document), document)
    except Fault as fault:
        raise Bug(f"a faulty theorem was found: {fault}") from None


def opened_theorem(document: dict[str, Any], asked: Asked = NOTHING_MORE) -> Theorem:
    """The result for anyone's file. Raises `InputError` if that does not hold."""
    try:
        return _result(answering(document, asked), document)
    except Fault as fault:
        raise InputError(f"it does not hold. Fault: {fault}.") from None


def _result(derivation: Derivation, document: dict[str, Any]) -> Theorem:
    stats = document.get("stats")
    return Theorem(
        problem=ground_of(derivation.table.claim),
        status=_status_of(derivation.table),
        stats=dict(stats) if isinstance(stats, dict) else {},
        _derivation=derivation,
    )


def _status_of(table: Table) -> Status:
    return Status.SETTLED if table.is_complete else Status.UNKNOWN
