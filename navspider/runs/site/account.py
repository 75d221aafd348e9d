"""The account of what a site owes: each URL that gave no page, or not the page that its link promised."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from navspider.navigate.expectations import ENOUGH_PAGES, Expected, GroupFailures
from navspider.navigate.frontier import QueuedLink
from navspider.navigate.site_navigator import SiteNavigator
from navspider.page.url_parts import address_of
from navspider.runs.site.unread import ROBOTS_FORBID
from navspider.store.outcome import Unread
from navspider.store.state import SiteState

# So many URLs that end at one place tell of the site, not of each URL.
MANY = 4
# A grid may hold a banner or a gift card. More pages than this that are no targets were misread.
FEW_REJECTED, REJECTED_SHARE = 2, 0.03
_LINK_FIELDS = [one.name for one in fields(QueuedLink)]


class Received(StrEnum):
    """What came in place of the page. The first three speak for themselves."""

    ABSENT = "absent"
    REFUSED = "refused"
    FAILED = "failed"
    NAMED_PAGE = "named page"  # it has the name that its link gave, so it stands in for no other
    OTHER_PAGE = "other page"
    SHORT_PAGE = "short page"  # as an error in any language is
    BARE_PAGE = "bare page"  # short, and without the site's menus
    OTHER_TARGET = "other target"
    REDIRECT = "redirect"  # to a page that has been read, or to another site


@dataclass(slots=True)
class AccountEntry:
    url: str
    came: str  # a Received
    cause: str
    status: int = 0
    title: str = ""
    lead: dict[str, Any] = field(default_factory=dict)  # its QueuedLink, to ask again with
    promise: str = ""  # an Expected, where no link has to tell: a start URL, a record's own page
    record: str = ""  # the id of the stored record that it showed before
    place: str = ""  # names where it ended: the same for redirects to one URL, and for pages that read the same
    moved: Literal["", "permanently", "temporarily"] = ""
    answers_before: int = 0  # how many of the site's pages had worked by then
    tries: int = 1
    is_empty_listing: bool = False

    @property
    def group(self) -> str:
        return str(self.lead.get("group", ""))

    def as_unread(self, state: Literal["absent", "refused", "failed"]) -> Unread:
        return Unread(self.url, state, self.cause, self.status, self.title)

    @property
    def has_failed(self) -> bool:
        return self.came in (Received.FAILED, Received.REFUSED)


class MissingPage(NamedTuple):
    key: str
    entry: AccountEntry
    promise: Expected
    state: Literal["absent", "refused", "failed", "rejected"]
    shares_its_destination: bool
    is_error_page: bool

    @property
    def unread(self) -> Unread:
        return self.entry.as_unread("failed" if self.state == "rejected" else self.state)


@dataclass(frozen=True)
class MissingPages:
    outstanding: list[MissingPage]  # they keep the site from being complete
    absent: list[MissingPage]
    rejected: list[MissingPage]  # read, and no targets after all


class Account:
    """What was read leaves it. Whether the rest was wanted is decided last, when most is known of the site."""

    def __init__(self, state: SiteState, navigator: SiteNavigator) -> None:
        self.entries = state.table("account", AccountEntry)
        self._navigator = navigator

    def enter(self, key: str, queued: QueuedLink | None, entry: AccountEntry) -> None:
        if queued:
            entry.lead = {name: getattr(queued, name) for name in _LINK_FIELDS}
            entry.lead |= {"url": queued.asked, "via": None, "temporary": False, "is_guessed": False}
        if earlier := self.entries.get(key):
            entry.tries = earlier.tries
        self.entries[key] = entry

    def settle(self, key: str) -> bool:
        """Whether it had been owed."""
        return key in self.entries and self.entries.take(key) is not None

    def has_failed(self, key: str) -> bool:
        return key in self.entries and self.entries[key].came == Received.FAILED

    def of_kind(self, came: Received) -> list[Unread]:
        """Wanted or not."""
        state: Literal["refused", "failed"] = "refused" if came == Received.REFUSED else "failed"
        return [entry.as_unread(state) for entry in self.entries.values() if entry.came == came]

    def failed_menu_items(self) -> list[Unread]:
        failed = (entry for entry in self.entries.values() if entry.came == Received.FAILED and entry.lead)
        items = (
            entry for entry in failed if self._navigator.expectations.is_a_main_menu_item(QueuedLink(**entry.lead))
        )
        return [entry.as_unread("failed") for entry in items]

    def statement(self, records: int) -> MissingPages:
        misses = self.misses()
        rejected = [miss for miss in misses if miss.state == "rejected"]
        outstanding = [miss for miss in misses if miss.state in ("failed", "refused")]
        if len(rejected) > max(FEW_REJECTED, REJECTED_SHARE * records):
            outstanding += rejected
        return MissingPages(outstanding, [miss for miss in misses if miss.state == "absent"], rejected)

    def misses(self) -> list[MissingPage]:
        """The entries that were wanted, and that no other URL has made good."""
        destinations = Counter(entry.place for entry in self.entries.values() if entry.place)
        failures = {entry.place: entry for entry in self.entries.values() if entry.place and entry.has_failed}
        errors = self._error_pages()
        failures_by_group, error_pages = self._failures_by_group(errors), Counter[str]()
        for key in errors:
            error_pages[self.entries[key].group] += self.entries[key].tries
        alike, misses = self._failed_alike(), []
        for key, entry in self.entries.items():
            if key in alike:
                misses.append(MissingPage(key, *alike[key], "failed", True, False))
                continue
            if entry.came == Received.REDIRECT and (failure := failures.get(entry.place)):
                entry = replace(entry, came=failure.came, cause=failure.cause, title=failure.title)
            miss = MissingPage(key, entry, Expected.TARGET, "failed", destinations[entry.place] >= MANY, key in errors)
            if judged := self._judged(miss, GroupFailures(failures_by_group[entry.group], error_pages[entry.group])):
                misses.append(judged)
        # One category may be closed for the season. Several that are sent away for now are still wanted.
        diverted = {miss.key for miss in misses if miss.promise == Expected.LISTING and _is_diverted(miss)}
        return [
            miss._replace(state="failed") if miss.key in diverted and len(diverted) > 1 else miss for miss in misses
        ]

    def _failed_alike(self) -> dict[str, tuple[AccountEntry, Expected]]:
        """Answers of which one is no fault: many names that all lead to one record, or no listing that lists any."""
        strangers = {
            key: one for key, one in self.entries.items() if one.came == Received.OTHER_TARGET and not one.record
        }
        names = Counter(place for place, _ in {(one.place, one.lead.get("text")) for one in strangers.values()})
        failed = {key: (one, Expected.TARGET) for key, one in strangers.items() if names[one.place] >= MANY}
        empty = {key: one for key, one in self.entries.items() if one.is_empty_listing}
        if len(empty) >= ENOUGH_PAGES and self._navigator.has_targets_but_no_listing():
            failed |= {key: (replace(one, cause="it lists nothing"), Expected.LISTING) for key, one in empty.items()}
        return failed

    def failures_by_group(self) -> Counter[str]:
        return self._failures_by_group(self._error_pages())

    def _failures_by_group(self, errors: set[str]) -> Counter[str]:
        failed = (
            entry
            for key, entry in self.entries.items()
            if key in errors or (entry.has_failed and entry.cause != ROBOTS_FORBID)
        )
        return Counter(entry.group for entry in failed)

    def _error_pages(self) -> set[str]:
        """In a language that we cannot read, they still lack the site's menus, or answer several like links."""
        pages = {key: entry for key, entry in self.entries.items() if _may_be_an_error_page(entry)}
        looks = {key: (address_of(entry.url).pattern, entry.place) for key, entry in pages.items()}
        labels = defaultdict(set)
        for key, entry in pages.items():
            labels[looks[key]].add(entry.lead["text"] or entry.url)
        repeated = (key for key in pages if len(labels[looks[key]]) > 1)
        return {*repeated, *(key for key, entry in pages.items() if entry.came == Received.BARE_PAGE)}

    def _judged(self, miss: MissingPage, failed: GroupFailures) -> MissingPage | None:
        navigator, entry = self._navigator, miss.entry
        if entry.came == Received.OTHER_TARGET and not entry.record:
            return None
        queued = None if entry.promise else QueuedLink(**entry.lead)
        promise = navigator.expectations.of(queued, failed) if queued else Expected(entry.promise)
        if promise is None or (queued and navigator.has_target_of(queued)):
            return None
        miss = miss._replace(promise=promise)
        if entry.has_failed:
            return miss._replace(state="refused") if entry.came == Received.REFUSED else miss
        if entry.record:
            return miss._replace(state="absent") if _shows_it_is_gone(miss) else miss
        if entry.came == Received.ABSENT or entry.moved:
            is_outage = entry.came != Received.ABSENT and entry.moved == "temporarily" and miss.shares_its_destination
            return miss if is_outage or entry.came == Received.BARE_PAGE else miss._replace(state="absent")
        if promise == Expected.LISTING:
            # A page past a listing's end still bears its name.
            is_wrong_page = (
                queued
                and entry.came == Received.SHORT_PAGE
                and navigator.is_next_page(queued)
                and navigator.label_of(queued)
            )
            return miss if miss.is_error_page or is_wrong_page else None
        if queued and not navigator.expectations.is_sure_target(queued, failed):
            return None
        return miss if miss.is_error_page or entry.came == Received.SHORT_PAGE else miss._replace(state="rejected")


def _may_be_an_error_page(entry: AccountEntry) -> bool:
    is_a_page = entry.came in (Received.OTHER_PAGE, Received.SHORT_PAGE, Received.BARE_PAGE, Received.REDIRECT)
    return is_a_page and bool(entry.place) and entry.moved != "permanently"


def _is_diverted(miss: MissingPage) -> bool:
    entry = miss.entry
    return miss.state == "absent" and entry.moved == "temporarily" and entry.came != Received.ABSENT


def _shows_it_is_gone(miss: MissingPage) -> bool:
    """It takes the word of the record's own URL. A temporary redirect is none, nor are many to one place."""
    entry = miss.entry
    if entry.moved == "temporarily" or (
        miss.shares_its_destination and (entry.moved or entry.came == Received.OTHER_TARGET)
    ):
        return False
    return entry.came in (Received.ABSENT, Received.OTHER_TARGET) or (
        bool(entry.moved) and entry.came != Received.BARE_PAGE
    )
