"""The ways in which a call can end without an answer."""

from ktsat.runtime.dialect import as_typed

OUT_OF_TIME = "The time limit ran out first. A longer --time-limit may settle it."
OUT_OF_MEMORY = "Memory ran out first. Try a smaller board, or a machine with more memory."


class _ForTheUser(Exception):
    """Its message is written with flags, which a Python user reads as keywords."""

    def __str__(self) -> str:
        return as_typed(super().__str__())


class InputError(_ForTheUser, ValueError):
    """The question or a file is at fault. The message names the cause and, where there is one, the cure."""

    def __init__(self, cause: str = "", cure: str | None = None) -> None:
        """A cure that names a flag comes apart from the cause, where a live board can meet it."""
        super().__init__(cause if cure is None else f"{cause}: {cure}")
        self.cause = cause


class UnclearMarks(InputError):
    """A file's marks do not say which cells are squares. --square and --hole would settle that."""


class Undecided(_ForTheUser):
    """Time or memory ran out. This never says anything about the board."""


class Bug(RuntimeError):
    """ktsat caught itself out: an engine gave an answer that its checks reject."""


class PictureWarning(_ForTheUser, UserWarning):
    """A picture was written, but is not quite what was asked for."""


def why_undecided(stop: Undecided | MemoryError) -> str:
    """The reason to give with the status "unknown"."""
    if isinstance(stop, Undecided):
        return str(stop)
    return OUT_OF_MEMORY
