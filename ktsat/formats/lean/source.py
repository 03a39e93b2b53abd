"""Writing Lean: terms, and a whole file from the library's pieces."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from importlib import resources
from typing import Any

from ktsat.checker import HUB

Step = dict[str, Any]
Square = tuple[Any, ...]  # Its coordinates, as a proof writes them.

BY_THE_KERNEL = "by decide +kernel"
_WIDTH = 110
_IMPORT = re.compile(r"^import (\S+)\n", re.MULTILINE)


def whole_file(about: str, statement: str, lemmas: list[str], data: Iterable[str], proof: str) -> str:
    """First comes all that a reader must trust. `about` is a comment, so it may hold no text of the user's."""
    library = _with_all_imports(f"lemmas.{name}" for name in lemmas)
    trusted = [text for name, text in library.items() if name.startswith("definitions.")]
    proved = [text for name, text in library.items() if name.startswith("lemmas.")]
    pieces = [
        f"/-!\n{about}\n\nTo check this file, run `lean` on it. It needs Lean 4, and no library.\n-/",
        *trusted,
        statement,
        "/-! # The proof\n\nLean checks all that follows, so you need read no further. -/",
        "set_option maxRecDepth 1000000\nset_option maxHeartbeats 0",
        *proved,
        "/-! ## The data, which ktsat found -/",
        *data,
        f"theorem main : Statement :=\n  {proof}",
        "#print axioms main",
    ]
    return "\n\n".join(pieces) + "\n"


def _with_all_imports(names: Iterable[str]) -> dict[str, str]:
    """Each file once, after those that it imports."""
    texts: dict[str, str] = {}
    for name in names:
        text = resources.files(__package__).joinpath(name.replace(".", "/") + ".lean").read_text("utf-8")
        texts |= _with_all_imports(each for each in _IMPORT.findall(text) if each not in texts)
        texts[name] = _IMPORT.sub("", text).strip()
    return texts


def term(value: Any) -> str:
    """A Python value in Lean's syntax. A text is a term already."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"({', '.join(map(term, value))})"
    if isinstance(value, list):
        return f"[{', '.join(map(term, value))}]"
    return str(value)


def wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, _WIDTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def table(entries: list[int], bits: int) -> str:
    """One number, whose digits are the entries. The first is the lowest."""
    return hex(int("".join(f"{entry:0{bits}b}" for entry in reversed(entries)), 2))


def weighing(step: Step, numbers: dict[Square, int]) -> str:
    """`numbers` says where each square stands in the tables, which begin with the hub."""
    size = max(numbers.values()) + 2
    weights, insides = [step.get(HUB, 0), *[0] * (size - 1)], [0] * size
    if "even" in step or "odd" in step:
        for square, number in numbers.items():
            is_odd = len(square) > 1 and sum(square) % 2
            weights[1 + number] = step.get("odd" if is_odd else "even", 0)
    for *square, weight in step.get("squares", []):
        weights[1 + numbers[hashable(square)]] += weight
    regions = step.get("regions", [])
    for index, region in enumerate(regions):
        for square in region["squares"]:
            insides[1 + numbers[hashable(square)]] |= 1 << index
    level = max(0, -min(weights))
    bits = (max(weights) + level).bit_length()
    tables = table([weight + level for weight in weights], bits), table(insides, len(regions))
    return f"(.ofTables {level} {term([region['weight'] for region in regions])} {bits} {' '.join(tables)})"


def proof_by_cases(steps: list[Step], numbers: dict[Square, int], node: Callable[[Any], str]) -> str:
    """The steps stand in the order of a term, so only the brackets are missing."""

    def lines() -> Iterator[str]:
        awaited: list[int] = []  # For each split in hand, its cases that are still to come.
        for step in steps:
            if "split" in step:
                awaited.append(2)
                yield f"(.split {' '.join(map(node, step['split']))}"
                continue
            ended = 0
            while awaited and awaited[-1] == 1:
                ended += awaited.pop()
            if awaited:
                awaited[-1] = 1
            yield f"(.weigh {weighing(step, numbers)})" + ")" * ended

    return "\n  ".join(lines())


def hashable(value: Any) -> Any:
    return tuple(map(hashable, value)) if isinstance(value, list | tuple) else value
