"""What to draw on a board beside a reason."""

from dataclasses import dataclass
from itertools import groupby

from ktsat.core.board import Name

Move = tuple[Name, Name]

_SHORTEST_RUN = 3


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

    def legend(self) -> dict[int, str]:
        """For each mark that needs an entry, by its place, the last symbol that the entry stands for.

        A run of letters with one meaning, such as the pieces of a board, shares an entry.
        """
        entries: dict[int, str] = {}
        for _, group in groupby(enumerate(self.marks), key=lambda each: each[1].meaning):
            run = list(group)
            if (
                len(run) >= _SHORTEST_RUN
                and all(mark.symbol.isalpha() for _, mark in run)
                and not self.is_a_list
            ):
                entries[run[0][0]] = run[-1][1].symbol
            else:
                entries |= {place: mark.symbol for place, mark in run}
        return entries
