"""What to draw on a board beside a reason."""

from dataclasses import dataclass

from ktsat.core.board import Name

Move = tuple[Name, Name]


@dataclass(frozen=True)
class Mark:
    """Squares that the words speak of, with the symbol that stands for them."""

    symbol: str
    meaning: str
    squares: tuple[Name, ...]


@dataclass(frozen=True)
class Figure:
    """One drawing of the board: marked squares, moves as lines, and numbers on squares."""

    marks: tuple[Mark, ...] = ()
    forced: tuple[Move, ...] = ()
    unused: tuple[Move, ...] = ()
    numbers: tuple[tuple[Name, int], ...] = ()
    colours: bool = False  # Show which squares are light and which are dark.
    caption: str = ""
    moves_are: str = "forced"  # What the first kind of moves are called.

    @property
    def is_a_list(self) -> bool:
        """Then its marks stand for no squares, and it is all legend: the cases of a survey, say."""
        return bool(self.marks) and not (
            self.forced or self.numbers or any(mark.squares for mark in self.marks)
        )
