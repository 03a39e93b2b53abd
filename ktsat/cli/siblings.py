"""Files that ktsat names after an output: q-solution.svg for q.svg, and the series q-1.svg, q-2.svg and so on.

The user never named these, so one is replaced or removed only if ktsat wrote it and nobody has changed it since.
A hidden file beside them, such as .q.svg.ktsat, has a line for each: its SHA-256 and its ending.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ktsat.formats import files
from ktsat.runtime.errors import InputError

SOLUTION = "-solution"

# What stands between the stem and the suffix. A line of the record can name no other file.
_ENDING = re.compile(rf"(?:-(?P<number>[1-9][0-9]{{0,17}}))?(?P<solution>{SOLUTION})?")


class Siblings:
    """Those of one output. `named` are the files that the command reads or names, which none may be."""

    def __init__(self, output: str, named: Iterable[str], *, series: float, solutions: bool = False) -> None:
        """`series` is the highest number that may come, or 0 if the files have none. Raises `InputError`."""
        self._output = Path(output)
        self._named = list(named)
        self._series = series
        self._record = self._output.with_name(f".{self._output.name}.ktsat")
        self._digests = self._read_record()
        self._has_begun = False
        for ending in self._endings_in_use(solutions):  # Before the work, rather than after it.
            self._check_is_free(ending)

    @contextlib.contextmanager
    def writing(self, ending: str) -> Iterator[Path]:
        """The path of one, to be written within this. Once the first is, the rest of the last series goes."""
        self._check_is_free(ending)
        try:
            yield self._path(ending)
        finally:
            if self._path(ending).is_file():  # After a failure it may be the old one, which is ktsat's too.
                self._note(ending)

    def _note(self, ending: str) -> None:
        self._digests[ending] = _digest(self._path(ending))
        if self._has_begun:
            with open(self._record, "a", encoding="ascii") as record:
                record.write(self._line(ending))
            return
        self._has_begun = True
        if self._series:
            self._remove_the_last_series(but=ending)
        with files.writing(self._record) as draft:
            draft.write("".join(map(self._line, self._digests)).encode())

    def _remove_the_last_series(self, but: str) -> None:
        for ending in self._digests.keys() - {but, SOLUTION}:
            if self._is_ours(ending) and not self._is_named(ending):
                self._path(ending).unlink()
            del self._digests[ending]

    def _line(self, ending: str) -> str:
        return f"{self._digests[ending]} {ending}\n"

    def _read_record(self) -> dict[str, str]:
        try:
            lines = self._record.read_text(encoding="ascii", errors="replace").splitlines()
        except FileNotFoundError:
            return {}
        entries = (line.partition(" ") for line in lines)
        return {ending: digest for digest, _, ending in entries if ending and _ENDING.fullmatch(ending)}

    def _path(self, ending: str) -> Path:
        return self._output.with_stem(self._output.stem + ending)

    def _endings_in_use(self, solutions: bool) -> Iterator[str]:
        """Of those that this command may write, the ones whose name is taken."""
        stem, suffix = self._output.stem, self._output.suffix
        names = {*os.listdir(self._output.parent), *map(os.path.basename, self._named)}
        for name in sorted(names):
            if not (name.startswith(f"{stem}-") and name.endswith(suffix)):
                continue
            ending = _ENDING.fullmatch(name[len(stem) : -len(suffix)])
            if ending is None or (ending["solution"] and not solutions):
                continue
            number = int(ending["number"] or 0)
            if 0 < number <= self._series or number == self._series == 0:
                yield ending[0]

    def _check_is_free(self, ending: str) -> None:
        name, output = files.label(self._path(ending)), files.label(self._output)
        if self._is_named(ending):
            raise InputError(
                f"-o {output} also writes {name}, which is the input or another output: choose another name"
            )
        if os.path.lexists(self._path(ending)) and not self._is_ours(ending):
            raise InputError(
                f"-o {output} also writes {name}, and would overwrite a file that ktsat did not write there, "
                "or that has changed since: move that away, or choose another name"
            )

    def _is_named(self, ending: str) -> bool:
        return any(files.is_same(self._path(ending), each) for each in self._named)

    def _is_ours(self, ending: str) -> bool:
        path = self._path(ending)
        return ending in self._digests and path.is_file() and _digest(path) == self._digests[ending]


def _digest(path: Path) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
