"""How else the file behind a question could have been read."""

from collections.abc import Callable
from dataclasses import dataclass

from ktsat.core.board import Array


@dataclass(frozen=True)
class Doubts:
    """Readers note these, and `solving/rereading.py` names them beside a "no"."""

    advice: str | None = None  # A sentence that any "no" gets.
    swapped: Callable[[], Array] | None = None  # Makes the squares, with squares and holes swapped.
    was_inverted: bool = False
    swap_is_likely: bool = False  # Whether to name the swap even if it gives no tour.
