"""Scrapy's download handler, made to read what a browser reads, with each host's TLS settings made once."""

import os
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import certifi
from OpenSSL import SSL, crypto
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.exceptions import DownloadFailedError
from scrapy.http import Response

from navspider.engine.compat import tls_context, tls_policy, use_response_parser
from navspider.engine.response_parser import BadResponse, ResponseParser
from navspider.middlewares.failures import GivenUp

# As many as are crawled at a time by default. Each holds its own copy of the trusted certificates.
REMEMBERED_HOSTS = 32

_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----")


class HttpHandler(HTTP11DownloadHandler):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        use_response_parser(self, ResponseParser)
        self._verifies = crawler.settings.getbool("DOWNLOAD_VERIFY_CERTIFICATES")
        # Scrapy makes the settings for every request, and reads the trusted certificates for every connection,
        # which costs as much as crawling two pages.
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


@cache
def fallback_roots() -> str | None:
    """The path of certifi's roots, if the user has named none and OpenSSL finds none of the usual ones.

    It finds none on Windows, and on macOS without Homebrew.
    """
    if any(map(_holds_something, ("SSL_CERT_FILE", "SSL_CERT_DIR"))):
        return None
    context = SSL.Context(SSL.TLS_CLIENT_METHOD)
    context.set_default_verify_paths()
    store, bundle = context.get_cert_store(), certifi.where()
    roots = _CERTIFICATE.finditer(Path(bundle).read_bytes())
    return None if store and any(_trusts(store, root[0]) for root in roots) else bundle


def _holds_something(variable: str) -> bool:
    paths = [Path(path) for path in os.environ.get(variable, "").split(os.pathsep) if path]
    return any(any(path.glob("*")) if path.is_dir() else path.is_file() and path.stat().st_size for path in paths)


def _trusts(store: crypto.X509Store, root: bytes) -> bool:
    """A store cannot be listed: it reads a folder's certificates only as they are needed."""
    try:
        crypto.X509StoreContext(store, crypto.load_certificate(crypto.FILETYPE_PEM, root)).verify_certificate()
    except crypto.X509StoreContextError:
        return False
    return True
