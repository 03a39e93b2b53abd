"""The ways in which a call can end without an answer."""


class InputError(ValueError):
    """The question or a file is at fault. The message names the cause and, where there is one, the cure."""


class Undecided(Exception):
    """Time or memory ran out. This never says anything about the board."""


class Bug(RuntimeError):
    """ktsat caught itself out: an engine gave an answer that its checks reject."""
