"""Printing and saving many answers as they come."""

from __future__ import annotations

import argparse
import contextlib
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Self

from ktsat.cli import outputs
from ktsat.cli.siblings import Siblings
from ktsat.core.result import Result
from ktsat.formats import files
from ktsat.formats.document import document_text
from ktsat.render.text import as_text
from ktsat.verbs.save import save

_GROWING = (".txt", ".jsonl")


class Stream(contextlib.ExitStack):
    """However it ends, its files keep the answers so far. A format that holds one answer gets a file for each."""

    def __init__(self, options: argparse.Namespace, most: float) -> None:
        super().__init__()
        self.length = 0
        self._options = options
        self._text_files: list[files.Entries] = []
        self._json_files: list[files.Entries] = []
        named = outputs.named_files(options)
        self._series = [
            Siblings(path, named, series=most)
            for path in options.output
            if not path.lower().endswith(_GROWING)
        ]

    def __enter__(self) -> Self:
        for path in self._options.output:
            if path.lower().endswith(".txt"):
                self._text_files.append(self.enter_context(files.collecting(path)))
            elif path.lower().endswith(".jsonl"):
                self._json_files.append(self.enter_context(files.collecting(path)))
        return self

    def add(self, result: Result) -> None:
        self.length += 1
        self._save(result)
        self._print(result)

    def _save(self, result: Result) -> None:
        options = self._options
        for file in self._text_files:
            file.add(self._text(result))
        for file in self._json_files:
            file.add(document_text(result, options.compact))
        for series in self._series:
            with series.writing(f"-{self.length}") as path:
                save(result, path, **outputs.saving_of(options))

    def _print(self, result: Result) -> None:
        options = self._options
        if options.json:
            outputs.write(document_text(result, options.compact))
        elif not options.quiet:
            outputs.write(
                self._text(
                    result,
                    outputs.screen_width(),
                    verbose=options.verbose,
                    reads_back=not outputs.prints_to_a_screen(),
                )
            )

    def _text(self, result: Result, width: float = math.inf, **manner: bool) -> Iterator[str]:
        """A blank line parts the answers, and only the first says how the board was read."""
        if self.length > 1:
            yield "\n"
            if result.problem.reading:
                result = replace(result, problem=result.problem.replace(reading=None))
        yield from as_text(result, width=width, **manner)
