"""Where a reply sends us instead."""

import re

from navspider.page.urls import resolve
from navspider.runs.site.visit import Reply

REDIRECT_STATUSES = (301, 302, 303, 307, 308)
MAX_REDIRECTS = 10
# A page that refreshes later than this is meant to be read first.
MAX_REFRESH_SECONDS = 5
# HTML's "shared declarative refresh steps": `url=` and the quotes may be left out, and a space will do for the `;`.
_REFRESH = re.compile(
    r"""\s*+(?=[\d.])(\d{0,4})(?:\.[\d.]*+)?(?=[\s;,])\s*+[;,]?+\s*+(?:url\s*+=\s*+)?+(?:'([^']*)|"([^"]*)|(.*))""",
    re.IGNORECASE | re.DOTALL | re.ASCII,
)


def redirect_of(url: str, reply: Reply) -> str | None:
    if reply.status in REDIRECT_STATUSES and "location" in reply.headers:
        return resolve(url, reply.headers["location"])
    if reply.status != 200:
        return None
    page, location = reply.page, None
    if href := _refresh_target(reply.headers.get("refresh", "")):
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
