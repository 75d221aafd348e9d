"""The families that were found to be traps, and which of their URLs are refused."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from time import time

from navspider.kinds.identity.irrelevant_parameters import has_token
from navspider.page.layout import likeness
from navspider.page.url_parts import ANYWHERE, NUMBER, Pattern, shape_of, split_url
from navspider.store.outcome import Trap
from navspider.store.state import SiteState, Table
from navspider.traps.family import Detection, FetchedPage, PageSummary

logger = logging.getLogger(__name__)

# After this a family is examined afresh.
LIFETIME_SECONDS = 30 * 24 * 3600
# Links from real pages into a trap's pattern may be real. They are tried until so many in a row are barren.
PATIENCE = 3
PATIENCE_AFTER_A_REAL_PAGE = 12
RECHECKS = frozenset(20 * 3**n for n in range(12))
# A listing may be cut off where its filters are not. So many listings, and all long ones, get a filter tried.
MAX_LISTINGS_RETRIED = 10
MIN_PAGES_OF_A_LONG_LISTING = 5
_SAME_TEMPLATE = 0.9


@dataclass
class KnownTrap:
    kind: str
    evidence: str
    example: str
    kin: str  # the shape of the example
    expires: float
    of_copies: bool = False  # which says nothing against a page that is no copy
    template: list[str] | None = None  # the layout of a generator's pages
    natures: list[str] = field(default_factory=list)  # the content types of its pages
    probe: str | None = None

    @property
    def spares_fresh_pages(self) -> bool:
        """A generator without a template: its fresh pages would be recorded, so the next run examines it afresh."""
        return self.probe is not None and self.template is None and not self.of_copies


@dataclass(slots=True)
class _Streak:
    """How the latest links from pages of one shape to URLs of one shape turned out."""

    family: str = ""
    barren: int = 0
    any_real: bool = False
    refused: int = 0
    rechecked: str = ""

    def rechecks(self, url: str) -> bool:
        """Ever more rarely, one is let through."""
        if url != self.rechecked:
            self.refused += 1
            if self.refused in RECHECKS:
                self.rechecked = url
        return url == self.rechecked


def _route(url: str, source: FetchedPage | None) -> tuple[str, str]:
    """A listing's links to products are not to blame for the aliases that product pages link to."""
    if shape_of(url).sort == "dated":  # a calendar's empty days say nothing of its months
        return shape_of(url).text, str(len(NUMBER.findall(url)))
    return shape_of(url).text, shape_of(source.url.partition("?")[0]).text if source else ""


