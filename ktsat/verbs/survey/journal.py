"""A survey's file: whole lines only, each naming its case."""

from __future__ import annotations

import contextlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ktsat.formats import files
from ktsat.runtime.errors import InputError

_OPENING = b'{"format":"ktsat/'  # Every line begins so.
_LONGEST_NAME = 60  # Characters of the file's name that the lock's has room for.


class Entry(NamedTuple):
    """A line of the file."""

    offset: int
    line: str
    document: dict[str, Any]

    @property
    def tag(self) -> dict[str, Any]:
        """What says whose line it is."""
        tag: dict[str, Any] = self.document["survey"]
        return tag

    def fits(self, tag: dict[str, Any]) -> bool:
        """A line of 1.1.0 does not say how many cases there are, and need not."""
        return all(self.tag.get(key, value) == value for key, value in tag.items())

    def line_with(self, tag: dict[str, Any]) -> str:
        time_limit = {key: value for key, value in self.tag.items() if key == "time_limit"}
        return json.dumps(self.document | {"survey": tag | time_limit}, separators=(",", ":")) + "\n"


def tagged(document: str, tag: dict[str, Any]) -> str:
    """A line: the document with one more key, which names the case."""
    unclosed = document.removesuffix("}\n")
    return unclosed + ',"survey":' + json.dumps(tag, separators=(",", ":")) + "}\n"


@contextlib.contextmanager
def open_journal(path: files.PathLike) -> Iterator[Journal]:
    """No other survey can have it meanwhile. The lock is a file of its own, since the journal may be replaced."""
    from filelock import FileLock, Timeout

    files.check_writable(path)
    target = Path(os.path.realpath(path))
    lock = target.with_name(f".{target.name[:_LONGEST_NAME]}.lock")
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(FileLock(lock, timeout=0))
            stack.callback(_remove, lock)
        except Timeout:
            raise InputError(
                f"another survey is writing {files.label(path)}: wait for it, or name another file"
            ) from None
        except OSError as error:
            if target.is_file() or not target.exists():  # A device needs no lock.
                raise InputError(f"cannot write beside {files.label(path)}: {error.strerror}") from None
        yield stack.enter_context(contextlib.closing(Journal(path)))


def _remove(lock: Path) -> None:
    with contextlib.suppress(OSError):  # On Windows the library removes it.
        lock.unlink()


class Journal:
    """The open file. Read its `entries` and `mend_the_end` before the first `append`."""

    def __init__(self, path: files.PathLike) -> None:
        self.name = files.label(path)
        self._path = path
        self._end = 0  # Of the last whole line.
        self._lacks_newline = False
        self._open()

    def _open(self) -> None:
        try:
            self._file = open(self._path, "a+b", buffering=0)  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot write {self.name}: {error.strerror}") from None

    def close(self) -> None:
        self._file.close()

    def entries(self) -> Iterator[Entry]:
        """Each line that is there. Only a last line that was cut short is passed over."""
        end = 0
        for number, line in enumerate(self._lines(), 1):
            if line.strip():
                document = _parsed(line)
                if document is None and _is_cut_short(line):
                    break
                if not _is_a_case(document):
                    raise self.refusal(f"line {number} of {self.name} is damaged, or is no part of a survey")
                yield _entry(end, line, document)
            end += len(line)
            self._lacks_newline = not line.endswith(b"\n")
        self._end = end

    def entry_at(self, offset: int) -> Entry:
        with open(self._file.fileno(), "rb", closefd=False) as reader:
            reader.seek(offset)
            line = reader.readline()
        return _entry(offset, line, json.loads(line))

    def refusal(self, cause: str) -> InputError:
        return InputError(f"{cause}. It is left as it is: name another file")

    def mend_the_end(self) -> None:
        """Undo what a crash did to the last line."""
        self._keep_whole_lines()
        if self._lacks_newline:
            self.append("\n")
            self._lacks_newline = False

    def rewrite(self, lines: Iterable[str]) -> list[int]:
        """Put these lines in place of all the old ones at one stroke, so that a crash leaves either.

        Returns their offsets.
        """
        offsets = [0]
        with files.writing(self._path) as draft:
            for line in lines:
                offsets.append(offsets[-1] + draft.write(line.encode()))
            self.close()  # Windows cannot replace an open file.
        self._open()
        self._end = offsets.pop()
        self._lacks_newline = False
        return offsets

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


def _entry(offset: int, line: bytes, document: dict[str, Any]) -> Entry:
    return Entry(offset, line.decode().removesuffix("\n") + "\n", document)


def _is_cut_short(line: bytes) -> bool:
    """An unfinished last line may be dropped only if a survey could have written it."""
    start = line.strip(b"\0")[: len(_OPENING)]  # A crash can leave zeros where data should be.
    return not line.endswith(b"\n") and _OPENING.startswith(start)


def _parsed(line: bytes) -> Any:
    """The line's JSON, or None."""
    try:
        return json.loads(line.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        return None


def _is_a_case(document: Any) -> bool:
    if not isinstance(document, dict) or not isinstance(document.get("status"), str):
        return False
    tag = document.get("survey")
    return isinstance(tag, dict) and type(tag.get("case")) is int and 0 <= tag["case"] <= sys.maxsize
