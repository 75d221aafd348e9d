"""Whether a site as a whole is still answering."""

from navspider.store.outcome import Status, Unread
from navspider.store.state import SiteState

# After this many bad answers in a row, a page that worked before is asked for again.
SUSPICIOUS_STREAK = 8
SITE_WIDE_REFUSALS = ("robots-unavailable", "crawl-delay", "rate-limited")


def status_if_everywhere(unread: Unread) -> Status:
    return "blocked" if unread.state == "refused" else "failed"


class OutageWatch:
    def __init__(self, state: SiteState) -> None:
        self._facts = state.table("health")
        self._streak = 0

    @property
    def verdict(self) -> tuple[Status, str] | None:
        """Set once the site's run must stop."""
        verdict = self._facts.get("verdict")
        return (verdict[0], verdict[1]) if verdict else None

    @property
    def answers(self) -> int:
        """How many pages have worked."""
        return int(self._facts.get("answers", 0))

    @property
    def working_url(self) -> str | None:
        """A page that worked, a target if there has been one."""
        return self._facts.get("witness")

    def stop(self, status: Status, reason: str) -> None:
        if not self.verdict:
            self._facts["verdict"] = [status, reason]

    def worked(self, url: str, wanted: bool) -> None:
        self._streak = 0
        self._facts["answers"] = self.answers + 1
        if wanted or not self.working_url:
            if self.working_url not in (None, url):
                self._facts["second witness"] = self.working_url
            self._facts["witness"] = url

    def note_bad_answer(self) -> bool:
        """Whether it is time to ask again for a page that worked."""
        self._streak += 1
        return self._streak % SUSPICIOUS_STREAK == 0

    def check_failed(self, unread: Unread, reason: str) -> None:
        """One page may break by itself, and an outage may be over soon: only a wall is believed at once."""
        if unread.state == "refused" or "second witness" not in self._facts:
            self.stop(status_if_everywhere(unread), reason)
        else:
            self._facts["witness"] = self._facts.take("second witness")
