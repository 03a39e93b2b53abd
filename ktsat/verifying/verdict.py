"""What `check` says."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ktsat.core.choices import Status
from ktsat.core.result import Result
from ktsat.core.showing import Passage


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Result):
    """The status is "valid", "faulty", or "empty" if there is nothing to verify."""

    _passed: bool = False  # Set by whoever verified it, so that changing the status is not enough.
    _answers: int = 1  # How many it speaks for.
    _theorem: str | None = None  # The file of the theorem that it passed, if it is about one.

    def _is_checked(self) -> bool:
        return self._passed and self.status == Status.VALID

    @property
    def headline(self) -> str:
        return self.reason or ""

    def _body(self, verbose: bool) -> Iterator[Passage]:
        return iter(())

    def _reason_and_sums(self) -> str | None:
        return None  # Its headline is its reason, and has remarked on the sums.

    def _stored(self) -> dict[str, Any]:
        if self._theorem is None:
            return {"summary": self.headline}
        return {"summary": self.headline, "theorem": json.loads(self._theorem)}
