"""The status that a site's run ends with, and the sentence that explains it."""

import re
from dataclasses import dataclass

from navspider.crawl.health import Health
from navspider.crawl.outcome import Status
from navspider.page import Page
from navspider.page.pager import pager
from navspider.words import words

# Listings count variants and hidden stock too, so only a large gap is a shortfall.
SHORTFALL = 1.5
_COUNT = re.compile(r"(?<![\d.,])(\d{1,3}(?:[.,]\d{3}){1,2}|\d{2,7}) (\w+)")


@dataclass(frozen=True)
class Tale:
    """What a finished run has to go by."""

    target: str
    requests: int
    records: int
    cut_short: str  # why the run ended with work left, if it did
    vanished: int
    links_left: bool
    refused_by_robots: int
    promised: tuple[int, str]  # the most that a listing said it had, and its URL


def promised_by(page: Page) -> int:
    """How many results the last page of a listing says that there are."""
    flipping = pager(page)
    if not flipping or flipping.next:
        return 0
    counts = (found[1] for found in _COUNT.finditer(page.text) if found[2].lower() in words("result-nouns"))
    return max((int(re.sub(r"\D", "", count)) for count in counts), default=0)


def ending(tale: Tale, health: Health) -> tuple[Status, str]:
    (losses, loss), (walls, wall), (promised, listing) = health.losses, health.walls, tale.promised
    if tale.cut_short:
        return "partial", tale.cut_short
    if tale.vanished:
        return "partial", f"{tale.vanished} known pages vanished at once; they are marked gone if the next run agrees."
    if not tale.records and tale.refused_by_robots >= tale.requests:
        return "blocked", "Nothing was found, and robots.txt forbids most of the site's links."
    if not tale.records and 2 * walls >= tale.requests:
        return "blocked", f"Nothing was found, and most pages were closed to us, such as {wall}."
    if losses:
        return "partial", f"{losses} of the pages that looked wanted could not be fetched, such as {loss}."
    if tale.records and promised > SHORTFALL * tale.records:
        return "partial", f"{listing} speaks of {promised} results, but its pages and filters reached {tale.records}."
    if not tale.records:
        return "complete", (
            f"No page was of the wanted kind ({tale.target}). Try a start URL nearer to one, another target, "
            "examples=URL,URL, thorough=1, or NAVSPIDER_RENDER=always if scripts build the site."
        )
    if tale.links_left:
        return "complete", "Its productive links are exhausted, and a sample of the rest found nothing new."
    return "complete", "Every link was followed."
