"""Reads the status line and the headers of an HTTP/1 response as leniently as a browser does."""

import re

from navspider.engine.compat import ResponseParserBase

# Chromium's limit.
MAX_HEAD_BYTES = 256 * 1024

_TOO_LONG = f"response headers over {MAX_HEAD_BYTES // 1024} KiB"
_STATUS_LINE = re.compile(rb".{0,4}?HTTP(?:/(\d)(?:\.(\d))?)?\S*\s*(\d{3})?", re.IGNORECASE)
_TOKEN = re.compile(rb"[!#$%&'*+.^_`|~0-9A-Za-z-]+")
_LENGTH = re.compile(rb"\d{1,18}")
_COMPRESSION = re.compile(rb"gzip|deflate|br|zstd|compress", re.IGNORECASE)


class BadResponse(Exception):
    """No browser would read it either. The message says why, in a few words."""


def tidy_status_line(line: bytes) -> bytes:
    """Without its reason phrase. A line that has no status means 200."""
    found = _STATUS_LINE.match(line)
    if not found:
        raise BadResponse("not an HTTP response")
    version = b"1.0" if found.group(1, 2) == (b"1", b"0") else b"1.1"
    return b"HTTP/%s %s" % (version, found[3] or b"200")


def tidy_header(name: bytes, value: bytes) -> tuple[bytes, bytes] | None:
    """None for one that a browser ignores."""
    name = name.strip().lower()
    if name == b"content-length":
        return (name, value) if all(_LENGTH.fullmatch(part.strip()) for part in value.split(b",")) else None
    if name == b"transfer-encoding":
        return (name, b"chunked") if b"chunked" in value.lower() else None
    if name == b"content-encoding" and not _COMPRESSION.search(value):  # "none", or a character set
        return None
    return (name, value) if _TOKEN.fullmatch(name) else None


class ResponseParser(ResponseParserBase):
    MAX_LENGTH = MAX_HEAD_BYTES
    _head_bytes = 0
    _has_a_header = False

    def lineReceived(self, line: bytes) -> None:
        self._head_bytes += len(line) + 1
        if self._head_bytes > MAX_HEAD_BYTES:
            raise BadResponse(_TOO_LONG)
        if self.state == "STATUS":
            self._has_a_header = False
            if line.strip():
                super().lineReceived(tidy_status_line(line))
        elif self._has_a_header:
            super().lineReceived(line)
        else:  # the first header continues nothing, however it is indented
            self._has_a_header = True
            super().lineReceived(line.lstrip(b" \t"))

    def lineLengthExceeded(self, line: bytes) -> None:
        raise BadResponse(_TOO_LONG)

    def headerReceived(self, name: bytes, value: bytes) -> None:
        if header := tidy_header(name, value):
            super().headerReceived(*header)  # type: ignore[no-untyped-call]

    def allHeadersReceived(self) -> None:
        if not self.connHeaders.hasHeader(b"Transfer-Encoding"):
            lengths = self.connHeaders.getRawHeaders(b"Content-Length", [])
            if len({int(part) for length in lengths for part in length.split(b",")}) > 1:
                raise BadResponse("conflicting Content-Length headers")
        super().allHeadersReceived()  # type: ignore[no-untyped-call]
