"""What stands for a mask's file in the id of a survey."""

from ktsat.core.errors import InputError, Undecided
from ktsat.formats import files
from ktsat.formats.content import PICTURE_HEADER, load_bytes
from ktsat.formats.decoding import encoding_of, is_text
from ktsat.formats.fences import bare_document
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
    if not is_text(data, encoding):
        return repr(data)
    if encoding == "utf-16" and len(data) % 2 == 1:
        return repr(InputError("the text is cut short or is not utf-16: save it as UTF-8"))
    if not encoding.startswith("utf"):
        encoding = "cp1252"
    return repr(bare_document(data.decode(encoding.removesuffix("-sig"), "replace").replace("\0", "")))
