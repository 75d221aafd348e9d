"""Reads the start or example URLs of an argument: a list, or the name of a file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from navspider.errors import UserError
from navspider.options.addresses import BETWEEN_ADDRESSES, PADDING, Address, read_address
from navspider.options.url_files import file_addresses

# A missing file with one of these endings is not taken for a domain.
_FILE_ENDING = re.compile(r"\.(?:txt|csv|tsv|lst|list|urls|jsonl?|ndjson|xls[mx]?|ods)$", re.IGNORECASE)


def read_addresses(argument: str, given: str | Iterable[str]) -> list[Address]:
    """Every entry of a list or of the file that it names, the faulty ones too."""
    if not isinstance(given, str):
        return [read_address(text, argument) for text in given]
    given = given.strip()
    with suppress(OSError, RuntimeError, ValueError):  # too long or too odd for a path
        if (path := Path(given).expanduser()).exists() and not path.is_dir():
            return file_addresses(path)
    looks_like_path = given.startswith(("/", "./", "../", "~")) or _FILE_ENDING.search(given)
    if looks_like_path and "://" not in given:
        raise UserError(f"{argument} names the file {given}, but there is no such file (from {Path.cwd()}).")
    texts = (text.strip(PADDING) for text in BETWEEN_ADDRESSES.split(given))
    return [read_address(text, argument) for text in texts if text]
