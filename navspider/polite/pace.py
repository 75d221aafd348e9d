"""How long one site must be left alone, from what it has asked for. Times are seconds on any steady clock."""

from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

BUSY_STATUSES = (429, 503)
# A site that asks for a longer pause is left for a later run.
MAX_RETRY_AFTER = 600.0
# Without a Retry-After, pauses double from the first to the longest.
FIRST_PAUSE = 1.0
LONGEST_PAUSE = 60.0
# Ten pauses with no answer in between take four minutes: the site is not busy but down, or wants us gone.
MAX_PAUSES = 10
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

    def answered(self, sent_at: float) -> None:
        if sent_at > self._paused_at:
            self._pauses = 0

    def was_busy(self, status: int, asked: float, sent_at: float, now: float) -> None:
        """Requests that were already on their way when a pause began are no new complaint."""
        if asked > MAX_RETRY_AFTER:
            self._give_up(f"the site answered {status} and asked for a pause of {asked:.0f} seconds", now + asked)
            return
        pause = asked
        if sent_at > self._paused_at:
            self._gap = min(max(2 * self.gap(now), FIRST_GAP), LONGEST_GAP)
            self._pauses, self._paused_at = self._pauses + 1, now
            pause = max(asked, min(FIRST_PAUSE * 2 ** min(self._pauses - 1, MAX_PAUSES), LONGEST_PAUSE))
        if self._pauses > MAX_PAUSES:
            self._give_up(f"the site still answered {status} after {MAX_PAUSES} pauses", now + MAX_RETRY_AFTER)
        self.quiet_until = self._resumed_at = max(self.quiet_until, now + pause)

    def gap(self, now: float) -> float:
        """What to add to the usual delay."""
        if not self._gap:
            return 0.0
        gap: float = self._gap * 0.5 ** (max(0.0, now - self._resumed_at) / GAP_HALF_LIFE)
        return gap if gap > NEGLIGIBLE_GAP else 0.0

    def given_up(self, now: float) -> str | None:
        """Why the site gets no requests for now, if it gets none."""
        return self._given_up if now < self._given_up_until else None

    def _give_up(self, why: str, until: float) -> None:
        self._given_up, self._given_up_until = why, until
