"""The file of a theorem for every size. theorem_checker.py says what it must hold."""

from __future__ import annotations

import json
from typing import Any

from ktsat.core.choices import Status
from ktsat.core.errors import InputError

_FAMILY = "ktsat-theorem/"  # The checker says which versions it reads.


def is_theorem(document: Any) -> bool:
    """Whether parsed JSON calls itself a theorem."""
    found = document.get("format") if isinstance(document, dict) else None
    return isinstance(found, str) and found.startswith(_FAMILY)


def theorem_in(document: Any) -> Any:
    """The theorem that parsed JSON is, or that it holds as a saved verdict on one. Else None."""
    if is_theorem(document):
        return document
    if not isinstance(document, dict) or document.get("status") != Status.VALID:
        return None
    holds_more = any(document.get(key) is not None for key in ("tour", "route", "proof", "certificate"))
    if holds_more or not is_theorem(document.get("theorem")):
        return None
    return document["theorem"]


def theorem_text(document: Any) -> str:
    """The file, on one line."""
    try:
        return json.dumps(document, separators=(",", ":")) + "\n"
    except (TypeError, ValueError, RecursionError):
        raise InputError("a theorem may hold only lists, dictionaries, numbers and text") from None
