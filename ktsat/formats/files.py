"""Files in and out. A file is written whole or not at all, and one of many entries keeps those that are whole."""

from __future__ import annotations

import contextlib
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from ktsat.runtime.errors import InputError
from ktsat.runtime.memory import need_memory

PathLike = str | os.PathLike[str]

_BLOCK = 1 << 24  # Bytes.
_COPIES = 4  # Reading holds a file about so many times over: as blocks, bytes, text and lines.


def label(path: PathLike) -> str:
    """A file's name, safe to print on one line."""
    name = os.fspath(path)
    if name == "-":
        return "standard input"
    return name if name.isprintable() else ascii(name)


@contextlib.contextmanager
def reading(path: PathLike) -> Iterator[BinaryIO]:
    """The open file, or standard input for "-". Any failure to read it is an `InputError`."""
    try:
        if os.fspath(path) == "-":
            if sys.stdin is None:
                raise InputError("standard input is closed")
            yield sys.stdin.buffer
        else:
            with open(path, "rb") as file:
                yield file
    except FileNotFoundError:
        raise InputError(
            f"there is no file {label(path)}: check its name, or give a size such as 8x8"
        ) from None
    except IsADirectoryError:
        raise InputError(f"{label(path)} is a folder: name a file in it") from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot read {label(path)}: {error.strerror or error}") from None


def read_rest(file: BinaryIO, start: bytes = b"") -> bytes:
    """All of a file whose `start` has been read. One that never ends is refused before memory runs out."""
    blocks = [start]
    while block := file.read(_BLOCK):
        blocks.append(block)
        need_memory(_COPIES * _BLOCK * len(blocks), "Reading this file", "Is it the right one?")
    return b"".join(blocks)


def check_writable(path: PathLike) -> None:
    """Fail before the work, not after it."""
    target = Path(os.path.realpath(path))
    if os.path.isdir(target):
        raise InputError(f"cannot write {label(path)}: it is a folder")
    if not os.path.isdir(target.parent):
        raise InputError(f"cannot write {label(path)}: its folder does not exist")
    changed = target if os.path.exists(target) else target.parent
    if not os.access(changed, os.W_OK):
        raise InputError(f"cannot write {label(path)}: permission denied")


def is_same(path: PathLike, other: PathLike) -> bool:
    """Whether two names lead to one file, be it there yet or not."""
    if os.path.exists(path) and os.path.exists(other):
        return os.path.samefile(path, other)
    return os.path.normcase(os.path.realpath(path)) == os.path.normcase(os.path.realpath(other))


def _unwritable(path: PathLike, error: OSError) -> InputError:
    return InputError(f"cannot write {label(path)}: {error.strerror or error}")


@contextlib.contextmanager
def writing(path: PathLike) -> Iterator[BinaryIO]:
    """A draft beside the file, which takes the file's place once it is whole."""
    check_writable(path)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".ktsat-{os.urandom(6).hex()}.part")
    try:
        if target.exists() and not target.is_file():  # A device or a pipe must not be replaced.
            with open(target, "wb") as file:
                yield file
            return
        with open(draft, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


class Entries:
    """A file that grows by whole entries, such as lines or grids."""

    def __init__(self, file: BinaryIO) -> None:
        self.count = 0
        self._file = file
        self._end = 0  # Of the last whole entry.

    def add(self, pieces: Iterable[str]) -> None:
        length = 0
        for piece in pieces:
            length += self._file.write(piece.encode(errors="backslashreplace"))
        self._end += length
        self.count += 1

    def cut_what_is_unfinished(self) -> None:
        if self._file.seekable():
            self._file.truncate(self._end)


@contextlib.contextmanager
def collecting(path: PathLike) -> Iterator[Entries]:
    """As `writing`. But whatever cuts the work short, such as Ctrl-C, the file keeps the entries so far.

    If there are none, it is left as it was.
    """
    stop = None
    with writing(path) as file:
        entries = Entries(file)
        try:
            yield entries
        except BaseException as error:
            if entries.count == 0:
                raise
            entries.cut_what_is_unfinished()
            stop = error
    if stop is not None:
        raise stop
