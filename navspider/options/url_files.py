"""Reads the URLs in a file, as people save it."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from w3lib.encoding import html_to_unicode

from navspider.errors import UserError
from navspider.options.addresses import BETWEEN_ADDRESSES, PADDING, SCHEME, Address, read_address
from navspider.options.url_json import is_json, json_addresses
from navspider.options.url_tables import addresses_in, row_address, url_column
from navspider.options.url_workbooks import is_workbook, workbook_addresses

MAX_FILE_BYTES = 200_000_000  # about two million URLs
MAX_ROW_LINES = 200  # of a table row whose cells hold line breaks

_WHOLE_URL = re.compile(rf"{SCHEME}[^/,;|\s]+/(?:[^,;|\s]\S*|,)")
# Also the fence around a list that was copied from a chat or a wiki. The line stays, to keep the numbers right.
_COMMENT = re.compile(r"(?<![^\r\n]) *(?:#|//(?![\w-]+\.\w)|```)[^\r\n]*")
_DELIMITERS = "\t;,|"


def file_addresses(path: Path) -> list[Address]:
    data = _bytes(path)
    if is_workbook(data):
        addresses = workbook_addresses(path, data)
    else:
        text = _COMMENT.sub("", _text(path, data))
        addresses = json_addresses(path, text) if is_json(path, text) else list(_text_addresses(path, text))
    if not addresses:
        raise UserError(f"{path} has no URL or domain in it; put one on each line.")
    return addresses


def _text_addresses(path: Path, text: str) -> Iterator[Address]:
    lines = [
        (f"Line {number} of {path}", line)
        for number, raw in enumerate(text.splitlines(), 1)
        if (line := raw.strip(" ")).strip(_DELIMITERS + PADDING)
    ]
    first = next((n for n, (_, line) in enumerate(lines) if addresses_in(re.split(f"[{_DELIMITERS}]", line))), None)
    if first is None:
        return
    # The first URL may stand in the second line of a row, so a header that names its column is looked for.
    named = (n + 1 for n in reversed(range(first)) if _names_the_urls(lines[n][1]))
    first = next(named, first) if lines[first][1].count('"') % 2 else first
    header = lines[first - 1][1] if first else ""  # anything above it is a title
    delimiter = _delimiter(header, [line for _, line in lines[first : first + 50]])
    column = _url_column(header, delimiter) if delimiter else None
    for where, line in _rows(lines[first:], delimiter) if delimiter else lines[first:]:
        if delimiter:
            yield row_address(where, _cells(line, delimiter), column, line)
        else:
            typed = addresses_in(BETWEEN_ADDRESSES.split(line.partition(" #")[0]))
            yield from (read_address(one, where) for one in typed or [line])


def _names_the_urls(line: str) -> bool:
    return any(_url_column(line, mark) is not None for mark in _DELIMITERS)


def _url_column(header: str, delimiter: str) -> int | None:
    return url_column(_cells(header, delimiter))


def _rows(lines: list[tuple[str, str]], delimiter: str) -> Iterator[tuple[str, str]]:
    """A quoted cell may hold line breaks. A quote that is never closed must not swallow the rows below it."""
    start = 0
    while start < len(lines):
        where, line = lines[start]
        length = 1
        if '"' in line:
            following = (lines[n][1] for n in range(start, min(start + MAX_ROW_LINES, len(lines))))
            reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
            with suppress(csv.Error):
                next(reader)
                length = reader.line_num
        yield where, " ".join(text for _, text in lines[start : start + length])
        start += length


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB; split it into several jobs.")
    return data


def _text(path: Path, data: bytes) -> str:
    text = html_to_unicode(None, data)[1]
    if "\0" in text:
        raise UserError(f"{path} is not a text file; save it as CSV or text in UTF-8, with one URL on each line.")
    return text


def _delimiter(header: str, rows: list[str]) -> str | None:
    """None for a plain list, whose URLs may well hold commas."""
    for mark in _DELIMITERS:
        if mark in header and any(mark in row for row in rows) and _url_column(header, mark) is not None:
            return mark
    for mark in _DELIMITERS:
        if all(mark in row for row in rows):
            if mark in header:
                return mark
            if len(rows) > 1 and not any(_WHOLE_URL.fullmatch(row) and row.count("://") == 1 for row in rows):
                return mark
    return None


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
