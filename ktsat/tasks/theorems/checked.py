"""What the searches for tours find goes through the theorem's checker before they return it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ktsat.core.errors import Bug
from ktsat.tasks.theorems.paths import Leap, Stored, path_in, stored_path
from ktsat.theorem_checker import Claim, Fault, check_extender, check_part


def checked_extender(leap: Leap, extender: Stored) -> Stored:
    closed = all(other != "hub" for _, other in extender["hooks"])
    with _fault_as_bug("an extender"):
        check_extender(_claim(leap, closed), extender)
    return extender


def checked_base(
    leap: Leap, closed: bool, part: Stored, wider: Stored | None, taller: Stored | None
) -> Stored:
    """The corner that joins the two extenders is not known here, so each is checked alone."""
    _check_tour(_claim(leap, closed), part, wider)
    if taller is not None:
        path = stored_path(leap, [(col, row) for row, col in path_in(leap, part["path"])])
        transposed = part | {"rows": part["cols"], "cols": part["rows"], "path": path}
        _check_tour(_claim(leap, closed), transposed, taller)
    return part


def _check_tour(claim: Claim, part: Stored, wider: Stored | None) -> None:
    with _fault_as_bug("a base tour"):
        if wider is None:
            check_part(claim, part, [])
        else:
            check_part(claim, part | {"wider": 0}, [wider])


def _claim(leap: Leap, closed: bool) -> Claim:
    return Claim({"leap": list(leap), "closed": closed, "rows": None})


@contextlib.contextmanager
def _fault_as_bug(what: str) -> Iterator[None]:
    try:
        yield
    except Fault as fault:
        raise Bug(f"{what} fails its check: {fault}") from None
