"""Saving a long count, and going on with it. docs/formats.md describes the file."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ktsat.core.board import Array
from ktsat.formats import files
from ktsat.runtime.errors import InputError

FORMAT = "ktsat-checkpoint/1"
SEARCH, SWEEP, SUBSETS = "search", "sweep", "subsets"  # The methods that a state can name.

_INTERVAL = 10.0  # Seconds at least between two saves.
_WORK_PER_SAVE = 5  # Where saving is slow, the count goes on for so many times as long as a save took.
_CURE = "It is left as it is: name another file, or delete it"


class Checkpoint:
    """A count is a few named parts. This keeps those that are finished, and the state of the one in hand."""

    def __init__(self) -> None:
        self.path: files.PathLike | None = None
        self._part = ""
        self._header: dict[str, Any] = {"format": FORMAT, "finished": {}, "part": None, "state": {}}
        self._arrays: dict[str, Array] = {}
        self._save_due = 0.0
        self._unsaved = False

    def keep_in(self, path: files.PathLike, question: dict[str, Any]) -> None:
        """Go on from this file, or else begin it. It must belong to this question."""
        files.check_writable(path)
        self.path = path
        self._header["problem"] = question
        if os.path.exists(path):
            self._load(path)
            self._save_due = time.monotonic() + _INTERVAL
        else:
            self.offer({}, {})

    def count_part(self, part: str, count: Callable[[], int]) -> int:
        """The count of a part, which is worked out only if it is not finished."""
        finished = self._header["finished"]
        if part not in finished:
            self._part = part
            finished[part] = hex(count())
            self._unsaved = True
            if self._header["part"] == part:
                self.offer({}, {})
        return int(finished[part], 16)

    def resume(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """What was last offered for the part in hand. Both are empty if it has not been begun."""
        if self._header["part"] != self._part:
            return {}, {}
        return self._header["state"], dict(self._arrays)

    @property
    def method(self) -> str | None:
        """The method by which the part in hand was begun, if it was."""
        state, _ = self.resume()
        return state.get("method")

    def offer(self, state: dict[str, Any], arrays: dict[str, Array]) -> None:
        """Note a state to go on from. The arrays must not change afterwards."""
        if self.path is None:
            return
        self._header |= {"part": self._part, "state": state, "arrays": list(arrays)}
        self._arrays = arrays
        self._unsaved = True
        if time.monotonic() >= self._save_due:
            self.save()

    def save(self) -> None:
        if self.path is None or not self._unsaved:
            return
        began = time.monotonic()
        header = np.frombuffer(json.dumps(self._header).encode(), dtype=np.uint8)
        with files.writing(self.path) as file:
            np.savez(file, header=header, **self._arrays)  # type: ignore[arg-type]
        ended = time.monotonic()
        self._save_due = ended + max(_INTERVAL, _WORK_PER_SAVE * (ended - began))
        self._unsaved = False

    def _load(self, path: files.PathLike) -> None:
        name = files.label(path)
        try:
            with open(path, "rb") as file, np.load(file) as archive:  # Reading verifies each member's CRC.
                header = json.loads(archive["header"].tobytes())
                stranger = self._other_owner(header)
                if stranger is None:
                    self._arrays = {key: archive[key] for key in header["arrays"]}
        except MemoryError:
            raise
        except Exception:  # zipfile, NumPy and JSON each fail in their own ways.
            raise InputError(f"{name} is damaged, or is no ktsat checkpoint. {_CURE}") from None
        if stranger is not None:
            raise InputError(f"{name} is the checkpoint of {stranger}. {_CURE}")
        self._header = header

    def _other_owner(self, header: dict[str, Any]) -> str | None:
        """Whose checkpoint this is, unless it is this count's."""
        if header["format"] != FORMAT:
            return "a newer ktsat"
        if header["problem"] != self._header["problem"]:
            return "another question"
        return None
