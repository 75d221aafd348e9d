"""The families that were found to be traps, and which of their URLs are refused."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import time

from navspider.kinds.identity.irrelevant_parameters import has_token
from navspider.page.layout import likeness
from navspider.page.url_parts import ANYWHERE, NUMBER, Pattern, shape_of, split_url
from navspider.store.outcome import Trap
from navspider.store.state import SiteState, Table
from navspider.traps.family import Charge, Reading, Trace

# After this a family is tried afresh.
LIFETIME_SECONDS = 30 * 24 * 3600
# Real pages also link into a trap's pattern, and may mean real pages. So many barren ones in a row end that doubt.
PATIENCE = 3
PATIENCE_AFTER_A_REAL_PAGE = 12
RECHECKS = frozenset(20 * 3**n for n in range(12))
# A listing may be cut off where its filters are not. So many listings, and all long ones, get a filter tried.
MAX_LISTINGS_RETRIED = 10
MIN_PAGES_OF_A_LONG_LISTING = 5
_SAME_TEMPLATE = 0.9


@dataclass
class Conviction:
    kind: str
    evidence: str
    example: str
    kin: str
    expires: float
    of_copies: bool = False  # which says nothing against a page that is no copy
    template: list[str] | None = None  # the layout of a generator's pages
    natures: list[str] = field(default_factory=list)
    probe: str | None = None

    @property
    def spares_fresh_pages(self) -> bool:
        """Of a generator. Such a verdict would stand in the way of a better one, so the next run tries it afresh."""
        return self.probe is not None and self.template is None and not self.of_copies


@dataclass(slots=True)
class _Streak:
    """How the latest links from pages of one look to URLs of one look turned out."""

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


def _route(url: str, source: Trace | None) -> tuple[str, str]:
    """A listing's links to products are not to blame for the aliases that product pages link to."""
    if shape_of(url).sort == "dated":  # a calendar's empty days say nothing of its months
        return shape_of(url).text, str(len(NUMBER.findall(url)))
    return shape_of(url).text, shape_of(source.url.partition("?")[0]).text if source else ""


