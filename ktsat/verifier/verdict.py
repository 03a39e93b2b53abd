"""What `check` says."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Self

from ktsat.core.choices import Evidence, Status
from ktsat.core.claims import Claim, in_words
from ktsat.core.result import Result
from ktsat.core.showing import Passage


@dataclass(frozen=True, kw_only=True, repr=False)
class Verdict(Result):
    """The status is "valid", "faulty", or "empty" if there is nothing to verify.

    The first line of its `reason` is the headline. Any others name the claims that were checked, and the rest.
    """

    _answers: int = 1  # How many it speaks for.
    _witnesses: dict[str, Any] = field(default_factory=dict)  # Beside the tour, by their document's keys.
    _theorem: str | None = None  # The file of the theorem that it passed, if it is about one.
    # Only `_finding` sets this. A copy with any change loses it, and then vouches for nothing.
    _found: tuple[Claim, ...] | None = field(default=None, init=False)

    def _finding(self, headline: str, claims: Iterable[Claim], **changes: Any) -> Self:
        """This verdict, with what the verifier has found. It is for verifier/ alone."""
        found = tuple(claims)
        lines = [headline]
        if len(found) > 1 or not all(claim.checked for claim in found):  # Or else the headline says all.
            lines += filter(None, (in_words(found, checked=True), in_words(found, checked=False)))
        verdict = replace(self, reason="\n".join(lines), **changes)
        vars(verdict)["_found"] = found
        vars(verdict)["evidence"] = Evidence.CHECKED if verdict._has_a_witness() else None
        return verdict

    def _adding(self, sentence: str = "", claims: Iterable[Claim] = (), **changes: Any) -> Self:
        """The same, with one more sentence in its headline, or more claims."""
        return self._finding(f"{self.headline} {sentence}".rstrip(), (*self.claims, *claims), **changes)

    def _has_a_witness(self) -> bool:
        return self._found is not None and self.status == Status.VALID

    def _needs_a_witness(self) -> bool:
        return self._found is None

    def _contradiction(self) -> None:
        return None  # Its claims are what was found.

    def _claims(self, is_checked: bool) -> tuple[Claim, ...]:
        return self._found or ()

    @property
    def headline(self) -> str:
        return (self.reason or "").partition("\n")[0]

    def _body(self, verbose: bool) -> Iterator[Passage]:
        yield from (self.reason or "").split("\n")[1:]

    def _caveat(self) -> Iterator[Passage]:
        return iter(())  # Its reason has that.

    def _reason_and_sums(self) -> str | None:
        return " ".join((self.reason or "").split("\n")[1:]) or None

    def _stored(self) -> dict[str, Any]:
        if self._theorem is None:
            return {"summary": self.headline}
        return {"summary": self.headline, "theorem": json.loads(self._theorem)}
