"""Small helpers for messages."""

from collections.abc import Iterable, Sequence


def counted(number: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 square" or "1,200 squares"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {plural or noun + 's'}"


def with_article(phrase: str) -> str:
    """Such as "an open tour" or "a closed tour"."""
    article = "an" if phrase[0] in "aeiou" else "a"
    return f"{article} {phrase}"


def square_name(square: Sequence[int]) -> str:
    return ",".join(map(str, square))


def listed(items: Iterable[str], joint: str = "and", most: int = 8) -> str:
    """Such as "a, b and c". Past `most` items, the last says how many more there are."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    if len(names) < 2:
        return "".join(names)
    return f"{', '.join(names[:-1])} {joint} {names[-1]}"


def square_names(squares: Iterable[Sequence[int]]) -> str:
    return listed(f"({square_name(square)})" for square in squares)


def quoted(text: object, most: int = 40) -> str:
    """A user's text, cut short and with control characters made visible."""
    shown = repr(text)
    if len(shown) <= most:
        return shown
    return shown[: most - 3] + "..."


def printable(text: str) -> str:
    """The text with a space for each line break or terminal code, with which it could pass for a line of ours."""
    return "".join(each if each.isprintable() else " " for each in text)


def hearsay(text: str, speaker: str) -> str:
    """Words from elsewhere, on one line and marked so that nobody takes them for ours."""
    inside_quotes = printable(text).replace('"', "'")
    return f'{speaker} says (not verified): "{inside_quotes}"'