class Convictions:
    def __init__(self, state: SiteState) -> None:
        self._convicted: Table[Conviction] = state.table("traps.convictions", Conviction, lasting=True)
        self._requests: Table[int] = state.table("traps.requests")
        self._by_route: dict[tuple[str, str], _Streak] = {}
        self._latest_by_look: dict[Pattern, Trace] = {}
        self._views_by_path: dict[str, _Streak] = {}
        self._pages_by_path: dict[str, int] = {}
        self._retried: set[str] = set()
        for pattern, conviction in list(self._convicted.items()):
            if conviction.expires < time() or (conviction.spares_fresh_pages and pattern not in self._requests):
                del self._convicted[pattern]
        self._unchecked = {pattern for pattern, conviction in self._convicted.items() if conviction.probe}

    def __bool__(self) -> bool:
        return bool(self._convicted)

    def __contains__(self, family: Pattern) -> bool:
        return family.text in self._convicted

    def convict(self, family: Pattern, charge: Charge) -> None:
        last = charge.pages[-1].trace
        template = sorted(last.layout) if charge.invents else None
        natures: list[str] = sorted({page.trace.nature or "" for page in charge.pages})
        expires = time() + LIFETIME_SECONDS
        self._convicted[family.text] = Conviction(
            charge.kind,
            charge.evidence,
            last.url,
            shape_of(last.url).text,
            expires,
            charge.of_copies,
            template,
            natures,
            charge.probe,
        )

    def take_appeal(self, family: Pattern) -> str | None:
        """Once in each later crawl, the probe that the verdict rests on."""
        if family.text not in self._unchecked or family not in self:
            return None
        self._unchecked.remove(family.text)
        return self._convicted[family.text].probe

    def acquit(self, family: Pattern) -> None:
        del self._convicted[family.text]

    def acquit_explained(self, is_explained: Callable[[str], bool]) -> None:
        """Those whose example has turned out to be something else."""
        for pattern in [pattern for pattern, conviction in self._convicted.items() if is_explained(conviction.example)]:
            del self._convicted[pattern]

    def has_kin_of(self, url: str) -> bool:
        look = shape_of(url).text
        return any(conviction.kin == look for conviction in self._convicted.values())

    def condemns(self, reading: Reading) -> bool:
        """Whether a page of a convicted family is what the family was convicted for."""
        if self.generates(reading.trace.family, reading.trace) and reading.new_links:
            return True
        return reading.barren and (reading.empty or not self._convicted[reading.trace.family.text].of_copies)

    def generates(self, family: Pattern, trace: Trace) -> bool:
        """Whether the family is a generator, and the page built like those that it makes."""
        conviction = self._convicted.get(family.text)
        if conviction is None or conviction.template is None or trace.nature not in (None, *conviction.natures):
            return False
        return likeness(frozenset(conviction.template), trace.layout) >= _SAME_TEMPLATE

    def spend(self, family: Pattern) -> None:
        self._requests[family.text] = self._requests.get(family.text, 0) + 1

    def note(self, trace: Trace) -> None:
        streaks = [self._by_route.setdefault(_route(trace.url, trace.parent), _Streak())]
        address = split_url(trace.url)
        self._latest_by_look[shape_of(trace.url)] = trace
        if trace.family.sort == "views":
            streaks.append(self._views_by_path.setdefault(address.path, _Streak()))
        elif address.query:
            self._pages_by_path[address.path] = self._pages_by_path.get(address.path, 0) + 1
        for streak in streaks:
            streak.family = trace.family.text
            streak.barren = streak.barren + 1 if trace.barren else 0
            streak.any_real |= not trace.barren and trace.family in self

    def refusal(self, url: str, family: Pattern, source: Trace | None) -> str | None:
        """`family` is the one that the link has if it continues its source."""
        conviction = self._convicted.get(family.text)
        if conviction and source and source.barren and source.family == family and self._is_its_own(url, source):
            return conviction.kind
        streak = self._by_route.get(_route(url, source))
        # One listing's pager says nothing about the next one's.
        if streak is None or (family.sort == "counter" and streak.family != family.text):
            return None
        if (conviction := self._convicted.get(streak.family)) is None:
            return None
        if family.sort == "views":
            return conviction.kind if streak.barren and not self._retries(split_url(url).path) else None
        patience = PATIENCE_AFTER_A_REAL_PAGE if streak.any_real and not has_token(url) else PATIENCE
        return conviction.kind if streak.barren >= patience and not streak.rechecks(url) else None

    def _is_its_own(self, url: str, source: Trace) -> bool:
        """A folder may hold real listings too, and a trap's pages may be the first to show a real link in a box."""
        conviction = self._convicted[source.family.text]
        if source.family.sort != "folder":
            return source.family.sort != "dated"  # a programme goes on after a quiet month
        if source.family == ANYWHERE and source.nature not in conviction.natures:
            return False
        like_it = self._latest_by_look.get(shape_of(url))
        if like_it is None or like_it.barren or shape_of(url) == shape_of(source.url):
            return True
        return like_it.family == source.family and like_it.nature in conviction.natures

    def _retries(self, path: str) -> bool:
        long = self._pages_by_path.get(path, 0) >= MIN_PAGES_OF_A_LONG_LISTING
        if streak := self._views_by_path.get(path):
            return streak.barren < (PATIENCE if long else 1)
        if long or len(self._retried) < MAX_LISTINGS_RETRIED:
            self._retried.add(path)
        return path in self._retried

    def reports(self) -> list[Trap]:
        """Those that this run came upon. The pagers of many listings are one trap."""
        traps: dict[tuple[str, str], Trap] = {}
        for pattern, conviction in self._convicted.items():
            if requests := self._requests.get(pattern, 0):
                if earlier := traps.get((conviction.kind, conviction.kin)):
                    pattern, requests = conviction.kin, requests + earlier.requests
                trap = Trap(conviction.kind, pattern, conviction.evidence, conviction.example, requests)
                traps[conviction.kind, conviction.kin] = trap
        return list(traps.values())
