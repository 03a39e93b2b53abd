"""What a count that ran out of time would need, as far as its own pace shows."""

import contextlib
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ktsat.core.words import counted
from ktsat.runtime.errors import OUT_OF_TIME, Undecided

ROUNDS_COMPARED = 8  # Several, as the states rise and fall along each row.
_BYTES_HELD = 2  # Times those of the states: a step holds the old and the new, and a join sorts them.
_UNITS = (("year", 31_536_000), ("day", 86_400), ("hour", 3600), ("minute", 60))


class Round(NamedTuple):
    """One step of each side of a sweep."""

    seconds: float
    states: int
    size: int  # Bytes.


@contextlib.contextmanager
def out_of_time_says(forecast: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except Undecided as stop:
        if stop.args != (OUT_OF_TIME,):
            raise
        raise Undecided(f"The time limit ran out first. {forecast()}") from None


def sweep_forecast(rounds: list[Round], rounds_left: int, growing_for: int) -> str:
    """From the latest rounds. The states are taken to grow ever more slowly for so many more, and then to level."""
    if len(rounds) < ROUNDS_COMPARED:
        return "Give it a longer --time-limit."
    half = len(rounds) // 2
    earlier, later = (sum(each.states for each in part) for part in (rounds[:half], rounds[half:]))
    growth = max(1.0, later / earlier) ** (1 / half)
    seconds_a_state = sum(each.seconds for each in rounds[half:]) / later
    states, work = float(rounds[-1].states), 0.0
    for ahead in range(growing_for):
        states *= growth ** (1 - ahead / growing_for)
        work += states
    work += states * (rounds_left - growing_for)
    size = _BYTES_HELD * rounds[-1].size * states / rounds[-1].states
    needs = f"{_duration(work * seconds_a_state)} more"
    if size >= 1e9:
        needs += f", and {_roughly(size / 1e9):,} GB"
    words = f"By its pace and growth so far, it needs very roughly {needs}."
    return f"{words} A narrower board costs far less." if size >= 1e9 else words


def search_forecast(found: int) -> str:
    return (
        f"The search meets each tour in turn, and had met {found:,}. It cannot tell how many are left, "
        "so give it a longer --time-limit, or fix more steps."
    )


def _duration(seconds: float) -> str:
    for unit, length in _UNITS:
        if seconds >= 2 * length:
            return counted(_roughly(seconds / length), unit)
    return counted(_roughly(seconds), "second")


def _roughly(number: float) -> int:
    """One digit is all that a forecast is good for."""
    return max(1, round(float(f"{number:.1g}")))
