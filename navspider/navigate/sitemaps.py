"""Reads the URLs in a sitemap or a sitemap index."""

import re
import zlib
from dataclasses import dataclass
from html import unescape
from itertools import islice

from navspider.page.urls import resolve

# The protocol's own limits are 50 MB and 50,000 URLs; some sites pass them a little.
MAX_BYTES = 64 * 2**20
MAX_URLS = 200_000
_ROOT = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex)\b")
# Not an XML parser, because a truncated or badly escaped sitemap still names good URLs.
_LOCATION = re.compile(rb"<(?!image:|video:)(?:\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[([^<\]]*)|([^<]*))")
_ENTITY = re.compile(r"&#?\w+;")


@dataclass(frozen=True)
class Sitemap:
    urls: list[str]
    is_index: bool


def read_sitemap(body: bytes, url: str) -> Sitemap | None:
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
        except zlib.error:
            return None
    root = _ROOT.search(body, 0, 4096)
    if not root:
        return None
    written = ((found[1] or found[2] or b"").decode(errors="replace") for found in _LOCATION.finditer(body))
    # Only whole entities: a bare `&copy=1` is a query parameter.
    hrefs = (_ENTITY.sub(lambda entity: unescape(entity[0]), text).strip() for text in islice(written, MAX_URLS))
    return Sitemap([found for href in hrefs if href and (found := resolve(url, href))], root[1] == b"sitemapindex")
