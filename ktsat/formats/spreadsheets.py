"""Writing for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet would run such a text, or drop its first character. A negative number is harmless.
_LIKE_A_FORMULA = re.compile(r"(?!-[0-9]+$)[=+\-@'\s]")
# Whatever a spreadsheet parts its cells by, such a text stays in one without quotes.
_ONE_WORD = re.compile(r"[\w.-]+")


def csv_line(row: Iterable[object]) -> str:
    return ",".join("" if value is None else csv_cell(str(value)) for value in row) + "\n"


def csv_cell(text: str) -> str:
    """An apostrophe makes a spreadsheet take it as text."""
    if _LIKE_A_FORMULA.match(text):
        text = "'" + text
    if _ONE_WORD.fullmatch(text):
        return text
    quoted = io.StringIO()
    csv.writer(quoted, quoting=csv.QUOTE_ALL, lineterminator="").writerow([text])
    return quoted.getvalue()
