"""Where a reply sends us instead."""

import re

from navspider.crawl.visit import Reply
from navspider.page.urls import resolve

REDIRECT_STATUSES = (301, 302, 303, 307, 308)
MAX_REDIRECTS = 10
# A page that refreshes later than this is meant to be read first.
MAX_REFRESH_SECONDS = 5
_REFRESH = re.compile(r"""(\d{1,4})[\d.]*\s*[;,]\s*url\s*=\s*['"]?([^'"]+)""", re.IGNORECASE)


def redirect_of(url: str, reply: Reply) -> str | None:
    if reply.status in REDIRECT_STATUSES and "location" in reply.headers:
        return resolve(url, reply.headers["location"])
    page = reply.page
    refresh = _REFRESH.match(page.meta.get("refresh", "")) if page and reply.status == 200 else None
    if not page or not refresh or int(refresh[1]) > MAX_REFRESH_SECONDS:
        return None
    # Inside <noscript> it only sends browsers without scripts to a notice.
    if page.root.xpath("//noscript//meta[@http-equiv]") or (location := page.resolve(refresh[2])) == url:
        return None
    return location
