"""Breaks off downloads that will not become a page: media, bodies that trickle, and robots.txt beyond its limit."""

import logging
from dataclasses import dataclass
from time import monotonic
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadTimeoutError, StopDownload
from scrapy.http import Headers

from navspider.middlewares.base import Middleware, is_the_crawls_choice
from navspider.middlewares.exchange import crawl_request_of
from navspider.middlewares.failures import GivenUp
from navspider.middlewares.robots_rules import MAX_ROBOTS_BYTES

logger = logging.getLogger(__name__)

# The sitemap protocol's own limit; at the pace that pages must keep, it takes this much longer.
MAX_SITEMAP_BYTES = 50 * 1024 * 1024
SITEMAP_TIME_FACTOR = 5

_MEDIA_TYPES = (b"video/", b"audio/", b"image/", b"font/", b"application/pdf", b"application/zip")
# Markup in any encoding, and gzip, as sitemaps come.
_WANTED_STARTS = (b"<", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"\x1f\x8b")
_CONTROL_BYTES = bytes([*range(9), *range(14, 27), *range(28, 32)])
# One in ten random bytes is a control code; text has next to none.
MAX_CONTROL_SHARE = 0.04
_SAMPLE_BYTES = 1024

# Slower than a modem of 1990, after time enough for a slow server to get going.
MIN_BYTES_PER_SECOND = 200
PATIENCE_SECONDS = 10.0


@dataclass(slots=True)
class _Body:
    began: float
    compressed: bool
    size: int = 0
    given_up: str = ""


class DownloadLimitsMiddleware(Middleware):
    """Scrapy itself enforces DOWNLOAD_MAXSIZE, before and after decompression, and DOWNLOAD_TIMEOUT."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._timeout = crawler.settings.getfloat("DOWNLOAD_TIMEOUT")
        page_bytes = crawler.settings.getint("DOWNLOAD_MAXSIZE")
        self._sitemap_bytes = page_bytes and max(page_bytes, MAX_SITEMAP_BYTES)
        self._bodies: WeakKeyDictionary[Request, _Body] = WeakKeyDictionary()
        crawler.signals.connect(self._headers_received, signals.headers_received)
        crawler.signals.connect(self._bytes_received, signals.bytes_received)

    def process_request(self, request: Request) -> None:
        if _is_for_sitemap(request):
            request.meta["download_maxsize"] = self._sitemap_bytes
            request.meta["download_timeout"] = self._timeout * SITEMAP_TIME_FACTOR
        elif request.meta.get("is_robotstxt_request"):
            request.meta["download_maxsize"] = self._sitemap_bytes  # its beginning counts, however long it is

    def process_exception(self, request: Request, exception: Exception) -> None:
        """A server that answered, and then sent too much or too slowly, would do the same again."""
        body = self._bodies.pop(request, None)
        if body and isinstance(exception, DownloadTimeoutError):
            body.given_up = "response too slow"
        if body and body.given_up:
            self.crawler.stats.inc_value(f"navspider/given_up/{body.given_up}")
            logger.debug("Broke off the download of %r: %s", request.url, body.given_up)
            raise GivenUp(body.given_up) from exception

    def _headers_received(self, headers: Headers, request: Request) -> None:
        is_media = is_media_type(headers.get(b"Content-Type") or b"")
        # A packed sitemap may come as application/zip.
        if is_media and is_the_crawls_choice(request) and not _is_for_sitemap(request):
            logger.debug("Not downloading the body of %r: it is a media file", request.url)
            raise StopDownload(fail=False)
        self._bodies[request] = _Body(monotonic(), b"Content-Encoding" in headers)

    def _bytes_received(self, data: bytes, request: Request) -> None:
        if (body := self._bodies.get(request)) is None:
            return
        if not body.size and not body.compressed and is_the_crawls_choice(request) and is_binary(data):
            body.given_up = "not a web page"
        body.size += len(data)
        if is_trickling(body.size, monotonic() - body.began):
            body.given_up = "response too slow"
        if body.given_up:
            raise StopDownload(fail=True)
        if body.size > MAX_ROBOTS_BYTES and request.meta.get("is_robotstxt_request"):
            raise StopDownload(fail=False)


def _is_for_sitemap(request: Request) -> bool:
    planned = crawl_request_of(request)
    return planned is not None and "sitemap" in planned.group


def is_media_type(content_type: bytes) -> bool:
    return content_type.lower().startswith(_MEDIA_TYPES)


def is_binary(beginning: bytes) -> bool:
    sample = beginning[:_SAMPLE_BYTES]
    if sample.lstrip(b"\0 \t\r\n").startswith(_WANTED_STARTS):
        return False
    return len(sample) - len(sample.translate(None, _CONTROL_BYTES)) > MAX_CONTROL_SHARE * _SAMPLE_BYTES


def is_trickling(size: int, seconds: float) -> bool:
    return seconds > PATIENCE_SECONDS and size < MIN_BYTES_PER_SECOND * seconds
