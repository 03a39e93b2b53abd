"""What stands for a mask's file in the id of a survey."""

import codecs

from ktsat.core.errors import InputError, Undecided
from ktsat.formats import files
from ktsat.formats.content import PICTURE_HEADER, load_bytes, unfenced
from ktsat.formats.decoding import encoding_of
from ktsat.formats.spreadsheets import is_workbook


def fingerprint(path: files.PathLike) -> str:
    """Stored surveys hold a hash of this, so it must stay as it is, however the file is understood."""
    try:
        data = load_bytes(path)
    except (InputError, Undecided) as error:
        return repr(InputError(str(error)))
    if is_workbook(data) or PICTURE_HEADER.match(data):
        return repr(data)
    encoding = encoding_of(data)
    if encoding is None and data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return repr(InputError("the text is cut short or is not utf-16: save it as UTF-8"))
    if encoding is None:
        return repr(data)
    if not encoding.startswith("utf"):
        encoding = "cp1252"
    return repr(unfenced(data.decode(encoding, "replace")))
