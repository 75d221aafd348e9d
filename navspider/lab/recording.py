"""Reads a recorded site: a folder with a WARC of responses and, if someone has labelled it, `truth.json`."""

import json
import lzma
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from scrapy.http import Headers, Response
from w3lib.url import canonicalize_url
from warcio.archiveiterator import ArchiveIterator
from warcio.exceptions import ArchiveLoadFailed
from warcio.statusandheaders import StatusAndHeadersParser

from navspider.errors import UserError
from navspider.middlewares.exchange import crawl_response_of
from navspider.runs.site.messages import CrawlResponse, read_headers

ARCHIVES = ("*.warc", "*.warc.gz", "*.warc.xz")


@dataclass(frozen=True, slots=True)
class Recorded:
    status: int
    headers: dict[str, str]
    body: bytes


class Recording:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.name = folder.resolve().name

    @cached_property
    def truth(self) -> dict[str, Any]:
        path = self.folder / "truth.json"
        try:
            return dict(json.loads(path.read_bytes())) if path.exists() else {}
        except (ValueError, TypeError) as error:
            raise UserError(f"{path} is not a JSON object: {error}.") from error

    @cached_property
    def responses(self) -> dict[str, Recorded]:
        """By URL, in the order of recording."""
        found = {}
        for path in _archives(self.folder):
            with (lzma.open if path.suffix == ".xz" else open)(path, "rb") as stream:
                try:
                    for record in _records(stream):
                        if record.rec_type == "response" and record.http_headers:
                            found[record.rec_headers["WARC-Target-URI"]] = Recorded(
                                int(record.http_headers.get_statuscode()),
                                _headers(record.http_headers.headers),
                                record.content_stream().read(),
                            )
                except (ArchiveLoadFailed, lzma.LZMAError, EOFError) as error:
                    raise UserError(f"{path} is not a whole WARC file.") from error
        if not found:
            raise UserError(f"{self.folder} holds no recorded responses.")
        return found

    def recorded_url(self, url: str) -> str | None:
        """A server answers however a query is ordered or escaped."""
        return url if url in self.responses else self._respelled.get(canonicalize_url(url))

    def reply(self, url: str) -> CrawlResponse:
        """A URL that was not recorded gets a 404."""
        recorded = self.responses.get(self.recorded_url(url) or "", Recorded(404, {}, b""))
        return crawl_response_of(Response(url, recorded.status, recorded.headers, recorded.body))

    @cached_property
    def _respelled(self) -> dict[str, str]:
        return {canonicalize_url(url): url for url in reversed(self.responses)}


class _BytewiseParser(StatusAndHeadersParser):  # type: ignore[misc]
    """warcio guesses each header's encoding, after which its bytes cannot be told."""

    @staticmethod
    def decode_header(line: bytes) -> str:
        return line.decode("ascii", "surrogateescape")


def _records(stream: object) -> Any:
    records = ArchiveIterator(stream)
    records.loader.http_parser = _BytewiseParser(records.loader.HTTP_TYPES, verify=False)
    return records


def _headers(lines: list[tuple[str, str]]) -> dict[str, str]:
    headers = Headers()
    for line in lines:
        headers.appendlist(*(part.encode("ascii", "surrogateescape") for part in line))
    return read_headers(headers.items())


def _archives(folder: Path) -> list[Path]:
    return sorted(path for pattern in ARCHIVES for path in folder.glob(pattern))


def recording_folders(folders: Iterable[Path]) -> list[Path]:
    """Those of the folders, and of their subfolders, that are recordings."""
    return [path for folder in folders for path in (folder, *sorted(folder.glob("*/"))) if _archives(path)]


def recordings_in(folders: Iterable[Path], leave_out: Collection[str] = ()) -> Iterator[Recording]:
    return (Recording(folder) for folder in recording_folders(folders) if folder.name not in leave_out)
