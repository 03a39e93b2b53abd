"""A graph's nodes may be any hashable values. Here they become text for messages, and JSON for documents."""

from __future__ import annotations

import numbers
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

_LONGEST_LABEL = 60  # Characters.
_ROUND_A_TUPLE = re.compile(r"[\s()\[\]'\"]")

DEEPEST = 20  # Tuples within tuples, in a node's name.
TOO_DEEP = f"a node's name is past the limit of {DEEPEST} lists within each other"


def label_of(name: Any) -> str:
    """A name as it stands in a message. A tuple is written as a square is: "2,3"."""
    text = ",".join(map(label_of, name)) if isinstance(name, tuple) and name else _text_of(name)
    if not text or text != text.strip() or not text.isprintable():
        text = repr(text)
    if len(text) > _LONGEST_LABEL:
        return text[: _LONGEST_LABEL - 3] + "..."
    return text


def distinct_labels(names: Sequence[Any]) -> list[str]:
    """Where labels agree, as those of 1 and "1" do, a text keeps its own, and any other gets a number."""
    return _made_distinct([label_of(name) for name in names], names)


def _made_distinct(forms: list[Any], names: Sequence[Any]) -> list[Any]:
    """A name that is its own form keeps that. Others that fall on a taken one are numbered, in any order alike."""
    if len(set(forms)) == len(forms):
        return forms
    taken = {form for form, name in zip(forms, names, strict=True) if form == name}
    changed = [index for index, name in enumerate(names) if forms[index] != name]
    uses: Counter[Any] = Counter()
    for index in sorted(changed, key=lambda index: repr(names[index])):
        form = forms[index]
        while forms[index] in taken:
            uses[form] += 1
            forms[index] = f"{_text_of(form)}#{uses[form] + 1}"
        taken.add(forms[index])
    return forms


def spellings_of(text: str) -> list[str]:
    """The labels that a user's text may mean: "(2, 3)" is "2,3"."""
    return [text, text.strip(), _ROUND_A_TUPLE.sub("", text)]


def _text_of(name: Any) -> str:
    if isinstance(name, frozenset):  # The order of its own text changes from run to run.
        return "{" + ", ".join(sorted(map(_text_of, name))) + "}"
    return str(name)


def stored_names(names: Sequence[Any]) -> list[Any]:
    """Each name as an integer, a text or a tuple of those. No two are equal."""
    if set(map(type, names)) <= {int, str}:
        return list(names)
    return _made_distinct([_plain(name) for name in names], names)


def _plain(name: Any) -> Any:
    if isinstance(name, tuple):
        return tuple(map(_plain, name))
    if isinstance(name, numbers.Integral):
        return int(name)
    return _text_of(name)


def as_name(stored: Any, depth: int = 0) -> Any:
    """What JSON holds, with tuples for its lists. Raises `TypeError` if that is no stored name."""
    if type(stored) in (int, str):
        return stored
    if type(stored) in (list, tuple):
        if depth == DEEPEST:
            raise TypeError(TOO_DEEP)
        return tuple(as_name(each, depth + 1) for each in stored)
    raise TypeError("a node's name is an integer, a text or a list of those")


def as_json(plain: Any) -> Any:
    """A stored name, with lists for its tuples."""
    if type(plain) is tuple:
        return list(map(as_json, plain))
    return plain
