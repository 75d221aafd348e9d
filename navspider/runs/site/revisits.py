"""What earlier runs found, and this run's visits to it."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from navspider.kinds.target import Finding
from navspider.page import Page
from navspider.page.urls import origin_of
from navspider.store.state import SiteState

logger = logging.getLogger(__name__)

# When more than this share of a site's records vanish at once, the site has changed, not its stock.
MASS_LOSS_SHARE = 0.5
MASS_LOSS_COUNT = 10
# Some shops never answer 404. There, a record is gone once so many runs in a row found it neither listed nor in place.
DELISTED_RUNS = 3
# A page with several records is known under this prefix and its URL.
_SHARED = "page "
# The key of a record's revisit: its URL's own key is already taken, so that links to it are not followed.
_REVISIT = "again "


def revisit_key(record: str) -> str:
    return _REVISIT + record


def revisited_record(key: str) -> str:
    return key.removeprefix(_REVISIT) if key.startswith(_REVISIT) else ""


@dataclass(slots=True)
class KnownUrl:
    """A record, a page that several records share, or (without a type) a listing or a link that a budget left."""

    url: str
    fetched: float  # 0: never
    type: str = ""
    shows: str = ""
    etag: str = ""
    modified: str = ""
    missing_runs: int = 0  # in a row, in which its own URL said that it is no more
    delisted_runs: int = 0
    is_unfinished: bool = False  # only a part of its record could be read
    records: list[str] | None = None  # of a shared page: the ids that it gave when it was last read
    page: str = ""  # of a record on a shared page: that page's name. The page is asked for in its place.

    @property
    def is_record(self) -> bool:
        return bool(self.type) and self.records is None

    @property
    def conditions(self) -> dict[str, str]:
        validators = {"If-None-Match": self.etag, "If-Modified-Since": self.modified}
        return {name: value for name, value in validators.items() if value}


class Revisits:
    """Goes back first to what has waited longest."""

    def __init__(self, state: SiteState) -> None:
        self.known = state.table("known", KnownUrl, lasting=True)  # by record id; the others by URL
        self.emitted = state.table("emitted")  # also the shared pages that were read, or answered 304
        self._page_of = state.table("record-pages")  # by record id, the shared page that gave it in this run
        self.moved = state.table("moved")  # the records that this run read at another URL than the last
        self._visited = state.table("revisited")
        due = (name for name in self.known if name not in self._visited and name not in self.emitted)
        due = (name for name in due if not self.known[name].page)
        self._due = deque(sorted(due, key=lambda name: self.known[name].fetched))
        self._passed_over: list[str] = []
        self._doubted = False
        self._names: dict[str, str] | None = None
        self.held_back = 0

    def __len__(self) -> int:
        return len(self._due) + self._doubted * len(self._passed_over)

    @property
    def unconfirmed(self) -> int:
        return sum(known.is_record and name not in self.emitted for name, known in self.known.items())

    @property
    def unfinished(self) -> list[str]:
        return [known.url for name, known in self.known.items() if known.is_unfinished and name in self.emitted]

    def shows(self, name: str) -> str:
        return str(self.known[name].shows) if name in self.known else ""

    def records_behind(self, name: str) -> int:
        """How many records are owed if the revisit under that name fails."""
        records = self.known[name].records if name in self.known else None
        return 1 if records is None else sum(record not in self.emitted for record in records)

    def is_shared(self, url: str, revisited: str) -> bool:
        """Whether that page, or the one that redirected to it, had several records when it was last read."""
        return revisited.startswith(_SHARED) or _SHARED + url in self.known

    def is_answered_by_a_shared_page(self, name: str) -> bool:
        """The revisit found its page, which has since moved or gained other records."""
        return self.known[name].page in self.emitted if name in self.known else name.startswith(_SHARED)

    def note_shared(self, page: Page, shows: str, findings: list[Finding], revisited: str) -> int:
        """Notes all the records of a page that was read whole, and gives the number that are new in this run.

        `revisited` names the record or shared page that was known at this very URL, if it was asked for as such.
        """
        name, ids = _SHARED + page.url, list(dict.fromkeys(finding.id for finding in findings))
        new = [record for record in ids if record not in self.emitted and record not in self._page_of]
        for record in new:
            self._page_of[record] = name
        if (before := self.known.get(revisited)) and before.is_record:
            self.known[revisited] = replace(before, page=name)
        elif before and revisited != name:
            del self.known[revisited]  # it has moved here
        record_type = findings[0].type if findings else "page"
        self.known[name] = KnownUrl(page.url, time.time(), record_type, shows, *_validators(page), records=ids)
        self.emitted[name] = True
        return len(new)

    def put_listings_first(self) -> None:
        """One of them may vouch for many records."""
        self._due = deque(sorted(self._due, key=lambda name: bool(self.known[name].type)))

    def move_to_origin(self, origin: str, is_own: Callable[[str], object]) -> None:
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

    def unchanged(self, vouched_for: Callable[[KnownUrl], bool], site: str) -> list[Finding]:
        unread = (name for name, known in self.known.items() if known.is_record and name not in self.emitted)
        unread = (name for name in unread if not self.known[name].is_unfinished and name not in self._visited)
        return [self._finding(name, site, "unchanged") for name in unread if vouched_for(self.known[name])]

    def remember(self, finding: Finding, shows: str) -> None:
        self.emitted[finding.id] = True
        if finding.kind == "unchanged":
            known = self._answered(finding.id)
            known.missing_runs = known.delisted_runs = 0
            return
        if finding.id in self.known and self.known[finding.id].url != finding.url:
            self.moved[finding.id] = True
        known = KnownUrl(finding.url, time.time(), finding.type, shows or finding.id, *_validators(finding.page))
        known.is_unfinished, known.page = not finding.is_whole, self._page_of.get(finding.id, "")
        self.known[finding.id] = known

    def set_validators(self, name: str, page: Page | None) -> None:
        etag, modified = _validators(page)
        if known := self.known.get(name):
            self.known[name] = replace(known, etag=etag, modified=modified)

    def forget_validators(self) -> None:
        for name in [name for name, known in self.known.items() if known.conditions]:
            self.set_validators(name, None)

    def forget_reading(self, name: str) -> None:
        """No record came of it, so no 304 or quiet listing may vouch for it."""
        if name in self.emitted:
            del self.emitted[name]
        if known := self.known.get(name):
            self.known[name] = replace(known, etag="", modified="", is_unfinished=True)
            if page := self.known.get(known.page):
                self.known[known.page] = replace(page, etag="", modified="")

    def answered(self, name: str, is_unchanged: bool, site: str) -> list[Finding]:
        if name not in self.known:
            return []
        if not self.known[name].type:
            del self.known[name]  # `keep` brings it back if it is still of use
            return []
        records = self._answered(name).records
        self._visited[name] = True
        if not is_unchanged:
            return []
        if records is None:
            return [self._finding(name, site, "unchanged")]
        self.emitted[name] = True
        vouched = [one for one in records if one in self.known and not self.known[one].is_unfinished]
        for record in vouched:
            if self.known[record].page not in ("", name):
                self.known[record] = replace(self.known[record], page=name)
        return [self._finding(record, site, "unchanged") for record in vouched]

    def keep(self, urls: Iterable[str], fetched: bool) -> None:
        for url in urls:
            self.known[url] = KnownUrl(url, time.time() if fetched else 0.0)

    def gone(self, absent: list[str], delisted: list[str], site: str) -> list[Finding]:
        """`absent` records have the word of their own URL for it. The `delisted` have only not been found."""
        lost_pages = {name for name in absent if self.known[name].records is not None}
        delisted_pages = {name for name in delisted if self.known[name].records is not None}
        dropped = self._on_no_page(lost_pages)
        absent = [*(name for name in absent if name not in lost_pages and not self.known[name].page), *dropped]
        delisted = [name for name in delisted if name not in delisted_pages and name not in dropped]
        delisted += sorted(set(self._on_no_page(lost_pages | delisted_pages)) - set(dropped))
        checked = sum(
            known.is_record and (name in self._visited or known.page in self._visited or known.page in self.emitted)
            for name, known in self.known.items()
        )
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
            known = self.known.take(name)
            reason = "its URL says so" if known.delisted_runs < DELISTED_RUNS else "it is neither listed nor in place"
            logger.debug("Record %s of %r is gone: %s.", name, known.url, "no page gives it" if known.page else reason)
        if sudden:
            logger.debug("%d records vanished at once; they are gone only if the next run agrees.", len(sudden))
        return findings

    def forget_emptied_pages(self) -> list[str]:
        """The shared pages that gave nothing in this run, and that no record depends on any more."""
        in_use = {known.page for known in self.known.values()}
        asked = (name for name in self._visited if name.startswith(_SHARED) and name in self.known)
        emptied = [name for name in asked if name not in in_use and name not in self.emitted]
        for name in emptied:
            del self.known[name]
        return emptied

    def _on_no_page(self, lost_pages: set[str]) -> list[str]:
        """The records that their shared page has ceased to give. Another page that has them speaks for them."""
        held = {one for name, known in self.known.items() if name not in lost_pages for one in known.records or ()}
        return [
            name
            for name, known in self.known.items()
            if known.page
            and not (name in held or name in self.emitted)
            and (known.page in self.emitted or known.page in lost_pages or known.page not in self.known)
        ]

    def _finding(self, name: str, site: str, kind: Literal["unchanged", "gone"]) -> Finding:
        return Finding(name, self.known[name].type, self.known[name].url, site, dict, kind=kind)

    def _answered(self, name: str) -> KnownUrl:
        known: KnownUrl = self.known[name]
        known.fetched = time.time()
        self.known.touch(name)
        return known


def _validators(page: Page | None) -> tuple[str, str]:
    return (page.headers.get("etag", ""), page.headers.get("last-modified", "")) if page else ("", "")
