"""An answer whose words are somebody else's. Only its tour or proof is verified, so the words are quoted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from ktsat.core.result import Result
from ktsat.core.showing import Paragraph, Passage, Scene, StepGrid
from ktsat.core.words import hearsay


@dataclass(frozen=True, kw_only=True, repr=False)
class Secondhand(Result):
    """`reason` and `figures` are kept and stored as they were given, and marked only when they are shown.

    So saving and opening it any number of times gives one quotation.
    """

    _SPEAKER: ClassVar[str] = "Its author"
    _WHOSE_WORD: ClassVar[str] = ""

    def _quotation(self) -> str | None:
        words = self._their_words()
        if not words:
            return None
        return hearsay(words, self._SPEAKER)

    def _their_words(self) -> str | None:
        return self.reason

    def _remark(self) -> str | None:
        """What covers the words that stand inside figures."""
        if not self.figures:
            return None
        return f"{self._SPEAKER} supplied the marks and captions, which are not verified."

    def _hearsay(self) -> list[str]:
        # The remark comes first, as a picture cuts a long quotation short.
        return [words for words in (self._remark(), self._quotation()) if words]

    def _body(self, verbose: bool) -> Iterator[Passage]:
        if self.tour is None:
            yield from map(Paragraph, self._hearsay())
            yield from self._diagrams()
        else:
            yield from self._hearsay()
            yield StepGrid(self.tour, lists_moves=verbose)

    def _scene(self) -> Scene:
        return replace(super()._scene(), reason=" ".join(self._hearsay()))
