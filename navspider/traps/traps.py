"""One site's trap logic."""

from navspider.crawl.outcome import Trap
from navspider.page import Page
from navspider.state import SiteState
from navspider.targets.target import Finding, Verdict
from navspider.traps.keys import plain_key
from navspider.traps.url_rules import hard_refusal


class Traps:
    def __init__(self, state: SiteState, exhaustive: bool) -> None:
        self._exhaustive = exhaustive

    def key(self, url: str) -> str:
        return plain_key(url)

    def refusal(self, url: str) -> str | None:
        return hard_refusal(url)

    def postpones(self, url: str) -> bool:
        return False

    def observe(self, url: str, referer: str | None, status: int, page: Page | None, verdict: Verdict | None) -> None:
        return

    def probe(self) -> str | None:
        return None

    def probed(self, url: str, status: int, page: Page | None) -> None:
        return

    def admit(self, findings: list[Finding]) -> list[Finding]:
        return findings

    def finish(self) -> list[Finding]:
        return []

    def reports(self) -> list[Trap]:
        return []
