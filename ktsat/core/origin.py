"""What the file behind a question said, and how else it could have been read."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ktsat.core.board import Array


@dataclass(frozen=True)
class Origin:
    """Readers note this. `verbs/other_readings.py` names the other readings beside a "no"."""

    states_its_question: bool = False  # Whether the file says what is asked, beside drawing a board.
    advice: str | None = None  # A sentence that any "no" gets.
    swapped: Callable[[], Array] | None = None  # Makes the squares, with squares and holes swapped.
    was_inverted: bool = False
    swap_is_likely: bool = False  # Whether to name the swap even if it gives no tour.
    weights: Callable[[], Any] | None = None  # Gives the costs of the moves, if the file has any.
