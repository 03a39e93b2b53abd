"""Saving a long count, and going on with it. docs/formats.md describes the file."""

from __future__ import annotations

import json
import os
import time
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.core.errors import InputError
from ktsat.core.problem import Problem
from ktsat.formats import files
from ktsat.formats.document import problem_fields

FORMAT = "ktsat-checkpoint/1"
_INTERVAL = 10.0  # Seconds at least between two saves; more, where saving is slow.


class Checkpoint:
    """A count is a few named parts. This keeps those that are finished, and the state of the one in hand."""

    def __init__(self, path: files.PathLike | None, problem: Problem) -> None:
        self.path = path
        self.part = ""
        self._header: dict[str, Any] = {"format": FORMAT, "finished": {}, "part": None, "state": {}}
        self._arrays: dict[str, Array] = {}
        self._due, self._unsaved = 0.0, False
        if path is None:
            return
        self._header["problem"] = problem_fields(problem)
        files.check_writable(path)
        if os.path.exists(path):
            self._load(path)
            self._due = time.monotonic() + _INTERVAL
        else:
            self.offer({}, {})

    def finished(self, part: str) -> int | None:
        digits = self._header["finished"].get(part)
        return None if digits is None else int(digits, 16)

    def finish(self, count: int) -> None:
        self._header["finished"][self.part] = hex(count)
        if self._header["part"] == self.part:
            self.offer({}, {})
        self._unsaved = True

    def resume(self) -> tuple[dict[str, Any], dict[str, Array]]:
        if self._header["part"] != self.part:
            return {}, {}
        return self._header["state"], dict(self._arrays)

    def offer(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        """Note a state to go on from. The arrays must not change afterwards."""
        if self.path is not None:
            self._header |= {"part": self.part, "state": state, "arrays": list(arrays)}
            self._arrays, self._unsaved = arrays, True
            if time.monotonic() >= self._due:
                self.save()

    def save(self) -> None:
        if self.path is not None and self._unsaved:
            began = time.monotonic()
            header = np.frombuffer(json.dumps(self._header).encode(), dtype=np.uint8)
            with files.writing(self.path) as file:
                np.savez(file, header=header, **self._arrays)  # type: ignore[arg-type]
            self._due, self._unsaved = (
                time.monotonic() + max(_INTERVAL, 5 * (time.monotonic() - began)),
                False,
            )

    def _load(self, path: files.PathLike) -> None:
        name, cure = files.label(path), "It is left as it is: name another file, or delete it"
        try:
            with open(path, "rb") as file, np.load(file) as archive:  # Reading verifies each member's CRC.
                header = json.loads(archive["header"].tobytes())
                same = (header["format"], header["problem"]) == (FORMAT, self._header["problem"])
                self._arrays = {key: archive[key] for key in header["arrays"] if same}
        except MemoryError:
            raise
        except Exception:  # zipfile, NumPy and JSON each fail in their own ways.
            raise InputError(f"{name} is damaged, or is no ktsat checkpoint. {cure}") from None
        if not same:
            whose = "another question" if header["format"] == FORMAT else "a newer ktsat"
            raise InputError(f"{name} is the checkpoint of {whose}. {cure}")
        self._header = header
