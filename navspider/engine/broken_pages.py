"""Tells a page that always answers 503 or 429 from a site that is busy.

A busy site serves the page after a pause. A broken page fails even then, while other pages are served.
"""

from dataclasses import dataclass

# A failing page is retried first after this many pauses. Then other pages go first, to show whether the site works.
QUICK_TRIES = 3
# A site that has served robots.txt and a page has been working.
MIN_ANSWERS = 2
# After a retry has succeeded, the site counts as busy for this many responses, and no page as broken.
BUSY_MEMORY = 30


@dataclass(slots=True)
class FailingPage:
    gap_before: float  # the site's gap before this page first slowed it down
    times: int = 0
    last_at: float = float("inf")
    others_served: bool = False  # between two of those times
    was_postponed: bool = False  # until the end of the crawl


class BrokenPages:
    """One site's. Times are seconds on any steady clock."""

    def __init__(self) -> None:
        self._pages: dict[str, FailingPage] = {}
        self.in_a_row = 0  # new pages that failed since one was served
        self._answers = 0
        self._busy_until_answer = 0
        self._last_served = -float("inf")  # when that request was sent

    @property
    def may_blame_a_page(self) -> bool:
        return self._answers >= max(MIN_ANSWERS, self._busy_until_answer)

    def served(self, url: str, sent_at: float) -> None:
        self._answers, self.in_a_row = self._answers + 1, 0
        self._last_served = max(self._last_served, sent_at)
        if self._pages.pop(url, None):
            self._busy_until_answer = self._answers + BUSY_MEMORY

    def failed(self, url: str, gap: float, now: float) -> FailingPage:
        self.in_a_row += self.is_untried(url)
        page = self._pages.setdefault(url, FailingPage(gap))
        page.others_served |= self._last_served > page.last_at
        page.times, page.last_at = page.times + 1, now
        return page

    def is_untried(self, url: str) -> bool:
        return url not in self._pages

    def goes_first(self, url: str) -> bool:
        """Right after a served request, a rate limit would turn it away again, and it would look broken."""
        page = self._pages.get(url)
        return page is not None and page.times < QUICK_TRIES
