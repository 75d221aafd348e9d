"""Puts a lenient response parser into Scrapy's connections. Neither Scrapy nor Twisted has a public way to."""

from collections.abc import Callable
from typing import Any, ClassVar

from scrapy.core.downloader.handlers.http11 import _BoundedHTTP11ClientFactory, _LenientHTTPClientParser
from scrapy.core.downloader.handlers.http11 import _TrackedHTTP11ClientProtocol as ScrapyProtocol
from twisted.web._newclient import STATUS
from twisted.web.http import _ChunkedTransferDecoder

from navspider.engine.response_head import MAX_HEAD_BYTES, BadResponse, check_lengths, tidy_header, tidy_status_line

_TOO_LONG = f"response headers over {MAX_HEAD_BYTES // 1024} KiB"


class _ChunkDecoder(_ChunkedTransferDecoder):
    """Takes spaces around a chunk's size, and a bare line feed for the end of a line."""

    def _dataReceived_CHUNK_LENGTH(self) -> bool:
        self._tidy_line(lambda line: line.partition(b";")[0].strip())
        return super()._dataReceived_CHUNK_LENGTH()

    def _dataReceived_CRLF(self) -> bool:
        self._tidy_line(bytearray.strip)
        return super()._dataReceived_CRLF()

    def _dataReceived_TRAILER(self) -> bool:
        self._tidy_line(bytearray.strip)
        return super()._dataReceived_TRAILER()

    def _tidy_line(self, tidy: Callable[[bytearray], bytearray]) -> None:
        if (end := self._buffer.find(b"\n")) >= 0:
            self._buffer[:end] = tidy(self._buffer[:end]) + b"\r"
            self._start = 0


class _Parser(_LenientHTTPClientParser):
    MAX_LENGTH = MAX_HEAD_BYTES
    _transferDecoders: ClassVar[dict[bytes, Any]] = {b"chunked": _ChunkDecoder}  # type: ignore[misc]
    _head_bytes = 0

    def lineReceived(self, line: bytes) -> None:
        self._head_bytes += len(line) + 1
        if self._head_bytes > MAX_HEAD_BYTES:
            raise BadResponse(_TOO_LONG)
        if self.state == STATUS:
            if line.strip():
                super().lineReceived(tidy_status_line(line))
        elif self._partialHeader is None:  # the first header continues nothing, however it is indented
            super().lineReceived(line.lstrip(b" \t"))
        else:
            super().lineReceived(line)

    def lineLengthExceeded(self, line: bytes) -> None:
        raise BadResponse(_TOO_LONG)

    def headerReceived(self, name: bytes, value: bytes) -> None:
        if header := tidy_header(name, value):
            super().headerReceived(*header)  # type: ignore[no-untyped-call]

    def allHeadersReceived(self) -> None:
        if not self.connHeaders.hasHeader(b"Transfer-Encoding"):
            check_lengths(list(self.connHeaders.getRawHeaders(b"Content-Length", [])))
        super().allHeadersReceived()  # type: ignore[no-untyped-call]


class _Protocol(ScrapyProtocol):
    def request(self, request: Any) -> Any:
        answered = super().request(request)
        self._parser.__class__ = _Parser  # as Scrapy puts its own parser in
        return answered


class LenientFactory(_BoundedHTTP11ClientFactory):
    def buildProtocol(self, addr: Any) -> ScrapyProtocol:
        protocol = super().buildProtocol(addr)
        protocol.__class__ = _Protocol
        return protocol
