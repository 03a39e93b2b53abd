"""What stands for a mask's file in the id of a survey."""

from ktsat.core.errors import InputError, Undecided
from ktsat.formats import files
from ktsat.formats.content import load_content


def fingerprint(path: files.PathLike) -> str:
    """Stored surveys hold a hash of this, so it must never change for a given file."""
    try:
        return repr(load_content(path, None).body)
    except (InputError, Undecided) as error:
        return repr(InputError(str(error)))
