"""Reads start and example URLs, from the command line or from a file as people save them."""

import csv
import ipaddress
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from w3lib.encoding import html_to_unicode

from navspider.errors import UserError
from navspider.page.urls import origin_of, resolve

MAX_FILE_BYTES = 200_000_000  # about two million URLs
MAX_ROW_LINES = 200  # of a table row whose cells hold line breaks

# A missing file with one of these endings is not taken for a domain.
_FILE_ENDINGS = (".txt", ".csv", ".tsv", ".lst", ".list", ".urls", ".json", ".jsonl", ".xls", ".xlsx", ".ods")
_SCHEME = r"[a-z][a-z0-9+.-]*://"
_HOST = r"(?:(?:[\w-]+\.)+[^\W\d_][\w-]+\.?|localhost|\d+\.\d+\.\d+\.\d+|\[[\da-f:]+\])(?::\d+)?"
_ADDRESS = re.compile(rf"{_SCHEME}.*|{_HOST}(?:[/?#].*)?", re.IGNORECASE)
# URLs may hold commas, so a comma separates only before a space, another address or the end.
_BETWEEN_ADDRESSES = re.compile(
    rf"[,;]*\s[\s,;]*|[,;]+(?=$|{_SCHEME}|{_HOST}(?<!\.html)(?<!\.htm)(?<!\.php)(?<!\.aspx)(?:$|[/,;]))", re.IGNORECASE
)
_WHOLE_URL = re.compile(rf"{_SCHEME}[^/,;|\s]+/(?:[^,;|\s]\S*|,)")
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
_PADDING = " \t\xa0\u200b\ufeff\"'<>“”‘’"


@dataclass(frozen=True)
class Address:
    typed: str
    url: str | None  # None: it is no address, and `problem` says why
    problem: str = ""


def read_addresses(argument: str, given: str | Iterable[str]) -> list[Address]:
    """Every entry of a list or of the file that it names, the faulty ones too."""
    if not isinstance(given, str):
        return [_address(text, argument) for text in given]
    given = given.strip()
    with suppress(OSError, RuntimeError, ValueError):  # too long or too odd for a path
        if (path := Path(given).expanduser()).exists() and not path.is_dir():
            return list(_file_addresses(path))
    looks_like_path = given.startswith(("/", "./", "../", "~")) or given.lower().endswith(_FILE_ENDINGS)
    if looks_like_path and "://" not in given:
        raise UserError(f"{argument} names the file {given}, but there is no such file (from {Path.cwd()}).")
    texts = (text.strip(_PADDING) for text in _BETWEEN_ADDRESSES.split(given))
    return [_address(text, argument) for text in texts if text]


def _address(typed: str, where: str) -> Address:
    url = _url(typed) if _ADDRESS.fullmatch(typed) else None
    if url is None:
        shown = typed.rpartition("@")[2][:80]
        return Address(typed, None, f"{where} has {shown!r}, which is neither an http(s) URL nor a domain.")
    if "@" in origin_of(url):
        problem = f"{where} has a URL with a login in it; give an Authorization header in NAVSPIDER_SITES instead."
        return Address(url.replace(origin_of(url).partition("://")[2].rpartition("@")[0], "...", 1), None, problem)
    return Address(typed, url)


def _url(typed: str) -> str | None:
    if not re.match(_SCHEME, typed, re.IGNORECASE):
        typed = f"{'http' if _is_local(typed) else 'https'}://{typed}"
    return resolve(typed, typed)


def _is_local(bare: str) -> bool:
    """Such hosts hardly ever have a certificate."""
    host = re.sub(r":\d+$", "", re.split(r"[/?#]", bare)[0]).strip("[]").lower()
    with suppress(ValueError):
        return bool(ipaddress.ip_address(host))
    return host == "localhost"


def _file_addresses(path: Path) -> Iterator[Address]:
    lines = [
        (f"Line {number} of {path}", line)
        for number, raw in enumerate(_text(path).splitlines(), 1)
        if (line := raw.strip(" ")).strip(_DELIMITERS + _PADDING) and not line.startswith("#")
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
            typed = _addresses_in(_BETWEEN_ADDRESSES.split(line.partition(" #")[0]))
        yield from (_address(text, where) for text in typed or [line])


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
    addresses = [text for cell in cells if _ADDRESS.fullmatch(text := cell.strip(_PADDING))]
    return sorted(addresses, key=lambda text: (bool(_PICTURE.search(text)), "://" not in text))
