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

_OPENING = f'{{"format":"{FORMAT}",'.encode()


class Journal:
    def __init__(self, path: files.PathLike, identity: str) -> None:
        files.check_writable(path)
        self.name, self.identity, self._end = files.label(path), identity, 0
        try:
            self._file = open(path, "a+b", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot write {self.name}: {error.strerror}") from None
        with contextlib.suppress(ImportError):
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.close()
                raise InputError(
                    f"another survey is writing {self.name}: wait for it, or name another file"
                ) from None
            except OSError:  # Some network file systems have no locks.
                pass

    def close(self) -> None:
        self._file.close()

    def replay(self) -> Iterator[tuple[str, dict[str, Any]]]:
        """The lines that are there. Only a last line that was cut short is dropped."""
        with open(self._file.fileno(), "rb", closefd=False) as reader:
            reader.seek(0)
            for number, line in enumerate(reader if os.fstat(reader.fileno()).st_size else (), 1):
                if line.strip():
                    try:
                        document = json.loads(line)
                    except (ValueError, RecursionError):
                        document = None
                    if (
                        document is None
                        and not line.endswith(b"\n")
                        and _OPENING.startswith(line.strip(b"\0")[: len(_OPENING)])
                    ):
                        break
                    self._check(document, number)
                    if not line.endswith(b"\n"):
                        break
                    yield line.decode(), document
                self._end += len(line)
        with contextlib.suppress(OSError):  # A device cannot be cut.
            self._file.truncate(self._end)

    def append(self, line: str) -> None:
        data = memoryview(line.encode())
        try:
            while data:
                data = data[self._file.write(data) :]
            self._end += len(line.encode())
        except BaseException as error:
            with contextlib.suppress(OSError):
                self._file.truncate(self._end)
            if isinstance(error, OSError):
                cure = "What is there is safe: the same command goes on from it"
                raise InputError(f"cannot write {self.name}: {error.strerror}. {cure}") from None
            raise

    def _check(self, document: Any, number: int) -> None:
        tag = document.get("survey") if isinstance(document, dict) else None
        cure = "It is left as it is: name another file"
        if not (
            isinstance(tag, dict) and type(tag.get("case")) is int and isinstance(document.get("status"), str)
        ):
            raise InputError(f"line {number} of {self.name} is damaged, or is no part of a survey. {cure}")
        if tag.get("id") != self.identity:
            raise InputError(f"{self.name} holds a different survey, or its masks have changed. {cure}")
