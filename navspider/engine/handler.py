"""Scrapy's download handler, made to read what a browser reads, with each host's TLS settings made once."""

from functools import lru_cache
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response

from navspider.engine.compat import tls_context, tls_policy, use_response_parser
from navspider.engine.response_parser import BadResponse, ResponseParser
from navspider.engine.trust_roots import fallback_roots
from navspider.middlewares.failures import GivenUp

# As many as are crawled at a time by default. Each holds its own copy of the trusted certificates.
REMEMBERED_HOSTS = 32


class HttpHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        use_response_parser(self, ResponseParser)
        self._verifies = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        # Scrapy makes the settings for every request, and reads the trusted certificates for every connection.
        policy = tls_policy(self)
        self._usual_tls = policy.creatorForNetloc
        policy.creatorForNetloc = lru_cache(REMEMBERED_HOSTS)(self._tls)

    async def download_request(self, request: Request) -> Response:
        try:
            return await super().download_request(request)
        except DownloadFailedError as error:
            for reason in getattr(error.__cause__, "reasons", ()):
                if isinstance(reason.value, BadResponse):  # asking again would bring the same
                    raise GivenUp(str(reason.value)) from error
            raise

    def _tls(self, hostname: bytes, port: int) -> Any:
        creator = self._usual_tls(hostname, port)
        if self._verifies and (roots := fallback_roots()):
            tls_context(creator).load_verify_locations(roots)
        return creator
