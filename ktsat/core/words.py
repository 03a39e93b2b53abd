"""Small helpers for messages."""

from collections.abc import Iterable, Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def square_name(square: Sequence[int]) -> str:
    return f"{square[0]},{square[1]}"


def listed(items: Iterable[str], joint: str = "and", most: int = 8) -> str:
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return f"{', '.join(names[:-1])} {joint} {names[-1]}" if len(names) > 1 else "".join(names)


def square_names(squares: Iterable[Sequence[int]]) -> str:
    return listed(f"({square_name(square)})" for square in squares)


def quoted(text: object, most: int = 40) -> str:
    """A user's text, cut short and with control characters made visible."""
    shown = repr(text)
    return shown if len(shown) <= most else shown[: most - 3] + "..."
