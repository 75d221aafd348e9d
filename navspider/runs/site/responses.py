"""What a response's status, headers and body mean, whether it is live or recorded."""

import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from navspider.navigate.sitemaps import BEGINNING, is_sitemap
from navspider.page.encoding import without_bom

# These hold one value, so a repeated one is no list. The first counts.
_SINGLE = frozenset({"location", "refresh", "etag", "last-modified", "date", "retry-after"})
_ASCII = bytes(range(128))
_HTML_TYPE = re.compile(r"text/html|xhtml", re.IGNORECASE)
# What servers send when they do not know the type, or nothing that has the form of one.
_UNKNOWN_TYPE = re.compile(r"(?![\w.+-]+/[\w.+-])|application/(?:octet-stream|unknown)|unknown/", re.IGNORECASE)
# After any XML declaration and comments.
_DOCUMENT = re.compile(rb"(?:\s|<\?[^>]*+>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body)[\s>]", re.I | re.DOTALL)
_COMMON_TAG = re.compile(rb"<(?:!doctype\s+html|html|head|body|meta|script|title|div|h1|table|a|p)[\s>]", re.I)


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
