"""What a response shows when it is not the page that was asked for."""

from typing import Literal

from navspider.page.walls import EMPTY, NOT_FOUND, OUTAGE, is_blank, says_not_found, says_outage, shows_error, wall_of
from navspider.runs.site.messages import CrawlResponse
from navspider.store.outcome import Unread

SHUT_OUT = (401, 403, 407, 429, 451)
ABSENT = (404, 410)
MAX_TITLE = 100
# The store keeps the evidence for so many URLs of a site's run.
MAX_UNREAD = 1_000
BARE = "a page with next to nothing on it"
ROBOTS_FORBID = "robots.txt forbids it"


def evidence_of(url: str, response: CrawlResponse) -> Unread | None:
    """None for a page or a file like any other, a redirect and a 304. Not for a page known to be a target or a list."""
    page, status = response.page, response.status

    def unread(state: Literal["absent", "refused", "failed"], cause: str) -> Unread:
        return Unread(url, state, cause, status, title_of(response))

    if response.refusal:
        cause = ROBOTS_FORBID if response.refusal == "robots" else response.error or response.refusal
        return unread("failed" if response.refusal == "robots-unavailable" else "refused", cause)
    if not status:
        return unread("failed", response.error or "no response")
    if 300 <= status < 400:
        return None
    if page and (wall := wall_of(page)):
        return unread("refused", f"a {wall}")
    if status != 200:
        return unread("refused" if status in SHUT_OUT else "absent" if status in ABSENT else "failed", f"HTTP {status}")
    if is_empty(response):
        return unread("failed", EMPTY)
    if page and (says_outage(page) or shows_error(page)):
        return unread("failed", OUTAGE)
    return unread("absent", f"a {NOT_FOUND}") if page and says_not_found(page) else None


def is_empty(response: CrawlResponse) -> bool:
    if response.page:
        return is_blank(response.page)
    # The download of a picture or a PDF is broken off, so it has no body either.
    return not response.body.strip() and response.headers.get("content-type", "text/").lower().startswith("text/")


def title_of(response: CrawlResponse) -> str:
    return response.page.title[:MAX_TITLE] if response.page else ""


def described(unread: Unread) -> str:
    """As in: a bot wall, HTTP 403, titled "One moment"."""
    status = f"HTTP {unread.status}" if unread.status >= 400 else ""
    return ", ".join(filter(None, dict.fromkeys([unread.cause, status, unread.title and f'titled "{unread.title}"'])))


def why_no_page(url: str, response: CrawlResponse) -> Unread:
    """Of a response that gave no page to go on from, after all its redirects."""
    cause = "redirects without end" if 300 <= response.status < 400 else "not a web page"
    return evidence_of(url, response) or Unread(url, "failed", cause, response.status)
