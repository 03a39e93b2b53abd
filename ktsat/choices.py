"""The fixed vocabularies, apart from the code so that `--help` loads none of it."""

from collections.abc import Sequence

from ktsat.errors import InputError
from ktsat.words import listed, quoted

WRAPS = ("cylinder", "torus")
ENGINES = ("auto", "cpsat")
SYMMETRIES = ("half-turn", "quarter-turn", "mirror")
PARTIAL_GOALS = ("longest", "longest-uncrossed")
GOALS = ("fewest-turns", "fewest-crossings", "most-crossings", *PARTIAL_GOALS)


def check_choice(what: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise InputError(f"unknown {what} {quoted(value)}: choose {listed(choices, 'or')}")
