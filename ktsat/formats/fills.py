"""What the filled cells of a spreadsheet mean."""

from __future__ import annotations

import itertools

from ktsat.core.board import Square, check_grid_size
from ktsat.core.errors import InputError

Fills = dict[Square, str]  # A name for the colour of each filled cell.

_ENDS = ("S", "s", "E", "e")


def with_fills(values: dict[Square, str], fills: Fills) -> tuple[dict[Square, str], str | None]:
    """The cells, with `#` and `.` where only a fill tells squares from holes; and a note if it does."""
    bare = {place: colour for place, colour in fills.items() if place not in values}
    if not bare or _speak_for_themselves(list(values.values()), len(bare)):
        return values, None
    _refuse_unclear_colours(bare, fills)
    if values and not values.keys() & fills.keys():  # The clues stand on the plain cells.
        return _marked(values, fills, filled=".", plain="#"), "filled cells are '.'"
    return _marked(values, fills, filled="#", plain="."), "filled cells are '#'"


def _speak_for_themselves(texts: list[str], bare_cells: int) -> bool:
    """Whether the values hold marks or a whole tour, and not just clues and ends."""
    others = [text for text in texts if text not in _ENDS]
    if not all(text.isdecimal() for text in others):
        return True
    numbers = set(map(int, others))
    if len(numbers) < len(others):
        return True
    return len(numbers) > bare_cells and max(numbers) - min(numbers) + 1 == len(numbers)


def _refuse_unclear_colours(bare: Fills, fills: Fills) -> None:
    """One colour is a shape, and so are two that alternate as on a chessboard."""
    colours = set(bare.values())
    touching = [
        (colour, bare[beside])
        for (row, col), colour in bare.items()
        for beside in ((row + 1, col), (row, col + 1))
        if beside in bare
    ]
    alternate = len(colours) == 2 and all(one != other for one, other in touching)
    if len(colours) > 1 and not alternate:
        raise InputError(
            f"the sheet's empty cells are filled in {len(colours)} colours, and any could be a hole: "
            "fill only the squares, in one colour, or write 1 in each"
        )
    if _is_chequered(fills):
        raise InputError(
            "a chequered sheet is no mask, as its light squares look like holes: fill every square"
        )


def _is_chequered(fills: Fills) -> bool:
    """Whether the filled cells touch at corners throughout, and never at sides."""
    if any((row + 1, col) in fills or (row, col + 1) in fills for row, col in fills):
        return False
    corners = sum(1 for row, col in fills for side in (-1, 1) if (row + 1, col + side) in fills)
    return corners >= len(fills)


def _marked(values: dict[Square, str], fills: Fills, filled: str, plain: str) -> dict[Square, str]:
    places = [*values, *fills]
    rows = range(min(row for row, _ in places), max(row for row, _ in places) + 1)
    cols = range(min(col for _, col in places), max(col for _, col in places) + 1)
    check_grid_size(len(rows), len(cols))
    marks = dict.fromkeys(fills, filled) | values
    return {place: marks.get(place, plain) for place in itertools.product(rows, cols)}
