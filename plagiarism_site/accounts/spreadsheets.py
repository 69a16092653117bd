"""Reads a workbook or a CSV file into rows of text, each cell as its maker saw it."""

import csv
import io
import re
import warnings
import zipfile
from dataclasses import dataclass
from typing import Any

from files.errors import UserError, gettext_noop
from files.readers import plain
from files.readers.sniffing import ZIP_SIGNATURES

MAX_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 40 * 2**20
MAX_ROWS = 25_000
MAX_COLUMNS = 100

TOO_LARGE = gettext_noop("The list is too large. Split it into lists of at most 20,000 people.")
UNREADABLE = gettext_noop(
    "The file could not be read as a list. In Excel or WPS, save it as .xlsx or CSV without a password."
)
_DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Sheet:
    """The first of `rows` is row 1 as Excel numbers them. A CSV file is one sheet with no name."""

    name: str
    rows: list[list[str]]


def read_sheets(data: bytes) -> list[Sheet]:
    if len(data) > MAX_BYTES:
        raise UserError(TOO_LARGE)
    return _workbook(data) if data.startswith(ZIP_SIGNATURES) else [_csv(data)]


def _csv(data: bytes) -> Sheet:
    try:
        text = plain.tidy(plain.decode(data))
    except UserError as error:
        raise UserError(UNREADABLE) from error
    if text.count("\n") > MAX_ROWS:
        raise UserError(TOO_LARGE)
    # Titles and notes mislead `csv.Sniffer`. The delimiter is the one that stands on most lines.
    lines = text.split("\n", 200)[:200]
    delimiter = max(_DELIMITERS, key=lambda mark: sum(mark in line for line in lines))
    try:
        rows = list(csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise UserError(UNREADABLE) from error
    return Sheet("", [row[:MAX_COLUMNS] for row in rows])


def _workbook(data: bytes) -> list[Sheet]:
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_UNPACKED_BYTES:
            raise UserError(TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):
            book = load_workbook(io.BytesIO(data), data_only=True, keep_links=False)
        return [_worksheet(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except UserError:
        raise
    except Exception as error:  # openpyxl has no error of its own for a damaged file.
        raise UserError(UNREADABLE) from error


def _worksheet(sheet: Any) -> Sheet:
    # `iter_rows` would make a cell for every blank of a sheet that is formatted to its last row.
    shown = {at: _shown(cell) for at, cell in sheet._cells.items() if cell.value is not None and at[1] <= MAX_COLUMNS}
    height, width = (max((at[axis] for at in shown), default=0) for axis in (0, 1))
    if height > MAX_ROWS:
        raise UserError(TOO_LARGE)
    # A class's name is often merged down its column.
    for merged in sheet.merged_cells.ranges:
        if merged.min_col == merged.max_col:
            top = shown.get((merged.min_row, merged.min_col), "")
            shown |= {(row, merged.min_col): top for row in range(merged.min_row, min(merged.max_row, height) + 1)}
    rows = [[shown.get((row, column), "") for column in range(1, width + 1)] for row in range(1, height + 1)]
    return Sheet(sheet.title, rows)


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if abs(value) >= 10**15:
        # Excel keeps 15 digits, so the rest are lost. This form is refused as an identifier.
        return f"{value:E}"
    if value != int(value):
        return str(value)
    padded = re.fullmatch(r"(0+)(_.)?", cell.number_format.split(";")[0])
    return str(int(value)).zfill(len(padded[1]) if padded else 0)
