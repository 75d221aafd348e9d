"""Reads the URLs in an Excel workbook."""

import re
import warnings
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

from navspider.errors import UserError
from navspider.options.addresses import Address
from navspider.options.url_tables import Row, table_addresses

if TYPE_CHECKING:
    from openpyxl.worksheet.worksheet import Worksheet

# About 200,000 rows of five cells. In memory, a workbook takes twenty times as much.
MAX_UNPACKED_BYTES = 50_000_000

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LINK_FORMULA = re.compile(r'=\s*HYPERLINK\(\s*"([^"]+)"\s*[,;)]', re.IGNORECASE)
_WEB = ("http://", "https://")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _COMPOUND_FILE))


def workbook_addresses(path: Path, data: bytes) -> list[Address]:
    """Of every sheet that is not hidden."""
    _check(path, data)
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not needed here
            sheets = list(_sheets(path, data))
    except Exception as error:  # openpyxl has no error of its own for a damaged part
        raise UserError(f"{path} is a damaged workbook; open it and save it again, as .xlsx or CSV.") from error
    return [address for rows in sheets for address in table_addresses(rows)]


def _check(path: Path, data: bytes) -> None:
    if data.startswith(_COMPOUND_FILE):
        raise UserError(f"{path} is in Excel's old .xls format, or has a password; save it as plain .xlsx or as CSV.")
    try:
        parts = {part.filename: part.file_size for part in ZipFile(BytesIO(data)).infolist()}
    except (BadZipFile, ValueError, NotImplementedError):
        raise UserError(f"{path} is a damaged or half-copied workbook; save it again, as .xlsx or CSV.") from None
    if not any(name.startswith("xl/workbook") and name.endswith(".xml") for name in parts):
        kind = "an OpenDocument (.ods) file" if "content.xml" in parts else "no .xlsx workbook"
        raise UserError(f"{path} is {kind}; save it as .xlsx or as CSV.")
    if sum(size for name, size in parts.items() if not name.startswith("xl/media/")) > MAX_UNPACKED_BYTES:
        raise UserError(f"{path} holds more than {MAX_UNPACKED_BYTES // 10**6} MB of cells; save it as CSV.")


def _sheets(path: Path, data: bytes) -> Iterator[list[Row]]:
    """It is opened twice: one way gives what formulas came to, and the other the links behind the cells."""
    from openpyxl import load_workbook
    from openpyxl.cell.read_only import ReadOnlyCell

    results = load_workbook(BytesIO(data), read_only=True, data_only=True, keep_links=False)
    links = load_workbook(BytesIO(data), keep_links=False)
    for sheet in (sheet for sheet in links.worksheets if sheet.sheet_state == "visible"):
        shown, rows = results[sheet.title], []
        shown.reset_dimensions()  # some programs state them wrongly
        for number, row in enumerate(shown.iter_rows(), 1):
            cells = [
                _text(sheet, number, cell.column, cell.value) if isinstance(cell, ReadOnlyCell) else "" for cell in row
            ]
            if any(cells) and not cells[0].startswith("# "):
                rows.append((f"Row {number} of the sheet {sheet.title!r} in {path}", cells))
        yield rows


def _text(sheet: "Worksheet", row: int, column: int, value: object) -> str:
    """A URL that the cell shows goes before its link, which stays as it was when the text is typed over."""
    text, cell = "" if value is None else str(value).strip(), sheet.cell(row, column)
    formula = _LINK_FORMULA.match(cell.value) if isinstance(cell.value, str) else None
    link = formula[1] if formula else (text and cell.hyperlink and cell.hyperlink.target) or ""
    return link if link.lower().startswith(_WEB) and not text.lower().startswith(_WEB) else text
