"""The layers of a box as text: side by side, in as many bands as it takes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

_WIDEST_BAND = 100  # Characters. One layer may be wider.
_BETWEEN = " | "


def layer_heading(layer: int) -> str:
    return f"layer {layer}"


def layers_abreast(last_layer: int, layer_width: int, width: float) -> int:
    """How many layers of so many characters stand in one band."""
    each = max(layer_width, len(layer_heading(last_layer))) + len(_BETWEEN)
    return max(1, (int(min(width, _WIDEST_BAND)) + len(_BETWEEN)) // each)


def in_bands(layers: Iterable[int], blocks: Iterable[list[str]], abreast: int) -> Iterator[str]:
    """Each block holds the lines of a layer, and comes to stand below that layer's heading."""
    headed = ([layer_heading(layer), *block] for layer, block in zip(layers, blocks, strict=True))
    while band := list(islice(headed, abreast)):
        columns = [_padded(block) for block in band]
        yield "".join(_BETWEEN.join(parts).rstrip() + "\n" for parts in zip(*columns, strict=True))


def _padded(lines: list[str]) -> list[str]:
    width = max(map(len, lines))
    return [line.ljust(width) for line in lines]


def in_blocks(pieces: Iterable[str], rows: int) -> Iterator[list[str]]:
    """A text that comes in pieces of any length, as lists of so many lines."""
    lines = _lines(pieces)
    while block := list(islice(lines, rows)):
        yield block


def _lines(pieces: Iterable[str]) -> Iterator[str]:
    begun: list[str] = []
    for piece in pieces:
        *ended, rest = piece.split("\n")
        for line in ended:
            yield "".join([*begun, line])
            begun = []
        begun.append(rest)
