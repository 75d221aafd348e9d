"""What the settings say of the feeds' files, and what earlier processes have left in them."""

import glob
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import Any

from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from w3lib.url import file_uri_to_path

from navspider.runs.job.output import Feeds

LINE_FORMATS = ("jsonlines", "jsonl", "jl", "csv")
TAIL_BYTES = 1 << 16  # read at a time, looking for a line's end

_PLACEHOLDER = re.compile(r"%\([^)]+\)[-+ #0]*\d*(?:\.\d+)?[a-zA-Z]")
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]+:")  # one letter is a Windows drive


@dataclass(frozen=True)
class Feed:
    uri: str  # with its placeholders
    options: Mapping[str, Any]

    @property
    def path(self) -> str:
        return local_path(self.uri)

    @property
    def can_flush(self) -> bool:
        return bool(self.path) and self.options["format"] in LINE_FORMATS and not self.options.get("postprocessing")

    @property
    def appends(self) -> bool:
        """Batches go on in further files. Any other name with a time in it starts a file that must be whole."""
        has_time = "%(time)" in self.uri or "%(batch_time)" in self.uri
        if has_time or not self.path:
            return bool(self.path and self.options["batch_item_count"])
        return self.options.get("mode") in ("append", None) and not self.options.get("overwrite")

    def earlier_files(self) -> list[Path]:
        pattern = "*".join(map(glob.escape, _PLACEHOLDER.split(self.path)))
        paths = map(Path, glob.glob(pattern) if self.appends else ())
        return [path for path in paths if path.is_file() and path.stat().st_size]

    def mend_last_line(self) -> None:
        """A kill or a full disk may have cut it short, and the next record would be lost in it."""
        is_utf8 = (self.options["encoding"] or "utf-8").lower().startswith(("utf-8", "utf8"))
        is_ours = all(name.startswith("%(batch_") for name in _PLACEHOLDER.findall(self.uri))  # and no other job's
        for path in self.earlier_files() if self.can_flush and is_utf8 and is_ours else ():
            is_csv = self.options["format"] == "csv"
            with path.open("r+b") as file:
                file.seek(-1, os.SEEK_END)
                if file.read() == b"\n":
                    continue
                start, line = _last_line(path, b"\r\n" if is_csv else b"\n")
                if is_csv:
                    file.write(b'"' * (line.count(b'"') % 2) + b"\r\n")
                elif line.startswith(b"{") and not _is_json(line):
                    file.truncate(start)
                else:
                    file.write(b"\n")


def local_path(uri: str) -> str:
    """Empty unless it is a local file."""
    if uri.startswith("file:"):
        return file_uri_to_path(uri)
    return "" if _SCHEME.match(uri) else os.path.abspath(uri)


def feeds_in(settings: BaseSettings) -> list[Feed]:
    return [
        Feed(str(uri), feed_complete_default_values_from_settings(options, settings, str(uri)))
        for uri, options in settings.getdict("FEEDS").items()
    ]


def read_feeds(settings: BaseSettings) -> Feeds:
    if not (feeds := feeds_in(settings)):
        return Feeds()
    paths = "\n".join(sorted(feed.path for feed in feeds))  # not the URIs, which may hold a password
    return Feeds(
        name=blake2b(os.fsencode(paths), digest_size=8).hexdigest(),
        can_flush=all(feed.can_flush for feed in feeds),
        appends=all(feed.appends for feed in feeds),
        has_earlier=all(feed.earlier_files() for feed in feeds),
    )


def _last_line(path: Path, ending: bytes) -> tuple[int, bytes]:
    """Where it starts, and its bytes."""
    start, tail = path.stat().st_size, b""
    with path.open("rb") as file:
        while start and ending not in tail:
            start = file.seek(max(0, start - max(TAIL_BYTES, len(tail))))
            tail = file.read()
    line = tail.rpartition(ending)[2]
    return start + len(tail) - len(line), line


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True
