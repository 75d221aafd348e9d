"""What earlier runs found, and this run's visits to it."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from navspider.state import SiteState
from navspider.targets.target import Finding

# When more than this share of a site's records vanish at once, the site has changed, not its stock.
MASS_LOSS_SHARE = 0.5
MASS_LOSS_COUNT = 10


@dataclass(slots=True)
class Known:
    """A record's page, or (without a type) a page that led to records or was left for lack of budget."""

    url: str
    fetched: float  # 0: never
    type: str = ""
    shows: str = ""
    etag: str = ""
    modified: str = ""
    missing_runs: int = 0  # in a row, in which its own URL said that it is no more

    @property
    def conditions(self) -> dict[str, str]:
        validators = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in validators.items() if value}


class Revisits:
    """Goes back first to what has waited longest."""

    def __init__(self, state: SiteState) -> None:
        self.known = state.table("known", Known, lasting=True)  # by record id; the others by URL
        self.emitted = state.table("emitted")
        self._visited = state.table("revisited")  # True where the visit showed the record to be missing
        due = (name for name in self.known if name not in self._visited and name not in self.emitted)
        self._due = deque(sorted(due, key=lambda name: self.known[name].fetched))
        self.held_back = 0

    def __len__(self) -> int:
        return len(self._due)

    def take(self) -> tuple[str, Known] | None:
        while self._due:
            name = self._due.popleft()
            if name in self.known and name not in self.emitted:
                self._visited[name] = False
                return name, self.known[name]
        return None

    def remember(self, finding: Finding, shows: str) -> None:
        self.emitted[finding.id] = True
        if finding.kind == "unchanged":
            self._answered(finding.id).missing_runs = 0
            return
        headers = finding.page.headers if finding.page else {}
        validators = headers.get("etag", ""), headers.get("last-modified", "")
        self.known[finding.id] = Known(finding.url, time.time(), finding.type, shows or finding.id, *validators)

    def answered(self, name: str, missing: bool) -> None:
        if name not in self.known:
            return
        if not self.known[name].type:
            del self.known[name]  # `keep` brings it back if it is still of use
        else:
            self._answered(name)
            self._visited[name] = missing

    def keep(self, urls: Iterable[str], fetched: bool) -> None:
        for url in urls:
            self.known[url] = Known(url, time.time() if fetched else 0.0)

    def gone(self, site: str) -> Iterator[Finding]:
        """Only at the end of a run, because a record may turn up under a new URL."""
        missing = {name: self.known[name] for name, lost in self._visited.items() if lost and name in self.known}
        missing = {name: known for name, known in missing.items() if name not in self.emitted}
        checked = sum(name in self.known and bool(self.known[name].type) for name in self._visited)
        sudden = sum(not known.missing_runs for known in missing.values())
        suspect = sudden >= max(MASS_LOSS_COUNT, MASS_LOSS_SHARE * checked)
        for name, known in missing.items():
            if suspect and not known.missing_runs:
                self.held_back += 1
                known.missing_runs = 1
                self.known.touch(name)
            else:
                del self.known[name]
                yield Finding(name, known.type, known.url, site, dict, kind="gone")

    def _answered(self, name: str) -> Known:
        known: Known = self.known[name]
        known.fetched = time.time()
        self.known.touch(name)
        return known
