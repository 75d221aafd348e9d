"""Turns a reply that was not a target or a listing into an entry for the account."""

import re
from hashlib import blake2b

from navspider.kinds.identity.url_keys import address_key, slug_of
from navspider.navigate.frontier import Lead
from navspider.page import Page
from navspider.page.content import content_text, heading_of
from navspider.page.walls import is_bare
from navspider.runs.site.account import Came, Entry
from navspider.runs.site.evidence import BARE, title_of, why_no_page
from navspider.runs.site.messages import CrawlResponse
from navspider.store.outcome import Unread

PERMANENT = (301, 308)
# An error page says a sentence or two.
MAX_SHORT_TEXT = 300
MAX_GIST = 20_000

_NUMBERED_WORD = re.compile(r"\b[^\W\d]*+\d\w*")


def entry_of(
    lead: Lead, label: str, response: CrawlResponse, evidence: Unread | None, location: str | None, shows: str | None
) -> Entry:
    """`label` names the page that was expected, `location` is a redirect that was not followed, and `shows` a target
    other than the one sought.
    """
    end = location or lead.url
    entry = Entry(lead.asked, Came.OTHER_PAGE, "not a web page", response.status, title_of(response))
    if slug_of(address_key(end)) != slug_of(address_key(lead.asked)):
        is_temporary = lead.temporary or (location is not None and response.status not in PERMANENT)
        entry.moved, entry.place = "temporarily" if is_temporary else "permanently", end.partition("?")[0]
    if location in (*(lead.via or ()), lead.url) or (location and not entry.moved and lead.via):
        evidence = why_no_page(lead.url, response)
    if evidence:
        entry.came, entry.cause = Came(evidence.state), evidence.cause
    elif shows:
        entry.came, entry.cause, entry.place = Came.OTHER_TARGET, "another record", entry.place or shows
    elif location:
        entry.came, entry.cause = Came.REDIRECT, ""
    elif response.page:
        entry.came, entry.cause = _kind_of(response.page, "" if entry.moved else label)
        entry.place = entry.place or _gist(response.page)
    if entry.moved or location:
        entry.cause = f"a redirect to {end}{f' with {entry.cause}' if entry.cause else ''}"
    return entry


def _kind_of(page: Page, label: str) -> tuple[Came, str]:
    if label and label.casefold() in f"{page.title} {heading_of(page)}".casefold():
        return Came.NAMED_PAGE, "no record could be read from it"
    if is_bare(page):
        return Came.BARE_PAGE, BARE
    if len(content_text(page)) <= MAX_SHORT_TEXT:
        return Came.SHORT_PAGE, "a short notice"
    return Came.OTHER_PAGE, "a page of another kind"


def _gist(page: Page) -> str:
    """Without the numbers in its text, since error pages give a time or a reference."""
    text = f"{page.title} {heading_of(page)} {_NUMBERED_WORD.sub('', content_text(page)[:MAX_GIST])}"
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
