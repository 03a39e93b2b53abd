"""A survey's file: whole lines only, each naming its survey and its case."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Iterator
from typing import Any

from ktsat.core.errors import InputError
from ktsat.formats import files
from ktsat.formats.document import FORMAT

_OPENING = f'{{"format":"{FORMAT}",'.encode()  # Every line begins so.


class Journal:
    """The file, open and locked. `replay` it to the end before the first `append`."""

    def __init__(self, path: files.PathLike, identity: str) -> None:
        files.check_writable(path)
        self.name = files.label(path)
        self._identity = identity
        self._end = 0  # Of the last whole line.
        try:
            self._file = open(path, "a+b", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot write {self.name}: {error.strerror}") from None
        self._lock()

    def _lock(self) -> None:
        try:
            import fcntl

            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise InputError(
                f"another survey is writing {self.name}: wait for it, or name another file"
            ) from None
        except (ImportError, OSError):
            pass  # Windows has no such locks, and nor have some network file systems.

    def close(self) -> None:
        self._file.close()

    def replay(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """Each line that is there, with its document. Only a last line that was cut short is dropped."""
        for number, line in enumerate(self._lines(), 1):
            if line.strip():
                document = _parsed(line)
                if not line.endswith(b"\n"):
                    self._check_cut_line(line, document, number)
                    break
                self._check(document, number)
                yield line.decode(), document
            self._end += len(line)
        self._keep_whole_lines()

    def append(self, line: str) -> None:
        """Write the whole line, or none of it."""
        data = line.encode()
        try:
            unwritten = memoryview(data)
            while unwritten:
                written = self._file.write(unwritten)
                unwritten = unwritten[written:]
            self._end += len(data)
        except OSError as error:
            self._keep_whole_lines()
            cure = "What is there is safe: the same command goes on from it"
            raise InputError(f"cannot write {self.name}: {error.strerror}. {cure}") from None
        except BaseException:
            self._keep_whole_lines()
            raise

    def _lines(self) -> Iterator[bytes]:
        with open(self._file.fileno(), "rb", closefd=False) as reader:
            reader.seek(0)
            # A device has no size, and reading it may never end.
            if os.fstat(reader.fileno()).st_size > 0:
                yield from reader

    def _keep_whole_lines(self) -> None:
        with contextlib.suppress(OSError):  # A device cannot be cut.
            self._file.truncate(self._end)

    def _check_cut_line(self, line: bytes, document: Any, number: int) -> None:
        """An unfinished last line may be dropped only if a survey could have written it."""
        start = line.strip(b"\0")[: len(_OPENING)]  # A crash can leave zeros where data should be.
        is_a_fragment = document is None and _OPENING.startswith(start)
        if not is_a_fragment:
            self._check(document, number)

    def _check(self, document: Any, number: int) -> None:
        cure = "It is left as it is: name another file"
        if not _is_a_case(document):
            raise InputError(f"line {number} of {self.name} is damaged, or is no part of a survey. {cure}")
        if document["survey"].get("id") != self._identity:
            raise InputError(f"{self.name} holds a different survey, or its masks have changed. {cure}")


def _parsed(line: bytes) -> Any:
    """The line's JSON, or None."""
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


def _is_a_case(document: Any) -> bool:
    if not isinstance(document, dict) or not isinstance(document.get("status"), str):
        return False
    tag = document.get("survey")
    return isinstance(tag, dict) and type(tag.get("case")) is int
