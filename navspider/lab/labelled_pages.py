"""Reads folders of labelled pages, and splits them by domain."""

import json
import lzma
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from navspider.errors import UserError
from navspider.page.urls import registered_domain, site_of

Labelled = dict[str, Any]
FOLDS = 5


def labelled_files(folders: Iterable[Path]) -> list[Path]:
    return [
        path for folder in folders for ending in ("jsonl", "jsonl.xz") for path in sorted(folder.glob(f"*.{ending}"))
    ]


def labelled_pages(folders: Iterable[Path]) -> Iterator[Labelled]:
    """Each line's object, which has at least `url` and `html`, with the name of its file under `file`."""
    for path in labelled_files(folders):
        with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8-sig") as lines:
            try:
                for number, line in enumerate(lines, 1):
                    if line.strip():
                        yield {**_parsed(line, f"{path}, line {number}"), "file": path.name.partition(".")[0]}
            except (UnicodeError, lzma.LZMAError, EOFError) as error:
                raise UserError(f"{path} is not JSON Lines in UTF-8: {error}.") from error


def _parsed(line: str, where: str) -> Labelled:
    try:
        row = json.loads(line)
    except ValueError as error:
        raise UserError(f"{where} is not JSON: {error}.") from error
    if not isinstance(row, dict) or not all(isinstance(row.get(key), str) for key in ("url", "html")):
        raise UserError(f"{where} is not an object with 'url' and 'html'.")
    return row


def domain_of(url: str) -> str:
    return registered_domain(site_of(url))


def fold_of(url: str) -> int:
    """All pages of a registered domain share a fold. Nobody tunes to fold 0."""
    return crc32(domain_of(url).encode()) % FOLDS
