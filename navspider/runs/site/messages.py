"""The crawl's own requests and responses, which are the same live and in a replay, and what their headers mean."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol
from urllib.parse import quote

from navspider.navigate.sitemaps import BEGINNING, is_sitemap
from navspider.page import Page
from navspider.page.encoding import without_bom
from navspider.page.urls import resolve

REDIRECT_STATUSES = (301, 302, 303, 307, 308)
PERMANENT_REDIRECTS = (301, 308)
MAX_REDIRECTS = 10
# The groups of requests that come from no link: an invented URL that tests for a trap, and one of the user's own code.
PROBE_GROUP, OWN_GROUP = "probe", "own"
# A page that refreshes later than this is meant to be read first.
MAX_REFRESH_SECONDS = 5
# HTML's "shared declarative refresh steps": `url=` and the quotes may be left out, and a space will do for the `;`.
_REFRESH = re.compile(
    r"""\s*+(?=[\d.])(\d{0,4})(?:\.[\d.]*+)?(?=[\s;,])\s*+[;,]?+\s*+(?:url\s*+=\s*+)?+(?:'([^']*)|"([^"]*)|(.*))""",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)
# These hold one value, so a repeated one is no list. The first counts.
_SINGLE = frozenset({"location", "refresh", "etag", "last-modified", "date", "retry-after"})
_ASCII = bytes(range(128))
_HTML_TYPE = re.compile(r"text/html|xhtml", re.IGNORECASE)
# What servers send when they do not know the type, or nothing that has the form of one.
_UNKNOWN_TYPE = re.compile(r"(?![\w.+-]+/[\w.+-])|application/(?:octet-stream|unknown)|unknown/", re.IGNORECASE)
# After any XML declaration and comments.
_DOCUMENT = re.compile(rb"(?:\s|<\?[^>]*+>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.DOTALL)
_COMMON_TAG = re.compile(rb"<(?:!doctype\s+html|html|head|body|meta|script|title|div|h1|table|a|p)[\s>]", re.I)


class RobotRules(Protocol):
    @property
    def sitemaps(self) -> list[str]: ...

    def allows(self, url: str) -> bool: ...


class Doubt(StrEnum):
    """Why a page that was not rendered may need to be."""

    BOX = "box"  # an empty box, which may be for anything
    BOX_AMONG_PICTURES = "box among pictures"  # which may be all that the page is for
    ASIDE = "aside"  # the cart's total on a page that is no product, or a product's related items
    GRID = "grid"  # an empty box that is named for products
    MORE = "more"  # a way to load more of its listing


@dataclass(slots=True, eq=False)
class CrawlRequest:
    """One GET. The downloader follows no redirect: it comes back as a response, and leads to another request."""

    url: str
    site: str  # the key of the site's Seed
    group: str = ""  # the link group that it comes from
    referer: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    chosen_by_user: bool = False  # a start or example URL, so it may have a private address
    is_followed: bool = False  # the user's code has asked for it, and gets its response
    may_wait: bool = False  # a page that may not need a browser is to come plain, with its `doubt`


@dataclass(frozen=True, slots=True)
class CrawlResponse:
    status: int = 0  # 0: there was no response
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case
    body: bytes = b""
    page: Page | None = None  # for HTML, whatever the status
    error: str | None = None  # why there was no response, in a few words: "DNS lookup failed"
    refusal: str | None = None  # or why no request was sent: "robots", "robots-unavailable", "crawl-delay", ...
    robots: RobotRules | None = None  # of the URL's origin, once they are known
    doubt: Doubt | None = None
    was_gain: bool = False  # a browser has added something of worth to the page

    @property
    def is_unanswered(self) -> bool:
        """The server gave no response, or no robots.txt to go by. A refusal of our own is not that."""
        return not self.status and self.refusal in (None, "robots-unavailable")

    @property
    def good_page(self) -> Page | None:
        return self.page if self.status == 200 else None


def redirect_of(url: str, response: CrawlResponse) -> str | None:
    if response.status in REDIRECT_STATUSES and "location" in response.headers:
        return resolve(url, response.headers["location"])
    if response.status != 200:
        return None
    page, location = response.page, None
    if href := _refresh_target(response.headers.get("refresh", "")):
        location = resolve(url, href)
    elif page and (href := _refresh_target(page.meta.get("refresh", ""))):
        # Inside <noscript> it only sends browsers without scripts to a notice.
        location = None if page.root.xpath("//noscript//meta[@http-equiv]") else page.resolve(href)
    return None if location == url else location


def _refresh_target(value: str) -> str | None:
    refresh = _REFRESH.match(value)
    if not refresh or int(refresh[1] or 0) > MAX_REFRESH_SECONDS:
        return None
    return (refresh[2] or refresh[3] or refresh[4] or "").strip()


def read_status(status: int) -> int:
    """203 is a 200 that has passed through a proxy."""
    return 200 if status == 203 else status


def read_headers(headers: Iterable[tuple[bytes, Sequence[bytes]]]) -> dict[str, str]:
    """One text for each name, in lower case."""
    found = {}
    for written, values in headers:
        name = written.decode("latin-1").lower()
        value = b", ".join(values[:1] if name in _SINGLE else values[-1:] if name == "content-type" else values)
        # A browser asks for the very bytes of a Location, whatever their encoding.
        found[name] = quote(value, _ASCII) if name == "location" else _text(value)
    return found


def is_html(content_type: str, body: bytes) -> bool:
    """The body decides where it is clear: scripts send sitemaps as text/html, and pages as anything."""
    start = without_bom(body[:BEGINNING])
    if _DOCUMENT.match(start):
        return True
    if is_sitemap(start):
        return False
    return bool(_HTML_TYPE.search(content_type) or (_UNKNOWN_TYPE.match(content_type) and _has_tags(start)))


def _has_tags(start: bytes) -> bool:
    """JSON may quote some."""
    return not start.lstrip().startswith((b"{", b"[")) and bool(_COMMON_TAG.search(start))


def _text(value: bytes) -> str:
    try:
        return value.decode()
    except UnicodeDecodeError:
        return value.decode("latin-1")
