"""Printing and saving many answers as they come."""

from __future__ import annotations

import argparse
import contextlib
from dataclasses import replace
from typing import BinaryIO, Self

from ktsat.api.saving import save
from ktsat.cli import common
from ktsat.core.result import Result
from ktsat.formats import files
from ktsat.formats.document import document_text
from ktsat.render.text import as_text


def _is_stream(path: str) -> bool:
    return path.lower().endswith((".txt", ".jsonl"))


class Stream(contextlib.ExitStack):
    """The files appear, whole, when the stream ends well. Formats that hold one answer get a file each."""

    def __init__(self, options: argparse.Namespace) -> None:
        super().__init__()
        self.options, self.length = options, 0
        self.files: list[tuple[BinaryIO, bool]] = []

    def __enter__(self) -> Self:
        for path in filter(_is_stream, self.options.output):
            self.files.append((self.enter_context(files.writing(path)), path.lower().endswith(".jsonl")))
        return self

    def add(self, result: Result) -> None:
        options, gap = self.options, ["\n"] * bool(self.length)
        shown = replace(result, problem=result.problem.replace(reading=None)) if self.length else result
        self.length += 1
        for file, as_json in self.files:
            for piece in document_text(result, options.compact) if as_json else (*gap, *as_text(shown)):
                file.write(piece.encode(errors="backslashreplace"))
        for path in common.numbered(options, self.length).output:
            if not _is_stream(path):
                save(result, path, title=options.title, compact=options.compact)
        if options.json:
            common.write(document_text(result, options.compact))
        elif not options.quiet:
            common.write((*gap, *as_text(shown, width=common.screen_width(), verbose=options.verbose)))
