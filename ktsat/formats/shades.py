"""Masks drawn in two shades or colours, such as ●○, █░ or coloured emoji."""

from __future__ import annotations

from ktsat.formats.cells import HOLE_MARKS

_GREENS = "🟩🟢✅"
_OTHER_COLOURS = "🟦🟨🟧🟪🟫🔵🟡🟠🟣🟤"
_REDS = "🟥🔴"
# Of two marks, the one in the earlier group is the square.
_BY_STRENGTH = (
    _GREENS,
    _OTHER_COLOURS,
    _REDS,
    "⬛■█●⚫◼◾▪◆#",
    "▓",
    "▒",
    "⬜□░○◯⚪◻◽▫◇❌",
    "".join(mark for mark in HOLE_MARKS if mark.isascii() and len(mark) == 1) + "·",
)
_RANK = {mark: rank for rank, group in enumerate(_BY_STRENGTH) for mark in group}


def square_of_two(counts: dict[str, int]) -> tuple[str, str] | None:
    """Which of two shades is the square, and why. `counts` says how many cells have each mark."""
    if len(counts) != 2 or not all(mark in _RANK for mark in counts):
        return None
    square, hole = sorted(counts, key=lambda mark: (_RANK[mark], -counts[mark], mark))
    if hole in _OTHER_COLOURS and square in _OTHER_COLOURS:
        return square, "as it is no rarer"
    if _RANK[square] == _RANK[hole]:
        return None
    if square not in _GREENS + _OTHER_COLOURS + _REDS:
        return square, ""
    if hole not in _OTHER_COLOURS + _REDS:
        return square, "as it is coloured"
    if square in _GREENS:
        return square, "as it is green"
    return square, "as it is not red"
