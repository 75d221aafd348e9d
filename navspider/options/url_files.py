"""Reads the URLs in a text file or a table, as people save them."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from w3lib.encoding import html_to_unicode

from navspider.errors import UserError
from navspider.options.addresses import ADDRESS, BETWEEN_ADDRESSES, PADDING, SCHEME, Address, read_address

MAX_FILE_BYTES = 200_000_000  # about two million URLs
MAX_ROW_LINES = 200  # of a table row whose cells hold line breaks

_WHOLE_URL = re.compile(rf"{SCHEME}[^/,;|\s]+/(?:[^,;|\s]\S*|,)")
# Names of the column with the URLs, the surest first.
_URL_COLUMNS = [
    re.compile(name, re.IGNORECASE)
    for name in (
        r"(?:start|product|item)[ _-]?(?:page[ _-]?)?(?:url|link|page)",
        r"(?:page[ _-]?)?(?:urls?|link|permalink)",
        r"(?:shop[ _-]?)?(?:urls?|link|website|domain)",
    )
]
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|\?)", re.IGNORECASE)
_DELIMITERS = "\t;,|"


def file_addresses(path: Path) -> Iterator[Address]:
    lines = [
        (f"Line {number} of {path}", line)
        for number, raw in enumerate(_text(path).splitlines(), 1)
        if (line := raw.strip(" ")).strip(_DELIMITERS + PADDING) and not line.startswith("#")
    ]
    first = next((n for n, (_, line) in enumerate(lines) if _addresses_in(re.split(f"[{_DELIMITERS}]", line))), None)
    if first is None:
        raise UserError(f"{path} has no URL or domain in it; put one on each line.")
    # The first URL may stand in the second line of a row, so a header that names its column is looked for.
    named = (n + 1 for n in reversed(range(first)) if _names_the_urls(lines[n][1]))
    first = next(named, first) if lines[first][1].count('"') % 2 else first
    header = lines[first - 1][1] if first else ""  # anything above it is a title
    delimiter = _delimiter(header, [line for _, line in lines[first : first + 50]])
    column = _url_column(header, delimiter) if delimiter else None
    for where, line in _rows(lines[first:], delimiter) if delimiter else lines[first:]:
        if delimiter:
            cells = _cells(line, delimiter)
            typed = _addresses_in(cells if column is None else cells[column : column + 1])[:1]
        else:
            typed = _addresses_in(BETWEEN_ADDRESSES.split(line.partition(" #")[0]))
        yield from (read_address(text, where) for text in typed or [line])


def _names_the_urls(line: str) -> bool:
    return any(_url_column(line, mark) is not None for mark in _DELIMITERS)


def _url_column(header: str, delimiter: str) -> int | None:
    names = [name.strip() for name in _cells(header, delimiter)]
    return next((n for pattern in _URL_COLUMNS for n, name in enumerate(names) if pattern.fullmatch(name)), None)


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


def _text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_BYTES:
        raise UserError(f"{path} is larger than {MAX_FILE_BYTES // 10**6} MB; split it into several jobs.")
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


def _addresses_in(cells: list[str]) -> list[str]:
    """Whole URLs first: a shop's name can look like a domain. Pictures last."""
    addresses = [text for cell in cells if ADDRESS.fullmatch(text := cell.strip(PADDING))]
    return sorted(addresses, key=lambda text: (bool(_PICTURE.search(text)), "://" not in text))
