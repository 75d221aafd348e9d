"""What earlier runs found, and this run's visits to it."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from navspider.kinds.target import Finding
from navspider.page.urls import origin_of
from navspider.store.state import SiteState

# When more than this share of a site's records vanish at once, the site has changed, not its stock.
MASS_LOSS_SHARE = 0.5
MASS_LOSS_COUNT = 10
# Some shops never answer 404. There, a record is gone once so many runs in a row found it neither listed nor in place.
DELISTED_RUNS = 3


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
    delisted_runs: int = 0
    is_unfinished: bool = False  # only a part of its record could be read

    @property
    def conditions(self) -> dict[str, str]:
        validators = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in validators.items() if value}


class Revisits:
    """Goes back first to what has waited longest."""

    def __init__(self, state: SiteState) -> None:
        self.known = state.table("known", Known, lasting=True)  # by record id; the others by URL
        self.emitted = state.table("emitted")
        self._visited = state.table("revisited")
        due = (name for name in self.known if name not in self._visited and name not in self.emitted)
        self._due = deque(sorted(due, key=lambda name: self.known[name].fetched))
        self._passed_over: list[str] = []
        self._doubted = False
        self._names: dict[str, str] | None = None
        self.held_back = 0

    def __len__(self) -> int:
        return len(self._due) + self._doubted * len(self._passed_over)

    @property
    def unconfirmed(self) -> int:
        return sum(bool(known.type) and name not in self.emitted for name, known in self.known.items())

    @property
    def unfinished(self) -> list[str]:
        return [known.url for name, known in self.known.items() if known.is_unfinished and name in self.emitted]

    def shows(self, name: str) -> str:
        return str(self.known[name].shows) if name in self.known else ""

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
        unread = (name for name in unread if not self.known[name].is_unfinished and name not in self._visited)
        return [self._finding(name, site, "unchanged") for name in unread if vouched_for(self.known[name])]

    def remember(self, finding: Finding, shows: str) -> None:
        self.emitted[finding.id] = True
        if finding.kind == "unchanged":
            known = self._answered(finding.id)
            known.missing_runs = known.delisted_runs = 0
            return
        headers = finding.page.headers if finding.page else {}
        validators = headers.get("etag", ""), headers.get("last-modified", "")
        known = Known(finding.url, time.time(), finding.type, shows or finding.id, *validators)
        known.is_unfinished = not finding.is_whole
        self.known[finding.id] = known

    def forget_reading(self, name: str) -> None:
        """No record came of it, so no 304 or quiet listing may vouch for it."""
        if name in self.emitted:
            del self.emitted[name]
        if name in self.known:
            self.known[name] = replace(self.known[name], etag="", modified="", is_unfinished=True)

    def answered(self, name: str, is_unchanged: bool, site: str) -> list[Finding]:
        if name not in self.known:
            return []
        if not self.known[name].type:
            del self.known[name]  # `keep` brings it back if it is still of use
            return []
        self._answered(name)
        self._visited[name] = True
        return [self._finding(name, site, "unchanged")] if is_unchanged else []

    def keep(self, urls: Iterable[str], fetched: bool) -> None:
        for url in urls:
            self.known[url] = Known(url, time.time() if fetched else 0.0)

    def gone(self, absent: list[str], delisted: list[str], site: str) -> list[Finding]:
        """`absent` records have the word of their own URL for it. The `delisted` have only not been found."""
        checked = sum(name in self.known and bool(self.known[name].type) for name in self._visited)
        sudden = [name for name in absent if not self.known[name].missing_runs]
        if len(sudden) < (max(MASS_LOSS_COUNT, MASS_LOSS_SHARE * checked) if self.emitted else 2):
            sudden = []
        for name in sudden:
            self.known[name] = replace(self.known[name], missing_runs=1)
        for name in delisted:
            self.known[name] = replace(self.known[name], delisted_runs=self.known[name].delisted_runs + 1)
        self.held_back = len(sudden)
        names = [
            *sorted(set(absent) - set(sudden)),
            *(n for n in delisted if self.known[n].delisted_runs >= DELISTED_RUNS),
        ]
        findings = [self._finding(name, site, "gone") for name in names]
        for name in names:
            del self.known[name]
        return findings

    def _finding(self, name: str, site: str, kind: Literal["unchanged", "gone"]) -> Finding:
        return Finding(name, self.known[name].type, self.known[name].url, site, dict, kind=kind)

    def _answered(self, name: str) -> Known:
        known: Known = self.known[name]
        known.fetched = time.time()
        self.known.touch(name)
        return known
