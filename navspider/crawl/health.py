"""Whether a site is answering, and the status that its run ends with."""

from typing import Literal

from navspider.crawl.outcome import Status
from navspider.crawl.visit import Reply
from navspider.state import SiteState
from navspider.traps.walls import wall_of

Trouble = tuple[Status, str]

# After this many bad answers in a row, a page that worked before is asked for again.
SUSPICIOUS_STREAK = 8
SITE_WIDE_REFUSALS: dict[str, Status] = {
    "robots-unavailable": "failed",
    "crawl-delay": "blocked",
    "rate-limited": "blocked",
}
SHUT_OUT = (401, 403, 407, 429, 451)


def trouble_of(reply: Reply, wall: str | None = None) -> Trouble | None:
    """What this reply would mean if the whole site answered so. A 404 is an answer, not trouble."""
    if reply.refusal:
        detail = "robots.txt forbids it" if reply.refusal == "robots" else reply.error or reply.refusal
        return SITE_WIDE_REFUSALS.get(reply.refusal, "blocked"), detail
    if not wall and reply.page and reply.status >= 500:
        wall = wall_of(reply.page)
    if wall:
        return "blocked", f"a {wall}"
    if reply.status in SHUT_OUT:
        return "blocked", f"HTTP {reply.status}"
    if not reply.status or reply.status >= 500:
        return "failed", reply.error or f"HTTP {reply.status}"
    return None


def what_came(reply: Reply) -> str:
    """In a few words, of a reply that was not the page asked for."""
    if trouble := trouble_of(reply):
        return trouble[1]
    if 300 <= reply.status < 400:
        return "redirects without end"
    return f"HTTP {reply.status}" if reply.status != 200 else "not a web page"


class Health:
    def __init__(self, state: SiteState) -> None:
        self._facts = state.table("health")
        self._streak = 0

    @property
    def verdict(self) -> Trouble | None:
        """Set once the site's run must stop."""
        verdict = self._facts.get("verdict")
        return (verdict[0], verdict[1]) if verdict else None

    def count(self, what: Literal["lost", "blocked", "failed"]) -> tuple[int, str]:
        """How many pages, and an example. "lost": those that were probably wanted, whatever the cause."""
        count, example = self._facts.get(what, (0, ""))
        return count, example

    def stop(self, status: Status, reason: str) -> None:
        if not self.verdict:
            self._facts["verdict"] = [status, reason]

    def lose(self, url: str, cause: str) -> None:
        self._note("lost", url, cause)

    def worked(self, url: str, wanted: bool) -> None:
        self._streak = 0
        if wanted or "witness" not in self._facts:
            self._facts["witness"] = url

    def troubled(self, url: str, trouble: Trouble, wanted: bool) -> str | None:
        """Gives the URL of a page that worked, when it is time to ask whether the whole site has turned."""
        status, cause = trouble
        if wanted:
            self.lose(url, cause)
        self._note(status, url, cause)
        self._streak += 1
        witness: str | None = self._facts.get("witness")
        return witness if self._streak % SUSPICIOUS_STREAK == 0 else None

    def _note(self, what: str, url: str, cause: str) -> None:
        self._facts[what] = [self._facts.get(what, [0])[0] + 1, f"{url} ({cause})"]
