"""What to draw on a board beside a reason."""

from dataclasses import dataclass

from ktsat.core.board import Square

Move = tuple[Square, Square]


@dataclass(frozen=True)
class Mark:
    """Squares that the words speak of, with the symbol that stands for them."""

    symbol: str
    meaning: str
    squares: tuple[Square, ...]


@dataclass(frozen=True)
class Figure:
    """One drawing of the board: marked squares, moves as lines, and numbers on squares."""

    marks: tuple[Mark, ...] = ()
    forced: tuple[Move, ...] = ()
    unused: tuple[Move, ...] = ()
    numbers: tuple[tuple[Square, int], ...] = ()
    colours: bool = False  # Show which squares are light and which are dark.
    caption: str = ""
    moves_are: str = "forced"  # What the first kind of moves are called.
