"""Finds the URL in each row of a table, whatever kind of file it is from."""

import re
from collections.abc import Iterator

from navspider.options.addresses import ADDRESS, PADDING, Address, read_address

Row = tuple[str, list[str]]  # where it is, and its cells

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


def url_column(header: list[str]) -> int | None:
    names = [name.strip(PADDING) for name in header]
    return next((n for pattern in _URL_COLUMNS for n, name in enumerate(names) if pattern.fullmatch(name)), None)


def addresses_in(cells: list[str]) -> list[str]:
    """Whole URLs first: a shop's name can look like a domain. Pictures last."""
    addresses = [text for cell in cells if ADDRESS.fullmatch(text := cell.strip(PADDING + "\r\n"))]
    return sorted(addresses, key=lambda text: (bool(_PICTURE.search(text)), "://" not in text))


def row_address(where: str, cells: list[str], column: int | None, shown: str = "") -> Address:
    """`shown` stands for a row without an address."""
    typed = addresses_in(cells if column is None else cells[column : column + 1])
    return read_address(typed[0] if typed else shown or ", ".join(filter(None, cells)), where)


def table_addresses(rows: list[Row]) -> Iterator[Address]:
    """None if no row has one. Rows above a header, or above the first address, are titles."""
    headers = (n for n, (_, cells) in enumerate(rows) if url_column(cells) is not None and not addresses_in(cells))
    start = next(headers, -1) + 1
    first = next((n for n in range(start, len(rows)) if addresses_in(rows[n][1])), len(rows))
    column = url_column(rows[start - 1][1]) if start else None
    return (row_address(where, cells, column) for where, cells in rows[first:])
