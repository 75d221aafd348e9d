"""On a forum that was crawled before, tells the boards and threads with news from those without."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass

from navspider.crawl.revisits import Known
from navspider.page import Page
from navspider.page.pager import pager
from navspider.state import SiteState

MAX_DEPTH = 10_000  # a cycle of pages that list each other must end


@dataclass(slots=True)
class Row:
    """How a listing showed a board, a thread or its own next page."""

    digest: str
    listed_on: str
    shows: str = ""


class News:
    """A row that reads as it did last time vouches for its page, and for all that the page listed."""

    def __init__(self, state: SiteState, key: Callable[[str], str | None]) -> None:
        self._key = key
        self._before = state.table("rows", Row, lasting=True)
        self._now = state.table("rows", Row)
        self._read = state.table("rows-read")
        self._by_shows = {row.shows: key for key, row in self._before.items() if row.shows}
        self._vouched: dict[str, bool] = {}
        self.compares = bool(self._before)

    def read(self, page: Page) -> tuple[set[str], set[str]]:
        """Of a listing's links: the keys of known pages with news, and the URLs in rows that are new altogether."""
        from navspider.extraction.board_rows import row_fingerprints

        here = self._key(page.url) or page.url
        self._read[here] = True
        self._vouched.clear()
        rows: dict[str, dict[str, str]] = defaultdict(dict)
        for url, digest in row_fingerprints(page).items():
            if key := self._key(url):
                rows[digest][key] = url
        changed: set[str] = set()
        unknown: set[str] = set()
        last_is_quiet = False
        for digest, links in rows.items():
            known = [key for key in links if key in self._before]
            last_is_quiet = any(self._before[key].digest == digest for key in known)
            changed.update(key for key in known if self._before[key].digest != digest and not last_is_quiet)
            unknown.update(() if known else links.values())
            for key in links:
                if key not in self._now or not self._is_fresh(key):
                    self._now[key] = Row(self._before[key].digest if last_is_quiet and key in known else digest, here)
        # Boards put the latest first, so a quiet last row means quiet further pages.
        if (onward := pager(page).next) and (key := self._key(onward)):
            self._now[key] = Row("" if last_is_quiet or not self.compares else "news", here)
            if not last_is_quiet:
                unknown.add(onward)
                changed.add(key)
        return changed, unknown

    def subject_of(self, key: str) -> str:
        """The thread's page that a known row led to; empty for a board."""
        return str(self._before[key].shows) if key in self._before else ""

    def is_quiet(self, known: Known) -> bool:
        key = (self._by_shows.get(known.shows) if known.type else self._key(known.url)) or ""
        path: list[str] = []
        while key in self._before and key not in self._vouched and key not in self._now and len(path) < MAX_DEPTH:
            path.append(key)
            key = self._before[key].listed_on
            if key in self._read:
                key = ""  # that page no longer lists it
        quiet = key in self._before and self._vouched.get(key, key in self._now and not self._is_fresh(key))
        self._vouched.update(dict.fromkeys(path, quiet))
        return quiet

    def commit(self, shown_by: Callable[[str], str | None], listings: list[str]) -> None:
        """After a run that lost nothing. `shown_by` gives the thread's page that a key led to."""
        boards = set(map(self._key, listings))
        for key, row in self._now.items():
            shows = shown_by(key)
            if shows or key in boards or key in self._before:
                digest = "" if row.digest == "news" else row.digest
                self._before[key] = Row(digest, row.listed_on, shows or self.subject_of(key))

    def _is_fresh(self, key: str) -> bool:
        return key not in self._before or bool(self._now[key].digest != self._before[key].digest)
