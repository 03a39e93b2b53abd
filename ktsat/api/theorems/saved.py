"""A theorem's file, which is written as the search goes and from which a later search goes on."""

from __future__ import annotations

import json
import os

from ktsat.core.errors import InputError
from ktsat.formats import files
from ktsat.formats.document import document_text
from ktsat.tasks.theorems.findings import Subject
from ktsat.tasks.theorems.paths import Stored
from ktsat.tasks.theorems.theorem import Theorem, opened_theorem
from ktsat.theorem_checker import FORMAT, Claim
from ktsat.verifying.theorems import subject_of


def earlier_theorem(path: files.PathLike, subject: Subject) -> Theorem | None:
    """The verified theorem in the file, if there is a file. One that holds anything else is refused."""
    files.check_writable(path)
    if not os.path.isfile(path) or os.path.getsize(path) == 0:
        return None
    with files.reading(path) as file:
        text = files.read_rest(file)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _refusal(path, "it is not a ktsat theorem")
    try:
        theorem = opened_theorem(document)
    except InputError as error:
        raise _refusal(path, str(error).rstrip(".")) from None
    claim = Claim(document)
    if Subject(claim.leap, claim.closed, claim.rows) != subject:
        boards = "all rectangles" if claim.rows is None else f"{claim.rows} x n"
        raise _refusal(path, f"it holds another theorem, on {subject_of(claim)} of {boards}")
    return theorem


def _refusal(path: files.PathLike, why: str) -> InputError:
    return InputError(
        f"cannot go on from {files.label(path)}: {why}. Choose another name, or remove the file"
    )


def save_draft(path: files.PathLike, document: Stored) -> None:
    """Each part was checked when it was found. The whole is checked whenever the file is opened."""
    with files.writing(path) as file:
        file.write(json.dumps(document, separators=(",", ":")).encode() + b"\n")


def save_theorem(path: files.PathLike, theorem: Theorem) -> None:
    with files.writing(path) as file:
        file.writelines(piece.encode() for piece in document_text(theorem))
