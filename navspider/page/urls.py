"""Resolves and takes apart URLs the way a browser does."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING
from urllib.parse import quote

from ada_url import join_url

if TYPE_CHECKING:
    from tldextract import TLDExtract

_WEB = ("http://", "https://")
FROM_ROOT = ("/", *_WEB)
_FROM_FOLDER = re.compile(r"[\w.-]++(?:[/?]|\Z)", re.ASCII)
# A path and query that a browser sends as they are written. Most are, and this test costs a tenth of parsing them.
_PLAIN_PATH = re.compile(r"(?:[\w~-][\w.~+,%-]*+/?)*+(?:\?[\w.~=&%+,;/:-]+)?", re.ASCII)


def resolve(base: str, href: str, encoding: str = "utf-8") -> str | None:
    """The absolute http(s) URL without its fragment, or None if there is none."""
    # Menus repeat on every page: with only the part of the base that they need, they are found in the cache.
    if href.startswith(FROM_ROOT):
        return _joined(_root_of(origin_of(base)), href, encoding)
    if _FROM_FOLDER.match(href):
        return _joined(_folder_of(base), href, encoding)
    return None if href.startswith(("javascript:", "mailto:", "tel:")) else _parsed(base, href, encoding)


@lru_cache(maxsize=20_000)
def _joined(folder: str, href: str, encoding: str) -> str | None:
    rest = href.partition("#")[0]
    start = next(filter(rest.startswith, (folder, "/", "./")), "")
    is_plain = folder and _PLAIN_PATH.fullmatch(rest, len(start))
    return folder + rest[len(start) :] if is_plain else _parsed(folder, href, encoding)


@lru_cache(maxsize=256)
def _root_of(origin: str) -> str:
    return _parsed(origin, "/") or ""


@lru_cache(maxsize=16)
def _folder_of(base: str) -> str:
    return _parsed(base, ".") or ""


def _parsed(base: str, href: str, encoding: str = "utf-8") -> str | None:
    if not href.isascii() and "?" in href:
        # Browsers send a query in the page's own encoding, and a path in UTF-8.
        path, _, query = href.partition("?")
        sent_as = "utf-8" if encoding.startswith(("utf-16", "utf-32")) else encoding
        href = f"{path}?{quote(query, bytes(range(128)), sent_as, 'xmlcharrefreplace')}"
    try:
        url: str = join_url(base, href)
    except ValueError:
        try:
            url = join_url(href, href)
        except ValueError:
            return None
    return url.partition("#")[0] if url.startswith(_WEB) else None


@lru_cache(maxsize=256)
def origin_of(url: str) -> str:
    """`https://shop.example:8443` of a resolved URL."""
    end = url.find("/", len("https://"))
    return url if end < 0 else url[:end]


@lru_cache(maxsize=256)
def site_of(url: str) -> str:
    """The host and port of a resolved URL, without `www.`."""
    return origin_of(url).partition("://")[2].rpartition("@")[2].removeprefix("www.")


@lru_cache(maxsize=10_000)
def registered_domain(host: str) -> str:
    """`example.co.uk` of `shop.example.co.uk`; for an unknown suffix, the last two labels."""
    parts = _suffix_list()(host)
    if parts.top_domain_under_public_suffix or parts.ipv4 or parts.ipv6:
        return parts.top_domain_under_public_suffix or parts.domain
    return ".".join(host.partition(":")[0].split(".")[-2:])


@cache
def _suffix_list() -> "TLDExtract":
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
