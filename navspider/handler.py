"""Scrapy's HTTPS handler, with each host's TLS settings made once."""

from functools import lru_cache

from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler

# As many as are crawled at a time by default. Each holds its own copy of the trusted certificates.
REMEMBERED_HOSTS = 32


class HttpsHandler(HTTP11DownloadHandler):
    """Scrapy makes the settings for every request, and reads the trusted certificates for every connection."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        policy = self._contextFactory
        policy.creatorForNetloc = lru_cache(REMEMBERED_HOSTS)(policy.creatorForNetloc)  # type: ignore[method-assign]
