"""Pages that may need a browser wait until the plain crawl has shown whether the site lacks anything without one."""

import logging
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

from navspider.navigate.frontier import QueuedLink
from navspider.navigate.site_navigator import SiteNavigator
from navspider.navigate.totals import WHOLE_SHARE
from navspider.page.url_parts import address_of
from navspider.runs.site.account import Account
from navspider.runs.site.messages import Doubt
from navspider.runs.site.reader import Download
from navspider.store.state import SiteState

logger = logging.getLogger(__name__)

# Any site has an odd page or two with an empty box. So many of one URL pattern are a part of the site.
SEVERAL = 3
# With so many, the end of the plain crawl is not waited for.
MANY = 8
# Of each doubt and URL pattern, so many are rendered to see whether the rest are worth it.
SAMPLE = 3
_HARMLESS = (Doubt.BOX_AMONG_PICTURES, Doubt.ASIDE)


@dataclass(slots=True)
class UnrenderedPage:
    doubt: str  # a Doubt
    link: dict[str, Any]  # its QueuedLink, to ask again with

    @property
    def group(self) -> tuple[str, str]:
        return self.doubt, _folder_of(self.link["url"])


class Unrendered:
    """Once a sample has been asked for, or a browser has gained something, no more pages wait."""

    def __init__(self, state: SiteState, navigator: SiteNavigator, account: Account, applies: bool) -> None:
        self.pages = state.table("unrendered", UnrenderedPage)  # by key
        self._facts, self._lasting = state.table("browser"), state.table("browser", lasting=True)
        self._navigator, self._account, self._applies = navigator, account, applies
        self._sizes = Counter(page.group for page in self.pages.values())

    @property
    def may_wait(self) -> bool:
        return self._applies and not (self._facts.get("sampled") or self._lasting.get("gained"))

    def note(self, download: Download) -> None:
        """After the navigator has dealt with it."""
        response = download.response
        if response.was_gain and not self._facts.get("gained"):
            self._facts["gained"] = self._lasting["gained"] = True
            self._ask_again(list(self.pages))
        elif doubt := response.doubt:
            page = UnrenderedPage(doubt, asdict(download.link))
            self._sizes[page.group] += download.key not in self.pages
            self.pages[download.key] = page
            if self._facts.get("gained"):  # it was on its way by then
                self._ask_again([download.key])
            elif doubt != Doubt.MORE and self._sizes[page.group] == MANY:
                self.sample_if_needed(at_end=False)

    def sample_if_needed(self, at_end: bool = True) -> bool:
        """Whether it has queued any page."""
        if not (self.pages and self.may_wait and (reason := self._what_is_missing(at_end))):
            return False
        logger.debug("Trying a browser on a sample of %d pages: %s.", len(self.pages), reason)
        self._facts["sampled"] = True
        listings, taken, sample = self._navigator.totals.pages, Counter[tuple[str, str]](), []
        # The longest first: themes leave a "load more" button on listings that have no more.
        for key in sorted(self.pages, key=lambda key: (-len(listings[key].items) if key in listings else 0, key)):
            taken[group := self.pages[key].group] += 1
            sample += [key] if taken[group] <= SAMPLE else []
        self._ask_again(sample)
        return True

    def close(self, is_finished: bool) -> None:
        """A site that has had no use for a browser starts its next run without one."""
        if is_finished and self._lasting.get("gained") and not self._facts.get("gained"):
            del self._lasting["gained"]

    def notes(self) -> list[str]:
        """For a site that is complete."""
        urls = sorted(page.link["url"] for page in self.pages.values() if page.doubt not in _HARMLESS)
        if not (urls and self.may_wait):
            return []
        return [f"Not rendered, as no record seemed to be missing: {len(urls):,} of its pages, such as {urls[0]}."]

    def _ask_again(self, keys: list[str]) -> None:
        for key in keys:
            link = QueuedLink(**self.pages.take(key).link)
            if key not in self._navigator.frontier.in_flight:
                self._navigator.try_again(key, link)

    def _what_is_missing(self, at_end: bool) -> str | None:
        navigator, totals = self._navigator, self._navigator.totals
        if not (found := navigator.found()):
            return "the plain crawl has found nothing"
        owed = {miss.entry.url for miss in self._account.statement(len(found)).outstanding}
        if any(QueuedLink(**page.link).asked in owed for page in self.pages.values()):
            return "wanted pages showed nothing"
        if navigator.sitemaps_fill_in(found):
            return None
        plain = {url: page for url, page in navigator.referrers.pages.items() if page.lists_targets}
        patterns = Counter(_folder_of(url) for url in plain)
        paged = {_folder_of(url) for url, page in plain.items() if page.next}
        sitemaps_agree = len(navigator.in_sitemaps()) >= WHOLE_SHARE * len(found)
        for key, page in self.pages.items():
            doubt, pattern = page.group
            if doubt == Doubt.GRID:
                return "a box for products is empty"
            if doubt == Doubt.MORE:
                listing = totals.pages.get(key)
                # Where long listings have a plain link to their next page, one without it is a short one.
                if at_end and (pattern not in paged or (listing and listing.results > len(listing.items))):
                    return "a listing offers more, and has no link to it"
            elif doubt == Doubt.BOX and not sitemaps_agree:
                if patterns.keys() <= {"/"}:
                    return "no listing but the home page has shown a record"
                if self._sizes[page.group] >= max(SEVERAL, patterns[pattern] + 1):
                    return f"most pages like {pattern} are empty"
        return None


def _folder_of(url: str) -> str:
    """Its URL pattern, without a last part that has a name in it: `/category/*` for `/category/5-hair.aspx`."""
    folder, _, last = (pattern := address_of(url).pattern).rpartition("/")
    return f"{folder}/*" if folder and "?" not in last else pattern
