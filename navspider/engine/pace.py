"""How long one site must be left alone, from what it has asked for. Times are seconds on any steady clock."""

from collections.abc import Iterable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from navspider.engine.broken_pages import QUICK_TRIES, BrokenPages, FailingPage

BUSY_STATUSES = (429, 503)
# A site that asks for a longer pause is left for a later run.
MAX_RETRY_AFTER = 600.0
# Without a Retry-After, pauses double from the first to the longest.
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 60.0
# Ten pauses with no answer in between take four minutes: the site is not busy but down, or wants us gone.
MAX_PAUSES = 10
# Six doubling pauses between the tries of a page outlast an outage of a minute.
MAX_TRIES = 7
# More pages than this that fail in a row are an outage.
MAX_BROKEN_IN_A_ROW = 4
# A working site does not wait longer than this again for one page.
LONGEST_PAGE_PAUSE = 5.0
# After a pause, a gap is added between requests. It doubles with each pause and fades with time, so it settles
# where the site complains about once in a half-life, whatever its limit is.
FIRST_GAP = 0.25
LONGEST_GAP = 30.0
GAP_HALF_LIFE = 10.0
NEGLIGIBLE_GAP = 0.02


def retry_after(header: str, date: str = "") -> float:
    """The seconds that the header asks for, or 0. A date is measured on the server's own clock, if it gives one."""
    try:
        if header.strip().replace(".", "", 1).isdecimal():
            return float(header)
        return max(0.0, (_moment(header) - (_moment(date) if date else datetime.now(UTC))).total_seconds())
    except (ValueError, OverflowError):
        return retry_after(header) if date else 0.0


def _moment(http_date: str) -> datetime:
    moment = parsedate_to_datetime(http_date)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


class Pace:
    def __init__(self) -> None:
        self.crawl_delay = 0.0
        self.quiet_until = 0.0  # no request before this
        self.pages = BrokenPages()
        self._first_broken: FailingPage | None = None
        self._pauses = 0
        self._paused_at = self._resumed_at = -float("inf")
        self._gap = 0.0
        self._given_up = ""
        self._given_up_until = 0.0

    def obey(self, crawl_delay: float, now: float) -> None:
        """A site may have several robots.txt files, as with and without `www.`: the longest delay holds."""
        if crawl_delay > self.crawl_delay:
            self.crawl_delay = crawl_delay
            self.finished(now)

    def finished(self, now: float) -> None:
        """A Crawl-delay runs from the end of a download, so that the server never sees a shorter one."""
        if self.crawl_delay:
            self.quiet_until = max(self.quiet_until, now + self.crawl_delay)

    def answered(self, url: str, sent_at: float) -> None:
        self.pages.served(url, sent_at)
        if sent_at > self._paused_at:
            self._pauses = 0

    def was_busy(
        self, url: str, status: int, asked: float, sent_at: float, now: float,
        *, can_wait: bool = False, queued: Iterable[str] = (),
    ) -> bool:  # fmt: skip
        """Whether to retry the page now. `can_wait`: else the crawl comes back to it. `queued`: the URLs behind it."""
        page = self.pages.failed(url, self.gap(now), now)
        is_suspect = self.pages.may_blame_a_page
        # A page under maintenance may ask for an hour. A 429 is about us, so its Retry-After always holds.
        is_closed = is_suspect and status == 503 and asked > LONGEST_PAGE_PAUSE
        if is_suspect and page.others_served and (page.times > QUICK_TRIES or is_closed):  # it is broken
            self._forget_gap(page, now)
            self._wait(status, 0.0 if is_closed else asked, self._pause_for_broken(page), now)
            return not is_closed
        if is_closed and asked > MAX_RETRY_AFTER and not self._pauses:  # believed once a second page says the same
            self._wait(status, 0.0, self._slow_down(status, sent_at, now), now)
            self._forget_gap(page, now)
            return False
        may_postpone = can_wait and is_suspect and status == 503 and self.pages.in_a_row <= MAX_BROKEN_IN_A_ROW
        if page.was_postponed or not may_postpone:
            self._wait(status, asked, self._slow_down(status, sent_at, now), now)
            return not page.was_postponed or page.times <= MAX_TRIES + 1
        if page.times < QUICK_TRIES and not is_closed:
            pause = self._slow_down(status, sent_at, now) if page.times == 1 else self._second_pause
            self._wait(status, asked, pause, now)
            return True
        # Only an untried page can show whether the site works. If none is queued, this one is postponed to make room.
        self._forget_gap(page, now)
        self._wait(status, asked, 0.0, now)
        page.was_postponed = is_closed or not any(map(self.pages.is_untried, queued))
        return not page.was_postponed

    def gap(self, now: float) -> float:
        """What to add to the usual delay."""
        if not self._gap:
            return 0.0
        gap: float = self._gap * 0.5 ** (max(0.0, now - self._resumed_at) / GAP_HALF_LIFE)
        return gap if gap > NEGLIGIBLE_GAP else 0.0

    def is_slowed(self, now: float) -> bool:
        """Whether the site has asked for anything that still holds."""
        return bool(self.crawl_delay or now < self.quiet_until or self.gap(now) or self.given_up(now))

    def given_up(self, now: float) -> str | None:
        """Why the site gets no requests for now, if it gets none."""
        return self._given_up if now < self._given_up_until else None

    def _slow_down(self, status: int, sent_at: float, now: float) -> float:
        """Gives the pause. Requests that were already on their way when a pause began are no new complaint."""
        if sent_at <= self._paused_at:
            return 0.0
        self._gap = min(max(2 * self.gap(now), FIRST_GAP), LONGEST_GAP)
        self._pauses, self._paused_at = self._pauses + 1, now
        if self._pauses > MAX_PAUSES:
            self._give_up(f"the site still answered {status} after {MAX_PAUSES} pauses", now + MAX_RETRY_AFTER)
        return min(FIRST_PAUSE * 2.0 ** min(self._pauses - 1, MAX_PAUSES), LONGEST_PAUSE)

    @property
    def _second_pause(self) -> float:
        """It is not doubled on a site that is known to have broken pages."""
        return FIRST_PAUSE if self._first_broken else 2 * FIRST_PAUSE

    def _pause_for_broken(self, page: FailingPage) -> float:
        """The first broken page is still waited for, in case it recovers. The site pays for that only once."""
        self._first_broken = self._first_broken or page
        waits = page is self._first_broken and QUICK_TRIES < page.times < MAX_TRIES
        return FIRST_PAUSE * 2.0 ** (page.times - QUICK_TRIES - 1) if waits else 0.0

    def _forget_gap(self, page: FailingPage, now: float) -> None:
        self._gap = min(self.gap(now), page.gap_before)

    def _wait(self, status: int, asked: float, least: float, now: float) -> None:
        if asked > MAX_RETRY_AFTER:
            self._give_up(f"the site answered {status} and asked for a pause of {asked:.0f} seconds", now + asked)
        else:
            self.quiet_until = self._resumed_at = max(self.quiet_until, now + max(asked, least))

    def _give_up(self, why: str, until: float) -> None:
        self._given_up, self._given_up_until = why, until
