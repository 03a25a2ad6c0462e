"""The cells of an Excel workbook, as the text that its CSV would hold."""

import io
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from ...errors import InputError
from ...mappings.limits import SHEET_ROWS
from .files import File

_REMEDY = "Save it again as .xlsx with no password, or as CSV."

Rows = Iterator[tuple[int, list[str]]]


def sheets(file: File) -> Iterator[tuple[str, Rows]]:
    """The name and numbered rows of each visible sheet. A formula gives the value last saved with it."""
    with file.explaining("workbook", _REMEDY), warnings.catch_warnings(action="ignore"):
        content = io.BytesIO(file.zip_content())
        book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            yield sheet.title, _rows(file, sheet)
        else:
            file.progress.note(f"Skipped sheet {sheet.title} of {file}: hidden.")


def _rows(file: File, sheet: Any) -> Rows:
    # Some programs state a wrong size for the sheet, which would cut it short.
    sheet.reset_dimensions()
    with file.explaining("workbook", _REMEDY):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > SHEET_ROWS:
                raise InputError(f"{file}: over the limit of {SHEET_ROWS:,} rows a sheet. Save it as CSV.")
            yield number, [_text(value) for value in values]


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return unescape(value).replace("\r\n", "\n")
        case datetime() if value.time() == time.min:
            return value.date().isoformat()
        case date():
            return value.isoformat()
        case float():
            return f"{value:.15g}"
        case _:
            return str(value)
