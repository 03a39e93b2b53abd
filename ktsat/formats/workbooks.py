"""An .xlsx workbook as the text of a grid, which is then read like any CSV."""

from __future__ import annotations

import contextlib
import csv
import io
import itertools
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ktsat.core.board import Square
from ktsat.core.words import listed, quoted
from ktsat.formats.text import is_title
from ktsat.runtime.errors import InputError

Fills = dict[Square, str]  # A name for the colour of each filled cell.

_ENDS = ("S", "s", "E", "e")

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_MOST_UNPACKED = 200_000_000  # Bytes. That is several million cells.
_MOST_CELLS = 10_000_000  # Between the first and the last that hold something.
_WHITES = {("rgb", "FFFFFF"), ("theme", "0"), ("indexed", "1"), ("indexed", "9")}


@dataclass
class _Sheet:
    """The cells that hold something, by their row and column in the sheet."""

    title: str
    values: dict[Square, str] = field(default_factory=dict)
    fills: Fills = field(default_factory=dict)
    formulas: list[Square] = field(default_factory=list)


def is_workbook(data: bytes) -> bool:
    """Whether the file is packed as spreadsheets are."""
    return data.startswith((_ZIP, _OLD_OFFICE))


def workbook_text(data: bytes) -> tuple[str, str]:
    """The text of one sheet, and words that say which."""
    if data.startswith(_OLD_OFFICE):
        raise InputError(
            "this is an old .xls or Office file, or has a password: save it as plain .xlsx or CSV"
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            _check_archive(data)
            sheet, origin = _chosen_sheet(data)
            _fill_in_formulas(sheet, data)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The archive, its XML and openpyxl each fail in their own way.
        raise InputError(f"the workbook is damaged ({quoted(str(error))}): save it again as .xlsx") from None
    titles = _take_titles(sheet)
    cells, note = _with_fills(sheet.values, sheet.fills)
    if not cells:
        raise InputError(f"the open sheet holds words, but no grid ({origin})")
    if note is not None:
        origin += f"; {note}"
    return _as_text(cells, titles), origin


# From the archive to a sheet


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        unpacked = sum(member.file_size for member in archive.infolist())
    if "content.xml" in names:
        raise InputError("this is an OpenDocument file, such as .ods: save it as .xlsx or CSV")
    if not any(name.startswith("xl/") and name.endswith("workbook.xml") for name in names):
        raise InputError(
            "this is a ZIP archive, but no .xlsx workbook: unpack it, or save it as .xlsx or CSV"
        )
    if unpacked > _MOST_UNPACKED:
        raise InputError(
            f"the workbook is past the limit of {_MOST_UNPACKED:,} bytes unpacked: save it as CSV"
        )


@contextlib.contextmanager
def _opened(data: bytes, computed: bool) -> Iterator[Any]:
    from openpyxl import load_workbook

    with contextlib.closing(load_workbook(io.BytesIO(data), read_only=True, data_only=computed)) as book:
        yield book


def _chosen_sheet(data: bytes) -> tuple[_Sheet, str]:
    """The sheet that was open when it was saved; or if that is empty, the first that is not."""
    with _opened(data, computed=False) as book:
        visible = [each for each in book.worksheets if each.sheet_state == "visible"]
        for worksheet in sorted(visible, key=lambda each: each is not book.active):
            sheet = _cells_of(worksheet)
            if not sheet.values and not sheet.fills:
                continue
            origin = f"sheet {quoted(sheet.title)}"
            if others := [quoted(each.title) for each in visible if each is not worksheet]:
                cure = "save the workbook with that one open"
                origin += f" of {len(visible)}; for {listed(others, 'or', most=4)}, {cure}"
            return sheet, origin
    raise InputError("the workbook has no values and no filled cells")


def _check_extent(rows: int, cols: int) -> None:
    if rows * cols > _MOST_CELLS:
        raise InputError(
            f"the sheet's cells span {rows:,} rows and {cols:,} columns, past the limit of {_MOST_CELLS:,} cells: "
            "clear any stray cell far from the grid, or save a large board as text"
        )


def _cells_of(worksheet: Any) -> _Sheet:
    from openpyxl.cell.read_only import EMPTY_CELL

    if worksheet.max_row and worksheet.max_column:
        _check_extent(
            worksheet.max_row - worksheet.min_row + 1, worksheet.max_column - worksheet.min_column + 1
        )
    worksheet.reset_dimensions()  # Some programs state them too small.
    sheet = _Sheet(worksheet.title)
    for row in worksheet.iter_rows():
        for cell in row:
            if cell is EMPTY_CELL:
                continue
            place = (cell.row, cell.column)
            if text := _text_of(cell.value):
                sheet.values[place] = text
            if cell.data_type == "f":
                sheet.formulas.append(place)
            if colour := _colour_of(cell):
                sheet.fills[place] = colour
    return sheet


def _text_of(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float) and float(value).is_integer():  # TRUE and FALSE too.
        return str(int(value))
    return " ".join(str(value).split())


def _colour_of(cell: Any) -> str | None:
    """A name for its fill. White looks like no fill, and so is none."""
    if not cell.has_style or cell.fill.fill_type is None:
        return None
    if cell.fill.fill_type != "solid":
        return str(cell.fill.fill_type)
    colour = cell.fill.fgColor
    value = str(colour.value).upper()[-6:]  # Without the opacity, which spreadsheets ignore.
    if (colour.type, value) in _WHITES and colour.tint >= 0:
        return None
    return f"{colour.type} {value} {colour.tint}"


def _fill_in_formulas(sheet: _Sheet, data: bytes) -> None:
    """Put in each formula's place the value that was saved with it."""
    if not sheet.formulas:
        return
    with _opened(data, computed=True) as book:
        computed = _cells_of(book[sheet.title]).values
    if not any(place in computed for place in sheet.formulas):
        raise InputError("the sheet's formulas have no values: open it in a spreadsheet program, and save it")
    sheet.values = computed


# What filled cells mean


def _with_fills(values: dict[Square, str], fills: Fills) -> tuple[dict[Square, str], str | None]:
    """The cells, with `#` and `.` where only a fill tells squares from holes; and a note if it does."""
    bare = {place: colour for place, colour in fills.items() if place not in values}
    if not bare or _speak_for_themselves(list(values.values()), len(bare)):
        return values, None
    _refuse_unclear_colours(bare, fills)
    if values and not values.keys() & fills.keys():  # The clues stand on the plain cells.
        return _marked(values, fills, filled=".", plain="#"), "filled cells are '.'"
    return _marked(values, fills, filled="#", plain="."), "filled cells are '#'"


def _speak_for_themselves(texts: list[str], bare_cells: int) -> bool:
    """Whether the values hold marks or a whole tour, and not just clues and ends."""
    others = [text for text in texts if text not in _ENDS]
    if not all(text.isdecimal() for text in others):
        return True
    numbers = set(map(int, others))
    if len(numbers) < len(others):
        return True
    return len(numbers) > bare_cells and max(numbers) - min(numbers) + 1 == len(numbers)


def _refuse_unclear_colours(bare: Fills, fills: Fills) -> None:
    """One colour is a shape, and so are two that alternate as on a chessboard."""
    colours = set(bare.values())
    touching = [
        (colour, bare[beside])
        for (row, col), colour in bare.items()
        for beside in ((row + 1, col), (row, col + 1))
        if beside in bare
    ]
    alternate = len(colours) == 2 and all(one != other for one, other in touching)
    if len(colours) > 1 and not alternate:
        raise InputError(
            f"the sheet's empty cells are filled in {len(colours)} colours, and any could be a hole: "
            "fill only the squares, in one colour, or write 1 in each"
        )
    if _is_chequered(fills):
        raise InputError(
            "a chequered sheet is no mask, as its light squares look like holes: fill every square"
        )


def _is_chequered(fills: Fills) -> bool:
    """Whether the filled cells touch at corners throughout, and never at sides."""
    if any((row + 1, col) in fills or (row, col + 1) in fills for row, col in fills):
        return False
    corners = sum(1 for row, col in fills for side in (-1, 1) if (row + 1, col + side) in fills)
    return corners >= len(fills)


def _marked(values: dict[Square, str], fills: Fills, filled: str, plain: str) -> dict[Square, str]:
    places = [*values, *fills]
    rows = range(min(row for row, _ in places), max(row for row, _ in places) + 1)
    cols = range(min(col for _, col in places), max(col for _, col in places) + 1)
    _check_extent(len(rows), len(cols))
    marks = dict.fromkeys(fills, filled) | values
    return {place: marks.get(place, plain) for place in itertools.product(rows, cols)}


# From a sheet to text


def _take_titles(sheet: _Sheet) -> dict[int, str]:
    """Take out the rows with words above and below the grid, so that they do not shift or widen it."""
    rows: dict[int, list[str]] = {}
    for (row, _), text in sheet.values.items():
        rows.setdefault(row, []).append(text)
    worded = {row for row, texts in rows.items() if _is_a_title(texts)}
    others = {row for row, _ in [*sheet.values, *sheet.fills]} - worded
    inside = range(min(others, default=0), max(others, default=0))
    titles = {row: " ".join(rows[row]) for row in worded if row not in inside}
    sheet.values = {place: text for place, text in sheet.values.items() if place[0] not in titles}
    sheet.fills = {place: colour for place, colour in sheet.fills.items() if place[0] not in titles}
    return titles


def _is_a_title(texts: list[str]) -> bool:
    """A word at the end of a row of marks does not make it a title."""
    words = list(filter(is_title, texts))
    return 2 * len(words) >= len(texts)


def _as_text(cells: dict[Square, str], titles: dict[int, str]) -> str:
    """Line numbers are the sheet's row numbers. Empty columns at the left are dropped."""
    rows = range(min(row for row, _ in cells), max(row for row, _ in cells) + 1)
    cols = range(min(col for _, col in cells), max(col for _, col in cells) + 1)
    _check_extent(len(rows), len(cols))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in range(1, max([rows[-1], *titles]) + 1):
        if row in rows:
            writer.writerow([cells.get((row, col), "") for col in cols])
        else:
            text.write(titles.get(row, "") + "\n")
    return text.getvalue()
