"""The account of what a site owes: each URL that gave no page, or not the page that its link promised."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, Literal, NamedTuple

from navspider.navigate.frontier import Lead
from navspider.navigate.navigator import Navigator
from navspider.navigate.promises import Promise, Setbacks
from navspider.page.url_parts import address_of
from navspider.runs.site.evidence import ROBOTS_FORBID
from navspider.store.outcome import Unread
from navspider.store.state import SiteState

# So many URLs that end at one place tell of the site, not of each URL.
MANY = 4
# A grid may hold a banner or a gift card. More pages than this that are no targets were misread.
FEW_REJECTED, REJECTED_SHARE = 2, 0.03


class Came(StrEnum):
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
class Entry:
    url: str
    came: str
    cause: str
    status: int = 0
    title: str = ""
    lead: dict[str, Any] = field(default_factory=dict)  # to ask again with
    promise: str = ""  # where no link has to tell: a start URL, a record's own page
    record: str = ""  # the id of the stored record that it showed before
    place: str = ""  # names where it ended: the same for redirects to one URL, and for pages that read the same
    moved: Literal["", "permanently", "temporarily"] = ""
    answers_before: int = 0  # how many of the site's pages had worked by then
    tries: int = 1

    @property
    def group(self) -> str:
        return str(self.lead.get("group", ""))

    @property
    def has_failed(self) -> bool:
        return self.came in (Came.FAILED, Came.REFUSED)


class Debt(NamedTuple):
    key: str
    entry: Entry
    promise: Promise
    state: Literal["absent", "refused", "failed", "rejected"]
    is_in_a_crowd: bool
    is_error_page: bool

    @property
    def unread(self) -> Unread:
        entry = self.entry
        state = "failed" if self.state == "rejected" else self.state
        return Unread(entry.url, state, entry.cause, entry.status, entry.title)


@dataclass(frozen=True)
class Statement:
    outstanding: list[Debt]  # they keep the site from being complete
    absent: list[Debt]
    rejected: list[Debt]  # read, and no targets after all


class Account:
    """What was read leaves it. Whether the rest was wanted is decided last, when most is known of the site."""

    def __init__(self, state: SiteState, navigator: Navigator) -> None:
        self.entries = state.table("account", Entry)
        self._navigator = navigator

    def enter(self, key: str, lead: Lead | None, entry: Entry) -> None:
        if lead:
            entry.lead = asdict(replace(lead, url=lead.asked, via=None, temporary=False))
        if earlier := self.entries.get(key):
            entry.tries = earlier.tries
        self.entries[key] = entry

    def settle(self, key: str) -> bool:
        """Whether it had been owed."""
        return key in self.entries and self.entries.take(key) is not None

    def of_kind(self, came: Came) -> list[Unread]:
        """Wanted or not."""
        state: Literal["refused", "failed"] = "refused" if came == Came.REFUSED else "failed"
        found = (entry for entry in self.entries.values() if entry.came == came)
        return [Unread(entry.url, state, entry.cause, entry.status, entry.title) for entry in found]

    def failed_menu_items(self) -> list[Unread]:
        failed = (entry for entry in self.entries.values() if entry.came == Came.FAILED and entry.lead)
        items = (entry for entry in failed if self._navigator.promises.is_a_main_menu_item(Lead(**entry.lead)))
        return [Unread(entry.url, "failed", entry.cause, entry.status, entry.title) for entry in items]

    def statement(self, records: int) -> Statement:
        debts = self.debts()
        rejected = [debt for debt in debts if debt.state == "rejected"]
        outstanding = [debt for debt in debts if debt.state in ("failed", "refused")]
        if len(rejected) > max(FEW_REJECTED, REJECTED_SHARE * records):
            outstanding += rejected
        return Statement(outstanding, [debt for debt in debts if debt.state == "absent"], rejected)

    def debts(self) -> list[Debt]:
        """The entries that were wanted, and that no other URL has made good."""
        crowds = Counter(entry.place for entry in self.entries.values() if entry.place)
        failures = {entry.place: entry for entry in self.entries.values() if entry.place and entry.has_failed}
        errors = self._error_pages()
        failures_by_group, error_pages = self.failures_by_group(), Counter[str]()
        for key in errors:
            error_pages[self.entries[key].group] += self.entries[key].tries
        debts = []
        for key, entry in self.entries.items():
            if entry.came == Came.REDIRECT and (failure := failures.get(entry.place)):
                entry = replace(entry, came=failure.came, cause=failure.cause, title=failure.title)
            debt = Debt(key, entry, Promise.TARGET, "failed", crowds[entry.place] >= MANY, key in errors)
            if judged := self._judged(debt, Setbacks(failures_by_group[entry.group], error_pages[entry.group])):
                debts.append(judged)
        return debts

    def failures_by_group(self) -> Counter[str]:
        errors = self._error_pages()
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
        return {*repeated, *(key for key, entry in pages.items() if entry.came == Came.BARE_PAGE)}

    def _judged(self, debt: Debt, setbacks: Setbacks) -> Debt | None:
        navigator, entry = self._navigator, debt.entry
        lead = None if entry.promise else Lead(**entry.lead)
        promise = navigator.promises.of(lead, setbacks) if lead else Promise(entry.promise)
        if promise is None or (lead and navigator.has_target_of(lead)):
            return None
        debt = debt._replace(promise=promise)
        if entry.has_failed:
            return debt._replace(state="refused") if entry.came == Came.REFUSED else debt
        if entry.record:
            return debt._replace(state="absent") if _shows_it_is_gone(debt) else debt
        if entry.came == Came.ABSENT or entry.moved:
            has_turned = entry.came != Came.ABSENT and entry.moved == "temporarily" and debt.is_in_a_crowd
            return debt if has_turned or entry.came == Came.BARE_PAGE else debt._replace(state="absent")
        if promise == Promise.LISTING:
            # A page past a listing's end still bears its name.
            is_astray = (
                lead and entry.came == Came.SHORT_PAGE and navigator.is_next_page(lead) and navigator.label_of(lead)
            )
            return debt if debt.is_error_page or is_astray else None
        if lead and not navigator.promises.is_sure_target(lead, setbacks):
            return None
        return debt if debt.is_error_page or entry.came == Came.SHORT_PAGE else debt._replace(state="rejected")


def _may_be_an_error_page(entry: Entry) -> bool:
    is_a_page = entry.came in (Came.OTHER_PAGE, Came.SHORT_PAGE, Came.BARE_PAGE, Came.REDIRECT)
    return is_a_page and bool(entry.place) and entry.moved != "permanently"


def _shows_it_is_gone(debt: Debt) -> bool:
    """It takes the word of the record's own URL. A temporary redirect is none, nor are many to one place."""
    entry = debt.entry
    if entry.moved == "temporarily" or (debt.is_in_a_crowd and (entry.moved or entry.came == Came.OTHER_TARGET)):
        return False
    return entry.came in (Came.ABSENT, Came.OTHER_TARGET) or (bool(entry.moved) and entry.came != Came.BARE_PAGE)
