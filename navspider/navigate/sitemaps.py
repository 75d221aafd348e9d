"""Reads the URLs in a sitemap, in each form that the protocol allows: XML, an index, RSS, Atom and plain text."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from html import unescape
from itertools import islice

from navspider.page.encoding import without_bom
from navspider.page.urls import resolve

# The protocol's own limits are 50 MB and 50,000 URLs; some sites pass them a little.
MAX_BYTES = 64 * 2**20
MAX_URLS = 200_000
# The form shows within so many bytes, even after a comment or a script's warning.
BEGINNING = 4096
GZIP = b"\x1f\x8b"

_ROOT = re.compile(rb"<(?:\w{1,20}:)?(urlset|sitemapindex)\b")
_FEED_ROOT = re.compile(rb"<(?:rss\s[^<>]*version|rss>|(?:atom:)?feed\s[^<>]*xmlns|rdf:RDF\s[^<>]*/rss/)")
_URL_LINE = re.compile(rb"^[ \t]*+(https?://[^\s<>]++)[ \t]*+$", re.IGNORECASE | re.MULTILINE)
# Not an XML parser, because a truncated or badly escaped sitemap still names good URLs.
_TEXT = rb"\s*+(?:<!\[CDATA\[([^<\]]*)|([^<]*))"
_LOCATION = re.compile(rb"<(?!image:|video:)(?:\w{1,20}:)?loc>" + _TEXT)
_ENTRY = re.compile(rb"<(?:atom:)?(?:item|entry)[\s>]")
_RSS_LINK = re.compile(rb"<(?:g:)?link>" + _TEXT)  # `g:` in a shop's feed for Google
_RSS_PERMALINK = re.compile(rb"""<guid(?:\s+isPermaLink=["']true["'])?>(?=\s*+(?:<!\[CDATA\[)?http)""" + _TEXT)
_ATOM_LINK = re.compile(
    rb"""<(?:atom:)?link(?![^<>]*\srel=["'](?!alternate))[^<>]*?\shref=(?:"([^"<]*)|'([^'<]*))""",
)
_ENTITY = re.compile(r"&#?\w+;")


@dataclass(frozen=True)
class Sitemap:
    urls: list[str]
    is_index: bool
    # RSS, Atom or a list in text. It is a sitemap only where it is named as one: any blog links to its feed.
    is_feed: bool = False


def is_sitemap(body: bytes) -> bool:
    """By its beginning, in any of the forms. What is packed counts as one."""
    start = without_bom(body[:BEGINNING])
    return start.startswith(GZIP) or bool(_ROOT.search(start) or _FEED_ROOT.search(start)) or _is_url_list(start)


def read_sitemap(body: bytes, url: str) -> Sitemap | None:
    if body.startswith(GZIP):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_BYTES)
        except zlib.error:
            return None
    body = without_bom(body)
    if root := _ROOT.search(body, 0, BEGINNING):
        return Sitemap(_resolved(url, map(_value, _LOCATION.finditer(body))), root[1] == b"sitemapindex")
    if _FEED_ROOT.search(body, 0, BEGINNING):
        return Sitemap(_resolved(url, _entry_links(body)), is_index=False, is_feed=True)
    if _is_url_list(body[:BEGINNING]):
        lines = _URL_LINE.finditer(body.replace(b"\r", b"\n"))
        return Sitemap(_resolved(url, (line[1] for line in lines)), is_index=False, is_feed=True)
    return None


def _is_url_list(start: bytes) -> bool:
    """Most of its lines are a URL and nothing else."""
    lines = [line for line in start.splitlines() if line.strip() and not line.startswith(b"#")]
    return 2 * sum(bool(_URL_LINE.match(line)) for line in lines) > len(lines)


def _entry_links(feed: bytes) -> Iterator[bytes]:
    """Each entry's own page: not its comments or its media, and not the feed's home page."""
    for entry in _ENTRY.split(feed, MAX_URLS)[1:]:
        if link := _RSS_LINK.search(entry) or _RSS_PERMALINK.search(entry) or _ATOM_LINK.search(entry):
            yield _value(link)


def _value(found: re.Match[bytes]) -> bytes:
    return found[1] or found[2] or b""


def _resolved(base: str, written: Iterable[bytes]) -> list[str]:
    texts = (text.decode(errors="replace") for text in islice(written, MAX_URLS))
    # Only whole entities: a bare `&copy=1` is a query parameter.
    hrefs = (_ENTITY.sub(lambda entity: unescape(entity[0]), text).strip() for text in texts)
    return [url for href in hrefs if href and (url := resolve(base, href))]
