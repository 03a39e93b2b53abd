"""Printing and saving many answers as they come."""

from __future__ import annotations

import argparse
import contextlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import BinaryIO, Self

from ktsat.api.saving import save
from ktsat.cli import outputs
from ktsat.core.result import Result
from ktsat.formats import files
from ktsat.formats.document import document_text
from ktsat.render.text import as_text


class Stream(contextlib.ExitStack):
    """The files appear, whole, when the stream ends well. Formats that hold one answer get a file each."""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__()
        self.length = 0
        self._options = options
        self._text_files: list[BinaryIO] = []
        self._json_files: list[BinaryIO] = []

    def __enter__(self) -> Self:
        for path in self._options.output:
            if path.lower().endswith(".txt"):
                self._text_files.append(self.enter_context(files.writing(path)))
            elif path.lower().endswith(".jsonl"):
                self._json_files.append(self.enter_context(files.writing(path)))
        return self

    def add(self, result: Result) -> None:
        self.length += 1
        self._save(result)
        self._print(result)

    def _save(self, result: Result) -> None:
        options = self._options
        for file in self._text_files:
            _append(file, self._text(result))
        for file in self._json_files:
            _append(file, document_text(result, options.compact))
        for path in outputs.numbered(options, self.length).output:
            if not path.lower().endswith((".txt", ".jsonl")):
                save(result, path, **outputs.saving_of(options))

    def _print(self, result: Result) -> None:
        options = self._options
        if options.json:
            outputs.write(document_text(result, options.compact))
        elif not options.quiet:
            outputs.write(self._text(result, outputs.screen_width(), options.verbose))

    def _text(self, result: Result, width: float = math.inf, verbose: bool = False) -> Iterator[str]:
        """A blank line parts the answers, and only the first says how the board was read."""
        if self.length > 1:
            yield "\n"
            if result.problem.reading:
                result = replace(result, problem=result.problem.replace(reading=None))
        yield from as_text(result, width=width, verbose=verbose)


def _append(file: BinaryIO, pieces: Iterable[str]) -> None:
    for piece in pieces:
        file.write(piece.encode(errors="backslashreplace"))