class KnownTraps:
    def __init__(self, state: SiteState) -> None:
        self._traps: Table[KnownTrap] = state.table("traps.convictions", KnownTrap, lasting=True)
        self._requests: Table[int] = state.table("traps.requests")
        self._by_route: dict[tuple[str, str], _Streak] = {}
        self._latest_by_shape: dict[Pattern, FetchedPage] = {}
        self._views_by_path: dict[str, _Streak] = {}
        self._pages_by_path: dict[str, int] = {}
        self._retried: set[str] = set()
        for pattern, trap in list(self._traps.items()):
            if trap.expires < time():
                self.release(pattern, "it was found too long ago")
            elif trap.spares_fresh_pages and pattern not in self._requests:
                self.release(pattern, "its layout is unknown")
        self._unchecked = {pattern for pattern, trap in self._traps.items() if trap.probe}

    def __bool__(self) -> bool:
        return bool(self._traps)

    def __contains__(self, family: Pattern) -> bool:
        return family.text in self._traps

    def add(self, family: Pattern, detection: Detection) -> None:
        last = detection.pages[-1].fetched
        logger.debug("Trap found: %s at %r, such as %r: %r", detection.kind, family.text, last.url, detection.evidence)
        self._traps[family.text] = KnownTrap(
            detection.kind,
            detection.evidence,
            example=last.url,
            kin=shape_of(last.url).text,
            expires=time() + LIFETIME_SECONDS,
            of_copies=detection.of_copies,
            template=sorted(last.layout) if detection.invents else None,
            natures=sorted({page.fetched.content_type or "" for page in detection.pages}),
            probe=detection.probe,
        )

    def take_probe_to_repeat(self, family: Pattern) -> str | None:
        """Once in each later crawl, the probe that gave the trap away."""
        if family.text not in self._unchecked or family not in self:
            return None
        self._unchecked.remove(family.text)
        return self._traps[family.text].probe

    def release(self, pattern: str, reason: str) -> None:
        trap = self._traps.take(pattern)
        logger.debug("Trap released: %s at %r, such as %r: %s", trap.kind, pattern, trap.example, reason)

    def release_sessions(self, has_session_id: Callable[[str], bool]) -> None:
        for pattern, trap in list(self._traps.items()):
            if has_session_id(trap.example):
                self.release(pattern, "its URLs differ in an irrelevant parameter")

    def has_shape_of(self, url: str) -> bool:
        shape = shape_of(url).text
        return any(trap.kin == shape for trap in self._traps.values())

    def includes(self, summary: PageSummary) -> bool:
        """Whether a page in a trap's family is one of the trap's own, and not a real page among them."""
        if self.generates(summary.fetched.family, summary.fetched) and summary.new_links:
            return True
        return summary.barren and (summary.empty or not self._traps[summary.fetched.family.text].of_copies)

    def generates(self, family: Pattern, fetched: FetchedPage) -> bool:
        """Whether the family is a generator, and the page built like those that it makes."""
        trap = self._traps.get(family.text)
        if trap is None or trap.template is None or fetched.content_type not in (None, *trap.natures):
            return False
        return likeness(frozenset(trap.template), fetched.layout) >= _SAME_TEMPLATE

    def count_request(self, family: Pattern) -> None:
        self._requests[family.text] = self._requests.get(family.text, 0) + 1

    def note(self, fetched: FetchedPage) -> None:
        streaks = [self._by_route.setdefault(_route(fetched.url, fetched.parent), _Streak())]
        address = split_url(fetched.url)
        self._latest_by_shape[shape_of(fetched.url)] = fetched
        if fetched.family.sort == "views":
            streaks.append(self._views_by_path.setdefault(address.path, _Streak()))
        elif address.query:
            self._pages_by_path[address.path] = self._pages_by_path.get(address.path, 0) + 1
        for streak in streaks:
            streak.family = fetched.family.text
            streak.barren = streak.barren + 1 if fetched.barren else 0
            streak.any_real |= not fetched.barren and fetched.family in self

    def refusal(self, url: str, family: Pattern, source: FetchedPage | None) -> str | None:
        """`family` is the one that the link has if it continues its source."""
        trap = self._traps.get(family.text)
        if trap and source and source.barren and source.family == family and self._is_its_own(url, source):
            return trap.kind
        streak = self._by_route.get(_route(url, source))
        # One listing's pager says nothing about the next one's.
        if streak is None or (family.sort == "counter" and streak.family != family.text):
            return None
        if (trap := self._traps.get(streak.family)) is None:
            return None
        if family.sort == "views":
            return trap.kind if streak.barren and not self._retries(split_url(url).path) else None
        patience = PATIENCE_AFTER_A_REAL_PAGE if streak.any_real and not has_token(url) else PATIENCE
        return trap.kind if streak.barren >= patience and not streak.rechecks(url) else None

    def _is_its_own(self, url: str, source: FetchedPage) -> bool:
        """A folder may hold real listings too, and a trap's pages may be the first to show a real link in a box."""
        trap = self._traps[source.family.text]
        if source.family.sort != "folder":
            return source.family.sort != "dated"  # a programme goes on after a quiet month
        if source.family == ANYWHERE and source.content_type not in trap.natures:
            return False
        like_it = self._latest_by_shape.get(shape_of(url))
        if like_it is None or like_it.barren or shape_of(url) == shape_of(source.url):
            return True
        return like_it.family == source.family and like_it.content_type in trap.natures

    def _retries(self, path: str) -> bool:
        long = self._pages_by_path.get(path, 0) >= MIN_PAGES_OF_A_LONG_LISTING
        if streak := self._views_by_path.get(path):
            return streak.barren < (PATIENCE if long else 1)
        if long or len(self._retried) < MAX_LISTINGS_RETRIED:
            self._retried.add(path)
        return path in self._retried

    def reports(self) -> list[Trap]:
        """Those that this run came upon. The pagers of many listings are one trap."""
        reports: dict[tuple[str, str], Trap] = {}
        for pattern, trap in self._traps.items():
            if requests := self._requests.get(pattern, 0):
                if earlier := reports.get((trap.kind, trap.kin)):
                    pattern, requests = trap.kin, requests + earlier.requests
                reports[trap.kind, trap.kin] = Trap(trap.kind, pattern, trap.evidence, trap.example, requests)
        return list(reports.values())
