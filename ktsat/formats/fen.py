"""A chess position in FEN. The knight's square is the start, and the squares of other pieces are holes."""

from __future__ import annotations

import re
from collections.abc import Callable

from ktsat.core.errors import InputError

_RANK = r"(?:[1-9][0-9]?+|[pnbrqkPNBRQK])++"
# The ranks, perhaps in a PGN tag, and then perhaps whose move it is and the other fields.
_POSITION = re.compile(
    rf'^ *(?:\[?FEN:? *)?"?(?P<ranks>{_RANK}(?:/{_RANK}){{2,}})(?: +[wb]\b[-\w ]*)?"?\]?[ \t]*$', re.MULTILINE
)
_EMPTY_SQUARES = re.compile(r"[0-9]+")
_PIECE = re.compile(r"[pnbrqkPNBRQK]")
_LONGEST_FILE = 10_000  # Characters.


def drawn_position(text: str, is_prose: Callable[[str], bool]) -> tuple[list[str], str] | None:
    """The rows of a mask, and a note on how they were read. None unless the text's only grid is a position."""
    if len(text) > _LONGEST_FILE:
        return None
    position = _POSITION.search(text)
    if position is None:
        return None
    rest = text[: position.start()] + text[position.end() :]
    if not all(is_prose(line) for line in rest.split("\n") if line.strip("` \t")):
        return None
    if _POSITION.search(rest):
        raise InputError("the file holds several positions in FEN: keep one")
    ranks = _EMPTY_SQUARES.sub(lambda count: "#" * int(count[0]), position["ranks"])
    if len(set(map(len, ranks.split("/")))) > 1:
        raise InputError("the ranks of this position in FEN differ in length: each must cover every file")
    knight = "N" if "N" in ranks else "n"
    if ranks.count(knight) > 1:
        raise InputError("this position in FEN has several knights: keep the one that starts the tour")
    rows = _PIECE.sub(".", ranks.replace(knight, "S")).split("/")
    return rows, "drawn from FEN with the knight as the start and any other piece as a hole"
