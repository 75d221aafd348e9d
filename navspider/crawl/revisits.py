"""What earlier runs found, and this run's visits to it."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from navspider.crawl.visit import Reply
from navspider.page.urls import origin_of
from navspider.state import SiteState
from navspider.targets.target import Finding
from navspider.traps.walls import says_not_found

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
        self._passed_over: list[str] = []
        self._doubted = False
        self._names: dict[str, str] | None = None
        self.held_back = 0

    def __len__(self) -> int:
        return len(self._due) + self._doubted * len(self._passed_over)

    def put_listings_first(self) -> None:
        """One of them may vouch for many records."""
        self._due = deque(sorted(self._due, key=lambda name: bool(self.known[name].type)))

    def bring_home(self, origin: str, is_own: Callable[[str], object]) -> None:
        """The site is back from another host, whose answers no longer speak for it: ask for the same paths here."""
        for name, known in list(self.known.items()):
            if known.type and not is_own(known.url):
                url = origin + known.url.removeprefix(origin_of(known.url))
                self.known[name] = replace(known, url=url, etag="", modified="")

    def pass_over(self, name: str) -> None:
        self._passed_over.append(name)

    def reconsider(self) -> None:
        """A listing that was read late may no longer vouch for what was passed over."""
        self._doubted = bool(self._passed_over)

    def take(self) -> str | None:
        while self:
            if not self._due:
                self._due, self._passed_over, self._doubted = deque(self._passed_over), [], False
            name = self._due.popleft()
            if name in self.known and name not in self.emitted:
                return name
        return None

    def names_of(
        self, keys: set[str], subject_of: Callable[[str], str], key_of: Callable[[str], str | None]
    ) -> list[str]:
        """What is known of those links: the records that they showed, or the listings that they are."""
        if self._names is None:
            self._names = {known.shows or key_of(known.url) or "": name for name, known in self.known.items()}
        names = (self._names.get(subject_of(key) or key) for key in sorted(keys))
        return [name for name in names if name and name in self.known and name not in self.emitted]

    def unchanged(self, vouched_for: Callable[[Known], bool], site: str) -> list[Finding]:
        unread = (name for name, known in self.known.items() if known.type and name not in self.emitted)
        return [self._finding(name, site, "unchanged") for name in unread if vouched_for(self.known[name])]

    def remember(self, finding: Finding, shows: str) -> None:
        self.emitted[finding.id] = True
        if finding.kind == "unchanged":
            self._answered(finding.id).missing_runs = 0
            return
        headers = finding.page.headers if finding.page else {}
        validators = headers.get("etag", ""), headers.get("last-modified", "")
        self.known[finding.id] = Known(finding.url, time.time(), finding.type, shows or finding.id, *validators)

    def answered(self, name: str, reply: Reply, moved_on: bool, site: str) -> list[Finding]:
        """`moved_on`: the URL redirected or gave a record, so unless that is this one, this one is gone."""
        if name not in self.known:
            return []
        if not self.known[name].type:
            del self.known[name]  # `keep` brings it back if it is still of use
            return []
        self._answered(name)
        not_found = reply.status in (404, 410) or (reply.page is not None and says_not_found(reply.page))
        self._visited[name] = moved_on or not_found
        return [self._finding(name, site, "unchanged")] if reply.status == 304 else []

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
                yield self._finding(name, site, "gone")
                del self.known[name]

    def _finding(self, name: str, site: str, kind: Literal["unchanged", "gone"]) -> Finding:
        return Finding(name, self.known[name].type, self.known[name].url, site, dict, kind=kind)

    def _answered(self, name: str) -> Known:
        known: Known = self.known[name]
        known.fetched = time.time()
        self.known.touch(name)
        return known
