"""On a forum that was crawled before, tells the boards and threads with news from those without."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from navspider.page import Page
from navspider.page.pagination.pager import pager
from navspider.runs.site.revisits import KnownUrl
from navspider.store.state import SiteState

if TYPE_CHECKING:
    from navspider.kinds.thread.board_rows import BoardRow

MAX_DEPTH = 10_000  # a cycle of pages that list each other must end
# A thread reads differently on its board, in "latest threads" and under a tag.
MAX_DIGESTS = 6
# The counts that a row needs in order to show every reply: a board's only one may be of its threads.
THREAD_COUNTS = 1
BOARD_COUNTS = 2
# No board has more pages of nothing but stickies.
MAX_STICKY_PAGES = 5


@dataclass(slots=True)
class SeenRow:
    """How listings showed a board, a thread or their own next page."""

    listed_on: str
    place: int = 0  # among that page's rows
    digests: list[str] = field(default_factory=list)
    shows: str = ""
    fresh: bool = False  # in this run, some row with it had news
    latest: str = ""  # the date of its last post, on a board of several pages
    changed: bool = False  # it reads otherwise than last time; for a next page, no row before it has shown why
    board: str = ""  # of a next page: the key of the first


@dataclass(slots=True)
class MainList:
    """The threads on one page of a board, beside what earlier runs saw of them."""

    rows: list["BoardRow"]
    dates: list[list[str]]
    same: list[list[str]] = field(default_factory=list)  # for each row, the keys that showed it as it is
    has_news: bool = False


class ForumUpdates:
    """A row that reads as it did last time vouches for its page, and for the threads that the page listed."""

    def __init__(self, state: SiteState, key: Callable[[str], str | None], knows_records: bool) -> None:
        self._key = key
        self._before = state.table("rows", SeenRow, lasting=True)
        self._now = state.table("rows", SeenRow)
        self._bumping = state.table("rows-bumping", lasting=True)  # boards on which a reply has moved a thread up
        self._read = state.table("rows-read")
        self._by_shows: dict[str, list[str]] = {}
        self._by_listing: dict[str, list[str]] = {}
        for name, row in self._before.items():
            self._by_listing.setdefault(row.listed_on, []).append(name)
            if row.shows:
                self._by_shows.setdefault(row.shows, []).append(name)
        self._vouched: dict[str, bool] = {}
        self.compares = bool(self._before) and knows_records  # where no thread was found, the search starts anew

    def read(self, page: Page) -> tuple[dict[str, str], set[str]]:
        """Of a listing's links: the URLs of known pages with news by their keys, and the new URLs to follow."""
        from navspider.kinds.thread.board_order import row_dates
        from navspider.kinds.thread.board_rows import board_rows

        here = self._key(page.url) or page.url
        self._read[here] = page.url
        self._vouched.clear()
        changed: dict[str, str] = {}
        strange: dict[str, str] = {}
        quiet: set[str] = set()
        rows = board_rows(page)
        main = [row for row in rows if row.in_main_list]
        listed = MainList(main, row_dates(page, main) if pager(page) else [])
        latest = {row.digest: shown[-1] for row, shown in zip(main, listed.dates, strict=False) if shown}
        for place, row in enumerate(rows):
            links = {key: url for url in row.urls if (key := self._key(url))}
            same = [key for key in links if key in self._before and row.digest in self._before[key].digests]
            if same:
                quiet.update(links)
            else:
                # A known thread's new links only lead to its last post and to who wrote it.
                strange |= {} if next(iter(links), None) in self._before else links
            if row.in_main_list:
                listed.same.append(same if len(row.counts) >= THREAD_COUNTS else [])
            listed.has_news |= (
                not same and bool(links) and (row.in_main_list or any(key in self._before for key in links))
            )
            for key, url in links.items():
                fresh = not same or len(row.counts) < (THREAD_COUNTS if self.subject_of(key) else BOARD_COUNTS)
                self._note(key, SeenRow(here, place, [row.digest], "", fresh, latest.get(row.digest, ""), not same))
                if fresh and key in self._before:
                    changed[key] = url
        unknown = {url for key, url in strange.items() if key not in changed and key not in quiet}
        if (onward := pager(page).next) and (key := self._key(onward)):
            way_in = self._now.get(here, SeenRow(""))
            board, unexplained = way_in.board or here, way_in.changed and not listed.has_news
            rests = self._is_latest_first(here, board, listed) and not unexplained and self._ends_quiet(key, listed)
            self._note(key, SeenRow(here, fresh=not rests, changed=unexplained, board=board))
            if rests:
                self._push_on(here, key, listed.same)
            elif key in self._before:
                changed[key] = onward
            else:
                unknown.add(onward)
        return changed, unknown

    def subject_of(self, key: str) -> str:
        """The thread's page that a known row led to; empty for a board."""
        return str(self._before[key].shows) if key in self._before else ""

    def is_quiet(self, known: KnownUrl) -> bool:
        if known.type:
            keys = self._by_shows.get(known.shows, [])
            return any(map(self._is_vouched_for, keys)) and not any(self._now[k].fresh for k in keys if k in self._now)
        key = self._key(known.url) or ""
        has_no_rows = known.fetched and key not in self._before and key not in self._by_listing
        return bool(has_no_rows) or self._is_vouched_for(key)

    def listings(self) -> list[str]:
        """The pages of this run that answer for a link, and so must be looked at in the next, news or none."""
        listers = {row.listed_on for key, row in self._now.items() if key in self._before and row.digests}
        return [url for key, url in self._read.items() if key in listers]

    def commit(self, shown_by: Callable[[str], str | None], listings: list[str]) -> None:
        """After a run that lost nothing. `shown_by` gives the thread's page that a key led to."""
        boards = set(map(self._key, listings))
        for key, row in self._now.items():
            shows = shown_by(key)
            if shows or key in boards or key in self._before or not row.digests:  # the last is a next page
                still_true = self._before[key].digests if key in self._before and not row.fresh else []
                digests = list(dict.fromkeys([*row.digests, *still_true]))[:MAX_DIGESTS]
                latest = row.latest or (self._before[key].latest if key in self._before else "")
                self._before[key] = SeenRow(
                    row.listed_on, row.place, digests, shows or self.subject_of(key), latest=latest
                )
        # The link to what was a thread's last post.
        listed = {self.subject_of(key) for key in self._now} - {""}
        for key in [key for key, row in self._before.items() if row.shows in listed and key not in self._now]:
            del self._before[key]

    def _is_vouched_for(self, key: str) -> bool:
        path: list[str] = []
        while key in self._before and key not in self._vouched and key not in self._now and len(path) < MAX_DEPTH:
            path.append(key)
            row = self._before[key]
            # A page that was read no longer lists it; and not every board's row counts the posts of its sub-boards.
            key = "" if row.listed_on in self._read or (row.digests and not row.shows) else row.listed_on
        quiet = key in self._before and self._vouched.get(key, key in self._now and not self._now[key].fresh)
        self._vouched.update(dict.fromkeys(path, quiet))
        return quiet

    def _note(self, key: str, row: SeenRow) -> None:
        """The first page that lists a link answers for it."""
        if first := self._now.get(key):
            digests = list(dict.fromkeys([*first.digests, *row.digests]))[:MAX_DIGESTS]
            row = replace(first, digests=digests, fresh=first.fresh or row.fresh, latest=first.latest or row.latest)
        self._now[key] = row

    def _is_latest_first(self, here: str, board: str, listed: MainList) -> bool:
        from navspider.kinds.thread.board_order import Ranking, ranking_of

        ranking = ranking_of(listed.rows, listed.dates)
        if ranking == Ranking.UNCLEAR and self._shows_a_bump(here, listed):
            self._bumping[board] = True
        return ranking == Ranking.LATEST_FIRST or (ranking == Ranking.UNCLEAR and board in self._bumping)

    def _shows_a_bump(self, here: str, listed: MainList) -> bool:
        """The threads with replies stand above all quiet ones, and one of them stood below those before."""
        rows = [(row, same) for row, same in zip(listed.rows, listed.same, strict=True) if not row.pinned]
        top = next((place for place, (_, same) in enumerate(rows) if same), 0)
        if not top or not all(same for _, same in rows[top:]):
            return False
        quiet = self._before[rows[top][1][0]]
        were = [self._before[key] for row, _ in rows[:top] if (key := self._key(row.urls[0]) or "") in self._before]
        return quiet.listed_on == here and any(row.listed_on != here or row.place > quiet.place for row in were)

    def _ends_quiet(self, onward: str, listed: MainList) -> bool:
        """The last row is as it was, and no further page had later posts, as they do after a page of stickies."""
        from navspider.kinds.thread.board_order import is_later

        if not listed.same[-1]:
            return False
        last = self._before[listed.same[-1][0]]
        for _ in range(MAX_STICKY_PAGES):
            rows = {key: self._before[key] for key in self._by_listing.get(onward, ()) if key not in self._now}
            if any(is_later(row.latest, last.latest) for row in rows.values()):
                return False
            onward = next((key for key, row in rows.items() if not row.digests), "")
        return True

    def _push_on(self, here: str, onward: str, listed: list[list[str]]) -> None:
        """Rows that stood below all that are still here have made room for news. One from between them is gone."""
        if any(self._before[key].listed_on == onward for key in listed[-1]):
            return  # rows have moved up instead
        lowest = {here: -1}
        for row in (self._before[key] for keys in listed for key in keys):
            if row.listed_on == here or (here in self._now and row.listed_on == self._now[here].listed_on):
                lowest[row.listed_on] = max(lowest.get(row.listed_on, -1), row.place)
        for listing, place in lowest.items():
            for key in self._by_listing.get(listing, ()):
                if key not in self._now and self._before[key].place > place:
                    self._now[key] = SeenRow(onward, place=-1)
