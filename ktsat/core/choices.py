"""The fixed vocabularies, apart from the code so that `--help` loads none of it."""

from collections.abc import Sequence

from ktsat.core.errors import InputError
from ktsat.core.words import listed, quoted

WRAPS = ("cylinder", "torus")
ENGINES = ("auto", "cpsat")
SYMMETRIES = ("half-turn", "quarter-turn", "mirror")
PARTIAL_GOALS = ("longest", "longest-uncrossed")
GOALS = ("fewest-turns", "fewest-crossings", "most-crossings", *PARTIAL_GOALS)
CHANGES = ("remove", "add", "either")
EXPORTS = ("cpsat", "hcp", "graphml")
METHODS = ("warnsdorff", "diamonds")
TIE_BREAKS = ("outward", "first", "look-ahead", "random")
DIFFICULTIES = ("easy", "medium", "hard")


def check_choice(what: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"unknown {what} {quoted(value)}: choose {listed(choices, 'or')}")


def check_count(what: str, value: object, least: int = 1, most: int = 10**18) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__") or not least <= value.__index__() <= most:
        bounds = f"from {least} up" if most == 10**18 else f"from {least} to {most:,}"
        raise InputError(f"{what} must be a whole number {bounds}, not {quoted(value)}")
    return int(value.__index__())
